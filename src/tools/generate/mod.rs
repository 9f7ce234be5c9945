//! Makes inputs from a spec's `input` block.
//!
//! A case is a `Draft` of values. `build` walks the block and bends any draft to fit it, so drawing a fresh case,
//! repairing one, searching among its neighbours and shrinking it are all edits followed by the same walk. Every
//! choice follows from the seed: work is bounded by counting states, and by the clock only under `--search-time`.

mod breach;
mod build;
mod build_grid;
mod choices;
mod distance;
mod draft;
mod draw;
mod fix;
mod grid;
mod hints;
mod maker;
mod mutate;
mod palette;
mod pattern;
mod plan;
mod quota;
mod reduce;
mod search;
mod style;
mod terrain;
mod trial;
mod write;

use std::sync::Arc;
use std::time::Instant;

use rand::{RngExt, SeedableRng};

pub(crate) use reduce::{Pass, Reduction};
pub(crate) use style::Size;
pub(crate) use write::Format;

use crate::diagnostic::{Code, FileId, Problem, Result, Span};
use crate::engine::run::{EngineChoice, Settings, Spec};
use crate::language::check::program::Cases;
use crate::language::check::{Expr, Type};
use crate::language::eval::Value;
use crate::language::input::read_cases;
use crate::meter::{Limits, Meter};
use choices::Choices;
use maker::Maker;
use plan::Plan;
use search::Walk;
use style::Style;
use trial::{Answered, Trial};

/// The same numbers on every platform.
type Random = rand_chacha::ChaCha8Rng;

/// An input takes no more cases once it holds this many tiles and values, or has taken this much effort.
const FULL_BULK: usize = 4_000_000;
const FULL_EFFORT: u64 = 20_000_000;
/// Inputs that may read back as something else before it is taken that all do.
const REWRITES: u64 = 20;
const RETRIES: u64 = 3;
/// Without a deadline, `--maximize` takes this many walks, each of at most this much effort.
const WALKS: u64 = 2;
const WALK_EFFORT: u64 = 2_000_000;

pub(crate) struct Options<'a> {
    pub seed: u64,
    pub size: Size,
    pub format: Format,
    /// Names and values, as `--fix` gives them.
    pub fixes: &'a [(String, String)],
    /// What every case must meet.
    pub wanted: Option<&'a Expr>,
}

pub(crate) struct Generator<'a> {
    pub spec: &'a Spec,
    pub settings: &'a Settings,
    pub size: Size,
    plan: Plan<'a>,
    seed: u64,
    format: Format,
    wanted: Option<&'a Expr>,
    /// The top-level `require`s, and `wanted`.
    conditions: Vec<&'a Expr>,
    /// The limits on time and memory, which hold for the whole command.
    clock: Arc<Meter>,
    started: Instant,
}

