//! Dial's priority queue of states, which gives out all those of the least rank at once.

use super::radix_heap::RadixHeap;
use super::rank::Rank;

const RING: usize = 64;

/// Whole costs a little above the last one taken go in a ring, in O(1), and other ranks in a heap.
pub(super) struct BucketQueue {
    now: Rank,
    ring: Box<[Vec<u64>; RING]>,
    /// Bit `i` says whether the ring has states that cost `i` more than `now`.
    filled: u64,
    far: RadixHeap,
}

impl BucketQueue {
    pub fn new(words: usize) -> Self {
        Self { now: Rank::ZERO, ring: Box::new([const { Vec::new() }; RING]), filled: 0, far: RadixHeap::new(words) }
    }

    /// The rank last taken. No lower one may be pushed.
    pub fn now(&self) -> Rank {
        self.now
    }

    #[inline]
    pub fn push(&mut self, rank: Rank, state: &[u64]) {
        let above = rank.cost() - self.now.cost();
        if above >= RING as u128 || rank.has_free_moves() {
            return self.far.push(rank, state);
        }
        self.filled |= 1 << above as u32;
        let bucket = &mut self.ring[rank.cost() as usize % RING];
        if let [word] = state { bucket.push(*word) } else { bucket.extend_from_slice(state) }
    }

    /// Pushes states of one word, each at its cost above `now`, where no rank counts free moves.
    #[inline]
    pub fn push_words(&mut self, states: impl Iterator<Item = (u64, u64)>) {
        let now = self.now.cost() as usize;
        let mut filled = 0;
        for (state, cost) in states {
            if cost < RING as u64 {
                filled |= 1 << cost;
                self.ring[now.wrapping_add(cost as usize) % RING].push(state);
            } else {
                self.far.push(self.now + Rank::of_cost(cost), &[state]);
            }
        }
        self.filled |= filled;
    }

    #[inline]
    pub fn least(&self) -> Option<Rank> {
        let near = (self.filled != 0)
            .then(|| self.now.without_free_moves() + Rank::of_cost(self.filled.trailing_zeros().into()));
        match (near, self.far.least()) {
            (Some(near), Some(far)) => Some(near.min(far)),
            (near, far) => near.or(far),
        }
    }

    /// Replaces `states` with those of `rank`, which is the least.
    pub fn take(&mut self, rank: Rank, states: &mut Vec<u64>) {
        let passed = rank.cost() - self.now.cost();
        self.filled = if passed < RING as u128 { self.filled >> passed & !1 } else { 0 };
        self.now = rank;
        states.clear();
        std::mem::swap(states, &mut self.ring[rank.cost() as usize % RING]);
        if self.far.least() == Some(rank) {
            self.far.take_least(states);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn states_leave_in_order_of_rank() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..200 {
            let mut queue = BucketQueue::new(1);
            let mut model = BTreeMap::<Rank, Vec<u64>>::new();
            for round in 0..40 {
                for state in 0..random.random_range(0..5) {
                    let cost = [0, 1, 2, 63, 64, 65, 4_095, 300_000, i64::MAX][random.random_range(0..9)];
                    let rank = queue.now() + Rank::of_move(cost);
                    queue.push(rank, &[round * 5 + state]);
                    model.entry(rank).or_default().push(round * 5 + state);
                }
                let taken = queue.least().map(|rank| {
                    let mut states = Vec::new();
                    queue.take(rank, &mut states);
                    states.sort_unstable();
                    (rank, states)
                });
                assert_eq!(taken, model.pop_first());
            }
        }
    }
}
