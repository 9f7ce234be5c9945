//! One thread's work on a case: its random numbers, the effort spent, and why drafts were turned down.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use indexmap::IndexMap;
use rand::RngExt;

use super::breach::FAILED_REQUIRE;
use super::build::{Built, build};
use super::draft::Draft;
use super::style::Style;
use super::trial::{Answered, Trial};
use super::{Generator, Random, write};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::engine::run::Settings;
use crate::language::check::program::InputKind;
use crate::language::eval::Instance;
use crate::meter::{Limits, Meter};
use crate::platform::Workers;

/// A search on a generated case may store this many states, and some more for each tile. Unlike a time limit, this
/// turns down the same cases on every machine.
const USUAL_STATES: u64 = 400_000;
const STATES_FOR_A_TILE: u64 = 8;
/// The same at the limits of a board that has some.
const LARGEST_STATES: u64 = 20_000_000;

/// Effort is counted in states expanded. Setting up a case takes about as long as this many.
const EFFORT_OF_A_CASE: u64 = 20;

pub(super) struct Maker<'g, 'a> {
    pub generator: &'g Generator<'a>,
    pub random: Random,
    pub style: Style,
    /// From 1.
    pub case: usize,
    /// When to stop searching, if `--search-time` says.
    pub deadline: Option<Instant>,
    /// The default engine on one thread, whatever was asked for, so that effort and limits depend only on the seed.
    settings: Settings,
    building_effort: u64,
    refusals: IndexMap<(Code, Option<Span>), (usize, Problem)>,
}

impl<'g, 'a> Maker<'g, 'a> {
    pub fn new(generator: &'g Generator<'a>, random: Random, style: Style, deadline: Option<Instant>) -> Self {
        let settings = Settings { workers: Arc::new(Workers::new(Some(1))), ..Settings::default() };
        Self { generator, random, style, case: 1, deadline, settings, building_effort: 0, refusals: IndexMap::new() }
    }

