//! Gives many places different values at once, in time that is nearly linear in their number.

use std::collections::HashSet;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::random::Random;
use super::sets::Choose;
use crate::language::board::IntervalSet;

/// Picking from a set of more ranges than this is slower than listing it once.
const MOST_RANGES: usize = 16;

pub(super) struct Dealer<'a> {
    pub allowed: &'a IntervalSet,
    /// How far fresh values stray from 0, unless more are needed.
    pub reach: i64,
    /// The values that have been given out.
    pub taken: &'a mut HashSet<i64>,
}

impl Dealer<'_> {
    /// A value for each of `places`, which is `None` only once there is none left. A place keeps its value if no
    /// earlier one has it, and else gets the plainest that is free. So in a permutation, changing a value swaps two.
    pub fn deal(mut self, mut places: Vec<Option<i64>>, random: &mut Random) -> Vec<Option<i64>> {
        self.squeeze(&mut places);
        let (mut displaced, mut empty) = (Vec::new(), Vec::new());
        for (place, value) in places.iter_mut().enumerate() {
            match *value {
                None => empty.push(place),
                Some(own) if self.allowed.contains(own) && self.taken.insert(own) => continue,
                Some(_) => displaced.push(place),
            }
            *value = None;
        }
        let plainest = self.take_plainest(displaced.len());
        let fresh = self.take_at_random(empty.len(), random);
        for (place, value) in displaced.into_iter().zip(plainest).chain(empty.into_iter().zip(fresh)) {
            places[place] = Some(value);
        }
        places
    }

    /// Brings values under a limit that has come down, keeping their order. A permutation that has lost some places
    /// so keeps its pattern, and with it most likely the failure that is being shrunk.
    fn squeeze(&self, places: &mut [Option<i64>]) {
        let &[(low, high)] = self.allowed.ranges() else { return };
        let mut values: Vec<i64> = places.iter().flatten().map(|value| low.max(*value)).collect();
        values.sort_unstable();
        values.dedup();
        if values.len() as u64 > self.allowed.len() {
            return;
        }
        for value in places.iter_mut().flatten() {
            let greater = values.len() - values.partition_point(|other| *other <= low.max(*value));
            *value = (*value).clamp(low, high - greater as i64);
        }
    }

    /// The values near 0 among which `count` are free, if any are.
    fn window(&self, mut reach: i64, count: usize) -> IntervalSet {
        loop {
            let window = self.allowed.near_zero(reach);
            if window.len() >= (self.taken.len() + count) as u64 || reach == i64::MAX {
                return window;
            }
            reach = reach.saturating_mul(2).max(count as i64);
        }
    }

    fn free_in(&self, window: &IntervalSet) -> Vec<i64> {
        window.iter().filter(|value| !self.taken.contains(value)).collect()
    }

    fn take_plainest(&mut self, count: usize) -> Vec<i64> {
        if count == 0 {
            return Vec::new();
        }
        let mut values = self.free_in(&self.window(1, count));
        values.sort_by_key(|value| value.unsigned_abs());
        values.truncate(count);
        self.taken.extend(&values);
        values
    }

    fn take_at_random(&mut self, count: usize, random: &mut Random) -> Vec<i64> {
        if count == 0 {
            return Vec::new();
        }
        let window = self.window(self.reach, count);
        let mut values = Vec::new();
        if window.len() > 2 * (self.taken.len() + count) as u64 && window.ranges().len() <= MOST_RANGES {
            while values.len() < count {
                values.extend(Some(window.pick(random)).filter(|value| self.taken.insert(*value)));
            }
        } else {
            values = self.free_in(&window);
            values.shuffle(random);
            values.truncate(count);
            self.taken.extend(&values);
        }
        // Values in order are an edge case, which an input at the limits is not there to try.
        match random.random_range(0..16) {
            _ if self.reach == i64::MAX => {}
            0 => values.sort_unstable(),
            1 => values.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::{ProptestConfig, prop, prop_assert, prop_assert_eq, proptest};
    use proptest::test_runner::RngSeed;

    use super::Dealer;
    use crate::language::board::IntervalSet;
    use crate::tools::generate::random::stream;

    fn deal(places: Vec<Option<i64>>, allowed: &IntervalSet) -> Vec<Option<i64>> {
        Dealer { allowed, reach: 3, taken: &mut HashSet::new() }.deal(places, &mut stream(1, [0; 3]))
    }

    #[test]
    fn a_permutation_that_loses_places_keeps_its_pattern() {
        assert_eq!(deal([7, 2, 9, 4].map(Some).into(), &IntervalSet::range(1, 4)), [3, 1, 4, 2].map(Some));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn values_differ_last_as_long_as_they_can_and_then_stay(
            places in prop::collection::vec(prop::option::of(-9..20i64), 0..16),
            (low, high) in (-5..5i64, 0..15i64),
            gaps in prop::collection::vec(-5..15i64, 0..3),
        ) {
            let allowed = IntervalSet::range(low, high).difference(&gaps.into_iter().collect());
            let dealt = deal(places.clone(), &allowed);
            let values: HashSet<i64> = dealt.iter().flatten().copied().collect();
            prop_assert!(values.iter().all(|value| allowed.contains(*value)));
            prop_assert_eq!(values.len(), dealt.iter().flatten().count());
            prop_assert_eq!(values.len(), places.len().min(allowed.len() as usize));
            prop_assert_eq!(deal(dealt.clone(), &allowed), dealt);
        }
    }
}
