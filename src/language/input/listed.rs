//! Reads a board that is written as a bracketed list of rows.

use super::cursor::InputCursor;
use super::pasted::RESOLVED_QUOTE;
use super::shape::InputToken;
use crate::diagnostic::{Code, Problem, Result, Span, shorten};
use crate::language::board::{Fragment, RowFormat, Rows, TileRules, is_separator};

/// Where the list is, and perhaps a warning. `None` if the board is not written as one.
pub(super) fn read_listed<'a: 'b, 'b>(
    cursor: &mut InputCursor<'a>,
    rows: &mut Rows<'b>,
) -> Result<Option<(Span, Option<Problem>)>> {
    let Some(mut list) = cursor.at_list().filter(|list| opens_rows(cursor, list, rows)) else { return Ok(None) };
    let start = list.position();
    let mut inside = list.take_list().ok_or_else(|| unclosed(cursor, start))?;
    let mut doubt = None;
    let mut is_literal = false;
    loop {
        inside.skip(|c| is_separator(c) && !matches!(c, '[' | '{'));
        if inside.rest().starts_with(['[', '{']) {
            is_literal = true;
            let nested = listed_row(&mut inside, rows)?;
            doubt = doubt.or(nested);
            continue;
        }
        let Some(row) = inside.word(|_| false) else { break };
        if inside.was_quoted(row) {
            is_literal = true;
        } else if let Some(problem) = row.abridgement().filter(|_| is_literal) {
            return Err(problem);
        }
        push_row(rows, row)?;
    }
    let whole = list.between(start, list.position());
    // In a board that allows any tile, curly quotes would be read as tiles.
    if let Some(quote) = whole.text.find(['“', '”', '‘', '’']).filter(|_| rows.rules.allowed.is_none()) {
        return Err(whole.slice(&whole.text[quote..]).odd_character().unwrap_or_else(|| unclosed(cursor, start)));
    }
    *cursor = list;
    Ok(Some((whole.span, doubt)))
}

fn unclosed(cursor: &InputCursor<'_>, at: usize) -> Problem {
    Problem::at(Code::Input, cursor.between(at, at + 1).span, "this list is never closed").help("add its `]`")
}

fn push_row<'a>(rows: &mut Rows<'a>, row: Fragment<'a>) -> Result<()> {
    if rows.rules.numbers { rows.push_numbers(row) } else { rows.push_characters(row) }
}

/// Reads a row that is a list. Gives a warning if it holds lists in turn.
fn listed_row<'a: 'b, 'b>(cursor: &mut InputCursor<'a>, rows: &mut Rows<'b>) -> Result<Option<Problem>> {
    let start = cursor.position();
    let mut row = cursor.take_list().ok_or_else(|| unclosed(cursor, start))?;
    let whole = cursor.between(start, cursor.position());
    let is_nested = row.at_list().is_some();
    let mut ahead = row.clone();
    if let Some(word) = ahead.word(|_| false)
        && !rows.rules.numbers
        && ahead.was_quoted(word)
        && ahead.is_finished()
        && word.text != r"\\"
        && word.tile_count() > 1
    {
        return rows.push_characters(word).map(|()| None);
    }
    while let Some(word) = row.word(|_| false) {
        rows.tiles.push(tile(word, rows.rules)?);
    }
    rows.end_row(whole, RowFormat::Words)?;
    Ok(is_nested.then(|| {
        Problem::at(
            Code::SuspectInput,
            whole.span,
            "these lists are read as one row: a board has two levels of brackets",
        )
        .help("remove a level, or read each layer as a grid, as in `repeat { layer: grid of int }`")
    }))
}

fn tile(word: Fragment<'_>, rules: &TileRules) -> Result<i64> {
    if rules.numbers {
        return rules.number(word);
    }
    // As JSON writes it.
    if word.text == r"\\" {
        return Ok('\\' as i64);
    }
    if word.tile_count() == 1 {
        return Ok(word.first() as i64);
    }
    let expected =
        || Problem::at(Code::Input, word.span, format!("expected one tile, found `{}`", shorten(word.text, 30)));
    Err(word
        .abridgement()
        .or_else(|| word.joined_characters())
        .or_else(|| word.odd_character())
        .unwrap_or_else(expected))
}

fn opens_rows(cursor: &InputCursor<'_>, list: &InputCursor<'_>, rows: &Rows<'_>) -> bool {
    let rules = rows.rules;
    let inside = list.rest()[1..].trim_start();
    let quoted = inside.trim_start_matches(|c: char| c == '[' || c == '{' || c.is_whitespace()).starts_with([
        '"',
        '\'',
        '“',
        '‘',
        RESOLVED_QUOTE,
    ]);
    if rules.numbers {
        // One list of ints is a row, or all the tiles, and is read as lines are.
        return quoted || inside.starts_with(['[', '{']);
    }
    let may_be_tile = |c: char| rules.allowed.is_none() || rules.names(c);
    let passed = cursor.between(cursor.position(), list.position() + 1).text;
    quoted
        || list.is_at_word_list()
        || !passed.chars().any(|c| !c.is_whitespace() && is_separator(c) && may_be_tile(c))
        || (!passed.contains(|c| is_separator(c) && !c.is_whitespace() && rules.names(c)) && is_table(list.clone()))
}

/// Whether this is a list of several lists, each of several single characters, with nothing after it on its line.
fn is_table(mut list: InputCursor<'_>) -> bool {
    let (mut depth, mut rows, mut tiles) = (0, 0, 0);
    loop {
        match (list.token(), depth) {
            (Some(InputToken::Open), 0 | 1) => depth += 1,
            (Some(InputToken::Word(word)), 2) if word.tile_count() == 1 => tiles += 1,
            (Some(InputToken::Close), 2) => {
                depth = 1;
                rows += 1;
            }
            (Some(InputToken::Close), 1) => break,
            _ => return false,
        }
    }
    rows > 1 && tiles >= 2 * rows && (list.is_at_blank() || list.rest().starts_with(','))
}
