//! Exact sets of states: a bit for every possible state, or an open-addressing table.

use super::visited::{BLOCK, StateSet};
use super::{Sieve, VisitedSet};
use crate::diagnostic::Result;
use crate::meter::Meter;
use crate::platform::{filled, prefetch, zeroed};

/// Beyond this many bytes, a set does not stay in the processor's own cache.
pub(super) const CACHED_BYTES: usize = 1 << 20;

pub(super) struct BitSet(Vec<u64>);

impl BitSet {
    /// States of up to this many bits take so little that no table comes first.
    pub const FROM_THE_START: u32 = 20;

    pub fn new(bits: u32) -> Self {
        Self(zeroed(1 << bits.saturating_sub(6)))
    }
}

impl StateSet for BitSet {
    const IS_DIRECT: bool = true;

    fn words(&self) -> usize {
        1
    }

    #[inline]
    fn covers(&self, state: &[u64]) -> bool {
        self.0[(state[0] / 64) as usize] >> (state[0] % 64) & 1 == 1
    }

    #[inline]
    fn insert(&mut self, state: &[u64]) -> bool {
        let (word, bit) = (&mut self.0[(state[0] / 64) as usize], 1 << (state[0] % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    fn is_large(&self) -> bool {
        self.0.len() > CACHED_BYTES
    }

    #[inline]
    fn prefetch(&self, state: &[u64]) {
        prefetch(&self.0[(state[0] / 64) as usize]);
    }

    fn table(&mut self) -> Option<Sieve<'_>> {
        Some(Sieve::Bits(&mut self.0))
    }
}

/// A whole state. The default one marks an empty slot.
pub(super) trait Key: Copy + Eq + Send + Sync + 'static {
    const WORDS: usize;
    const EMPTY: Self;
    fn of(state: &[u64]) -> Self;
    /// The state itself, if it has one word.
    fn folded(self) -> u64;
}

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// A hash whose top bits are the good ones.
#[inline]
pub(super) fn spread(word: u64) -> u64 {
    (word ^ word >> 31).wrapping_mul(GOLDEN)
}

impl Key for u32 {
    const WORDS: usize = 1;
    const EMPTY: Self = 0;

    fn of(state: &[u64]) -> Self {
        state[0] as Self
    }

    fn folded(self) -> u64 {
        self.into()
    }
}

impl Key for u64 {
    const WORDS: usize = 1;
    const EMPTY: Self = 0;

    fn of(state: &[u64]) -> Self {
        state[0]
    }

    fn folded(self) -> u64 {
        self
    }
}

impl<const WORDS: usize> Key for [u64; WORDS] {
    const WORDS: usize = WORDS;
    const EMPTY: Self = [0; WORDS];

    fn of(state: &[u64]) -> Self {
        std::array::from_fn(|word| state[word])
    }

    fn folded(self) -> u64 {
        self[1..].iter().fold(self[0], |hash, word| (hash ^ hash >> 29).wrapping_mul(GOLDEN) ^ word)
    }
}

/// Probed linearly, and at most about half full.
pub(super) struct HashTable<K> {
    slots: Vec<K>,
    /// 64 less the bits of a slot's index. Taking the top bits of a hash keeps the order of the slots as they grow.
    shift: u32,
    len: usize,
    holds_empty_key: bool,
    state_bits: u32,
}

impl<K: Key> HashTable<K> {
    pub fn new(state_bits: u32) -> Self {
        Self {
            slots: vec![K::EMPTY; 4 * BLOCK],
            shift: 64 - (4 * BLOCK).ilog2(),
            len: 0,
            holds_empty_key: false,
            state_bits,
        }
    }

    #[inline]
    fn home(&self, key: K) -> usize {
        (spread(key.folded()) >> self.shift) as usize
    }

    /// The slot that holds `key`, or else the empty one where it belongs.
    #[inline]
    fn slot(&self, key: K) -> usize {
        let mut slot = self.home(key);
        // One branch for both endings, so that only a collision is mispredicted.
        while (self.slots[slot] != key) & (self.slots[slot] != K::EMPTY) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    fn keys(slots: &[K]) -> impl Iterator<Item = K> {
        slots.iter().copied().filter(|key| *key != K::EMPTY)
    }
}

impl<K: Key> StateSet for HashTable<K> {
    fn words(&self) -> usize {
        K::WORDS
    }

    #[inline]
    fn covers(&self, state: &[u64]) -> bool {
        let key = K::of(state);
        if key == K::EMPTY { self.holds_empty_key } else { self.slots[self.slot(key)] == key }
    }

    #[inline]
    fn insert(&mut self, state: &[u64]) -> bool {
        let key = K::of(state);
        if key == K::EMPTY {
            return !std::mem::replace(&mut self.holds_empty_key, true);
        }
        let slot = self.slot(key);
        let is_new = std::mem::replace(&mut self.slots[slot], key) != key;
        self.len += usize::from(is_new);
        is_new
    }

    fn make_room(&mut self, meter: &Meter) -> Result<()> {
        if self.len * 2 <= self.slots.len() {
            return Ok(());
        }
        // While memory is no concern, growing faster saves copies and collisions.
        let doublings = if self.bytes() < CACHED_BYTES / 4 { 2 } else { 1 };
        meter.reserve(self.bytes() << doublings)?;
        let larger = filled(K::EMPTY, self.slots.len() << doublings);
        let old = std::mem::replace(&mut self.slots, larger);
        self.shift -= doublings;
        let mut keys = [K::EMPTY; BLOCK];
        for block in old.chunks(BLOCK) {
            let mut count = 0;
            for key in block {
                keys[count % BLOCK] = *key;
                count += usize::from(*key != K::EMPTY);
            }
            for key in &keys[..count] {
                let slot = self.slot(*key);
                self.slots[slot] = *key;
            }
        }
        Ok(())
    }

    fn is_large(&self) -> bool {
        self.bytes() >= CACHED_BYTES
    }

    #[inline]
    fn prefetch(&self, state: &[u64]) {
        prefetch(&self.slots[self.home(K::of(state))]);
    }

    /// A bit set is faster, once there are enough states to pay for the pages that it touches.
    fn replacement(&self, meter: &Meter) -> Option<Box<dyn VisitedSet>> {
        let bytes = 1usize.checked_shl(self.state_bits.saturating_sub(3)).filter(|_| K::WORDS == 1)?;
        let pays = if bytes <= 32 * CACHED_BYTES { self.len >= bytes / 512 } else { bytes <= self.bytes() };
        if !pays || meter.reserve(bytes).is_err() {
            return None;
        }
        let mut bits = BitSet::new(self.state_bits);
        for key in Self::keys(&self.slots).chain(self.holds_empty_key.then_some(K::EMPTY)) {
            bits.insert(&[key.folded()]);
        }
        Some(Box::new(bits))
    }
}
