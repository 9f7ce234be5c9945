//! Draws the route behind the right answer.

use std::sync::OnceLock;

use crate::diagnostic::{Result, Span};
use crate::engine::query::Bound;
use crate::engine::run::Case;
use crate::language::check::{Query, QueryKind};
use crate::language::eval::{Evaluator, Queries};
use crate::language::value::{Outcome, Value};
use crate::tools::render::{Journey, Look, Scene, best_route_text, solution};

/// The route that the spec's first query is about, with its `to:` and its bound on moves; or else a least-cost one.
pub(crate) fn right_route(case: &Case, look: Look) -> Result<Option<String>> {
    let recorder = QueryRecorder { case, first: OnceLock::new() };
    let mut evaluator = Evaluator::new(&case.instance);
    evaluator.queries = Some(&recorder);
    for statement in &case.instance.program.script {
        evaluator.run_top_level(statement)?;
    }
    let Some((query, bound, locals)) = recorder.first.get() else { return best_route_text(case, look) };
    let Some(bound) = bound else { return Ok(None) };
    let Some(path) = case.ask(query, *bound, locals, |engine, question| engine.route(question))? else {
        return Ok(None);
    };
    let scene = Scene::new(case.puzzle()?)?;
    Ok(Some(look.text(&solution(&scene, &Journey::new(&scene, &path)?, look))))
}

/// Whether a least-cost route to its `to:` shows why the answer is what it is.
fn is_about_a_best_route(kind: QueryKind) -> bool {
    match kind {
        QueryKind::Reachable | QueryKind::Shortest | QueryKind::Route | QueryKind::Ways => true,
        QueryKind::Longest | QueryKind::Costs | QueryKind::Seen | QueryKind::Along | QueryKind::States => false,
    }
}

/// Passes queries on, and keeps the first that is about a route.
struct QueryRecorder<'a> {
    case: &'a Case,
    /// With its bound, if any number of moves meets that, and the locals that it may read.
    first: OnceLock<(Query, Option<Bound>, Vec<Value>)>,
}

impl Queries for QueryRecorder<'_> {
    fn answer(&self, query: &Query, span: Span, asker: &mut Evaluator<'_>) -> Outcome<Value> {
        if is_about_a_best_route(query.kind) {
            let route = Query { to: query.to.clone(), ..Query::plain(QueryKind::Route) };
            let bound = Case::bound(query, asker)?;
            self.first.get_or_init(|| (route, bound, asker.locals.clone()));
        }
        self.case.answer(query, span, asker)
    }
}
