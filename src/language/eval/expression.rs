//! Evaluates expressions.

use super::comprehension::Total;
use super::operation::{index, membership_rounds};
use super::{Evaluator, Fault, Outcome, Set, Text, Value};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::check::{Expr, ExprKind, Op, Query, Slot, Type};
use crate::platform::with_stack;

/// Looking at the stack takes as long as a small operation, so it is done only every so many levels.
const LEVELS_PER_CHECK: u32 = 8;

impl Evaluator<'_> {
    #[inline]
    pub fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        match (&expr.kind, &expr.ty) {
            (ExprKind::Local(slot), _) if !matches!(self.locals[*slot], Value::Failed(_)) => {
                Ok(self.locals[*slot].clone())
            }
            (_, Type::Int | Type::Bool) => {
                let word = self.word(expr);
                self.boxed(expr, word)
            }
            _ => self.nested(|this| this.any_value(expr)).map_err(|fault| fault.or_at(expr.span)),
        }
    }

    /// `value` with no short cuts for this expression itself. A fault may have no place yet.
    pub(super) fn any_value(&mut self, expr: &Expr) -> Outcome<Value> {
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
            ExprKind::Apply(op, operands) => self.operation(*op, operands, expr.span),
            ExprKind::Constant(constant) => self.instance.constant(*constant, self.queries),
            ExprKind::Input(input) => Ok(self.instance.input(*input)?),
            ExprKind::And(..) | ExprKind::Or(..) => self.condition(expr).map(Value::Bool),
            ExprKind::If(condition, yes, no) => self.conditional(condition, yes, no),
            ExprKind::Otherwise(first, second) => self.otherwise(first, second),
            ExprKind::Let(bindings, body) => self.call(bindings, body),
            ExprKind::Gather(gathering, clauses, element) => {
                self.comprehension(Total::of(*gathering), clauses, element)
            }
            ExprKind::Body(statements) => self.run_fn(statements),
            ExprKind::Query(query) => self.ask(query, expr.span),
            ExprKind::Invalid => Err(Fault::wrong_type()),
        }
    }

    /// Runs what may recurse.
    #[inline(always)]
    pub(super) fn nested<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        #[inline(never)]
        fn with_room<T>(evaluate: impl FnOnce() -> T) -> T {
            with_stack(evaluate)
        }
        self.depth += 1;
        let outcome =
            if self.depth.is_multiple_of(LEVELS_PER_CHECK) { with_room(|| evaluate(self)) } else { evaluate(self) };
        self.depth -= 1;
        outcome
    }

    /// The value of a name, if it can be looked at where it is.
    #[inline(always)]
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
                self.element_at_hand(whole, &key)
            }
            [a] => {
                let values = [self.value(a)?];
                self.apply_counted(op, &values, span)
            }
            [a, b] => {
                let values = [self.value(a)?, self.value(b)?];
                self.apply_counted(op, &values, span)
            }
            _ => {
                let values = operands.iter().map(|operand| self.value(operand)).collect::<Outcome<Vec<Value>>>()?;
                self.apply_counted(op, &values, span)
            }
        }
    }

    pub(super) fn element_at_hand(&self, whole: &Expr, key: &Value) -> Outcome<Value> {
        index(self.at_hand(whole).ok_or_else(Fault::wrong_type)?, key)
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
        self.bind_arguments(bindings)?;
        let result = self.value(body);
        self.release_arguments(bindings);
        result
    }

    #[inline]
    pub(super) fn bind_arguments(&mut self, bindings: &[(Slot, Expr)]) -> Outcome<()> {
        for (slot, argument) in bindings {
            let value = self.value(argument)?;
            self.bind(*slot, value);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn release_arguments(&mut self, bindings: &[(Slot, Expr)]) {
        if let Some((first, _)) = bindings.first() {
            self.release(*first);
        }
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
