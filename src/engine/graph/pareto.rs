//! The visited set that keeps, for each rest-of-state, only the budgets that no other state dominates.

use smallvec::SmallVec;

use super::dominance::Amount;
use super::table::CACHED_BYTES;
use super::visited::{BLOCK, StateSet};
use super::{Numbering, Shape, VisitedSet};
use crate::diagnostic::Result;
use crate::meter::Meter;
use crate::platform::{prefetch, zeroed};

/// A table with a slot for every rest-of-state has at most this many bits in an index.
const MOST_DIRECT_BITS: u32 = 24;
/// It is made once one in this many of its slots would be used, since clearing it would dwarf a small search.
const SLOTS_A_REST: usize = 256;

pub(super) fn pareto_fronts(shape: Shape, budgets: &[u64]) -> Box<dyn VisitedSet> {
    let budgets = Budgets::new(shape, budgets);
    match (shape.words, budgets.mask < ParetoFronts::<u32, true>::LONG - 1) {
        (1, true) => Box::new(ParetoFronts::<u32, true>::new(shape, budgets)),
        (1, false) => Box::new(ParetoFronts::<u64, true>::new(shape, budgets)),
        _ => Box::new(ParetoFronts::<u64, false>::new(shape, budgets)),
    }
}

/// Where the budgets lie in a state's first word.
#[derive(Clone, Copy)]
struct Budgets {
    count: usize,
    mask: u64,
    /// The bit just above each.
    borders: u64,
    /// Those below every other field, which a rest-of-state leaves out so that it can index a small table.
    low_bits: u32,
}

impl Budgets {
    fn new(shape: Shape, budgets: &[u64]) -> Self {
        let mask = budgets.iter().fold(0, |all, budget| all | budget);
        let borders = budgets.iter().fold(0, |all, budget| all | (budget << 1 & !budget));
        let low_bits = if shape.words == 1 { mask.trailing_ones().min(63) } else { 0 };
        Self { count: budgets.len(), mask, borders, low_bits }
    }

    /// No budget is less if subtracting borrows across no border.
    #[inline]
    fn dominates(self, richer: u64, poorer: u64) -> bool {
        let (difference, is_less) = richer.overflowing_sub(poorer);
        !is_less & ((richer ^ poorer ^ difference) & self.borders == 0)
    }

    /// Where `amounts` belongs in `front`, unless it is dominated.
    fn place(self, front: &[u64], amounts: u64) -> Option<usize> {
        let place = front.partition_point(|other| *other < amounts);
        // With two budgets, more of one means less of the other along a front, so only the next can dominate.
        let rivals = if self.count <= 2 { 1 } else { front.len() };
        (!front[place..].iter().take(rivals).any(|other| self.dominates(*other, amounts))).then_some(place)
    }

    /// `work` on a state without its budgets.
    #[inline]
    fn with_rest<T>(self, state: &[u64], work: impl FnOnce(&[u64]) -> T) -> T {
        let first = (state[0] & !self.mask) >> self.low_bits;
        match state {
            [_] => work(&[first]),
            [_, second] => work(&[first, *second]),
            _ => work(&[first].iter().chain(&state[1..]).copied().collect::<SmallVec<[u64; 8]>>()),
        }
    }
}

/// A front of one state, as most are, lies in its slot.
struct ParetoFronts<S, const ONE_WORD: bool> {
    words: usize,
    budgets: Budgets,
    /// The slots of the rests that are small numbers, and then of those in `numbered`. One holds 0 for an empty front, one
    /// more than the budget bits of its only state, or `LONG` plus a position in `long_fronts`.
    slots: Vec<S>,
    /// How many rests are their own index.
    direct: usize,
    /// What `direct` becomes, if there are enough rests.
    possible_direct: usize,
    numbered: Numbering,
    /// The budget bits of their states, ascending.
    long_fronts: Vec<SmallVec<[u64; 2]>>,
    evicted: bool,
}

impl<S: Amount, const ONE_WORD: bool> ParetoFronts<S, ONE_WORD> {
    const LONG: u64 = 1 << (8 * size_of::<S>() - 1);

