//! The states that a search has seen, in whichever store suits the state space.

use super::dominance::{Best, Fronts};
use super::table::{Bits, Table};
use super::{Batch, Numbering, Shape};
use crate::diagnostic::Result;
use crate::meter::Meter;

/// Works on many states at a time, so that its loops are compiled for one kind of store.
pub(crate) trait Store: Send + Sync {
    /// Stores each of `candidates` that is not covered, in order, and adds it to `admitted`.
    fn admit(&mut self, candidates: &[u64], admitted: &mut Vec<u64>, meter: &Meter) -> Result<()>;

    /// Drops the moves whose targets are covered. That leaves `batch.ends` meaningless.
    fn drop_covered(&self, batch: &mut Batch);

    /// Drops the stored states that later ones have come to dominate.
    fn drop_evicted(&mut self, states: &mut Vec<u64>);

    /// Whether it is large, and keeps states that have the same high bits near one another.
    fn rewards_order(&self) -> bool;

    /// Another store of the same states, if one has become the better choice.
    fn outgrown(&self, meter: &Meter) -> Option<Box<dyn Store>>;
}

/// `budgets` are masks of fields in a state's first word. A state covers any other that differs only by having less in those.
pub(crate) fn new_store(shape: Shape, budgets: &[u64]) -> Box<dyn Store> {
    match (budgets, shape.words) {
        ([budget], 1) if let Some(best) = Best::<u8>::new(shape, *budget) => Box::new(best),
        ([budget], 1) if let Some(best) = Best::<u32>::new(shape, *budget) => Box::new(best),
        ([_, ..], _) => Box::new(Fronts::new(shape, budgets)),
        (_, 1) if shape.bits <= Bits::FROM_THE_START => Box::new(Bits::new(shape.bits)),
        (_, 1) if shape.bits <= 32 => Box::new(Table::<u32>::new(shape.bits)),
        (_, 1) => Box::new(Table::<u64>::new(shape.bits)),
        (_, 2) => Box::new(Table::<[u64; 2]>::new(shape.bits)),
        (_, 3) => Box::new(Table::<[u64; 3]>::new(shape.bits)),
        (_, 4) => Box::new(Table::<[u64; 4]>::new(shape.bits)),
        _ => Box::new(Wide(Numbering::new(shape), shape.words)),
    }
}

/// What one kind of store does with one state.
pub(super) trait Seen: Send + Sync {
    /// Whether a lookup is one load. It then pays to look at all states before writing any.
    const IS_DIRECT: bool = false;

    fn words(&self) -> usize;

    /// Whether the state, or one that dominates it, is stored.
    fn covers(&self, state: &[u64]) -> bool;

    /// False if the state is covered.
    fn insert(&mut self, state: &[u64]) -> bool;

    /// Called before each `BLOCK` of insertions.
    fn make_room(&mut self, _meter: &Meter) -> Result<()> {
        Ok(())
    }

    /// Whether lookups are likely to miss the cache.
    fn is_large(&self) -> bool {
        false
    }

    fn prefetch(&self, _state: &[u64]) {}

    #[inline]
    fn prefetch_all(&self, states: &[u64]) {
        if self.is_large() {
            states.chunks_exact(self.words()).for_each(|state| self.prefetch(state));
        }
    }

    /// Whether a state has been evicted since this was last asked.
    fn take_evictions(&mut self) -> bool {
        false
    }

    fn is_evicted(&self, _state: &[u64]) -> bool {
        false
    }

    fn successor(&self, _meter: &Meter) -> Option<Box<dyn Store>> {
        None
    }
}

pub(super) const BLOCK: usize = 256;

impl<S: Seen> Store for S {
    fn admit(&mut self, candidates: &[u64], admitted: &mut Vec<u64>, meter: &Meter) -> Result<()> {
        let words = self.words();
        meter.grow(admitted, candidates.len())?;
        for block in candidates.chunks(BLOCK * words) {
            self.make_room(meter)?;
            self.prefetch_all(block);
            let start = admitted.len();
            admitted.extend_from_slice(block);
            let mut states = &mut admitted[start..];
            if S::IS_DIRECT {
                let unseen = retain(states, words, |state| !self.covers(state));
                states = &mut states[..unseen];
            }
            let kept = retain(states, words, |state| self.insert(state));
            admitted.truncate(start + kept);
        }
        Ok(())
    }

    fn drop_covered(&self, batch: &mut Batch) {
        let (words, Batch { targets, costs, .. }) = (self.words(), batch);
        let (count, mut kept) = (targets.len() / words, 0);
        let (all, all_costs) = (&mut targets[..], &mut costs[..]);
        for first in (0..count).step_by(BLOCK) {
            let end = count.min(first + BLOCK);
            self.prefetch_all(&all[first * words..end * words]);
            for edge in first..end {
                let is_new = !self.covers(&all[edge * words..][..words]);
                (0..words).for_each(|word| all[kept * words + word] = all[edge * words + word]);
                if let Some(cost) = all_costs.get(edge) {
                    all_costs[kept] = *cost;
                }
                kept += usize::from(is_new);
            }
        }
        targets.truncate(kept * words);
        costs.truncate(kept);
    }

    fn drop_evicted(&mut self, states: &mut Vec<u64>) {
        if self.take_evictions() {
            let kept = retain(states, self.words(), |state| !self.is_evicted(state));
            states.truncate(kept);
        }
    }

    fn rewards_order(&self) -> bool {
        S::IS_DIRECT && self.is_large()
    }

    fn outgrown(&self, meter: &Meter) -> Option<Box<dyn Store>> {
        self.successor(meter)
    }
}

/// Moves the states that `keeps` accepts to the front, and says where they end. Which those are cannot be predicted, so
/// there is no branch on it.
#[inline(always)]
fn retain(states: &mut [u64], words: usize, mut keeps: impl FnMut(&[u64]) -> bool) -> usize {
    let mut kept = 0;
    for position in 0..states.len() / words {
        let stays = keeps(&states[position * words..][..words]);
        (0..words).for_each(|word| states[kept + word] = states[position * words + word]);
        kept += words * usize::from(stays);
    }
    kept
}

/// For states of many words.
struct Wide(Numbering, usize);

impl Seen for Wide {
    fn words(&self) -> usize {
        self.1
    }

    fn covers(&self, state: &[u64]) -> bool {
        self.0.find(state).is_some()
    }

    fn insert(&mut self, state: &[u64]) -> bool {
        self.0.insert(state).1
    }

    fn make_room(&mut self, meter: &Meter) -> Result<()> {
        self.0.reserve(BLOCK, meter)
    }

    fn prefetch_all(&self, states: &[u64]) {
        self.0.prefetch(states);
    }
}
