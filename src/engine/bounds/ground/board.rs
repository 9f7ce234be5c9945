//! The operations on a board that moves write to.

use super::Run;
use super::expression::lifted;
use super::symbol::{Flow, Stop, Subset, Symbol, Test};
use crate::engine::bounds::parts::{Part, Place, Row};
use crate::language::board::{Frame, IntervalSet, Point};
use crate::language::check::Op;
use crate::language::eval::Value;

impl<'a> Run<'a> {
    pub(super) fn board_operation(&mut self, op: Op, x: &[Symbol]) -> Flow<Symbol> {
        Ok(match op {
            Op::TileAt => {
                let cell = self.cell_index(&x[0])?.ok_or(Stop::Missing)?;
                self.tile(cell)?
            }
            Op::On => {
                let (cell, tiles) = (self.cell_index(&x[0])?, self.force(&x[1])?);
                let is_wanted = |tile: &Value| *tile == tiles || tiles.contains(tile);
                Symbol::bool(cell.map_or(Ok(false), |cell| self.shows(cell, is_wanted))?)
            }
            Op::Open => {
                let cell = self.cell_index(&x[0])?;
                Symbol::bool(cell.map_or(Ok(false), |cell| self.is_open(cell))?)
            }
            Op::Tiles => Symbol::list((0..self.frame()?.cells()).map(|cell| self.tile(cell)).collect::<Flow<_>>()?),
            Op::CellsShowing => Subset::symbol(self.showing(&x[0])?, true),
            Op::CellShowing => self.only_cell_showing(&x[0])?,
            _ => return Err(Stop::Needs(None)),
        })
    }

    pub(super) fn frame(&self) -> Flow<Frame> {
        Ok(lifted(self.evaluator.instance.board())?.frame)
    }

    pub(super) fn point(&mut self, symbol: &Symbol) -> Flow<Point> {
        lifted(self.force(symbol)?.point())
    }

    /// `None` off the board.
    pub(super) fn cell_index(&mut self, cell: &Symbol) -> Flow<Option<usize>> {
        Ok(self.frame()?.index(self.point(cell)?))
    }

    pub(super) fn cell_value(&self, cell: Place) -> Flow<Value> {
        Ok(Value::Cell(self.frame()?.point(cell as usize)))
    }

    fn board_row(&self) -> Flow<&'a Row> {
        self.parts.row_of(Part::Board).ok_or(Stop::Needs(Some(Part::Board)))
    }

    /// `None` for a cell that no move writes.
    fn slot_of(&self, cell: usize) -> Flow<Option<Place>> {
        let row = self.board_row()?;
        let position = row.cells.as_ref().map_or(Some(cell), |cells| cells.binary_search(&cell).ok());
        Ok(position.map(|position| row.first_slot + position as Place))
    }

    fn tile(&mut self, cell: usize) -> Flow<Symbol> {
        self.steps += 1;
        let board = lifted(self.evaluator.instance.board())?;
        let Some(slot) = self.slot_of(cell)? else { return Ok(Symbol::Known(board.tile_value(board.tiles.get(cell)))) };
        Ok(self.written_tiles.get(&slot).cloned().unwrap_or(Symbol::Slot(slot)))
    }

    fn shows(&mut self, cell: usize, is_wanted: impl Fn(&Value) -> bool) -> Flow<bool> {
        let tile = self.tile(cell)?;
        self.satisfies(&tile, is_wanted)
    }

    fn showing(&mut self, tiles: &Symbol) -> Flow<Vec<(Value, Test)>> {
        let (wanted, frame) = (IntervalSet::of(&self.force(tiles)?), self.frame()?);
        let mut entries = Vec::new();
        for cell in 0..frame.cells() {
            let tile = self.tile(cell)?;
            let test = self.test_of(&tile, |tile| tile.tile_code().is_some_and(|code| wanted.contains(code)))?;
            entries.extend(test.map(|test| (Value::Cell(frame.point(cell)), test)));
        }
        Ok(entries)
    }

    fn only_cell_showing(&mut self, tiles: &Symbol) -> Flow<Symbol> {
        let mut found = None;
        for (cell, test) in self.showing(tiles)? {
            if self.passes(test)? && found.replace(cell).is_some() {
                return Err(Stop::NoEdge);
            }
        }
        found.map(Symbol::Known).ok_or(Stop::Missing)
    }

    pub(super) fn is_open(&mut self, cell: usize) -> Flow<bool> {
        let instance = self.evaluator.instance;
        let walls = lifted(instance.walls())?;
        if !instance.program.effects.writes_board || walls.tiles.ranges().is_empty() {
            return Ok(walls.open[cell] == 1);
        }
        let is_floor = |tile: &Value| tile.tile_code().is_some_and(|code| !walls.tiles.contains(code));
        Ok(walls.fixed.binary_search(&cell).is_err() && self.shows(cell, is_floor)?)
    }

    pub(super) fn write_tile(&mut self, cell: &Symbol, tile: &Symbol) -> Flow<()> {
        let cell = self.cell_index(cell)?.ok_or(Stop::NoEdge)?;
        let (row, board) = (self.board_row()?, lifted(self.evaluator.instance.board())?);
        let tile = match tile {
            Symbol::Slot(slot) if row.slots().contains(slot) => tile.clone(),
            _ => {
                let code = self.force(tile)?.tile_code().filter(|code| board.allowed.contains(*code));
                Symbol::Known(board.tile_value(code.ok_or(Stop::NoEdge)?))
            }
        };
        // The layout has proved that no move that is available changes a cell without a slot.
        if let Some(slot) = self.slot_of(cell)? {
            self.written_tiles.insert(slot, tile);
        }
        Ok(())
    }
}
