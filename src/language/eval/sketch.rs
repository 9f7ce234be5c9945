//! A plain drawing of a state, for error reports.

use unicode_width::UnicodeWidthStr;

use super::{Evaluator, Instance, Schema, State, Value};
use crate::diagnostic::{Problem, shorten};
use crate::language::board::{Board, Frame, Side};

/// The most rows and columns that are drawn.
const WINDOW: (usize, usize) = (15, 30);
const MARKS: [char; 6] = ['●', '■', '▲', '◆', '★', '✚'];

/// Says that `problem` happened at `place`, in the state that `sketch` draws. A limit has nothing to do with the state,
/// and the error of an inner query already has its own.
pub(crate) fn with_state(problem: Problem, place: &str, sketch: impl FnOnce() -> String) -> Problem {
    if problem.code.is_limit() || problem.note.is_some() {
        return problem;
    }
    let sketch = sketch();
    if sketch.is_empty() { problem } else { problem.note(format!("It happened {place}\n{sketch}")) }
}

pub(crate) fn sketch(instance: &Instance, schema: &Schema, state: State) -> String {
    let program = &instance.program;
    let mut evaluator = Evaluator::with_schema(instance, schema);
    evaluator.state = state;
    let mut lines = Vec::new();
    if let Ok(board) = instance.board() {
        lines = draw(&evaluator, board);
        for (index, group) in program.groups.iter().enumerate() {
            let cells =
                evaluator.members(&Value::Group(index)).into_iter().filter_map(|piece| evaluator.position(piece));
            let cells: Vec<String> = cells.take(9).map(|cell| Value::Cell(board.frame.point(cell)).quoted()).collect();
            let place =
                if cells.is_empty() { "removed".to_owned() } else { format!("at {}", shorten(&cells.join(", "), 64)) };
            lines.push(format!("{} {} {place}", MARKS[index % MARKS.len()], group.name.text));
        }
    }
    let budgets = program.budgets.iter().zip(&evaluator.state.budgets).zip(&schema.caps);
    lines.extend(budgets.map(|((budget, left), cap)| format!("{} = {left} of {cap}", budget.name.text)));
    lines.extend(
        program
            .vars
            .iter()
            .zip(&evaluator.state.vars)
            .map(|(var, value)| format!("{} = {}", var.name.text, shorten(&value.quoted(), 64))),
    );
    lines.iter().map(|line| format!("  {}", line.trim_end())).collect::<Vec<String>>().join("\n")
}

/// The part of the board around the first piece.
fn draw(evaluator: &Evaluator<'_>, board: &Board) -> Vec<String> {
    let Frame { rows, cols, .. } = board.frame;
    let pieces = || 0..evaluator.state.pieces.len();
    let centre = pieces().find_map(|piece| evaluator.position(piece)).unwrap_or(0);
    let around = |centre: usize, size: usize, most: usize| {
        let first = centre.saturating_sub(most / 2).min(size.saturating_sub(most));
        first..size.min(first + most)
    };
    let (shown_rows, shown_cols) = (around(centre / cols, rows, WINDOW.0), around(centre % cols, cols, WINDOW.1));
    let glyph = |index: usize| match pieces().find(|piece| evaluator.covered(board, *piece).any(|cell| cell == index)) {
        Some(piece) => MARKS[evaluator.schema.pieces[piece].group % MARKS.len()].to_string(),
        None => board.tile_value(evaluator.tile(board, index)).to_string(),
    };
    let indices = |row: usize| shown_cols.clone().map(move |col| row * cols + col);
    let width = shown_rows.clone().flat_map(indices).map(|index| glyph(index).width()).max().unwrap_or(1);
    let mut lines = Vec::new();
    for row in shown_rows.clone() {
        let side = |index: usize| if board.fences.get(index, Side::Right) { '|' } else { ' ' };
        lines.push(
            indices(row)
                .map(|index| format!("{}{}{}", " ".repeat(width - glyph(index).width()), glyph(index), side(index)))
                .collect(),
        );
        if !board.fences.is_empty() && row + 1 < rows {
            lines.push(
                indices(row)
                    .map(|index| if board.fences.get(index, Side::Down) { "-" } else { " " }.repeat(width) + " ")
                    .collect(),
            );
        }
    }
    if shown_rows.len() * shown_cols.len() < rows * cols {
        let corner = Value::Cell(board.frame.point(shown_rows.start * cols + shown_cols.start)).quoted();
        lines.push(format!("(a part of the board, from {corner})"));
    }
    lines
}
