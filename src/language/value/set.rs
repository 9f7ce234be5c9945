//! Sets. How one is kept changes only what is quick.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use super::{Value, WordKind};
use crate::language::board::CellSet;

/// Up to this length, moving the elements of a vector aside is quicker than a tree.
pub(super) const SHORT: usize = 64;

#[derive(Clone, Debug)]
pub(crate) enum Set {
    /// Ascending, without repeats.
    Sorted(Vec<Value>),
    /// A long one that is changed in place.
    Tree(BTreeSet<Value>),
    /// The same, if each element is a word.
    Words(WordKind, BTreeSet<i64>),
    /// With their count, which is not much less than that of the words.
    Cells(CellSet, usize),
}

impl From<CellSet> for Set {
    fn from(cells: CellSet) -> Self {
        let count = cells.count();
        let mut set = Self::Cells(cells, count);
        set.list_if_sparse();
        set
    }
}

impl Set {
    pub fn len(&self) -> usize {
        match self {
            Self::Sorted(items) => items.len(),
            Self::Tree(items) => items.len(),
            Self::Words(_, words) => words.len(),
            Self::Cells(_, count) => *count,
        }
    }

    #[inline]
    pub fn contains(&self, wanted: &Value) -> bool {
        match self {
            Self::Sorted(items) => items.binary_search(wanted).is_ok(),
            Self::Tree(items) => items.contains(wanted),
            Self::Words(kind, words) => wanted.word_of(*kind).is_some_and(|word| words.contains(&word)),
            Self::Cells(cells, _) => index_in(cells, wanted).is_some_and(|index| cells.contains(index)),
        }
    }

    /// The element after `last`, or the first. `slot` starts at 0, and remembers where to go on.
    #[inline]
    pub(super) fn next(&self, slot: &mut usize, last: &mut Option<Value>) -> Option<Value> {
        match self {
            Self::Sorted(items) => {
                *slot += 1;
                items.get(*slot - 1).cloned()
            }
            Self::Tree(items) => {
                *last = items.range((last.as_ref().map_or(Unbounded, Excluded), Unbounded)).next().cloned();
                last.clone()
            }
            Self::Words(kind, words) => {
                let after = last.as_ref().and_then(|last| last.word_of(*kind));
                *last =
                    words.range((after.map_or(Unbounded, Excluded), Unbounded)).next().map(|word| kind.value(*word));
                last.clone()
            }
            Self::Cells(cells, _) => {
                let index = cells.first_from(*slot)?;
                *slot = index + 1;
                Some(Value::Cell(cells.frame.point(index)))
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        let (mut slot, mut last) = (0, None);
        (0..self.len()).map_while(move |_| self.next(&mut slot, &mut last))
    }

    pub fn last(&self) -> Option<Value> {
        match self {
            Self::Sorted(items) => items.last().cloned(),
            Self::Tree(items) => items.last().cloned(),
            Self::Words(kind, words) => Some(kind.value(*words.last()?)),
            Self::Cells(cells, _) => Some(Value::Cell(cells.frame.point(cells.last()?))),
        }
    }

    /// About how many `Value`s would take as much room.
    pub fn stored_len(&self) -> usize {
        if let Self::Cells(cells, _) = self { cells.words.len() } else { self.len() }
    }

    /// Adds or removes an element, in logarithmic time on average.
    pub fn put(&mut self, item: Value, is_in: bool) {
        match self {
            Self::Cells(cells, count) if let Some(index) = index_in(cells, &item) => {
                *count = *count + usize::from(is_in) - usize::from(cells.contains(index));
                cells.put(index, is_in);
                self.list_if_sparse();
            }
            Self::Cells(..) if !is_in => {}
            Self::Sorted(items) if items.len() <= SHORT => match (items.binary_search(&item), is_in) {
                (Err(at), true) => items.insert(at, item),
                (Ok(at), false) => drop(items.remove(at)),
                _ => {}
            },
            Self::Tree(items) if is_in => drop(items.insert(item)),
            Self::Tree(items) => drop(items.remove(&item)),
            Self::Words(kind, words) if let Some(word) = item.word_of(*kind) => {
                let _ = if is_in { words.insert(word) } else { words.remove(&word) };
            }
            Self::Sorted(_) | Self::Words(..) | Self::Cells(..) => {
                *self = self.tree_for(&item);
                self.put(item, is_in);
            }
        }
    }

    /// The same elements, in a tree that could take `item` too.
    fn tree_for(&self, item: &Value) -> Self {
        let of_words = item.word().and_then(|(kind, _)| {
            Some(Self::Words(kind, self.iter().map(|own| own.word_of(kind)).collect::<Option<_>>()?))
        });
        of_words.unwrap_or_else(|| Self::Tree(self.iter().collect()))
    }

    pub fn union(&self, other: &Self) -> Self {
        if let (Self::Cells(cells, _), more) | (more, Self::Cells(cells, _)) = (self, other)
            && let Some(both) = changed(cells, more, true)
        {
            return both.into();
        }
        let mut items: Vec<Value> = self.iter().chain(other.iter()).collect();
        items.sort();
        items.dedup();
        Self::Sorted(items)
    }

    pub fn difference(&self, other: &Self) -> Self {
        if let Self::Cells(cells, _) = self
            && let Some(rest) = changed(cells, other, false)
        {
            return rest.into();
        }
        Self::Sorted(self.iter().filter(|item| !other.contains(item)).collect())
    }

    /// A loop over a few cells should not have to look through a large board.
    fn list_if_sparse(&mut self) {
        if matches!(self, Self::Cells(cells, count) if cells.words.len() > 4 * (*count + 4)) {
            *self = Self::Sorted(self.iter().collect());
        }
    }
}

fn index_in(cells: &CellSet, item: &Value) -> Option<usize> {
    if let Value::Cell(cell) = item { cells.frame.index(*cell) } else { None }
}

/// `cells` with or without the elements of `other`. `None` if one that is to be added is off the board.
fn changed(cells: &CellSet, other: &Set, are_in: bool) -> Option<CellSet> {
    let mut cells = cells.clone();
    if let Set::Cells(other, _) = other
        && other.frame == cells.frame
    {
        for (word, other) in cells.words.iter_mut().zip(&other.words) {
            *word = if are_in { *word | other } else { *word & !other };
        }
        return Some(cells);
    }
    for item in other.iter() {
        match index_in(&cells, &item) {
            Some(index) => cells.put(index, are_in),
            None if are_in => return None,
            None => {}
        }
    }
    Some(cells)
}
