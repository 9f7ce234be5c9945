//! Finds a smallest input on which a solution disagrees with the spec.

mod process;
mod referee;
mod route;
mod shrink;

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

pub(crate) use process::{INTERRUPTED_STATUS, is_interrupted, watch_for_interrupts};
pub(crate) use referee::{Failure, Fault, Referee};
pub(crate) use route::right_route;

use crate::diagnostic::Result;
use crate::tools::generate::{Generator, Size};
use shrink::Shrinker;

pub(crate) struct Stress<'a> {
    pub generator: &'a Generator<'a>,
    pub referee: Referee,
    pub runs: u64,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

#[derive(Clone, Copy)]
pub(crate) enum Progress {
    Passed(u64),
    Shrinking { runs: usize, bytes: usize },
}

pub(crate) struct Finding {
    /// The runs before the first that failed.
    pub passed: u64,
    pub failure: Option<Failure>,
}

impl Stress<'_> {
    pub fn run(&self) -> Result<Finding> {
        let (next, passed, end) = (AtomicU64::new(0), AtomicU64::new(0), AtomicU64::new(self.runs));
        // Runs are handed out in order and each is finished, so the earliest failure is always among those found.
        let work = |()| loop {
            let run = next.fetch_add(1, SeqCst);
            if run >= end.load(SeqCst) || is_interrupted() {
                return None;
            }
            let sample = self.generator.input(run, 0, self.size_of(run), None);
            if let Some(outcome) = sample.and_then(|sample| self.referee.judge(sample)).transpose() {
                end.fetch_min(run, SeqCst);
                return Some((run, outcome));
            }
            if !is_interrupted() {
                (self.progress)(Progress::Passed(passed.fetch_add(1, SeqCst) + 1));
            }
        };
        let threads = vec![(); self.generator.settings.workers.count()];
        match self.generator.in_parallel(threads, work).into_iter().flatten().min_by_key(|(run, _)| *run) {
            Some((run, failure)) => Ok(Finding { passed: run, failure: Some(Shrinker::shrink(self, failure?)?) }),
            None => Ok(Finding { passed: passed.into_inner(), failure: None }),
        }
    }

    /// Small inputs come first, and are most: they find most mistakes, and run fastest.
    fn size_of(&self, run: u64) -> Size {
        match (self.generator.size, u128::from(run) * 100 / u128::from(self.runs)) {
            (Size::Max, _) => Size::Max,
            (_, ..4) if run < 40 => Size::Tiny,
            (Size::Small, _) | (_, ..72) => Size::Small,
            (_, ..94) => Size::Medium,
            _ => Size::Large,
        }
    }
}
