//! What a puzzle's states say about it: why it has no solution, a designer's report, and whether a route works.

mod bottleneck;
mod budgets;
mod census;
mod labels;
mod optimal;
mod report;
mod survey;
mod verify;
mod why;

pub(crate) use census::Census;
pub(crate) use report::report;
pub(crate) use verify::{Refusal, Verified, verify};
pub(crate) use why::{NO_SOLUTION, Unsolved};

use crate::diagnostic::{Span, shorten};
use crate::language::check::Program;
use crate::language::eval::{Blocked, Obstacle};

/// Some code of the spec, and where it stands.
fn quote(program: &Program, span: Span) -> String {
    let code = program.sources.text(span).split_whitespace().collect::<Vec<&str>>().join(" ");
    let place = program.sources.get(span.file).map_or(String::new(), |source| {
        format!(" ({}:{})", source.name, source.line_and_column(span.start as usize).0)
    });
    format!("`{}`{place}", shorten(&code, 80))
}

/// The statement that made a move unavailable.
pub(crate) fn describe_block(program: &Program, blocked: Blocked) -> String {
    let code = quote(program, blocked.span);
    match blocked.obstacle {
        Obstacle::Budget(budget) => format!("{code}, for want of `{}`", program.budgets[budget].name.text),
        Obstacle::Edge => format!("{code}, which would leave the board"),
        Obstacle::Require => code,
    }
}
