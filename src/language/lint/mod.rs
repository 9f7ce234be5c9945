//! Looks at the board for what the checker cannot see: errors that need no input, and warnings for what would
//! silently give "no route".

mod goal;
mod tiles;

use std::sync::Arc;

use itertools::Itertools;

use crate::diagnostic::{Code, Problem, Result};
use crate::language::board::IntervalSet;
use crate::language::check::program::{Board, BoardSource, InputKind};
use crate::language::check::{Expr, ExprKind, MOST_REPORTS, Program};
use crate::language::eval::{DeclaredStarts, Evaluator, Instance, Value};
use crate::meter::{Limits, Meter};
use tiles::TileUses;

/// The loop rounds and elements that loading may spend on one expression. What needs more waits for the run.
const EFFORT: u64 = 1 << 18;
/// The most parts, those of its constants included, of an expression that is worked out only for a warning.
const MOST_PARTS: usize = 300;

/// The first error that no input could mend, or else the warnings that hold for every input.
pub(crate) fn without_input(program: &Arc<Program>) -> Result<Vec<Problem>> {
    let mut instance = Instance::new(program.clone(), 1, Meter::start(Limits::default()));
    instance.most_rounds = EFFORT;
    let board = if program.board.is_some() { certain(instance.board())? } else { None };
    if board.is_some() {
        certain(instance.walls())?;
    }
    // Start states multiply, so several of them are left to the run.
    if !program.groups.iter().any(|group| group.any_of) && !program.vars.iter().any(|var| var.any_of) {
        certain(DeclaredStarts::new(&instance).and_then(|starts| starts.for_each(|_| Ok(()))))?;
    }
    let mut warnings = Vec::from_iter(instance.drawing_doubt());
    if let Some(allowed) = board.map(|board| board.allowed.clone()).or_else(|| tiles_of_any_input(&instance)) {
        warnings.extend(TileUses::new(&instance).never_shown(&allowed));
    }
    if let Some(board) = board {
        warnings
            .extend(goal::tests(program, true).into_iter().filter_map(|test| goal::off_board(&instance, board, test)));
    }
    warnings.sort_by_key(Problem::span);
    warnings.dedup_by_key(|warning| warning.span());
    warnings.truncate(MOST_REPORTS);
    Ok(warnings)
}

/// The warnings that the cases of one input give, each for the first case that has it, with that case's position.
/// `doubts` are what the reader noticed.
pub(crate) fn with_input<'a>(
    instances: impl Iterator<Item = Arc<Instance>>,
    doubts: impl Iterator<Item = (usize, &'a Problem)>,
) -> Vec<(usize, Problem)> {
    let mut instances = instances.peekable();
    let Some(first) = &instances.peek().cloned() else { return Vec::new() };
    let program = &first.program;
    let is_read = matches!(program.board, Some(Board { source: BoardSource::Input, .. }));
    let tile_uses = (is_read && tiles_of_any_input(first).is_none()).then(|| TileUses::new(first));
    let tests = goal::tests(program, false);
    // Those with the same remedy are of one kind.
    let mut warnings: Vec<(usize, Problem)> =
        doubts.unique_by(|(_, doubt)| &doubt.help).map(|(position, doubt)| (position, doubt.clone())).collect();
    // A board that is not read is built for each case, and those of all the cases should not be held at once.
    for (position, instance) in instances.enumerate().take(if is_read { usize::MAX } else { 1 }) {
        let Ok(board) = instance.board() else { break };
        let mut found: Vec<Problem> = tests.iter().filter_map(|test| goal::off_board(&instance, board, test)).collect();
        if let Some(uses) = &tile_uses {
            found.extend(uses.not_in_input(&board.allowed));
        }
        for warning in found {
            if warnings.len() < MOST_REPORTS && warnings.iter().all(|(_, earlier)| earlier.span() != warning.span()) {
                warnings.push((position, warning));
            }
        }
    }
    warnings
}

/// `None` for what needs the input, a query or more effort.
fn certain<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(problem) if problem.code == Code::Misplaced || problem.code.is_exhaustion() => Ok(None),
        _ => outcome.map(Some),
    }
}

/// What the `of` of a board in the `input` block allows.
fn tiles_of_any_input(instance: &Instance) -> Option<IntervalSet> {
    let clauses = instance.program.input.as_ref()?.lines.iter().flatten().find_map(|item| match &item.kind {
        InputKind::Grid { input: None, tiles, .. } => Some(tiles),
        _ => None,
    })?;
    instance.tile_rules(clauses).ok()?.allowed
}

/// The value of an expression that reads no state and takes no time. Unless `inputs`, it reads no input either.
fn plain_value(instance: &Instance, expr: &Expr, inputs: bool) -> Option<Value> {
    let mut waiting = vec![expr];
    for _ in 0..MOST_PARTS {
        let Some(part) = waiting.pop() else { return Evaluator::new(instance).value(expr).ok() };
        match &part.kind {
            ExprKind::Int(_) | ExprKind::Text(_) => {}
            ExprKind::Input(_) if inputs => {}
            ExprKind::Constant(constant) => waiting.push(&instance.program.constants[*constant].value),
            ExprKind::Apply(op, operands) if op.is_trivial() && (inputs || !op.needs_board()) => {
                waiting.extend(operands)
            }
            _ => return None,
        }
    }
    None
}
