//! Choosing from a set of ints or tiles.

use rand::RngExt;

use super::random::Random;
use crate::language::board::IntervalSet;

pub(super) trait Choose {
    /// These, or `fallback` if there are none.
    fn or_else(self, fallback: &Self) -> Self;

    /// Those within `reach` of the one that is nearest to 0.
    fn near_zero(&self, reach: i64) -> Self;

    /// Each is as likely as any other. There must be one.
    fn pick(&self, random: &mut Random) -> i64;
}

impl Choose for IntervalSet {
    fn or_else(self, fallback: &Self) -> Self {
        if self.is_empty() { fallback.clone() } else { self }
    }

    fn near_zero(&self, reach: i64) -> Self {
        let centre = self.nearest(0).unwrap_or(0);
        self.intersection(&Self::range(centre.saturating_sub(reach), centre.saturating_add(reach)))
    }

    fn pick(&self, random: &mut Random) -> i64 {
        let mut position = random.random_range(0..self.len());
        for (low, high) in self.ranges() {
            if position <= high.abs_diff(*low) {
                return low.wrapping_add_unsigned(position);
            }
            position -= high.abs_diff(*low) + 1;
        }
        unreachable!("the position is less than the length")
    }
}
