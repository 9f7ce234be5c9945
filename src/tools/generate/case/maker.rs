//! One thread's work on a case: its random numbers, the effort spent, and why drafts were turned down.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;
use rand::RngExt;

use super::candidate::{AnsweredCase, Candidate};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::engine::Settings;
use crate::language::check::program::InputKind;
use crate::language::eval::Instance;
use crate::meter::{Limits, Meter};
use crate::platform::Workers;
use crate::tools::generate::deadline::Deadline;
use crate::tools::generate::draft::Draft;
use crate::tools::generate::fit::{FAILED_REQUIRE, Fitted, Fitter};
use crate::tools::generate::generator::Generator;
use crate::tools::generate::guide::Guide;
use crate::tools::generate::likeness::Likeness;
use crate::tools::generate::random::Random;
use crate::tools::generate::style::{SizeClass, Style};
use crate::tools::generate::write::is_taken_for_the_end;

/// A search on a generated case may store this many states, and some more for each tile. Unlike a time limit, this
/// turns down the same cases on every machine.
const USUAL_STATES: u64 = 400_000;
const STATES_FOR_A_TILE: u64 = 8;
/// The same at the limits of a board that has some.
const LARGEST_STATES: u64 = 20_000_000;

/// Effort is counted in states expanded. Setting up a case takes about as long as this many.
const EFFORT_OF_A_CASE: u64 = 20;

pub(crate) struct CaseMaker<'a> {
    pub generator: &'a Generator<'a>,
    likeness: &'a Likeness,
    pub random: Random,
    pub style: Style,
    /// From 1.
    pub case: usize,
    /// When to stop searching, if `--search-time` says.
    pub deadline: Option<Deadline>,
    /// The default engine on one thread, whatever was asked for, so that effort and limits depend only on the seed.
    settings: Settings,
    fitting_effort: u64,
    /// Whether the spec has answered any draft, so that an error of its own is not what stands in the way.
    pub has_answer: bool,
    /// For each reason, how often it came up, and its first report.
    refusals: IndexMap<(Code, Option<Span>), (usize, Problem)>,
}

impl<'a> CaseMaker<'a> {
    pub fn new(
        generator: &'a Generator<'a>,
        likeness: &'a Likeness,
        random: Random,
        style: Style,
        deadline: Option<Deadline>,
    ) -> Self {
        let stats = generator.settings.stats.part().into();
        let settings = Settings { workers: Arc::new(Workers::new(Some(1))), stats, ..Settings::default() };
        Self {
            generator,
            likeness,
            random,
            style,
            case: 1,
            deadline,
            settings,
            fitting_effort: 0,
            has_answer: false,
            refusals: IndexMap::new(),
        }
    }

