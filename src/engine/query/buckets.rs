//! A priority queue of states that gives out all those of the least rank at once.

use std::collections::BTreeMap;

use smallvec::SmallVec;

const RING: usize = 64;

/// Ranks a little above the last one taken go in a ring, in O(1), and the others in a tree.
pub(super) struct Buckets {
    now: u128,
    ring: Box<[Vec<u64>; RING]>,
    /// Bit `i` says whether there are states of rank `now + i`.
    filled: u64,
    far: BTreeMap<u128, SmallVec<[u64; 2]>>,
}

impl Buckets {
    pub fn new() -> Self {
        Self { now: 0, ring: Box::new([const { Vec::new() }; RING]), filled: 0, far: BTreeMap::new() }
    }

    /// `above` is the state's rank less the last one taken.
    #[inline]
    pub fn push(&mut self, above: u128, state: &[u64]) {
        if above >= RING as u128 {
            return self.far.entry(self.now + above).or_default().extend_from_slice(state);
        }
        self.filled |= 1 << above as u32;
        let bucket = &mut self.ring[(self.now as usize).wrapping_add(above as usize) % RING];
        if let [word] = state { bucket.push(*word) } else { bucket.extend_from_slice(state) }
    }

    /// The same for states of one word, each with its own `above`.
    pub fn push_each(&mut self, states: &[u64], aboves: &[i64]) {
        let (now, mut filled) = (self.now as usize, 0);
        for (state, above) in states.iter().zip(aboves) {
            if (0..RING as i64).contains(above) {
                filled |= 1 << above;
                self.ring[now.wrapping_add(*above as usize) % RING].push(*state);
            } else {
                self.push(*above as u128, &[*state]);
            }
        }
        self.filled |= filled;
    }

    pub fn least(&self) -> Option<u128> {
        let near = (self.filled != 0).then(|| self.now + u128::from(self.filled.trailing_zeros()));
        near.into_iter().chain(self.far.first_key_value().map(|entry| *entry.0)).min()
    }

    /// Replaces `states` with those of `rank`, which is the least.
    pub fn take(&mut self, rank: u128, states: &mut Vec<u64>) {
        self.filled =
            u32::try_from(rank - self.now).ok().and_then(|passed| self.filled.checked_shr(passed)).unwrap_or(0) & !1;
        self.now = rank;
        states.clear();
        std::mem::swap(states, &mut self.ring[rank as usize % RING]);
        if let Some(entry) = self.far.first_entry().filter(|entry| *entry.key() == rank) {
            states.extend_from_slice(&entry.remove());
        }
    }
}
