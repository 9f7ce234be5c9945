//! Cells and directions.

use super::Lowering;
use super::ir::{CheckedOp, FALSE, Id, Interval, Lowered, TRUE, Table, ZERO};
use super::operation::Compiled;
use super::symbol::{Symbol, SymbolicCell};
use crate::language::board::{Frame, Side};
use crate::language::check::Op;
use crate::language::eval::Value;

impl Lowering<'_> {
    pub(super) fn on_points(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        Some(match (op, arguments) {
            (Op::Cell, [row, col]) => {
                let (row, col) = (self.scalar(row)?, self.scalar(col)?);
                Ok(Symbol::Cell(self.cell_at(row, col)))
            }
            (Op::Direction, [row, col]) => Ok(Symbol::Direction(self.scalar(row)?, self.scalar(col)?)),
            (Op::Row, [point]) => Ok(Symbol::Int(self.coordinates(point)?.0)),
            (Op::Col, [point]) => Ok(Symbol::Int(self.coordinates(point)?.1)),
            (Op::Turn, [Symbol::Direction(row, col), Symbol::Constant(Value::Int(turns))]) => {
                self.turned(*row, *col, *turns)
            }
            (Op::Manhattan, [a, b]) => {
                let (a, b) = (self.coordinates(a)?, self.coordinates(b)?);
                self.manhattan(a, b).map(Symbol::Int)
            }
            _ => return None,
        })
    }

    fn turned(&mut self, mut row: Id, mut col: Id, turns: i64) -> Lowered<Symbol> {
        for _ in 0..turns.rem_euclid(4) {
            (row, col) = (col, self.ir.checked(CheckedOp::Subtract, ZERO, row)?);
        }
        Ok(Symbol::Direction(row, col))
    }

    fn manhattan(&mut self, a: (Id, Id), b: (Id, Id)) -> Lowered<Id> {
        let down = self.ir.checked(CheckedOp::Subtract, a.0, b.0)?;
        let rows = self.ir.absolute(down)?;
        let across = self.ir.checked(CheckedOp::Subtract, a.1, b.1)?;
        let cols = self.ir.absolute(across)?;
        self.ir.checked(CheckedOp::Add, rows, cols)
    }

    /// The indices of the board's cells.
    pub(super) fn cell_indices(&self) -> Interval {
        Interval::indices(self.frame.cells())
    }

    /// `index` must be that of a cell of the board.
    pub(super) fn cell_of_index(&mut self, index: Id) -> SymbolicCell {
        let (down, across) = self.ir.div_mod_by(index, self.frame.cols as i64);
        let row = self.ir.add(down, self.frame.origin);
        let col = self.ir.add(across, self.frame.origin);
        SymbolicCell { row, col, inside: TRUE, index }
    }

    pub(super) fn cell_at(&mut self, row: Id, col: Id) -> SymbolicCell {
        self.cell_in(self.frame, row, col)
    }

    pub(super) fn cell_in(&mut self, frame: Frame, row: Id, col: Id) -> SymbolicCell {
        let within = |size: usize| Interval::new(frame.origin, frame.origin + size as i64 - 1);
        let has_row = self.ir.between(row, within(frame.rows));
        let has_col = self.ir.between(col, within(frame.cols));
        let down = self.ir.subtract(row, frame.origin);
        let across = self.ir.subtract(col, frame.origin);
        let start = self.ir.multiply(down, frame.cols as i64);
        SymbolicCell { row, col, inside: self.ir.all([has_row, has_col]), index: self.ir.add(start, across) }
    }

    pub(super) fn cell(&mut self, symbol: &Symbol) -> Option<SymbolicCell> {
        if let Symbol::Cell(cell) = symbol {
            return Some(*cell);
        }
        let frame = self.frame;
        let (row, col) = self.coordinates(symbol)?;
        Some(match self.tabled(symbol, |cell| Some(frame.index(cell.point().ok()?)? as i64)) {
            Some(index) => SymbolicCell { row, col, inside: TRUE, index },
            None => self.cell_at(row, col),
        })
    }

    /// The cell, if it is sure to be on the board.
    pub(super) fn cell_inside(&mut self, symbol: &Symbol) -> Option<SymbolicCell> {
        let cell = self.cell(symbol)?;
        self.ir.is_true(cell.inside).then_some(cell)
    }

    pub(super) fn need_cell(&mut self, symbol: &Symbol) -> Lowered<SymbolicCell> {
        let cell = self.cell(symbol);
        self.needed(cell)
    }

    /// The index of the cell, or of some cell if it is off the board.
    pub(super) fn index_of(&mut self, cell: SymbolicCell) -> Id {
        self.safe_index(cell.index, cell.inside)
    }

    /// `index` if it is `inside`, and otherwise that of some cell.
    pub(super) fn safe_index(&mut self, index: Id, inside: Id) -> Id {
        let clamped = self.ir.clamped(index, self.frame.cells());
        if clamped != index && self.ir.is_true(inside) { self.ir.here_in(index, self.cell_indices()) } else { clamped }
    }

    /// `from + direction`.
    pub(super) fn shifted(&mut self, from: SymbolicCell, direction: &Symbol) -> Lowered<SymbolicCell> {
        let (down, across) = self.need_coordinates(direction)?;
        let row = self.ir.checked(CheckedOp::Add, from.row, down)?;
        let col = self.ir.checked(CheckedOp::Add, from.col, across)?;
        if self.frame.wrap {
            let row = self.wrapped(row, self.frame.rows);
            let col = self.wrapped(col, self.frame.cols);
            return Ok(self.cell_at(row, col).assumed_inside());
        }
        let stride = self.stride(direction, down, across);
        Ok(SymbolicCell { index: self.ir.add(from.index, stride), ..self.cell_at(row, col) })
    }

    /// What a step in `direction`, which has these components, adds to a cell's index.
    fn stride(&mut self, direction: &Symbol, down: Id, across: Id) -> Id {
        let cols = self.frame.cols as i64;
        let of_value =
            |value: &Value| value.point().ok().map(|step| step.row.wrapping_mul(cols).wrapping_add(step.col));
        if let Some(stride) = self.tabled(direction, of_value) {
            return stride;
        }
        let rows = self.ir.multiply(down, cols);
        self.ir.add(rows, across)
    }

    fn wrapped(&mut self, mut coordinate: Id, size: usize) -> Id {
        // Taking the origin away first could overflow.
        if self.ir.range(coordinate).low == i64::MIN {
            (_, coordinate) = self.ir.div_mod_by(coordinate, size as i64);
        }
        let from_zero = self.ir.subtract(coordinate, self.frame.origin);
        let (_, around) = self.ir.div_mod_by(from_zero, size as i64);
        self.ir.add(around, self.frame.origin)
    }

    /// The `Side::index` of a direction, if it is sure to be a side.
    pub(super) fn side(&mut self, direction: &Symbol) -> Option<Id> {
        self.tabled(direction, |value| Some(Side::of(value.point().ok()?)?.index() as i64))
    }

    /// Whether `cell` is one of `cells`, and which. `None` if one of those is off the board.
    pub(super) fn find_cell(&mut self, cells: &[Value], cell: SymbolicCell) -> Option<(Id, Id)> {
        let indices = cells.iter().map(|own| self.frame.index(own.point().ok()?)).collect::<Option<Vec<usize>>>()?;
        Some(self.find_index(&indices, cell))
    }

    /// Whether `cell` is one of the cells with these indices, and which.
    pub(super) fn find_index(&mut self, indices: &[usize], cell: SymbolicCell) -> (Id, Id) {
        if let Some(index) = self.ir.value(cell.index) {
            return match indices.iter().position(|own| *own as i64 == index) {
                Some(position) => (cell.inside, self.ir.constant(position as i64)),
                None => (FALSE, ZERO),
            };
        }
        let table = if indices.len() < 256 {
            Table::Bytes(numbered(indices, self.frame.cells(), |number| number as u8))
        } else {
            Table::Ints(numbered(indices, self.frame.cells(), |number| number as i64))
        };
        let number = self.load_at(table, cell, Interval::new(0, indices.len() as i64));
        let is_listed = self.ir.less(0, number);
        (self.ir.and(cell.inside, is_listed), self.ir.subtract(number, 1))
    }

    /// A table's element for a cell, or for some cell if it is off the board.
    pub(super) fn load_at(&mut self, table: Table, cell: SymbolicCell, range: Interval) -> Id {
        let table = self.ir.table(table);
        let index = self.index_of(cell);
        self.ir.load(table, index, range)
    }
}

/// For each of `count` cells, its number in `indices` from 1, or 0.
fn numbered<T: Clone>(indices: &[usize], count: usize, convert: fn(usize) -> T) -> Vec<T> {
    let mut numbers = vec![convert(0); count];
    for (position, index) in indices.iter().enumerate() {
        numbers[*index] = convert(position + 1);
    }
    numbers
}
