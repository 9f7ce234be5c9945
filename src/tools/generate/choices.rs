//! The ints or tiles that something may be.

use rand::RngExt;

use super::random::Random;
use crate::language::eval::{TileSet, Value};

/// Ascending ranges that do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Choices(Vec<(i64, i64)>);

impl Choices {
    pub fn range(low: i64, high: i64) -> Self {
        Self(if low <= high { vec![(low, high)] } else { Vec::new() })
    }

    pub fn only(value: i64) -> Self {
        Self::range(value, value)
    }

    pub fn everything() -> Self {
        Self::range(i64::MIN, i64::MAX)
    }

    /// An int, a collection of ints, or the characters of a text.
    pub fn of(value: &Value) -> Self {
        Self::from(&TileSet::of(value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Stops counting at `u64::MAX`.
    pub fn len(&self) -> u64 {
        self.0.iter().fold(0, |sum, (low, high)| sum.saturating_add(high.abs_diff(*low)).saturating_add(1))
    }

    pub fn contains(&self, value: i64) -> bool {
        self.0.get(self.0.partition_point(|range| range.1 < value)).is_some_and(|range| range.0 <= value)
    }

    pub fn iter(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|(low, high)| *low..=*high)
    }

    pub fn least(&self) -> Option<i64> {
        self.0.first().map(|range| range.0)
    }

    pub fn greatest(&self) -> Option<i64> {
        self.0.last().map(|range| range.1)
    }

    pub fn nearest(&self, value: i64) -> Option<i64> {
        self.0.iter().map(|(low, high)| value.clamp(*low, *high)).min_by_key(|near| near.abs_diff(value))
    }

    pub fn and(&self, other: &Self) -> Self {
        let overlaps = |&(low, high): &(i64, i64)| {
            let others = &other.0[other.0.partition_point(|range| range.1 < low)..];
            others
                .iter()
                .take_while(move |range| range.0 <= high)
                .map(move |range| (range.0.max(low), range.1.min(high)))
        };
        Self(self.0.iter().flat_map(overlaps).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        self.and(&other.complement())
    }

    pub fn or(&self, other: &Self) -> Self {
        self.complement().without(other).complement()
    }

    fn complement(&self) -> Self {
        let starts = [Some(i64::MIN)].into_iter().chain(self.0.iter().map(|range| range.1.checked_add(1)));
        let ends = self.0.iter().map(|range| range.0.checked_sub(1)).chain([Some(i64::MAX)]);
        Self(starts.zip(ends).filter_map(|(low, high)| low.zip(high)).filter(|(low, high)| low <= high).collect())
    }

    /// These, or `fallback` if there are none.
    pub fn or_else(self, fallback: &Self) -> Self {
        if self.is_empty() { fallback.clone() } else { self }
    }

    /// Those within `reach` of the one that is nearest to 0.
    pub fn modest(&self, reach: i64) -> Self {
        let centre = self.nearest(0).unwrap_or(0);
        self.and(&Self::range(centre.saturating_sub(reach), centre.saturating_add(reach)))
    }

    /// Each is as likely as any other. There must be one.
    pub fn pick(&self, random: &mut Random) -> i64 {
        let mut position = random.random_range(0..self.len());
        for (low, high) in &self.0 {
            if position <= high.abs_diff(*low) {
                return low.wrapping_add_unsigned(position);
            }
            position -= high.abs_diff(*low) + 1;
        }
        unreachable!("the position is less than the length")
    }
}

impl From<&TileSet> for Choices {
    fn from(tiles: &TileSet) -> Self {
        Self(tiles.ranges().to_vec())
    }
}

impl FromIterator<i64> for Choices {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        Self::from(&values.into_iter().collect::<TileSet>())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::{ProptestConfig, prop, prop_assert_eq, proptest};
    use proptest::test_runner::RngSeed;

    use super::Choices;

    fn ints() -> impl proptest::strategy::Strategy<Value = BTreeSet<i64>> {
        prop::collection::btree_set(prop::sample::select(vec![i64::MIN, -2, -1, 0, 1, 2, 3, 5, i64::MAX]), 0..8)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn behaves_as_a_set(a in ints(), b in ints()) {
            let (x, y): (Choices, Choices) = (a.iter().copied().collect(), b.iter().copied().collect());
            prop_assert_eq!(x.and(&y).iter().collect::<BTreeSet<_>>(), &a & &b);
            prop_assert_eq!(x.or(&y).iter().collect::<BTreeSet<_>>(), &a | &b);
            prop_assert_eq!(x.without(&y).iter().collect::<BTreeSet<_>>(), &a - &b);
            prop_assert_eq!(x.nearest(4), a.iter().copied().min_by_key(|value| value.abs_diff(4)));
        }
    }
}
