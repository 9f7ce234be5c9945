//! Expands some states, any of which may have an error in place of its moves.

use super::{Batch, SearchError, Space};
use crate::diagnostic::Problem;

/// How many states are expanded at a time: enough to hide the cost of a call, few enough to stay in the cache.
pub(crate) const BATCH_STATES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OnError {
    Stop,
    /// Unless the error took long to meet, since the next state would take as long again.
    GoOn,
}

#[derive(Default)]
pub(crate) struct Expansion {
    /// A state with an error has no moves here.
    pub batch: Batch,
    /// Each with the position of its state, ascending.
    pub errors: Vec<(usize, Problem)>,
}

impl Expansion {
    pub fn fill(&mut self, space: &dyn Space, states: &[u64], on_error: OnError) {
        let words = space.shape().words;
        self.batch.clear();
        self.errors.clear();
        while let Err(problem) = space.expand(&states[self.len() * words..], &mut self.batch) {
            let stops = on_error == OnError::Stop || problem.code.is_exhaustion();
            self.errors.push((self.len(), problem));
            if stops {
                return;
            }
            self.batch.push_dead_end(words);
        }
    }

    /// How many states are in `batch`: all of them, or those before the error that stopped the expansion.
    pub fn len(&self) -> usize {
        self.batch.ends.len()
    }

    /// The error that stopped the expansion of `states`, if one did.
    pub fn stopping_error(&self, states: &[u64], words: usize) -> Option<SearchError> {
        let last = self.errors.last().filter(|(position, _)| *position == self.len())?;
        Some(in_state(last, states, words))
    }

    /// The error that stopped the expansion of `states`, or else the first.
    pub fn gravest_error(&self, states: &[u64], words: usize) -> Option<SearchError> {
        self.stopping_error(states, words).or_else(|| Some(in_state(self.errors.first()?, states, words)))
    }
}

pub(super) fn in_state((position, problem): &(usize, Problem), states: &[u64], words: usize) -> SearchError {
    SearchError::InState(states[position * words..][..words].to_vec(), problem.clone())
}
