//! `+ - * / %` on every type that has them.

use super::{Evaluator, Fault, Outcome, Set, Value};
use crate::diagnostic::{Code, Problem};
use crate::language::board::Point;
use crate::language::check::Op;
use crate::language::value::Row;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

pub(super) fn checked<T>(result: Option<T>) -> Outcome<T> {
    result.ok_or_else(Fault::overflow)
}

/// The commonest operations, with a bool as 0 or 1. `None` for any other, and for an error.
#[inline(always)]
pub(super) fn on_ints(op: Op, a: i64, b: i64) -> Option<i64> {
    match op {
        Op::Add => exactly(Arithmetic::Add, a, b),
        Op::Subtract => exactly(Arithmetic::Subtract, a, b),
        Op::Multiply => exactly(Arithmetic::Multiply, a, b),
        Op::Divide => exactly(Arithmetic::Divide, a, b),
        Op::Remainder => exactly(Arithmetic::Remainder, a, b),
        Op::Equal => Some((a == b).into()),
        Op::Less => Some((a < b).into()),
        Op::LessEqual => Some((a <= b).into()),
        Op::Greater => Some((a > b).into()),
        Op::GreaterEqual => Some((a >= b).into()),
        _ => None,
    }
}

#[inline(always)]
fn exactly(op: Arithmetic, a: i64, b: i64) -> Option<i64> {
    let inexact_and_negative = || (a < 0) != (b < 0) && a.wrapping_rem(b) != 0;
    match op {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(inexact_and_negative())),
        Arithmetic::Remainder => (b != 0).then(|| a.wrapping_rem(b) + if inexact_and_negative() { b } else { 0 }),
    }
}

fn ints(op: Arithmetic, a: i64, b: i64) -> Outcome<i64> {
    if b == 0 && matches!(op, Arithmetic::Divide | Arithmetic::Remainder) {
        return Err(Problem::new(Code::Arithmetic, "this divides by zero").help("test the divisor first").into());
    }
    checked(exactly(op, a, b))
}

pub(super) fn gcd(a: i64, b: i64) -> u64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

pub(super) fn lcm(a: i64, b: i64) -> Option<u64> {
    (a.unsigned_abs() / gcd(a, b).max(1)).checked_mul(b.unsigned_abs())
}

pub(super) fn power(base: i64, exponent: i64) -> Outcome<i64> {
    if exponent < 0 {
        let problem = Problem::new(Code::Negative, format!("`pow` cannot take the exponent {exponent}"));
        return Err(problem.help("there are no fractions: it must be 0 or more").into());
    }
    // From 64 on, only 0, 1 and -1 have a power that fits, and it repeats.
    checked(base.checked_pow(exponent.min(64 + exponent % 2) as u32))
}

impl Evaluator<'_> {
    pub(super) fn arithmetic(&self, op: Arithmetic, left: &Value, right: &Value) -> Outcome<Value> {
        let offset = |a: &Point, b: &Point| {
            checked(a.combine(*b, if op == Arithmetic::Add { i64::checked_add } else { i64::checked_sub }))
        };
        Ok(match (left, right) {
            (Value::Int(a), Value::Int(b)) => Value::Int(ints(op, *a, *b)?),
            (Value::Cell(a), Value::Direction(b)) if self.instance.program.wrap => {
                Value::Cell(self.instance.board()?.frame.wrapped(offset(a, b)?))
            }
            (Value::Cell(a), Value::Direction(b)) => Value::Cell(offset(a, b)?),
            (Value::Cell(a), Value::Cell(b)) | (Value::Direction(a), Value::Direction(b)) => {
                Value::Direction(offset(a, b)?)
            }
            (Value::Direction(d), n) | (n, Value::Direction(d)) if op == Arithmetic::Multiply => {
                Value::Direction(checked(d.combine(Point::new(n.int()?, n.int()?), i64::checked_mul))?)
            }
            (Value::Set(own), _) => {
                self.instance.meter.reserve((own.stored_len() + right.stored_len()) * size_of::<Value>())?;
                change_set(op, own, right).within_limits()?
            }
            (Value::Text(_) | Value::List(_), Value::Int(times)) if op == Arithmetic::Multiply => {
                self.repeated(left, *times)?
            }
            (Value::Text(a), Value::Text(b)) => {
                self.instance.make_room::<char>(a.len() + b.len())?;
                Value::Text(a.iter().chain(&b[..]).copied().collect())
            }
            (Value::List(_), Value::List(_)) => {
                self.instance.make_room::<Value>(left.len().saturating_add(right.len()))?;
                Value::from(Row::from_iter(left.items().chain(right.items()))).within_limits()?
            }
            (Value::Big(_), _) | (_, Value::Big(_)) => return Err(Fault::overflow()),
            _ => return Err(Fault::wrong_type()),
        })
    }
}

fn change_set(op: Arithmetic, own: &Set, other: &Value) -> Value {
    let others = if let Value::Set(others) = other { others } else { &Set::Sorted(vec![other.clone()]) };
    Value::Set(if op == Arithmetic::Subtract { own.difference(others) } else { own.union(others) }.into())
}