    pub fn effort(&self) -> u64 {
        self.building_effort + self.settings.stats.work.expanded.load(Relaxed)
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether a search has time left, or without a deadline, effort.
    pub fn may_go_on(&self, most_effort: u64) -> bool {
        if self.deadline.is_some() { !self.is_late() } else { self.effort() < most_effort }
    }

    fn build(&mut self, wish: &Draft) -> Result<Built> {
        let generator = self.generator;
        let instance = Instance::new(generator.plan.program.clone(), self.case, generator.clock.clone());
        generator.clock.poll(None)?;
        let built = build(&generator.plan, wish, instance, &self.style, &mut self.random);
        self.building_effort += EFFORT_OF_A_CASE + built.as_ref().map_or(0, |built| built.draft.bulk() as u64 / 8);
        built
    }

    /// Makes `wish` fit the `input` block, with at most `repairs` rounds of repair.
    pub fn fit(&mut self, wish: &Draft, repairs: usize) -> Result<Trial> {
        let plan = &self.generator.plan;
        let mut built = self.build(wish)?;
        let most_effort = self.effort() + 2_000 * repairs as u64;
        for round in 0..repairs {
            if built.breaches.is_empty() || (round > 4 && self.effort() > most_effort) {
                break;
            }
            let mut wish = built.draft.clone();
            for breach in &built.breaches {
                let at_random = round > 1 && self.random.random();
                wish.mend(plan, breach, at_random, &mut self.random);
            }
            match self.build(&wish) {
                Ok(next) if round == 0 || next.distance() <= built.distance() || self.random.random_ratio(1, 50) => {
                    built = next
                }
                Err(problem) if is_fatal(&problem) => return Err(problem),
                _ => {}
            }
        }
        if let Some(breach) = built.breaches.first() {
            return Err(breach.problem());
        }
        if let Some(span) = write::is_taken_for_the_end(plan, &built.draft) {
            return Err(Problem::at(Code::Refused, span, "every case keeps beginning with these words"));
        }
        built.instance.meter = Meter::start(self.limits(built.draft.bulk()));
        Ok(Trial { draft: built.draft, case: self.generator.spec.case(built.instance, &self.settings) })
    }

    fn limits(&self, bulk: usize) -> Limits {
        let (plan, asked) = (&self.generator.plan, &self.generator.settings.limits);
        let is_unsized = |item: usize| matches!(plan.items[item].source.kind, InputKind::Grid { size: None, .. });
        let at_limits = self.style.largest && !plan.board.is_some_and(is_unsized);
        let usual = USUAL_STATES + STATES_FOR_A_TILE * bulk as u64;
        let states = asked.states.unwrap_or(if at_limits { usual.max(LARGEST_STATES) } else { usual });
        let time = asked.time.map(|time| time.saturating_sub(self.generator.started.elapsed()));
        Limits { states: Some(states), memory: asked.memory, time, progress: None }
    }

    /// The spec's answer, if the case meets every condition.
    pub fn judge(&self, trial: &Trial) -> Result<Answered> {
        let answered = trial.answer()?;
        match trial.shortfall(self.generator.wanted.as_slice())? {
            Some((_, span)) => Err(self.unmet(span)),
            None => Ok(answered),
        }
    }

    pub fn unmet(&self, condition: Span) -> Problem {
        let is_wanted = self.generator.wanted.is_some_and(|wanted| wanted.span == condition);
        Problem::at(Code::Refused, condition, if is_wanted { "`--where` keeps failing" } else { FAILED_REQUIRE })
    }

    /// Notes why a draft was turned down. It is an error only if no other draft could do better.
    pub fn tolerate<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(problem) if is_fatal(&problem) => Err(self.generator.clock.poll(None).err().unwrap_or(problem)),
            Err(problem) => {
                self.refusals.entry((problem.code, problem.span())).or_insert((0, problem)).0 += 1;
                Ok(None)
            }
        }
    }

    pub fn was_unmet(&self, condition: Span) -> bool {
        let covers =
            |span: Span| span.to(condition) == span && span.file == condition.file && span.start <= condition.start;
        self.refusals.keys().any(|(code, span)| *code == Code::Refused && span.is_some_and(covers))
    }

    /// The commonest reason for turning drafts down.
    pub fn give_up(&self) -> Problem {
        let tries: usize = self.refusals.values().map(|refusal| refusal.0).sum();
        let Some((count, problem)) = self.refusals.values().rev().max_by_key(|refusal| refusal.0) else {
            return Problem::new(Code::NoInput, "no input was found");
        };
        let share = format!("on {count} of {tries} tries");
        match problem.span() {
            Some(span) if problem.code == Code::Refused => {
                Problem::at(Code::NoInput, span, format!("no input was found: {}", problem.message))
                    .saying(format!("it failed {share}"))
            }
            _ if problem.code == Code::StateLimit => {
                let problem = problem.clone().adding(&format!(", {share} at generating an input"));
                problem.help("raise `--max-states`, or ask for smaller inputs with `--size small` or `--fix`")
            }
            _ => problem.clone().adding(&format!(" ({share} at generating an input)")),
        }
    }
}

impl Drop for Maker<'_, '_> {
    fn drop(&mut self) {
        let (own, all) = (&self.settings.stats, &self.generator.settings.stats);
        let counters = [
            (&own.work.stored, &all.work.stored),
            (&own.work.expanded, &all.work.expanded),
            (&own.callbacks, &all.callbacks),
        ];
        counters.into_iter().for_each(|(own, all)| _ = all.fetch_add(own.load(Relaxed), Relaxed));
        all.native.fetch_or(own.native.load(Relaxed), Relaxed);
        let (own, mut all) = (own.notes(), all.notes());
        own.times.iter().for_each(|(stage, time)| *all.times.entry(stage).or_default() += *time);
        all.budgets.extend(own.budgets.iter().cloned());
    }
}

/// These limits depend on the machine, so skipping a case that meets one would change what a seed gives.
pub(super) fn is_fatal(problem: &Problem) -> bool {
    matches!(problem.code, Code::TimeLimit | Code::MemoryLimit)
}
