//! Texts and lists, and what all collections have in common.

use std::borrow::Borrow;
use std::fmt::{self, Write};
use std::ops::Deref;
use std::sync::Arc;

use super::{Fault, Outcome, Row, Set, Value};
use crate::diagnostic::{Code, Problem, Result};
use crate::limits;
use crate::platform::with_stack;

/// A text of one character is always `One`.
#[derive(Clone, Debug)]
pub(crate) enum Text {
    One(char),
    Many(Arc<[char]>),
    /// One that is added to in place.
    Growing(Arc<Vec<char>>),
}

impl Deref for Text {
    type Target = [char];

    fn deref(&self) -> &[char] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::Many(all) => all,
            Self::Growing(all) => all,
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
    Items(Arc<Row>),
}

/// The elements of a collection, or the keys of a map.
pub(crate) struct Items {
    of: Value,
    pub at: Bookmark,
}

/// How far some `Items` have got.
#[derive(Clone, Default)]
pub(crate) struct Bookmark {
    left: usize,
    slot: usize,
    /// Where to go on in a tree.
    last: Option<Value>,
}

impl Default for Items {
    fn default() -> Self {
        Value::Bool(false).into_items()
    }
}

#[cfg_attr(not(feature = "native"), expect(dead_code))]
impl Items {
    /// The first and last of what is left of a range.
    pub fn range(&self) -> Option<(i64, i64)> {
        let Value::List(List::Range(low, high)) = self.of else { return None };
        (self.at.left > 0).then(|| (low.wrapping_add(self.at.slot as i64), high))
    }

    /// What is left of a list of words.
    pub fn words(&self) -> Option<(super::WordKind, &[i64])> {
        let Value::List(List::Items(row)) = &self.of else { return None };
        let Row::Words(kind, words) = &**row else { return None };
        Some((*kind, &words[self.at.slot..]))
    }

    /// Adds the row and column of each of the next cells, up to `most`, if this is a set with a bit for each cell.
    pub fn take_coordinates(&mut self, most: usize, coordinates: &mut Vec<i64>) -> Option<usize> {
        let Value::Set(set) = &self.of else { return None };
        let Set::Cells(cells, _) = &**set else { return None };
        let (frame, count) = (cells.frame, most.min(self.at.left));
        let (mut row, mut row_start) = (frame.origin, 0);
        for _ in 0..count {
            let index = cells.first_from(self.at.slot)?;
            if index - row_start >= frame.cols {
                (row, row_start) = (frame.point(index).row, index - index % frame.cols);
            }
            coordinates.extend([row, (index - row_start) as i64 + frame.origin]);
            self.at.slot = index + 1;
        }
        self.at.left -= count;
        Some(count)
    }

    pub fn pass(&mut self, count: usize) {
        if let Value::List(_) | Value::Text(_) = self.of {
            self.at.left -= count;
            self.at.slot += count;
        } else if count > 0 {
            self.nth(count - 1);
        }
    }
}

impl Iterator for Items {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        let Bookmark { left, slot, last } = &mut self.at;
        *left = left.checked_sub(1)?;
        match &self.of {
            Value::Set(set) => set.next(slot, last),
            Value::Map(map) => Some(map.next(slot)?.0),
            sequence => {
                *slot += 1;
                sequence.item(*slot - 1)
            }
        }
    }

    /// Lets a list be allocated once, at the size that was checked against the memory limit.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.at.left, Some(self.at.left))
    }
}

impl ExactSizeIterator for Items {}

