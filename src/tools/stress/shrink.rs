//! Makes a failing input smaller while it stays valid and fails the same way.

use std::collections::HashSet;
use std::time::Duration;

use super::referee::{Counterexample, Referee, Symptom};
use super::signals::is_interrupted;
use crate::diagnostic::{Problem, Result};
use crate::tools::generate::{Generator, Pass, Reduction, Sample};

const PASSES: [Pass; 4] = [Pass::Cases, Pass::Lines, Pass::Numbers, Pass::Tiles];
/// Inputs are tried this many at a time, on any number of threads, so that the outcome never depends on them.
const BATCH: usize = 4;
const MOST_RUNS: usize = 6_000;
/// Random neighbours to try once no orderly reduction is left.
const RANDOM_REDUCTIONS: u64 = 400;
/// The time limits of all the runs that time out may add up to this, leaving out those that confirm one.
const MOST_WAITING: Duration = Duration::from_secs(30);

/// `report` is told how many inputs have been tried, and the length of the smallest that failed. Gives the
/// smallest, and the error or limit that ended the work early, if one did.
pub(crate) fn shrink(
    generator: &Generator<'_>,
    referee: &Referee,
    found: Counterexample,
    report: &dyn Fn(usize, usize),
) -> (Counterexample, Option<Problem>) {
    let mut shrinker = Shrinker {
        generator,
        referee,
        report,
        smallest: found,
        tried: HashSet::new(),
        waited: Duration::ZERO,
        random_reductions: 0,
    };
    let obstacle = shrinker.run().err();
    (shrinker.smallest, obstacle)
}

/// Each of its steps says whether it made the input smaller.
struct Shrinker<'a> {
    generator: &'a Generator<'a>,
    referee: &'a Referee,
    report: &'a dyn Fn(usize, usize),
    smallest: Counterexample,
    tried: HashSet<String>,
    waited: Duration,
    /// How many have been tried.
    random_reductions: u64,
}

impl Shrinker<'_> {
    fn may_go_on(&self) -> bool {
        self.tried.len() < MOST_RUNS && self.waited < MOST_WAITING && !is_interrupted()
    }

    fn run(&mut self) -> Result<()> {
        while self.may_go_on() && self.round()? {}
        Ok(())
    }

    fn round(&mut self) -> Result<bool> {
        let mut shrank = false;
        for pass in PASSES {
            shrank |= self.pass(pass)?;
        }
        Ok(shrank || self.pass(Pass::Pairs)? || self.reduce_at_random()?)
    }

    fn pass(&mut self, pass: Pass) -> Result<bool> {
        let generator = self.generator;
        let mut reductions = generator.reductions(&self.smallest.sample, pass);
        let mut next = 0;
        let mut shrank = false;
        while next < reductions.len() && self.may_go_on() {
            let sample = &self.smallest.sample;
            let batch: Vec<&Reduction> = reductions[next..].iter().take(BATCH).collect();
            let reduced = generator.settings.workers.map(batch, |reduction| generator.reduce(sample, reduction));
            if self.try_each(reduced)? {
                reductions = generator.reductions(&self.smallest.sample, pass);
                shrank = true;
            } else {
                next += BATCH;
            }
        }
        Ok(shrank)
    }

    fn reduce_at_random(&mut self) -> Result<bool> {
        let generator = self.generator;
        let last = self.random_reductions + RANDOM_REDUCTIONS;
        while self.random_reductions < last && self.may_go_on() {
            let numbers = (self.random_reductions..).take(BATCH).collect();
            self.random_reductions += BATCH as u64;
            let sample = &self.smallest.sample;
            let reduced = generator.settings.workers.map(numbers, |number| generator.reduce_at_random(sample, number));
            if self.try_each(reduced)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Keeps the first of `samples` that fails the same way, if one does.
    fn try_each(&mut self, samples: Vec<Result<Option<Sample>>>) -> Result<bool> {
        let mut untried = Vec::new();
        for sample in samples {
            if let Some(sample) = sample?
                && self.tried.insert(sample.input.clone())
            {
                untried.push(sample);
            }
        }
        let referee = self.referee;
        let mut shrank = false;
        for found in self.generator.settings.workers.map(untried, |sample| referee.judge(sample)) {
            let Some(found) = found? else { continue };
            if found.symptom == Symptom::TimeOut {
                self.waited = self.waited.saturating_add(referee.time_limit);
            }
            if found.symptom != self.smallest.symptom {
                continue;
            }
            if shrank {
                // It may come up again as a reduction of the one that is kept.
                self.tried.remove(&found.sample.input);
            } else if let Some(found) = referee.confirm(found)?
                && found.symptom == self.smallest.symptom
            {
                self.smallest = found;
                shrank = true;
            }
        }
        (self.report)(self.tried.len(), self.smallest.sample.input.len());
        Ok(shrank)
    }
}
