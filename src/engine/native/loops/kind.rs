//! The values that compiled code keeps in registers, as one word or several.

use std::sync::Arc;

use crate::engine::lower::ir::Interval;
use crate::language::board::Point;
use crate::language::check::Type;
use crate::language::eval::{Text, Value};
use crate::language::value::WordKind;

/// Ints that can be added and multiplied a few times with no test for overflow.
pub(super) const SMALL: Interval = Interval::new(i32::MIN as i64, i32::MAX as i64);

/// A longer tuple stays with the evaluator. Below this, making one counts for no loop round.
pub(super) const MOST_WORDS: usize = 7;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Int,
    Bool,
    /// A text of one character.
    Character,
    Cell,
    Direction,
    Tuple(Arc<[Kind]>),
}

impl Kind {
    pub fn of_type(ty: &Type) -> Option<Self> {
        match ty {
            Type::Int => Some(Self::Int),
            Type::Bool => Some(Self::Bool),
            Type::Cell => Some(Self::Cell),
            Type::Direction => Some(Self::Direction),
            Type::Tuple(parts) => Self::tuple(parts.iter().map(Self::of_type)),
            Type::Text | Type::List(_) | Type::Set(_) | Type::Map(..) => None,
            Type::Piece(_) | Type::Group(_) | Type::Unknown => None,
        }
    }

    pub fn of_value(value: &Value) -> Option<Self> {
        match value {
            Value::Int(_) => Some(Self::Int),
            Value::Bool(_) => Some(Self::Bool),
            Value::Text(Text::One(_)) => Some(Self::Character),
            Value::Cell(_) => Some(Self::Cell),
            Value::Direction(_) => Some(Self::Direction),
            Value::Tuple(parts) => Self::tuple(parts.iter().map(Self::of_value)),
            _ => None,
        }
    }

    pub fn of_word(kind: WordKind) -> Self {
        match kind {
            WordKind::Int => Self::Int,
            WordKind::Bool => Self::Bool,
            WordKind::Character => Self::Character,
            WordKind::Cell => Self::Cell,
            WordKind::Direction => Self::Direction,
        }
    }

    pub fn word_kind(&self) -> Option<WordKind> {
        match self {
            Self::Int => Some(WordKind::Int),
            Self::Bool => Some(WordKind::Bool),
            Self::Character => Some(WordKind::Character),
            Self::Cell => Some(WordKind::Cell),
            Self::Direction => Some(WordKind::Direction),
            Self::Tuple(_) => None,
        }
    }

    /// Of two ints, a cell.
    pub fn tuple(parts: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        let parts: Arc<[Self]> = parts.collect::<Option<_>>()?;
        let kind = if *parts == [Self::Int, Self::Int] { Self::Cell } else { Self::Tuple(parts) };
        (kind.width() <= MOST_WORDS).then_some(kind)
    }

    /// In words.
    pub fn width(&self) -> usize {
        match self {
            Self::Int | Self::Bool | Self::Character => 1,
            Self::Cell | Self::Direction => 2,
            Self::Tuple(parts) => parts.iter().map(Self::width).sum(),
        }
    }

    pub fn has_text(&self) -> bool {
        *self == Self::Character || matches!(self, Self::Tuple(parts) if parts.iter().any(Self::has_text))
    }

    /// Shows `put` the words of `value`. False if that is of another kind.
    #[inline(always)]
    pub fn unbox(&self, value: &Value, put: &mut impl FnMut(i64)) -> bool {
        match (self, value) {
            (Self::Int, Value::Int(int)) => put(*int),
            (Self::Bool, Value::Bool(truth)) => put(i64::from(*truth)),
            (Self::Character, Value::Text(Text::One(character))) => put(*character as i64),
            (Self::Cell, Value::Cell(point)) | (Self::Direction, Value::Direction(point)) => {
                put(point.row);
                put(point.col);
            }
            (Self::Tuple(kinds), Value::Tuple(parts)) => return unbox_parts(kinds, parts, put),
            _ => return false,
        }
        true
    }

    /// The value whose words `next` gives.
    #[inline(always)]
    pub fn boxed(&self, next: &mut impl FnMut() -> i64) -> Value {
        match self {
            Self::Int => Value::Int(next()),
            Self::Bool => WordKind::Bool.value(next()),
            Self::Character => WordKind::Character.value(next()),
            Self::Cell => Value::Cell(Point::new(next(), next())),
            Self::Direction => Value::Direction(Point::new(next(), next())),
            Self::Tuple(kinds) => boxed_parts(kinds, next),
        }
    }
}

fn unbox_parts(kinds: &[Kind], parts: &[Value], put: &mut impl FnMut(i64)) -> bool {
    kinds.len() == parts.len() && kinds.iter().zip(parts).all(|(kind, part)| kind.unbox(part, put))
}

/// They are not two ints, as `Kind::tuple` sees to.
fn boxed_parts(kinds: &[Kind], next: &mut impl FnMut() -> i64) -> Value {
    Value::Tuple(kinds.iter().map(|kind| kind.boxed(next)).collect())
}

pub(super) fn is_small(word: i64) -> bool {
    Interval::point(word).is_within(SMALL)
}