    fn new(shape: Shape, budgets: Budgets) -> Self {
        let index_bits = shape.bits - budgets.low_bits - 64 * (shape.words as u32 - 1);
        Self {
            words: shape.words,
            budgets,
            slots: Vec::new(),
            direct: 0,
            possible_direct: if shape.words <= 2 && index_bits <= MOST_DIRECT_BITS { 1 << index_bits } else { 0 },
            numbered: hashed_numbering(shape.words),
            long_fronts: Vec::new(),
            evicted: false,
        }
    }

    /// Budgets that all but fill the first word leave the rest of a small state to the second.
    #[inline]
    fn direct_index(&self, state: &[u64]) -> Option<usize> {
        let first = state[0] & !self.budgets.mask;
        let index = match state {
            [_] => first >> self.budgets.low_bits,
            [_, second] if first == 0 => *second,
            _ => return None,
        };
        (index < self.direct as u64).then_some(index as usize)
    }

    #[inline(always)]
    fn slot(&self, state: &[u64]) -> u64 {
        match self.direct_index(state) {
            Some(index) => self.slots[index].into(),
            None => self.numbered_slot(state),
        }
    }

    #[inline(never)]
    fn numbered_slot(&self, state: &[u64]) -> u64 {
        let number = self.budgets.with_rest(state, |rest| self.numbered.find(rest));
        number.map_or(0, |number| self.slots[self.direct + number as usize].into())
    }

    #[inline(never)]
    fn numbered_index(&mut self, state: &[u64]) -> usize {
        let (number, is_new) = self.budgets.with_rest(state, |rest| self.numbered.insert(rest));
        if is_new {
            self.slots.push(S::default());
        }
        self.direct + number as usize
    }

    fn long_front(&self, slot: u64) -> &[u64] {
        &self.long_fronts[(slot - Self::LONG) as usize]
    }

    /// For amounts that do not simply take the slot or give way to its only state.
    fn insert_in_long_front(&mut self, index: usize, amounts: u64) -> bool {
        let mut slot = self.slots[index].into();
        if slot < Self::LONG {
            self.long_fronts.push(slot.checked_sub(1).into_iter().collect());
            slot = Self::LONG + self.long_fronts.len() as u64 - 1;
            self.slots[index] = S::narrowed(slot);
        }
        let (budgets, front) = (self.budgets, &mut self.long_fronts[(slot - Self::LONG) as usize]);
        let Some(place) = budgets.place(front, amounts) else { return false };
        let is_beaten = |other: &u64| *other < amounts && budgets.dominates(amounts, *other);
        let rivals = if budgets.count <= 2 { place.saturating_sub(1) } else { 0 };
        front.insert(place, amounts);
        if front[rivals..place].iter().any(is_beaten) {
            front.retain(|other| !is_beaten(other));
            self.evicted = true;
        }
        true
    }

    #[cold]
    fn make_direct(&mut self, count: usize) {
        let slots = std::mem::replace(&mut self.slots, zeroed(count));
        let rests = std::mem::replace(&mut self.numbered, hashed_numbering(self.words));
        self.direct = count;
        for (rest, slot) in rests.states().chunks(self.words).zip(slots) {
            let mut state = SmallVec::<[u64; 2]>::from_slice(rest);
            state[0] <<= self.budgets.low_bits;
            let index = self.direct_index(&state).unwrap_or_else(|| self.numbered_index(&state));
            self.slots[index] = slot;
        }
    }
}

/// With no direct index of its own, which would only be thrown away.
fn hashed_numbering(words: usize) -> Numbering {
    Numbering::new(Shape { words, bits: 64 * words as u32, uniform: true })
}

impl<S: Amount, const ONE_WORD: bool> StateSet for ParetoFronts<S, ONE_WORD> {
    fn words(&self) -> usize {
        if ONE_WORD { 1 } else { self.words }
    }

    #[inline(always)]
    fn covers(&self, state: &[u64]) -> bool {
        let (slot, amounts) = (self.slot(state), state[0] & self.budgets.mask);
        if slot >= Self::LONG {
            return self.budgets.place(self.long_front(slot), amounts).is_none();
        }
        (slot != 0) & self.budgets.dominates(slot.wrapping_sub(1), amounts)
    }

