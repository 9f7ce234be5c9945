//! Tiles, walls and fences, and maps from cells.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Lowering;
use super::ir::{FALSE, Flow, Id, TRUE, Table};
use super::symbol::{Collection, Item, Pick, Place, Sort, Symbol};
use crate::engine::puzzle::TileSlot;
use crate::language::check::Op;
use crate::language::eval::{Board, Map, ORTHOGONAL, TileSet, Value, Walls};

/// The most cells of a written board that are looked at one by one.
const LISTED_CELLS: usize = 1024;
/// The widest span of character codes that indexes a table.
const CODE_SPAN: i64 = 1024;

impl<'a> Lowering<'a> {
    pub(super) fn board(&mut self) -> Flow<&'a Board> {
        self.needed(self.instance.board().ok())
    }

    pub(super) fn walls(&mut self) -> Flow<&'a Walls> {
        self.needed(self.instance.walls().ok())
    }

    /// Whether no move can change what is a wall.
    pub(super) fn are_walls_fixed(&self) -> bool {
        !self.instance.program.effects.writes_board || self.instance.walls().is_ok_and(|walls| walls.tiles.len() == 0)
    }

    /// The tile of a cell, or of some cell if it is off the board.
    pub(super) fn tile(&mut self, place: Place) -> Flow<Symbol> {
        match (&self.layout.tiles, self.slots.tiles) {
            (TileSlot::Drawn, _) => self.drawn_tile(place),
            (TileSlot::Packed { domain, cells, .. }, Some(slot)) => {
                let (is_written, position) = self.written_position(cells.as_deref(), place);
                let mut code = self.read(slot, position);
                if is_written != TRUE {
                    let drawn = self.drawn_tile(place)?;
                    let drawn = self.encoded(domain, &drawn);
                    let drawn = self.needed(drawn)?.1;
                    code = self.ir.select(is_written, code, drawn);
                }
                Ok(self.decoded(domain, code))
            }
            _ => self.ir.bail(),
        }
    }

    /// Whether the cell is one of those that are part of the state, and if so which.
    fn written_position(&mut self, cells: Option<&[usize]>, place: Place) -> (Id, Id) {
        let Some(cells) = cells else { return (TRUE, self.index_of(place)) };
        let (is_written, position) = self.find_index(cells, place);
        (is_written, self.ir.clamped(position, cells.len() as i64 - 1))
    }

    fn drawn_tile(&mut self, place: Place) -> Flow<Symbol> {
        let board = self.board()?;
        let span = |tiles: &TileSet| (tiles.ranges()[0].0, tiles.ranges()[tiles.ranges().len() - 1].1);
        let is_narrow = |(low, high): (i64, i64)| high.saturating_sub(low) < CODE_SPAN;
        if board.numbers {
            // The tiles allowed are the same for every case, so that cases share their code.
            let is_bounded = <[i64; 2]>::from(span(&board.allowed)).iter().all(|end| end.unsigned_abs() < 1 << 40);
            let range = if is_bounded { span(&board.allowed) } else { board.tiles.span() };
            return Ok(Symbol::Int(self.load_at(Table::Tiles, place, range)));
        }
        let shown = if is_narrow(span(&board.allowed)) { board.allowed.clone() } else { board.tiles.distinct() };
        let (low, high) = span(&shown);
        if is_narrow((low, high)) {
            let options = (low..=high).map(|code| shown.contains(code).then(|| board.tile_value(code))).collect();
            return Ok(Symbol::Pick(Pick {
                index: self.load_at(Table::Tiles, place, (low, high)),
                first: low,
                options,
            }));
        }
        let codes: Vec<i64> = shown.codes().collect();
        let ranks = Table::Ints(board.tiles.map(|tile| codes.partition_point(|code| *code < tile) as i64));
        let options = codes.iter().map(|code| Some(board.tile_value(*code))).collect();
        Ok(Symbol::Pick(Pick { index: self.load_at(ranks, place, (0, codes.len() as i64 - 1)), first: 0, options }))
    }

    pub(super) fn write_tile(&mut self, place: Place, tile: &Symbol) -> Flow<()> {
        let (TileSlot::Packed { domain, cells, .. }, Some(slot)) = (&self.layout.tiles, self.slots.tiles) else {
            return self.ir.bail();
        };
        let encoded = self.encoded(domain, tile);
        let (is_allowed, code) = self.needed(encoded)?;
        self.ir.bail_unless(place.inside)?;
        self.ir.bail_unless(is_allowed)?;
        let (is_written, position) = self.written_position(cells.as_deref(), place);
        self.ir.bail_unless(is_written)?;
        self.write(slot, position, code);
        Ok(())
    }

    pub(super) fn is_on(&mut self, place: Place, tiles: &Symbol) -> Flow<Id> {
        let tile = self.tile(place)?;
        let shows =
            self.apply(if tiles.sort() == Sort::Int { Op::Equal } else { Op::In }, vec![tile, tiles.clone()])?;
        let shows = self.need_scalar(&shows)?;
        Ok(self.ir.and(place.inside, shows))
    }

    pub(super) fn is_open(&mut self, place: Place) -> Flow<Id> {
        let walls = self.walls()?;
        if self.are_walls_fixed() {
            let is_open =
                if self.instance.program.walls.is_empty() { TRUE } else { self.load_at(Table::Open, place, (0, 1)) };
            return Ok(self.ir.and(place.inside, is_open));
        }
        let tile = self.tile(place)?;
        let passable = self
            .enumerated(&tile)
            .and_then(|pick| self.lookup(&pick, |tile| Some((!walls.tiles.contains(tile.tile_code()?)).into())));
        let passable = self.needed(passable)?;
        let is_fixed = if walls.fixed.is_empty() { FALSE } else { self.find_index(&walls.fixed, place).0 };
        let is_not_fixed = self.ir.not(is_fixed);
        Ok(self.all([place.inside, passable, is_not_fixed]))
    }

    pub(super) fn has_fence(&mut self, place: Place, direction: &Symbol) -> Flow<Id> {
        if self.board()?.fences.is_empty() {
            return Ok(FALSE);
        }
        let (sides, mut fenced) = (self.load_at(Table::Fences, place, (0, 15)), FALSE);
        for (side, own) in ORTHOGONAL.into_iter().enumerate() {
            let is_it = self.equal(direction, &Symbol::Constant(Value::Direction(own)));
            let (is_it, is_fence) = (self.needed(is_it)?, self.ir.field(sides, side as i64, 1));
            let crosses = self.ir.and(is_it, is_fence);
            fenced = self.ir.or(fenced, crosses);
        }
        Ok(self.ir.and(place.inside, fenced))
    }

    /// `tiles()`, `cells(TILES)` or `cell(TILES)` on a written board.
    pub(super) fn scan_board(&mut self, op: Op, tiles: Option<&Symbol>) -> Flow<Symbol> {
        let cells: Vec<usize> = match (&self.layout.tiles, tiles) {
            (TileSlot::Packed { cells: Some(written), .. }, Some(Symbol::Constant(tiles))) => {
                let drawn = self.board()?.tiles.find(&TileSet::of(tiles));
                drawn.iter().chain(written).copied().collect::<BTreeSet<usize>>().into_iter().collect()
            }
            _ => (0..self.frame.cells()).take(LISTED_CELLS + 1).collect(),
        };
        let mut items: Vec<Item> = Vec::new();
        for index in self.needed(Some(cells).filter(|cells| cells.len() <= LISTED_CELLS))? {
            let cell = Symbol::Constant(Value::Cell(self.frame.point(index)));
            let place = self.need_place(&cell)?;
            items.push(match tiles {
                Some(tiles) => (self.is_on(place, tiles)?, cell),
                None => (TRUE, self.tile(place)?),
            });
        }
        items.retain(|item| item.0 != FALSE);
        if op != Op::CellShowing {
            return Ok(Symbol::Items(if tiles.is_some() { Collection::Set } else { Collection::List }, items.into()));
        }
        let count = self.count(&items);
        let (is_there, is_alone) = (self.ir.less(0, count), self.ir.less(count, 2));
        self.ir.bail_unless(is_alone)?;
        self.missing_unless(is_there)?;
        let first = self.first_of(&items);
        self.needed(first)
    }

    /// Whether a map from cells has the key `place`, and if so its value.
    pub(super) fn look_in_map(&mut self, map: &Arc<Map>, place: Place) -> Option<(Id, Symbol)> {
        let (Map::Steps { frame, .. } | Map::Grid { frame, .. }) = **map else { return None };
        let place = if frame == self.frame { place } else { self.place_in(frame, place.row, place.col) };
        let index = if frame == self.frame { self.index_of(place) } else { place.index };
        let table = self.ir.table(Table::Map(map.clone()));
        let Map::Grid { tiles, numbers, .. } = &**map else {
            let steps = self.ir.load(table, index, (0, Map::UNREACHED.into()), self.instance);
            let is_reached = self.ir.less(steps, i64::from(Map::UNREACHED));
            return Some((self.ir.and(place.inside, is_reached), Symbol::Int(steps)));
        };
        let (low, high) = tiles.span();
        let code = self.ir.load(table, index, (low, high), self.instance);
        let options = || {
            let shown = tiles.distinct();
            (low..=high).map(|code| shown.contains(code).then(|| Value::tile(code, false))).collect()
        };
        Some((
            place.inside,
            if *numbers {
                Symbol::Int(code)
            } else {
                Symbol::Pick(Pick { index: code, first: low, options: options() })
            },
        ))
    }
}
