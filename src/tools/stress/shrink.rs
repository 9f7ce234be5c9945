//! Makes a failing input smaller while it stays valid and fails the same way.

use std::collections::HashSet;
use std::time::Duration;

use super::{Failure, Fault, Progress, Stress, is_interrupted};
use crate::diagnostic::Result;
use crate::tools::generate::{Pass, Reduction, Sample};

const PASSES: [Pass; 4] = [Pass::Cases, Pass::Lines, Pass::Numbers, Pass::Tiles];
/// Inputs are tried this many at a time, on any number of threads, so that the outcome never depends on them.
const BATCH: usize = 4;
const MOST_RUNS: usize = 6_000;
/// Random neighbours to try once no orderly reduction is left.
const STRAYS: u64 = 400;
/// The time limits of all the runs that time out may add up to this.
const MOST_WAITING: Duration = Duration::from_secs(30);

pub(super) struct Shrinker<'s, 'a> {
    stress: &'s Stress<'a>,
    smallest: Failure,
    tried: HashSet<String>,
    waited: Duration,
    strays: u64,
}

impl<'s, 'a> Shrinker<'s, 'a> {
    pub fn shrink(stress: &'s Stress<'a>, failure: Failure) -> Result<Failure> {
        let mut shrinker = Self { stress, smallest: failure, tried: HashSet::new(), waited: Duration::ZERO, strays: 0 };
        loop {
            let mut shrank = false;
            for pass in PASSES {
                shrank |= shrinker.pass(pass)?;
            }
            if !(shrank || shrinker.pass(Pass::Pairs)? || shrinker.stray()?) {
                return Ok(shrinker.smallest);
            }
        }
    }

    fn may_go_on(&self) -> bool {
        self.tried.len() < MOST_RUNS && self.waited < MOST_WAITING && !is_interrupted()
    }

    /// Whether it made the input smaller.
    fn pass(&mut self, pass: Pass) -> Result<bool> {
        let generator = self.stress.generator;
        let (mut reductions, mut next, mut shrank) = (generator.reductions(&self.smallest.sample, pass), 0, false);
        while next < reductions.len() && self.may_go_on() {
            let batch: Vec<&Reduction> = reductions[next..].iter().take(BATCH).collect();
            let reduced = generator.in_parallel(batch, |reduction| generator.reduce(&self.smallest.sample, reduction));
            if self.try_each(reduced)? {
                (reductions, shrank) = (generator.reductions(&self.smallest.sample, pass), true);
            } else {
                next += BATCH;
            }
        }
        Ok(shrank)
    }

    fn stray(&mut self) -> Result<bool> {
        let (generator, last) = (self.stress.generator, self.strays + STRAYS);
        while self.strays < last && self.may_go_on() {
            let numbers = (self.strays..).take(BATCH).collect();
            self.strays += BATCH as u64;
            if self.try_each(generator.in_parallel(numbers, |number| generator.stray(&self.smallest.sample, number)))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Keeps the first of `samples` that fails the same way, if one does.
    fn try_each(&mut self, samples: Vec<Result<Option<Sample>>>) -> Result<bool> {
        let mut samples: Vec<Sample> = samples.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        samples.retain(|sample| self.tried.insert(sample.input.clone()));
        let Stress { generator, referee, .. } = self.stress;
        let failures = generator.in_parallel(samples, |sample| referee.judge(sample));
        let failures: Vec<Failure> = failures.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        let time_outs = failures.iter().filter(|failure| failure.fault == Fault::TimeOut).count();
        self.waited = self.waited.saturating_add(referee.time_limit.saturating_mul(time_outs as u32));
        let mut alike =
            failures.into_iter().filter(|failure| failure.fault == self.smallest.fault).collect::<Vec<_>>().into_iter();
        let smaller = alike.next().map(|failure| self.smallest = failure);
        // These failed too, and may come up again as reductions of the one that is kept.
        alike.for_each(|failure| _ = self.tried.remove(&failure.sample.input));
        (self.stress.progress)(Progress::Shrinking { runs: self.tried.len(), bytes: self.smallest.sample.input.len() });
        Ok(smaller.is_some())
    }
}
