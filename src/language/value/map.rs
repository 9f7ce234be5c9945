//! Maps. How one is kept changes only what is quick.

use std::borrow::Cow;

use itertools::Itertools;

use super::dictionary::Dictionary;
use super::set::SHORT;
use super::{Fault, Outcome, Value};
use crate::language::board::{Distances, Frame, Tiles};

/// If the first entry of a map is flat, all are. So the bulk of most maps is known without a look at the rest.
#[derive(Clone, Debug)]
pub(crate) enum Map {
    /// In ascending order of key.
    Entries(Vec<(Value, Value)>),
    Hashed(Box<Dictionary>),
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
        if !entries.iter().map(|(key, value)| is_flat(key, value)).all_equal() {
            return Err(Fault::wrong_type());
        }
        Ok(Self::Entries(entries))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Entries(entries) => entries.len(),
            Self::Hashed(entries) => entries.len(),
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
            (Self::Hashed(entries), _) => entries.get(key).map(Cow::Borrowed),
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
            Self::Hashed(entries) => entries.get_mut(key),
            Self::Steps { .. } | Self::Grid { .. } => None,
        }
    }

    /// Adds or replaces, in constant time on average.
    pub fn insert(&mut self, key: Value, value: Value) -> Outcome<()> {
        if self.len() > 0 && self.is_nested() == is_flat(&key, &value) {
            return Err(Fault::wrong_type());
        }
        match self {
            Self::Entries(entries) if let Ok(at) = position(entries, &key) => entries[at].1 = value,
            Self::Entries(entries) if entries.len() <= SHORT => {
                entries.insert(entries.partition_point(|entry| entry.0 < key), (key, value));
            }
            Self::Hashed(entries) => entries.insert(key, value),
            _ => *self = Self::Hashed(Box::new(self.entries().chain([(key, value)]).collect())),
        }
        Ok(())
    }

    /// The next entry in order of key. `slot` starts at 0, and remembers where to go on.
    #[inline]
    pub(super) fn next(&self, slot: &mut usize) -> Option<(Value, Value)> {
        if let Self::Steps { steps, .. } = self {
            *slot += steps.get(*slot..)?.iter().position(|steps| *steps != Self::UNREACHED)?;
        }
        let at = *slot;
        let entry = match self {
            Self::Entries(entries) => entries.get(at)?.clone(),
            Self::Hashed(entries) => return entries.next(slot).map(|(key, value)| (key.clone(), value.clone())),
            Self::Steps { frame, steps, .. } => (Value::Cell(frame.point(at)), Value::Int(steps[at].into())),
            Self::Grid { frame, tiles, numbers } => {
                (Value::Cell(frame.point(at)), Value::tile(tiles.get(at), *numbers))
            }
        };
        *slot += 1;
        Some(entry)
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        let mut slot = 0;
        (0..self.len()).map_while(move |_| self.next(&mut slot))
    }

    /// Whether its keys or values hold further values.
    pub(super) fn is_nested(&self) -> bool {
        match self {
            Self::Entries(entries) => entries.first().is_some_and(|(key, value)| !is_flat(key, value)),
            Self::Hashed(entries) => entries.any_entry().is_some_and(|(key, value)| !is_flat(key, value)),
            Self::Steps { .. } | Self::Grid { .. } => false,
        }
    }
}

fn position(entries: &[(Value, Value)], key: &Value) -> Result<usize, usize> {
    entries.binary_search_by(|entry| entry.0.cmp(key))
}

fn is_flat(key: &Value, value: &Value) -> bool {
    !key.is_container() && !value.is_container()
}
