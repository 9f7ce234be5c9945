//! Problems tied to their files, as users of the library see them.

use std::fmt::{self, Display};

use miette::{Diagnostic, LabeledSpan, Severity, SourceCode};

use super::excerpt::{Excerpt, visible};
use super::{Code, Mark, Problem, Sources, printable};

/// One error or warning, with its place and a hint.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) code: Code,
    message: String,
    help: String,
    place: Option<(String, usize, usize)>,
    excerpt: Excerpt,
    /// The problem's labels, for editors, which show them in the whole file.
    pub(crate) marks: Vec<Mark>,
}

impl Report {
    pub(crate) fn new(sources: &Sources, problem: &Problem) -> Self {
        let place = problem.span().and_then(|span| {
            let source = sources.get(span.file)?;
            let (line, column) = source.line_and_column(visible(source, span).start as usize);
            Some((source.name.clone(), line, column))
        });
        let mut help = problem.help.clone().unwrap_or_else(|| problem.code.hint().to_owned());
        if let Some(note) = &problem.note {
            help = format!("{help}\n\n{note}");
        }
        let excerpt = Excerpt::new(sources, &problem.labels);
        Self {
            code: problem.code,
            message: printable(&problem.message),
            help: printable(&help),
            place,
            excerpt,
            marks: sources.marks(&problem.labels),
        }
    }

    /// The name of the file that the report points into.
    pub fn file(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.0.as_str())
    }

    /// The line that the report points at, from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.1)
    }

    /// The column that the report points at, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.2)
    }

    /// Whether this is only a warning.
    pub fn is_warning(&self) -> bool {
        self.code.is_warning()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn draw(&self, colour: bool, width: usize) -> String {
        use miette::{GraphicalReportHandler, GraphicalTheme};
        let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        // Wrapping would break up a drawn state.
        let wrap = !self.help.contains('\n');
        let handler =
            GraphicalReportHandler::new_themed(theme).with_links(false).with_width(width).with_wrap_lines(wrap);
        let mut text = String::new();
        match handler.render_report(&mut text, self) {
            Ok(()) => text,
            Err(_) => format!("{}: {}\n", self.code.name(), self.message),
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn to_json(&self) -> serde_json::Value {
        serde_json::json!({
            "severity": if self.is_warning() { "warning" } else { "error" },
            "code": self.code.name(),
            "message": self.message,
            "file": self.file(),
            "line": self.line(),
            "column": self.column(),
            "help": self.help,
        })
    }
}

impl Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Report {}

impl Diagnostic for Report {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code.name()))
    }

    fn severity(&self) -> Option<Severity> {
        Some(if self.is_warning() { Severity::Warning } else { Severity::Error })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(&self.help))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.labels.iter().cloned()))
    }
}

/// Why a spec could not be loaded or answered: one [`Report`] or more.
///
/// As a [`miette::Diagnostic`] it is its first report, with the others as related ones.
#[derive(Clone, Debug)]
pub struct Error {
    reports: Vec<Report>,
}

impl Error {
    /// `problems` must not be empty.
    pub(crate) fn new(sources: &Sources, problems: impl IntoIterator<Item = Problem>) -> Self {
        Self { reports: problems.into_iter().map(|problem| Report::new(sources, &problem)).collect() }
    }

    /// Every report, in the order of the text. There is at least one.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// Whether a search ran into its limit on states, memory or time, so that the answer is unknown.
    pub fn is_limit(&self) -> bool {
        self.first().code.is_limit()
    }

    fn first(&self) -> &Report {
        &self.reports[0]
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::new(&Sources::default(), [problem])
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first().fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        self.first().code()
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.first().help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.first().source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.first().labels()
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn Diagnostic> + '_>> {
        Some(Box::new(self.reports[1..].iter().map(|report| report as &dyn Diagnostic)))
    }
}
