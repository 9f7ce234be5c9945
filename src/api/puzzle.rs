//! A spec bound to one case of its input, and what can be asked of it.

use std::fmt::{self, Debug};

use super::session::Session;
use super::{Move, Route, Spec, State, StateGraph, Value};
use crate::diagnostic::{Error, Report, Result};
use crate::engine::Case;

/// A spec bound to one case of its input, made by [`Spec::puzzle`].
///
/// Calls share their work: a puzzle that was used lately keeps its start states, constants, compiled moves and the answers
/// to queries, as long as memory is plentiful. Each call has the whole of the time limit. Only [`output`](Self::output)
/// runs the spec's top-level `print`s and `require`s.
///
/// If the spec has an `opponent`, then [`reachable`](Self::reachable), [`shortest`](Self::shortest), [`route`](Self::route)
/// and [`route_from`](Self::route_from) answer for the best play of both sides, and a game that the opponent wins has no
/// route. [`is_opponents_turn`](Self::is_opponents_turn) says whose move it is.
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
        self.spec.checked().warnings_for(&vec![self.bound.afresh()].into())
    }

    /// Can the goal be reached?
    pub fn reachable(&self) -> Result<bool, Error> {
        self.call(Session::reachable)
    }

    /// The least cost of reaching the goal, if it can be reached.
    pub fn shortest(&self) -> Result<Option<i64>, Error> {
        self.call(Session::shortest)
    }

    /// The first least-cost route to the goal, if there is one: that of the query `route()`.
    pub fn route(&self) -> Result<Option<Route>, Error> {
        self.call(Session::route)
    }

    /// Every state that can be reached, and every move between them. Nothing is pruned.
    pub fn graph(&self) -> Result<StateGraph, Error> {
        self.call(|session| StateGraph::explore(&session.case))
    }

    /// The value of any expression that could stand in a `let` at the end of the spec, or `None` if it is missing.
    pub fn ask(&self, expression: &str) -> Result<Option<Value>, Error> {
        self.in_session(|session| session.ask(&self.spec, expression))
    }

    /// What the spec prints for this case, one entry for each `print`.
    pub fn output(&self) -> Result<Vec<String>, Error> {
        self.in_session(|session| {
            let (printed, outcome) = session.case.output();
            outcome.map(|()| printed)
        })
    }

    /// The start states, in order and without repeats.
    pub fn starts(&self) -> Result<Vec<State>, Error> {
        self.call(|Session { case, .. }| Ok(case.model()?.starts().map(|start| State::new(case, start)).collect()))
    }

    /// Each move that is available in `state`, in order, and the state that it leads to.
    ///
    /// Here and in the other methods that take a state, one that came from another puzzle is an error.
    pub fn successors(&self, state: &State) -> Result<Vec<(Move, State)>, Error> {
        self.call(|Session { case, .. }| {
            let (model, state) = (case.model()?, state.packed_for(case)?);
            let successors = model.successors(&state).map_err(|problem| model.explain(&state, problem))?;
            let pairs = successors.into_iter().map(|successor| {
                (Move::new(successor.label.into(), successor.cost), State::new(case, model.pack(&successor.state)))
            });
            Ok(pairs.collect())
        })
    }

    /// Does `state` meet the goal? None does if the spec has no goal.
    pub fn is_goal(&self, state: &State) -> Result<bool, Error> {
        self.call(|Session { case, .. }| case.model()?.is_goal(&state.packed_for(case)?))
    }

    /// Does the spec's `opponent` choose the move in `state`? It never does if the spec has none.
    ///
    /// ```
    /// use mazelang::{Options, Spec};
    ///
    /// let spec = Spec::from_text("
    ///     var sticks: 0..5 = 5
    ///     var theirs = false
    ///     move take(n in 1..3) { require n <= sticks; sticks -= n; theirs = not theirs }
    ///     opponent theirs
    ///     goal sticks == 0 and theirs
    /// ")?;
    /// let puzzle = spec.puzzle("", &Options::new())?;
    /// let play = puzzle.route()?.expect("taking one stick wins");
    /// assert_eq!(play.moves()[0].label(), "take(1)");
    /// assert!(puzzle.is_opponents_turn(&play.states()[1])?);
    /// # Ok::<(), mazelang::Error>(())
    /// ```
    pub fn is_opponents_turn(&self, state: &State) -> Result<bool, Error> {
        self.call(|Session { case, .. }| case.model()?.is_opponents_turn(&state.packed_for(case)?))
    }

    /// The first least-cost route from `state` to the goal, if there is one.
    pub fn route_from(&self, state: &State) -> Result<Option<Route>, Error> {
        self.call(|Session { case, .. }| {
            let model = case.model()?;
            let route = model.best_route_from(&state.packed_for(case)?, model.meter())?;
            route.map(|route| Route::replay(case, &route)).transpose()
        })
    }

    /// The route from a start whose moves have exactly these labels. It need not end at the goal. If several fit, it is
    /// the cheapest that does end there, or else the cheapest. A label that no available move has is an error.
    ///
    /// ```
    /// use mazelang::{Options, Spec};
    ///
    /// let spec = Spec::from_text("var n: 0..9 = 0; move add(k in 1..2) { require n < 8; n += k }; goal n == 3")?;
    /// let puzzle = spec.puzzle("", &Options::new())?;
    /// let route = puzzle.replay(&["add(2)", "add(1)"])?;
    /// assert!(puzzle.is_goal(&route.states()[2])?);
    /// assert_eq!(puzzle.replay(&["add(3)"]).unwrap_err().to_string(), "move 1, `add(3)`, is not available");
    /// # Ok::<(), mazelang::Error>(())
    /// ```
    pub fn replay(&self, labels: &[impl AsRef<str>]) -> Result<Route, Error> {
        let labels: Vec<&str> = labels.iter().map(AsRef::as_ref).collect();
        self.call(|Session { case, .. }| Route::spelled(case, &labels))
    }

    fn call<T>(&self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T, Error> {
        self.in_session(|session| work(session).map_err(|problem| self.bound.error(problem)))
    }

    fn in_session<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        self.spec.idle_sessions().lend(&self.bound, work)
    }
}

impl Drop for Puzzle {
    fn drop(&mut self) {
        while self.spec.idle_sessions().take(&self.bound).is_some() {}
    }
}

impl Debug for Puzzle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Puzzle").field("spec", &self.spec).field("case", &self.bound.instance.case).finish()
    }
}
