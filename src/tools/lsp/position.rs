//! Places in a text as the protocol counts them: lines, and UTF-16 units.

use lsp_types::{Position, Range};

use crate::diagnostic::line_start;

pub(super) fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

fn position(text: &str, offset: usize) -> Position {
    let offset = text.floor_char_boundary(offset);
    let start = line_start(text, offset);
    Position::new(text[..start].matches('\n').count() as u32, units(&text[start..offset]))
}

pub(super) fn range(text: &str, part: std::ops::Range<usize>) -> Range {
    Range::new(position(text, part.start), position(text, part.end))
}

/// A position past the end of a line or of the text is taken as that end.
pub(super) fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let mut units = 0;
    for (at, character) in text[start..].char_indices() {
        units += character.len_utf16();
        if character == '\n' || units > position.character as usize {
            return start + at;
        }
    }
    text.len()
}
