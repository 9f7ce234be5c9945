//! What a puzzle's states say about it: why it has no solution, a designer's report, and whether a route works.

mod bottleneck;
mod budgets;
mod census;
mod labels;
mod optimal;
mod report;
mod route_file;
mod survey;
mod verify;
mod why;

pub(crate) use census::Census;
pub(crate) use report::report;
pub(crate) use route_file::{Claim, claims};
pub(crate) use verify::{Refusal, Replayed, replay};
pub(crate) use why::Unsolved;

use std::sync::atomic::Ordering::Relaxed;

use crate::diagnostic::{Result, Span, shorten};
use crate::engine::graph::{Space, StateGraph, Stop, Target};
use crate::engine::puzzle::Probe;
use crate::engine::run::{Case, Condition};
use crate::language::check::Program;
use crate::language::eval::{Blocked, Obstacle};
use crate::meter::Meter;

/// The states within `depth` moves of a start with their edges, and the numbers of those that meet the goal.
pub(crate) fn explore(case: &Case, depth: Option<u64>, meter: &Meter) -> Result<(StateGraph, Vec<u32>)> {
    let (space, stats, mut goals) = (case.space()?, &case.settings.stats, Vec::new());
    let explored = stats.timed("search", || StateGraph::explore(&space, depth, false, meter));
    let graph = explored.map_err(|stop| case.explain(stop))?;
    stats.work.stored.fetch_add(graph.states.len() as u64, Relaxed);
    stats.work.expanded.fetch_add(graph.expanded() as u64, Relaxed);
    if let Some(expr) = &case.instance.program.goal {
        let goal = Condition::new(case, Probe { puzzle: space.puzzle, expr, locals: &[], queries: Some(case) })?;
        let words = space.shape().words;
        goal.select(graph.states.states(), &mut goals).map_err(|(node, problem)| {
            case.explain(Stop::Fault(graph.states.states()[node * words..][..words].to_vec(), problem))
        })?;
    }
    Ok((graph, goals))
}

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
