//! The boards that a spec itself declares.

use super::{Board, Evaluator, Frame, Instance, Line, Rows, TileRules, TileSet, Tiles, read_fenced};
use crate::diagnostic::Result;
use crate::language::check::{Expr, program};
use crate::language::syntax::ast::{BoardFormat, Literal};

pub(super) fn drawn_board(
    instance: &Instance,
    format: BoardFormat,
    drawing: &Literal,
    clauses: &program::TileRules,
) -> Result<Board> {
    let rules = TileRules::new(instance, clauses)?;
    let span = |number: usize| drawing.lines.get(number).copied().unwrap_or(drawing.span);
    let mut lines: Vec<Line<'_>> =
        drawing.text.split('\n').enumerate().map(|(number, text)| Line { text, span: span(number) }).collect();
    if !rules.names(' ') {
        lines.iter_mut().for_each(|line| *line = line.slice(line.text.trim_end_matches([' ', '\t'])));
    }
    // With `pad`, an empty line is a row like any other.
    if rules.pad.is_none() {
        lines.truncate(lines.iter().rposition(|line| !line.text.is_empty()).map_or(0, |last| last + 1));
        lines.drain(..lines.iter().take_while(|line| line.text.is_empty()).count());
    }
    let mut rows = Rows::new(&rules);
    match format {
        BoardFormat::Fenced => return read_fenced(instance, &lines, &rules, drawing.span),
        BoardFormat::Characters => lines.into_iter().try_for_each(|line| rows.push_characters(line))?,
        BoardFormat::Numbers => lines.into_iter().try_for_each(|line| rows.push_numbers(line))?,
    }
    rows.finish(instance, None, drawing.span)
}

pub(super) fn blank_board(
    instance: &Instance,
    rows: &Expr,
    cols: &Expr,
    clauses: &program::TileRules,
) -> Result<Board> {
    let rules = TileRules::new(instance, clauses)?;
    let mut evaluator = Evaluator::new(instance);
    let (rows, cols) = Frame::check_size(evaluator.int(rows)?, evaluator.int(cols)?, rows.span.to(cols.span))?;
    // A board may have twice as many cells as a collection has elements.
    instance.make_room::<[u8; 2]>(rows * cols / 2)?;
    let allowed = rules.allowed.unwrap_or(rules.named).union(&TileSet::from_iter(['.' as i64]));
    Ok(Board {
        frame: instance.frame(rows, cols),
        tiles: Tiles::Bytes(vec![b'.'; rows * cols]),
        numbers: false,
        fences: Vec::new(),
        allowed,
    })
}
