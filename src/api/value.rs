//! The language's values, as a host sees them.

use crate::diagnostic::Result;
use crate::language::board::Point;
use crate::language::eval::{self, Fault};
use crate::meter::Meter;
use crate::platform::with_stack;

/// A cell, numbered as in the spec: from `(1, 1)` unless it says `origin 0`. It may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Grows downward.
    pub row: i64,
    /// Grows to the right.
    pub col: i64,
}

impl Cell {
    /// The spec's `(row, col)`.
    pub const fn new(row: i64, col: i64) -> Self {
        Self { row, col }
    }

    pub(super) fn at(point: Point) -> Self {
        Self::new(point.row, point.col)
    }

    pub(super) fn point(self) -> Point {
        Point::new(self.row, self.col)
    }
}

/// An offset from one cell to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Direction {
    /// Rows downward.
    pub row: i64,
    /// Columns to the right.
    pub col: i64,
}

impl Direction {
    /// The spec's `dir(row, col)`.
    pub const fn new(row: i64, col: i64) -> Self {
        Self { row, col }
    }
}

/// A value of the language.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// An int.
    Int(i64),
    /// A count of routes that is past 64 bits, in decimal digits.
    BigInt(String),
    /// A bool.
    Bool(bool),
    /// A text, or a tile of a character board.
    Text(String),
    /// A cell, or a piece.
    Cell(Cell),
    /// A direction.
    Direction(Direction),
    /// A list, or a group.
    List(Vec<Value>),
    /// A set, in ascending order.
    Set(Vec<Value>),
    /// A map's keys and values, in ascending order of key.
    Map(Vec<(Value, Value)>),
    /// A tuple, unless it is of two ints, which are a cell.
    Tuple(Vec<Value>),
}

impl Value {
    /// A range takes no room until it is spelled out here, so this can meet a limit.
    pub(super) fn new(value: &eval::Value, meter: &Meter) -> Result<Self> {
        let inner = |value: &eval::Value| with_stack(|| Self::new(value, meter));
        let elements = || value.to_vec()?.iter().map(inner).collect::<Result<Vec<Self>>>();
        meter.reserve(value.len().min(crate::limits::COLLECTION) * size_of::<Self>())?;
        Ok(match value {
            eval::Value::Int(int) => Self::Int(*int),
            eval::Value::Big(count) => Self::BigInt(count.to_string()),
            eval::Value::Bool(bool) => Self::Bool(*bool),
            eval::Value::Text(text) => Self::Text(text.iter().collect()),
            eval::Value::Cell(cell) => Self::Cell(Cell::at(*cell)),
            eval::Value::Direction(offset) => Self::Direction(Direction::new(offset.row, offset.col)),
            eval::Value::List(_) => Self::List(elements()?),
            eval::Value::Set(_) => Self::Set(elements()?),
            eval::Value::Tuple(parts) => Self::Tuple(parts.iter().map(inner).collect::<Result<_>>()?),
            eval::Value::Map(map) => {
                Self::Map(map.entries().map(|(key, value)| Ok((inner(&key)?, inner(&value)?))).collect::<Result<_>>()?)
            }
            eval::Value::Failed(fault) => return Err(Fault::clone(fault).into()),
            eval::Value::Piece(_) | eval::Value::Group(_) => return Err(Fault::wrong_type().into()),
        })
    }
}
