//! Random numbers that follow from the seed alone.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// The same numbers on every platform.
pub(super) type Random = rand_chacha::ChaCha8Rng;

/// A stream of its own for each `path`.
pub(super) fn stream(seed: u64, path: [u64; 3]) -> Random {
    let words = [seed, path[0], path[1], path[2]];
    Random::from_seed(std::array::from_fn(|byte| words[byte / 8].to_le_bytes()[byte % 8]))
}

pub(super) fn one_of<T: Copy>(options: &[T], random: &mut Random) -> T {
    *options.choose(random).expect("there is an option")
}

/// From 0 to `most`, with each number of binary digits as likely as any other.
pub(super) fn spread(most: i64, random: &mut Random) -> i64 {
    let digits = random.random_range(0..=i64::BITS - most.max(0).leading_zeros());
    if digits == 0 { 0 } else { random.random_range(1 << (digits - 1)..=most.min(i64::MAX >> (63 - digits))) }
}
