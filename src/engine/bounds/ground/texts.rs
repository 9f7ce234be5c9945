//! Lists that are joined into a text, only to be compared with another.

use super::Run;
use super::symbol::{Flow, Symbol};
use crate::language::eval::Value;

impl Run<'_> {
    /// `None` unless the text can be split into its items again.
    pub(super) fn joined(&mut self, items: Vec<Symbol>, separator: Option<&Symbol>) -> Flow<Option<Symbol>> {
        let separator = separator.map(|own| self.force(own)).transpose()?.map_or(String::new(), |own| own.to_string());
        let stands_apart = |value: &Value| match (value.to_string(), separator.is_empty()) {
            (text, true) => text.chars().count() == 1,
            (text, false) => !text.is_empty() && !text.contains(|character| separator.contains(character)),
        };
        let can_be_split = items.iter().all(|item| match item {
            Symbol::Slot(slot) => self.parts.row_with(*slot).values.iter().all(stands_apart),
            _ => item.known().is_some_and(stands_apart),
        });
        self.steps += 16 * items.len() as u64;
        Ok(can_be_split.then(|| Symbol::Joined(items.into(), separator.into())))
    }

    pub(super) fn spells(&mut self, items: &[Symbol], separator: &str, text: &str) -> Flow<bool> {
        let words = if separator.is_empty() {
            Vec::from_iter(text.split_inclusive(|_| true))
        } else {
            Vec::from_iter(text.split(separator))
        };
        for (item, word) in items.iter().zip(&words) {
            if !self.satisfies(item, |value| value.to_string() == *word)? {
                return Ok(false);
            }
        }
        Ok(items.len() == words.len())
    }
}
