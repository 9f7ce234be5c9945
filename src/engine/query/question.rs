//! What every search is given, and what it gives back.

use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

use super::informed::Efforts;
use crate::diagnostic::Problem;
use crate::engine::graph::{Found, OnError, Shape, Space, StateGraph, Target};
use crate::meter::Meter;
use crate::platform::Workers;

/// How many moves a route may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Bound {
    #[default]
    None,
    Within(u64),
    Exactly(u64),
}

impl Bound {
    pub(super) fn most(self) -> Option<u64> {
        match self {
            Self::None => None,
            Self::Within(moves) | Self::Exactly(moves) => Some(moves),
        }
    }
}

/// Which routes a query is about.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub space: &'a dyn Space,
    /// The condition on a route's last state.
    pub target: &'a dyn Target,
    pub bound: Bound,
    /// The states in which an opponent chooses the move, if one plays.
    pub opponent: Option<&'a dyn Target>,
    pub labeller: &'a dyn Labeller,
}

/// Tells moves apart by their labels.
pub(crate) trait Labeller {
    /// For the moves at these ascending positions among those of `state`, numbers that are equal if the labels are.
    fn labels(&self, state: &[u64], positions: &[u32]) -> Found<Vec<u32>>;
}

impl Scope<'_> {
    pub(super) fn shape(&self) -> Shape {
        self.space.shape()
    }
}

/// What a search may use, and where it counts what it did.
#[derive(Clone, Copy)]
pub(crate) struct Resources<'a> {
    pub meter: &'a Meter,
    pub workers: &'a Workers,
    pub work: &'a Work,
}

impl Resources<'_> {
    /// `StateGraph::explore` from the starts. Its work counts even if it fails.
    pub fn explore(self, space: &dyn Space, depth: Option<u64>, on_error: OnError) -> Found<StateGraph> {
        let mut graph = StateGraph::of_starts(space, self.meter)?;
        let outcome = graph.explore(space, depth, on_error, self.meter);
        self.work.add(graph.states.len(), graph.expanded());
        outcome.map(|()| graph)
    }
}

/// The states that the searches of a run have dealt with.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub stored: AtomicU64,
    pub expanded: AtomicU64,
    pub efforts: Efforts,
}

impl Work {
    pub fn add(&self, stored: usize, expanded: usize) {
        self.stored.fetch_add(stored as u64, Ordering::Relaxed);
        self.expanded.fetch_add(expanded as u64, Ordering::Relaxed);
    }
}

/// Shown the states that a query picks out. For `costs`, they come cheapest first, each with its least cost.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u64], u128) -> Found<()>;

pub(crate) enum Answer {
    Bool(bool),
    Cost(Option<i64>),
    Route(Option<Path>),
    Count(BigUint),
    /// Those that were visited.
    States,
    StatesWithCosts,
}

/// A route, without its states.
#[derive(Clone, Debug, Default)]
pub(crate) struct Path {
    /// A position among the start states.
    pub start: usize,
    /// Each move's position among those available in its state.
    pub moves: Vec<u32>,
    pub cost: i64,
}

/// The target that every state meets.
pub(crate) struct Everything(pub Shape);

impl Target for Everything {
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        hits.extend(0..self.0.count(states) as u32);
        Ok(())
    }
}

/// The target that no state meets.
pub(crate) struct Nothing;

impl Target for Nothing {
    fn select(&self, _: &[u64], _: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        Ok(())
    }
}

pub(crate) struct OneState<'a>(pub &'a [u64]);

impl Target for OneState<'_> {
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        if let Some(position) = states.chunks(self.0.len()).position(|state| state == self.0) {
            hits.push(position as u32);
        }
        Ok(())
    }
}
