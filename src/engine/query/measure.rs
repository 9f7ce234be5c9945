//! What can be worked out about all the routes to a node from the same about its predecessors.

use std::num::NonZeroU64;

use num_bigint::BigUint;

use super::rank::Rank;

pub(super) trait Measure {
    type Of: Clone + PartialEq;

    /// Of the route with no moves.
    fn start(&self) -> Self::Of;

    /// Takes into `all` the routes of `before`, each followed by a move of `cost`.
    fn extend(&self, all: &mut Option<Self::Of>, before: &Self::Of, cost: i64);

    /// Takes into `all` the routes of `more`.
    fn merge(&self, all: &mut Option<Self::Of>, more: &Self::Of) {
        self.extend(all, more, 0);
    }

    /// About how many machine words `extend` works through.
    fn words(&self, _measured: &Self::Of) -> u64 {
        1
    }
}

/// Only whether there is a route.
pub(super) struct Any;

impl Measure for Any {
    type Of = ();

    fn start(&self) {}

    #[inline]
    fn extend(&self, all: &mut Option<()>, (): &(), _: i64) {
        *all = Some(());
    }
}

pub(super) struct LeastCost;

impl Measure for LeastCost {
    type Of = u128;

    fn start(&self) -> u128 {
        0
    }

    #[inline]
    fn extend(&self, all: &mut Option<u128>, before: &u128, cost: i64) {
        keep_least(all, before + cost as u128);
    }
}

pub(super) struct LeastRank;

impl Measure for LeastRank {
    type Of = Rank;

    fn start(&self) -> Rank {
        Rank::ZERO
    }

    #[inline]
    fn extend(&self, all: &mut Option<Rank>, before: &Rank, cost: i64) {
        keep_least(all, *before + Rank::of_move(cost));
    }

    #[inline]
    fn merge(&self, all: &mut Option<Rank>, more: &Rank) {
        keep_least(all, *more);
    }
}

#[inline]
fn keep_least<T: Ord + Copy>(least: &mut Option<T>, other: T) {
    *least = Some(least.map_or(other, |least| least.min(other)));
}

/// The greatest cost.
pub(super) struct Greatest;

impl Measure for Greatest {
    type Of = u128;

    fn start(&self) -> u128 {
        0
    }

    #[inline]
    fn extend(&self, all: &mut Option<u128>, before: &u128, cost: i64) {
        *all = (*all).max(Some(before + cost as u128));
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Count {
    Small(u64),
    Big(Box<BigUint>),
}

impl From<Count> for BigUint {
    fn from(count: Count) -> Self {
        match count {
            Count::Small(count) => count.into(),
            Count::Big(count) => *count,
        }
    }
}

/// The number of routes, perhaps modulo an int.
pub(super) struct Counting(pub Option<u64>);

impl Measure for Counting {
    type Of = Count;

    fn start(&self) -> Count {
        Count::Small(u64::from(self.0 != Some(1)))
    }

    fn words(&self, count: &Count) -> u64 {
        match count {
            Count::Small(_) => 1,
            Count::Big(count) => count.bits() / 64,
        }
    }

    #[inline]
    fn extend(&self, all: &mut Option<Count>, before: &Count, _: i64) {
        let Some(sum) = all else { return *all = Some(before.clone()) };
        match (&mut *sum, before, self.0) {
            (Count::Small(sum), Count::Small(more), Some(modulus)) => {
                *sum = (*sum + more).min((*sum + more).wrapping_sub(modulus))
            }
            (Count::Small(sum), Count::Small(more), None) if *sum <= u64::MAX - more => *sum += more,
            (Count::Small(small), more, _) => *sum = Count::Big(Box::new(BigUint::from(more.clone()) + *small)),
            (Count::Big(sum), Count::Small(more), _) => **sum += *more,
            (Count::Big(sum), Count::Big(more), _) => **sum += &**more,
        }
    }
}

/// The number of routes, which stops at `u64::MAX`. It suits a count that may not be wanted, since its cost is bounded.
pub(super) struct Saturating;

impl Measure for Saturating {
    type Of = NonZeroU64;

    fn start(&self) -> NonZeroU64 {
        NonZeroU64::MIN
    }

    #[inline]
    fn extend(&self, all: &mut Option<NonZeroU64>, before: &NonZeroU64, _: i64) {
        *all = Some(before.saturating_add(all.map_or(0, NonZeroU64::get)));
    }
}

/// The least cost, and the number of routes that have it.
pub(super) struct CountingBest(pub Counting);

impl Measure for CountingBest {
    type Of = (u128, Option<Count>);

    fn start(&self) -> Self::Of {
        (0, Some(self.0.start()))
    }

    fn words(&self, (_, count): &Self::Of) -> u64 {
        count.as_ref().map_or(1, |count| self.0.words(count))
    }

    fn extend(&self, all: &mut Option<Self::Of>, before: &Self::Of, cost: i64) {
        let total = before.0 + cost as u128;
        match all {
            Some((least, _)) if *least < total => {}
            Some((least, count)) if *least == total => {
                if let Some(more) = &before.1 {
                    self.0.merge(count, more);
                }
            }
            _ => *all = Some((total, before.1.clone())),
        }
    }
}
