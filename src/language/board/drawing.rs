//! Reads a board that is drawn in the spec itself.

use super::{Board, Coordinates, Fragment, Rows, TileRules, read_fenced};
use crate::diagnostic::{Problem, Result};
use crate::language::syntax::ast::{BoardFormat, Literal};
use crate::meter::Meter;

/// The board, and a warning if the drawing may mean another.
pub(crate) fn read_drawing(
    drawing: &Literal,
    format: BoardFormat,
    rules: &TileRules,
    coordinates: Coordinates,
    meter: &Meter,
) -> Result<(Board, Option<Problem>)> {
    let lines = lines(drawing, rules);
    let push_row = match format {
        BoardFormat::Fenced => return read_fenced(&lines, drawing.span, rules, coordinates, meter),
        BoardFormat::Characters => Rows::push_characters,
        BoardFormat::Numbers => Rows::push_numbers,
    };
    let mut rows = Rows::new(rules, coordinates);
    for line in lines {
        push_row(&mut rows, line)?;
    }
    Ok((rows.finish(None, drawing.span, meter)?, None))
}

/// Without the spaces and empty lines around the board, where those are not part of it.
fn lines<'a>(drawing: &'a Literal, rules: &TileRules) -> Vec<Fragment<'a>> {
    let mut lines = Vec::new();
    for (number, text) in drawing.text.split('\n').enumerate() {
        let line = Fragment { text, span: drawing.lines.get(number).copied().unwrap_or(drawing.span) };
        lines.push(if rules.names(' ') { line } else { line.slice(text.trim_end_matches([' ', '\t'])) });
    }
    // With `pad`, an empty line is a row like any other.
    if rules.pad.is_none() {
        lines.truncate(lines.iter().rposition(|line| !line.text.is_empty()).map_or(0, |last| last + 1));
        lines.drain(..lines.iter().take_while(|line| line.text.is_empty()).count());
    }
    lines
}
