//! Sizes near those of the examples.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Likeness;
use super::examples::Example;
use crate::language::board::IntervalSet;
use crate::language::check::Expr;
use crate::language::check::program::InputKind;
use crate::tools::generate::block::{DatumId, Outline};
use crate::tools::generate::random::Random;
use crate::tools::generate::style::Style;

/// A block that allows sides of more than this many times the examples' longest is a judge's, and wants large tests too.
const JUDGES_FACTOR: i64 = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum SideLimits {
    /// Only the examples say how large a board is.
    Unstated,
    Near,
    #[default]
    Far,
}

impl SideLimits {
    pub fn of(examples: &[Example], outline: &Outline<'_>) -> Self {
        if outline.board.is_none() {
            return Self::Near;
        }
        let greatest = |side: &Expr| {
            let limit = match outline.item_named_by(side).map(|item| &outline.items[item].source.kind) {
                Some(InputKind::Int { allowed, .. }) => allowed.as_ref()?,
                _ => side,
            };
            Some(outline.constant(limit).and_then(|sides| IntervalSet::of(&sides).greatest()).unwrap_or(0))
        };
        match outline.board_sides().and_then(|[rows, cols]| Some(greatest(rows)?.max(greatest(cols)?))) {
            None => Self::Unstated,
            Some(side) if side > JUDGES_FACTOR * longest_side(examples) => Self::Far,
            Some(_) => Self::Near,
        }
    }
}

fn longest_side(examples: &[Example]) -> i64 {
    examples.iter().map(|example| example.frame.rows.max(example.frame.cols) as i64).max().unwrap_or(0)
}

impl Likeness {
    /// A small example is more often there for a corner case, so it is chosen less.
    pub(super) fn some_example(&self, random: &mut Random) -> Option<usize> {
        let positions: Vec<usize> = (0..self.examples.len()).collect();
        let weight = |position: &usize| (self.examples[*position].tiles.len() as u64 + 1).pow(2);
        positions.choose_weighted(random, weight).ok().copied()
    }

    /// The example whose size a case is to have, if it is not to be of any that the block allows.
    pub fn example_for_size(&self, random: &mut Random) -> Option<usize> {
        if self.examples.is_empty() || (self.side_limits == SideLimits::Far && random.random_ratio(1, 4)) {
            return None;
        }
        self.some_example(random)
    }

    /// Whether nothing but the examples keeps a search from making boards ever larger.
    pub fn bounds_sizes(&self) -> bool {
        self.side_limits == SideLimits::Unstated
    }

    pub fn longest_side(&self) -> i64 {
        longest_side(&self.examples)
    }

    /// The board's rows (axis 0) or columns.
    pub fn side(&self, axis: usize, style: &Style, random: &mut Random) -> Option<i64> {
        self.near(|example| Some([example.frame.rows, example.frame.cols][axis] as i64), style, random)
    }

    /// An int that gives a size.
    pub fn size(&self, id: DatumId, style: &Style, random: &mut Random) -> Option<i64> {
        self.near(|example| example.columns[id.item].get(id.nth).copied(), style, random)
    }

    fn near(&self, size_of: impl Fn(&Example) -> Option<i64>, style: &Style, random: &mut Random) -> Option<i64> {
        let size = size_of(&self.examples[style.example?])?.max(0);
        let is_steady = self.examples.len() > 1 && self.examples.iter().all(|example| size_of(example) == Some(size));
        if is_steady && self.side_limits != SideLimits::Far && random.random_ratio(3, 4) {
            return Some(size);
        }
        Some(random.random_range(size - size / 5..=size.saturating_add((size / 4).max(2))))
    }
}
