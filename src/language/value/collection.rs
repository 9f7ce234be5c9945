//! Texts, lists and maps, and what all collections have in common.

use std::fmt::{self, Write};
use std::ops::Deref;
use std::sync::Arc;

use super::{Fault, Outcome, Value};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::board::{Distances, Frame, Tiles};
use crate::limits;

/// A text of one character is always `One`.
#[derive(Clone, Debug)]
pub(crate) enum Text {
    One(char),
    Many(Arc<[char]>),
}

impl Deref for Text {
    type Target = [char];

    fn deref(&self) -> &[char] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::Many(all) => all,
        }
    }
}

impl From<Arc<[char]>> for Text {
    fn from(all: Arc<[char]>) -> Self {
        if let [only] = *all { Self::One(only) } else { Self::Many(all) }
    }
}

impl FromIterator<char> for Text {
    fn from_iter<I: IntoIterator<Item = char>>(chars: I) -> Self {
        chars.into_iter().collect::<Arc<[char]>>().into()
    }
}

#[derive(Clone, Debug)]
pub(crate) enum List {
    /// Both ends included. Its length fits in an int.
    Range(i64, i64),
    Items(Arc<Vec<Value>>),
}

#[derive(Debug)]
pub(crate) enum Map {
    /// In ascending order of key.
    Entries(Vec<(Value, Value)>),
    /// For each cell, its distance or `Map::UNREACHED`.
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

    pub fn get(&self, key: &Value) -> Option<Value> {
        match (self, key) {
            (Self::Entries(entries), _) => {
                entries.binary_search_by(|entry| entry.0.cmp(key)).ok().map(|at| entries[at].1.clone())
            }
            (Self::Steps { frame, .. } | Self::Grid { frame, .. }, Value::Cell(cell)) => {
                Some(self.entry(frame.index(*cell)?)?.1)
            }
            _ => None,
        }
    }

    fn slots(&self) -> usize {
        match self {
            Self::Entries(entries) => entries.len(),
            Self::Steps { frame, .. } | Self::Grid { frame, .. } => frame.cells(),
        }
    }

    fn entry(&self, slot: usize) -> Option<(Value, Value)> {
        match self {
            Self::Entries(entries) => Some(entries[slot].clone()),
            Self::Steps { frame, steps, .. } => (steps[slot] != Self::UNREACHED)
                .then(|| (Value::Cell(frame.point(slot)), Value::Int(steps[slot].into()))),
            Self::Grid { frame, tiles, numbers } => {
                Some((Value::Cell(frame.point(slot)), Value::tile(tiles.get(slot), *numbers)))
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        (0..self.slots()).filter_map(|slot| self.entry(slot))
    }
}

/// The elements of a collection, or the keys of a map.
pub(crate) struct Items {
    of: Value,
    slots: std::ops::Range<usize>,
}

impl Iterator for Items {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        self.slots.find_map(|slot| self.of.item(slot))
    }

    /// Lets a list be allocated once, at the size that was checked against the memory limit.
    fn size_hint(&self) -> (usize, Option<usize>) {
        let skipped = if let Value::Map(map) = &self.of { map.slots() - self.of.len() } else { 0 };
        (self.slots.len().saturating_sub(skipped), Some(self.slots.len()))
    }
}

impl Value {
    /// 0 for what is not a collection.
    pub fn len(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::List(List::Range(low, high)) if low <= high => (high.abs_diff(*low) as usize).saturating_add(1),
            Self::List(List::Items(items)) | Self::Set(items) => items.len(),
            Self::Map(map) => {
                if let Map::Steps { len, .. } = **map {
                    len
                } else {
                    map.slots()
                }
            }
            _ => 0,
        }
    }

    #[inline]
    pub fn item(&self, slot: usize) -> Option<Self> {
        match self {
            Self::Text(text) => text.get(slot).map(|c| Self::Text(Text::One(*c))),
            Self::List(List::Range(low, _)) => (slot < self.len()).then(|| Self::Int(low.wrapping_add(slot as i64))),
            Self::List(List::Items(items)) | Self::Set(items) => items.get(slot).cloned(),
            Self::Map(map) => map.entry(slot).map(|entry| entry.0),
            _ => None,
        }
    }

