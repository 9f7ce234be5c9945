//! What an expression evaluates to, and why it may not.

mod collection;
mod colour;
mod dictionary;
mod fault;
mod map;
mod row;
mod set;
mod tiles;

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;

pub(crate) use collection::{Bookmark, Items, List, Text, check_length, joined, too_many_parts};
pub(crate) use colour::Rgb;
pub(crate) use fault::{Fault, Outcome};
pub(crate) use map::Map;
pub(crate) use row::{Row, WordKind};
pub(crate) use set::Set;

use crate::diagnostic::{is_selector, quoted_elements, quoted_text};
use crate::language::board::{CellSet, Point, Side, tile_char};

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Int(i64),
    /// A count of routes that is past 64 bits.
    Big(Arc<BigUint>),
    Bool(bool),
    Text(Text),
    Cell(Point),
    Direction(Point),
    List(List),
    /// Never of two ints, which are a cell.
    Tuple(Arc<[Value]>),
    Set(Arc<Set>),
    Map(Arc<Map>),
    /// An index into `Schema::pieces`.
    Piece(usize),
    Group(usize),
    /// A top-level local whose fault is raised when it is read.
    Failed(Arc<Fault>),
}

impl Value {
    pub fn list(items: Vec<Self>) -> Self {
        Row::from(items).into()
    }

    pub fn set(mut items: Vec<Self>) -> Self {
        items.sort();
        items.dedup();
        Self::sorted_set(items)
    }

    /// `items` must be ascending, without repeats.
    pub fn sorted_set(items: Vec<Self>) -> Self {
        Self::Set(Set::Sorted(items).into())
    }

    pub fn cells(cells: CellSet) -> Self {
        Self::Set(Set::from(cells).into())
    }

    /// Of two ints, a cell.
    pub fn tuple(parts: &[Self]) -> Self {
        match parts {
            [Self::Int(row), Self::Int(col)] => Self::Cell(Point::new(*row, *col)),
            _ => Self::Tuple(parts.into()),
        }
    }

    /// Of a tuple, a cell or a direction.
    pub fn part(&self, position: usize) -> Outcome<Self> {
        let part = match self {
            Self::Tuple(parts) => parts.get(position).cloned(),
            Self::Cell(point) | Self::Direction(point) => [point.row, point.col].get(position).copied().map(Self::Int),
            _ => None,
        };
        part.ok_or_else(Fault::wrong_type)
    }

    pub fn pair(&self) -> Outcome<(Self, Self)> {
        Ok((self.part(0)?, self.part(1)?))
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.chars().collect())
    }

    pub fn count(count: BigUint) -> Self {
        i64::try_from(&count).map_or_else(|_| Self::Big(count.into()), Self::Int)
    }

    /// The tile with this code: the int itself, or the character with that code point.
    pub fn tile(code: i64, numbers: bool) -> Self {
        if numbers { Self::Int(code) } else { Self::Text(Text::One(tile_char(code))) }
    }

    pub fn tile_code(&self) -> Option<i64> {
        match self {
            Self::Int(code) => Some(*code),
            Self::Text(Text::One(tile)) => Some(*tile as i64),
            Self::Text(text) if text.len() > 1 && text[1..].iter().all(|c| is_selector(*c)) => Some(text[0] as i64),
            _ => None,
        }
    }

    pub fn int(&self) -> Outcome<i64> {
        match self {
            Self::Int(value) => Ok(*value),
            Self::Big(_) => Err(Fault::overflow()),
            _ => Err(Fault::wrong_type()),
        }
    }

    pub fn bool(&self) -> Outcome<bool> {
        if let Self::Bool(value) = self { Ok(*value) } else { Err(Fault::wrong_type()) }
    }

    pub fn point(&self) -> Outcome<Point> {
        if let Self::Cell(point) | Self::Direction(point) = self { Ok(*point) } else { Err(Fault::wrong_type()) }
    }

    pub fn direction(&self) -> Outcome<Point> {
        if let Self::Direction(offset) = self { Ok(*offset) } else { Err(Fault::wrong_type()) }
    }

    pub fn piece(&self) -> Outcome<usize> {
        if let Self::Piece(piece) = self { Ok(*piece) } else { Err(Fault::wrong_type()) }
    }

    pub fn chars(&self) -> Outcome<&[char]> {
        if let Self::Text(text) = self { Ok(text) } else { Err(Fault::wrong_type()) }
    }

    /// As it would be written in a spec, for messages.
    pub fn quoted(&self) -> String {
        let elements = || quoted_elements(self.items(), |item| item.quoted());
        match self {
            Self::Text(_) => quoted_text(&self.to_string()),
            Self::Cell(cell) => format!("({}, {})", cell.row, cell.col),
            Self::Direction(offset) if Side::of(*offset).is_none() => format!("dir({}, {})", offset.row, offset.col),
            Self::List(List::Range(low, high)) => format!("{low}..{high}"),
            Self::List(_) => format!("[{}]", elements()),
            Self::Set(_) => format!("{{{}}}", elements()),
            Self::Tuple(parts) => format!("({})", quoted_elements(parts.iter(), |part| part.quoted())),
            Self::Map(map) if map.len() == 0 => "{:}".to_owned(),
            Self::Map(map) => {
                format!(
                    "{{{}}}",
                    quoted_elements(map.entries(), |(key, value)| format!("{}: {}", key.quoted(), value.quoted()))
                )
            }
            _ => self.to_string(),
        }
    }

    fn variant_order(&self) -> u8 {
        match self {
            Self::Int(_) => 0,
            Self::Big(_) => 1,
            Self::Bool(_) => 2,
            Self::Text(_) => 3,
            Self::Cell(_) => 4,
            Self::Direction(_) => 5,
            Self::List(_) => 6,
            Self::Set(_) => 7,
            Self::Map(_) => 8,
            Self::Piece(_) => 9,
            Self::Group(_) => 10,
            Self::Failed(_) => 11,
            Self::Tuple(_) => 12,
        }
    }
}

