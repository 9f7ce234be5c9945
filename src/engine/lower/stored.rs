//! The packed state while a move changes it.

use std::ops::Range;

use smallvec::SmallVec;

use super::Lowering;
use super::ir::{ANY, Id, Join, ZERO};
use crate::engine::puzzle::{Bank, Field, GroupSlot, Layout, Puzzle, TileSlot, VarSlot};

/// A bank of fields. Its words are those of the state being expanded plus `changes`, with `pending` written over them.
/// A field that is written and read again is so never packed in between.
#[derive(Clone, PartialEq)]
pub(super) struct Stored {
    pub bank: Bank,
    /// The greatest value of a field, or -1 for any of 64 bits.
    most: i64,
    /// Empty if there are none.
    pub changes: SmallVec<[Id; 2]>,
    /// A position and its value. The positions are known to differ.
    pub pending: SmallVec<[(Id, Id); 2]>,
}

/// Which of `Moment::stored` holds each part of the state. What is not compiled has none.
pub(super) struct Slots {
    pub groups: Vec<Option<usize>>,
    pub budgets: Vec<usize>,
    /// A set has one for each word.
    pub vars: Vec<Range<usize>>,
    pub tiles: Option<usize>,
}

impl Slots {
    pub fn new(puzzle: &Puzzle, layout: &Layout) -> (Self, Vec<Stored>) {
        let mut stored = Vec::new();
        let mut add = |bank: Bank, most: u64| {
            stored.push(Stored {
                bank,
                most: i64::try_from(most).unwrap_or(-1),
                changes: SmallVec::new(),
                pending: SmallVec::new(),
            });
            stored.len() - 1
        };
        let lone = |first: Field| Bank { first, len: 1, per_word: 1 };
        let cells = puzzle.instance.board().map_or(0, |board| board.frame.cells() as u64);
        let groups = layout.groups.iter().map(|slot| match slot {
            GroupSlot::Packed { bank, may_be_absent } => Some(add(*bank, cells - 1 + u64::from(*may_be_absent))),
            GroupSlot::Fixed(_) => None,
        });
        let groups = groups.collect();
        let budgets =
            layout.budgets.iter().zip(&puzzle.schema.caps).map(|(field, cap)| add(lone(*field), *cap as u64)).collect();
        let vars = layout.vars.iter().zip(&layout.domains).map(|(slot, domain)| {
            let most = domain.len().saturating_sub(1);
            let slots: Vec<usize> = match slot {
                VarSlot::One(field) => vec![add(lone(*field), most)],
                VarSlot::List(bank) => vec![add(*bank, most)],
                VarSlot::Set(bank) => {
                    let words = (0..bank.len)
                        .step_by(64)
                        .map(|first| Field { bits: (bank.len - first).min(64) as u32, ..bank.field(first) });
                    words.map(|field| add(lone(field), field.most())).collect()
                }
                VarSlot::Interned(_) => Vec::new(),
            };
            slots.first().map_or(0..0, |first| *first..first + slots.len())
        });
        let vars = vars.collect();
        let tiles = if let TileSlot::Packed { bank, domain, .. } = &layout.tiles {
            Some(add(*bank, domain.len() - 1))
        } else {
            None
        };
        (Self { groups, budgets, vars, tiles }, stored)
    }
}

impl Stored {
    pub fn range(&self) -> super::ir::Range {
        if self.most < 0 { ANY } else { (0, self.most) }
    }

    pub fn is_untouched(&self) -> bool {
        self.changes.is_empty() && self.pending.is_empty()
    }
}

