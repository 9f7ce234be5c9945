//! Cells and directions.

use super::Lowering;
use super::ir::{Binary, FALSE, Flow, Id, TRUE, Table};
use super::symbol::{Place, Symbol};
use crate::language::eval::{Frame, Value};

impl Lowering<'_> {
    pub(super) fn on_board(&mut self, index: Id) -> Place {
        let (row, col) = self.divide_by(index, self.frame.cols as i64);
        Place {
            row: self.ir.add(row, self.frame.origin),
            col: self.ir.add(col, self.frame.origin),
            inside: TRUE,
            index,
        }
    }

    pub(super) fn place_at(&mut self, row: Id, col: Id) -> Place {
        self.place_in(self.frame, row, col)
    }

    pub(super) fn place_in(&mut self, frame: Frame, row: Id, col: Id) -> Place {
        let within = |size: usize| (frame.origin, frame.origin + size as i64 - 1);
        let sides = [self.ir.between(row, within(frame.rows)), self.ir.between(col, within(frame.cols))];
        let (down, across) = (self.ir.subtract(row, frame.origin), self.ir.subtract(col, frame.origin));
        let start = self.ir.multiply(down, frame.cols as i64);
        Place { row, col, inside: self.all(sides), index: self.ir.add(start, across) }
    }

    pub(super) fn place(&mut self, symbol: &Symbol) -> Option<Place> {
        if let Symbol::Cell(place) = symbol {
            return Some(*place);
        }
        let (frame, (row, col)) = (self.frame, self.coordinates(symbol)?);
        Some(match self.tabled(symbol, |cell| frame.index(cell.point().ok()?).map(|index| index as i64)) {
            Some(index) => Place { row, col, inside: TRUE, index },
            None => self.place_at(row, col),
        })
    }

    pub(super) fn need_place(&mut self, symbol: &Symbol) -> Flow<Place> {
        let place = self.place(symbol);
        self.needed(place)
    }

    /// The index of the cell, or of some cell if it is off the board.
    pub(super) fn index_of(&mut self, place: Place) -> Id {
        let last = self.frame.cells() as i64 - 1;
        let clamped = self.ir.clamped(place.index, last);
        if clamped != place.index && self.ir.value(place.inside) == Some(1) {
            self.ir.here_in(place.index, (0, last))
        } else {
            clamped
        }
    }

    /// `from + direction`.
    pub(super) fn shifted(&mut self, from: Place, direction: &Symbol) -> Flow<Place> {
        let (down, across) = self.need_coordinates(direction)?;
        let (row, col) = (self.checked(Binary::Add, from.row, down)?, self.checked(Binary::Add, from.col, across)?);
        if self.frame.wrap {
            let (row, col) = (self.wrapped(row, self.frame.rows), self.wrapped(col, self.frame.cols));
            return Ok(Place { inside: TRUE, ..self.place_at(row, col) });
        }
        let cols = self.frame.cols as i64;
        let stride = self
            .tabled(direction, |value| value.point().ok().map(|d| d.row.wrapping_mul(cols).wrapping_add(d.col)))
            .unwrap_or_else(|| {
                let rows = self.ir.multiply(down, cols);
                self.ir.add(rows, across)
            });
        Ok(Place { index: self.ir.add(from.index, stride), ..self.place_at(row, col) })
    }

    fn wrapped(&mut self, coordinate: Id, size: usize) -> Id {
        let (size, origin) = (size as i64, self.frame.origin);
        // Taking the origin away first could overflow.
        let near =
            if self.ir.range(coordinate).0 == i64::MIN { self.divide_by(coordinate, size).1 } else { coordinate };
        let from_zero = self.ir.subtract(near, origin);
        let around = self.divide_by(from_zero, size).1;
        self.ir.add(around, origin)
    }

    /// Which side of a cell a direction is, if it is sure to be one.
    pub(super) fn side(&mut self, direction: &Symbol) -> Option<Id> {
        self.tabled(direction, |value| value.point().ok()?.side().map(|side| side as i64))
    }

    /// Whether `place` is one of `cells`, and which. `None` if one of those is off the board.
    pub(super) fn find_cell(&mut self, cells: &[Value], place: Place) -> Option<(Id, Id)> {
        let indices = cells.iter().map(|cell| self.frame.index(cell.point().ok()?)).collect::<Option<Vec<usize>>>()?;
        Some(self.find_index(&indices, place))
    }

    /// Whether `place` is one of the cells with these indices, and which.
    pub(super) fn find_index(&mut self, indices: &[usize], place: Place) -> (Id, Id) {
        if let Some(index) = self.ir.value(place.index) {
            let position = indices.iter().position(|own| *own as i64 == index);
            return (
                if position.is_some() { place.inside } else { FALSE },
                self.ir.constant(position.unwrap_or(0) as i64),
            );
        }
        let table = if indices.len() < 256 {
            let mut numbers = vec![0; self.frame.cells()];
            indices.iter().enumerate().for_each(|(position, index)| numbers[*index] = position as u8 + 1);
            Table::Bytes(numbers)
        } else {
            let mut numbers = vec![0; self.frame.cells()];
            indices.iter().enumerate().for_each(|(position, index)| numbers[*index] = position as i64 + 1);
            Table::Ints(numbers)
        };
        let number = self.load_at(table, place, (0, indices.len() as i64));
        let is_listed = self.ir.less(0, number);
        (self.ir.and(place.inside, is_listed), self.ir.subtract(number, 1))
    }

    /// A table's element for a cell, or for some cell if it is off the board.
    pub(super) fn load_at(&mut self, table: Table, place: Place, range: super::ir::Range) -> Id {
        let (table, index) = (self.ir.table(table), self.index_of(place));
        self.ir.load(table, index, range, self.instance)
    }
}
