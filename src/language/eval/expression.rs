//! Evaluates expressions.

use super::arithmetic::on_ints;
use super::comprehension::Total;
use super::operation::{index, membership_rounds};
use super::{Evaluator, Fault, Outcome, Set, Text, Value};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::check::{Expr, ExprKind, Op, Query, Slot, Type};
use crate::platform::with_stack;

/// Looking at the stack takes as long as a small operation, so it is done only every so many levels.
const LEVELS_PER_CHECK: u32 = 8;

impl Evaluator<'_> {
    pub fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        match &expr.kind {
            ExprKind::Int(value) => Ok(Value::Int(*value)),
            ExprKind::Bool(value) => Ok(Value::Bool(*value)),
            ExprKind::Text(text) if let [only] = **text => Ok(Value::Text(Text::One(only))),
            ExprKind::Constant(_) | ExprKind::Input(_) if let Some(known) = self.at_hand(expr) => Ok(known.clone()),
            ExprKind::Text(text) => Ok(Value::Text(text.clone().into())),
            ExprKind::Local(slot) => match &self.locals[*slot] {
                Value::Failed(fault) => Err(Fault::clone(fault)),
                value => Ok(value.clone()),
            },
            ExprKind::Var(var) => Ok(self.state.vars[*var].clone()),
            ExprKind::Budget(budget) => Ok(Value::Int(self.state.budgets[*budget])),
            ExprKind::Spent(budget) => Ok(Value::Int(self.schema.caps[*budget] - self.state.budgets[*budget])),
            ExprKind::Pieces(group) if expr.ty == Type::Group(*group) => Ok(Value::Group(*group)),
            ExprKind::Pieces(group) => Ok(Value::Piece(self.schema.groups[*group].start)),
            ExprKind::Cost => Ok(Value::Int(self.cost)),
            ExprKind::Apply(op, operands) => self.nested(expr, |this| this.operation(*op, operands, expr.span)),
            ExprKind::Constant(constant) => self.nested(expr, |this| this.instance.constant(*constant, this.queries)),
            ExprKind::Input(input) => self.nested(expr, |this| Ok(this.instance.input(*input)?)),
            ExprKind::And(a, b) => self.nested(expr, |this| Ok(Value::Bool(this.condition(a)? && this.condition(b)?))),
            ExprKind::Or(a, b) => self.nested(expr, |this| Ok(Value::Bool(this.condition(a)? || this.condition(b)?))),
            ExprKind::If(condition, yes, no) => self.nested(expr, |this| this.conditional(condition, yes, no)),
            ExprKind::Otherwise(first, second) => self.nested(expr, |this| this.otherwise(first, second)),
            ExprKind::Let(bindings, body) => self.nested(expr, |this| this.call(bindings, body)),
            ExprKind::Gather(gathering, clauses, element) => {
                self.nested(expr, |this| this.comprehension(Total::of(*gathering), clauses, element))
            }
            ExprKind::Body(statements) => self.nested(expr, |this| this.run_fn(statements)),
            ExprKind::Query(query) => self.nested(expr, |this| this.ask(query, expr.span)),
            ExprKind::Invalid => Err(Fault::wrong_type().or_at(expr.span)),
        }
    }

    pub fn condition(&mut self, expr: &Expr) -> Outcome<bool> {
        self.value(expr)?.bool().map_err(|fault| fault.or_at(expr.span))
    }

    pub fn int(&mut self, expr: &Expr) -> Outcome<i64> {
        self.value(expr)?.int().map_err(|fault| fault.or_at(expr.span))
    }

    /// Runs the part of `value` that may recurse. It is a call of its own, so that leaves stay cheap.
    #[inline(never)]
    fn nested(&mut self, expr: &Expr, evaluate: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome<Value> {
        self.depth += 1;
        let outcome = if self.depth % LEVELS_PER_CHECK == 1 { with_stack(|| evaluate(self)) } else { evaluate(self) };
        self.depth -= 1;
        outcome.map_err(|fault| fault.or_at(expr.span))
    }

    /// The value of a name, if it can be looked at where it is.
    #[inline]
    pub fn at_hand(&self, expr: &Expr) -> Option<&Value> {
        match expr.kind {
            ExprKind::Local(slot) => Some(&self.locals[slot]).filter(|local| !matches!(local, Value::Failed(_))),
            ExprKind::Var(var) => Some(&self.state.vars[var]),
            ExprKind::Constant(constant) => self.instance.known_constant(constant),
            ExprKind::Input(input) => self.instance.inputs[input].as_ref(),
            _ => None,
        }
    }

    fn operation(&mut self, op: Op, operands: &[Expr], span: Span) -> Outcome<Value> {
        match operands {
            [list] if let Some((total, clauses, element)) = Total::folding(op, list) => {
                self.comprehension(total, clauses, element)
            }
            [whole, key] if op == Op::Index && self.at_hand(whole).is_some() => {
                let key = self.value(key)?;
                index(self.at_hand(whole).ok_or_else(Fault::wrong_type)?, &key)
            }
            [a] => {
                let values = [self.value(a)?];
                self.apply_counted(op, &values, span)
            }
            [a, b] => {
                let values = [self.value(a)?, self.value(b)?];
                if let [Value::Int(a), Value::Int(b)] = values
                    && let Some(result) = on_ints(op, a, b)
                {
                    return result;
                }
                self.apply_counted(op, &values, span)
            }
            _ => {
                let values = operands.iter().map(|operand| self.value(operand)).collect::<Outcome<Vec<Value>>>()?;
                self.apply_counted(op, &values, span)
            }
        }
    }

    fn conditional(&mut self, condition: &Expr, yes: &Expr, no: &Expr) -> Outcome<Value> {
        let chosen = if self.condition(condition)? { yes } else { no };
        self.value(chosen)
    }

    fn otherwise(&mut self, first: &Expr, second: &Expr) -> Outcome<Value> {
        match self.value(first) {
            Err(Fault::Missing(_)) => self.value(second),
            outcome => outcome,
        }
    }

    fn call(&mut self, bindings: &[(Slot, Expr)], body: &Expr) -> Outcome<Value> {
        for (slot, argument) in bindings {
            let value = self.value(argument)?;
            self.bind(*slot, value);
        }
        let result = self.value(body);
        if let Some((first, _)) = bindings.first() {
            self.release(*first);
        }
        result
    }

    fn ask(&mut self, query: &Query, span: Span) -> Outcome<Value> {
        let Some(queries) = self.queries else {
            let problem = Problem::new(Code::Misplaced, "this query is needed before the puzzle is set up");
            return Err(problem.help("ask it in a `print` or a top-level `require`").into());
        };
        queries.answer(query, span, self)
    }

    /// Building a collection is a loop too, and so is looking through one or through the board.
    #[inline]
    pub fn apply_counted(&mut self, op: Op, arguments: &[Value], span: Span) -> Outcome<Value> {
        let outcome = self.apply(op, arguments);
        let rounds = match (op, arguments, &outcome) {
            (Op::Range | Op::Index | Op::Len | Op::Part | Op::Tuple, ..) | (Op::ToList, [Value::List(_)], _) => 0,
            (Op::Min | Op::Max | Op::ToSet, [Value::Set(_)], _) => 0,
            (Op::CellsShowing | Op::CellShowing, _, found) => {
                self.instance.board()?.frame.cells() / 64 + found.as_ref().map_or(0, Value::stored_len) / 8
            }
            (Op::Distances | Op::Flood, [_, steps, ..], found) => {
                let once = self.instance.board()?.frame.cells() / 64 + found.as_ref().map_or(0, Value::len) / 8;
                once.saturating_mul(steps.len().div_ceil(4))
            }
            (Op::In, [item, collection], _) => membership_rounds(item, collection),
            (Op::Position, [_, Value::Set(_)], _) => 0,
            (Op::Position, [Value::Set(set), _], _) if matches!(**set, Set::Sorted(_)) => 0,
            (Op::Min | Op::Max, ..) => arguments[0].bulk()? / 64,
            (_, _, Ok(built @ (Value::List(_) | Value::Set(_) | Value::Text(_)))) => built.bulk()? / 8,
            (_, _, Ok(built @ (Value::Tuple(_) | Value::Map(_)))) => (built.bulk()? + built.len()) / 8,
            _ => arguments.iter().map(Value::stored_len).sum::<usize>() / 64,
        };
        self.count_rounds(rounds as u64, span)?;
        outcome
    }
}