    pub fn items(&self) -> Items {
        Items { of: self.clone(), slots: 0..if let Self::Map(map) = self { map.slots() } else { self.len() } }
    }

    pub fn to_vec(&self) -> Result<Vec<Self>> {
        check_length(self.len())?;
        Ok(self.items().collect())
    }

    /// How many elements a list, set or text holds one by one.
    pub fn stored_len(&self) -> usize {
        if matches!(self, Self::List(List::Range(..)) | Self::Map(_)) { 0 } else { self.len() }
    }

    /// How many elements it holds at every level. Lists share their parts, so without a limit on this, a few lines
    /// could build a value that takes for ever to compare, or is too deep to drop.
    pub fn bulk(&self) -> Result<usize> {
        self.bulk_at(0)
    }

    /// What it adds to the bulk of a collection that it is put in.
    pub fn bulk_inside(&self) -> Result<usize> {
        Ok(self.bulk_at(1)?.max(1))
    }

    fn bulk_at(&self, depth: usize) -> Result<usize> {
        let (Self::List(List::Items(items)) | Self::Set(items)) = self else { return Ok(self.stored_len()) };
        if depth >= limits::NESTING {
            let message = format!("this list is over the nesting limit of {} levels", limits::NESTING);
            return Err(Problem::new(Code::TooLarge, message));
        }
        let mut sum = 0;
        for item in items.iter() {
            let is_flat = !matches!(item, Self::List(_) | Self::Set(_) | Self::Text(Text::Many(_)));
            sum += if is_flat { 1 } else { item.bulk_at(depth + 1)?.max(1) };
            check_length(sum)?;
        }
        Ok(sum)
    }

    /// This value, unless it is over the limits on collections.
    pub fn within_limits(self) -> Result<Self> {
        self.bulk()?;
        Ok(self)
    }

    pub fn position(&self, wanted: &Self) -> Option<usize> {
        match (self, wanted) {
            (Self::Text(text), Self::Text(part)) if part.is_empty() || text.is_empty() => None,
            (Self::Text(text), Self::Text(part)) => text.windows(part.len()).position(|window| window == &part[..]),
            (Self::List(List::Range(low, high)), Self::Int(value)) => {
                (low..=high).contains(&value).then(|| value.abs_diff(*low) as usize)
            }
            (Self::List(List::Range(..)), _) => None,
            (Self::List(List::Items(items)), _) => items.iter().position(|item| item == wanted),
            (Self::Set(items), _) => items.binary_search(wanted).ok(),
            _ => self.items().position(|item| item == *wanted),
        }
    }

    pub fn contains(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Map(map), _) => map.get(wanted).is_some(),
            (Self::Text(_), Self::Text(Text::Many(_))) => false,
            _ => self.position(wanted).is_some(),
        }
    }
}

pub(crate) fn check_length(length: usize) -> Result<()> {
    if length > limits::COLLECTION { Err(too_long()) } else { Ok(()) }
}

fn too_long() -> Problem {
    Problem::new(Code::TooLarge, format!("this is over the collection size limit of {} elements", limits::COLLECTION))
}

/// Printed forms with `separator` between, unless that is too long.
pub(crate) fn joined(values: impl IntoIterator<Item = Value>, separator: &str) -> Outcome<String> {
    struct LimitedText(String);
    impl Write for LimitedText {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            if self.0.len() + text.len() > 4 * limits::COLLECTION || self.0.try_reserve(text.len()).is_err() {
                return Err(fmt::Error);
            }
            self.0.write_str(text)
        }
    }
    let mut text = LimitedText(String::new());
    for (position, value) in values.into_iter().enumerate() {
        check_length(value.len().max(position))?;
        write!(text, "{}{value}", if position == 0 { "" } else { separator }).map_err(|_| Fault::from(too_long()))?;
    }
    Ok(text.0)
}
