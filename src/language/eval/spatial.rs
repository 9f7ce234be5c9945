//! The operations on the board.

use super::{Evaluator, Fault, Outcome, Value};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::board::{Board, CellSet, Frame, IntervalSet, Point};

impl Evaluator<'_> {
    #[inline]
    pub(super) fn frame(&self) -> Result<&Frame> {
        Ok(&self.instance.board()?.frame)
    }

    #[inline]
    pub(super) fn cell(&self, index: usize) -> Result<Value> {
        Ok(Value::Cell(self.frame()?.point(index)))
    }

    pub(super) fn cell_set(&self, cells: CellSet) -> Result<Value> {
        let set = Value::cells(cells);
        self.instance.check_elements(set.len())?;
        Ok(set)
    }

    /// False off the board.
    pub(super) fn test_cell(&self, place: &Value, test: impl FnOnce(&Board, usize) -> Result<bool>) -> Outcome<Value> {
        let board = self.instance.board()?;
        Ok(Value::Bool(match board.frame.index(place.point()?) {
            Some(index) => test(board, index)?,
            None => false,
        }))
    }

    pub(super) fn fence(&self, place: &Value, side: &Value) -> Outcome<Value> {
        let direction = side.direction()?;
        self.test_cell(place, |board, index| Ok(board.has_fence(index, direction)))
    }

    /// A piece that has been removed is on nothing.
    pub(super) fn is_on(&self, place: &Value, tiles: &Value) -> Outcome<Value> {
        if let Value::Piece(piece) = place {
            let board = self.instance.board()?;
            return Ok(Value::Bool(self.position(*piece).is_some_and(|index| self.shows(board, index, tiles))));
        }
        self.test_cell(place, |board, index| Ok(self.shows(board, index, tiles)))
    }

    pub(super) fn tile_at(&self, place: &Value) -> Outcome<Value> {
        let board = self.instance.board()?;
        match board.frame.index(place.point()?) {
            Some(index) => Ok(board.tile_value(self.tile(board, index))),
            None => Err(Fault::missing_for("{} is off the board", place.clone())),
        }
    }

    pub(super) fn all_tiles(&self) -> Result<Value> {
        let board = self.instance.board()?;
        Ok(Value::list(self.collect(0..board.frame.cells(), |index| board.tile_value(self.tile(board, index)))?))
    }

    pub(super) fn cell_showing(&self, tiles: &Value) -> Outcome<Value> {
        match &self.showing(self.instance.board()?, tiles)[..] {
            [] => Err(Fault::missing_for("no cell shows {}", tiles.clone())),
            [only] => Ok(self.cell(*only)?),
            several => {
                let message = format!("{} cells show {}, not one", several.len(), tiles.quoted());
                Err(Problem::new(Code::Ambiguous, message).into())
            }
        }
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
        self.state.written_tile(index).unwrap_or_else(|| board.tiles.get(index))
    }

    fn shows(&self, board: &Board, index: usize, tiles: &Value) -> bool {
        let tile = board.tile_value(self.tile(board, index));
        tile == *tiles || tiles.contains(&tile)
    }

    pub(super) fn showing(&self, board: &Board, tiles: &Value) -> Vec<usize> {
        if self.state.tiles.is_empty() {
            return board.tiles.find(&IntervalSet::of(tiles));
        }
        self.cells_showing(board, tiles).indices().collect()
    }

    pub(super) fn cells_showing(&self, board: &Board, tiles: &Value) -> CellSet {
        let wanted = IntervalSet::of(tiles);
        let mut cells = CellSet::of(board.frame, board.tiles.find(&wanted));
        for (index, tile) in &self.state.tiles {
            cells.put(*index as usize, wanted.contains(*tile));
        }
        cells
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

    pub fn is_open(&self, index: usize) -> Result<bool> {
        let walls = self.instance.walls()?;
        Ok(match self.state.written_tile(index) {
            Some(tile) => !walls.tiles.contains(tile) && walls.fixed.binary_search(&index).is_err(),
            None => walls.open[index] == 1,
        })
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
