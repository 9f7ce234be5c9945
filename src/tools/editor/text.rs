//! The words of a text.

use std::ops::Range;

use crate::language::syntax::is_name_character;

/// The word that `offset` is in or touches. It may be empty.
pub(super) fn word_at(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.split_at(offset);
    let rest = after.len() - after.trim_start_matches(is_name_character).len();
    before.trim_end_matches(is_name_character).len()..offset + rest
}
