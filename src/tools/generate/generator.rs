//! What holds for every input of one command.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::block::{Hints, Outline, top_level_requires};
use super::likeness::Likeness;
use super::sketch::{Sketch, SketchText};
use super::style::SizeClass;
use super::write::Format;
use crate::diagnostic::{Code, FileId, Problem, Result, Span, count};
use crate::engine::{Settings, Spec};
use crate::language::board::IntervalSet;
use crate::language::check::input_block::find_item;
use crate::language::check::program::{Cases, InputBlock, InputKind};
use crate::language::check::{Expr, Type};
use crate::meter::{Limits, Meter, Observer};
use crate::platform::Stopwatch;

pub(crate) struct GeneratorOptions<'a> {
    pub seed: u64,
    pub size: SizeClass,
    pub format: Format,
    /// Names and values, as `--fix` gives them.
    pub fixes: &'a [(String, String)],
    /// What every case must meet.
    pub wanted: Option<&'a Expr>,
    pub sketch: Option<SketchText<'a>>,
    /// Whether cases are to be like the spec's examples.
    pub learns: bool,
}

pub(crate) struct Generator<'a> {
    pub spec: &'a Spec,
    pub settings: &'a Settings,
    pub size: SizeClass,
    pub(super) outline: Outline<'a>,
    pub(super) hints: Hints,
    /// Each is tried if no case is found with the one before it. There is at least one.
    pub(super) likenesses: Vec<Likeness>,
    pub(super) sketch: Option<Sketch>,
    pub(super) seed: u64,
    pub(super) format: Format,
    pub(super) wanted: Option<&'a Expr>,
    /// The top-level `require`s, and `wanted`.
    pub(super) conditions: Vec<&'a Expr>,
    /// The limits on time and memory, which hold for the whole command.
    pub(super) meter: Arc<Meter>,
    pub(super) started: Stopwatch,
    /// Every search polls it.
    pub(super) canceller: Option<Observer>,
}

impl<'a> Generator<'a> {
    pub fn new(spec: &'a Spec, settings: &'a Settings, options: &GeneratorOptions<'a>) -> Result<Self> {
        let GeneratorOptions { seed, size, format, fixes, wanted, sketch, learns } = *options;
        let block = spec.program.input.as_ref().ok_or_else(|| {
            Problem::at(Code::Usage, Span::new(FileId::MAIN, 0, 0), "this spec has no `input` block to generate from")
                .help("describe the input, as in `input { board 3..9 by 3..9 of \".#\" once \"SG\" }`")
        })?;
        if let Some(wanted) = wanted {
            expect_type(wanted, &Type::Bool, "--where", "shortest() >= 10")?;
        }
        if format == Format::Json {
            expect_json_to_be_read(block)?;
        }
        let mut outline = Outline::new(&spec.program, block, settings.unchecked);
        for (name, value) in fixes {
            outline.fix(name, value)?;
        }
        let hints = Hints::new(&outline);
        let meter = Meter::start(Limits { progress: None, ..settings.limits.clone() });
        Ok(Self {
            spec,
            settings,
            size,
            sketch: sketch.map(|sketch| Sketch::read(sketch, &outline, &hints, &meter)).transpose()?,
            likenesses: if learns { Likeness::ladder(&outline, &hints) } else { vec![Likeness::default()] },
            hints,
            outline,
            seed,
            format,
            wanted,
            conditions: top_level_requires(&spec.program).chain(wanted).collect(),
            meter,
            started: Stopwatch::start(),
            canceller: None,
        })
    }

    /// Once `is_over`, the work ends as it does at a time limit.
    pub fn cancelled_when(self, is_over: fn() -> bool) -> Self {
        let canceller: Option<Observer> =
            Some(Arc::new(move |_| if is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }));
        let meter = Meter::start(Limits { progress: canceller.clone(), ..self.settings.limits.clone() });
        Self { meter, canceller, ..self }
    }

    /// The `line` items that `--fix` and the sketch leave open.
    fn free_lines(&self) -> impl Iterator<Item = (usize, Span)> {
        let items = self.outline.items.iter().enumerate();
        let is_open = |item: usize| self.sketch.as_ref().is_none_or(|sketch| sketch.leaves_free(item));
        items
            .filter(move |(item, own)| own.source.kind.is_line() && own.fix.is_none() && is_open(*item))
            .map(|(item, own)| (item, own.source.span))
    }

    /// Where the inputs may not be like those of the problem, although the spec accepts them.
    pub fn warnings(&self) -> Vec<Problem> {
        let mut warnings = self.sketch.as_ref().map(|sketch| sketch.warnings.clone()).unwrap_or_default();
        for (item, span) in self.free_lines() {
            let name = self.outline.name_of(item).unwrap_or_default();
            let content = match self.hints.example_lines.get(&item) {
                Some(lines) => format!("is copied from the examples, which show {}", count(lines.len(), "line")),
                None => "gets random words of small letters".to_owned(),
            };
            let message = format!("a `line` has no format to draw from, so `{name}` {content}");
            let help =
                format!("read its parts as ints, words and `repeat line`, or give it with `--fix '{name}=TEXT'`");
            warnings.push(Problem::at(Code::SuspectInput, span, message).help(help));
        }
        warnings
    }

    /// Adds the likely cause to a failure to find an input.
    pub(super) fn blaming_lines(&self, failure: Problem) -> Problem {
        match self.free_lines().next() {
            Some((_, span)) if !failure.code.is_limit() => failure.label(span, "this has no format to draw from").note(
                "lines that the spec can take apart cannot be made up: read their parts as items of the `input` block",
            ),
            _ => failure,
        }
    }

    /// How many cases an input may hold.
    pub(super) fn case_counts(&self) -> IntervalSet {
        if let Some(sketch) = &self.sketch {
            return IntervalSet::only(sketch.cases.len() as i64);
        }
        let any = IntervalSet::range(1, crate::limits::CASES as i64);
        let limit = match &self.outline.block.cases {
            None => return IntervalSet::only(1),
            Some((Cases::Counted(Some(limit)), _)) => {
                self.outline.constant(limit).map_or(any.clone(), |counts| IntervalSet::of(&counts).intersection(&any))
            }
            Some(_) => any,
        };
        match &self.outline.fixed_cases {
            Some(fixed) if self.outline.unchecked => fixed.clone(),
            Some(fixed) => fixed.intersection(&limit),
            None => limit,
        }
    }
}

/// What is written must be an input that the spec itself reads.
fn expect_json_to_be_read(block: &InputBlock) -> Result<()> {
    if let Some(line) = find_item(&block.lines, InputKind::is_line) {
        let problem = Problem::at(Code::Usage, line.span, "`--format json` cannot write a `line`");
        let help = "leave out `--format json`, or read a `text`, which may hold spaces when it is in quotes";
        return Err(problem.saying("this would read the quotes too").help(help));
    }
    if let Some(span) = block.ignore_others {
        let problem = Problem::at(Code::Usage, span, "`--format json` does not go with `ignore others`");
        return Err(problem.saying("this would take a list of rows as blank").help("leave out one of the two"));
    }
    Ok(())
}

pub(super) fn expect_type(expr: &Expr, ty: &Type, option: &str, example: &str) -> Result<()> {
    if expr.ty == *ty {
        return Ok(());
    }
    let message = format!("`{option}` needs {}, and this is {}", ty.described(), expr.ty.described());
    Err(Problem::at(Code::Type, expr.span, message).help(format!("write something like {option} '{example}'")))
}
