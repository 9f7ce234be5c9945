//! What a puzzle's states say about it: why it has no solution, a designer's report, and whether a route works.

mod bottleneck;
mod budgets;
mod census;
mod culprit;
mod edge_labels;
mod findings;
mod gates;
mod goal;
mod ground;
mod inquiry;
mod labels;
mod needed;
mod nouns;
mod optimal;
mod panel;
mod plain;
mod progress;
mod reorderings;
mod report;
mod score;
mod stop;
mod stranded;
mod summary;
mod survey;
#[cfg(test)]
mod tests;
mod variety;
mod verify;
mod waiver;
mod why;
mod words;

pub(crate) use census::Census;
#[cfg(feature = "playground")]
pub(crate) use findings::{Exhibit, exhibits, figures};
pub(crate) use labels::intended_labels;
pub(crate) use needed::Needed;
pub(crate) use report::{OPPONENT_HELPS, report};
pub(crate) use stop::{Stop, reasons};
pub(crate) use summary::{Summary, SummaryTable};
pub(crate) use verify::{Refusal, Verified, verify};
pub(crate) use why::{NO_SOLUTION, OPPONENT_WINS, Unsolved};

use crate::diagnostic::{Span, shorten};
use crate::language::check::Program;

/// Some code of the spec, and where it stands.
fn quote(program: &Program, span: Span) -> String {
    code(program, span) + &place(program, span)
}

/// On one line, between backticks.
fn code(program: &Program, span: Span) -> String {
    let code = program.sources.text(span).split_whitespace().collect::<Vec<&str>>().join(" ");
    format!("`{}`", shorten(&code, 80))
}

/// The file and line in brackets, after a space.
fn place(program: &Program, span: Span) -> String {
    let source = program.sources.get(span.file);
    source
        .map_or(String::new(), |source| format!(" ({}:{})", source.name, source.line_and_column(span.start as usize).0))
}
