//! Divides any text into comments, texts and words, whether or not it parses.

use std::ops::Range;

use super::brackets::{Lexeme, OpenBracket, Scanner};
use super::is_name_character;
use super::nesting::end_text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PartKind {
    Comment,
    /// With its quotes, but without the code between its braces.
    Text,
    RawBlock,
    /// A name, a keyword or an int.
    Word,
}

pub(crate) struct Part {
    pub kind: PartKind,
    pub range: Range<usize>,
}

/// In order. Only spaces, operators and brackets lie between them.
pub(crate) fn parts(text: &str) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    let mut scanner = Scanner::new(text);
    let mut was_in_text = false;
    while let Some((lexeme, range)) = scanner.next() {
        if let Lexeme::LineEnd = lexeme {
            end_text(&mut scanner);
        }
        let is_in_text = scanner.open.last().is_some_and(OpenBracket::is_quote);
        let kind = match lexeme {
            Lexeme::LineEnd => None,
            Lexeme::Comment => Some(PartKind::Comment),
            Lexeme::RawBlock { .. } => Some(PartKind::RawBlock),
            _ if was_in_text || is_in_text => Some(PartKind::Text),
            _ => text[range.clone()].starts_with(is_name_character).then_some(PartKind::Word),
        };
        was_in_text = is_in_text;
        match (kind, parts.last_mut()) {
            (Some(kind), Some(last)) if last.kind == kind && last.range.end == range.start => {
                last.range.end = range.end
            }
            (Some(kind), _) => parts.push(Part { kind, range }),
            (None, _) => {}
        }
    }
    parts
}
