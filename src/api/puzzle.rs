//! A spec bound to one case of its input, and what can be asked of it.

use std::fmt::{self, Debug};
use std::sync::Arc;

use super::{Route, Spec, StateGraph, Value};
use crate::diagnostic::{Error, Report, Result};
use crate::engine::query::Bound;
use crate::engine::run::Case;
use crate::language::check::{Query, QueryKind};
use crate::language::eval::Fault;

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

    /// What this input shows to be a likely mistake, beyond [`Spec::warnings`]: a goal off its board, for example.
    pub fn warnings(&self) -> Vec<Report> {
        self.spec.checked().warnings_for(&[self.afresh()])
    }

    /// Can the goal be reached?
    pub fn reachable(&self) -> Result<bool, Error> {
        let query = Query::plain(QueryKind::Reachable);
        search(self.afresh(), |case| case.ask(&query, Bound::None, &[], |engine, question| engine.reachable(question)))
    }

    /// The least cost of reaching the goal, if it can be reached.
    pub fn shortest(&self) -> Result<Option<i64>, Error> {
        let query = Query::plain(QueryKind::Shortest);
        search(self.afresh(), |case| case.ask(&query, Bound::None, &[], |engine, question| engine.shortest(question)))
    }

    /// The first least-cost route to the goal, if there is one: that of the query `route()`.
    pub fn route(&self) -> Result<Option<Route>, Error> {
        search(self.afresh(), |case| case.best_route()?.map(|path| Route::new(case, &path)).transpose())
    }

    /// Every state that can be reached, and every move between them. Nothing is pruned.
    pub fn graph(&self) -> Result<StateGraph, Error> {
        search(self.afresh(), StateGraph::explore)
    }

    /// The value of any expression that could stand in a `let` at the end of the spec, or `None` if it is missing.
    pub fn ask(&self, expression: &str) -> Result<Option<Value>, Error> {
        search(self.bound.afresh(self.spec.asking(expression)?.into()), |case| {
            let question = &case.instance.program.extras[0];
            match case.value(question) {
                Ok(value) => Value::new(&value, &case.instance.meter).map(Some).map_err(|big| big.or_at(question.span)),
                Err(Fault::Missing(_)) => Ok(None),
                Err(Fault::Error(problem)) => Err(problem),
            }
        })
    }

    /// What the spec prints for this case, one entry for each `print`.
    pub fn output(&self) -> Result<Vec<String>, Error> {
        let (printed, outcome) = self.afresh().output();
        outcome.map(|()| printed)
    }

    fn afresh(&self) -> Case {
        self.bound.afresh(self.bound.instance.program.clone())
    }
}

fn search<T>(case: Case, work: impl FnOnce(&Arc<Case>) -> Result<T>) -> Result<T, Error> {
    let case = Arc::new(case);
    work(&case).map_err(|problem| case.error(problem))
}

impl Debug for Puzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Puzzle").field("spec", &self.spec).field("case", &self.bound.instance.case).finish()
    }
}
