//! Which piece covers a cell. A bank of pieces of one cell each is searched in all its fields at once.

use super::Lowering;
use super::ir::{FALSE, Id, Interval, Lowered, TRUE, Table, UnaryOp, ZERO};
use super::items::MOST_ITEMS;
use super::stored::{BankId, StoredBank};
use super::symbol::{Symbol, SymbolicCell};
use crate::engine::puzzle::GroupSlot;

/// A group, and a position in it.
pub(super) type Member = (usize, Id);

impl Lowering<'_> {
    /// `only`, or every group.
    pub(super) fn groups(&self, only: Option<usize>) -> std::ops::Range<usize> {
        only.map_or(0..self.puzzle.schema.groups.len(), |only| only..only + 1)
    }

    /// Whether a piece of `only`, or of any group, covers the cell. It means nothing for an index off the board.
    pub(super) fn is_taken(&mut self, index: Id, only: Option<usize>, except: Option<Member>) -> Lowered<Id> {
        if self.uses_masks() {
            let taken = self.taken_mask(only, except);
            return Ok(self.ir.field(taken, index, 1));
        }
        let mut taken = FALSE;
        for group in self.groups(only) {
            let except = except.and_then(|(own, member)| (own == group).then_some(member));
            let covers = self.group_covers(group, index, except)?;
            taken = self.ir.or(taken, covers);
        }
        Ok(taken)
    }

    fn group_covers(&mut self, group: usize, index: Id, except: Option<Id>) -> Lowered<Id> {
        let count = self.piece_kinds(group).len();
        if let GroupSlot::Fixed(cells) = &self.layout.groups[group]
            && except.is_none()
            && count > 2
        {
            let table = self.ir.table(self.covered_cells(group, cells));
            return Ok(self.ir.load(table, index, Interval::BOOL));
        }
        if let Some(bank) = self.banks.groups[group]
            && self.are_single_cells(group)
            && count > 2 + usize::from(except.is_some())
        {
            return Ok(self.bank_holds(&self.env.stored[bank].clone(), index, except));
        }
        if count > MOST_ITEMS {
            return self.ir.bail();
        }
        let mut taken = FALSE;
        for member in 0..count {
            let member = self.ir.constant(member as i64);
            let is_other = self.is_other(member, except);
            if is_other != FALSE {
                let covers = self.piece_covers(group, member, index)?;
                let counts = self.ir.and(is_other, covers);
                taken = self.ir.or(taken, counts);
            }
        }
        Ok(taken)
    }

    fn is_other(&mut self, member: Id, except: Option<Id>) -> Id {
        except.map_or(TRUE, |except| self.ir.unequal(member, except))
    }

    /// For each cell, whether a piece covers it when the group stands at `firsts`.
    fn covered_cells(&self, group: usize, firsts: &[u32]) -> Table {
        let mut covered = vec![0; self.frame.cells()];
        for (piece, first) in self.piece_kinds(group).iter().zip(firsts) {
            for cell in piece.cells_at(self.frame, self.frame.point(*first as usize)).flatten() {
                covered[cell] = 1;
            }
        }
        Table::Bytes(covered)
    }

    pub(super) fn piece_covers(&mut self, group: usize, member: Id, index: Id) -> Lowered<Id> {
        if self.are_single_cells(group) {
            let position = self.position(group, member);
            return Ok(self.ir.equal(position, index));
        }
        if self.uses_masks() {
            let mask = self.piece_mask(group, member);
            return Ok(self.ir.field(mask, index, 1));
        }
        let first = self.first_cell(group, member);
        let mut covers = FALSE;
        for cell in self.shape_at(group, member, first)? {
            let is_it = self.ir.equal(cell.index, index);
            covers = self.ir.or(covers, is_it);
        }
        Ok(self.ir.and(first.inside, covers))
    }

    /// For each of the bank's words, leaving out what is pending, the top bit of each field that holds `value`.
    fn matching_fields(&mut self, stored: &StoredBank, value: Id) -> Vec<Id> {
        let layout = stored.layout;
        let mut flags = Vec::new();
        for (offset, word) in self.base_words(stored).into_iter().enumerate() {
            let positions = offset * layout.per_word..layout.len.min((offset + 1) * layout.per_word);
            let ones: u64 = positions.fold(0, |ones, position| ones | 1 << layout.field(position).shift);
            let tops = ones << layout.first.bits.saturating_sub(1);
            let spread = self.ir.multiply(value, ones as i64);
            let differences = self.ir.xor(word, spread);
            // Adding all ones below a field's top carries into it, unless the field is 0 there.
            let low = self.ir.and(differences, (tops - ones) as i64);
            let carried = self.ir.add(low, (tops - ones) as i64);
            let nonzero = self.ir.or(carried, differences);
            let zero = self.ir.xor(nonzero, -1);
            flags.push(self.ir.and(zero, tops as i64));
        }
        flags
    }

    fn bank_holds(&mut self, stored: &StoredBank, value: Id, except: Option<Id>) -> Id {
        if stored.layout.first.bits == 0 {
            return TRUE;
        }
        let mut flags = self.matching_fields(stored, value);
        let mut stale: Vec<Id> = stored.pending.iter().map(|(member, _)| *member).chain(except).collect();
        stale.dedup();
        for member in stale {
            self.clear_flag(stored, &mut flags, member);
        }
        let any = self.ir.any(flags);
        let mut holds = self.ir.unequal(any, 0);
        for (member, position) in &stored.pending {
            let is_other = self.is_other(*member, except);
            let is_there = self.ir.equal(*position, value);
            let counts = self.ir.and(is_other, is_there);
            holds = self.ir.or(holds, counts);
        }
        holds
    }

    /// Takes one field out of `matching_fields`.
    fn clear_flag(&mut self, stored: &StoredBank, flags: &mut [Id], member: Id) {
        let (offset, shift) = self.locate(stored.layout, member);
        let top = self.ir.shift_left(1i64 << (stored.layout.first.bits - 1), shift);
        for (own, word) in flags.iter_mut().enumerate() {
            let is_it = self.ir.equal(offset, own as i64);
            let cleared = self.ir.select(is_it, top, 0);
            let kept = self.ir.xor(cleared, -1);
            *word = self.ir.and(*word, kept);
        }
    }

    /// `group[cell]`.
    pub(super) fn piece_at(&mut self, pieces: &Symbol, cell: SymbolicCell) -> Lowered<Symbol> {
        self.missing_unless(cell.inside)?;
        if let Symbol::Group(group) = *pieces
            && let Some(bank) = self.banks.groups[group]
            && self.env.stored[bank].layout.first.bits > 0
            && self.are_single_cells(group)
        {
            return Ok(Symbol::Piece(group, self.first_field_holding(bank, cell.index)?));
        }
        self.first_piece_where(pieces, true, |this, (group, member)| this.piece_covers(group, member, cell.index))
    }

    /// Its position, or missing.
    fn first_field_holding(&mut self, bank: BankId, value: Id) -> Lowered<Id> {
        let stored = self.flushed(&self.env.stored[bank].clone());
        let layout = stored.layout;
        let mut any = ZERO;
        let mut first = ZERO;
        for (offset, flags) in self.matching_fields(&stored, value).into_iter().enumerate().rev() {
            let top = self.ir.unary(UnaryOp::TrailingZeros, flags);
            let shift = self.ir.subtract(top, i64::from(layout.first.shift));
            let (in_word, _) = self.ir.div_mod_by(shift, layout.first.bits.into());
            let position = self.ir.add(in_word, (offset * layout.per_word) as i64);
            let is_here = self.ir.unequal(flags, 0);
            first = self.ir.select(is_here, position, first);
            any = self.ir.or(any, flags);
        }
        let is_found = self.ir.unequal(any, 0);
        self.missing_unless(is_found)?;
        Ok(self.ir.here_in(first, Interval::indices(layout.len)))
    }
}
