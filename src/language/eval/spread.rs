//! `distances` and `flood`.

use std::borrow::Cow;

use super::{Evaluator, Map, Outcome, Set, Value};
use crate::language::board::{
    Board, CellSet, Distances, IntervalSet, Point, Shift, Side, distances, distances_by, flood,
};

impl Evaluator<'_> {
    pub(super) fn distances(&self, places: &Value, steps: &Value, through: Option<&Value>) -> Outcome<Value> {
        let board = self.instance.board()?;
        let as_drawn = Evaluator::new(self.instance);
        let sources = as_drawn.places(board, places)?;
        self.instance.meter.reserve(board.frame.cells() * size_of::<u32>())?;
        let is_orthogonal =
            steps.len() == 4 && Side::ALL.iter().all(|side| steps.contains(&Value::Direction(side.offset())));
        let Distances { steps, reached } = match through {
            None if is_orthogonal => distances(board.frame, self.instance.walls()?.exits(board), &sources),
            Some(tiles) if is_orthogonal && !holds_cells(tiles) => {
                let tiles = IntervalSet::of(tiles);
                distances(board.frame, &board.exits(&board.tiles.map(|tile| u8::from(tiles.contains(tile)))), &sources)
            }
            _ => {
                let passable = as_drawn.passable(board, through)?;
                distances_by(&self.shifts(board, steps)?, &passable, &CellSet::of(board.frame, sources))
            }
        };
        Ok(Value::Map(Map::Steps { frame: board.frame, steps, len: reached }.into()))
    }

    pub(super) fn flood(&self, places: &Value, steps: &Value, through: Option<&Value>) -> Outcome<Value> {
        let board = self.instance.board()?;
        let sources = match places {
            Value::Set(set) if let Set::Cells(cells, _) = &**set => cells.clone(),
            _ => CellSet::of(board.frame, self.places(board, places)?),
        };
        let passable = self.passable(board, through)?;
        Ok(self.cell_set(flood(sources, &passable, &self.shifts(board, steps)?))?)
    }

    pub fn shifts(&self, board: &Board, steps: &Value) -> Outcome<Vec<Shift>> {
        let mut directions = steps.items().map(|step| step.direction()).collect::<Outcome<Vec<Point>>>()?;
        directions.sort_unstable();
        directions.dedup();
        let mut shifts = Vec::with_capacity(directions.len());
        self.instance.meter.reserve(directions.len().saturating_mul(board.frame.cells() / 2))?;
        for direction in directions {
            shifts.extend(board.shifts(direction));
        }
        Ok(shifts)
    }

    /// The cells that `through:` stands for. Those off the board are left out.
    pub fn passable<'v>(&'v self, board: &'v Board, through: Option<&'v Value>) -> Outcome<Cow<'v, CellSet>> {
        Ok(match through {
            Some(Value::Set(set)) if let Set::Cells(cells, _) = &**set => Cow::Borrowed(cells),
            Some(cells) if holds_cells(cells) => {
                let indices = cells.items().filter_map(|cell| board.frame.index(cell.point().ok()?));
                Cow::Owned(CellSet::of(board.frame, indices))
            }
            Some(tiles) => Cow::Owned(self.cells_showing(board, tiles)),
            None => {
                let mut open = Cow::Borrowed(self.instance.walls()?.open_cells(board));
                for (index, _) in &self.state.tiles {
                    open.to_mut().put(*index as usize, self.is_open(*index as usize)?);
                }
                open
            }
        })
    }
}

fn holds_cells(collection: &Value) -> bool {
    matches!(collection.item(0), Some(Value::Cell(_)))
}
