//! Runs a solution on one input after another, until it fails.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use super::process::is_interrupted;
use super::referee::{Counterexample, Referee};
use super::shrink::shrink;
use crate::diagnostic::Result;
use crate::tools::generate::{Generator, SizeClass};

pub(crate) struct Tester<'a> {
    pub generator: &'a Generator<'a>,
    pub referee: Referee,
    pub runs: u64,
    pub report: &'a (dyn Fn(Milestone) + Sync),
}

#[derive(Clone, Copy)]
pub(crate) enum Milestone {
    Passed(u64),
    Shrinking { runs: usize, bytes: usize },
}

pub(crate) struct TestResult {
    /// The runs before the first that failed.
    pub passed: u64,
    pub counterexample: Option<Counterexample>,
}

/// What the threads share.
struct RunCounters {
    next: AtomicU64,
    passed: AtomicU64,
    /// No run from this one on is started.
    end: AtomicU64,
}

impl Tester<'_> {
    pub fn run(&self) -> Result<TestResult> {
        let counters = RunCounters { next: 0.into(), passed: 0.into(), end: self.runs.into() };
        let workers = &self.generator.settings.workers;
        let failures = workers.map(vec![(); workers.count()], |()| self.run_until_failure(&counters));
        // Runs are handed out in order and each is finished, so the earliest failure is always among those found.
        let Some((run, found)) = failures.into_iter().flatten().min_by_key(|(run, _)| *run) else {
            return Ok(TestResult { passed: counters.passed.into_inner(), counterexample: None });
        };
        let report = |runs, bytes| (self.report)(Milestone::Shrinking { runs, bytes });
        let smallest = shrink(self.generator, &self.referee, found?, &report)?;
        Ok(TestResult { passed: run, counterexample: Some(smallest) })
    }

    /// One thread's share. Gives the run that failed, or that could not be made.
    fn run_until_failure(&self, counters: &RunCounters) -> Option<(u64, Result<Counterexample>)> {
        loop {
            let run = counters.next.fetch_add(1, SeqCst);
            if run >= counters.end.load(SeqCst) || is_interrupted() {
                return None;
            }
            let sample = self.generator.input(run, 0, self.size_of(run), None);
            if let Some(found) = sample.and_then(|sample| self.referee.judge(sample)).transpose() {
                counters.end.fetch_min(run, SeqCst);
                return Some((run, found));
            }
            if !is_interrupted() {
                (self.report)(Milestone::Passed(counters.passed.fetch_add(1, SeqCst) + 1));
            }
        }
    }

    /// Small inputs come first, and are most: they find most mistakes, and run fastest.
    fn size_of(&self, run: u64) -> SizeClass {
        match (self.generator.size, u128::from(run) * 100 / u128::from(self.runs)) {
            (SizeClass::Max, _) => SizeClass::Max,
            (_, ..4) if run < 40 => SizeClass::Tiny,
            (SizeClass::Small, _) | (_, ..72) => SizeClass::Small,
            (_, ..94) => SizeClass::Medium,
            _ => SizeClass::Large,
        }
    }
}