    pub fn guide(&self) -> Guide<'a> {
        let sketch = self.generator.sketch.as_ref().and_then(|sketch| sketch.cases.get(self.case - 1));
        Guide { likeness: self.likeness, sketch }
    }

    pub fn draw_style(&mut self, size: SizeClass) {
        self.style = Style::draw(size, &mut self.random);
        self.take_size_of_example(size);
    }

    /// Unless a size was asked for.
    pub fn take_size_of_example(&mut self, size: SizeClass) {
        if size == SizeClass::Mixed {
            self.style.example = self.likeness.example_for_size(&mut self.random);
        }
    }

    pub fn effort(&self) -> u64 {
        self.fitting_effort + self.settings.stats.work.expanded.load(Relaxed)
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(Deadline::has_passed)
    }

    /// Whether a search has time left, or without a deadline, effort.
    pub fn may_go_on(&self, most_effort: u64) -> bool {
        if self.deadline.is_some() { !self.is_late() } else { self.effort() < most_effort }
    }

    /// Makes `draft` fit the `input` block, with at most `repairs` rounds of repair.
    pub fn candidate(&mut self, draft: &Draft, repairs: usize) -> Result<Candidate> {
        let fitted = self.fit(draft)?;
        let Fitted { draft, mut instance, violations, is_like_examples, .. } = self.repair(fitted, repairs)?;
        if let Some(violation) = violations.first() {
            return Err(violation.problem());
        }
        if !is_like_examples {
            let span = self.generator.outline.block.span.part(0, "input".len());
            return Err(Problem::at(Code::Refused, span, "what this allows keeps being unlike the spec's examples"));
        }
        if let Some(span) = is_taken_for_the_end(&self.generator.outline, &draft) {
            return Err(Problem::at(Code::Refused, span, "every case keeps beginning with these words"));
        }
        instance.meter = Meter::start(self.limits(draft.bulk()));
        Ok(Candidate { draft, case: self.generator.spec.case(instance, &self.settings) })
    }

    /// What a `repeat` reads can be mended only once all of it is there, and must then be fitted again.
    fn fit(&mut self, draft: &Draft) -> Result<Fitted> {
        let Guide { likeness, sketch } = self.guide();
        let mut fitted = self.fit_block(draft)?;
        let mut is_changed =
            likeness.mend_repeats(&mut fitted.draft, sketch, draft.columns.is_empty(), &mut self.random);
        if is_changed == Some(true) {
            fitted = self.fit_block(&fitted.draft)?;
            is_changed = likeness.mend_repeats(&mut fitted.draft.clone(), sketch, false, &mut self.random);
        }
        fitted.is_like_examples &= is_changed == Some(false);
        Ok(fitted)
    }

    fn fit_block(&mut self, draft: &Draft) -> Result<Fitted> {
        let Generator { outline, hints, meter, .. } = self.generator;
        let instance = Instance::new(outline.program.clone(), self.case, meter.clone());
        meter.poll(None)?;
        let fitted = Fitter::new(outline, hints, self.guide(), self.style, &mut self.random, instance).fit(draft);
        self.fitting_effort += EFFORT_OF_A_CASE + fitted.as_ref().map_or(0, |fitted| fitted.draft.bulk() as u64 / 8);
        fitted
    }

    fn repair(&mut self, mut fitted: Fitted, rounds: usize) -> Result<Fitted> {
        let most_effort = self.effort() + 2_000 * rounds as u64;
        for round in 0..rounds {
            if fitted.violations.is_empty() || (round > 4 && self.effort() > most_effort) {
                break;
            }
            let mut mended = fitted.draft.clone();
            for violation in &fitted.violations {
                let at_random = round > 1 && self.random.random();
                mended.mend(&self.generator.outline, violation, at_random, &mut self.random);
            }
            let next = match self.fit(&mended) {
                Ok(next) => next,
                Err(problem) if is_fatal(&problem) => return Err(problem),
                Err(_) => continue,
            };
            if round == 0 || next.distance() <= fitted.distance() || self.random.random_ratio(1, 50) {
                fitted = next;
            }
        }
        Ok(fitted)
    }

    fn limits(&self, bulk: usize) -> Limits {
        let outline = &self.generator.outline;
        let asked = &self.generator.settings.limits;
        let is_unsized = |item: usize| matches!(outline.items[item].source.kind, InputKind::Grid { size: None, .. });
        let at_limits = self.style.largest && !outline.board.is_some_and(is_unsized);
        let usual = USUAL_STATES + STATES_FOR_A_TILE * bulk as u64;
        let states = asked.states.unwrap_or(if at_limits { usual.max(LARGEST_STATES) } else { usual });
        let time = asked.time.map(|time| time.saturating_sub(self.generator.started.elapsed()));
        Limits { states: Some(states), memory: asked.memory, time, progress: self.generator.canceller.clone() }
    }

    /// The spec's answer, if the case meets every condition.
    pub fn judge(&mut self, candidate: &Candidate) -> Result<AnsweredCase> {
        let answered = candidate.answer()?;
        self.has_answer = true;
        match candidate.shortfall(self.generator.wanted.as_slice())? {
            Some(shortfall) => Err(self.unmet(shortfall.condition)),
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
            Err(problem) if is_fatal(&problem) => Err(self.generator.meter.poll(None).err().unwrap_or(problem)),
            Err(problem) => {
                self.note_refusal(problem);
                Ok(None)
            }
        }
    }

    pub fn note_refusal(&mut self, problem: Problem) {
        let (count, _) = self.refusals.entry((problem.code, problem.span())).or_insert((0, problem));
        *count += 1;
    }

    pub fn was_unmet(&self, condition: Span) -> bool {
        let covers =
            |span: Span| span.to(condition) == span && span.file == condition.file && span.start <= condition.start;
        self.refusals.keys().any(|(code, span)| *code == Code::Refused && span.is_some_and(covers))
    }

    /// Points at the case of the sketch too, if there is one.
    pub fn blaming_sketch(&self, failure: Problem) -> Problem {
        match self.guide().sketch {
            Some(sketch) if !is_fatal(&failure) => {
                failure.label(sketch.place, "in every way that was tried of filling this")
            }
            _ => failure,
        }
    }

    /// The commonest reason for turning drafts down. Once the spec has answered one, an unmet `--where` comes first.
    pub fn give_up(&self) -> Problem {
        let tries: usize = self.refusals.values().map(|(count, _)| *count).sum();
        let is_wanted = |problem: &Problem| {
            let wanted = self.generator.wanted.filter(|_| self.has_answer && problem.code == Code::Refused);
            wanted.is_some_and(|wanted| problem.span() == Some(wanted.span))
        };
        let commonest = self.refusals.values().rev().max_by_key(|(count, problem)| (is_wanted(problem), *count));
        let Some((count, problem)) = commonest else {
            return Problem::new(Code::NoInput, "no input was found");
        };
        let share = format!("on {count} of {tries} tries");
        match problem.span() {
            Some(span) if problem.code == Code::Refused => {
                Problem::at(Code::NoInput, span, format!("no input was found: {}", problem.message))
                    .saying(format!("it failed {share}"))
                    .maybe_help(problem.help.clone())
            }
            _ if problem.code == Code::StateLimit => {
                let problem = problem.clone().adding(&format!(", {share} at generating an input"));
                problem.help("raise `--max-states`, or ask for smaller inputs with `--size small` or `--fix`")
            }
            _ => problem.clone().adding(&format!(" ({share} at generating an input)")),
        }
    }
}

impl Drop for CaseMaker<'_> {
    fn drop(&mut self) {
        self.generator.settings.stats.add(&self.settings.stats);
    }
}

/// These limits depend on the machine, so skipping a case that meets one would change what a seed gives.
pub(crate) fn is_fatal(problem: &Problem) -> bool {
    matches!(problem.code, Code::TimeLimit | Code::MemoryLimit)
}
