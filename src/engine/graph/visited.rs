//! The states that a search has seen, in whichever set suits the state space.

use super::dominance::GreatestAmounts;
use super::pareto::pareto_fronts;
use super::table::{BitSet, CACHED_BYTES, HashTable};
use super::{Batch, Numbering, Shape, Sieve};
use crate::diagnostic::Result;
use crate::meter::Meter;

/// Works on many states at a time, so that its loops are compiled for one kind of set.
pub(crate) trait VisitedSet: Send + Sync {
    /// Stores each of `candidates` that is not covered, in order, and adds it to `admitted`.
    fn admit(&mut self, candidates: &[u64], admitted: &mut Vec<u64>, meter: &Meter) -> Result<()>;

    /// Drops the moves whose targets are covered. That leaves `batch.ends` meaningless.
    fn drop_covered(&self, batch: &mut Batch);

    /// Drops the stored states that later ones have come to dominate.
    fn drop_evicted(&mut self, states: &mut Vec<u64>);

    /// Whether it is large, and keeps states that have the same high bits near one another.
    fn rewards_order(&self) -> bool;

    /// Its table, if it has one that compiled code can use as `admit` would.
    fn sieve(&mut self) -> Option<Sieve<'_>>;

    /// Another set of the same states, if one has become the better choice.
    fn outgrown(&self, meter: &Meter) -> Option<Box<dyn VisitedSet>>;
}

/// `budgets` are masks of fields in a state's first word. A state covers any other that differs only by having less in those.
pub(crate) fn new_visited_set(shape: Shape, budgets: &[u64]) -> Box<dyn VisitedSet> {
    match (budgets, shape.words) {
        ([budget], 1) if let Some(best) = GreatestAmounts::<u8>::new(shape, *budget) => Box::new(best),
        ([budget], 1) if let Some(best) = GreatestAmounts::<u32>::new(shape, *budget) => Box::new(best),
        ([_, ..], _) => pareto_fronts(shape, budgets),
        (_, 1) if shape.bits <= GreatestAmounts::MOST_EXACT_BITS => Box::new(GreatestAmounts::exact(shape)),
        (_, 1) if shape.bits <= BitSet::FROM_THE_START => Box::new(BitSet::new(shape.bits)),
        (_, 1) if shape.bits <= 32 => Box::new(HashTable::<u32>::new(shape.bits)),
        (_, 1) => Box::new(HashTable::<u64>::new(shape.bits)),
        (_, 2) => Box::new(HashTable::<[u64; 2]>::new(shape.bits)),
        (_, 3) => Box::new(HashTable::<[u64; 3]>::new(shape.bits)),
        (_, 4) => Box::new(HashTable::<[u64; 4]>::new(shape.bits)),
        _ => Box::new(WideStates { numbering: Numbering::new(shape), words: shape.words }),
    }
}

/// What one kind of set does with one state.
pub(super) trait StateSet: Send + Sync {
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
            for state in states.chunks_exact(self.words()) {
                self.prefetch(state);
            }
        }
    }

    /// Whether a state has been evicted since this was last asked.
    fn take_evictions(&mut self) -> bool {
        false
    }

    fn is_evicted(&self, _state: &[u64]) -> bool {
        false
    }

    fn table(&mut self) -> Option<Sieve<'_>> {
        None
    }

    fn replacement(&self, _meter: &Meter) -> Option<Box<dyn VisitedSet>> {
        None
    }
}

pub(super) const BLOCK: usize = 256;
/// A large table is asked for the slot of the state this far ahead. Waiting for memory then overlaps with probing.
const AHEAD: usize = 32;

impl<S: StateSet> VisitedSet for S {
    fn admit(&mut self, candidates: &[u64], admitted: &mut Vec<u64>, meter: &Meter) -> Result<()> {
        let words = self.words();
        meter.grow(admitted, candidates.len())?;
        for block in candidates.chunks(BLOCK * words) {
            self.make_room(meter)?;
            let (first, mut later) =
                block.split_at(if S::IS_DIRECT { block.len() } else { block.len().min(AHEAD * words) });
            self.prefetch_all(first);
            let start = admitted.len();
            admitted.extend_from_slice(block);
            let mut states = &mut admitted[start..];
            if S::IS_DIRECT {
                let unseen = retain(states, words, |state| !self.covers(state));
                states = &mut states[..unseen];
            }
            let looks_ahead = !S::IS_DIRECT && self.is_large();
            let kept = retain(states, words, |state| {
                if looks_ahead && let Some((ahead, rest)) = later.split_at_checked(words) {
                    self.prefetch(ahead);
                    later = rest;
                }
                self.insert(state)
            });
            admitted.truncate(start + kept);
        }
        Ok(())
    }

    fn drop_covered(&self, batch: &mut Batch) {
        let Batch { targets, costs, .. } = batch;
        let words = self.words();
        if costs.is_empty() && !self.is_large() {
            let kept = retain(targets, words, |state| !self.covers(state));
            return targets.truncate(kept);
        }
        let count = targets.len() / words;
        let mut kept = 0;
        let (all, all_costs) = (&mut targets[..], &mut costs[..]);
        self.prefetch_all(&all[..count.min(AHEAD) * words]);
        let last_looking_ahead = if self.is_large() { count.saturating_sub(AHEAD) } else { 0 };
        for edge in 0..count {
            if edge < last_looking_ahead {
                self.prefetch(&all[(edge + AHEAD) * words..][..words]);
            }
            let is_new = !self.covers(&all[edge * words..][..words]);
            for word in 0..words {
                all[kept * words + word] = all[edge * words + word];
            }
            if let Some(cost) = all_costs.get(edge) {
                all_costs[kept] = *cost;
            }
            kept += usize::from(is_new);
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

    fn sieve(&mut self) -> Option<Sieve<'_>> {
        self.table()
    }

    fn outgrown(&self, meter: &Meter) -> Option<Box<dyn VisitedSet>> {
        self.replacement(meter)
    }
}

/// Moves the states that `keeps` accepts to the front, and says where they end. Which those are cannot be predicted, so
/// there is no branch on it.
#[inline(always)]
fn retain(states: &mut [u64], words: usize, mut keeps: impl FnMut(&[u64]) -> bool) -> usize {
    let mut kept = 0;
    for position in 0..states.len() / words {
        let stays = keeps(&states[position * words..][..words]);
        for word in 0..words {
            states[kept + word] = states[position * words + word];
        }
        kept += words * usize::from(stays);
    }
    kept
}

/// For states of many words.
struct WideStates {
    numbering: Numbering,
    words: usize,
}

impl StateSet for WideStates {
    fn words(&self) -> usize {
        self.words
    }

    fn covers(&self, state: &[u64]) -> bool {
        self.numbering.find(state).is_some()
    }

    fn insert(&mut self, state: &[u64]) -> bool {
        self.numbering.insert(state).1
    }

    fn make_room(&mut self, meter: &Meter) -> Result<()> {
        self.numbering.reserve(BLOCK, meter)
    }

    fn is_large(&self) -> bool {
        self.numbering.len() * self.words * size_of::<u64>() >= CACHED_BYTES / 4
    }

    fn prefetch(&self, state: &[u64]) {
        self.numbering.prefetch(state);
    }
}
