//! Whether a piece can go somewhere, and moving it there.

use std::ops::Range;

use super::Lowering;
use super::board::ANY_SIDES;
use super::ir::{FALSE, Id, Interval, Lowered, TRUE, Table};
use super::stored::{BankId, StoredBank};
use super::symbol::{Symbol, SymbolicCell};
use crate::language::check::Op;

impl Lowering<'_> {
    /// `None` if the test has no instructions for these arguments.
    pub(super) fn piece_test(&mut self, op: Op, arguments: &[Symbol]) -> Option<Lowered<Id>> {
        Some(match (op, arguments) {
            (Op::Free, [cell]) => {
                let cell = self.cell(cell)?;
                self.is_free(cell)
            }
            (Op::Covers, [cell, pieces]) => {
                let cell = self.cell(cell)?;
                let covers = match *pieces {
                    Symbol::Group(group) => self.is_taken(cell.index, Some(group), None),
                    Symbol::Piece(group, member) => self.piece_covers(group, member, cell.index),
                    _ => return None,
                };
                covers.map(|covers| self.ir.and(cell.inside, covers))
            }
            (Op::Present, [Symbol::Piece(group, member)]) => Ok(self.first_cell(*group, *member).inside),
            (Op::Fits, [Symbol::Piece(group, member), cell]) => {
                let cell = self.cell(cell)?;
                self.fits(*group, *member, cell)
            }
            (Op::CanStep, [Symbol::Piece(group, member), direction]) => self.can_step(*group, *member, direction),
            _ => return None,
        })
    }

    fn is_free(&mut self, cell: SymbolicCell) -> Lowered<Id> {
        let is_open = self.is_open(cell)?;
        let is_taken = self.is_taken(cell.index, None, None)?;
        Ok(self.ir.select(is_taken, FALSE, is_open))
    }

    /// Whether no other piece covers the cell.
    fn is_vacant_for(&mut self, group: usize, member: Id, cell: SymbolicCell) -> Lowered<Id> {
        let is_taken = self.is_taken(cell.index, None, Some((group, member)))?;
        Ok(self.ir.not(is_taken))
    }

    fn fits(&mut self, group: usize, member: Id, first: SymbolicCell) -> Lowered<Id> {
        let mut fits = TRUE;
        for cell in self.shape_at(group, member, first)? {
            let is_open = self.is_open(cell)?;
            let is_vacant = self.is_vacant_for(group, member, cell)?;
            fits = self.ir.all([fits, is_open, is_vacant]);
        }
        self.note_placement(group, member, first, fits);
        Ok(fits)
    }

    fn can_step(&mut self, group: usize, member: Id, direction: &Symbol) -> Lowered<Id> {
        let from = self.first_cell(group, member);
        let to = self.shifted(from.assumed_inside(), direction)?;
        let can = match self.side(direction).filter(|_| self.are_walls_fixed()) {
            Some(side) if self.uses_masks() => self.can_step_by_masks((group, member), from, side)?,
            Some(side) if self.are_single_cells(group) => {
                let is_exit = self.is_exit(from, side)?;
                let is_vacant = self.is_vacant_for(group, member, to)?;
                self.ir.and(is_exit, is_vacant)
            }
            _ => {
                let mut can = self.fits(group, member, to)?;
                for cell in self.shape_at(group, member, from)? {
                    let is_fenced = self.has_fence(cell, direction)?;
                    let is_clear = self.ir.not(is_fenced);
                    can = self.ir.and(can, is_clear);
                }
                can
            }
        };
        let can = self.ir.and(from.inside, can);
        self.ir.implies(can, to.inside);
        self.note_placement(group, member, to, can);
        Ok(can)
    }

    /// Whether walls and fences, which must be fixed, allow a step across a side of the cell.
    fn is_exit(&mut self, cell: SymbolicCell, side: Id) -> Lowered<Id> {
        // The table is made from them.
        self.walls()?;
        let exits = self.load_at(Table::Exits, cell, ANY_SIDES);
        Ok(self.ir.field(exits, side, 1))
    }

    /// Notes that where `proof` holds, all of the piece is on the board at `first`.
    fn note_placement(&mut self, group: usize, member: Id, first: SymbolicCell, proof: Id) {
        self.placements.entry((group, member, [first.row, first.col])).or_default().push(proof);
    }

    fn is_proved_inside(&self, group: usize, member: Id, first: SymbolicCell) -> bool {
        let Some(proofs) = self.placements.get(&(group, member, [first.row, first.col])) else { return false };
        // A proof that was folded to true may have rested on another branch.
        proofs.iter().any(|proof| *proof != TRUE && self.ir.is_true(*proof))
    }

    pub(super) fn put_piece(&mut self, group: usize, member: Id, first: SymbolicCell) -> Lowered<()> {
        let bank = self.needed(self.banks.groups[group])?;
        if !self.is_proved_inside(group, member, first) {
            let cells = self.shape_at(group, member, first)?;
            let is_inside = self.ir.all(cells.into_iter().map(|cell| cell.inside));
            self.require(is_inside)?;
        }
        let index = self.ir.here_in(first.index, self.cell_indices());
        self.write(bank, member, index);
        Ok(())
    }

    pub(super) fn remove_piece(&mut self, group: usize, member: Id) -> Lowered<()> {
        let bank = self.needed(self.banks.groups[group])?;
        let absent = self.ir.constant(self.frame.cells() as i64);
        self.write(bank, member, absent);
        Ok(())
    }

    /// Sorts the interchangeable pieces that have moved.
    pub(super) fn sort_pieces(&mut self) -> Lowered<()> {
        for class in &self.layout.classes {
            let group = self.puzzle.schema.pieces[class.start].group;
            let Some(bank) = self.banks.groups[group] else { continue };
            let stored = self.env.stored[bank].clone();
            if stored.is_untouched() {
                continue;
            }
            let first = self.puzzle.schema.groups[group].start;
            let members = class.start - first..class.end - first;
            let has_moved = self.may_have_changed(&stored, &members);
            self.when(has_moved, |this| {
                this.sort_fields(bank, members);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn may_have_changed(&mut self, stored: &StoredBank, members: &Range<usize>) -> Id {
        let mut any = FALSE;
        for change in &stored.changes {
            let differs = self.ir.unequal(*change, 0);
            any = self.ir.or(any, differs);
        }
        for (member, _) in &stored.pending {
            let is_one = self.ir.between(*member, Interval::new(members.start as i64, members.end as i64 - 1));
            any = self.ir.or(any, is_one);
        }
        any
    }

    fn sort_fields(&mut self, bank: BankId, members: Range<usize>) {
        let stored = self.env.stored[bank].clone();
        if stored.pending.iter().any(|(member, _)| self.ir.value(*member).is_none()) {
            self.env.stored[bank] = self.flushed(&stored);
        }
        let mut positions = Vec::new();
        for member in members.clone() {
            let member = self.ir.constant(member as i64);
            positions.push(self.read(bank, member));
        }
        self.ir.sort(&mut positions);
        self.replace_fields(bank, members.start, &positions);
    }
}
