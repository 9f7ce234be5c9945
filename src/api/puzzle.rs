//! A spec bound to one case of its input, and what can be asked of it.

use std::fmt::{self, Debug};
use std::sync::Arc;

use super::{Route, Spec, StateGraph, Value};
use crate::check::{Program, Query, QueryKind};
use crate::diagnostic::{Error, Result};
use crate::eval::Fault;
use crate::query::Bound;
use crate::run::Case;

/// A spec bound to one case of its input, made by [`Spec::puzzle`].
///
/// Each method searches afresh, with the whole of the time limit. Only [`output`](Self::output) runs the spec's
/// top-level `print`s and `require`s.
///
/// ```
/// use mazelang::{Options, Spec, Value};
///
/// let spec = Spec::from_text("
///     input { n: 1..9 }
///     board n by n
///     piece me at top_left
///     move go(d in [down, right]) { step(me, d) }
///     goal me == bottom_right
/// ")?;
/// let puzzle = spec.puzzle("3", &Options::new())?;
/// assert_eq!(puzzle.shortest()?, Some(4));
/// assert_eq!(puzzle.ask("ways()")?, Some(Value::Int(6)));
/// assert_eq!(puzzle.ask("shortest(within: 3)")?, None);
/// # Ok::<(), mazelang::Error>(())
/// ```
pub struct Puzzle {
    spec: Spec,
    /// Holds the input, and is never searched.
    bound: Case,
}

impl Puzzle {
    pub(super) fn new(spec: Spec, bound: Case) -> Self {
        Self { spec, bound }
    }

    /// Can the goal be reached?
    pub fn reachable(&self) -> Result<bool, Error> {
        let query = Query::plain(QueryKind::Reachable);
        self.search(|case| case.ask(&query, Bound::None, &[], |engine, question| engine.reachable(question)))
    }

    /// The least cost of reaching the goal, if it can be reached.
    pub fn shortest(&self) -> Result<Option<i64>, Error> {
        let query = Query::plain(QueryKind::Shortest);
        self.search(|case| case.ask(&query, Bound::None, &[], |engine, question| engine.shortest(question)))
    }

    /// The first least-cost route to the goal, if there is one: that of the query `route()`.
    pub fn route(&self) -> Result<Option<Route>, Error> {
        self.search(|case| case.best_route()?.map(|path| Route::new(case, &path)).transpose())
    }

    /// Every state that can be reached, and every move between them. Nothing is pruned.
    pub fn graph(&self) -> Result<StateGraph, Error> {
        self.search(StateGraph::explore)
    }

    /// The value of any expression that could stand in a `let` at the end of the spec, or `None` if it is missing.
    pub fn ask(&self, expression: &str) -> Result<Option<Value>, Error> {
        self.search_in(self.spec.asking(expression)?.into(), |case| {
            let question = &case.world.program.extras[0];
            match case.value(question) {
                Ok(value) => Value::new(&value, &case.world.meter).map(Some).map_err(|big| big.or_at(question.span)),
                Err(Fault::Missing(_)) => Ok(None),
                Err(Fault::Error(problem)) => Err(problem),
            }
        })
    }

    /// What the spec prints for this case, one entry for each `print`.
    pub fn output(&self) -> Result<Vec<String>, Error> {
        let (printed, outcome) = self.bound.afresh(self.bound.world.program.clone()).output();
        outcome.map(|()| printed)
    }

    fn search<T>(&self, work: impl FnOnce(&Arc<Case>) -> Result<T>) -> Result<T, Error> {
        self.search_in(self.bound.world.program.clone(), work)
    }

    fn search_in<T>(&self, program: Arc<Program>, work: impl FnOnce(&Arc<Case>) -> Result<T>) -> Result<T, Error> {
        let case = Arc::new(self.bound.afresh(program));
        work(&case).map_err(|problem| case.error(problem))
    }
}

impl Debug for Puzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Puzzle").field("spec", &self.spec).field("case", &self.bound.world.case).finish()
    }
}