    #[inline(always)]
    fn insert(&mut self, state: &[u64]) -> bool {
        let index = self.direct_index(state).unwrap_or_else(|| self.numbered_index(state));
        let (slot, amounts) = (self.slots[index].into(), state[0] & self.budgets.mask);
        let (is_empty, only) = (slot == 0, slot.wrapping_sub(1));
        let is_covered = !is_empty & self.budgets.dominates(only, amounts);
        let is_settled = is_empty | is_covered | self.budgets.dominates(amounts, only);
        if (slot >= Self::LONG) | (amounts >= Self::LONG - 1) | !is_settled {
            return self.insert_in_long_front(index, amounts);
        }
        self.slots[index] = S::narrowed(std::hint::select_unpredictable(is_covered, slot, amounts + 1));
        self.evicted |= !is_empty & !is_covered;
        !is_covered
    }

    fn make_room(&mut self, meter: &Meter) -> Result<()> {
        if self.possible_direct > 0 && self.numbered.len() >= self.possible_direct / SLOTS_A_REST {
            let count = std::mem::take(&mut self.possible_direct);
            if meter.has_room_for(count * size_of::<S>()) {
                self.make_direct(count);
            }
        }
        self.numbered.reserve(BLOCK, meter)?;
        if self.direct == 0 || self.numbered.len() > 0 {
            meter.grow(&mut self.slots, BLOCK)?;
        }
        meter.grow(&mut self.long_fronts, BLOCK)
    }

    fn is_large(&self) -> bool {
        self.direct * size_of::<S>() > 32 * CACHED_BYTES
    }

    #[inline]
    fn prefetch(&self, state: &[u64]) {
        if let Some(index) = self.direct_index(state) {
            prefetch(&self.slots[index]);
        }
    }

    fn take_evictions(&mut self) -> bool {
        std::mem::take(&mut self.evicted)
    }

    #[inline]
    fn is_evicted(&self, state: &[u64]) -> bool {
        let (slot, amounts) = (self.slot(state), state[0] & self.budgets.mask);
        if slot >= Self::LONG {
            self.long_front(slot).binary_search(&amounts).is_err()
        } else {
            slot != amounts.wrapping_add(1)
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::meter::Limits;

    #[test]
    fn a_state_is_admitted_unless_an_earlier_one_dominates_it() {
        let meter = Meter::start(Limits::default());
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        // The budgets, the bits of the rest in each word, and the bits of a state.
        let layouts: [(&[u64], &[u64], u32); 6] = [
            (&[0x3, 0xc], &[0x3f0], 10),
            (&[0x3, 0x30, 0xc0], &[0x20c], 10),
            (&[0x3, 0xc], &[0xf_0010], 20),
            (&[0x3, 0x3 << 40], &[0x3 << 42], 44),
            (&[0x3, 0x3 << 62], &[0x4, 0x20f], 74),
            (&[0x3, 0xc], &[0x10, 0x3, 0x3], 130),
        ];
        for (budgets, rest, bits) in layouts {
            let mut set = pareto_fronts(Shape { words: rest.len(), bits, uniform: true }, budgets);
            let mask: u64 = budgets.iter().sum();
            let mut earlier: Vec<Vec<u64>> = Vec::new();
            for _ in 0..400 {
                let mut state: Vec<u64> = rest.iter().map(|bits| random.random::<u64>() & bits).collect();
                state[0] |= random.random::<u64>() & mask;
                let covers = |other: &Vec<u64>| {
                    let has_same_rest = (other[0] ^ state[0]) & !mask == 0 && other[1..] == state[1..];
                    has_same_rest && budgets.iter().all(|budget| other[0] & budget >= state[0] & budget)
                };
                let mut admitted = Vec::new();
                set.admit(&state, &mut admitted, &meter).unwrap();
                set.drop_evicted(&mut admitted);
                assert_eq!(admitted.is_empty(), earlier.iter().any(covers), "{budgets:x?} {state:x?}");
                earlier.push(state);
            }
        }
    }
}
