//! Simulated annealing over drafts, for conditions that chance does not meet and for `--maximize`.

use rand::RngExt;

use super::candidate::{AnsweredCase, Candidate, GUARDED};
use super::maker::CaseMaker;
use crate::diagnostic::{Code, Problem, Result};
use crate::language::check::Expr;
use crate::language::value::{Fault, Value};
use crate::tools::generate::draft::Draft;
use crate::tools::generate::fit::MISSING;
use crate::tools::generate::generator::Generator;
use crate::tools::generate::random::Random;
use crate::tools::generate::style::SizeClass;

/// The temperature, as a share of the usual gain of a step that gains.
const TEMPERATURE: f64 = 0.42;
/// Steps without a new record after which it starts afresh, at first and as a share of all steps so far.
const PATIENCE: u64 = 1_500;
/// Fresh drafts that it picks its start from.
const STARTS: u64 = 20;

pub(crate) struct Annealer<'a> {
    maximize: Option<&'a Expr>,
    /// Even where `--size` leaves them open.
    keeps_sizes: bool,
    /// The valid case with the highest score.
    pub best: Option<(AnsweredCase, Value)>,
    best_step: u64,
    current: Option<ScoredDraft>,
    /// Follows the median gain, so that the search behaves alike whatever the scale of the score.
    unit: f64,
    /// What a unit of shortfall costs. It rises while the conditions are unmet, and falls while they are met.
    penalty: f64,
    steps: u64,
    /// When it last started afresh.
    restart_step: u64,
    /// The furthest that it has come since then.
    record: f64,
    record_step: u64,
}

struct ScoredDraft {
    draft: Draft,
    score: f64,
    shortfall: f64,
}

impl<'a> Annealer<'a> {
    pub fn new(maximize: Option<&'a Expr>) -> Self {
        Self {
            maximize,
            keeps_sizes: false,
            best: None,
            best_step: 0,
            current: None,
            unit: 1.0,
            penalty: 1.0,
            steps: 0,
            restart_step: 0,
            record: f64::MIN,
            record_step: 0,
        }
    }

    pub fn keeping_sizes(self) -> Self {
        Self { keeps_sizes: true, ..self }
    }

    pub fn step(&mut self, maker: &mut CaseMaker<'_>) -> Result<()> {
        self.steps += 1;
        let patience = PATIENCE + (self.record_step - self.restart_step) + self.restart_step / 4;
        if self.steps - self.record_step > patience {
            self.restart(maker);
        }
        let outcome = self.propose(maker).and_then(|candidate| self.consider(candidate, maker));
        maker.tolerate(outcome)?;
        if self.maximize.is_some()
            && let Some(current) = &self.current
        {
            let factor = if current.shortfall > 0.0 { 1.004 } else { 0.998 };
            self.penalty = (self.penalty * factor).clamp(1e-6, 1e12);
        }
        Ok(())
    }

    /// Whether it has gone long without a better case, for a case of that size.
    pub fn is_stale(&self) -> bool {
        let Some((best, _)) = &self.best else { return false };
        let bulk = best.draft.bulk() as u64;
        self.steps - self.best_step > self.best_step + 4 * bulk.saturating_mul(bulk) + PATIENCE
    }

    /// The best case, or why there is none.
    pub fn finish(self, maker: &mut CaseMaker<'_>) -> Result<(AnsweredCase, Value)> {
        if let Some(best) = self.best {
            return Ok(best);
        }
        // No case has been put to the whole spec yet, and whether it answers one decides what is to blame.
        if let Some(current) = self.current {
            let judged = maker.candidate(&current.draft, 0).and_then(|candidate| maker.judge(&candidate));
            maker.tolerate(judged)?;
        }
        Err(maker.give_up())
    }

    fn restart(&mut self, maker: &mut CaseMaker<'_>) {
        self.current = None;
        self.restart_step = self.steps;
        self.record = f64::MIN;
        self.record_step = self.steps;
        maker.draw_style(maker.generator.size);
    }

