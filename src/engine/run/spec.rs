//! The whole pipeline: text to a checked spec, and a spec with its input to cases.

use std::path::Path;
use std::sync::Arc;

use super::aids::aids_for;
use super::{Case, Cases, Settings};
use crate::diagnostic::{Error, FileId, Problem, Report, Source, Sources, Span, line_start};
use crate::language::check::program::Example;
use crate::language::check::{Checked, LoadOptions, Program, check, read_file};
use crate::language::eval::Instance;
use crate::language::input::read_cases;
use crate::language::lint;
use crate::limits;
use crate::meter::Meter;

/// A spec with no errors that can be seen without its input.
#[derive(Clone)]
pub(crate) struct Spec {
    pub program: Arc<Program>,
    pub warnings: Vec<Report>,
}

/// The text that a spec is run on.
#[derive(Clone)]
pub(crate) struct Input {
    pub source: Arc<Source>,
    /// If it is one of the spec's examples, where each of its lines is there.
    lines: Vec<Span>,
}

impl Input {
    pub fn new(source: Source) -> Self {
        Self { source: source.into(), lines: Vec::new() }
    }

    /// For a spec that reads nothing.
    pub fn none() -> Self {
        Self::new(Source::new("input", ""))
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        read_file(path, limits::INPUT_BYTES).map(Self::new)
    }

    pub fn of_example(example: &Example) -> Self {
        let Some(literal) = &example.input else { return Self::none() };
        Self { source: Source::new("the example's input", &*literal.text).into(), lines: literal.lines.clone() }
    }

    /// Ties `problem` to its files. A place in an example is shown in the spec.
    pub(super) fn error(&self, sources: &Sources, problem: Problem) -> Error {
        let in_spec = |offset: u32| {
            let before = self.source.text.get(..offset as usize)?;
            let line = self.lines.get(before.matches('\n').count())?;
            Some(line.part(before.len() - line_start(before, before.len()), 0))
        };
        let moved =
            |span: Span| Some(in_spec(span.start)?.to(in_spec(span.end)?)).filter(|_| span.file == FileId::INPUT);
        Error::new(&sources.with_input(self.source.clone()), [problem.map_spans(|span| moved(span).unwrap_or(span))])
    }
}

impl TryFrom<Checked> for Spec {
    type Error = Error;

    fn try_from(Checked { program, mut warnings }: Checked) -> Result<Self, Error> {
        let program = Arc::new(program);
        warnings.extend(lint::without_input(&program).map_err(|problem| Error::new(&program.sources, [problem]))?);
        warnings.sort_by_key(Problem::span);
        let warnings = warnings.iter().map(|warning| Report::new(&program.sources, warning)).collect();
        Ok(Self { program, warnings })
    }
}

impl Spec {
    pub fn load(path: &Path, options: &LoadOptions) -> Result<Self, Error> {
        Self::new(read_file(path, limits::SPEC_BYTES)?, Some(path), options)
    }

    /// `path` is what its `use`s are relative to.
    pub fn new(source: Source, path: Option<&Path>, options: &LoadOptions) -> Result<Self, Error> {
        check(source, path, options)?.try_into()
    }

    /// Reads all of `input`, and starts the clock of the time limit.
    pub fn read(&self, input: &Input, settings: &Settings) -> Result<Cases, Error> {
        let meter = Meter::start(settings.limits.clone());
        let (text, aids) = (&input.source.text, aids_for(&self.program, settings));
        let instances =
            settings.stats.timed("input", || read_cases(&self.program, text, &meter, aids, settings.unchecked));
        let instances = instances.map_err(|problem| input.error(&self.program.sources, problem))?;
        Ok(Cases::new(instances, Arc::new(input.clone()), settings.clone()))
    }

    /// The same, with every case made at once.
    pub fn cases(&self, input: &Input, settings: &Settings) -> Result<Vec<Case>, Error> {
        Ok(self.read(input, settings)?.into_vec()?)
    }

    /// The case of an instance that was not read from a text.
    pub fn case(&self, mut instance: Instance, settings: &Settings) -> Case {
        instance.aids = aids_for(&instance.program, settings);
        Case::new(instance, Arc::new(Input::none()), settings.clone(), Arc::default())
    }

    /// The warnings that `cases` give, beyond the spec's own.
    pub fn warnings_for(&self, cases: &Cases) -> Vec<Report> {
        let found = lint::with_input(cases.instances(), cases.doubts()).into_iter();
        let reports =
            found.map(|(position, warning)| cases.with(position, |case| case.error(warning).reports()[0].clone()));
        let place = |report: &Report| (report.file().map(str::to_owned), report.line(), report.column());
        reports.filter(|report| self.warnings.iter().all(|known| place(known) != place(report))).collect()
    }

    /// Every line that the spec prints for `input`.
    pub fn output(&self, input: &Input, settings: &Settings) -> Result<Vec<String>, Error> {
        let mut lines = Vec::new();
        self.read(input, settings)?.for_each(
            Case::output,
            |(_, outcome)| outcome.is_err(),
            |outputs| {
                for (printed, outcome) in outputs {
                    lines.extend(printed);
                    outcome?;
                }
                Ok::<(), Error>(())
            },
        )?;
        Ok(lines)
    }
}
