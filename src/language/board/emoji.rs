//! Symbols that take several code points, where a tile is one.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Fragment;
use crate::diagnostic::{Code, Problem, describe_char, is_selector};

const JOINER: char = '\u{200d}';

pub(super) fn is_flag_letter(c: char) -> bool {
    ('\u{1f1e6}'..='\u{1f1ff}').contains(&c)
}

/// Whether this can be a later part of a symbol.
pub(super) fn may_join(c: char) -> bool {
    let is_mark = c.width() == Some(0) && describe_char(c).is_none() && !is_selector(c);
    c >= '\u{300}' && (is_mark || c == JOINER || is_flag_letter(c) || ('\u{1f3fb}'..='\u{1f3ff}').contains(&c))
}

fn joins(before: char, c: char) -> bool {
    match c {
        _ if !may_join(c) => false,
        _ if is_flag_letter(c) => is_flag_letter(before),
        JOINER => !before.is_ascii(),
        _ => String::from_iter([before, c]).width() <= before.width().unwrap_or(0).max(2) && !before.is_whitespace(),
    }
}

impl<'a> Fragment<'a> {
    /// Each character, with any selectors that follow it.
    pub fn tiles(self) -> impl Iterator<Item = Self> {
        let mut rest = self.text;
        std::iter::from_fn(move || {
            let after = rest[rest.chars().next()?.len_utf8()..].trim_start_matches(is_selector);
            let tile = self.slice(&rest[..rest.len() - after.len()]);
            rest = after;
            Some(tile)
        })
    }

    pub fn tile_count(self) -> usize {
        if self.text.is_ascii() { self.text.len() } else { self.tiles().count() }
    }

    /// Refuses the first symbol that is made of several characters.
    pub fn joined_characters(self) -> Option<Problem> {
        if self.text.is_ascii() {
            return None;
        }
        let mut pairs = self.tiles().zip(self.tiles().skip(1));
        let (first, second) = pairs.find(|(before, next)| joins(before.first(), next.first()))?;
        let problem = Problem::at(Code::Tile, first.span.to(second.span), "this symbol is made of several characters");
        Some(problem.help("a tile is one character: use one with no skin tone, joiner or separate accent, and no flag"))
    }
}
