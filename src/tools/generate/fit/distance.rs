//! How far a condition is from holding, which tells a search whether it is getting nearer.

use crate::diagnostic::Result;
use crate::language::board::IntervalSet;
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op};
use crate::language::eval::Evaluator;
use crate::language::value::{Fault, Outcome, Value};
use crate::platform::with_stack;

/// Worse than any value that is there.
pub(crate) const MISSING: f64 = 1e30;

/// 0 if `condition` holds, and else 1 or more.
pub(crate) fn distance(evaluator: &mut Evaluator<'_>, condition: &Expr) -> Result<f64> {
    match evaluator.condition(condition) {
        Ok(true) => Ok(0.0),
        Ok(false) => Ok(gap(evaluator, condition, true).unwrap_or(MISSING).max(1.0)),
        Err(Fault::Missing(_)) => Ok(MISSING),
        Err(Fault::Error(problem)) => Err(problem),
    }
}

/// How far `condition` is from being `wanted`.
fn gap(evaluator: &mut Evaluator<'_>, condition: &Expr, wanted: bool) -> Outcome<f64> {
    // A part that the condition itself never reached may have no value.
    let mut part = |expr: &Expr, wanted: bool| with_stack(|| gap(evaluator, expr, wanted)).unwrap_or(MISSING);
    Ok(match &condition.kind {
        ExprKind::And(a, b) | ExprKind::Or(a, b) => {
            let (a, b) = (part(a, wanted), part(b, wanted));
            if matches!(condition.kind, ExprKind::And(..)) == wanted { a + b } else { a.min(b) }
        }
        ExprKind::Apply(Op::Not, operands) => part(&operands[0], !wanted),
        ExprKind::Otherwise(first, second) => {
            gap(evaluator, first, wanted).or_else(|_| gap(evaluator, second, wanted).map(|gap| gap * MISSING))?
        }
        ExprKind::Let(bindings, body) => {
            for (slot, argument) in bindings {
                let value = evaluator.value(argument)?;
                evaluator.bind(*slot, value);
            }
            gap(evaluator, body, wanted)?
        }
        ExprKind::Gather(Gathering::All, clauses, element) if wanted => {
            let mut sum = 0.0;
            for_each_binding(evaluator, clauses, &mut |evaluator| {
                sum += gap(evaluator, element, true)?;
                Ok(())
            })?;
            sum
        }
        _ if evaluator.condition(condition)? == wanted => 0.0,
        ExprKind::Apply(
            op @ (Op::Equal | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual | Op::In),
            operands,
        ) => {
            let is_strict = matches!(op, Op::Less | Op::Greater) == wanted && !matches!(op, Op::Equal | Op::In);
            let apart = difference(&evaluator.value(&operands[0])?, &evaluator.value(&operands[1])?);
            (apart as f64 + f64::from(u8::from(is_strict))).max(1.0)
        }
        _ => 1.0,
    })
}

fn difference(left: &Value, right: &Value) -> u64 {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => a.abs_diff(*b),
        (Value::Cell(a), Value::Cell(b)) | (Value::Direction(a), Value::Direction(b)) => {
            a.row.abs_diff(b.row).saturating_add(a.col.abs_diff(b.col))
        }
        (Value::Direction(_), dirs) => dirs.items().map(|dir| difference(left, &dir)).min().unwrap_or(1),
        (Value::Int(a), ints) => IntervalSet::of(ints).nearest(*a).map_or(1, |b| a.abs_diff(b)),
        (Value::Big(_), _) => u64::MAX,
        _ => 1,
    }
}

/// Runs `visit` with the variables of a comprehension bound to each of their values.
pub(super) fn for_each_binding(
    evaluator: &mut Evaluator<'_>,
    clauses: &[Clause],
    visit: &mut dyn FnMut(&mut Evaluator<'_>) -> Outcome<()>,
) -> Outcome<()> {
    /// The condition itself may have stopped early in a range that is far too long to walk.
    const MOST_VALUES: usize = 1 << 20;
    match clauses.split_first() {
        None => visit(evaluator),
        Some((Clause::If(filter), rest)) if evaluator.condition(filter)? => for_each_binding(evaluator, rest, visit),
        Some((Clause::If(_), _)) => Ok(()),
        Some((Clause::For(slot, values), rest)) => {
            for value in evaluator.value(values)?.items().take(MOST_VALUES) {
                evaluator.instance.meter.poll(None)?;
                evaluator.bind(*slot, value);
                with_stack(|| for_each_binding(evaluator, rest, visit))?;
            }
            Ok(())
        }
    }
}