    /// A fresh draft at first, and then a neighbour of the current one.
    fn propose(&self, maker: &mut CaseMaker<'_>) -> Result<Candidate> {
        // The best of many starts would be the smallest.
        let starts = if self.keeps_sizes { 1 } else { STARTS };
        let Some(current) = self.current.as_ref().filter(|_| self.steps - self.restart_step > starts) else {
            return maker.candidate(&Draft::default(), 100);
        };
        let mut neighbour = current.draft.clone();
        let changes = if maker.random.random_ratio(1, 4) { 2 } else { 1 };
        let keeps_sizes = self.keeps_sizes || (maker.guide().likeness.bounds_sizes() && current.shortfall == 0.0);
        let may_resize = maker.generator.size == SizeClass::Mixed && !keeps_sizes;
        for _ in 0..changes {
            neighbour.mutate(&maker.generator.outline, maker.guide(), may_resize, &mut maker.random);
        }
        maker.candidate(&neighbour, 4)
    }

    /// More is better.
    fn fitness(&self, scored: &ScoredDraft) -> f64 {
        scored.score - self.penalty * scored.shortfall
    }

    fn consider(&mut self, candidate: Candidate, maker: &mut CaseMaker<'_>) -> Result<()> {
        let current = self.current.as_ref().map_or(f64::MIN, |current| self.fitness(current));
        let threshold = current - TEMPERATURE * self.unit * exponential(&mut maker.random);
        let (value, unscored) = match self.value(&candidate) {
            Ok(value) => (value, -MISSING),
            Err(problem) if is_guarded(&problem, &candidate, maker) => (None, -GUARDED),
            Err(problem) => return Err(problem),
        };
        let score = value.as_ref().map_or(unscored, approximately);
        let is_best = value.as_ref().is_some_and(|value| self.best.as_ref().is_none_or(|(_, best)| value > best));
        // Most steps end here, before the conditions cost another search.
        if score < threshold && !is_best {
            return Ok(());
        }
        let unmet = candidate.shortfall(&maker.generator.conditions)?;
        match (unmet, value) {
            (None, Some(value)) if is_best => {
                self.best = Some((candidate.answer()?, value));
                self.best_step = self.steps;
            }
            (None, None) => maker.note_refusal(self.missing()),
            _ => {}
        }
        let scored =
            ScoredDraft { draft: candidate.draft, score, shortfall: unmet.map_or(0.0, |unmet| unmet.distance) };
        if self.fitness(&scored) >= threshold {
            self.accept(scored, current);
        }
        match unmet {
            Some(unmet) => Err(maker.unmet(unmet.condition)),
            None => Ok(()),
        }
    }

    fn accept(&mut self, scored: ScoredDraft, old_fitness: f64) {
        let fitness = self.fitness(&scored);
        let gain = fitness - old_fitness;
        if gain > 0.0 && gain < MISSING / 1e9 {
            self.unit *= if gain > self.unit { 1.05 } else { 1.0 / 1.05 };
        }
        let is_invalid = self.maximize.is_some() && scored.shortfall > 0.0;
        let progress = if is_invalid { -scored.shortfall - 1e12 } else { fitness };
        if progress > self.record {
            self.record = progress;
            self.record_step = self.steps;
        }
        self.current = Some(scored);
    }

    /// `None` if it is missing.
    fn value(&self, candidate: &Candidate) -> Result<Option<Value>> {
        let Some(expr) = self.maximize else { return Ok(Some(Value::Int(0))) };
        match candidate.case.value(expr) {
            Ok(value) => Ok(Some(value)),
            Err(Fault::Missing(_)) => Ok(None),
            Err(Fault::Error(problem)) => Err(problem),
        }
    }

    fn missing(&self) -> Problem {
        let problem = Problem::new(Code::Refused, "`--maximize` keeps being missing");
        match self.maximize {
            Some(expr) => problem.or_at(expr.span),
            None => problem,
        }
    }
}

/// Whether `problem` arose in a case that a top-level `require` turns down anyway.
fn is_guarded(problem: &Problem, candidate: &Candidate, maker: &CaseMaker<'_>) -> bool {
    let Generator { conditions, wanted, .. } = maker.generator;
    let requires = &conditions[..conditions.len() - usize::from(wanted.is_some())];
    !problem.code.is_exhaustion() && matches!(candidate.shortfall(requires), Ok(Some(_)))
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
