//! Some cells of a board, as a bit for each.

use smallvec::{SmallVec, smallvec};

use super::Frame;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CellSet {
    pub frame: Frame,
    /// In reading order, from the lowest bit up.
    pub words: SmallVec<[u64; 2]>,
}

impl CellSet {
    pub fn empty(frame: Frame) -> Self {
        Self { frame, words: smallvec![0; frame.cells().div_ceil(64)] }
    }

    pub fn full(frame: Frame) -> Self {
        let mut all = Self::empty(frame);
        all.insert_run(0..frame.cells());
        all
    }

    pub fn of(frame: Frame, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::empty(frame);
        for index in indices {
            set.put(index, true);
        }
        set
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Adds or removes a cell.
    #[inline]
    pub fn put(&mut self, index: usize, is_in: bool) {
        let word = &mut self.words[index / 64];
        *word = *word & !(1 << (index % 64)) | u64::from(is_in) << (index % 64);
    }

    pub fn insert_run(&mut self, mut run: std::ops::Range<usize>) {
        while !run.is_empty() {
            let bits = run.len().min(64 - run.start % 64);
            self.words[run.start / 64] |= u64::MAX >> (64 - bits) << (run.start % 64);
            run.start += bits;
        }
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many cells come before this one, if it is in the set.
    pub fn position(&self, index: usize) -> Option<usize> {
        let below = self.words[index / 64] & !(u64::MAX << (index % 64));
        let before = self.words[..index / 64].iter().chain([&below]);
        self.contains(index).then(|| before.map(|word| word.count_ones() as usize).sum())
    }

    /// The first cell from `index` on.
    #[inline]
    pub fn first_from(&self, index: usize) -> Option<usize> {
        let mut offset = index / 64;
        let mut word = self.words.get(offset)? & u64::MAX << (index % 64);
        while word == 0 {
            offset += 1;
            word = *self.words.get(offset)?;
        }
        Some(64 * offset + word.trailing_zeros() as usize)
    }

    pub fn last(&self) -> Option<usize> {
        let offset = self.words.iter().rposition(|word| *word != 0)?;
        Some(64 * offset + self.words[offset].ilog2() as usize)
    }

    /// Ascending.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.first_from(0), |index| self.first_from(index + 1))
    }
}
