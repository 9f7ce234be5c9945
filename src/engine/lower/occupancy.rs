//! Which cells pieces cover.
//!
//! A bank of plain pieces is searched for a cell in all its fields at once. Shapes on a small board are masks of cells.

use super::Lowering;
use super::ir::{ANY, FALSE, Flow, Id, Table, Unary, ZERO};
use super::stored::Stored;
use super::symbol::{Item, Place, Symbol};
use crate::engine::puzzle::GroupSlot;
use crate::language::eval::{Board, ORTHOGONAL, PieceKind, Value, Walls};

/// A group, and a position in it.
type Member = (usize, Id);

/// In a mask of cells, the one bit that is no cell.
const NOWHERE: i64 = i64::MIN;

impl Lowering<'_> {
    pub(super) fn uses_masks(&self) -> bool {
        self.frame.cells() < 64 && self.puzzle.schema.pieces.iter().any(|piece| piece.shape.len() > 1)
    }

    /// Whether a piece of `only`, or of any group, covers the cell. It means nothing for an index off the board.
    pub(super) fn is_taken(&mut self, index: Id, only: Option<usize>, except: Option<Member>) -> Flow<Id> {
        if self.uses_masks() {
            let taken = self.taken_mask(only, except);
            return Ok(self.ir.field(taken, index, 1));
        }
        let mut taken = FALSE;
        for group in (0..self.puzzle.schema.groups.len()).filter(|group| only.is_none_or(|only| only == *group)) {
            let covers = self.group_covers(group, index, except.filter(|own| own.0 == group).map(|own| own.1))?;
            taken = self.ir.or(taken, covers);
        }
        Ok(taken)
    }

    fn group_covers(&mut self, group: usize, index: Id, except: Option<Id>) -> Flow<Id> {
        let (roster, frame) = (self.roster(group), self.frame);
        let is_plain = roster.iter().all(|piece| piece.shape.len() == 1);
        match (&self.layout.groups[group], self.slots.groups[group]) {
            (GroupSlot::Fixed(cells), _) if except.is_none() && roster.len() > 2 => {
                let mut covered = vec![0; frame.cells()];
                roster
                    .iter()
                    .zip(cells)
                    .flat_map(|(piece, first)| piece.cells_at(frame, frame.point(*first as usize)).flatten())
                    .for_each(|cell| covered[cell] = 1);
                let table = self.ir.table(Table::Bytes(covered));
                return Ok(self.ir.load(table, index, (0, 1), self.instance));
            }
            (_, Some(slot)) if is_plain && roster.len() > 2 + usize::from(except.is_some()) => {
                return Ok(self.bank_holds(&self.now.stored[slot].clone(), index, except));
            }
            _ if roster.len() > super::lists::MOST_ITEMS => return self.ir.bail(),
            _ => {}
        }
        let mut taken = FALSE;
        for member in 0..roster.len() {
            let member = self.ir.constant(member as i64);
            let is_other = except.map_or(super::ir::TRUE, |except| self.ir.unequal(member, except));
            if is_other != FALSE {
                let covers = self.piece_covers(group, member, index)?;
                let counts = self.ir.and(is_other, covers);
                taken = self.ir.or(taken, counts);
            }
        }
        Ok(taken)
    }

    pub(super) fn piece_covers(&mut self, group: usize, member: Id, index: Id) -> Flow<Id> {
        if self.roster(group).iter().all(|piece| piece.shape.len() == 1) {
            let position = self.position(group, member);
            return Ok(self.ir.equal(position, index));
        }
        if self.uses_masks() {
            let position = self.position(group, member);
            let mask = self.piece_mask(group, member, position);
            return Ok(self.ir.field(mask, index, 1));
        }
        let (first, mut covers) = (self.piece_place(group, member), FALSE);
        for cell in self.shape_at(group, member, first)? {
            let is_it = self.ir.equal(cell.index, index);
            covers = self.ir.or(covers, is_it);
        }
        Ok(self.ir.and(first.inside, covers))
    }

    /// For each of the bank's words, leaving out what is pending, the top bit of each field that holds `value`.
    fn matching_fields(&mut self, stored: &Stored, value: Id) -> Vec<Id> {
        let (bank, words) = (stored.bank, self.base_words(stored));
        let flags = |(offset, word): (usize, Id)| {
            let fields = (offset * bank.per_word..bank.len.min((offset + 1) * bank.per_word))
                .map(|position| bank.field(position));
            let ones: u64 = fields.fold(0, |ones, field| ones | 1 << field.shift);
            let tops = ones << bank.first.bits.saturating_sub(1);
            let spread = self.ir.multiply(value, ones as i64);
            let differences = self.ir.xor(word, spread);
            // Adding all ones below a field's top carries into it, unless the field is 0 there.
            let low = self.ir.and(differences, (tops - ones) as i64);
            let carried = self.ir.add(low, (tops - ones) as i64);
            let nonzero = self.ir.or(carried, differences);
            let zero = self.ir.xor(nonzero, -1);
            self.ir.and(zero, tops as i64)
        };
        words.into_iter().enumerate().map(flags).collect()
    }

    fn bank_holds(&mut self, stored: &Stored, value: Id, except: Option<Id>) -> Id {
        if stored.bank.first.bits == 0 {
            return super::ir::TRUE;
        }
        let mut flags = self.matching_fields(stored, value);
        let mut stale: Vec<Id> = stored.pending.iter().map(|entry| entry.0).chain(except).collect();
        stale.dedup();
        for member in stale {
            let (offset, shift) = self.locate(stored.bank, member);
            let top = self.ir.shift_left(1i64 << (stored.bank.first.bits - 1), shift);
            for (own, flags) in flags.iter_mut().enumerate() {
                let is_it = self.ir.equal(offset, own as i64);
                let top = self.ir.select(is_it, top, 0);
                let kept = self.ir.xor(top, -1);
                *flags = self.ir.and(*flags, kept);
            }
        }
        let any = flags.into_iter().fold(ZERO, |any, flags| self.ir.or(any, flags));
        let mut holds = self.ir.unequal(any, 0);
        for (member, position) in &stored.pending {
            let (is_other, is_there) = (
                except.map_or(super::ir::TRUE, |except| self.ir.unequal(*member, except)),
                self.ir.equal(*position, value),
            );
            let counts = self.ir.and(is_other, is_there);
            holds = self.ir.or(holds, counts);
        }
        holds
    }

    /// `group[place]`.
    pub(super) fn piece_at(&mut self, pieces: &Symbol, place: Place) -> Flow<Symbol> {
        self.missing_unless(place.inside)?;
        if let Symbol::Group(group) = *pieces
            && let Some(slot) = self.slots.groups[group].filter(|slot| self.now.stored[*slot].bank.first.bits > 0)
            && self.roster(group).iter().all(|piece| piece.shape.len() == 1)
        {
            let stored = self.flushed(&self.now.stored[slot].clone());
            let (bank, mut any, mut member) = (stored.bank, ZERO, ZERO);
            for (offset, flags) in self.matching_fields(&stored, place.index).into_iter().enumerate().rev() {
                let top = self.ir.unary(Unary::TrailingZeros, flags);
                let shift = self.ir.subtract(top, i64::from(bank.first.shift));
                let place = self.divide_by(shift, bank.first.bits.into()).0;
                let (found, is_here) = (self.ir.add(place, (offset * bank.per_word) as i64), self.ir.unequal(flags, 0));
                (member, any) = (self.ir.select(is_here, found, member), self.ir.or(any, flags));
            }
            let is_found = self.ir.unequal(any, 0);
            self.missing_unless(is_found)?;
            return Ok(Symbol::Piece(group, self.ir.here_in(member, (0, bank.len as i64 - 1))));
        }
        let members = self.members(pieces, true);
        let mut items: Vec<Item> = self.needed(members)?;
        for (covers, piece) in &mut items {
            let Symbol::Piece(group, member) = *piece else { continue };
            let is_there = self.piece_covers(group, member, place.index)?;
            *covers = self.ir.and(*covers, is_there);
        }
        self.first_or_missing(&items)
    }

    /// A table with `stride` entries for each kind of shape and each position, and where a piece's entries start in it.
    fn shape_table(
        &mut self,
        group: usize,
        member: Id,
        stride: usize,
        entry: impl Fn(&PieceKind, usize, usize) -> i64,
    ) -> (usize, Id) {
        let (all, size) = (&self.puzzle.schema.pieces, (self.frame.cells() + 1) * stride);
        let (table, starts) = *self.shape_tables[usize::from(stride > 1)].get_or_insert_with(|| {
            let mut shapes: Vec<&PieceKind> = all.iter().collect();
            shapes.sort_by_key(|piece| &piece.shape);
            shapes.dedup_by_key(|piece| &piece.shape);
            let starts =
                all.iter().map(|piece| (shapes.partition_point(|other| other.shape < piece.shape) * size) as i64);
            let entries = shapes.iter().flat_map(|piece| (0..size).map(|at| entry(piece, at / stride, at % stride)));
            (self.ir.table(Table::Ints(entries.collect())), self.ir.table(Table::Ints(starts.collect())))
        });
        // Read even for a known piece, so that the code is the same for other shapes.
        let piece = self.ir.add(member, self.puzzle.schema.groups[group].start as i64);
        let last_start = self.ir.table_len(table, self.instance) - size;
        (table, self.ir.load_unfolded(starts, piece, (0, last_start as i64), self.instance))
    }

    /// The cells that the piece covers at `position`.
    fn piece_mask(&mut self, group: usize, member: Id, position: Id) -> Id {
        let frame = self.frame;
        let mask = |piece: &PieceKind, first: usize, _| {
            piece.cells_at(frame, frame.point(first)).flatten().fold(0, |mask, cell| mask | 1 << cell)
        };
        let (table, start) = self.shape_table(group, member, 1, mask);
        let index = self.ir.add(start, position);
        self.ir.load(table, index, (0, i64::MAX), self.instance)
    }

    fn taken_mask(&mut self, only: Option<usize>, except: Option<Member>) -> Id {
        let now = self.now.stored.clone();
        // Where the piece left out has been moved to makes no difference, and without that the masks are shared by all moves.
        if let Some((slot, member)) = except.and_then(|(group, member)| Some((self.slots.groups[group]?, member))) {
            self.now.stored[slot].pending.retain(|entry| entry.0 != member);
        }
        let (mut once, twice) = self.occupancy(only);
        if let Some((group, member)) = except {
            let position = self.position(group, member);
            let own = self.piece_mask(group, member, position);
            let others = self.ir.xor(once, own);
            once = self.ir.or(others, twice);
        }
        self.now.stored = now;
        once
    }

    /// The cells that are covered at least once, and at least twice.
    fn occupancy(&mut self, only: Option<usize>) -> (Id, Id) {
        let is_shared =
            only.is_none() && self.slots.groups.iter().flatten().all(|slot| self.now.stored[*slot].is_untouched());
        if let Some(known) = self.first_occupancy.filter(|_| is_shared) {
            return known;
        }
        let (here, mut once, mut twice) = (self.ir.at, ZERO, ZERO);
        // What is worked out at the start rests on no branch, so it holds everywhere.
        self.ir.at = if is_shared { 0 } else { here };
        for group in (0..self.puzzle.schema.groups.len()).filter(|group| only.is_none_or(|only| only == *group)) {
            for member in 0..self.roster(group).len() {
                let member = self.ir.constant(member as i64);
                let position = self.position(group, member);
                let mask = self.piece_mask(group, member, position);
                let shared = self.ir.and(once, mask);
                (once, twice) = (self.ir.or(once, mask), self.ir.or(twice, shared));
            }
        }
        self.ir.at = here;
        self.first_occupancy = is_shared.then_some((once, twice)).or(self.first_occupancy);
        (once, twice)
    }

    pub(super) fn can_step_by_masks(&mut self, group: usize, member: Id, from: Place, side: Id) -> Flow<Id> {
        let (board, walls) = (self.board()?, self.walls()?);
        let (table, start) = self.shape_table(group, member, 4, |piece, first, side| {
            step_mask(board, walls, piece, first, side).unwrap_or(NOWHERE)
        });
        let (row, cell) = (self.ir.add(start, side), self.ir.multiply(from.index, 4));
        let index = self.ir.add(row, cell);
        let (needed, taken) =
            (self.ir.load(table, index, ANY, self.instance), self.taken_mask(None, Some((group, member))));
        let barred = self.ir.or(taken, NOWHERE);
        let clash = self.ir.and(needed, barred);
        Ok(self.ir.equal(clash, 0))
    }

    /// `group[name]`.
    pub(super) fn piece_named(&mut self, pieces: &Symbol, name: &Symbol) -> Flow<Symbol> {
        if let (Symbol::Group(group), Symbol::Constant(name)) = (pieces, name) {
            let member = self.roster(*group).iter().position(|piece| piece.name == name.tile_code());
            let member = member.map(|member| self.ir.constant(member as i64));
            let found = member.map(|member| (self.piece_place(*group, member).inside, Symbol::Piece(*group, member)));
            return self.first_or_missing(found.as_slice());
        }
        let (board, members) = (self.board()?, self.members(pieces, false));
        let mut items: Vec<Item> = self.needed(members)?;
        for (matches, piece) in &mut items {
            let Symbol::Piece(group, member) = *piece else { continue };
            let own: Symbol =
                self.trait_of(group, member, |piece| piece.name.map(|name| -> Value { board.tile_value(name) }));
            let is_it = self.equal(&own, name);
            let is_it = self.needed(is_it)?;
            *matches = self.ir.and(*matches, is_it);
        }
        self.first_or_missing(&items)
    }
}

/// The cells that a piece covers after a step, unless the board does not allow it.
fn step_mask(board: &Board, walls: &Walls, piece: &PieceKind, first: usize, side: usize) -> Option<i64> {
    let (frame, exits) = (board.frame, walls.exits(board));
    piece.cells_at(frame, frame.point(first)).try_fold(0, |mask, cell| {
        let cell = cell.filter(|cell| exits[*cell] >> side & 1 == 1)?;
        Some(mask | 1 << frame.shifted(frame.point(cell), ORTHOGONAL[side])?)
    })
}