impl Ord for Value {
    /// Sorting and searching are mostly of these two, which are not worth a call.
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Cell(a), Self::Cell(b)) => a.cmp(b),
            _ => self.compare(other),
        }
    }
}

impl Value {
    /// Of any two but ints and cells.
    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Big(a), Self::Big(b)) => a.cmp(b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a[..].cmp(b),
            (Self::Direction(a), Self::Direction(b)) => a.cmp(b),
            (Self::List(List::Items(a)), Self::List(List::Items(b))) => a.compare(b),
            (Self::Tuple(a), Self::Tuple(b)) => a.cmp(b),
            (Self::Set(a), Self::Set(b)) => match (&**a, &**b) {
                (Set::Sorted(a), Set::Sorted(b)) => a.cmp(b),
                (Set::Cells(a, _), Set::Cells(b, _)) if a == b => Ordering::Equal,
                _ if Arc::ptr_eq(a, b) => Ordering::Equal,
                _ => a.iter().cmp(b.iter()),
            },
            (Self::List(List::Range(a, x)), Self::List(List::Range(b, y))) if a <= x && b <= y => (a, x).cmp(&(b, y)),
            (Self::List(_), Self::List(_)) => self.items().cmp(other.items()),
            (Self::Map(a), Self::Map(b)) if Arc::ptr_eq(a, b) => Ordering::Equal,
            (Self::Map(a), Self::Map(b)) => a.entries().cmp(b.entries()),
            (Self::Piece(a), Self::Piece(b)) | (Self::Group(a), Self::Group(b)) => a.cmp(b),
            (Self::Failed(a), Self::Failed(b)) => Arc::as_ptr(a).cmp(&Arc::as_ptr(b)),
            _ => self.variant_order().cmp(&other.variant_order()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Int(value) => value.hash(hasher),
            Self::Bool(value) => value.hash(hasher),
            Self::Text(text) => text[..].hash(hasher),
            Self::Cell(point) | Self::Direction(point) => point.hash(hasher),
            // A range may be far too long to walk.
            Self::List(_) => {
                for item in self.items().take(1 << 12) {
                    item.hash(hasher);
                }
            }
            Self::Tuple(parts) => parts.hash(hasher),
            Self::Set(set) => {
                for item in set.iter() {
                    item.hash(hasher);
                }
            }
            Self::Map(map) => {
                for entry in map.entries().take(1 << 6) {
                    entry.hash(hasher);
                }
            }
            Self::Piece(index) | Self::Group(index) => index.hash(hasher),
            Self::Big(_) | Self::Failed(_) => {}
        }
    }
}

/// The printed form.
impl Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => value.fmt(formatter),
            Self::Big(value) => value.fmt(formatter),
            Self::Bool(value) => value.fmt(formatter),
            Self::Text(text) => {
                for character in text.iter() {
                    fmt::Write::write_char(formatter, *character)?;
                }
                Ok(())
            }
            Self::Direction(offset) if let Some(side) = Side::of(*offset) => formatter.write_str(side.name()),
            Self::Cell(point) | Self::Direction(point) => write!(formatter, "{} {}", point.row, point.col),
            Self::List(_) | Self::Set(_) => write_spaced(formatter, self.items()),
            Self::Tuple(parts) => write_spaced(formatter, parts.iter()),
            Self::Map(_) | Self::Piece(_) | Self::Group(_) | Self::Failed(_) => formatter.write_str("…"),
        }
    }
}

fn write_spaced(formatter: &mut fmt::Formatter<'_>, items: impl Iterator<Item = impl Display>) -> fmt::Result {
    for (position, item) in items.enumerate() {
        if position > 0 {
            formatter.write_str(" ")?;
        }
        item.fmt(formatter)?;
    }
    Ok(())
}
