//! Moves, and routes made of them.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::State;
use crate::diagnostic::{Code, Problem, Result, shorten};
use crate::engine::{self, Case, Detail, Labels};

/// A move from one state to another. It is displayed as its label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    label: Arc<str>,
    cost: i64,
}

impl Move {
    pub(super) fn new(label: Arc<str>, cost: i64) -> Self {
        Self { label, cost }
    }

    /// What `route()` calls it, such as `walk(down)`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// What it costs: 0 or more.
    pub fn cost(&self) -> i64 {
        self.cost
    }
}

impl Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.label)
    }
}

/// A start state and the moves from it, perhaps none.
///
/// ```
/// use mazelang::{Options, Spec, Value};
///
/// let spec = Spec::from_text("
///     var n: 1..20 = 1
///     move double { require n <= 10; n *= 2 }
///     move add { require n < 20; n += 1; cost = 3 }
///     goal n == 5
/// ")?;
/// let route = spec.puzzle("", &Options::new())?.route()?.expect("5 can be reached");
/// assert_eq!(route.cost(), 5);
/// assert_eq!(route.moves().iter().map(|m| m.label()).collect::<Vec<_>>(), ["double", "double", "add"]);
/// assert_eq!(route.states()[2].get("n"), Some(Value::Int(4)));
/// # Ok::<(), mazelang::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Route {
    states: Vec<State>,
    moves: Vec<Move>,
    cost: i64,
}

impl Route {
    pub(super) fn replay(case: &Arc<Case>, route: &engine::Route) -> Result<Self> {
        let model = case.model()?;
        let mut states = vec![State::new(case, route.start.clone())];
        let mut moves = Vec::new();
        model.replay(route, Detail::Labels, |step| {
            states.push(State::new(case, model.pack(step.state)));
            moves.push(Move::new(step.label.into(), step.cost));
        })?;
        Ok(Self { states, moves, cost: route.cost })
    }

    pub(super) fn spelled(case: &Arc<Case>, labels: &[&str]) -> Result<Self> {
        let (followed, route) = case.model()?.follow_route(&ExactLabels(labels))?;
        if let Some(label) = labels.get(followed.offset) {
            let message = format!("move {}, `{}`, is not available", followed.offset + 1, shorten(label, 60));
            return Err(Problem::new(Code::Route, message).help("`Puzzle::successors` lists the moves of a state"));
        }
        Self::replay(case, &route)
    }

    /// The start state, then the state after each move.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The moves, in order.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The sum of the moves' costs.
    pub fn cost(&self) -> i64 {
        self.cost
    }
}

struct ExactLabels<'a>(&'a [&'a str]);

impl Labels for ExactLabels<'_> {
    fn read(&self, offset: usize, label: &str) -> Option<usize> {
        (self.0.get(offset) == Some(&label)).then_some(offset + 1)
    }

    fn is_end(&self, offset: usize) -> bool {
        offset == self.0.len()
    }
}
