//! Finds the part of a condition that decides it, looking inside `fn`s and loops.

use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op, Statement, StatementKind};
use crate::language::eval::{Evaluator, Outcome};
use crate::platform::with_stack;

/// The innermost part of `condition` that alone makes it come out as `is`, and what that part is. Its locals are left
/// bound.
pub(super) fn culprit<'e>(
    evaluator: &mut Evaluator<'_>,
    mut condition: &'e Expr,
    mut is: bool,
) -> Outcome<(&'e Expr, bool)> {
    loop {
        condition = match (&condition.kind, is) {
            (ExprKind::Apply(Op::Not, operands), _) => {
                is = !is;
                &operands[0]
            }
            (ExprKind::And(first, second), false) | (ExprKind::Or(first, second), true) => {
                if evaluator.condition(first)? == is { first } else { second }
            }
            (ExprKind::If(test, yes, no), _) => {
                if evaluator.condition(test)? {
                    yes
                } else {
                    no
                }
            }
            (ExprKind::Otherwise(first, second), _) => {
                if evaluator.condition(first).is_ok() {
                    first
                } else {
                    second
                }
            }
            (ExprKind::Let(bindings, body), _) => {
                for (slot, argument) in bindings {
                    let value = evaluator.value(argument)?;
                    evaluator.bind(*slot, value);
                }
                body
            }
            (ExprKind::Body(statements), _)
                if let Some((before, result)) = final_return(statements)
                    && before.iter().all(|statement| returns(statement).is_empty()) =>
            {
                for statement in before {
                    evaluator.statement(statement)?;
                }
                result
            }
            (ExprKind::Gather(Gathering::All, clauses, element), false)
            | (ExprKind::Gather(Gathering::Any, clauses, element), true) => {
                each_binding(evaluator, clauses, &mut |evaluator| Ok(evaluator.condition(element)? != is))?;
                element
            }
            _ => return Ok((condition, is)),
        };
    }
}

/// Binds the variables of `clauses` in every way, until `visit` gives false. So does this then, and leaves them bound.
pub(super) fn each_binding(
    evaluator: &mut Evaluator<'_>,
    clauses: &[Clause],
    visit: &mut dyn FnMut(&mut Evaluator<'_>) -> Outcome<bool>,
) -> Outcome<bool> {
    match clauses.split_first() {
        None => visit(evaluator),
        Some((Clause::If(test), rest)) => Ok(!evaluator.condition(test)? || each_binding(evaluator, rest, visit)?),
        Some((Clause::For(slot, values), rest)) => {
            let collection = evaluator.value(values)?;
            for item in evaluator.items_of(collection) {
                evaluator.count_rounds(1, values.span)?;
                evaluator.bind(*slot, item);
                if !with_stack(|| each_binding(evaluator, rest, visit))? {
                    return Ok(false);
                }
            }
            Ok(true)
        }
    }
}

/// The statements of a `fn` before its last `return`, and what that gives.
pub(super) fn final_return(statements: &[Statement]) -> Option<(&[Statement], &Expr)> {
    match statements.split_last()? {
        (Statement { kind: StatementKind::Return(result), .. }, before) => Some((before, result)),
        _ => None,
    }
}

/// What each `return` in a statement gives.
pub(super) fn returns(statement: &Statement) -> Vec<&Expr> {
    let mut results = Vec::new();
    statement.walk(&mut |inner| {
        if let StatementKind::Return(result) = &inner.kind {
            results.push(result);
        }
    });
    results
}
