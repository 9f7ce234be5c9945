//! The elements of a list. How they are kept changes only what is quick.

use std::borrow::Borrow;
use std::ops::Range;

use super::{Text, Value};
use crate::language::board::{Point, tile_char};

/// The values that fit one word. Words are in the order of their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WordKind {
    Int,
    Bool,
    Character,
    /// The row in the high half, and the column less `i32::MIN` in the low half.
    Cell,
    Direction,
}

impl WordKind {
    #[inline]
    pub fn value(self, word: i64) -> Value {
        let point = || Point::new(word >> 32, i64::from(word as u32) + i64::from(i32::MIN));
        match self {
            Self::Int => Value::Int(word),
            Self::Bool => Value::Bool(word != 0),
            Self::Character => Value::Text(Text::One(tile_char(word))),
            Self::Cell => Value::Cell(point()),
            Self::Direction => Value::Direction(point()),
        }
    }
}

impl Value {
    #[inline]
    pub(super) fn word(&self) -> Option<(WordKind, i64)> {
        let packed = |point: &Point| {
            let (row, col) = (i32::try_from(point.row).ok()?, i32::try_from(point.col).ok()?);
            Some(i64::from(row) << 32 | i64::from(col.abs_diff(i32::MIN)))
        };
        Some(match self {
            Self::Int(int) => (WordKind::Int, *int),
            Self::Bool(truth) => (WordKind::Bool, i64::from(*truth)),
            Self::Text(Text::One(character)) => (WordKind::Character, *character as i64),
            Self::Cell(point) => (WordKind::Cell, packed(point)?),
            Self::Direction(point) => (WordKind::Direction, packed(point)?),
            _ => return None,
        })
    }

    #[inline]
    pub(super) fn word_of(&self, kind: WordKind) -> Option<i64> {
        self.word().filter(|(own, _)| *own == kind).map(|(_, word)| word)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Row {
    Values(Vec<Value>),
    /// It takes a third of the room, and compiled code reads and writes it.
    Words(WordKind, Vec<i64>),
}

impl Default for Row {
    fn default() -> Self {
        Self::Values(Vec::new())
    }
}

impl Row {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::Words(_, words) => words.len(),
        }
    }

