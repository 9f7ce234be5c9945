//! Draws the route behind the right answer.

use std::sync::OnceLock;

use crate::diagnostic::{Result, Span};
use crate::engine::{Case, Route};
use crate::language::check::{Query, QueryKind};
use crate::language::eval::{Evaluator, Queries};
use crate::language::value::{Outcome, Value};
use crate::tools::render::{Look, route_text};

/// The route that the spec's first query is about, with its `to:` and its bound on moves; or else a least-cost one.
pub(crate) fn right_route(case: &Case, look: Look) -> Result<Option<String>> {
    let recorder = QueryRecorder { case, first: OnceLock::new() };
    let mut evaluator = Evaluator::new(&case.instance);
    evaluator.queries = Some(&recorder);
    for statement in &case.instance.program.script {
        evaluator.run_top_level(statement)?;
    }
    let route = match recorder.first.into_inner() {
        Some(route) => route?,
        None if case.instance.program.goal.is_some() => case.model()?.best_route()?,
        None => None,
    };
    route.map(|route| route_text(case.model()?, &route, look)).transpose()
}

/// Whether a least-cost route to its `to:` shows why the answer is what it is.
fn is_about_a_best_route(kind: QueryKind) -> bool {
    match kind {
        QueryKind::Reachable | QueryKind::Shortest | QueryKind::Route | QueryKind::Trace | QueryKind::Ways => true,
        QueryKind::Longest
        | QueryKind::Costs
        | QueryKind::Seen
        | QueryKind::Along
        | QueryKind::Bottleneck
        | QueryKind::Endless
        | QueryKind::States => false,
    }
}

/// Passes queries on, and finds the route of the first that is about one.
struct QueryRecorder<'a> {
    case: &'a Case,
    first: OnceLock<Result<Option<Route>>>,
}

impl Queries for QueryRecorder<'_> {
    fn answer(&self, query: &Query, span: Span, asker: &mut Evaluator<'_>) -> Outcome<Value> {
        if is_about_a_best_route(query.kind) {
            self.first.get_or_init(|| self.case.model()?.best_route_for(query, asker));
        }
        self.case.answer(query, span, asker)
    }
}
