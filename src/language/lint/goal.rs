//! A goal that asks for a cell off the board.

use super::plain_value;
use crate::diagnostic::{Code, Problem};
use crate::language::board::Board;
use crate::language::check::{Expr, ExprKind, Gathering, Op, Program};
use crate::language::eval::{Evaluator, Instance, Value, extent_hint};

/// The tests in the goal and in each `to:` that must all hold, and with `alternatives`, those joined by `or` too.
pub(super) fn tests(program: &Program, alternatives: bool) -> Vec<&Expr> {
    let mut waiting: Vec<&Expr> = program.queries().into_iter().filter_map(|query| query.to.as_ref()).collect();
    waiting.extend(&program.goal);
    let mut tests = Vec::new();
    while let Some(expr) = waiting.pop() {
        match &expr.kind {
            ExprKind::And(a, b) => waiting.extend([&**b, a]),
            ExprKind::Or(a, b) if alternatives => waiting.extend([&**b, a]),
            ExprKind::Let(_, inner) | ExprKind::Gather(Gathering::All | Gathering::Any, _, inner) => {
                waiting.push(inner)
            }
            ExprKind::Apply(..) => tests.push(expr),
            _ => {}
        }
    }
    tests
}

pub(super) fn off_board(instance: &Instance, board: &Board, test: &Expr) -> Option<Problem> {
    let ExprKind::Apply(op, operands) = &test.kind else { return None };
    let [left, right] = &operands[..] else { return None };
    let stays = |expr: &Expr| stays_on_board(&instance.program, expr);
    let wanted = match op {
        Op::Equal | Op::In if stays(left) => right,
        Op::Equal | Op::In if stays(right) => left,
        Op::Covers | Op::On => left,
        _ => return line_off_board(instance, board, *op, [left, right]),
    };
    let value = plain_value(instance, wanted, true)?;
    let is_off = |cell: &Value| matches!(cell, Value::Cell(cell) if board.frame.index(*cell).is_none());
    let cell =
        if value.len() == 0 { value } else { value.item(0).filter(|_| value.items().all(|cell| is_off(&cell)))? };
    is_off(&cell).then(|| warning(wanted, cell.quoted(), extent_hint(board, &cell)))
}

/// For a test such as `me.row == 0`.
fn line_off_board(instance: &Instance, board: &Board, op: Op, operands: [&Expr; 2]) -> Option<Problem> {
    let (position, axis) = operands.iter().enumerate().find_map(|(position, operand)| match &operand.kind {
        ExprKind::Apply(axis @ (Op::Row | Op::Col), of) if stays_on_board(&instance.program, &of[0]) => {
            Some((position, *axis))
        }
        _ => None,
    })?;
    let wanted = plain_value(instance, operands[1 - position], true)?.int().ok()?;
    let (noun, size) = if axis == Op::Row { ("row", board.frame.rows) } else { ("column", board.frame.cols) };
    let first = board.frame.origin;
    let last = first + size as i64 - 1;
    let fails = |line: i64| {
        let mut values = [Value::Int(wanted), Value::Int(wanted)];
        values[position] = Value::Int(line);
        matches!(Evaluator::new(instance).apply(op, &values), Ok(Value::Bool(false)))
    };
    let help = || format!("its {noun}s run from {first} to {last}");
    let line = if op == Op::Equal { format!("{noun} {wanted}") } else { format!("every such {noun}") };
    (op != Op::In && [first, wanted.clamp(first, last), last].into_iter().all(fails))
        .then(|| warning(operands[1 - position], line, help()))
}

/// A piece, or a var that holds only cells of the board.
fn stays_on_board(program: &Program, expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Apply(Op::CellOf, _) => true,
        ExprKind::Var(var) => program.vars[var].values.is_none(),
        _ => false,
    }
}

fn warning(wanted: &Expr, place: String, help: String) -> Problem {
    Problem::at(Code::GoalOffBoard, wanted.span, format!("{place} is off the board, so no route ends there")).help(help)
}
