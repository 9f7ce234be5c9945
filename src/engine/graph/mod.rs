//! The state graph: a small trait for a state space, state storage, and petgraph over them.
//!
//! A state is a fixed number of 64-bit words, and a slice of words holds states one after another.

mod dominance;
mod explored;
mod numbering;
mod store;
mod table;

pub(crate) use explored::{Edges, StateGraph};
pub(crate) use numbering::Numbering;
pub(crate) use store::{Store, new_store};

use crate::diagnostic::{Problem, Result};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub words: usize,
    /// Only this many low bits of a state are used.
    pub bits: u32,
    /// Whether every move costs 1.
    pub uniform: bool,
}

pub(crate) trait Space: Sync {
    fn shape(&self) -> Shape;

    /// In order, without repeats.
    fn starts(&self) -> &[u64];

    /// Adds the moves of each of `states` to `batch`, in order. An error ends the batch before the state that has it.
    fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<()>;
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

    /// The target and cost of each move of the state at `position`.
    pub fn moves(&self, position: usize, words: usize) -> impl Iterator<Item = (&[u64], i64)> {
        let first = position.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize);
        (first..self.ends[position] as usize)
            .map(move |edge| (&self.targets[edge * words..][..words], self.costs.get(edge).copied().unwrap_or(1)))
    }
}

/// Why a search has no answer.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    /// An error in the moves of a state, or in a condition on it.
    Fault(Vec<u64>, Problem),
    Other(Problem),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Other(problem)
    }
}

/// How many states are expanded at a time: enough to hide the cost of a call, few enough to stay in the cache.
pub(crate) const PIECE: usize = 256;

/// Shows `visit` the position and the moves of each of `states`, or the error that it has in their place.
pub(crate) fn for_each_expansion<E>(
    space: &dyn Space,
    states: &[u64],
    batch: &mut Batch,
    mut visit: impl FnMut(usize, Result<(&Batch, usize)>) -> Result<(), E>,
) -> Result<(), E> {
    let words = space.shape().words;
    let mut done = 0;
    while done * words < states.len() {
        batch.clear();
        let outcome = space.expand(&states[done * words..states.len().min((done + PIECE) * words)], batch);
        (0..batch.ends.len()).try_for_each(|position| visit(done + position, Ok((batch, position))))?;
        done += batch.ends.len();
        if let Err(problem) = outcome {
            visit(done, Err(problem))?;
            done += 1;
        }
    }
    Ok(())
}

/// Sets `hits` to the positions of the states that meet `target`, and tells `fault` of each that has an error.
pub(crate) fn select_all(
    target: &dyn Target,
    states: &[u64],
    words: usize,
    hits: &mut Vec<u32>,
    mut fault: impl FnMut(usize, Problem),
) {
    hits.clear();
    let mut done = 0;
    while done * words < states.len() {
        let known = hits.len();
        let outcome = target.select(&states[done * words..], hits);
        hits[known..].iter_mut().for_each(|hit| *hit += done as u32);
        let Err((position, problem)) = outcome else { return };
        // Running into a limit again for every state would take as long again each time.
        let gives_up = problem.code.is_exhaustion();
        fault(done + position, problem);
        done = if gives_up { states.len() } else { done + position + 1 };
    }
}