    #[inline]
    pub fn get(&self, position: usize) -> Option<Value> {
        match self {
            Self::Values(values) => values.get(position).cloned(),
            Self::Words(kind, words) => Some(kind.value(*words.get(position)?)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        (0..self.len()).map_while(|position| self.get(position))
    }

    /// How many bytes it would ask for to take `more` elements.
    #[inline]
    pub fn growth(&self, more: usize) -> usize {
        let (capacity, size) = match self {
            Self::Values(values) => (values.capacity(), size_of::<Value>()),
            Self::Words(_, words) => (words.capacity(), size_of::<i64>()),
        };
        if capacity - self.len() < more { self.len().max(more).saturating_mul(size) } else { 0 }
    }

    /// How many bytes it would ask for to keep its elements as values.
    pub fn size_as_values(&self) -> usize {
        if let Self::Words(_, words) = self { words.len() * size_of::<Value>() } else { 0 }
    }

    /// The same, if one of `newcomers` would make it.
    #[inline]
    pub fn widening(&self, newcomers: impl IntoIterator<Item = impl Borrow<Value>>) -> usize {
        let Self::Words(kind, _) = self else { return 0 };
        if newcomers.into_iter().all(|value| value.borrow().word_of(*kind).is_some()) {
            0
        } else {
            self.size_as_values()
        }
    }

    pub fn values_mut(&mut self) -> &mut Vec<Value> {
        if let Self::Words(..) = self {
            *self = Self::Values(self.iter().collect());
        }
        let Self::Values(values) = self else { unreachable!("it has just been widened") };
        values
    }

    pub fn into_values(mut self) -> Vec<Value> {
        std::mem::take(self.values_mut())
    }

    #[inline]
    pub fn set(&mut self, position: usize, value: Value) {
        match self {
            Self::Words(kind, words) if let Some(word) = value.word_of(*kind) => words[position] = word,
            _ => self.values_mut()[position] = value,
        }
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        match self {
            Self::Words(kind, words) if let Some(word) = value.word_of(*kind) => words.push(word),
            Self::Values(values) if !values.is_empty() => values.push(value),
            _ => self.push_reshaping(value, 4),
        }
    }

    /// An empty row takes the form that suits `value`, with room for `expected` elements.
    fn push_reshaping(&mut self, value: Value, expected: usize) {
        if self.len() > 0 {
            return self.values_mut().push(value);
        }
        *self = match value.word() {
            Some((kind, word)) => Self::Words(kind, starting_with(word, expected)),
            None => Self::Values(starting_with(value, expected)),
        };
    }

    /// Keeps only this part.
    pub fn keep(&mut self, part: Range<usize>) {
        fn keep<T>(all: &mut Vec<T>, part: Range<usize>) {
            all.truncate(part.end);
            all.drain(..part.start);
        }
        match self {
            Self::Values(values) => keep(values, part),
            Self::Words(_, words) => keep(words, part),
        }
    }

    pub fn slice(&self, part: Range<usize>) -> Self {
        match self {
            Self::Values(values) => values[part].iter().cloned().collect(),
            Self::Words(kind, words) => Self::Words(*kind, words[part].to_vec()),
        }
    }

    pub fn repeated(&self, times: usize) -> Self {
        match self {
            Self::Values(values) => Self::Values(values.iter().cycle().take(values.len() * times).cloned().collect()),
            Self::Words(kind, words) => Self::Words(*kind, words.repeat(times)),
        }
    }

    pub fn sort(&mut self) {
        match self {
            Self::Values(values) => values.sort(),
            Self::Words(_, words) => words.sort_unstable(),
        }
    }

    pub fn reverse(&mut self) {
        match self {
            Self::Values(values) => values.reverse(),
            Self::Words(_, words) => words.reverse(),
        }
    }

    /// The set of its elements.
    pub fn into_set(mut self) -> Value {
        self.sort();
        match &mut self {
            Self::Values(values) => values.dedup(),
            Self::Words(_, words) => words.dedup(),
        }
        Value::sorted_set(self.into_values())
    }

    pub(super) fn position(&self, wanted: &Value) -> Option<usize> {
        match self {
            Self::Values(values) => values.iter().position(|value| value == wanted),
            Self::Words(kind, words) => {
                let wanted = wanted.word_of(*kind)?;
                words.iter().position(|word| *word == wanted)
            }
        }
    }

    pub(super) fn compare(&self, other: &Self) -> std::cmp::Ordering {
        match (self, other) {
            (Self::Values(a), Self::Values(b)) => a.cmp(b),
            (Self::Words(own, a), Self::Words(kind, b)) if own == kind => a.cmp(b),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

fn starting_with<T>(first: T, capacity: usize) -> Vec<T> {
    let mut all = Vec::with_capacity(capacity);
    all.push(first);
    all
}

impl Extend<Value> for Row {
    fn extend<I: IntoIterator<Item = Value>>(&mut self, values: I) {
        let mut values = values.into_iter();
        if self.len() == 0
            && let Some(first) = values.next()
        {
            self.push_reshaping(first, values.size_hint().0 + 1);
        }
        for value in values {
            self.push(value);
        }
    }
}

impl FromIterator<Value> for Row {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut row = Self::default();
        row.extend(values);
        row
    }
}

impl From<Vec<Value>> for Row {
    fn from(values: Vec<Value>) -> Self {
        if values.first().and_then(Value::word).is_some() { values.into_iter().collect() } else { Self::Values(values) }
    }
}

impl From<Row> for Value {
    fn from(row: Row) -> Self {
        Self::List(super::List::Items(row.into()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn value() -> impl Strategy<Value = Value> {
        let edge = i64::from(i32::MAX);
        let coordinate = || prop::sample::select(vec![0, 1, -1, edge, edge + 1, -edge - 1, -edge - 2]);
        prop_oneof![
            8 => (coordinate(), coordinate()).prop_map(|(row, col)| Value::Cell(Point::new(row, col))),
            1 => any::<i64>().prop_map(Value::Int),
            1 => any::<char>().prop_map(|character| Value::Text(Text::One(character))),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_row_behaves_as_a_vector_does(mut values in prop::collection::vec(value(), 1..5), other in value()) {
            let mut row = Row::from(values.clone());
            prop_assert_eq!(row.position(&other), values.iter().position(|value| *value == other));
            row.sort();
            values.sort();
            prop_assert_eq!(Vec::from_iter(row.iter()), values.clone());
            row.set(0, other.clone());
            values[0] = other;
            prop_assert_eq!(row.into_values(), values);
        }
    }
}
