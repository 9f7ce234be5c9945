//! The packed state while a move changes it.

use std::ops::Range;

use smallvec::SmallVec;

use super::Lowering;
use super::ir::{Id, Interval, Join, ZERO};
use crate::engine::puzzle::{Bank, Field, GroupSlot, Layout, Puzzle, TileSlot, VarSlot};
use crate::language::eval::{Domain, VarDomain};

/// A position in `Environment::stored`.
pub(super) type BankId = usize;

/// A bank of fields. Its words are those of the state being expanded plus `changes`, with `pending` written over them.
/// A field that is written and read again is so never packed in between.
#[derive(Clone, PartialEq)]
pub(super) struct StoredBank {
    pub layout: Bank,
    /// Of the value of a field.
    pub range: Interval,
    /// Empty if there are none.
    pub changes: SmallVec<[Id; 2]>,
    /// A position and its value. The positions are known to differ.
    pub pending: SmallVec<[(Id, Id); 2]>,
}

/// Which bank holds each part of the state. What is not compiled has none.
pub(super) struct BankIds {
    pub groups: Vec<Option<BankId>>,
    pub budgets: Vec<BankId>,
    /// A set has one for each word. A list has those of its `ListSlot`: the lengths, then the leaves.
    pub vars: Vec<Range<BankId>>,
    pub tiles: Option<BankId>,
}

impl BankIds {
    pub fn new(puzzle: &Puzzle, layout: &Layout) -> (Self, Vec<StoredBank>) {
        let mut ids = Self { groups: Vec::new(), budgets: Vec::new(), vars: Vec::new(), tiles: None };
        let mut banks = Vec::new();
        let cells = puzzle.instance.board().map_or(0, |board| board.frame.cells() as u64);
        for slot in &layout.groups {
            match slot {
                GroupSlot::Packed { bank, may_be_absent } => {
                    ids.groups.push(Some(banks.len()));
                    banks.push(StoredBank::new(*bank, cells - 1 + u64::from(*may_be_absent)));
                }
                GroupSlot::Fixed(_) => ids.groups.push(None),
            }
        }
        for (field, cap) in layout.budgets.iter().zip(&puzzle.schema.caps) {
            ids.budgets.push(banks.len());
            banks.push(StoredBank::of_field(*field, *cap as u64));
        }
        for (var, slot) in layout.vars.iter().enumerate() {
            let first = banks.len();
            banks.extend(banks_of_var(slot, &puzzle.schema.vars[var], &layout.domains[var]));
            ids.vars.push(first..banks.len());
        }
        if let TileSlot::Packed { bank, domain, .. } = &layout.tiles {
            ids.tiles = Some(banks.len());
            banks.push(StoredBank::new(*bank, domain.len() - 1));
        }
        (ids, banks)
    }
}

fn banks_of_var(slot: &VarSlot, shape: &VarDomain, domain: &Domain) -> Vec<StoredBank> {
    let last_code = domain.len().saturating_sub(1);
    match slot {
        VarSlot::One(field) => vec![StoredBank::of_field(*field, last_code)],
        VarSlot::List(list) => {
            let lengths = list.lengths.iter().zip(&shape.lists);
            let lengths = lengths.map(|(bank, lengths)| StoredBank::new(*bank, (lengths.most - lengths.least) as u64));
            let leaf = |bank: &Bank| StoredBank::new(*bank, if shape.is_set { bank.first.most() } else { last_code });
            lengths.chain(list.leaves.iter().map(leaf)).collect()
        }
        VarSlot::Set(bank) => {
            let word = |first: usize| Field { bits: (bank.len - first).min(64) as u32, ..bank.field(first) };
            (0..bank.len).step_by(64).map(word).map(|field| StoredBank::of_field(field, field.most())).collect()
        }
        VarSlot::Interned(_) => Vec::new(),
    }
}

impl StoredBank {
    /// `most` is the greatest value of a field.
    fn new(layout: Bank, most: u64) -> Self {
        let range = i64::try_from(most).map_or(Interval::ANY, |most| Interval::new(0, most));
        Self { layout, range, changes: SmallVec::new(), pending: SmallVec::new() }
    }

    fn of_field(field: Field, most: u64) -> Self {
        Self::new(Bank { first: field, len: 1, per_word: 1 }, most)
    }

