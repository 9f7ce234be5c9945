//! Tells from a spec's text which searches its queries could share.

use super::search::Request;
use super::starts::Starts;
use crate::engine::query::{Bound, Forecast};
use crate::language::check::{Expr, ExprKind, Program, Query, QueryKind};

/// The queries of a spec, without their code.
pub(super) struct Outlook {
    queries: Vec<(QueryKind, Form)>,
    /// Whether one is `ways()` with no options, and `states()` may look at the goal on its behalf.
    pub counts_ways: bool,
}

/// Which options a query has. Queries of one form are often about the same routes.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Form {
    has_from: bool,
    has_to: bool,
    has_bound: bool,
}

impl Outlook {
    pub fn new(program: &Program) -> Self {
        let outline = |query: &Query| {
            let has_bound = query.within.is_some() || query.exactly.is_some();
            (query.kind, Form { has_from: query.from.is_some(), has_to: query.to.is_some(), has_bound })
        };
        let counts_ways = |query: &&Query| {
            query.kind == QueryKind::Ways && query.from.is_none() && query.arguments().next().is_none()
        };
        let queries = program.queries();
        Self {
            counts_ways: queries.iter().any(counts_ways) && !goal_may_count_states(program),
            queries: queries.into_iter().map(outline).collect(),
        }
    }

    pub fn forecast(&self, request: &Request<'_>) -> Forecast {
        let form = Form {
            has_from: !matches!(request.starts, Starts::Own),
            has_to: request.to.is_some(),
            has_bound: request.arguments.bound != Bound::None,
        };
        let asks = |kind: QueryKind| self.queries.contains(&(kind, form));
        let route = asks(QueryKind::Route) || asks(QueryKind::Trace);
        let has_code = request.to.is_some() || request.subject.is_some();
        Forecast {
            others: self.queries.len() > 1,
            repeats: form.has_bound || (has_code && !request.locals.is_empty()),
            cost: route || asks(QueryKind::Shortest),
            route,
            states: self.queries.iter().any(|(kind, form)| *kind == QueryKind::States && !form.has_from),
        }
    }
}

/// Then `states()` would be waiting for itself.
fn goal_may_count_states(program: &Program) -> bool {
    let is_query = |kind: &ExprKind| matches!(kind, ExprKind::Query(_));
    let is_constant = |kind: &ExprKind| matches!(kind, ExprKind::Constant(_));
    let is_count = |kind: &ExprKind| matches!(kind, ExprKind::Query(query) if query.kind == QueryKind::States);
    let Some(goal) = &program.goal else { return false };
    let in_constant = || program.constants.iter().any(|constant| contains(&constant.value, is_count));
    contains(goal, is_query) || (contains(goal, is_constant) && in_constant())
}

fn contains(expr: &Expr, is_sought: impl Fn(&ExprKind) -> bool) -> bool {
    let mut is_found = false;
    expr.walk(&mut |inner| is_found |= is_sought(&inner.kind));
    is_found
}
