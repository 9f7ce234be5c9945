//! Tiles, walls and fences, and maps from cells.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Lowering;
use super::ir::{FALSE, Id, Interval, Lowered, TRUE, Table};
use super::operation::Compiled;
use super::symbol::{GuardedItem, Pick, SequenceKind, Symbol, SymbolicCell, ValueKind};
use crate::engine::puzzle::{Cause, TileSlot};
use crate::language::board::{Board, IntervalSet, Side, Sides, Walls};
use crate::language::check::Op;
use crate::language::eval::{Map, Value};

/// The most cells of a written board that are looked at one by one.
const LISTED_CELLS: usize = 1024;
/// The widest span of character codes that indexes a table.
const CODE_SPAN: i64 = 1024;
/// The range of the bits of a `Sides`.
pub(super) const ANY_SIDES: Interval = Interval::new(0, Sides::ALL.0 as i64);

impl<'a> Lowering<'a> {
    pub(super) fn board(&mut self) -> Lowered<&'a Board> {
        self.needed(self.instance.board().ok())
    }

    pub(super) fn walls(&mut self) -> Lowered<&'a Walls> {
        self.needed(self.instance.walls().ok())
    }

    pub(super) fn on_board(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        match op {
            // A board that no move writes is left to tables.
            Op::Tiles | Op::CellsShowing | Op::CellShowing if op.may_fold(&self.instance.program.effects) => None,
            Op::Tiles => Some(self.all_tiles()),
            Op::CellsShowing => {
                let cells = self.cells_showing(arguments.first()?);
                Some(cells.map(|cells| Symbol::Items(SequenceKind::Set, cells.into())))
            }
            Op::CellShowing => Some(self.only_cell_showing(arguments.first()?)),
            _ => self.on_one_cell(op, arguments),
        }
    }

    fn on_one_cell(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        let (subject, rest) = arguments.split_first()?;
        let cell = match subject {
            Symbol::Piece(group, member) => self.first_cell(*group, *member),
            _ => self.cell(subject)?,
        };
        Some(match (op, rest) {
            (Op::Inside, []) => Ok(Symbol::Bool(cell.inside)),
            (Op::Open, []) => self.is_open(cell).map(Symbol::Bool),
            (Op::Fence, [direction]) => self.has_fence(cell, direction).map(Symbol::Bool),
            (Op::On, [tiles]) => self.is_on(cell, tiles).map(Symbol::Bool),
            (Op::TileAt, []) => self.missing_unless(cell.inside).and_then(|()| self.tile(cell)),
            _ => return None,
        })
    }

    /// Whether no move can change what is a wall.
    pub(super) fn are_walls_fixed(&self) -> bool {
        !self.instance.program.effects.writes_board || self.instance.walls().is_ok_and(|walls| walls.tiles.is_empty())
    }

    /// The tile of a cell, or of some cell if it is off the board.
    fn tile(&mut self, cell: SymbolicCell) -> Lowered<Symbol> {
        match (&self.layout.tiles, self.banks.tiles) {
            (TileSlot::Drawn, _) => self.drawn_tile(cell),
            (TileSlot::Packed { domain, cells, .. }, Some(bank)) => {
                let (is_written, position) = self.written_position(cells.as_deref(), cell);
                let mut code = self.read(bank, position);
                if is_written != TRUE {
                    let drawn = self.drawn_tile(cell)?;
                    let encoded = self.encoded(domain, &drawn);
                    let (_, drawn_code) = self.needed(encoded)?;
                    code = self.ir.select(is_written, code, drawn_code);
                }
                Ok(self.decoded(domain, code))
            }
            _ => self.ir.bail_because(Cause::LargeState),
        }
    }

    /// Whether the cell is one of those that are part of the state, and if so which.
    fn written_position(&mut self, written: Option<&[usize]>, cell: SymbolicCell) -> (Id, Id) {
        let Some(written) = written else { return (TRUE, self.index_of(cell)) };
        let (is_written, position) = self.find_index(written, cell);
        (is_written, self.ir.clamped(position, written.len()))
    }

    fn drawn_tile(&mut self, cell: SymbolicCell) -> Lowered<Symbol> {
        let board = self.board()?;
        // The tiles allowed are the same for every case, so that cases share their code.
        let allowed = span(&board.allowed);
        if board.numbers {
            let range = if allowed.magnitude() < 1 << 40 { allowed } else { board.tiles.span().into() };
            return Ok(Symbol::Int(self.load_at(Table::Tiles, cell, range)));
        }
        let shown = if is_narrow(allowed) { board.allowed.clone() } else { board.tiles.distinct() };
        let range = span(&shown);
        if is_narrow(range) {
            let code = self.load_at(Table::Tiles, cell, range);
            return Ok(picked_tile(code, range, &shown));
        }
        let codes: Vec<i64> = shown.iter().collect();
        let ranks = Table::Ints(board.tiles.map(|tile| codes.partition_point(|code| *code < tile) as i64));
        let rank = self.load_at(ranks, cell, Interval::indices(codes.len()));
        Ok(Symbol::Pick(Pick::among(rank, codes.iter().map(|code| board.tile_value(*code)))))
    }

    pub(super) fn write_tile(&mut self, cell: SymbolicCell, tile: &Symbol) -> Lowered<()> {
        let (TileSlot::Packed { domain, cells, .. }, Some(bank)) = (&self.layout.tiles, self.banks.tiles) else {
            return self.ir.bail_because(Cause::LargeState);
        };
        let encoded = self.encoded(domain, tile);
        let (is_allowed, code) = self.needed(encoded)?;
        self.ir.bail_unless(cell.inside)?;
        self.ir.bail_unless(is_allowed)?;
        let (is_written, position) = self.written_position(cells.as_deref(), cell);
        self.ir.bail_unless(is_written)?;
        self.write(bank, position, code);
        Ok(())
    }

    pub(super) fn is_on(&mut self, cell: SymbolicCell, tiles: &Symbol) -> Lowered<Id> {
        let tile = self.tile(cell)?;
        let test = if tiles.kind() == ValueKind::Int { Op::Equal } else { Op::In };
        let shows = self.apply(test, vec![tile, tiles.clone()])?;
        let shows = self.need_scalar(&shows)?;
        Ok(self.ir.and(cell.inside, shows))
    }

    pub(super) fn is_open(&mut self, cell: SymbolicCell) -> Lowered<Id> {
        let walls = self.walls()?;
        if self.are_walls_fixed() {
            let has_walls = !self.instance.program.walls.is_empty();
            let is_open = if has_walls { self.load_at(Table::Open, cell, Interval::BOOL) } else { TRUE };
            return Ok(self.ir.and(cell.inside, is_open));
        }
        let tile = self.tile(cell)?;
        let tile = self.enumerated(&tile);
        let tile = self.needed(tile)?;
        let passable = self.lookup(&tile, |tile| Some((!walls.tiles.contains(tile.tile_code()?)).into()));
        let passable = self.needed(passable)?;
        let is_fixed = if walls.fixed.is_empty() { FALSE } else { self.find_index(&walls.fixed, cell).0 };
        let is_not_fixed = self.ir.not(is_fixed);
        Ok(self.ir.all([cell.inside, passable, is_not_fixed]))
    }

    pub(super) fn has_fence(&mut self, cell: SymbolicCell, direction: &Symbol) -> Lowered<Id> {
        if self.board()?.fences.is_empty() {
            return Ok(FALSE);
        }
        let sides = self.load_at(Table::Fences, cell, ANY_SIDES);
        let mut fenced = FALSE;
        for side in Side::ALL {
            let is_it = self.equal(direction, &Symbol::Constant(Value::Direction(side.offset())));
            let is_it = self.needed(is_it)?;
            let is_fence = self.ir.field(sides, side.index() as i64, 1);
            let crosses = self.ir.and(is_it, is_fence);
            fenced = self.ir.or(fenced, crosses);
        }
        Ok(self.ir.and(cell.inside, fenced))
    }

    /// `tiles()` on a written board.
    fn all_tiles(&mut self) -> Lowered<Symbol> {
        let mut tiles = Vec::new();
        for cell in self.listed_cells(None)? {
            let cell = self.need_cell(&cell)?;
            tiles.push(GuardedItem::always(self.tile(cell)?));
        }
        Ok(Symbol::list(tiles))
    }

    /// `cells(TILES)` on a written board.
    fn cells_showing(&mut self, tiles: &Symbol) -> Lowered<Vec<GuardedItem>> {
        let mut items = Vec::new();
        for listed in self.listed_cells(tiles.as_constant())? {
            let cell = self.need_cell(&listed)?;
            let shows = self.is_on(cell, tiles)?;
            if shows != FALSE {
                items.push(GuardedItem::new(shows, listed));
            }
        }
        Ok(items)
    }

    /// `cell(TILES)` on a written board.
    fn only_cell_showing(&mut self, tiles: &Symbol) -> Lowered<Symbol> {
        let cells = self.cells_showing(tiles)?;
        let count = self.count(&cells);
        let is_there = self.ir.less(0, count);
        let is_alone = self.ir.less(count, 2);
        self.ir.bail_unless(is_alone)?;
        self.missing_unless(is_there)?;
        let first = self.first_of(&cells);
        self.needed(first)
    }

    /// Every cell that may ever show one of `tiles`, or any tile. Bails out if they are many.
    fn listed_cells(&mut self, tiles: Option<&Value>) -> Lowered<Vec<Symbol>> {
        let indices: BTreeSet<usize> = match (&self.layout.tiles, tiles) {
            (TileSlot::Packed { cells: Some(written), .. }, Some(tiles)) => {
                let drawn = self.board()?.tiles.find(&IntervalSet::of(tiles));
                drawn.iter().chain(written).copied().collect()
            }
            _ => (0..self.frame.cells()).take(LISTED_CELLS + 1).collect(),
        };
        if indices.len() > LISTED_CELLS {
            return self.ir.bail();
        }
        Ok(indices.into_iter().map(|index| Symbol::Constant(Value::Cell(self.frame.point(index)))).collect())
    }

    /// The value that a map from cells has for `key`, which is present if it has that key.
    pub(super) fn look_in_map(&mut self, map: &Arc<Map>, key: &Symbol) -> Option<GuardedItem> {
        let mut cell = self.cell(key)?;
        let (Map::Steps { frame, .. } | Map::Grid { frame, .. }) = **map else { return None };
        if frame == self.frame {
            cell.index = self.index_of(cell);
        } else {
            cell = self.cell_in(frame, cell.row, cell.col);
        }
        let table = self.ir.table(Table::Map(map.clone()));
        let Map::Grid { tiles, numbers, .. } = &**map else {
            let steps = self.ir.load(table, cell.index, Interval::new(0, Map::UNREACHED.into()));
            let is_reached = self.ir.less(steps, i64::from(Map::UNREACHED));
            return Some(GuardedItem::new(self.ir.and(cell.inside, is_reached), Symbol::Int(steps)));
        };
        let range = tiles.span().into();
        let code = self.ir.load(table, cell.index, range);
        let value = if *numbers { Symbol::Int(code) } else { picked_tile(code, range, &tiles.distinct()) };
        Some(GuardedItem::new(cell.inside, value))
    }
}

fn span(tiles: &IntervalSet) -> Interval {
    let ranges = tiles.ranges();
    Interval::new(ranges[0].0, ranges[ranges.len() - 1].1)
}

fn is_narrow(codes: Interval) -> bool {
    codes.high.saturating_sub(codes.low) < CODE_SPAN
}

/// The character with this code, which lies in `range` and is one of `shown`.
fn picked_tile(code: Id, range: Interval, shown: &IntervalSet) -> Symbol {
    let options = (range.low..=range.high).map(|code| shown.contains(code).then(|| Value::tile(code, false)));
    Symbol::Pick(Pick { index: code, first: range.low, options: options.collect() })
}
