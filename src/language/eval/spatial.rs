//! The operations on the board and its pieces.

use std::sync::Arc;

use smallvec::SmallVec;

use super::arithmetic::checked;
use super::{ABSENT, Evaluator, Fault, Map, Outcome, Value};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::board::{Board, Distances, IntervalSet, Point, distances};
use crate::language::check::Op;

impl Evaluator<'_> {
    pub(super) fn apply_to_board(&self, op: Op, arguments: &[Value]) -> Outcome<Value> {
        let board = self.instance.board()?;
        let frame = board.frame;
        let cell = |index: usize| Value::Cell(frame.point(index));
        let holds_at = |place: &Value, test: &dyn Fn(usize) -> Result<bool>| -> Outcome<Value> {
            Ok(Value::Bool(frame.index(place.point()?).map_or(Ok(false), test)?))
        };
        Ok(match (op, arguments) {
            (Op::Rows, []) => Value::Int(frame.rows as i64),
            (Op::Cols, []) => Value::Int(frame.cols as i64),
            (Op::TopLeft, []) => cell(0),
            (Op::BottomRight, []) => cell(frame.cells() - 1),
            (Op::AllCells, []) => Value::Set(self.collect(0..frame.cells(), cell)?.into()),
            (Op::Inside, [place]) => holds_at(place, &|_| Ok(true))?,
            (Op::Open, [place]) => holds_at(place, &|index| self.is_open(index))?,
            (Op::Free, [place]) => holds_at(place, &|index| self.is_free(board, index, None))?,
            (Op::Fence, [place, Value::Direction(side)]) => {
                holds_at(place, &|index| Ok(board.has_fence(index, *side)))?
            }
            (Op::On, [Value::Piece(piece), tiles]) => {
                Value::Bool(self.position(*piece).is_some_and(|index| self.shows(board, index, tiles)))
            }
            (Op::On, [place, tiles]) => holds_at(place, &|index| Ok(self.shows(board, index, tiles)))?,
            (Op::TileAt, [place]) => match frame.index(place.point()?) {
                Some(index) => board.tile_value(self.tile(board, index)),
                None => return Err(Fault::missing_for("{} is off the board", place.clone())),
            },
            (Op::Tiles, []) => {
                Value::list(self.collect(0..frame.cells(), |index| board.tile_value(self.tile(board, index)))?)
            }
            (Op::CellsShowing, [tiles]) => {
                Value::Set(self.collect(self.showing(board, tiles).into_iter(), cell)?.into())
            }
            (Op::CellShowing, [tiles]) => match self.showing(board, tiles)[..] {
                [] => return Err(Fault::missing_for("no cell shows {}", tiles.clone())),
                [only] => cell(only),
                ref several => {
                    return Err(Problem::new(
                        Code::Ambiguous,
                        format!("{} cells show {}, not one", several.len(), tiles.quoted()),
                    )
                    .into());
                }
            },
            (Op::Distances, [places, through @ ..]) => self.distances(board, places, through.first())?,
            _ => return self.apply_to_pieces(board, op, arguments),
        })
    }

    fn apply_to_pieces(&self, board: &Board, op: Op, arguments: &[Value]) -> Outcome<Value> {
        let frame = board.frame;
        let cell = |index: usize| Value::Cell(frame.point(index));
        Ok(match (op, arguments) {
            (Op::CellOf, [Value::Piece(piece)]) => {
                cell(self.position(*piece).ok_or_else(|| Fault::missing("the piece has been removed"))?)
            }
            (Op::CellsOf, [pieces]) => {
                Value::list(self.members(pieces).iter().map(|piece| cell(self.state.pieces[*piece] as usize)).collect())
            }
            (Op::Covered, [pieces]) => Value::set(
                self.members(pieces).iter().flat_map(|piece| self.covered(board, *piece)).map(cell).collect(),
            ),
            (Op::Count, [pieces]) => Value::Int(self.members(pieces).len() as i64),
            (Op::Covers, [place, pieces]) => Value::Bool(self.piece_at(board, pieces, place.point()?).is_some()),
            (Op::PieceAt, [pieces, place]) => {
                let piece = self.piece_at(board, pieces, place.point()?);
                Value::Piece(piece.ok_or_else(|| Fault::missing_for("no piece of the group covers {}", place.clone()))?)
            }
            (Op::PieceNamed, [pieces, name]) => {
                let piece =
                    self.members(pieces).into_iter().find(|piece| self.schema.pieces[*piece].name == name.tile_code());
                Value::Piece(
                    piece.ok_or_else(|| Fault::missing_for("no piece named {} is on the board", name.clone()))?,
                )
            }
            (Op::Present, [Value::Piece(piece)]) => Value::Bool(self.position(*piece).is_some()),
            (Op::Width, [Value::Piece(piece)]) => Value::Int(self.schema.pieces[*piece].extent(|offset| offset.col)),
            (Op::Height, [Value::Piece(piece)]) => Value::Int(self.schema.pieces[*piece].extent(|offset| offset.row)),
            (Op::Name, [Value::Piece(piece)]) => {
                board.tile_value(self.schema.pieces[*piece].name.ok_or_else(Fault::wrong_type)?)
            }
            (Op::Fits, [Value::Piece(piece), place]) => Value::Bool(self.fits(board, *piece, place.point()?)?),
            (Op::CanStep, [Value::Piece(piece), Value::Direction(direction)]) => {
                let Some(from) = self.position(*piece) else { return Ok(Value::Bool(false)) };
                let to = frame.wrapped(checked(frame.point(from).combine(*direction, i64::checked_add))?);
                let fenced = !board.fences.is_empty()
                    && self.covered(board, *piece).any(|index| board.has_fence(index, *direction));
                Value::Bool(!fenced && self.fits(board, *piece, to)?)
            }
            _ => return Err(Fault::wrong_type()),
        })
    }

    fn collect(
        &self,
        indices: impl ExactSizeIterator<Item = usize>,
        value: impl Fn(usize) -> Value,
    ) -> Result<Vec<Value>> {
        self.instance.make_room::<Value>(indices.len())?;
        Ok(indices.map(value).collect())
    }

    /// The code of the tile that a cell shows at the moment.
    pub fn tile(&self, board: &Board, index: usize) -> i64 {
        self.written_tile(index).unwrap_or_else(|| board.tiles.get(index))
    }

    fn written_tile(&self, index: usize) -> Option<i64> {
        let written = &self.state.tiles;
        written.binary_search_by_key(&(index as u32), |entry| entry.0).ok().map(|at| written[at].1)
    }

    fn shows(&self, board: &Board, index: usize, tiles: &Value) -> bool {
        let tile = board.tile_value(self.tile(board, index));
        tile == *tiles || tiles.contains(&tile)
    }

    fn showing(&self, board: &Board, tiles: &Value) -> Vec<usize> {
        let wanted = IntervalSet::of(tiles);
        if self.state.tiles.is_empty() {
            return board.tiles.find(&wanted);
        }
        (0..board.frame.cells()).filter(|index| wanted.contains(self.tile(board, *index))).collect()
    }

    /// The cells that PLACES stands for, in the order listed.
    pub fn places(&self, board: &Board, places: &Value) -> Result<Vec<usize>> {
        let index = |place: Value| board.frame.index(place.point()?).ok_or_else(|| off_board(board, &place));
        match (places, places.item(0)) {
            (Value::Cell(_), _) => Ok(vec![index(places.clone())?]),
            (_, Some(Value::Cell(_))) => places.items().map(index).collect(),
            _ => Ok(self.showing(board, places)),
        }
    }

    fn is_open(&self, index: usize) -> Result<bool> {
        let walls = self.instance.walls()?;
        Ok(match self.written_tile(index) {
            Some(tile) => !walls.tiles.contains(tile) && walls.fixed.binary_search(&index).is_err(),
            None => walls.open[index] == 1,
        })
    }

    fn is_free(&self, board: &Board, index: usize, except: Option<usize>) -> Result<bool> {
        let mut others = (0..self.state.pieces.len()).filter(|piece| Some(*piece) != except);
        Ok(self.is_open(index)? && !others.any(|piece| self.covers(board, piece, index)))
    }

    fn fits(&self, board: &Board, piece: usize, first: Point) -> Result<bool> {
        for index in self.schema.pieces[piece].cells_at(board.frame, first) {
            if !index.map_or(Ok(false), |index| self.is_free(board, index, Some(piece)))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn position(&self, piece: usize) -> Option<usize> {
        self.state.pieces.get(piece).filter(|index| **index != ABSENT).map(|index| *index as usize)
    }

    /// The cells that a piece covers.
    pub fn covered(&self, board: &Board, piece: usize) -> impl Iterator<Item = usize> {
        let frame = board.frame;
        self.position(piece)
            .into_iter()
            .flat_map(move |first| self.schema.pieces[piece].cells_at(frame, frame.point(first)).flatten())
    }

    #[inline]
    fn covers(&self, board: &Board, piece: usize, index: usize) -> bool {
        self.state.pieces[piece] as usize == index
            || (self.schema.pieces[piece].shape.len() > 1 && self.covered(board, piece).any(|own| own == index))
    }

    fn piece_at(&self, board: &Board, pieces: &Value, place: Point) -> Option<usize> {
        let index = board.frame.index(place)?;
        self.members(pieces).into_iter().find(|piece| self.covers(board, *piece, index))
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

    fn distances(&self, board: &Board, places: &Value, through: Option<&Value>) -> Outcome<Value> {
        let sources = Evaluator::new(self.instance).places(board, places)?;
        self.instance.meter.reserve(board.frame.cells() * size_of::<u32>())?;
        let Distances { steps, reached } = match through.map(IntervalSet::of) {
            Some(tiles) => {
                let passable = board.tiles.map(|tile| u8::from(tiles.contains(tile)));
                distances(board.frame, &board.exits(&passable), &sources)
            }
            None => distances(board.frame, self.instance.walls()?.exits(board), &sources),
        };
        Ok(Value::Map(Arc::new(Map::Steps { frame: board.frame, steps, len: reached })))
    }
}

pub(super) fn off_board(board: &Board, place: &Value) -> Problem {
    Problem::new(Code::OffBoard, format!("{} is off the board", place.quoted())).help(extent_hint(board, place))
}

/// Where the board is, and why `place` may have missed it.
pub(crate) fn extent_hint(board: &Board, place: &Value) -> String {
    let frame = board.frame;
    let [first, last] = [0, frame.cells() - 1].map(|index| Value::Cell(frame.point(index)).quoted());
    let hint = match place.point() {
        Ok(cell) if frame.origin == 1 && cell.row.min(cell.col) == 0 => "; `origin 0` counts from 0",
        Ok(cell) if frame.index(Point::new(cell.col, cell.row)).is_some() => "; are row and column swapped?",
        _ => ", each written (row, col)",
    };
    format!("its cells run from {first} to {last}{hint}")
}
