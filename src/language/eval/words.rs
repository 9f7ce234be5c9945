//! Works out ints and bools as plain words, which saves making and dropping a `Value` at each step.

use super::arithmetic::on_ints;
use super::{Evaluator, Fault, List, Outcome, Value};
use crate::language::check::{Expr, ExprKind, Op, Slot, Type};
use crate::language::value::{Row, WordKind};

impl Evaluator<'_> {
    #[inline]
    pub fn condition(&mut self, expr: &Expr) -> Outcome<bool> {
        match self.word(expr) {
            Some(word) if matches!(expr.ty, Type::Bool) => Ok(word != 0),
            word => self.boxed(expr, word)?.bool().map_err(|fault| fault.or_at(expr.span)),
        }
    }

    pub fn int(&mut self, expr: &Expr) -> Outcome<i64> {
        self.value(expr)?.int().map_err(|fault| fault.or_at(expr.span))
    }

    /// The outcome of `expr`, given what `word` has just made of it.
    #[inline]
    pub(super) fn boxed(&mut self, expr: &Expr, word: Option<i64>) -> Outcome<Value> {
        match word {
            Some(word) if matches!(expr.ty, Type::Bool) => Ok(Value::Bool(word != 0)),
            Some(word) => Ok(Value::Int(word)),
            None => self.unusual.take().unwrap_or_else(|| Err(Fault::wrong_type())),
        }
    }

    /// An int, or a bool as 0 or 1, as the type of `expr` says. Any other outcome is left in `unusual`.
    #[inline(always)]
    pub(super) fn word(&mut self, expr: &Expr) -> Option<i64> {
        match (&expr.kind, &expr.ty) {
            (ExprKind::Int(int), _) => Some(*int),
            (ExprKind::Local(slot), Type::Int) if let Value::Int(int) = self.locals[*slot] => Some(int),
            _ => self.compound_word(expr),
        }
    }

    fn compound_word(&mut self, expr: &Expr) -> Option<i64> {
        self.nested(|this| match (&expr.kind, &expr.ty) {
            (ExprKind::Apply(op, operands), Type::Int | Type::Bool) => this.operation_word(expr, *op, operands),
            (ExprKind::And(first, second), _) => this.short_circuit(first, second, false),
            (ExprKind::Or(first, second), _) => this.short_circuit(first, second, true),
            (ExprKind::Let(bindings, body), Type::Int) if matches!(body.ty, Type::Int) => {
                this.call_word(bindings, body)
            }
            (_, Type::Int) if let Some(Value::Int(int)) = this.at_hand(expr) => Some(*int),
            _ => this.by_value(expr),
        })
    }

    #[inline(always)]
    fn operation_word(&mut self, expr: &Expr, op: Op, operands: &[Expr]) -> Option<i64> {
        match (op, operands) {
            (Op::Index, [list, position]) if matches!((&expr.ty, &position.ty), (Type::Int, Type::Int)) => {
                self.element_word(expr, list, position)
            }
            (_, [a, b]) if matches!((&a.ty, &b.ty), (Type::Int, Type::Int)) => {
                let Some(first) = self.word(a) else { return self.finish_operation(expr, op, &[], b) };
                let Some(second) = self.word(b) else { return self.finish_operation(expr, op, &[first], b) };
                on_ints(op, first, second).or_else(|| self.finish_operation(expr, op, &[first, second], b))
            }
            (Op::Row | Op::Col, [cell])
                if let Some(Value::Cell(point) | Value::Direction(point)) = self.at_hand(cell) =>
            {
                Some(if op == Op::Row { point.row } else { point.col })
            }
            _ => self.by_value(expr),
        }
    }

    /// For an operation on two ints, of which those `known` are words, and the next, if any, was unusual.
    #[inline(never)]
    fn finish_operation(&mut self, expr: &Expr, op: Op, known: &[i64], second: &Expr) -> Option<i64> {
        let mut finish = || {
            let operands = match *known {
                [] => [self.boxed(second, None)?, self.value(second)?],
                [first] => [Value::Int(first), self.boxed(second, None)?],
                [first, second, ..] => [Value::Int(first), Value::Int(second)],
            };
            self.apply_counted(op, &operands, expr.span)
        };
        let outcome = finish();
        self.unboxed(expr, outcome)
    }

    #[inline(always)]
    fn element_word(&mut self, expr: &Expr, list: &Expr, position: &Expr) -> Option<i64> {
        if self.at_hand(list).is_none() {
            return self.by_value(expr);
        }
        let word = self.word(position);
        if let (Some(Value::List(List::Items(row))), Some(position)) = (self.at_hand(list), word)
            && let Row::Words(WordKind::Int, ints) = &**row
            && let Ok(position) = usize::try_from(position)
            && let Some(int) = ints.get(position)
        {
            return Some(*int);
        }
        let outcome = self.boxed(position, word).and_then(|key| self.element_at_hand(list, &key));
        self.unboxed(expr, outcome)
    }

    /// `first` if it is `decisive`, and otherwise `second`.
    fn short_circuit(&mut self, first: &Expr, second: &Expr, decisive: bool) -> Option<i64> {
        let holds = match self.condition(first) {
            Ok(holds) if holds != decisive => self.condition(second),
            decided => decided,
        };
        holds.map(i64::from).map_err(|fault| self.unusual = Some(Err(fault))).ok()
    }

    #[inline(never)]
    fn call_word(&mut self, bindings: &[(Slot, Expr)], body: &Expr) -> Option<i64> {
        self.bind_arguments(bindings).map_err(|fault| self.unusual = Some(Err(fault))).ok()?;
        let word = self.word(body);
        self.release_arguments(bindings);
        word
    }

    #[inline(never)]
    fn by_value(&mut self, expr: &Expr) -> Option<i64> {
        let outcome = self.any_value(expr);
        self.unboxed(expr, outcome)
    }

    #[inline(always)]
    fn unboxed(&mut self, expr: &Expr, outcome: Outcome<Value>) -> Option<i64> {
        match (outcome, &expr.ty) {
            (Ok(Value::Int(int)), Type::Int) => Some(int),
            (Ok(Value::Bool(truth)), Type::Bool) => Some(truth.into()),
            (outcome, _) => {
                self.unusual = Some(outcome.map_err(|fault| fault.or_at(expr.span)));
                None
            }
        }
    }
}
