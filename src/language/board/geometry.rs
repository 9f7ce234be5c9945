//! Cells, directions, and the rectangle that numbers the cells of a board.

use super::Side;
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::limits;

/// A cell or a direction. Ordered as one reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Point {
    pub row: i64,
    pub col: i64,
}

impl Point {
    pub const fn new(row: i64, col: i64) -> Self {
        Self { row, col }
    }

    pub fn combine(self, other: Self, operation: fn(i64, i64) -> Option<i64>) -> Option<Self> {
        Some(Self::new(operation(self.row, other.row)?, operation(self.col, other.col)?))
    }
}

/// How a spec numbers cells, whatever the size of its board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coordinates {
    pub origin: i64,
    pub wrap: bool,
}

impl Coordinates {
    pub fn frame(self, rows: usize, cols: usize) -> Frame {
        Frame { rows, cols, origin: self.origin, wrap: self.wrap }
    }
}

/// A rectangle of cells, each with an index in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Frame {
    pub rows: usize,
    pub cols: usize,
    pub origin: i64,
    pub wrap: bool,
}

impl Frame {
    /// One that counts from 0, and does not wrap.
    pub fn plain(rows: usize, cols: usize) -> Self {
        Self { rows, cols, origin: 0, wrap: false }
    }

    pub fn check_size(rows: i64, cols: i64, span: Span) -> Result<(usize, usize)> {
        if rows < 1 || cols < 1 {
            let problem = Problem::at(Code::Board, span, format!("a board cannot be {rows} by {cols}"));
            return Err(problem.help("it needs at least one row and one column"));
        }
        if rows.saturating_mul(cols) > limits::BOARD_CELLS as i64 {
            let message =
                format!("a board of {rows} by {cols} is over the board size limit of {} cells", limits::BOARD_CELLS);
            return Err(Problem::at(Code::TooLarge, span, message));
        }
        Ok((rows as usize, cols as usize))
    }

    pub fn cells(&self) -> usize {
        self.rows * self.cols
    }

    /// The cell's position in reading order, if it is on the board.
    #[inline]
    pub fn index(&self, cell: Point) -> Option<usize> {
        let row = cell.row.wrapping_sub(self.origin) as u64;
        let col = cell.col.wrapping_sub(self.origin) as u64;
        (row < self.rows as u64 && col < self.cols as u64).then(|| row as usize * self.cols + col as usize)
    }

    #[inline]
    pub fn point(&self, index: usize) -> Point {
        let index = index as u32;
        let cols = self.cols as u32;
        Point::new(i64::from(index / cols) + self.origin, i64::from(index % cols) + self.origin)
    }

    /// Brings a cell back onto a board that wraps.
    pub fn wrapped(&self, cell: Point) -> Point {
        let around = |value: i64, size: usize| {
            (value.rem_euclid(size as i64) - self.origin).rem_euclid(size as i64) + self.origin
        };
        if self.wrap { Point::new(around(cell.row, self.rows), around(cell.col, self.cols)) } else { cell }
    }

    /// The index of `cell + offset`.
    #[inline]
    pub fn shifted(&self, cell: Point, offset: Point) -> Option<usize> {
        self.index(self.wrapped(cell.combine(offset, i64::checked_add)?))
    }

    /// The cell across `side`, whatever walls and fences there are.
    #[inline]
    pub fn neighbour(&self, index: usize, side: Side) -> Option<usize> {
        self.shifted(self.point(index), side.offset())
    }

    /// In the order of `Side::ALL`.
    pub fn neighbours(self, index: usize) -> impl Iterator<Item = usize> {
        Side::ALL.into_iter().filter_map(move |side| self.neighbour(index, side))
    }

    /// Whether the cell is in the first or last row or column.
    pub fn is_on_edge(&self, index: usize) -> bool {
        let (row, col) = (index / self.cols, index % self.cols);
        row == 0 || col == 0 || row == self.rows - 1 || col == self.cols - 1
    }
}
