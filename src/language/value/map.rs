//! Maps. How one is kept changes only what is quick.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

use super::set::SHORT;
use super::{Fault, Outcome, Value};
use crate::language::board::{Distances, Frame, Tiles};

/// If the first entry of a map is flat, all are. So the bulk of most maps is known without a look at the rest.
#[derive(Clone, Debug)]
pub(crate) enum Map {
    /// In ascending order of key.
    Entries(Vec<(Value, Value)>),
    /// A long one to which keys are added.
    Tree(BTreeMap<Value, Value>),
    /// For each cell, its distance or cost, or `Map::UNREACHED`.
    Steps {
        frame: Frame,
        steps: Vec<u32>,
        len: usize,
    },
    Grid {
        frame: Frame,
        tiles: Tiles,
        numbers: bool,
    },
}

impl Map {
    pub const UNREACHED: u32 = Distances::UNREACHED;

    /// Of two equal keys, the later wins.
    pub fn of(mut entries: Vec<(Value, Value)>) -> Outcome<Self> {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|later, first| later.0 == first.0);
        if entries.windows(2).any(|pair| is_flat(&pair[0]) != is_flat(&pair[1])) {
            return Err(Fault::wrong_type());
        }
        Ok(Self::Entries(entries))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Entries(entries) => entries.len(),
            Self::Tree(entries) => entries.len(),
            Self::Steps { len, .. } => *len,
            Self::Grid { frame, .. } => frame.cells(),
        }
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<Value> {
        self.look_up(key).map(Cow::into_owned)
    }

    #[inline]
    pub fn look_up(&self, key: &Value) -> Option<Cow<'_, Value>> {
        match (self, key) {
            (Self::Entries(entries), _) => position(entries, key).ok().map(|at| Cow::Borrowed(&entries[at].1)),
            (Self::Tree(entries), _) => entries.get(key).map(Cow::Borrowed),
            (Self::Steps { frame, steps, .. }, Value::Cell(cell)) => Some(steps[frame.index(*cell)?])
                .filter(|steps| *steps != Self::UNREACHED)
                .map(|steps| Cow::Owned(Value::Int(steps.into()))),
            (Self::Grid { frame, tiles, numbers }, Value::Cell(cell)) => {
                Some(Cow::Owned(Value::tile(tiles.get(frame.index(*cell)?), *numbers)))
            }
            (Self::Steps { .. } | Self::Grid { .. }, _) => None,
        }
    }

    pub fn get_mut(&mut self, key: &Value) -> Option<&mut Value> {
        if let Self::Steps { .. } | Self::Grid { .. } = self {
            *self = Self::Entries(self.entries().collect());
        }
        match self {
            Self::Entries(entries) => position(entries, key).ok().map(|at| &mut entries[at].1),
            Self::Tree(entries) => entries.get_mut(key),
            Self::Steps { .. } | Self::Grid { .. } => None,
        }
    }

    /// Adds or replaces, in logarithmic time on average.
    pub fn insert(&mut self, key: Value, value: Value) -> Outcome<()> {
        let entry = (key, value);
        if self.entries().next().is_some_and(|first| is_flat(&first) != is_flat(&entry)) {
            return Err(Fault::wrong_type());
        }
        let (key, value) = entry;
        match self {
            Self::Entries(entries) if let Ok(at) = position(entries, &key) => entries[at].1 = value,
            Self::Entries(entries) if entries.len() <= SHORT => {
                entries.insert(entries.partition_point(|entry| entry.0 < key), (key, value));
            }
            Self::Tree(entries) => drop(entries.insert(key, value)),
            _ => *self = Self::Tree(self.entries().chain([(key, value)]).collect()),
        }
        Ok(())
    }

    /// The entry after the key `last`, or the first. `slot` starts at 0, and remembers where to go on.
    #[inline]
    pub(super) fn next(&self, slot: &mut usize, last: &mut Option<Value>) -> Option<(Value, Value)> {
        if let Self::Steps { steps, .. } = self {
            *slot += steps.get(*slot..)?.iter().position(|steps| *steps != Self::UNREACHED)?;
        }
        let at = std::mem::replace(slot, *slot + 1);
        match self {
            Self::Entries(entries) => entries.get(at).cloned(),
            Self::Tree(entries) => {
                let (key, value) = entries.range((last.as_ref().map_or(Unbounded, Excluded), Unbounded)).next()?;
                *last = Some(key.clone());
                Some((key.clone(), value.clone()))
            }
            Self::Steps { frame, steps, .. } => Some((Value::Cell(frame.point(at)), Value::Int(steps[at].into()))),
            Self::Grid { frame, tiles, numbers } => {
                Some((Value::Cell(frame.point(at)), Value::tile(tiles.get(at), *numbers)))
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        let (mut slot, mut last) = (0, None);
        (0..self.len()).map_while(move |_| self.next(&mut slot, &mut last))
    }

    /// Whether its keys or values hold further values.
    pub(super) fn is_nested(&self) -> bool {
        matches!(self, Self::Entries(_) | Self::Tree(_)) && self.entries().next().is_some_and(|first| !is_flat(&first))
    }
}

fn position(entries: &[(Value, Value)], key: &Value) -> Result<usize, usize> {
    entries.binary_search_by(|entry| entry.0.cmp(key))
}

fn is_flat((key, value): &(Value, Value)) -> bool {
    !key.is_container() && !value.is_container()
}
