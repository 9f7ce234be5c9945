//! Runs a solution on one input after another, until it fails.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use super::referee::{Counterexample, Referee};
use super::signals::is_interrupted;
use crate::diagnostic::Result;
use crate::tools::generate::{Generator, SizeClass, is_fatal};

pub(crate) struct Tester<'a> {
    pub generator: &'a Generator<'a>,
    pub referee: &'a Referee,
    pub runs: u64,
    /// It is told how many runs have passed.
    pub report: &'a (dyn Fn(u64) + Sync),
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

impl RunCounters {
    fn take_run(&self) -> Option<u64> {
        self.next.fetch_update(SeqCst, SeqCst, |run| (run < self.end.load(SeqCst)).then(|| run + 1)).ok()
    }
}

/// The number of a run, and how it failed or why it could not be made.
type FailedRun = (u64, Result<Counterexample>);

impl Tester<'_> {
    pub fn run(&self) -> Result<TestResult> {
        let counters = RunCounters { next: 0.into(), passed: 0.into(), end: 0.into() };
        let workers = &self.generator.settings.workers;
        // It goes round again only after time-outs that were not confirmed.
        while counters.next.load(SeqCst) < self.runs && !is_interrupted() {
            counters.end.store(self.runs, SeqCst);
            let suspects = workers.map(vec![(); workers.count()], |()| self.run_until_failure(&counters));
            if let Some((run, found)) = self.first_confirmed(suspects.into_iter().flatten().collect(), &counters)? {
                return Ok(TestResult { passed: run, counterexample: Some(found) });
            }
        }
        Ok(TestResult { passed: counters.passed.into_inner(), counterexample: None })
    }

    /// One thread's share.
    fn run_until_failure(&self, counters: &RunCounters) -> Option<FailedRun> {
        while !is_interrupted() {
            let run = counters.take_run()?;
            let sample = self.generator.input(run, 0, self.size_of(run), None);
            if let Some(found) = sample.and_then(|sample| self.referee.judge(sample)).transpose() {
                counters.end.fetch_min(run, SeqCst);
                return Some((run, found));
            }
            self.count_pass(counters);
        }
        None
    }

    /// Runs are handed out in order and each is finished, so the earliest failure is always among `suspects`.
    fn first_confirmed(
        &self,
        mut suspects: Vec<FailedRun>,
        counters: &RunCounters,
    ) -> Result<Option<(u64, Counterexample)>> {
        suspects.sort_by_key(|(run, _)| *run);
        let mut limit = None;
        for (run, found) in suspects {
            match found.and_then(|found| self.referee.confirm(found)) {
                Ok(Some(found)) => return Ok(Some((run, found))),
                Ok(None) => self.count_pass(counters),
                // A limit that cut one run short must not hide what another has found.
                Err(problem) if is_fatal(&problem) => limit = limit.or(Some(problem)),
                Err(problem) => return Err(problem),
            }
        }
        limit.map_or(Ok(None), Err)
    }

    fn count_pass(&self, counters: &RunCounters) {
        if !is_interrupted() {
            (self.report)(counters.passed.fetch_add(1, SeqCst) + 1);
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
