//! Cells, directions, and the rectangle that numbers the cells of a board.

use crate::diagnostic::{Code, Problem, Result, Span};
use crate::limits;

/// A cell or a direction. Ordered as one reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Point {
    pub row: i64,
    pub col: i64,
}

/// The sides of a cell: down, left, right, up. Side `3 - i` is opposite side `i`.
pub(crate) const ORTHOGONAL: [Point; 4] = [Point::new(1, 0), Point::new(0, -1), Point::new(0, 1), Point::new(-1, 0)];

impl Point {
    pub const fn new(row: i64, col: i64) -> Self {
        Self { row, col }
    }

    /// Its position in `ORTHOGONAL`.
    pub fn side(self) -> Option<usize> {
        ORTHOGONAL.iter().position(|side| *side == self)
    }

    pub fn combine(self, other: Self, operation: fn(i64, i64) -> Option<i64>) -> Option<Self> {
        Some(Self::new(operation(self.row, other.row)?, operation(self.col, other.col)?))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Frame {
    pub rows: usize,
    pub cols: usize,
    pub origin: i64,
    pub wrap: bool,
}

impl Frame {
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
        let (row, col) = (cell.row.wrapping_sub(self.origin) as u64, cell.col.wrapping_sub(self.origin) as u64);
        (row < self.rows as u64 && col < self.cols as u64).then(|| row as usize * self.cols + col as usize)
    }

    #[inline]
    pub fn point(&self, index: usize) -> Point {
        let (index, cols) = (index as u32, self.cols as u32);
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
}
