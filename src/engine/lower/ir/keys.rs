//! Finds a key among known ones with no branch: in a table of all that it may be, or else by cuckoo hashing.

use super::{Id, Interval, IrBuilder, Table};

/// A table of every possible key is used if it is this small, or has at most so many entries for each known key.
const SMALL_TABLE: u64 = 1 << 16;
const ENTRIES_A_KEY: u64 = 16;

/// No key has these bits.
const VACANT: i64 = -1;
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
/// After this many evictions for one key, or this many failures at one size, a table is given up.
const MOST_EVICTIONS: usize = 200;
const TRIES_A_SIZE: u32 = 4;

/// Some sets of keys, of which `sets[index - first]` is searched.
pub(in crate::engine::lower) struct KeySets {
    pub index: Id,
    pub first: i64,
    /// Each key with its position. Of two equal keys the earlier counts.
    pub sets: Vec<Vec<(u64, u32)>>,
    /// Every key is below this.
    pub key_count: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine::lower) enum Wanted {
    /// 1 if the key is there, and otherwise 0.
    Membership,
    /// One more than its position, or 0.
    Number,
}

impl KeySets {
    /// Of a position plus one.
    fn numbers(&self) -> Interval {
        let last = self.sets.iter().flatten().map(|(_, position)| i64::from(*position)).max();
        Interval::new(0, last.unwrap_or(0) + 1)
    }
}

impl IrBuilder<'_> {
    /// The result means nothing for a key that is not below `sets.key_count`.
    pub fn find_key(&mut self, sets: &KeySets, key: Id, wanted: Wanted) -> Id {
        let known: usize = sets.sets.iter().map(Vec::len).sum();
        let entries = sets.key_count.saturating_mul(sets.sets.len() as u64);
        if entries <= SMALL_TABLE.max(ENTRIES_A_KEY * known as u64) {
            self.find_directly(sets, key, wanted)
        } else {
            self.find_by_hashing(sets, key, wanted)
        }
    }

    fn find_directly(&mut self, sets: &KeySets, key: Id, wanted: Wanted) -> Id {
        let (table, range) = match wanted {
            Wanted::Membership => (Table::Bytes(direct_table(sets, |_| 1)), Interval::BOOL),
            Wanted::Number => (Table::Positions(direct_table(sets, |position| position + 1)), sets.numbers()),
        };
        let table = self.table(table);
        let set = self.subtract(sets.index, sets.first);
        let start = self.multiply(set, sets.key_count as i64);
        let entry = self.add(start, key);
        self.load(table, entry, range)
    }

    fn find_by_hashing(&mut self, sets: &KeySets, key: Id, wanted: Wanted) -> Id {
        let mut slots = Slots::default();
        let layouts: Vec<SlotRun> = sets.sets.iter().map(|set| slots.add(set)).collect();
        let mut parameter = |of: fn(&SlotRun) -> i64| {
            let values: Vec<Option<i64>> = layouts.iter().map(|run| Some(of(run))).collect();
            self.lookup(sets.index, sets.first, &values)
        };
        let start = parameter(|run| run.start as i64);
        let seed = parameter(|run| run.seed as i64);
        let shift = parameter(|run| i64::from(64 - run.bits));

        let keys = self.table(Table::Ints(slots.keys));
        let [(first, is_first), (second, is_second)] = self.hashes(key, seed).map(|hash| {
            let offset = self.shift_right(hash, shift);
            let slot = self.add(start, offset);
            let stored = self.load(keys, slot, Interval::ANY);
            (slot, self.equal(stored, key))
        });
        let is_found = self.or(is_first, is_second);
        if wanted == Wanted::Membership {
            return is_found;
        }
        let numbers = self.table(Table::Positions(slots.numbers));
        let slot = self.select(is_first, first, second);
        let number = self.load(numbers, slot, sets.numbers());
        self.select(is_found, number, 0)
    }

    /// As `SlotRun::homes` works them out.
    fn hashes(&mut self, key: Id, seed: Id) -> [Id; 2] {
        let first = self.multiply(key, seed);
        let high = self.shift_right(first, 32);
        let mixed = self.xor(first, high);
        [first, self.multiply(mixed, MULTIPLIER as i64)]
    }
}

fn direct_table<T: Clone + Default>(sets: &KeySets, entry: fn(u32) -> T) -> Vec<T> {
    let mut table = vec![T::default(); sets.sets.len() * sets.key_count as usize];
    for (row, set) in table.chunks_mut(sets.key_count as usize).zip(&sets.sets) {
        for (key, position) in set.iter().rev() {
            row[*key as usize] = entry(*position);
        }
    }
    table
}

/// The hash tables of all the sets, one after another, so that the slots of one set lie close together.
#[derive(Default)]
struct Slots {
    keys: Vec<i64>,
    /// One more than each key's position.
    numbers: Vec<u32>,
}

/// The `1 << bits` slots of one set.
struct SlotRun {
    start: usize,
    bits: u32,
    seed: u64,
}

impl SlotRun {
    /// The two slots where a key may be.
    fn homes(&self, key: i64) -> [usize; 2] {
        let first = (key as u64).wrapping_mul(self.seed);
        let second = (first ^ first >> 32).wrapping_mul(MULTIPLIER);
        [first, second].map(|hash| self.start + (hash >> (64 - self.bits)) as usize)
    }
}

impl Slots {
    fn add(&mut self, set: &[(u64, u32)]) -> SlotRun {
        // Cuckoo hashing needs a table to be less than half full.
        let bits = (set.len() * 9 / 4).max(2).next_power_of_two().ilog2();
        let mut run = SlotRun { start: self.keys.len(), bits, seed: MULTIPLIER };
        let mut failures = 0;
        while !self.try_filling(&run, set) {
            failures += 1;
            run.bits = bits + failures / TRIES_A_SIZE;
            run.seed = run.seed.wrapping_mul(MULTIPLIER);
        }
        run
    }

    fn try_filling(&mut self, run: &SlotRun, set: &[(u64, u32)]) -> bool {
        self.keys.truncate(run.start);
        self.keys.resize(run.start + (1 << run.bits), VACANT);
        self.numbers.resize(self.keys.len(), 0);
        set.iter().all(|(key, position)| self.insert(run, *key as i64, position + 1))
    }

    fn insert(&mut self, run: &SlotRun, mut key: i64, mut number: u32) -> bool {
        let [mut slot, second] = run.homes(key);
        if self.keys[slot] == key || self.keys[second] == key {
            return true;
        }
        for _ in 0..MOST_EVICTIONS {
            std::mem::swap(&mut self.keys[slot], &mut key);
            std::mem::swap(&mut self.numbers[slot], &mut number);
            if key == VACANT {
                return true;
            }
            let [first, second] = run.homes(key);
            slot = if slot == first { second } else { first };
        }
        false
    }
}
