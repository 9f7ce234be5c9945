//! Sets of ints, such as the codes of some tiles.

/// A set of ints, as ascending closed intervals that do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct IntervalSet(Vec<(i64, i64)>);

impl IntervalSet {
    /// Both ends are included.
    pub fn range(low: i64, high: i64) -> Self {
        if low <= high { Self(vec![(low, high)]) } else { Self::default() }
    }

    pub fn only(value: i64) -> Self {
        Self::range(value, value)
    }

    pub fn everything() -> Self {
        Self::range(i64::MIN, i64::MAX)
    }

    fn from_ranges(mut ranges: Vec<(i64, i64)>) -> Self {
        ranges.sort_unstable();
        let mut merged: Vec<(i64, i64)> = Vec::new();
        for (low, high) in ranges {
            match merged.last_mut() {
                Some(last) if low <= last.1.saturating_add(1) => last.1 = last.1.max(high),
                _ => merged.push((low, high)),
            }
        }
        Self(merged)
    }

    pub fn ranges(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|(low, high)| *low..=*high)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Stops counting at `u64::MAX`.
    pub fn len(&self) -> u64 {
        self.0.iter().fold(0, |sum, (low, high)| sum.saturating_add(high.abs_diff(*low)).saturating_add(1))
    }

    pub fn least(&self) -> Option<i64> {
        self.0.first().map(|range| range.0)
    }

    pub fn greatest(&self) -> Option<i64> {
        self.0.last().map(|range| range.1)
    }

    /// The lesser, if two are as near.
    pub fn nearest(&self, value: i64) -> Option<i64> {
        self.0.iter().map(|(low, high)| value.clamp(*low, *high)).min_by_key(|near| near.abs_diff(value))
    }

    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        self.overlapping(value, value).next().is_some()
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().any(|(low, high)| other.overlapping(*low, *high).next().is_some())
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_ranges([&self.0[..], &other.0].concat())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self(self.0.iter().flat_map(|(low, high)| other.overlapping(*low, *high)).collect())
    }

    pub fn difference(&self, other: &Self) -> Self {
        self.intersection(&other.complement())
    }

    fn complement(&self) -> Self {
        let starts = [Some(i64::MIN)].into_iter().chain(self.0.iter().map(|range| range.1.checked_add(1)));
        let ends = self.0.iter().map(|range| range.0.checked_sub(1)).chain([Some(i64::MAX)]);
        Self(starts.zip(ends).filter_map(|(low, high)| low.zip(high)).collect())
    }

    /// The parts of this set from `low` to `high`.
    #[inline]
    fn overlapping(&self, low: i64, high: i64) -> impl Iterator<Item = (i64, i64)> {
        let later = &self.0[self.0.partition_point(|range| range.1 < low)..];
        later.iter().take_while(move |range| range.0 <= high).map(move |range| (range.0.max(low), range.1.min(high)))
    }
}

impl FromIterator<i64> for IntervalSet {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        Self::from_ranges(values.into_iter().map(|value| (value, value)).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::{ProptestConfig, prop, prop_assert_eq, proptest};
    use proptest::test_runner::RngSeed;

    use super::IntervalSet;

    fn ints() -> impl proptest::strategy::Strategy<Value = BTreeSet<i64>> {
        prop::collection::btree_set(prop::sample::select(vec![i64::MIN, -2, -1, 0, 1, 2, 3, 5, i64::MAX]), 0..8)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn behaves_as_a_set(a in ints(), b in ints()) {
            let (x, y): (IntervalSet, IntervalSet) = (a.iter().copied().collect(), b.iter().copied().collect());
            prop_assert_eq!(x.intersection(&y).iter().collect::<BTreeSet<_>>(), &a & &b);
            prop_assert_eq!(x.union(&y).iter().collect::<BTreeSet<_>>(), &a | &b);
            prop_assert_eq!(x.difference(&y).iter().collect::<BTreeSet<_>>(), &a - &b);
            prop_assert_eq!(x.meets(&y), !a.is_disjoint(&b));
            prop_assert_eq!(x.nearest(4), a.iter().copied().min_by_key(|value| value.abs_diff(4)));
        }
    }
}
