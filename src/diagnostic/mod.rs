//! Errors as data, with spans and hints, and the one place that draws them with miette.

mod code;
mod difference;
mod encoding;
mod excerpt;
mod report;
mod source;
mod wording;

pub(crate) use code::Code;
pub(crate) use difference::difference;
pub(crate) use encoding::read_limited;
#[cfg(feature = "cli")]
pub(crate) use encoding::utf16;
pub use report::{Error, Report};
pub(crate) use source::{FileId, Mark, Source, Sources, Span, line_start};
pub(crate) use wording::{
    closest, count, describe_char, is_selector, listing, printable, quoted_elements, quoted_text, shorten,
};

/// An error or warning whose spans are not yet tied to their files.
#[derive(Clone, Debug)]
pub(crate) struct Problem(Box<Details>);

#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub code: Code,
    pub message: String,
    /// The first label is where the problem is.
    pub labels: Vec<(Span, String)>,
    /// Replaces the code's general hint.
    pub help: Option<String>,
    /// Shown under the hint: a drawn state, or the moves that led to it.
    pub note: Option<String>,
}

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

impl Problem {
    /// A problem with no place of its own.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details { code, message: message.into(), labels: Vec::new(), help: None, note: None }))
    }

    pub fn at(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(code, message).label(span, "")
    }

    /// Words the label added last.
    pub fn saying(mut self, text: impl Into<String>) -> Self {
        if let Some(label) = self.0.labels.last_mut() {
            label.1 = text.into();
        }
        self
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push((span, text.into()));
        self
    }

    /// Points at `span`, unless the problem already has a place.
    pub fn or_at(self, span: Span) -> Self {
        if self.labels.is_empty() { self.label(span, "") } else { self }
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help = Some(text.into());
        self
    }

    pub fn maybe_help(self, text: Option<impl Into<String>>) -> Self {
        match text {
            Some(text) => self.help(text),
            None => self,
        }
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.0.note = Some(text.into());
        self
    }

    /// Adds to the end of the message.
    pub fn adding(mut self, text: &str) -> Self {
        self.0.message.push_str(text);
        self
    }

    /// Says which rule it arose in.
    pub fn inside(mut self, rule: &str) -> Self {
        self.0.message = format!("in `{rule}`: {}", self.message);
        self
    }

    pub fn in_case(self, case: usize) -> Self {
        self.adding(&format!(" (case {case})"))
    }

    /// If this is a limit, says how far the search got.
    pub fn after_storing(self, states: u64) -> Self {
        if self.code.is_limit() { self.adding(&format!(", after storing {}", count(states, "state"))) } else { self }
    }

    pub fn map_spans(mut self, moved: impl Fn(Span) -> Span) -> Self {
        for (span, _) in &mut self.0.labels {
            *span = moved(*span);
        }
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.0)
    }
}

impl std::ops::Deref for Problem {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}
