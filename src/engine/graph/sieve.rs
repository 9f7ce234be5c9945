//! Moves that are tested against a dense table as they are made, which saves writing them down and reading them again.

use super::Batch;
use crate::diagnostic::Result;

/// A level of up to this many states is so quick to expand that a call for each would be most of the time.
pub(crate) const NARROW_LEVEL: usize = 16;

/// Costs from here up are not sifted, so that a sum of two fits an entry.
pub(crate) const UNSIFTED_COST: u32 = 1 << 30;

/// A table with an entry for every state of one word. It lets through the moves that improve on their target's entry,
/// and is updated by them.
#[cfg_attr(not(kernels), allow(dead_code))]
pub(crate) enum Sieve<'a> {
    /// Whether a state has been seen.
    Bits(&'a mut [u64]),
    /// For each rest-of-state, one more than the greatest amount seen of the budget in the lowest bits, or 0.
    SmallAmounts {
        most: &'a mut [u8],
        budget_bits: u32,
    },
    LargeAmounts {
        most: &'a mut [u32],
        budget_bits: u32,
    },
    /// For each state, how far below `u32::MAX` the least cost is that no longer passes, or 0. `now` is the cost of the states being
    /// expanded. This is the only sieve whose moves come with their costs.
    Costs {
        bars: &'a mut [u32],
        now: u32,
        passes_ties: bool,
    },
}

/// What compiled code builds in of a sieve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SieveForm {
    pub kind: SieveKind,
    /// Of the table: a power of two.
    pub entries: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SieveKind {
    Bits,
    SmallAmounts { budget_bits: u32 },
    LargeAmounts { budget_bits: u32 },
    Costs { passes_ties: bool },
}

impl Sieve<'_> {
    #[inline]
    pub fn form(&self) -> SieveForm {
        let (kind, entries) = match *self {
            Self::Bits(ref bits) => (SieveKind::Bits, bits.len()),
            Self::SmallAmounts { ref most, budget_bits } => (SieveKind::SmallAmounts { budget_bits }, most.len()),
            Self::LargeAmounts { ref most, budget_bits } => (SieveKind::LargeAmounts { budget_bits }, most.len()),
            Self::Costs { ref bars, passes_ties, .. } => (SieveKind::Costs { passes_ties }, bars.len()),
        };
        SieveForm { kind, entries }
    }
}

#[cfg_attr(not(kernels), allow(dead_code))]
impl SieveForm {
    pub fn has_costs(self) -> bool {
        matches!(self.kind, SieveKind::Costs { .. })
    }
}

/// How far a `Sifter` got.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sifted {
    pub states: usize,
    /// All the moves of those states, whether or not they passed.
    pub edges: u64,
    pub has_bailed: bool,
    /// How many of the last moves that passed belong to the state at which it stopped.
    pub unfinished: usize,
}

/// Compiled moves. They stop at the first state that only `Space::expand` can take.
pub(crate) trait Sifter {
    /// Adds to `passed` the moves of `states` that pass, but no `ends`.
    fn sift(&self, states: &[u64], sieve: Sieve<'_>, passed: &mut Batch) -> Result<Sifted>;

    /// A breadth-first search from the level in `queue`, which adds up to `most_levels` more to it, and goes on only from
    /// narrow ones. `sizes` becomes those of the levels that it completed.
    fn sift_levels(
        &self,
        queue: &mut Batch,
        sieve: Sieve<'_>,
        most_levels: usize,
        sizes: &mut Vec<u32>,
    ) -> Result<Sifted>;
}
