//! The operations that build lists and maps from others.

use itertools::Itertools;

use super::operation::checked_index;
use super::{Evaluator, Fault, List, Map, Outcome, Value};
use crate::language::value::Row;

impl Evaluator<'_> {
    /// `whole[first..last]`.
    pub(super) fn slice(&self, whole: &Value, first: &Value, last: &Value) -> Outcome<Value> {
        let (low, high) = (first.int()?, last.int()?);
        if let Value::Map(_) = whole {
            return super::operation::index(whole, &Value::List(List::Range(low, high)));
        }
        let part = sliced_part(whole, first, last)?;
        if !matches!(whole, Value::List(List::Range(..))) {
            self.instance.make_room::<Value>(part.len())?;
        }
        Ok(match whole {
            Value::Text(text) => Value::Text(text[part].iter().copied().collect()),
            Value::List(List::Items(items)) => items.slice(part).into(),
            Value::List(List::Range(..)) if low > high => Value::list(Vec::new()),
            Value::List(List::Range(start, _)) => Value::List(List::Range(start + low, start + high)),
            _ => return Err(Fault::wrong_type()),
        })
    }

    /// `sequence * times`.
    pub(super) fn repeated(&self, sequence: &Value, times: i64) -> Outcome<Value> {
        let times = if sequence.len() == 0 { 0 } else { usize::try_from(times.max(0)).unwrap_or(usize::MAX) };
        let length = sequence.len().saturating_mul(times);
        if let Value::Text(text) = sequence {
            self.instance.make_room::<[char; 2]>(length)?;
            return Ok(Value::Text(text.repeat(times).into_iter().collect()));
        }
        self.instance.make_room::<Value>(length)?;
        let once: Row = if times == 0 { Row::default() } else { sequence.items().collect() };
        Ok(Value::from(once.repeated(times)).within_limits()?)
    }

    pub(super) fn groups(&self, pairs: &Value) -> Outcome<Value> {
        self.instance.make_room::<[Value; 4]>(pairs.len())?;
        let mut pairs = pairs.items().map(|pair| pair.pair()).collect::<Outcome<Vec<(Value, Value)>>>()?;
        // It is stable, so the second parts keep their order.
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        let entry = |same: &[(Value, Value)]| {
            (same[0].0.clone(), Value::list(same.iter().map(|(_, value)| value.clone()).collect()))
        };
        Ok(Value::Map(Map::Entries(pairs.chunk_by(|a, b| a.0 == b.0).map(entry).collect()).into()))
    }

    pub(super) fn permutations(&self, collection: &Value) -> Outcome<Value> {
        let length = collection.len();
        let count = (1..=length).try_fold(1, usize::checked_mul);
        self.make_room_for_lists(count, length)?;
        Ok(Value::list(collection.items().permutations(length).map(Value::list).collect()).within_limits()?)
    }

    pub(super) fn combinations(&self, collection: &Value, chosen: i64) -> Outcome<Value> {
        let length = collection.len();
        let Some(chosen) = usize::try_from(chosen).ok().filter(|chosen| *chosen <= length) else {
            return Ok(Value::list(Vec::new()));
        };
        let mut factors = 0..chosen.min(length - chosen);
        let count = factors.try_fold(1, |count: usize, taken| Some(count.checked_mul(length - taken)? / (taken + 1)));
        self.make_room_for_lists(count, chosen)?;
        Ok(Value::list(collection.items().combinations(chosen).map(Value::list).collect()).within_limits()?)
    }

    /// `count` is `None` if it overflows.
    fn make_room_for_lists(&self, count: Option<usize>, length: usize) -> Outcome<()> {
        let elements = count.unwrap_or(usize::MAX).saturating_mul(length.max(1));
        Ok(self.instance.make_room::<[Value; 2]>(elements)?)
    }
}

/// The positions that `whole[first..last]` takes.
pub(super) fn sliced_part(whole: &Value, first: &Value, last: &Value) -> Outcome<std::ops::Range<usize>> {
    Ok(if first.int()? > last.int()? { 0..0 } else { checked_index(whole, first)?..checked_index(whole, last)? + 1 })
}

pub(super) fn map_of_pairs(pairs: &[Value]) -> Outcome<Value> {
    Ok(Value::Map(Map::of(pairs.iter().map(Value::pair).collect::<Outcome<_>>()?)?.into()).within_limits()?)
}
