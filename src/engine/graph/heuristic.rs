//! The seam between lower bounds and the searches that use them.

use std::sync::Arc;

use crate::diagnostic::Result;

/// The estimate of a state from which no route meets the target.
pub(crate) const DEAD: u32 = u32::MAX;

/// A lower bound on the cost from a state to the target. It is consistent: 0 where the target is met, and no move
/// lowers it by more than the move costs. It reads no budget, so that those may still be pruned.
pub(crate) trait Heuristic: Send + Sync {
    /// Adds one estimate for each of `states`.
    fn estimate(&self, states: &[u64], estimates: &mut Vec<u32>);

    /// The part of a state that many moves change without changing any other, if there is one. No answer rests on it.
    fn walker(&self) -> Option<Walker>;
}

/// At most 12 bits of one word of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Walker {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
}

/// Builds heuristics for one space and target, each stronger and dearer than the last.
pub(crate) trait Heuristics: Sync {
    /// A stronger heuristic than any given so far, if `work` pays for one. That is how many states the search has
    /// generated in all, blind or not. The only errors are the user's limits.
    fn improved(&self, work: u64) -> Result<Option<Arc<dyn Heuristic>>>;
}