impl Value {
    /// 0 for what is not a collection. It is `usize::MAX` for a range that is longer still.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::List(List::Range(..)) => usize::try_from(self.exact_len()).unwrap_or(usize::MAX),
            Self::List(List::Items(items)) => items.len(),
            Self::Set(set) => set.len(),
            Self::Map(map) => map.len(),
            _ => 0,
        }
    }

    /// A range takes no memory, so its length need not fit a `usize` of 32 bits.
    #[inline]
    pub fn exact_len(&self) -> u64 {
        match self {
            Self::List(List::Range(low, high)) if low <= high => high.abs_diff(*low).saturating_add(1),
            Self::List(List::Range(..)) => 0,
            _ => self.len() as u64,
        }
    }

    /// It takes linear time for some sets and maps.
    #[inline]
    pub fn item(&self, position: usize) -> Option<Self> {
        match self {
            Self::Text(text) => text.get(position).map(|c| Self::Text(Text::One(*c))),
            Self::List(List::Range(low, _)) => {
                (position < self.len()).then(|| Self::Int(low.wrapping_add(position as i64)))
            }
            Self::List(List::Items(items)) => items.get(position),
            Self::Set(set) if let Set::Sorted(items) = &**set => items.get(position).cloned(),
            Self::Set(set) => set.iter().nth(position),
            Self::Map(map) => map.entries().nth(position).map(|entry| entry.0),
            _ => None,
        }
    }

    #[inline]
    pub fn items(&self) -> Items {
        self.clone().into_items()
    }

    #[inline]
    pub fn into_items(self) -> Items {
        Items { at: Bookmark { left: self.len(), slot: 0, last: None }, of: self }
    }

    /// Whether the two are one collection in memory.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(List::Items(a)), Self::List(List::Items(b))) => Arc::ptr_eq(a, b),
            (Self::Set(a), Self::Set(b)) => Arc::ptr_eq(a, b),
            (Self::Text(Text::Growing(a)), Self::Text(Text::Growing(b))) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Whether it may hold values of any type.
    pub(super) fn is_container(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Map(_) | Self::Tuple(_))
    }

    pub fn to_vec(&self) -> Result<Vec<Self>> {
        check_length(self.len())?;
        Ok(self.items().collect())
    }

    /// How many elements a list, set or text holds one by one.
    pub fn stored_len(&self) -> usize {
        match self {
            Self::List(List::Range(..)) | Self::Map(_) => 0,
            Self::Set(set) => set.stored_len(),
            _ => self.len(),
        }
    }

    /// How many elements it holds at every level. Lists share their parts, so without a limit on this, a few lines
    /// could build a value that takes for ever to compare, or is too deep to drop.
    pub fn bulk(&self) -> Result<usize> {
        self.bulk_at(0)
    }

    /// What it adds to the bulk of a collection that it is put in.
    pub fn bulk_inside(&self) -> Result<usize> {
        self.bulk_below(1)
    }

    /// What it adds to the bulk of a collection, if it is put in this many levels down.
    #[inline]
    pub fn bulk_below(&self, levels: usize) -> Result<usize> {
        let is_flat = !self.is_container() && !matches!(self, Self::Text(Text::Many(_) | Text::Growing(_)));
        if is_flat { Ok(1) } else { Ok(self.bulk_at(levels)?.max(1)) }
    }

    fn bulk_at(&self, depth: usize) -> Result<usize> {
        match self {
            Self::List(List::Items(row)) => match &**row {
                Row::Values(items) => total_bulk(items.iter(), depth),
                Row::Words(_, words) => {
                    check_depth(depth)?;
                    check_length(words.len())?;
                    Ok(words.len())
                }
            },
            Self::Tuple(parts) => total_bulk(parts.iter(), depth),
            Self::Set(set) if let Set::Sorted(items) = &**set => total_bulk(items.iter(), depth),
            Self::Set(set) if let Set::Tree(items) = &**set => total_bulk(items.iter(), depth),
            Self::Map(map) if map.is_nested() => total_bulk(map.entries().flat_map(<[Self; 2]>::from), depth),
            _ => Ok(self.stored_len()),
        }
    }

    /// This value, unless it is over the limits on collections.
    pub fn within_limits(self) -> Result<Self> {
        self.bulk()?;
        Ok(self)
    }

    /// The same for a new tuple. The collections in it have kept to the limits, so it need not look through them.
    pub fn within_tuple_limits(self) -> Result<Self> {
        fn count_parts(value: &Value, left: &mut usize) -> Option<()> {
            let Value::Tuple(parts) = value else { return Some(()) };
            *left = left.checked_sub(parts.len())?;
            for part in parts.iter() {
                with_stack(|| count_parts(part, left))?;
            }
            Some(())
        }
        match count_parts(&self, &mut { limits::TYPE_SIZE }) {
            Some(()) => Ok(self),
            None => Err(too_many_parts()),
        }
    }

    pub fn position(&self, wanted: &Self) -> Option<u64> {
        let position = match (self, wanted) {
            (Self::Text(text), Self::Text(part)) if part.is_empty() || text.is_empty() => None,
            (Self::Text(text), Self::Text(part)) => text.windows(part.len()).position(|window| window == &part[..]),
            (Self::List(List::Range(low, high)), Self::Int(value)) => {
                return (low..=high).contains(&value).then(|| value.abs_diff(*low));
            }
            (Self::List(List::Range(..)), _) => None,
            (Self::List(List::Items(items)), _) => items.position(wanted),
            (Self::Set(set), _) if let Set::Sorted(items) = &**set => items.binary_search(wanted).ok(),
            (Self::Set(set), Self::Cell(cell)) if let Set::Cells(cells, _) = &**set => {
                cells.position(cells.frame.index(*cell)?)
            }
            _ => self.items().position(|item| item == *wanted),
        };
        position.map(|position| position as u64)
    }

    #[inline]
    pub fn contains(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Set(set), _) => set.contains(wanted),
            (Self::Map(map), _) => map.get(wanted).is_some(),
            (Self::Text(_), Self::Text(Text::Many(_) | Text::Growing(_))) => false,
            _ => self.position(wanted).is_some(),
        }
    }
}