/// A valid input, and what the spec prints for it.
#[derive(Clone)]
pub(crate) struct Sample {
    pub input: String,
    pub answer: String,
    /// Whether `--size max` had to be eased for the spec to answer.
    pub is_eased: bool,
    cases: Vec<Answered>,
    weight: reduce::Weight,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, settings: &'a Settings, options: &Options<'a>) -> Result<Self> {
        let block = spec.program.input.as_ref().ok_or_else(|| {
            Problem::at(Code::Usage, Span::new(FileId::MAIN, 0, 0), "this spec has no `input` block to generate from")
                .help("describe the input, as in `input { board 3..9 by 3..9 of \".#\" once \"SG\" }`")
        })?;
        options.wanted.map_or(Ok(()), |wanted| expect(wanted, &Type::Bool, "--where", "shortest() >= 10"))?;
        let mut plan = Plan::new(&spec.program, block, settings.unchecked);
        options.fixes.iter().try_for_each(|(name, value)| plan.fix(name, value))?;
        let conditions = trial::top_level_requires(&spec.program).chain(options.wanted).collect();
        let clock = Meter::start(Limits { progress: None, ..settings.limits.clone() });
        let Options { seed, size, format, wanted, .. } = *options;
        Ok(Self { spec, settings, size, plan, seed, format, wanted, conditions, clock, started: Instant::now() })
    }

    /// Does `work` on each of `jobs`, several at a time.
    pub fn in_parallel<J: Send, T: Send>(&self, jobs: Vec<J>, work: impl Fn(J) -> T + Sync + Send) -> Vec<T> {
        self.settings.workers.map(jobs, work)
    }

    /// A stream of random numbers for each `path`.
    fn random(&self, path: [u64; 3]) -> Random {
        let words = [self.seed, path[0], path[1], path[2]];
        Random::from_seed(std::array::from_fn(|byte| words[byte / 8].to_le_bytes()[byte % 8]))
    }

    /// The input with this number. Each `variant` is another try at it.
    pub fn input(&self, number: u64, variant: u64, size: Size, deadline: Option<Instant>) -> Result<Sample> {
        let mut outcome = self.try_input([number, variant, 0], size, deadline);
        // If the first input could be made, a later one that cannot was only unlucky.
        for retry in (1..=RETRIES).filter(|_| number > 0) {
            if outcome.as_ref().is_err_and(|problem| !maker::is_fatal(problem)) {
                outcome = self.try_input([number, variant, u64::MAX - retry], size, deadline);
            }
        }
        outcome
    }

    fn try_input(&self, path: [u64; 3], size: Size, deadline: Option<Instant>) -> Result<Sample> {
        let mut random = self.random(path);
        let style = Style::draw(size, &mut random);
        let mut maker = Maker::new(self, random, style, deadline);
        for _ in 0..REWRITES {
            let (cases, is_eased) = self.draw_cases(&mut maker, size)?;
            if let Some(sample) = maker.tolerate(self.sample(cases))? {
                return Ok(Sample { is_eased, ..sample });
            }
        }
        Err(maker.give_up())
    }

    fn draw_cases(&self, maker: &mut Maker<'_, '_>, size: Size) -> Result<(Vec<Answered>, bool)> {
        let counts = self.case_counts();
        let is_limited =
            self.plan.fixed_cases.is_some() || matches!(self.plan.block.cases, Some((Cases::Counted(Some(_)), _)));
        let wanted = match size {
            Size::Max if is_limited => i64::MAX,
            _ if self.plan.fixed_cases.is_some() => counts.pick(&mut maker.random),
            Size::Max => 5,
            Size::Tiny | Size::Small => maker.random.random_range(1..=3),
            Size::Medium | Size::Large | Size::Mixed => maker.random.random_range(1..=5),
        };
        let (wanted, started) = (counts.nearest(wanted).unwrap_or(1) as usize, maker.effort());
        let (mut cases, mut bulk, mut is_eased) = (Vec::new(), 0, false);
        while cases.len() < wanted {
            if (bulk >= FULL_BULK || maker.effort() - started > FULL_EFFORT) && counts.contains(cases.len() as i64) {
                break;
            }
            (maker.case, maker.style) = (cases.len() + 1, Style::draw(size, &mut maker.random));
            bulk += cases.push_mut(maker.draw()?).draft.bulk();
            is_eased |= size == Size::Max && !maker.style.largest;
        }
        Ok((cases, is_eased))
    }

    /// How many cases an input may hold.
    fn case_counts(&self) -> Choices {
        let any = Choices::range(1, crate::limits::CASES as i64);
        let limit = match &self.plan.block.cases {
            None => return Choices::only(1),
            Some((Cases::Counted(Some(limit)), _)) => {
                self.plan.constant(limit).map_or(any.clone(), |counts| Choices::of(&counts).and(&any))
            }
            Some(_) => any,
        };
        match &self.plan.fixed_cases {
            Some(fixed) if self.plan.unchecked => fixed.clone(),
            Some(fixed) => fixed.and(&limit),
            None => limit,
        }
    }

    /// The input with the highest score that a search finds, and that score. It has as few cases as it may.
    pub fn best_input(&self, number: u64, score: &Expr, deadline: Option<Instant>) -> Result<(Sample, Value)> {
        expect(score, &Type::Int, "--maximize", "shortest()")?;
        let count = self.case_counts().nearest(1).unwrap_or(1).max(1) as u32;
        let mut found = Vec::new();
        for case in 0..count {
            let deadline = deadline.map(|deadline| share_of_time(deadline, u64::from(count - case)));
            let walks = if deadline.is_some() { self.settings.workers.count() as u64 } else { WALKS };
            let walk = |walk: u64| {
                self.walk(self.random([number, walk, u64::from(case) + 1]), case as usize + 1, score, deadline)
            };
            let mut outcomes = self.in_parallel((0..walks).collect(), walk);
            // An error of the command outranks any score, and any score outranks having found nothing.
            outcomes.sort_by_key(|outcome| match outcome {
                Ok((_, score)) => (1, Some(score.clone())),
                Err(problem) => (if maker::is_fatal(problem) { 2 } else { 0 }, None),
            });
            found.extend(outcomes.pop().transpose()?);
        }
        let least = found.iter().map(|(_, score)| score.clone()).min().unwrap_or(Value::Int(0));
        Ok((self.sample(found.into_iter().map(|(case, _)| case).collect())?, least))
    }

    fn walk(
        &self,
        mut random: Random,
        case: usize,
        score: &Expr,
        deadline: Option<Instant>,
    ) -> Result<(Answered, Value)> {
        let style = Style::draw(self.size, &mut random);
        let (mut maker, mut walk) = (Maker::new(self, random, style, deadline), Walk::new(Some(score)));
        maker.case = case;
        loop {
            walk.step(&mut maker)?;
            if !maker.may_go_on(WALK_EFFORT) || (deadline.is_none() && walk.is_stale()) {
                return walk.best.ok_or_else(|| maker.give_up());
            }
        }
    }

    /// Writes the cases out, and reads the text back as any input is read.
    fn sample(&self, cases: Vec<Answered>) -> Result<Sample> {
        let drafts = || cases.iter().map(|case| &case.draft);
        let input = write::write(&self.plan, drafts(), self.format);
        let unreadable = |why: &str| {
            Problem::at(
                Code::Refused,
                self.plan.block.span.part(0, "input".len()),
                format!("what is written for this block {why}"),
            )
        };
        let instances = read_cases(self.plan.program, &input, &self.clock, self.plan.unchecked).map_err(|problem| {
            if problem.code.is_limit() {
                problem
            } else {
                unreadable(&format!("cannot be read back: {}", problem.message))
            }
        })?;
        if instances.len() != cases.len()
            || instances.iter().zip(&cases).any(|(read, made)| !write::is_same_input(read, &made.instance))
        {
            return Err(unreadable("is read back as something else"));
        }
        let mut lines: Vec<String> = cases.iter().flat_map(|case| case.lines.clone()).collect();
        if self.settings.engine != EngineChoice::Auto || !self.settings.prune {
            lines.clear();
            for instance in instances {
                lines.extend(
                    Trial { draft: draft::Draft::default(), case: self.spec.case(instance, self.settings) }
                        .answer()?
                        .lines,
                );
            }
        }
        let answer = lines.iter().flat_map(|line| [line, "\n"]).collect();
        Ok(Sample { input, answer, is_eased: false, weight: self.weight(drafts()), cases })
    }
}

/// When the first of `parts` equal shares of the time until `deadline` ends.
pub(crate) fn share_of_time(deadline: Instant, parts: u64) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now).div_f64(parts.max(1) as f64)
}

fn expect(expr: &Expr, ty: &Type, option: &str, example: &str) -> Result<()> {
    if expr.ty == *ty {
        return Ok(());
    }
    let message = format!("`{option}` needs {}, and this is {}", ty.described(), expr.ty.described());
    Err(Problem::at(Code::Type, expr.span, message).help(format!("write something like {option} '{example}'")))
}
