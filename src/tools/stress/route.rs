//! Draws the route behind the right answer.

use std::sync::OnceLock;

use crate::diagnostic::{Result, Span};
use crate::engine::query::Bound;
use crate::engine::run::Case;
use crate::language::check::{Query, QueryKind};
use crate::language::eval::{Evaluator, Outcome, Queries, Value};
use crate::tools::render::{Journey, Look, Scene, best_route_text, solution};

/// The route that the spec's first query is about, with its `to:` and its bound on moves; or else a least-cost one.
pub(crate) fn right_route(case: &Case, look: Look) -> Result<Option<String>> {
    let recorder = Recorder { case, first: OnceLock::new() };
    let mut evaluator = Evaluator::new(&case.instance);
    evaluator.queries = Some(&recorder);
    case.instance.program.script.iter().try_for_each(|statement| evaluator.run_top_level(statement))?;
    let Some((query, bound, locals)) = recorder.first.get() else { return best_route_text(case, look) };
    let Some(bound) = bound else { return Ok(None) };
    let Some(path) = case.ask(query, *bound, locals, |engine, question| engine.route(question))? else {
        return Ok(None);
    };
    let scene = Scene::new(case.puzzle()?)?;
    Ok(Some(look.text(&solution(&scene, &Journey::new(&scene, &path)?, look))))
}

struct Recorder<'a> {
    case: &'a Case,
    /// With its bound, if any number of moves meets that, and the locals that it may read.
    first: OnceLock<(Query, Option<Bound>, Vec<Value>)>,
}

impl Queries for Recorder<'_> {
    fn answer(&self, query: &Query, span: Span, asker: &mut Evaluator<'_>) -> Outcome<Value> {
        if matches!(query.kind, QueryKind::Reachable | QueryKind::Shortest | QueryKind::Route | QueryKind::Ways) {
            let route = Query { to: query.to.clone(), ..Query::plain(QueryKind::Route) };
            let (bound, locals) = (Case::bound(query, asker)?, asker.locals.clone());
            self.first.get_or_init(|| (route, bound, locals));
        }
        self.case.answer(query, span, asker)
    }
}
