//! Errors and warnings, with their places in the page's panes.

use miette::Diagnostic as _;
use serde_json::{Value, json};

use super::level::{INPUT_NAME, SPEC_NAME};
use super::offsets::to_units;
use crate::diagnostic::{Code, Error, Report, Source, Span};

pub(super) fn failure(error: &Error) -> Value {
    let cause = match error.reports()[0].code {
        Code::TimeLimit => "time",
        Code::MemoryLimit => "memory",
        Code::StateLimit => "states",
        _ => "error",
    };
    json!({"cause": cause, "problems": Vec::from_iter(error.reports().iter().map(problem))})
}

/// A report that points into a library is shown at the call that leads there.
pub(super) fn problem(report: &Report) -> Value {
    let mark = report.marks.iter().find(|mark| [SPEC_NAME, INPUT_NAME].contains(&&*mark.source.name));
    // The hint of a limit names options of the command.
    let help = report.help().filter(|_| !report.code.is_limit());
    json!({
        "severity": if report.is_warning() { "warning" } else { "error" },
        "message": report.to_string(),
        "help": help.map(|help| help.to_string()).unwrap_or_default(),
        "place": mark.map(|mark| place(&mark.source, mark.span)),
    })
}

pub(super) fn place(source: &Source, span: Span) -> Value {
    let range = span.range();
    json!({
        "pane": source.name,
        "from": to_units(&source.text, range.start),
        "to": to_units(&source.text, range.end),
        "line": source.line_and_column(range.start).0,
    })
}
