//! How large a case is to be, and how its ints are drawn.

use rand::RngExt;

use super::random::{Random, one_of, spread};
use super::sets::Choose;
use crate::language::board::IntervalSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SizeClass {
    /// Two or three cells a side.
    Tiny,
    /// Small enough to work through by hand.
    Small,
    /// Still fits on a screen.
    Medium,
    /// Some hundreds of cells, which a slow solution still answers at once.
    Large,
    /// Anything from small to some thousands of cells.
    Mixed,
    /// At the limits of the `input` block.
    Max,
}

/// What an int is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntRole {
    /// The rows or columns of a grid.
    Side,
    /// The rounds of a `repeat`, or the length of a text.
    Length,
    /// The row or the column of a cell where something starts, or must end.
    Coordinate,
    /// Any other start or end.
    Position,
    /// One of many that must differ, so that no value is favoured.
    Distinct,
    /// A budget, a bound, or anything else.
    Amount,
}

impl IntRole {
    pub fn is_size(self) -> bool {
        matches!(self, Self::Side | Self::Length)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    /// Sides go up to this, or a little past their least.
    pub side: i64,
    /// How far other numbers stray from 0, or from their limit nearest to it.
    pub reach: i64,
    /// Whether sizes and amounts are as large as they may be.
    pub largest: bool,
    /// For a strip: whether it is the first or the second side that is as short as it may be.
    pub narrow: Option<usize>,
    /// The example whose sizes it has, in place of the others.
    pub example: Option<usize>,
    /// How often the number of things on a board that is painted after an example is to be cut.
    pub thinnings: u32,
}

impl Style {
    pub fn draw(size: SizeClass, random: &mut Random) -> Self {
        let side = match size {
            SizeClass::Tiny => random.random_range(2..=3),
            SizeClass::Small => one_of(&[3, 4, 4, 5, 5, 5, 6, 6], random),
            SizeClass::Medium => random.random_range(6..=12),
            SizeClass::Large => random.random_range(13..=24),
            SizeClass::Mixed => 3 + spread(3, random) + one_of(&[1, 3, 5, 8, 12, 20, 32, 56], random),
            SizeClass::Max => {
                return Self {
                    side: i64::MAX,
                    reach: i64::MAX,
                    largest: true,
                    narrow: None,
                    example: None,
                    thinnings: 0,
                };
            }
        };
        let reach = match size {
            SizeClass::Tiny | SizeClass::Small => one_of(&[3, side + 2, 2 * side, 3 * side], random),
            SizeClass::Medium => one_of(&[side, 3 * side, side * side, 1000], random),
            _ => one_of(&[side, side * side, i64::MAX], random),
        };
        let narrow = if random.random_ratio(1, 6) { Some(random.random_range(0..2)) } else { None };
        Self { side, reach, largest: false, narrow, example: None, thinnings: 0 }
    }

    /// For when a case with this longest side and this largest int was too much for the spec.
    pub fn eased(self, side: i64, int: i64) -> Self {
        Self {
            side: (self.side.min(side) / 3 * 2).max(3),
            reach: (self.reach.min(int) / 4).max(2),
            largest: false,
            example: None,
            ..self
        }
    }

    /// For when cases keep being refused, perhaps for being too small.
    pub fn widened(self) -> Self {
        Self {
            side: self.side.saturating_add(1),
            reach: self.reach.saturating_add(self.reach / 2),
            narrow: None,
            ..self
        }
    }

    /// The style of the `nth` side that is drawn for a case.
    pub fn of_side(self, nth: usize) -> Self {
        match self.narrow {
            Some(narrow) if narrow == nth % 2 => Self { side: 1 + self.side / 6, ..self },
            Some(_) => Self { side: self.side.saturating_add(2), ..self },
            None => self,
        }
    }

    /// `allowed` must not be empty.
    pub fn int(&self, allowed: &IntervalSet, role: IntRole, random: &mut Random) -> i64 {
        let least = allowed.nearest(0).unwrap_or(0);
        let reach = match role {
            IntRole::Side => self.side.saturating_sub(least).max(self.side / 3),
            IntRole::Length => self.side.saturating_mul(2).saturating_sub(least).max(self.side / 2),
            IntRole::Coordinate => self.side - 1,
            IntRole::Position | IntRole::Distinct => self.reach.max(self.side),
            IntRole::Amount => self.reach,
        };
        let window = allowed.near_zero(reach);
        let (low, high) = (window.least().unwrap_or(least), window.greatest().unwrap_or(least));
        match (role, random.random_range(0..16)) {
            (IntRole::Side | IntRole::Length | IntRole::Amount, _) if self.largest => high,
            (IntRole::Distinct, _) => window.pick(random),
            (_, 0) => low,
            (_, 1) | (IntRole::Side, 2..=4) => high,
            (IntRole::Side, 5..=13) => window.pick(random).max(window.pick(random)),
            (IntRole::Amount, 2..=9) => {
                let magnitude = spread(high.abs_diff(least).max(low.abs_diff(least)).min(1 << 62) as i64, random);
                window.near_zero(magnitude.saturating_add(1)).pick(random)
            }
            _ => window.pick(random),
        }
    }
}
