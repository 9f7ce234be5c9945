//! Shapes on a small board, as masks of the cells that they cover.

use super::Lowering;
use super::ir::{ENTRY, Id, Interval, Lowered, Table, ZERO};
use super::occupancy::Member;
use super::symbol::SymbolicCell;
use crate::language::board::{Board, Side, Sides, Walls};
use crate::language::eval::PieceKind;

/// In a mask of cells, the one bit that is no cell.
const NOWHERE: i64 = i64::MIN;

/// What is worked out once, when it is first needed.
#[derive(Default)]
pub(super) struct ShapeMasks {
    /// The cells that a shape covers, for each position.
    standing: Option<ShapeTable>,
    /// The cells that it covers after a step, for each position and side.
    stepping: Option<ShapeTable>,
    before_move: Option<Coverage>,
}

#[derive(Clone, Copy)]
struct ShapeTable {
    /// A run of masks for each distinct shape.
    masks: usize,
    /// For each piece, where the run of its shape starts.
    starts: usize,
    last_start: usize,
}

/// The cells that are covered at least once, and at least twice.
#[derive(Clone, Copy)]
struct Coverage {
    once: Id,
    twice: Id,
}

impl Lowering<'_> {
    pub(super) fn uses_masks(&self) -> bool {
        self.frame.cells() < 64 && self.puzzle.schema.pieces.iter().any(|piece| piece.shape.len() > 1)
    }

    /// `masks` gives those of a shape whose first cell has some index, or is absent.
    fn shape_table<const N: usize>(&mut self, masks: impl Fn(&PieceKind, usize) -> [i64; N]) -> ShapeTable {
        let pieces = &self.puzzle.schema.pieces;
        let mut shapes: Vec<&PieceKind> = pieces.iter().collect();
        shapes.sort_by_key(|piece| &piece.shape);
        shapes.dedup_by_key(|piece| &piece.shape);
        let mut all = Vec::new();
        for piece in &shapes {
            for first in 0..=self.frame.cells() {
                all.extend(masks(piece, first));
            }
        }
        let run = all.len() / shapes.len();
        let start = |piece: &PieceKind| (shapes.partition_point(|other| other.shape < piece.shape) * run) as i64;
        ShapeTable {
            last_start: all.len() - run,
            masks: self.ir.table(Table::Ints(all)),
            starts: self.ir.table(Table::Ints(pieces.iter().map(start).collect())),
        }
    }

    /// Where the piece's masks start in the table.
    fn run_start(&mut self, table: ShapeTable, (group, member): Member) -> Id {
        let piece = self.ir.add(member, self.puzzle.schema.groups[group].start as i64);
        // Read even for a known piece, so that the code is the same for other shapes.
        self.ir.load_unfolded(table.starts, piece, Interval::new(0, table.last_start as i64))
    }

    /// The cells that the piece covers.
    pub(super) fn piece_mask(&mut self, group: usize, member: Id) -> Id {
        let frame = self.frame;
        let mask = |piece: &PieceKind, first: usize| {
            [piece.cells_at(frame, frame.point(first)).flatten().fold(0, |mask, cell| mask | 1 << cell)]
        };
        let table = self.shape_masks.standing.unwrap_or_else(|| self.shape_table(mask));
        self.shape_masks.standing = Some(table);
        let position = self.position(group, member);
        let start = self.run_start(table, (group, member));
        let index = self.ir.add(start, position);
        self.ir.load(table.masks, index, Interval::new(0, i64::MAX))
    }

    /// The cells that the pieces of `only`, or of every group, cover.
    pub(super) fn taken_mask(&mut self, only: Option<usize>, except: Option<Member>) -> Id {
        let Some((group, member)) = except else { return self.coverage(only).once };
        let current = self.env.stored.clone();
        // Where the piece left out has been moved to makes no difference, and without that all moves share the masks.
        if let Some(bank) = self.banks.groups[group] {
            self.env.stored[bank].pending.retain(|(written, _)| *written != member);
        }
        let Coverage { once, twice } = self.coverage(only);
        let own = self.piece_mask(group, member);
        self.env.stored = current;
        let others = self.ir.xor(once, own);
        self.ir.or(others, twice)
    }

    fn coverage(&mut self, only: Option<usize>) -> Coverage {
        let is_unmoved = self.banks.groups.iter().flatten().all(|bank| self.env.stored[*bank].is_untouched());
        if only.is_some() || !is_unmoved {
            return self.fresh_coverage(only);
        }
        if let Some(known) = self.shape_masks.before_move {
            return known;
        }
        // What is worked out at the start rests on no branch, so it holds everywhere.
        let here = std::mem::replace(&mut self.ir.at, ENTRY);
        let coverage = self.fresh_coverage(None);
        self.ir.at = here;
        *self.shape_masks.before_move.insert(coverage)
    }

    fn fresh_coverage(&mut self, only: Option<usize>) -> Coverage {
        let mut coverage = Coverage { once: ZERO, twice: ZERO };
        for group in self.groups(only) {
            for member in 0..self.piece_kinds(group).len() {
                let member = self.ir.constant(member as i64);
                let mask = self.piece_mask(group, member);
                let shared = self.ir.and(coverage.once, mask);
                coverage.once = self.ir.or(coverage.once, mask);
                coverage.twice = self.ir.or(coverage.twice, shared);
            }
        }
        coverage
    }

    pub(super) fn can_step_by_masks(&mut self, piece: Member, from: SymbolicCell, side: Id) -> Lowered<Id> {
        let (board, walls) = (self.board()?, self.walls()?);
        let masks = |kind: &PieceKind, first: usize| {
            Side::ALL.map(|side| step_mask(board, walls, kind, first, side).unwrap_or(NOWHERE))
        };
        let table = self.shape_masks.stepping.unwrap_or_else(|| self.shape_table(masks));
        self.shape_masks.stepping = Some(table);
        let start = self.run_start(table, piece);
        let for_side = self.ir.add(start, side);
        let for_cell = self.ir.multiply(from.index, Side::ALL.len() as i64);
        let index = self.ir.add(for_side, for_cell);
        let needed = self.ir.load(table.masks, index, Interval::ANY);
        let taken = self.taken_mask(None, Some(piece));
        let barred = self.ir.or(taken, NOWHERE);
        let clash = self.ir.and(needed, barred);
        Ok(self.ir.equal(clash, 0))
    }
}

/// The cells that a piece covers after a step, unless the board does not allow it.
fn step_mask(board: &Board, walls: &Walls, piece: &PieceKind, first: usize, side: Side) -> Option<i64> {
    let exits = walls.exits(board);
    let mut mask = 0;
    for cell in piece.cells_at(board.frame, board.frame.point(first)) {
        let cell = cell.filter(|cell| Sides(exits[*cell]).contains(side))?;
        mask |= 1 << board.frame.neighbour(cell, side)?;
    }
    Some(mask)
}
