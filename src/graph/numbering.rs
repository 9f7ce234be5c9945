//! Numbers states in the order that they are first met.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::Shape;
use crate::diagnostic::{Code, Problem, Result};
use crate::meter::Meter;

pub(crate) struct Numbering {
    words: usize,
    states: Vec<u64>,
    index: Index,
}

enum Index {
    /// For each possible state, one more than its number, or 0.
    Direct(Vec<u32>),
    Hashed(HashTable<u32>),
}

/// Up to here a direct index takes at most 16 MB, of which only the pages touched are real.
const DIRECT_BITS: u32 = 22;

fn hash(state: &[u64]) -> u64 {
    FixedState::default().hash_one(state)
}

impl Numbering {
    pub fn new(shape: Shape) -> Self {
        let index = if shape.bits <= DIRECT_BITS {
            Index::Direct(vec![0; 1 << shape.bits])
        } else {
            Index::Hashed(HashTable::new())
        };
        Self { words: shape.words, states: Vec::new(), index }
    }

    pub fn len(&self) -> usize {
        self.states.len() / self.words
    }

    pub fn states(&self) -> &[u64] {
        &self.states
    }

    pub fn state(&self, number: usize) -> &[u64] {
        &self.states[number * self.words..][..self.words]
    }

    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<u32> {
        match &self.index {
            Index::Direct(numbers) => numbers[state[0] as usize].checked_sub(1),
            Index::Hashed(numbers) => {
                numbers.find(hash(state), |number| self.state(*number as usize) == state).copied()
            }
        }
    }

    /// Makes room for `more` states, within the limits.
    pub fn reserve(&mut self, more: usize, meter: &Meter) -> Result<()> {
        if self.states.len() + more * self.words >= u32::MAX as usize / 2 * self.words {
            return Err(Problem::new(Code::StateLimit, "the search reached the most states that can be numbered"));
        }
        if let Index::Hashed(numbers) = &self.index
            && numbers.len() + more > numbers.capacity()
        {
            meter.reserve(numbers.allocation_size() * 2)?;
        }
        meter.grow(&mut self.states, more * self.words)
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, state: &[u64]) -> (u32, bool) {
        let Self { words, states, index } = self;
        let number = if *words == 1 { states.len() } else { states.len() / *words } as u32;
        let stored = |number: &u32| &states[*number as usize * *words..][..*words];
        match index {
            Index::Direct(numbers) => match &mut numbers[state[0] as usize] {
                entry @ 0 => *entry = number + 1,
                entry => return (*entry - 1, false),
            },
            Index::Hashed(numbers) => {
                match numbers.entry(hash(state), |other| stored(other).iter().eq(state), |other| hash(stored(other))) {
                    Entry::Occupied(entry) => return (*entry.get(), false),
                    Entry::Vacant(entry) => drop(entry.insert(number)),
                }
            }
        }
        state.iter().for_each(|word| states.push(*word));
        (number, true)
    }
}
