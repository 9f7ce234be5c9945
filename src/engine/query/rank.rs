//! The one order in which searches take states and compare routes.

use std::ops::{Add, Sub};

use crate::diagnostic::{Code, Problem, Result};

/// A cost, and to break ties a number of moves that cost 0. With those counted, every move raises a route's rank, so
/// following the best move never goes round a cycle.
///
/// No route that fits in memory has 2^32 moves, so 96 bits hold any sum of 64-bit costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Rank(u128);

const FREE_MOVE_BITS: u32 = 32;

impl Rank {
    pub const ZERO: Self = Self(0);
    /// Above that of any route.
    pub const INFINITE: Self = Self(u128::MAX);

    /// For searches that leave ties unbroken.
    #[inline]
    pub fn of_cost(cost: u64) -> Self {
        Self(u128::from(cost) << FREE_MOVE_BITS)
    }

    #[inline]
    pub fn of_move(cost: i64) -> Self {
        Self(Self::of_cost(cost as u64).0 | u128::from(cost == 0))
    }

    /// In the same order as ranks.
    #[inline]
    pub fn to_bits(self) -> u128 {
        self.0
    }

    #[inline]
    pub fn from_bits(bits: u128) -> Self {
        Self(bits)
    }

    #[inline]
    pub fn cost(self) -> u128 {
        self.0 >> FREE_MOVE_BITS
    }

    #[inline]
    pub fn without_free_moves(self) -> Self {
        Self(self.cost() << FREE_MOVE_BITS)
    }

    #[inline]
    pub fn has_free_moves(self) -> bool {
        self.0 as u32 != 0
    }
}

impl Add for Rank {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Rank {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// Sums are wider than costs, so that only an answer can overflow.
pub(crate) fn total_cost(sum: u128) -> Result<i64> {
    i64::try_from(sum).map_err(|_| Problem::new(Code::Arithmetic, "the total cost of a route overflows 64 bits"))
}
