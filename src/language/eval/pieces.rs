//! The operations on pieces.

use smallvec::SmallVec;

use super::arithmetic::checked;
use super::{ABSENT, Evaluator, Fault, Outcome, Value};
use crate::diagnostic::Result;
use crate::language::board::{Board, Point};

impl Evaluator<'_> {
    pub fn position(&self, piece: usize) -> Option<usize> {
        self.state.pieces.get(piece).filter(|index| **index != ABSENT).map(|index| *index as usize)
    }

    /// The cells that a piece covers.
    pub fn covered(&self, board: &Board, piece: usize) -> impl Iterator<Item = usize> {
        let frame = board.frame;
        let first = self.position(piece).map(|index| frame.point(index));
        self.schema.pieces[piece].shape.iter().filter_map(move |offset| frame.shifted(first?, *offset))
    }

    #[inline]
    fn covers(&self, board: &Board, piece: usize, index: usize) -> bool {
        self.state.pieces[piece] as usize == index
            || (self.schema.pieces[piece].shape.len() > 1 && self.covered(board, piece).any(|own| own == index))
    }

    /// The pieces of a group that are on the board, in the order that a loop takes them.
    pub fn members(&self, pieces: &Value) -> SmallVec<[usize; 16]> {
        let (all, named) = match *pieces {
            Value::Group(group) => {
                (self.schema.groups.get(group).cloned().unwrap_or_default(), self.instance.program.groups[group].named)
            }
            Value::Piece(piece) => (piece..piece + 1, false),
            _ => (0..0, false),
        };
        let mut members: SmallVec<[usize; 16]> = all.filter(|piece| self.position(*piece).is_some()).collect();
        if !named {
            members.sort_by_key(|piece| self.state.pieces[*piece]);
        }
        members
    }

    pub(super) fn cell_of(&self, piece: usize) -> Outcome<Value> {
        Ok(self.cell(self.position(piece).ok_or_else(|| Fault::missing("the piece has been removed"))?)?)
    }

    /// The list of the first cell of each.
    pub(super) fn cells_of(&self, pieces: &Value) -> Result<Value> {
        let frame = self.frame()?;
        let first_cell = |piece: &usize| Value::Cell(frame.point(self.state.pieces[*piece] as usize));
        Ok(Value::list(self.members(pieces).iter().map(first_cell).collect()))
    }

    pub(super) fn cells_covered(&self, pieces: &Value) -> Result<Value> {
        let board = self.instance.board()?;
        let covered = self.members(pieces).into_iter().flat_map(|piece| self.covered(board, piece));
        Ok(Value::set(covered.map(|index| Value::Cell(board.frame.point(index))).collect()))
    }

    pub(super) fn name_of(&self, piece: usize) -> Outcome<Value> {
        Ok(self.instance.board()?.tile_value(self.schema.pieces[piece].name.ok_or_else(Fault::wrong_type)?))
    }

    pub(super) fn piece_at(&self, pieces: &Value, place: &Value) -> Outcome<Option<usize>> {
        let board = self.instance.board()?;
        let Some(index) = board.frame.index(place.point()?) else { return Ok(None) };
        Ok(self.members(pieces).into_iter().find(|piece| self.covers(board, *piece, index)))
    }

    pub(super) fn piece_covering(&self, pieces: &Value, place: &Value) -> Outcome<usize> {
        self.piece_at(pieces, place)?
            .ok_or_else(|| Fault::missing_for("no piece of the group covers {}", place.clone()))
    }

    pub(super) fn piece_named(&self, pieces: &Value, name: &Value) -> Outcome<usize> {
        let piece = self.members(pieces).into_iter().find(|piece| self.schema.pieces[*piece].name == name.tile_code());
        piece.ok_or_else(|| Fault::missing_for("no piece named {} is on the board", name.clone()))
    }

    pub(super) fn is_free(&self, board: &Board, index: usize, except: Option<usize>) -> Result<bool> {
        let mut others = (0..self.state.pieces.len()).filter(|piece| Some(*piece) != except);
        Ok(self.is_open(index)? && !others.any(|piece| self.covers(board, piece, index)))
    }

    pub(super) fn fits(&self, piece: usize, first: Point) -> Result<bool> {
        let board = self.instance.board()?;
        for cell in self.schema.pieces[piece].cells_at(board.frame, first) {
            let Some(index) = cell else { return Ok(false) };
            if !self.is_free(board, index, Some(piece))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn can_step(&self, piece: usize, direction: Point) -> Outcome<bool> {
        let board = self.instance.board()?;
        let Some(from) = self.position(piece) else { return Ok(false) };
        let to = board.frame.wrapped(checked(board.frame.point(from).combine(direction, i64::checked_add))?);
        let fenced =
            !board.fences.is_empty() && self.covered(board, piece).any(|index| board.has_fence(index, direction));
        Ok(!fenced && self.fits(piece, to)?)
    }
}
