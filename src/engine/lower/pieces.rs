//! Where pieces are, and in which order a loop takes them.

use super::Lowering;
use super::ir::{Id, Interval, Lowered, TRUE, ZERO};
use super::items::MOST_ITEMS;
use super::occupancy::Member;
use super::operation::Compiled;
use super::symbol::{GuardedItem, Pick, SequenceKind, Symbol, SymbolicCell};
use crate::engine::puzzle::GroupSlot;
use crate::language::board::Point;
use crate::language::check::Op;
use crate::language::eval::{PieceKind, Value};

impl<'a> Lowering<'a> {
    pub(super) fn on_pieces(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        Some(match (op, arguments) {
            (Op::CellOf, [Symbol::Piece(group, member)]) => self.cell_of_piece(*group, *member),
            (Op::CellsOf, [pieces]) => {
                let members = self.members(pieces, true)?;
                Ok(self.first_cells(&members))
            }
            (Op::Covered, [pieces]) => {
                let members = self.members(pieces, false)?;
                self.all_cells(&members)
            }
            (Op::Count, [pieces]) => {
                let members = self.members(pieces, false)?;
                Ok(Symbol::Int(self.count(&members)))
            }
            (Op::PieceAt, [pieces, cell]) => {
                let cell = self.cell(cell)?;
                self.piece_at(pieces, cell)
            }
            (Op::PieceNamed, [pieces, name]) => self.piece_named(pieces, name),
            (Op::Width, [Symbol::Piece(group, member)]) => Ok(self.extent(*group, *member, |offset| offset.col)),
            (Op::Height, [Symbol::Piece(group, member)]) => Ok(self.extent(*group, *member, |offset| offset.row)),
            (Op::Name, [Symbol::Piece(group, member)]) => self.name_of(*group, *member),
            _ => return None,
        })
    }

