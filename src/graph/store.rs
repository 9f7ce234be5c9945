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
/// How many states ahead of a lookup its memory is asked for.
const LOOKAHEAD: usize = 24;

impl<S: Seen> Store for S {
    fn admit(&mut self, candidates: &[u64], admitted: &mut Vec<u64>, meter: &Meter) -> Result<()> {
        let words = self.words();
        meter.grow(admitted, candidates.len())?;
        let mut ahead = candidates[..if self.is_large() { candidates.len() } else { 0 }].chunks_exact(words);
        ahead.by_ref().take(LOOKAHEAD).for_each(|state| self.prefetch(state));
        for block in candidates.chunks(BLOCK * words) {
            self.make_room(meter)?;
            let start = admitted.len();
            admitted.extend_from_slice(block);
            let (kept_states, mut kept) = (&mut admitted[start..], 0);
            for state in block.chunks_exact(words) {
                ahead.next().inspect(|state| self.prefetch(state));
                // Copied either way, since whether it is new cannot be predicted.
                kept_states[kept..][..words].copy_from_slice(state);
                kept += words * usize::from(self.insert(state));
            }
            admitted.truncate(start + kept);
        }
        Ok(())
    }

    fn drop_covered(&self, batch: &mut Batch) {
        let (words, large) = (self.words(), self.is_large());
        let Batch { targets, costs, .. } = batch;
        let (count, mut kept) = (targets.len() / words, 0);
        for edge in 0..count {
            if large && edge + LOOKAHEAD < count {
                self.prefetch(&targets[(edge + LOOKAHEAD) * words..][..words]);
            }
            let is_new = !self.covers(&targets[edge * words..][..words]);
            (0..words).for_each(|word| targets[kept * words + word] = targets[edge * words + word]);
            if let Some(cost) = costs.get(edge) {
                costs[kept] = *cost;
            }
            kept += usize::from(is_new);
        }
        targets.truncate(kept * words);
        costs.truncate(kept);
    }

    fn drop_evicted(&mut self, states: &mut Vec<u64>) {
        if !self.take_evictions() {
            return;
        }
        let (words, mut kept) = (self.words(), 0);
        for at in (0..states.len()).step_by(words) {
            let stays = !self.is_evicted(&states[at..][..words]);
            (0..words).for_each(|word| states[kept + word] = states[at + word]);
            kept += words * usize::from(stays);
        }
        states.truncate(kept);
    }

    fn outgrown(&self, meter: &Meter) -> Option<Box<dyn Store>> {
        self.successor(meter)
    }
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
}

#[inline]
#[allow(unsafe_code)]
pub(super) fn prefetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch is only a hint.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(place).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}
