//! Makes whole inputs: at random, or with the highest score.

use rand::RngExt;

use super::case::{Annealer, AnsweredCase, CaseMaker, is_fatal};
use super::deadline::Deadline;
use super::generator::{Generator, expect_type};
use super::likeness::Likeness;
use super::random::{Random, stream};
use super::sample::Sample;
use super::sets::Choose;
use super::style::{SizeClass, Style};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::check::program::Cases;
use crate::language::check::{Expr, Type};
use crate::language::value::Value;

/// An input takes no more cases once it holds this many tiles and values, or has taken this much effort.
const FULL_BULK: usize = 4_000_000;
const FULL_EFFORT: u64 = 20_000_000;
/// Inputs that may read back as something else before it is taken that all do.
const REWRITES: u64 = 20;
const RETRIES: u64 = 3;
/// Without a deadline, `--maximize` anneals this many times, each with at most this much effort.
const ANNEALINGS: u64 = 2;
const ANNEALING_EFFORT: u64 = 2_000_000;

impl Generator<'_> {
    /// The input with this number. Each `variant` is another try at it.
    pub fn input(&self, number: u64, variant: u64, size: SizeClass, deadline: Option<Deadline>) -> Result<Sample> {
        self.as_like_as_may_be(|likeness| self.input_like(likeness, number, variant, size, deadline))
    }

    /// Gives up the traits of the examples only for what was asked in so many words. A search that merely fails to
    /// reach a `--where` is no reason to.
    fn as_like_as_may_be(&self, mut make: impl FnMut(&Likeness) -> Result<Sample>) -> Result<Sample> {
        let mut outcome = make(&self.likenesses[0]);
        for likeness in &self.likenesses[1..] {
            match outcome {
                Err(failure) if self.is_out_of_reach(&failure) => {
                    let note = "only cases like the spec's examples were tried; `--ignore-examples` tries any";
                    return Err(failure.note(note));
                }
                Err(failure) if !failure.code.is_limit() => {
                    outcome = make(likeness).map(|sample| Sample { is_unlike: true, ..sample });
                }
                _ => break,
            }
        }
        outcome
    }

    /// Whether what kept failing asks a query.
    fn is_out_of_reach(&self, failure: &Problem) -> bool {
        let mut extras = self.spec.program.extras.iter();
        failure.code == Code::NoInput
            && extras.any(|extra| failure.span() == Some(extra.span) && self.outline.reads(extra).queries)
    }

    fn input_like(
        &self,
        likeness: &Likeness,
        number: u64,
        variant: u64,
        size: SizeClass,
        deadline: Option<Deadline>,
    ) -> Result<Sample> {
        // If the first input could be made, a later one that cannot was only unlucky.
        let retries = if number == 0 { 0 } else { RETRIES };
        let mut outcome = self.try_input(likeness, [number, variant, 0], size, deadline);
        for retry in 1..=retries {
            if outcome.as_ref().is_err_and(|problem| !is_fatal(problem)) {
                outcome = self.try_input(likeness, [number, variant, u64::MAX - retry], size, deadline);
            }
        }
        outcome.map_err(|failure| self.blaming_lines(failure))
    }

    fn maker<'m>(
        &'m self,
        likeness: &'m Likeness,
        path: [u64; 3],
        size: SizeClass,
        deadline: Option<Deadline>,
    ) -> CaseMaker<'m> {
        let mut random = stream(self.seed, path);
        let style = Style::draw(size, &mut random);
        let mut maker = CaseMaker::new(self, likeness, random, style, deadline);
        maker.take_size_of_example(size);
        maker
    }

    fn try_input(
        &self,
        likeness: &Likeness,
        path: [u64; 3],
        size: SizeClass,
        deadline: Option<Deadline>,
    ) -> Result<Sample> {
        let mut maker = self.maker(likeness, path, size, deadline);
        for _ in 0..REWRITES {
            let (cases, is_eased) = self.draw_cases(&mut maker, size)?;
            if let Some(sample) = maker.tolerate(Sample::new(self, cases))? {
                return Ok(Sample { is_eased, ..sample });
            }
        }
        Err(maker.give_up())
    }

    /// Also says whether any had to be smaller than `--size max`.
    fn draw_cases(&self, maker: &mut CaseMaker<'_>, size: SizeClass) -> Result<(Vec<AnsweredCase>, bool)> {
        let counts = self.case_counts();
        let wanted = counts.nearest(self.draw_case_count(size, &mut maker.random)).unwrap_or(1) as usize;
        let most_effort = maker.effort() + FULL_EFFORT;
        let mut cases = Vec::new();
        let mut bulk = 0;
        let mut is_eased = false;
        while cases.len() < wanted {
            let is_full = bulk >= FULL_BULK || maker.effort() > most_effort;
            if is_full && counts.contains(cases.len() as i64) {
                break;
            }
            maker.case = cases.len() + 1;
            maker.draw_style(size);
            let case = maker.draw(size).map_err(|failure| maker.blaming_sketch(failure))?;
            bulk += case.draft.bulk();
            is_eased |= size == SizeClass::Max && !maker.style.largest;
            cases.push(case);
        }
        Ok((cases, is_eased))
    }

    /// It may be more or fewer than are allowed.
    fn draw_case_count(&self, size: SizeClass, random: &mut Random) -> i64 {
        let is_fixed = self.outline.fixed_cases.is_some();
        let is_limited = is_fixed || matches!(self.outline.block.cases, Some((Cases::Counted(Some(_)), _)));
        match size {
            SizeClass::Max if is_limited => i64::MAX,
            _ if is_fixed => self.case_counts().pick(random),
            SizeClass::Max => 5,
            SizeClass::Tiny | SizeClass::Small => random.random_range(1..=3),
            SizeClass::Medium | SizeClass::Large | SizeClass::Mixed => random.random_range(1..=5),
        }
    }

    /// The input with the highest score that a search finds, and that score. It has as few cases as it may.
    pub fn best_input(&self, number: u64, score: &Expr, deadline: Option<Deadline>) -> Result<(Sample, Value)> {
        expect_type(score, &Type::Int, "--maximize", "shortest()")?;
        let count = self.case_counts().nearest(1).unwrap_or(1).max(1) as u64;
        let mut least = None;
        let sample = self.as_like_as_may_be(|likeness| {
            let mut found = Vec::new();
            for case in 1..=count {
                let deadline = deadline.map(|deadline| deadline.first_share(count + 1 - case));
                found.push(self.best_case(likeness, number, case, score, deadline)?);
            }
            let (cases, scores): (Vec<AnsweredCase>, Vec<Value>) = found.into_iter().unzip();
            least = scores.into_iter().min();
            Sample::new(self, cases)
        })?;
        Ok((sample, least.unwrap_or(Value::Int(0))))
    }

    fn best_case(
        &self,
        likeness: &Likeness,
        number: u64,
        case: u64,
        score: &Expr,
        deadline: Option<Deadline>,
    ) -> Result<(AnsweredCase, Value)> {
        let workers = &self.settings.workers;
        let annealings = if deadline.is_some() { workers.count() as u64 } else { ANNEALINGS };
        let outcomes = workers.map((0..annealings).collect(), |annealing| {
            let mut maker = self.maker(likeness, [number, annealing, case], self.size, deadline);
            maker.case = case as usize;
            maximize(&mut maker, score).map_err(|failure| maker.blaming_sketch(failure))
        });
        // An error of the command outranks any score, and any score outranks having found nothing.
        let best = outcomes.into_iter().max_by_key(|outcome| match outcome {
            Err(problem) if is_fatal(problem) => (2, None),
            Ok((_, score)) => (1, Some(score.clone())),
            Err(_) => (0, None),
        });
        best.expect("there is at least one worker").map_err(|failure| self.blaming_lines(failure))
    }
}

fn maximize(maker: &mut CaseMaker<'_>, score: &Expr) -> Result<(AnsweredCase, Value)> {
    let mut annealer = Annealer::new(Some(score));
    loop {
        annealer.step(maker)?;
        if !maker.may_go_on(ANNEALING_EFFORT) || (maker.deadline.is_none() && annealer.is_stale()) {
            return annealer.finish(maker);
        }
    }
}
