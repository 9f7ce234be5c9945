//! The visited set that keeps, for each rest-of-state, only the greatest amount of one budget.

use super::table::CACHED_BYTES;
use super::visited::StateSet;
use super::{Shape, Sieve};
use crate::platform::{prefetch, zeroed};

pub(super) trait Amount: Copy + Ord + Default + Send + Sync + Into<u64> + 'static {
    fn narrowed(amount: u64) -> Self;
    fn sieve(most: &mut [Self], budget_bits: u32) -> Option<Sieve<'_>>;
}

impl Amount for u8 {
    fn narrowed(amount: u64) -> Self {
        amount as Self
    }

    fn sieve(most: &mut [Self], budget_bits: u32) -> Option<Sieve<'_>> {
        Some(Sieve::SmallAmounts { most, budget_bits })
    }
}

impl Amount for u32 {
    fn narrowed(amount: u64) -> Self {
        amount as Self
    }

    fn sieve(most: &mut [Self], budget_bits: u32) -> Option<Sieve<'_>> {
        Some(Sieve::LargeAmounts { most, budget_bits })
    }
}

impl Amount for u64 {
    fn narrowed(amount: u64) -> Self {
        amount
    }

    fn sieve(_: &mut [Self], _: u32) -> Option<Sieve<'_>> {
        None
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

impl GreatestAmounts<u8> {
    /// States of up to this many bits take little room even with a byte each, which is quicker to set than a bit.
    pub const MOST_EXACT_BITS: u32 = 16;

    /// With no budget.
    pub fn exact(shape: Shape) -> Self {
        Self { most: vec![0; 1 << shape.bits], budget_bits: 0, evicted: false }
    }
}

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

    fn table(&mut self) -> Option<Sieve<'_>> {
        // Compiled code does not say whether it evicts.
        self.evicted = true;
        A::sieve(&mut self.most, self.budget_bits)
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
