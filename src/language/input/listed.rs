//! Reads a board that is written as a bracketed list of rows.

use super::cursor::InputCursor;
use crate::diagnostic::{Code, Problem, Result, Span, shorten};
use crate::language::board::{Fragment, RowFormat, Rows, is_separator};
use crate::language::eval::Value;

/// Where the list is, or `None` if the board is not written as one.
pub(super) fn read_listed<'a: 'b, 'b>(cursor: &mut InputCursor<'a>, rows: &mut Rows<'b>) -> Result<Option<Span>> {
    let Some(mut list) = cursor.at_list().filter(|list| opens_rows(cursor, list, rows)) else { return Ok(None) };
    let start = list.position();
    let unclosed = |cursor: &InputCursor<'a>, at: usize| {
        Problem::at(Code::Input, cursor.between(at, at + 1).span, "this list is never closed").help("add its `]`")
    };
    let mut inside = list.take_list().ok_or_else(|| unclosed(cursor, start))?;
    while !inside.is_finished() {
        inside.skip(|c| is_separator(c) && !matches!(c, '[' | '{'));
        let row_start = inside.position();
        if !inside.rest().starts_with(['[', '{']) {
            let Some(row) = inside.word(|_| false) else { break };
            if rows.rules.numbers {
                rows.push_numbers(row)?
            } else {
                rows.push_characters(row)?
            }
            continue;
        }
        let mut row = inside.take_list().ok_or_else(|| unclosed(cursor, row_start))?;
        while let Some(word) = row.word(|_| false) {
            rows.tiles.push(tile(word, rows.rules.numbers)?);
        }
        rows.end_row(inside.between(row_start, inside.position()), RowFormat::Words)?;
    }
    let whole = list.between(start, list.position());
    // In a board that allows any tile, curly quotes would be read as tiles.
    if let Some(quote) = whole.text.find(['“', '”', '‘', '’']).filter(|_| rows.rules.allowed.is_none()) {
        return Err(whole.slice(&whole.text[quote..]).odd_character().unwrap_or_else(|| unclosed(cursor, start)));
    }
    *cursor = list;
    Ok(Some(whole.span))
}

fn tile(word: Fragment<'_>, numbers: bool) -> Result<i64> {
    if numbers {
        return word.int();
    }
    // As JSON writes it.
    if word.text == r"\\" {
        return Ok('\\' as i64);
    }
    Value::text(word.text).tile_code().ok_or_else(|| {
        let message = format!("expected one tile, found `{}`", shorten(word.text, 30));
        word.odd_character().unwrap_or(Problem::at(Code::Input, word.span, message))
    })
}

fn opens_rows(cursor: &InputCursor<'_>, list: &InputCursor<'_>, rows: &Rows<'_>) -> bool {
    let rules = rows.rules;
    let inside = list.rest()[1..].trim_start();
    let quoted = inside
        .trim_start_matches(|c: char| c == '[' || c == '{' || c.is_whitespace())
        .starts_with(['"', '\'', '“', '‘']);
    if rules.numbers {
        // One list of ints is a row, or all the tiles, and is read as lines are.
        return quoted || inside.starts_with(['[', '{']);
    }
    let may_be_tile = |c: char| rules.allowed.is_none() || rules.names(c);
    let passed = cursor.between(cursor.position(), list.position() + 1).text;
    quoted || !passed.chars().any(|c| !c.is_whitespace() && is_separator(c) && may_be_tile(c))
}
