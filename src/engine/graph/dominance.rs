//! Visited sets that keep, for each rest-of-state, only the budgets that no other state dominates.

use smallvec::SmallVec;

use super::table::CACHED_BYTES;
use super::visited::{BLOCK, StateSet};
use super::{Numbering, Shape};
use crate::diagnostic::Result;
use crate::meter::Meter;
use crate::platform::{prefetch, zeroed};

pub(super) trait Amount: Copy + Ord + Default + Send + Sync + Into<u64> + 'static {
    fn narrowed(amount: u64) -> Self;
}

impl Amount for u8 {
    fn narrowed(amount: u64) -> Self {
        amount as Self
    }
}

impl Amount for u32 {
    fn narrowed(amount: u64) -> Self {
        amount as Self
    }
}

/// One budget in the lowest bits of a small state.
pub(super) struct GreatestAmounts<A> {
    /// For each rest-of-state, one more than the greatest amount seen, or 0.
    most: Vec<A>,
    budget_bits: u32,
    evicted: bool,
}

/// Only the pages that are touched are real.
const MOST_BYTES: usize = 1 << 28;

impl<A: Amount> GreatestAmounts<A> {
    pub fn new(shape: Shape, budget: u64) -> Option<Self> {
        let budget_bits = budget.trailing_ones();
        let rests =
            1usize.checked_shl(shape.bits - budget_bits).filter(|rests| *rests <= MOST_BYTES / size_of::<A>())?;
        (budget & 1 == 1 && (budget_bits as usize) < 8 * size_of::<A>()).then(|| Self {
            // With huge pages, a search that touches little of a large table would pay for all of it.
            most: if rests * size_of::<A>() <= 32 * CACHED_BYTES { zeroed(rests) } else { vec![A::default(); rests] },
            budget_bits,
            evicted: false,
        })
    }

    #[inline]
    fn split(&self, state: &[u64]) -> (usize, A) {
        ((state[0] >> self.budget_bits) as usize, A::narrowed((state[0] & ((1 << self.budget_bits) - 1)) + 1))
    }
}

impl<A: Amount> StateSet for GreatestAmounts<A> {
    const IS_DIRECT: bool = true;

    fn words(&self) -> usize {
        1
    }

    #[inline]
    fn covers(&self, state: &[u64]) -> bool {
        let (rest, amount) = self.split(state);
        self.most[rest] >= amount
    }

    #[inline]
    fn insert(&mut self, state: &[u64]) -> bool {
        let (rest, amount) = self.split(state);
        let most = self.most[rest];
        self.most[rest] = most.max(amount);
        self.evicted |= (most < amount) & (most != A::default());
        most < amount
    }

    fn is_large(&self) -> bool {
        size_of_val(&self.most[..]) > 32 * CACHED_BYTES
    }

    #[inline]
    fn prefetch(&self, state: &[u64]) {
        prefetch(&self.most[self.split(state).0]);
    }

    fn take_evictions(&mut self) -> bool {
        std::mem::take(&mut self.evicted)
    }

    #[inline]
    fn is_evicted(&self, state: &[u64]) -> bool {
        let (rest, amount) = self.split(state);
        self.most[rest] > amount
    }
}

/// A Pareto front for each rest-of-state.
pub(super) struct ParetoFronts {
    words: usize,
    budgets: Vec<u64>,
    /// All of `budgets`.
    mask: u64,
    /// The budgets below every other field, which a rest-of-state leaves out so that it can index a small table.
    low_bits: u32,
    rests: Numbering,
    /// For each of `rests`, the budget bits of its states, ascending.
    fronts: Vec<SmallVec<[u64; 2]>>,
    evicted: bool,
}

impl ParetoFronts {
    pub fn new(shape: Shape, budgets: &[u64]) -> Self {
        let mask = budgets.iter().fold(0, |all, budget| all | budget);
        let low_bits = if shape.words == 1 { mask.trailing_ones().min(63) } else { 0 };
        let rests = Numbering::new(Shape { bits: shape.bits - low_bits, ..shape });
        Self {
            words: shape.words,
            budgets: budgets.to_vec(),
            mask,
            low_bits,
            rests,
            fronts: Vec::new(),
            evicted: false,
        }
    }

    #[inline]
    fn front(&self, state: &[u64]) -> &[u64] {
        with_rest(state, self.mask, self.low_bits, |rest| self.rests.find(rest))
            .map_or(&[], |number| &self.fronts[number as usize])
    }
}

/// `work` on a state without the budgets of `mask`.
#[inline]
fn with_rest<T>(state: &[u64], mask: u64, low_bits: u32, work: impl FnOnce(&[u64]) -> T) -> T {
    let first = (state[0] & !mask) >> low_bits;
    if state.len() == 1 {
        work(&[first])
    } else {
        work(&[first].iter().chain(&state[1..]).copied().collect::<SmallVec<[u64; 8]>>())
    }
}

#[inline]
fn dominates(budgets: &[u64], richer: u64, poorer: u64) -> bool {
    budgets.iter().fold(true, |all, budget| all & (richer & budget >= poorer & budget))
}

/// Where `amounts` belongs in `front`, unless it is dominated.
#[inline]
fn place(budgets: &[u64], front: &[u64], amounts: u64) -> Option<usize> {
    let place = front.partition_point(|other| *other < amounts);
    // With two budgets, more of one means less of the other along a front, so only the next can dominate.
    let rivals = if budgets.len() <= 2 { 1 } else { front.len() };
    (!front[place..].iter().take(rivals).any(|other| dominates(budgets, *other, amounts))).then_some(place)
}

impl StateSet for ParetoFronts {
    fn words(&self) -> usize {
        self.words
    }

    #[inline]
    fn covers(&self, state: &[u64]) -> bool {
        place(&self.budgets, self.front(state), state[0] & self.mask).is_none()
    }

    fn insert(&mut self, state: &[u64]) -> bool {
        let (number, is_new) = with_rest(state, self.mask, self.low_bits, |rest| self.rests.insert(rest));
        if is_new {
            self.fronts.push(SmallVec::new());
        }
        let front = &mut self.fronts[number as usize];
        let amounts = state[0] & self.mask;
        let Some(place) = place(&self.budgets, front, amounts) else { return false };
        let is_beaten = |other: &u64| *other < amounts && dominates(&self.budgets, amounts, *other);
        let rivals = if self.budgets.len() <= 2 { place.saturating_sub(1) } else { 0 };
        front.insert(place, amounts);
        if front[rivals..place].iter().any(is_beaten) {
            front.retain(|other| !is_beaten(other));
            self.evicted = true;
        }
        true
    }

    fn make_room(&mut self, meter: &Meter) -> Result<()> {
        self.rests.reserve(BLOCK, meter)?;
        meter.grow(&mut self.fronts, BLOCK)
    }

    fn take_evictions(&mut self) -> bool {
        std::mem::take(&mut self.evicted)
    }

    fn is_evicted(&self, state: &[u64]) -> bool {
        self.front(state).binary_search(&(state[0] & self.mask)).is_err()
    }
}