    pub(super) fn piece_kinds(&self, group: usize) -> &'a [PieceKind] {
        &self.puzzle.schema.pieces[self.puzzle.schema.groups[group].clone()]
    }

    pub(super) fn are_single_cells(&self, group: usize) -> bool {
        self.piece_kinds(group).iter().all(|piece| piece.shape.len() == 1)
    }

    /// Something about the piece at `member` that no move changes.
    fn attribute(&self, group: usize, member: Id, function: impl Fn(&PieceKind) -> Option<Value>) -> Symbol {
        let options = self.piece_kinds(group).iter().map(function).collect();
        self.settled(Symbol::Pick(Pick { index: member, first: 0, options }))
    }

    fn extent(&self, group: usize, member: Id, axis: fn(&Point) -> i64) -> Symbol {
        self.attribute(group, member, |piece| Some(Value::Int(piece.extent(axis))))
    }

    pub(super) fn name_of(&mut self, group: usize, member: Id) -> Lowered<Symbol> {
        let board = self.board()?;
        Ok(self.attribute(group, member, |piece| Some(board.tile_value(piece.name?))))
    }

    /// The index of the piece's first cell, or the number of cells if it is not on the board.
    pub(super) fn position(&mut self, group: usize, member: Id) -> Id {
        if let GroupSlot::Fixed(cells) = &self.layout.groups[group] {
            let cells: Vec<Option<i64>> = cells.iter().map(|cell| Some((*cell).into())).collect();
            return self.ir.lookup(member, 0, &cells);
        }
        self.banks.groups[group].map_or(ZERO, |bank| self.read(bank, member))
    }

    /// It is `inside` if the piece is on the board.
    pub(super) fn first_cell(&mut self, group: usize, member: Id) -> SymbolicCell {
        let position = self.position(group, member);
        let may_be_absent = matches!(self.layout.groups[group], GroupSlot::Packed { may_be_absent: true, .. });
        let inside = if may_be_absent { self.ir.less(position, self.frame.cells() as i64) } else { TRUE };
        let index = self.safe_index(position, inside);
        SymbolicCell { inside, ..self.cell_of_index(index) }
    }

    /// Its first cell, or missing.
    fn cell_of_piece(&mut self, group: usize, member: Id) -> Lowered<Symbol> {
        let is_present = self.first_cell(group, member).inside;
        self.missing_unless(is_present)?;
        // Worked out again, since the index now needs no clamping.
        Ok(Symbol::Cell(self.first_cell(group, member).assumed_inside()))
    }

    /// The cells of the piece when its first is `first`. A shape smaller than the largest that it may be repeats its last.
    pub(super) fn shape_at(&mut self, group: usize, member: Id, first: SymbolicCell) -> Lowered<Vec<SymbolicCell>> {
        let kinds = self.piece_kinds(group);
        let size = match self.ir.value(member).and_then(|member| kinds.get(member as usize)) {
            Some(known) => known.shape.len(),
            None => kinds.iter().map(|piece| piece.shape.len()).max().unwrap_or(1),
        };
        let mut cells = vec![first];
        for part in 1..size {
            let offset = self.attribute(group, member, |piece| {
                piece.shape.get(part).or(piece.shape.last()).copied().map(Value::Direction)
            });
            cells.push(self.shifted(first, &offset)?);
        }
        Ok(cells)
    }

    /// The list of the members' first cells.
    fn first_cells(&mut self, members: &[GuardedItem]) -> Symbol {
        let mut cells = Vec::new();
        for (present, (group, member)) in members.iter().filter_map(as_member) {
            cells.push(GuardedItem::new(present, Symbol::Cell(self.first_cell(group, member).assumed_inside())));
        }
        Symbol::list(cells)
    }

    /// The set of the cells that the members cover.
    fn all_cells(&mut self, members: &[GuardedItem]) -> Lowered<Symbol> {
        let mut cells = Vec::new();
        let mut is_ordered = members.len() == 1 && !self.frame.wrap;
        for (present, (group, member)) in members.iter().filter_map(as_member) {
            let first = self.first_cell(group, member).assumed_inside();
            let shape = self.shape_at(group, member, first)?;
            is_ordered &= shape.len() == 1 || self.ir.value(member).is_some();
            cells.extend(shape.into_iter().map(|cell| GuardedItem::new(present, Symbol::Cell(cell.assumed_inside()))));
        }
        let kind = if is_ordered || cells.len() == 1 { SequenceKind::Set } else { SequenceKind::Bag };
        Ok(Symbol::Items(kind, cells.into()))
    }

    /// The positions in the group in the order that a loop takes them, or `None` if that is the order they have.
    pub(super) fn loop_order(&mut self, group: usize) -> Option<Vec<Id>> {
        let kinds = self.piece_kinds(group);
        let is_unmoved = self.banks.groups[group].is_none_or(|bank| self.env.stored[bank].is_untouched());
        let is_sorted = is_unmoved && kinds.iter().all(|piece| *piece == kinds[0]);
        if is_sorted || kinds.len() < 2 || self.instance.program.groups[group].named {
            return None;
        }
        let bits = kinds.len().next_power_of_two().ilog2();
        let mut keys = Vec::new();
        for member in 0..kinds.len() {
            let member = self.ir.constant(member as i64);
            let position = self.position(group, member);
            let high = self.ir.shift_left(position, i64::from(bits));
            keys.push(self.ir.or(high, member));
        }
        self.ir.sort(&mut keys);
        let mut order = Vec::new();
        for key in keys {
            let member = self.ir.field(key, 0, bits);
            order.push(self.ir.always_in(member, Interval::indices(kinds.len())));
        }
        Some(order)
    }

    /// The pieces of a group or a single piece. Unless `ordered`, in no particular order.
    pub(super) fn members(&mut self, pieces: &Symbol, ordered: bool) -> Option<Vec<GuardedItem>> {
        let (group, members) = match *pieces {
            Symbol::Piece(group, member) => (group, vec![member]),
            Symbol::Group(group) if self.piece_kinds(group).len() <= MOST_ITEMS => {
                (group, self.member_ids(group, ordered))
            }
            _ => return None,
        };
        let item = |member: Id| GuardedItem::new(self.first_cell(group, member).inside, Symbol::Piece(group, member));
        Some(members.into_iter().map(item).collect())
    }

    fn member_ids(&mut self, group: usize, ordered: bool) -> Vec<Id> {
        if ordered && let Some(order) = self.loop_order(group) {
            return order;
        }
        (0..self.piece_kinds(group).len()).map(|member| self.ir.constant(member as i64)).collect()
    }

    /// The first of the `members` that is on the board and passes `test`, or missing.
    pub(super) fn first_piece_where(
        &mut self,
        pieces: &Symbol,
        ordered: bool,
        mut test: impl FnMut(&mut Self, Member) -> Lowered<Id>,
    ) -> Lowered<Symbol> {
        let members = self.members(pieces, ordered);
        let mut candidates = self.needed(members)?;
        for candidate in &mut candidates {
            let Some((present, member)) = as_member(candidate) else { continue };
            let passes = test(self, member)?;
            candidate.present = self.ir.and(present, passes);
        }
        self.first_or_missing(&candidates)
    }

    /// `group[name]`.
    fn piece_named(&mut self, pieces: &Symbol, name: &Symbol) -> Lowered<Symbol> {
        if let (Symbol::Group(group), Symbol::Constant(name)) = (pieces, name) {
            let Some(member) = self.piece_kinds(*group).iter().position(|piece| piece.name == name.tile_code()) else {
                return self.first_or_missing(&[]);
            };
            let member = self.ir.constant(member as i64);
            let is_present = self.first_cell(*group, member).inside;
            self.missing_unless(is_present)?;
            return Ok(Symbol::Piece(*group, member));
        }
        self.first_piece_where(pieces, false, |this, (group, member)| {
            let own = this.name_of(group, member)?;
            let is_it = this.equal(&own, name);
            this.needed(is_it)
        })
    }
}

/// Whether the piece is on the board, and which it is.
fn as_member(item: &GuardedItem) -> Option<(Id, Member)> {
    let Symbol::Piece(group, member) = item.value else { return None };
    Some((item.present, (group, member)))
}
