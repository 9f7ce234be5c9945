//! Tiles as values.

use super::{List, Value};
use crate::language::board::{Board, IntervalSet};

impl Board {
    pub fn tile_value(&self, code: i64) -> Value {
        Value::tile(code, self.numbers)
    }
}

impl IntervalSet {
    /// An int, a collection of ints, or the codes of a text's characters.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Int(code) => Self::only(*code),
            Value::List(List::Range(low, high)) => Self::range(*low, *high),
            _ => value.items().filter_map(|item| item.tile_code()).collect(),
        }
    }
}
