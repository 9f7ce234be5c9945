//! The four sides of a cell. Nothing else numbers them.

use super::Point;

/// In the alphabetical order of their names, which is also the order of the language's `orthogonal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Side {
    Down,
    Left,
    Right,
    Up,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// The side that a step in `direction` crosses, if it is one step along a row or a column.
    pub fn of(direction: Point) -> Option<Self> {
        Self::ALL.into_iter().find(|side| side.offset() == direction)
    }

    /// Its position in `ALL`, and that of its bit in `Sides`.
    pub const fn index(self) -> usize {
        self as usize
    }

    pub const fn bit(self) -> u8 {
        1 << self.index()
    }

    /// The step that crosses it.
    pub const fn offset(self) -> Point {
        match self {
            Self::Down => Point::new(1, 0),
            Self::Left => Point::new(0, -1),
            Self::Right => Point::new(0, 1),
            Self::Up => Point::new(-1, 0),
        }
    }

    pub const fn opposite(self) -> Self {
        match self {
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Up => Self::Down,
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
            Self::Up => "up",
        }
    }

    /// The first letter of its name.
    pub const fn letter(self) -> char {
        self.name().as_bytes()[0] as char
    }
}

/// A set of sides, as one byte that compiled code can read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sides(pub u8);

impl Sides {
    pub const ALL: Self = Self((1 << Side::ALL.len()) - 1);

    pub const fn contains(self, side: Side) -> bool {
        self.0 & side.bit() != 0
    }

    /// These with `side`, or without it.
    pub const fn with(self, side: Side, present: bool) -> Self {
        if present { Self(self.0 | side.bit()) } else { Self(self.0 & !side.bit()) }
    }
}