    /// The same bank with these changes, and nothing pending.
    pub fn with_changes(&self, changes: SmallVec<[Id; 2]>) -> Self {
        Self { changes, pending: SmallVec::new(), ..*self }
    }

    pub fn is_untouched(&self) -> bool {
        self.changes.is_empty() && self.pending.is_empty()
    }
}

impl Lowering<'_> {
    /// A word of the state being expanded.
    fn parent_word(&mut self, index: usize) -> Id {
        self.ir.word(index as i64, self.layout.words)
    }

    /// The words that hold the bank, without `pending`. Their other bits mean nothing.
    pub(super) fn base_words(&mut self, stored: &StoredBank) -> Vec<Id> {
        let mut words = Vec::new();
        for offset in 0..stored.layout.words() {
            let parent = self.parent_word(stored.layout.first.word + offset);
            words.push(self.ir.add(parent, stored.changes.get(offset).copied().unwrap_or(ZERO)));
        }
        words
    }

    /// Which of a bank's words holds the field at `position`, and where in it.
    pub(super) fn locate(&mut self, layout: Bank, position: Id) -> (Id, Id) {
        let (offset, in_word) =
            if layout.words() > 1 { self.ir.div_mod_by(position, layout.per_word as i64) } else { (ZERO, position) };
        let shift = self.ir.multiply(in_word, i64::from(layout.first.bits));
        (offset, self.ir.add(shift, i64::from(layout.first.shift)))
    }

    /// A field, without `pending`.
    fn read_base(&mut self, stored: &StoredBank, position: Id) -> Id {
        let Bank { first, len, .. } = stored.layout;
        let (offset, shift) = self.locate(stored.layout, position);
        if !stored.changes.is_empty() {
            let words = self.base_words(stored);
            let word = self.ir.select_among(&words, offset);
            let field = self.ir.field(word, shift, first.bits);
            return self.ir.here_in(field, stored.range);
        }
        let index = self.ir.add(offset, first.word as i64);
        let word = self.ir.word(index, self.layout.words);
        let top_shift = i64::from(self.layout.bits) - i64::from(first.bits);
        let is_topmost = self.layout.words == 1 && first.bits > 0 && self.ir.value(shift) == Some(top_shift);
        let field = if is_topmost { self.ir.shift_right(word, shift) } else { self.ir.field(word, shift, first.bits) };
        let is_always_a_field = self.ir.clamped(position, len) == position;
        if is_always_a_field { self.ir.always_in(field, stored.range) } else { self.ir.here_in(field, stored.range) }
    }

    fn read_from(&mut self, stored: &StoredBank, position: Id) -> Id {
        let mut value = self.read_base(stored, position);
        for (written, new) in &stored.pending {
            let is_it = self.ir.equal(position, *written);
            value = self.ir.select(is_it, *new, value);
        }
        value
    }

    pub(super) fn read(&mut self, bank: BankId, position: Id) -> Id {
        self.read_from(&self.env.stored[bank].clone(), position)
    }

    /// The caller has made sure that `value` is in the field's range.
    pub(super) fn write(&mut self, bank: BankId, position: Id, value: Id) {
        let mut stored = self.env.stored[bank].clone();
        let value = self.ir.here_in(value, stored.range);
        let position = self.ir.value(position).map_or(position, |known| self.ir.constant(known));
        stored.pending.retain(|(written, _)| *written != position);
        if !stored.pending.iter().all(|(written, _)| self.are_apart(*written, position)) {
            stored = self.flushed(&stored);
        }
        stored.pending.push((position, value));
        self.env.stored[bank] = stored;
    }

    fn are_apart(&mut self, a: Id, b: Id) -> bool {
        self.ir.equal(a, b) == ZERO
    }

    /// The same fields, with nothing pending.
    pub(super) fn flushed(&mut self, stored: &StoredBank) -> StoredBank {
        let mut changes = stored.changes.clone();
        for (position, value) in &stored.pending {
            let old = self.read_base(stored, *position);
            let (offset, shift) = self.locate(stored.layout, *position);
            let difference = self.ir.subtract(*value, old);
            let change = self.ir.shift_left(difference, shift);
            changes.resize(stored.layout.words(), ZERO);
            for (own, sum) in changes.iter_mut().enumerate() {
                let is_it = self.ir.equal(offset, own as i64);
                let part = self.ir.select(is_it, change, ZERO);
                *sum = self.ir.add(*sum, part);
            }
        }
        stored.with_changes(changes)
    }

    /// A change for every word, with nothing pending.
    pub(super) fn all_changes(&mut self, stored: &StoredBank) -> Vec<Id> {
        let mut changes = self.flushed(stored).changes.into_vec();
        changes.resize(stored.layout.words(), ZERO);
        changes
    }

    /// The bank that is `versions[i]` when coming from the join's edge `i`.
    pub(super) fn merged_bank(&mut self, join: &Join, versions: Vec<&StoredBank>) -> StoredBank {
        let first = versions[0];
        if versions.iter().all(|other| *other == first) {
            return first.clone();
        }
        let pending = self.pending_after_join(&versions);
        let here = self.ir.at;
        let mut rows = Vec::new();
        for (edge, stored) in join.edges.iter().zip(&versions) {
            self.ir.at = *edge;
            rows.push(match &pending {
                Some(positions) => positions.iter().map(|position| self.read_from(stored, *position)).collect(),
                None => self.all_changes(stored),
            });
        }
        self.ir.at = here;
        let phis = self.ir.phis(join, &rows);
        match pending {
            Some(positions) => StoredBank { pending: positions.into_iter().zip(phis).collect(), ..first.clone() },
            None => first.with_changes(phis.into()),
        }
    }

    /// The positions that are pending in any version, if they can stay so.
    fn pending_after_join(&mut self, versions: &[&StoredBank]) -> Option<Vec<Id>> {
        let first = versions[0];
        let pending = versions.iter().flat_map(|stored| &stored.pending);
        let mut positions: Vec<Id> = pending.map(|(position, _)| *position).collect();
        positions.sort_unstable();
        positions.dedup();
        let are_few = positions.len() <= 2 || first.layout.len <= 4;
        if !are_few || versions.iter().any(|other| other.changes != first.changes) {
            return None;
        }
        for (count, position) in positions.iter().enumerate() {
            let earlier = &positions[..count];
            if !self.ir.is_available(*position) || !earlier.iter().all(|other| self.are_apart(*position, *other)) {
                return None;
            }
        }
        Some(positions)
    }

    /// The words of the state as it is now.
    pub(super) fn packed_state(&mut self) -> Vec<Id> {
        let mut changes = vec![ZERO; self.layout.words];
        for stored in self.env.stored.clone() {
            for (sum, change) in changes[stored.layout.first.word..].iter_mut().zip(self.flushed(&stored).changes) {
                *sum = self.ir.add(*sum, change);
            }
        }
        let mut words = Vec::new();
        for (index, change) in changes.into_iter().enumerate() {
            let parent = self.parent_word(index);
            words.push(self.ir.add(parent, change));
        }
        words
    }

    /// Writes the fields from position `start` on, by clearing them all at once.
    pub(super) fn replace_fields(&mut self, bank: BankId, start: usize, values: &[Id]) {
        let positions = start..start + values.len();
        let replaced: Vec<Id> = positions.clone().map(|position| self.ir.constant(position as i64)).collect();
        let mut stored = self.env.stored[bank].clone();
        stored.pending.retain(|(written, _)| !replaced.contains(written));
        let stored = self.flushed(&stored);
        let first_word = stored.layout.first.word;
        let fields: Vec<Field> = positions.map(|position| stored.layout.field(position)).collect();

        let mut words = self.base_words(&stored);
        let mut cleared = vec![0; words.len()];
        for field in &fields {
            cleared[field.word - first_word] |= field.mask();
        }
        for (word, cleared) in words.iter_mut().zip(cleared) {
            *word = self.ir.and(*word, !cleared as i64);
        }
        for (field, value) in fields.iter().zip(values) {
            let shifted = self.ir.shift_left(*value, i64::from(field.shift));
            let word = &mut words[field.word - first_word];
            *word = self.ir.or(*word, shifted);
        }

        let mut changes = SmallVec::new();
        for (offset, word) in words.into_iter().enumerate() {
            let parent = self.parent_word(first_word + offset);
            changes.push(self.ir.subtract(word, parent));
        }
        self.env.stored[bank] = stored.with_changes(changes);
    }
}
