//! Simulated annealing over drafts, for conditions that chance does not meet and for `--maximize`.

use rand::RngExt;

use super::Random;
use super::distance::MISSING;
use super::draft::Draft;
use super::maker::Maker;
use super::style::{Size, Style};
use super::trial::{Answered, Trial};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::check::Expr;
use crate::language::eval::{Fault, Value};

/// The temperature, as a share of the usual gain of a step that gains.
const WARMTH: f64 = 0.42;
/// Steps without a new record after which the walk starts afresh, at first and as a share of all steps so far.
const PATIENCE: u64 = 1_500;
/// Fresh drafts that a walk picks its start from.
const STARTS: u64 = 20;

pub(super) struct Walk<'a> {
    maximize: Option<&'a Expr>,
    /// The valid case with the highest score.
    pub best: Option<(Answered, Value)>,
    here: Option<Spot>,
    /// Follows the median gain, so that the walk behaves alike whatever the scale of the score.
    unit: f64,
    /// What a unit of shortfall costs. It rises while the conditions are unmet, and falls while they are met.
    penalty: f64,
    steps: u64,
    /// The step at which the walk last started afresh, and its record since.
    started: u64,
    record: (u64, f64),
    /// The step that found `best`.
    found: u64,
}

struct Spot {
    draft: Draft,
    score: f64,
    shortfall: f64,
}

impl<'a> Walk<'a> {
    pub fn new(maximize: Option<&'a Expr>) -> Self {
        Self {
            maximize,
            best: None,
            here: None,
            unit: 1.0,
            penalty: 1.0,
            steps: 0,
            started: 0,
            record: (0, f64::MIN),
            found: 0,
        }
    }

    pub fn step(&mut self, maker: &mut Maker<'_, '_>) -> Result<()> {
        let size = maker.generator.size;
        self.steps += 1;
        if self.steps - self.record.0 > PATIENCE + (self.record.0 - self.started) + self.started / 4 {
            (self.here, self.started, self.record) = (None, self.steps, (self.steps, f64::MIN));
            maker.style = Style::draw(size, &mut maker.random);
        }
        let trial = match self.here.as_ref().filter(|_| self.steps - self.started > STARTS) {
            None => maker.fit(&Draft::default(), 100),
            Some(here) => {
                let mut wish = here.draft.clone();
                for _ in 0..1 + u32::from(maker.random.random_ratio(1, 4)) {
                    wish.mutate(&maker.generator.plan, size == Size::Mixed, &mut maker.random);
                }
                maker.fit(&wish, 4)
            }
        };
        let outcome = trial.and_then(|trial| self.consider(trial, maker));
        maker.tolerate(outcome)?;
        if let Some(here) = self.here.as_ref().filter(|_| self.maximize.is_some()) {
            let factor = if here.shortfall > 0.0 { 1.004 } else { 0.998 };
            self.penalty = (self.penalty * factor).clamp(1e-6, 1e12);
        }
        Ok(())
    }

    /// Whether it has gone long without a better case, for a case of that size.
    pub fn is_stale(&self) -> bool {
        let patience = |bulk: u64| self.found + 4 * bulk.saturating_mul(bulk) + PATIENCE;
        self.best.as_ref().is_some_and(|best| self.steps - self.found > patience(best.0.draft.bulk() as u64))
    }

    fn energy(&self, score: f64, shortfall: f64) -> f64 {
        score - self.penalty * shortfall
    }

    fn consider(&mut self, trial: Trial, maker: &mut Maker<'_, '_>) -> Result<()> {
        let current = self.here.as_ref().map_or(f64::MIN, |here| self.energy(here.score, here.shortfall));
        let least = current - WARMTH * self.unit * exponential(&mut maker.random);
        let value = self.value(&trial)?;
        let score = value.as_ref().map_or(-MISSING, approximately);
        let is_record = value.as_ref().is_some_and(|value| self.best.as_ref().is_none_or(|best| *value > best.1));
        // Most steps end here, before the conditions cost another search.
        if score < least && !is_record {
            return Ok(());
        }
        let unmet = trial.shortfall(&maker.generator.conditions)?;
        match (unmet, value) {
            (None, Some(value)) if is_record => (self.best, self.found) = (Some((trial.answer()?, value)), self.steps),
            (None, None) => drop(maker.tolerate::<()>(Err(self.missing()))),
            _ => {}
        }
        let shortfall = unmet.map_or(0.0, |unmet| unmet.0);
        let energy = self.energy(score, shortfall);
        if energy >= least {
            if energy > current && energy - current < MISSING / 1e9 {
                self.unit *= if energy - current > self.unit { 1.05 } else { 1.0 / 1.05 };
            }
            let progress = if self.maximize.is_some() && shortfall > 0.0 { -shortfall - 1e12 } else { energy };
            if progress > self.record.1 {
                self.record = (self.steps, progress);
            }
            self.here = Some(Spot { draft: trial.draft, score, shortfall });
        }
        unmet.map_or(Ok(()), |(_, condition)| Err(maker.unmet(condition)))
    }

    /// `None` if it is missing.
    fn value(&self, trial: &Trial) -> Result<Option<Value>> {
        match self.maximize.map_or(Ok(Value::Int(0)), |expr| trial.case.value(expr)) {
            Ok(value) => Ok(Some(value)),
            Err(Fault::Missing(_)) => Ok(None),
            Err(Fault::Error(problem)) => Err(problem),
        }
    }

    fn missing(&self) -> Problem {
        let problem = Problem::new(Code::Refused, "`--maximize` keeps being missing");
        self.maximize.into_iter().fold(problem, |problem, expr| problem.or_at(expr.span))
    }
}

fn approximately(score: &Value) -> f64 {
    match score {
        Value::Int(int) => *int as f64,
        // In order, and far below the cost of a missing value.
        Value::Big(big) => (big.bits() - 63) as f64 * i64::MAX as f64,
        _ => 0.0,
    }
}

/// About exponentially distributed with mean 1. A logarithm would not round alike on every platform.
fn exponential(random: &mut Random) -> f64 {
    (f64::from(random.random::<u32>().leading_zeros()) + random.random::<f64>()) * std::f64::consts::LN_2
}