impl Lowering<'_> {
    /// The words that hold the bank, without `pending`. Their other bits mean nothing.
    pub(super) fn base_words(&mut self, stored: &Stored) -> Vec<Id> {
        let word = |offset: usize| {
            let parent = self.ir.word((stored.bank.first.word + offset) as i64, self.layout.words);
            self.ir.add(parent, stored.changes.get(offset).copied().unwrap_or(ZERO))
        };
        (0..stored.bank.words()).map(word).collect()
    }

    /// Which of a bank's words holds the field at `position`, and where in it.
    pub(super) fn locate(&mut self, bank: Bank, position: Id) -> (Id, Id) {
        let (word, place) =
            if bank.words() > 1 { self.divide_by(position, bank.per_word as i64) } else { (ZERO, position) };
        let shift = self.ir.multiply(place, i64::from(bank.first.bits));
        (word, self.ir.add(shift, i64::from(bank.first.shift)))
    }

    pub(super) fn word_at(&mut self, words: &[Id], offset: Id) -> Id {
        let pick = |chosen: Id, (own, word): (usize, &Id)| {
            let is_it = self.ir.equal(offset, own as i64);
            self.ir.select(is_it, *word, chosen)
        };
        words.iter().enumerate().skip(1).fold(words.first().copied().unwrap_or(ZERO), pick)
    }

    fn read_base(&mut self, stored: &Stored, position: Id) -> Id {
        let (offset, shift) = self.locate(stored.bank, position);
        let word = if stored.changes.is_empty() {
            let index = self.ir.add(offset, stored.bank.first.word as i64);
            self.ir.word(index, self.layout.words)
        } else {
            let words = self.base_words(stored);
            self.word_at(&words, offset)
        };
        let is_topmost = stored.changes.is_empty()
            && self.ir.value(shift) == Some(i64::from(self.layout.bits) - i64::from(stored.bank.first.bits))
            && self.layout.words == 1;
        let field = if is_topmost && stored.bank.first.bits > 0 {
            self.ir.shift_right(word, shift)
        } else {
            self.ir.field(word, shift, stored.bank.first.bits)
        };
        let is_always_valid =
            stored.changes.is_empty() && self.ir.clamped(position, stored.bank.len as i64 - 1) == position;
        if is_always_valid { self.ir.always_in(field, stored.range()) } else { self.ir.here_in(field, stored.range()) }
    }

    pub(super) fn read_from(&mut self, stored: &Stored, position: Id) -> Id {
        let mut value = self.read_base(stored, position);
        for (written, new) in &stored.pending {
            let is_it = self.ir.equal(position, *written);
            value = self.ir.select(is_it, *new, value);
        }
        value
    }

    pub(super) fn read(&mut self, slot: usize, position: Id) -> Id {
        self.read_from(&self.now.stored[slot].clone(), position)
    }

    /// The caller has made sure that `value` is in the field's range.
    pub(super) fn write(&mut self, slot: usize, position: Id, value: Id) {
        let mut stored = self.now.stored[slot].clone();
        let value = self.ir.here_in(value, stored.range());
        let position = self.ir.value(position).map_or(position, |known| self.ir.constant(known));
        stored.pending.retain(|entry| entry.0 != position);
        if !stored.pending.iter().all(|entry| self.are_apart(entry.0, position)) {
            stored = self.flushed(&stored);
        }
        stored.pending.push((position, value));
        self.now.stored[slot] = stored;
    }

    pub(super) fn are_apart(&mut self, a: Id, b: Id) -> bool {
        self.ir.equal(a, b) == ZERO
    }

    /// The same fields, with nothing pending.
    pub(super) fn flushed(&mut self, stored: &Stored) -> Stored {
        let mut changes = stored.changes.clone();
        for (position, value) in &stored.pending {
            let (old, (offset, shift)) = (self.read_base(stored, *position), self.locate(stored.bank, *position));
            let difference = self.ir.subtract(*value, old);
            let change = self.ir.shift_left(difference, shift);
            changes.resize(stored.bank.words(), ZERO);
            for (own, sum) in changes.iter_mut().enumerate() {
                let is_it = self.ir.equal(offset, own as i64);
                let part = self.ir.select(is_it, change, ZERO);
                *sum = self.ir.add(*sum, part);
            }
        }
        Stored { changes, pending: SmallVec::new(), ..*stored }
    }

    /// A change for every word, with nothing pending.
    pub(super) fn all_changes(&mut self, stored: &Stored) -> SmallVec<[Id; 2]> {
        let mut changes = self.flushed(stored).changes;
        changes.resize(stored.bank.words(), ZERO);
        changes
    }

    pub(super) fn merged_stored(&mut self, join: &Join, versions: Vec<&Stored>) -> Stored {
        let first = versions[0];
        if versions.iter().all(|other| *other == first) {
            return first.clone();
        }
        let mut positions: Vec<Id> = versions.iter().flat_map(|stored| &stored.pending).map(|entry| entry.0).collect();
        positions.sort_unstable();
        positions.dedup();
        let stays_pending = versions.iter().all(|other| other.changes == first.changes)
            && (positions.len() <= 2 || first.bank.len <= 4)
            && positions.iter().enumerate().all(|(count, a)| {
                self.ir.is_available(*a) && positions[..count].iter().all(|b| self.are_apart(*a, *b))
            });
        let here = self.ir.at;
        let mut parts: Vec<Vec<Id>> = Vec::new();
        for (edge, stored) in join.edges.iter().zip(&versions) {
            self.ir.at = *edge;
            parts.push(if stays_pending {
                positions.iter().map(|position| self.read_from(stored, *position)).collect()
            } else {
                self.all_changes(stored).to_vec()
            });
        }
        self.ir.at = here;
        let phis =
            (0..parts[0].len()).map(|part| self.ir.phi(join, &parts.iter().map(|own| own[part]).collect::<Vec<Id>>()));
        match stays_pending {
            true => Stored { pending: positions.into_iter().zip(phis).collect(), ..first.clone() },
            false => Stored { changes: phis.collect(), pending: SmallVec::new(), ..*first },
        }
    }

    /// The words of the state as it is now.
    pub(super) fn packed_state(&mut self) -> Vec<Id> {
        let count = self.layout.words;
        let mut changes = vec![ZERO; count];
        for stored in self.now.stored.clone() {
            for (sum, change) in changes[stored.bank.first.word..].iter_mut().zip(self.flushed(&stored).changes) {
                *sum = self.ir.add(*sum, change);
            }
        }
        let word = |(index, change): (usize, Id)| {
            let parent = self.ir.word(index as i64, count);
            self.ir.add(parent, change)
        };
        changes.into_iter().enumerate().map(word).collect()
    }

    /// Writes many fields at known positions, by clearing them all at once.
    pub(super) fn replace_fields(&mut self, slot: usize, positions: &[Id], values: &[Id]) {
        let mut stored = self.now.stored[slot].clone();
        stored.pending.retain(|entry| !positions.contains(&entry.0));
        let stored = self.flushed(&stored);
        let (mut words, mut cleared) = (self.base_words(&stored), vec![0; stored.bank.words()]);
        let field = |this: &Self, position: &Id| {
            stored.bank.field(this.ir.value(*position).expect("the position is known") as usize)
        };
        positions
            .iter()
            .map(|position| field(self, position))
            .for_each(|field| cleared[field.word - stored.bank.first.word] |= field.mask());
        words.iter_mut().zip(cleared).for_each(|(word, cleared)| *word = self.ir.and(*word, !cleared as i64));
        for (position, value) in positions.iter().zip(values) {
            let field = field(self, position);
            let (word, shifted) =
                (&mut words[field.word - stored.bank.first.word], self.ir.shift_left(*value, i64::from(field.shift)));
            *word = self.ir.or(*word, shifted);
        }
        let parents = self.base_words(&Stored { changes: SmallVec::new(), ..stored.clone() });
        self.now.stored[slot].changes =
            words.into_iter().zip(parents).map(|(word, parent)| self.ir.subtract(word, parent)).collect();
        self.now.stored[slot].pending.clear();
    }
}
