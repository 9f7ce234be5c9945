//! A priority queue for ranks that never fall. A state is filed under the highest digit in which its rank differs from the
//! last one taken, and moves at most once for each digit.

use super::rank::Rank;

const DIGIT_BITS: u32 = 6;
const DIGITS: usize = 1 << DIGIT_BITS;
const PLACES: usize = u128::BITS.div_ceil(DIGIT_BITS) as usize;
/// A bucket keeps room for this many words when it is emptied, and gives back more.
const KEPT_WORDS: usize = 1 << 10;

/// The states of one rank leave in the order in which they came.
pub(super) struct RadixHeap {
    words: usize,
    last: u128,
    /// For each place of a rank's digits, lowest first.
    places: [Option<Box<Place>>; PLACES],
    /// A bit for each of those that has states.
    filled: u32,
}

struct Place {
    filled: u64,
    /// For each digit.
    buckets: [Bucket; DIGITS],
}

#[derive(Default)]
struct Bucket {
    least: u128,
    /// Each state after the two words of its rank.
    entries: Vec<u64>,
}

impl RadixHeap {
    pub fn new(words: usize) -> Self {
        Self { words, last: 0, places: Default::default(), filled: 0 }
    }

    /// `rank` must not be below the last one taken.
    #[inline]
    pub fn push(&mut self, rank: Rank, state: &[u64]) {
        let key = rank.to_bits();
        let index = ((key ^ self.last) | 1).ilog2() / DIGIT_BITS;
        let digit = (key >> (index * DIGIT_BITS)) as usize % DIGITS;
        let place = self.places[index as usize].get_or_insert_with(Place::empty);
        let bucket = &mut place.buckets[digit];
        bucket.least = if bucket.entries.is_empty() { key } else { bucket.least.min(key) };
        if let [word] = state {
            bucket.entries.extend_from_slice(&[key as u64, (key >> 64) as u64, *word]);
        } else {
            bucket.entries.extend_from_slice(&[key as u64, (key >> 64) as u64]);
            bucket.entries.extend_from_slice(state);
        }
        place.filled |= 1 << digit;
        self.filled |= 1 << index;
    }

    #[inline]
    pub fn least(&self) -> Option<Rank> {
        let place = self.places.get(self.filled.trailing_zeros() as usize)?.as_ref()?;
        Some(Rank::from_bits(place.buckets[place.filled.trailing_zeros() as usize].least))
    }

    /// Adds the states of the least rank to `states`. There must be some.
    pub fn take_least(&mut self, states: &mut Vec<u64>) {
        let index = self.filled.trailing_zeros() as usize;
        let place = self.places[index].as_mut().expect("it has states");
        let digit = place.filled.trailing_zeros() as usize;
        place.filled &= place.filled - 1;
        self.filled &= !(u32::from(place.filled == 0) << index);
        self.last = place.buckets[digit].least;
        let mut entries = std::mem::take(&mut place.buckets[digit].entries);
        let mut rest = &entries[..];
        while let [low, high, later @ ..] = rest {
            let key = u128::from(*high) << 64 | u128::from(*low);
            let state;
            (state, rest) = later.split_at(self.words);
            match state {
                _ if key != self.last => self.push(Rank::from_bits(key), state),
                [word] => states.push(*word),
                _ => states.extend_from_slice(state),
            }
        }
        // The others went to lower places, so the bucket is still empty.
        if let Some(place) = self.places[index].as_mut().filter(|_| entries.capacity() <= KEPT_WORDS) {
            entries.clear();
            place.buckets[digit].entries = entries;
        }
    }
}

impl Place {
    #[cold]
    fn empty() -> Box<Self> {
        Box::new(Self { filled: 0, buckets: std::array::from_fn(|_| Bucket::default()) })
    }
}
