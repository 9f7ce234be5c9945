//! Searches that skip states: by a lower bound on the cost to go, or by going deep first where any route will do.
//!
//! Every query begins with a blind search. `contest` decides when the others get a turn, and which one goes on.

mod astar;
mod contest;
mod descent;
mod dfs;
mod effort;
mod idastar;
mod open_list;
mod pursuit;
mod retrace;
mod successors;
#[cfg(test)]
mod tests;
mod walks;

pub(super) use contest::Contest;
pub(crate) use effort::{Comparison, Effort, Efforts, Technique};

use super::floor::Floor;
use super::rank::Rank;
use super::{Bound, Path, Resources};
use crate::diagnostic::{Code, Result};
use crate::engine::graph::{DEAD, Heuristics, Shape, Space, Target};

/// What lets a query skip states.
#[derive(Clone, Copy)]
pub(crate) struct Guidance<'a> {
    pub heuristics: &'a dyn Heuristics,
    /// For tests: to use it from the first state, with every heuristic, whether or not that pays.
    pub forced: Option<Technique>,
}

/// How much a query asks about the routes to its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    /// Whether there is one.
    Any,
    LeastCost,
    FirstRoute,
}

/// It has at least what was wanted.
pub(super) enum Finding {
    NoRoute,
    SomeRoute,
    LeastCost(u128),
    FirstRoute(Path),
}

/// What all the searches for one query are given.
#[derive(Clone, Copy)]
pub(super) struct Quest<'a> {
    pub space: &'a dyn Space,
    pub target: &'a dyn Target,
    /// Only if every move costs 1.
    pub bound: Bound,
    pub resources: Resources<'a>,
    pub floor: &'a Floor,
    /// The masks of those that may be pruned.
    pub budgets: &'a [u64],
    pub wanted: Wanted,
    /// As in `Guidance`.
    pub forced: Option<Technique>,
}

impl Quest<'_> {
    fn shape(&self) -> Shape {
        self.space.shape()
    }

    /// No route has a lower rank.
    fn note_proved(&self, rank: Rank) {
        self.floor.raise(rank.cost(), self.resources.meter);
    }

    fn is_beyond_bound(&self, total: Rank) -> bool {
        self.bound.most().is_some_and(|most| total.cost() > most.into())
    }

    /// The position of the first of `states` that meets the target.
    fn first_hit(&self, states: &[u64]) -> Result<Option<usize>> {
        let mut hits = Vec::new();
        self.target.select(states, &mut hits).map_err(|(_, problem)| problem)?;
        Ok(hits.first().map(|hit| *hit as usize))
    }
}

impl Finding {
    pub fn exists(&self) -> bool {
        !matches!(self, Self::NoRoute)
    }

    /// The least cost must have been wanted.
    pub fn cost(&self) -> Option<u128> {
        match self {
            Self::NoRoute => None,
            Self::SomeRoute => unreachable!("the least cost was wanted"),
            Self::LeastCost(cost) => Some(*cost),
            Self::FirstRoute(path) => Some(path.cost as u128),
        }
    }

    /// The first route must have been wanted.
    pub fn into_path(self) -> Option<Path> {
        match self {
            Self::NoRoute => None,
            Self::SomeRoute | Self::LeastCost(_) => unreachable!("the first route was wanted"),
            Self::FirstRoute(path) => Some(path),
        }
    }
}

/// The least rank of a route that goes on from one of `rank`. `None` if none meets the target.
#[inline]
fn total(rank: Rank, estimate: u32) -> Option<Rank> {
    (estimate != DEAD).then(|| rank + Rank::of_cost(estimate.into()))
}

/// The outcome of work that the query can do without. Only the time limit, or being cancelled, ends the query too.
fn optional<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(problem) if problem.code == Code::TimeLimit => Err(problem),
        Err(_) => Ok(None),
    }
}

/// Calls `work` with the words of a state, as a constant if they are few. Its loops over them are then unrolled.
#[inline(always)]
fn with_words<T>(shape: Shape, mut work: impl FnMut(usize) -> T) -> T {
    match shape.words {
        1 => work(1),
        2 => work(2),
        words => work(words),
    }
}

/// Most states are a word or two, for which a call to copy a slice is slower.
#[inline(always)]
fn push_state(states: &mut Vec<u64>, state: &[u64]) {
    match *state {
        [word] => states.push(word),
        [first, second] => states.extend([first, second]),
        _ => states.extend_from_slice(state),
    }
}
