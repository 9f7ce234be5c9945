//! Reads a board that is written as a bracketed list of rows.

use super::cursor::Cursor;
use crate::diagnostic::{Code, Problem, Result, Span, shorten};
use crate::language::board::{RowFormat, Rows, is_separator};
use crate::language::eval::Value;

/// Where the list is, or `None` if the board is not written as one.
pub(super) fn read_listed<'a: 'b, 'b>(cursor: &mut Cursor<'a>, rows: &mut Rows<'b>) -> Result<Option<Span>> {
    let Some(mut list) = cursor.at_list().filter(|list| opens_rows(cursor, list, rows)) else { return Ok(None) };
    let start = list.position();
    let unclosed = |cursor: &Cursor<'a>, at: usize| {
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
            let not_a_tile = || {
                let problem = Problem::at(
                    Code::Input,
                    word.span,
                    format!("expected one tile, found `{}`", shorten(word.text, 30)),
                );
                word.odd_character().unwrap_or(problem)
            };
            let tile = if rows.rules.numbers {
                word.int()?
            } else if word.text == r"\\" {
                // As JSON writes it.
                '\\' as i64
            } else {
                Value::text(word.text).tile_code().ok_or_else(not_a_tile)?
            };
            rows.tiles.push(tile);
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

fn opens_rows(cursor: &Cursor<'_>, list: &Cursor<'_>, rows: &Rows<'_>) -> bool {
    let rules = rows.rules;
    let inside = list.rest()[1..].trim_start();
    let quoted = inside
        .trim_start_matches(|c: char| c == '[' || c == '{' || c.is_whitespace())
        .starts_with(['"', '\'', '“', '‘']);
    let may_be_tile = |c: char| !rules.numbers && (rules.allowed.is_none() || rules.names(c));
    let passed = cursor.between(cursor.position(), list.position() + 1).text;
    match () {
        // One list of ints is a row, or all the tiles, and is read as lines are.
        () if rules.numbers => quoted || inside.starts_with(['[', '{']),
        () => quoted || !passed.chars().any(|c| !c.is_whitespace() && is_separator(c) && may_be_tile(c)),
    }
}
