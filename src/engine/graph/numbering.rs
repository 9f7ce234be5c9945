//! Numbers states in the order that they are first met.

use super::Shape;
use crate::diagnostic::{Code, Problem, Result};
use crate::meter::Meter;
use crate::platform::{filled, prefetch};

pub(crate) struct Numbering {
    words: usize,
    bits: u32,
    len: usize,
    states: Vec<u64>,
    index: Index,
}

enum Index {
    /// For each possible state, one more than its number, or 0.
    Direct(Vec<u32>),
    /// Probed linearly. A slot has the top half of a state's hash above one more than its number, or 0. So a lookup can
    /// be prefetched, and growing reads no state.
    Hashed(Vec<u64>),
}

/// Up to here a direct index takes at most 16 MB, of which only the pages touched are real.
pub(super) const DIRECT_BITS: u32 = 22;
/// A direct index is taken once it has at most this many entries for each slot of the table that it replaces. Clearing
/// it at once would be most of the time of a small search.
const DIRECT_ENTRIES_A_SLOT: usize = 256;
const FIRST_SLOTS: usize = 64;
const NUMBER: u64 = u32::MAX as u64;

#[inline]
fn tag(state: &[u64]) -> u64 {
    state.iter().fold(0, |hash: u64, word| {
        let product = u128::from(hash ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
        (product >> 64) as u64 ^ product as u64
    }) & !NUMBER
}

#[inline]
fn home(slots: usize, tag: u64) -> usize {
    (tag >> (64 - slots.ilog2())) as usize
}

/// The slots at which to look for `tag`, in order.
#[inline]
fn probes(slots: usize, tag: u64) -> impl Iterator<Item = usize> {
    (home(slots, tag)..).map(move |slot| slot & (slots - 1))
}

impl Numbering {
    pub fn new(shape: Shape) -> Self {
        let index = if is_worth_direct(shape.bits, FIRST_SLOTS) {
            Index::Direct(vec![0; 1 << shape.bits])
        } else {
            Index::Hashed(vec![0; FIRST_SLOTS])
        };
        Self { words: shape.words, bits: shape.bits, len: 0, states: Vec::new(), index }
    }

    pub fn of(shape: Shape, states: &[u64], meter: &Meter) -> Result<Self> {
        let mut numbering = Self::new(shape);
        numbering.insert_all(states, meter)?;
        Ok(numbering)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn states(&self) -> &[u64] {
        &self.states
    }

    pub fn state(&self, number: usize) -> &[u64] {
        &self.states[number * self.words..][..self.words]
    }

    /// Asks for the memory that looking up each of `states` will read.
    pub fn prefetch(&self, states: &[u64]) {
        if let Index::Hashed(slots) = &self.index {
            for state in states.chunks_exact(self.words) {
                prefetch(&slots[home(slots.len(), tag(state))]);
            }
        }
    }

    /// The state's number, or else the slot where it belongs.
    #[inline]
    fn locate(&self, state: &[u64]) -> Result<u32, usize> {
        let slots = match &self.index {
            Index::Direct(numbers) => return numbers[state[0] as usize].checked_sub(1).ok_or(state[0] as usize),
            Index::Hashed(slots) => slots,
        };
        let tag = tag(state);
        let ends_search = |slot: &usize| match slots[*slot] {
            0 => true,
            entry => entry & !NUMBER == tag && self.state((entry & NUMBER) as usize - 1).iter().eq(state),
        };
        let slot = probes(slots.len(), tag).find(ends_search).expect("the table is never full");
        (slots[slot] as u32).checked_sub(1).ok_or(slot)
    }

    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<u32> {
        self.locate(state).ok()
    }

    /// Makes room for `more` states, within the limits.
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<()> {
        if self.len + more >= u32::MAX as usize / 2 {
            return Err(Problem::new(Code::StateLimit, "the search reached the most states that can be numbered"));
        }
        if let Index::Hashed(slots) = &self.index
            && is_crowded(self.len + more, slots)
        {
            meter.reserve(2 * size_of_val(&slots[..]))?;
        }
        meter.grow(&mut self.states, more * self.words)
    }

    pub fn insert_all(&mut self, states: &[u64], meter: &Meter) -> Result<()> {
        self.reserve(states.len() / self.words, meter)?;
        for state in states.chunks(self.words) {
            self.insert(state);
        }
        Ok(())
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, state: &[u64]) -> (u32, bool) {
        let slot = match self.locate(state) {
            Ok(number) => return (number, false),
            Err(slot) => slot,
        };
        self.len += 1;
        // Most states are one word, for which a call to copy a slice is slower.
        for word in state {
            self.states.push(*word);
        }
        match &mut self.index {
            Index::Direct(numbers) => numbers[slot] = self.len as u32,
            Index::Hashed(slots) => {
                slots[slot] = tag(state) | self.len as u64;
                if is_crowded(self.len, slots) {
                    self.index = if is_worth_direct(self.bits, 2 * slots.len()) {
                        Index::Direct(direct(self.bits, &self.states))
                    } else {
                        Index::Hashed(doubled(slots))
                    };
                }
            }
        }
        (self.len as u32 - 1, true)
    }
}

fn is_crowded(len: usize, slots: &[u64]) -> bool {
    len * 3 > slots.len() * 2
}

fn is_worth_direct(bits: u32, slots: usize) -> bool {
    bits <= DIRECT_BITS && (1 << bits) / DIRECT_ENTRIES_A_SLOT <= slots
}

#[cold]
fn direct(bits: u32, states: &[u64]) -> Vec<u32> {
    let mut numbers = vec![0; 1 << bits];
    for (number, state) in (1..).zip(states) {
        numbers[*state as usize] = number;
    }
    numbers
}

#[cold]
fn doubled(old: &[u64]) -> Vec<u64> {
    let mut slots = filled(0, 2 * old.len());
    for entry in old.iter().filter(|entry| **entry != 0) {
        let slot =
            probes(slots.len(), entry & !NUMBER).find(|slot| slots[*slot] == 0).expect("the table is never full");
        slots[slot] = *entry;
    }
    slots
}
