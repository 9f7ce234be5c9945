//! Tiles as values.

use super::{List, Value};
use crate::diagnostic::is_selector;
use crate::language::board::{Board, IntervalSet};

impl Board {
    pub fn tile_value(&self, code: i64) -> Value {
        Value::tile(code, self.numbers)
    }
}

impl IntervalSet {
    /// An int, a collection of ints, or the codes of a text's characters without their selectors.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Int(code) => Self::only(*code),
            Value::List(List::Range(low, high)) => Self::range(*low, *high),
            Value::Text(text) => text.iter().filter(|c| !is_selector(**c)).map(|c| *c as i64).collect(),
            _ => value.items().filter_map(|item| item.tile_code()).collect(),
        }
    }
}
