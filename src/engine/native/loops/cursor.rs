//! Hands compiled code the items of a collection, a batch at a time.

use super::held::address_of;
use super::kind::{Kind, is_small};
use super::machine::Machine;
use super::unit::{Status, Walk};
use crate::language::value::{Bookmark, Items};

/// The first batch is short, since many loops end early.
const FIRST_BATCH: usize = 8;
const LONGEST_BATCH: usize = 256;

#[derive(Default)]
pub(super) struct Cursor {
    items: Items,
    /// Where the latest batch began.
    batch_start: Bookmark,
    words: Vec<i64>,
}

/// The most items that are kept unboxed for a loop that runs again.
const MOST_KEPT: usize = 1 << 20;

/// What is known of a loop that takes the same items each time.
#[derive(Clone, Default)]
pub(super) struct Repeat {
    /// How many items it has unboxed, in all its runs.
    unboxed: usize,
    /// All of them, once that has cost as much.
    words: Option<Vec<i64>>,
}

impl Cursor {
    /// The items from this position of the latest batch on.
    pub fn take_rest(&mut self, position: usize) -> Items {
        let mut items = std::mem::take(&mut self.items);
        items.at = self.batch_start.clone();
        items.pass(position);
        items
    }

    pub fn close(&mut self) {
        self.items = Items::default();
    }

    /// Unboxes up to `most` items, as far as they are of `kind`. Gives the address of their words, and their count.
    fn next_batch(&mut self, kind: &Kind, are_small: bool, most: usize) -> (usize, usize) {
        if let Some((own, words)) = self.items.words().filter(|_| kind.width() == 1)
            && kind.word_kind() == Some(own)
        {
            let batch = (address_of(words), words.len());
            self.items.pass(batch.1);
            return batch;
        }
        self.words.clear();
        if *kind == Kind::Cell
            && let Some(count) = self.items.take_coordinates(most, &mut self.words)
        {
            return (address_of(&self.words), count);
        }
        let mut count = 0;
        while count < most
            && let Some(item) = self.items.next()
        {
            let mut fits = true;
            let is_of_kind = kind.unbox(&item, &mut |word| {
                fits &= !are_small || is_small(word);
                self.words.push(word);
            });
            if !is_of_kind || !fits {
                self.items.at = self.batch_start.clone();
                self.items.pass(count);
                break;
            }
            count += 1;
        }
        (address_of(&self.words), count)
    }
}

impl Machine<'_, '_> {
    pub fn begin(&mut self, walk: &Walk, items: Items) {
        let (cursor, count) = (&mut self.cursors[walk.cursor], items.len());
        cursor.items = items;
        let Some(repeat) = walk.repeat.filter(|_| walk.kind.is_some()) else {
            self.fill(walk, FIRST_BATCH);
            return;
        };
        if let Some(words) = &self.repeats[repeat].words {
            let first = address_of(words);
            cursor.batch_start = std::mem::take(&mut cursor.items.at);
            return self.write_all(walk.address, [first, count, 0]);
        }
        let is_worth_keeping = count <= MOST_KEPT.min(self.repeats[repeat].unboxed);
        let filled = self.fill(walk, if is_worth_keeping { count } else { FIRST_BATCH });
        let words = &mut self.cursors[walk.cursor].words;
        if is_worth_keeping && filled == count && self.memory[walk.address].get() as usize == address_of(words) {
            self.repeats[repeat].words = Some(std::mem::take(words));
        }
    }

    /// Fails if the next item is not of the walk's kind.
    pub fn refill(&mut self, walk: &Walk) -> Result<(), Status> {
        let most = LONGEST_BATCH.min(4 * self.read(walk.address + 1) as usize + 1);
        if self.fill(walk, most) > 0 { Ok(()) } else { Err(Status::Failed) }
    }

    fn fill(&mut self, walk: &Walk, most: usize) -> usize {
        let cursor = &mut self.cursors[walk.cursor];
        cursor.batch_start = cursor.items.at.clone();
        let (first, count) = match &walk.kind {
            Some(kind) => cursor.next_batch(kind, walk.are_small, most),
            None if let Some(item) = cursor.items.next() => {
                self.bind(walk.slot, item);
                (0, 1)
            }
            None => (0, 0),
        };
        if let Some(repeat) = walk.repeat {
            self.repeats[repeat].unboxed += count;
        }
        self.write_all(walk.address, [first, count, self.cursors[walk.cursor].items.len()]);
        count
    }
}
