//! The seam between puzzles and searches.

use super::{SieveForm, Sifter};
use crate::diagnostic::{Problem, Result};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub words: usize,
    /// Only this many low bits of a state are used.
    pub bits: u32,
    /// Whether every move costs 1.
    pub uniform: bool,
}

impl Shape {
    #[inline]
    pub fn state(self, states: &[u64], position: usize) -> &[u64] {
        &states[position * self.words..][..self.words]
    }

    #[inline]
    pub fn count(self, states: &[u64]) -> usize {
        // A division takes as long as expanding a state.
        if self.words == 1 { states.len() } else { states.len() / self.words }
    }
}

pub(crate) trait Space: Sync {
    fn shape(&self) -> Shape;

    /// In order, without repeats.
    fn starts(&self) -> &[u64];

    /// Adds the moves of each of `states` to `batch`, in order. An error ends the batch before the state that has it.
    fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<()>;

    /// The same moves compiled for one form of sieve, once that pays. The caller is about to expand `states` states.
    fn sifter(&self, _form: SieveForm, _states: usize) -> Option<&dyn Sifter> {
        None
    }
}

/// A condition on states.
pub(crate) trait Target: Sync {
    /// Adds the positions of the states that meet it to `hits`. An error ends that, at the position given.
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)>;
}

/// The moves of some states.
#[derive(Default)]
pub(crate) struct Batch {
    pub targets: Vec<u64>,
    /// Empty if the space is uniform.
    pub costs: Vec<i64>,
    /// For each state, the number of moves up to and including its own.
    pub ends: Vec<u32>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.targets.clear();
        self.costs.clear();
        self.ends.clear();
    }

    /// Adds a state that has no moves.
    pub fn push_dead_end(&mut self, words: usize) {
        self.ends.push((self.targets.len() / words) as u32);
    }

    /// The target and cost of each move of the state at `position`.
    pub fn moves(&self, position: usize, words: usize) -> impl Iterator<Item = (&[u64], i64)> {
        let first = position.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize);
        (first..self.ends[position] as usize)
            .map(move |edge| (&self.targets[edge * words..][..words], self.costs.get(edge).copied().unwrap_or(1)))
    }
}

/// Why a search has no answer.
#[derive(Clone, Debug)]
pub(crate) enum SearchError {
    /// An error in the moves of a state, or in a condition on it.
    InState(Vec<u64>, Problem),
    Other(Problem),
}

pub(crate) type Found<T> = Result<T, SearchError>;

impl SearchError {
    pub fn problem(&self) -> &Problem {
        let (Self::InState(_, problem) | Self::Other(problem)) = self;
        problem
    }

    pub fn into_problem(self) -> Problem {
        let (Self::InState(_, problem) | Self::Other(problem)) = self;
        problem
    }

    /// If this is a limit, says how far the search got.
    pub fn after_storing(self, states: u64) -> Self {
        if self.problem().code.is_limit() { Self::Other(self.into_problem().after_storing(states)) } else { self }
    }
}

impl From<Problem> for SearchError {
    fn from(problem: Problem) -> Self {
        Self::Other(problem)
    }
}
