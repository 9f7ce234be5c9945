//! Generic graph algorithms. They know nothing of boards or of any puzzle.

mod acyclic;
mod bounded;
mod buckets;
mod layers;
mod lazy;
mod levels;
mod measure;
mod reference;
mod route;
mod sweep;
mod tuned;

use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;

pub(crate) use acyclic::{count_routes, leading_to};
pub(crate) use reference::Reference;
pub(crate) use sweep::Sweep;
pub(crate) use tuned::Tuned;

use crate::diagnostic::{Code, Problem};
use crate::engine::graph::{Space, Stop, Target};
use crate::meter::Meter;
use crate::platform::Workers;

pub(crate) type Found<T> = Result<T, Stop>;

/// How many moves a route may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Bound {
    None,
    Within(u64),
    Exactly(u64),
}

impl Bound {
    fn most(self) -> Option<u64> {
        match self {
            Self::None => None,
            Self::Within(moves) | Self::Exactly(moves) => Some(moves),
        }
    }
}

/// Which routes a query is about.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    /// The condition on a route's last state.
    pub target: &'a dyn Target,
    pub bound: Bound,
    /// Masks of the fields in a state's first word of which more is never worse.
    pub budgets: &'a [u64],
    /// Whether a move can add to one of `budgets`.
    pub refills: bool,
}

/// A start state and the moves from it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Path {
    /// One more than there are moves.
    pub states: Vec<u64>,
    /// Each move's position among those available in its state.
    pub moves: Vec<u32>,
    pub cost: i64,
}

/// The work that the searches of a run have done.
#[derive(Debug, Default)]
pub(crate) struct Work {
    pub stored: AtomicU64,
    pub expanded: AtomicU64,
}

/// What every search needs.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub space: &'a dyn Space,
    pub meter: &'a Meter,
    pub workers: &'a Workers,
    pub work: &'a Work,
}

impl Context<'_> {
    fn record(&self, stored: usize, expanded: usize) {
        self.work.stored.fetch_add(stored as u64, Ordering::Relaxed);
        self.work.expanded.fetch_add(expanded as u64, Ordering::Relaxed);
    }
}

/// Shown one state.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u64]) -> Found<()>;

/// The queries of the language.
pub(crate) trait Engine {
    fn reachable(&self, question: Question<'_>) -> Found<bool>;
    fn shortest(&self, question: Question<'_>) -> Found<Option<i64>>;
    fn longest(&self, question: Question<'_>) -> Found<Option<i64>>;
    fn route(&self, question: Question<'_>) -> Found<Option<Path>>;
    fn ways(&self, question: Question<'_>, best: bool, modulus: Option<u64>) -> Found<BigUint>;
    /// Visits the ends of routes, each with its least cost, cheapest first.
    fn costs(&self, question: Question<'_>, visit: &mut dyn FnMut(&[u64], i64) -> Found<()>) -> Found<()>;
    /// Visits the ends of routes.
    fn seen(&self, question: Question<'_>, visit: Visit<'_>) -> Found<()>;
    /// Visits the states on any least-cost route.
    fn along(&self, question: Question<'_>, visit: Visit<'_>) -> Found<()>;
    fn states(&self) -> Found<u64>;
}

/// Sums are wider than costs, so that only an answer can overflow.
fn total_cost(sum: u128) -> Found<i64> {
    i64::try_from(sum).map_err(|_| Problem::new(Code::Arithmetic, "the total cost of a route overflows 64 bits").into())
}

/// A target that every state meets, or one state only.
pub(crate) enum Fixed<'a> {
    Everything { words: usize },
    State(&'a [u64]),
}

impl Target for Fixed<'_> {
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        match self {
            Self::Everything { words } => hits.extend(0..(states.len() / words) as u32),
            Self::State(wanted) => {
                hits.extend(states.chunks(wanted.len()).position(|state| state == *wanted).map(|hit| hit as u32))
            }
        }
        Ok(())
    }
}