/// That of a collection of `items`, which stands `depth` levels down.
fn total_bulk(items: impl Iterator<Item = impl Borrow<Value>>, depth: usize) -> Result<usize> {
    check_depth(depth)?;
    let mut sum = 0;
    for item in items {
        sum += item.borrow().bulk_below(depth + 1)?;
        check_length(sum)?;
    }
    Ok(sum)
}

fn check_depth(depth: usize) -> Result<()> {
    if depth >= limits::NESTING {
        let message = format!("this list is over the nesting limit of {} levels", limits::NESTING);
        return Err(Problem::new(Code::TooLarge, message));
    }
    Ok(())
}

pub(crate) fn check_length(length: usize) -> Result<()> {
    if length > limits::COLLECTION { Err(too_long()) } else { Ok(()) }
}

pub(crate) fn too_many_parts() -> Problem {
    Problem::new(Code::TooLarge, format!("this is over the tuple size limit of {} parts", limits::TYPE_SIZE))
        .help("keep many values in a list")
}

fn too_long() -> Problem {
    Problem::new(Code::TooLarge, format!("this is over the collection size limit of {} elements", limits::COLLECTION))
}

/// Printed forms with `separator` between, unless that is too long.
pub(crate) fn joined(values: impl IntoIterator<Item = Value>, separator: &str) -> Outcome<String> {
    let mut text = LimitedText(String::new());
    for (position, value) in values.into_iter().enumerate() {
        check_length(value.len().max(position))?;
        text.add(if position == 0 { "" } else { separator }, &value).map_err(|_| Fault::from(too_long()))?;
    }
    Ok(text.0)
}

struct LimitedText(String);

impl LimitedText {
    #[inline]
    fn add(&mut self, separator: &str, value: &Value) -> fmt::Result {
        if !separator.is_empty() {
            self.write_str(separator)?;
        }
        let Value::Text(text) = value else { return write!(self, "{value}") };
        self.make_room(text.iter().map(|character| character.len_utf8()).sum())?;
        self.0.extend(text.iter());
        Ok(())
    }

    #[inline]
    fn make_room(&mut self, bytes: usize) -> fmt::Result {
        let has_room = bytes <= self.0.capacity() - self.0.len() || self.0.try_reserve(bytes).is_ok();
        if has_room && self.0.len() + bytes <= 4 * limits::COLLECTION { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Write for LimitedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.make_room(text.len())?;
        self.0.write_str(text)
    }
}
