//! Evaluates expressions.

use super::collections::map_of_pairs;
use super::{Evaluator, Fault, Outcome, Set, Value, too_many_rounds};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op, Query, Slot, Type};
use crate::language::value::{Items, check_length};
use crate::limits;
use crate::platform::with_stack;

/// The elements of a comprehension so far.
#[derive(Default)]
struct Gathered {
    items: Vec<Value>,
    bulk: usize,
}

impl Evaluator<'_> {
    pub fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        match &expr.kind {
            ExprKind::Int(value) => Ok(Value::Int(*value)),
            ExprKind::Bool(value) => Ok(Value::Bool(*value)),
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
                self.nested(expr, |this| this.comprehension(*gathering, clauses, element))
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
        with_stack(|| evaluate(self)).map_err(|fault| fault.or_at(expr.span))
    }

    fn operation(&mut self, op: Op, operands: &[Expr], span: Span) -> Outcome<Value> {
        match operands {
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

    fn comprehension(&mut self, gathering: Gathering, clauses: &[Clause], element: &Expr) -> Outcome<Value> {
        let mut gathered = Gathered::default();
        let finished = self.gather(gathering, clauses, element, &mut gathered)?;
        Ok(match gathering {
            Gathering::List => Value::list(gathered.items),
            Gathering::Set => Value::set(gathered.items),
            Gathering::Map => map_of_pairs(&gathered.items)?,
            Gathering::All => Value::Bool(finished),
            Gathering::Any => Value::Bool(!finished),
        })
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
    pub(super) fn apply_counted(&mut self, op: Op, arguments: &[Value], span: Span) -> Outcome<Value> {
        let outcome = self.apply(op, arguments);
        let rounds = match (op, arguments, &outcome) {
            (Op::Range | Op::Index | Op::Len | Op::Part, ..) | (Op::ToList, [Value::List(_)], _) => 0,
            (Op::Min | Op::Max | Op::ToSet, [Value::Set(_)], _) => 0,
            (Op::CellsShowing | Op::CellShowing, _, found) => {
                self.instance.board()?.frame.cells() / 64 + found.as_ref().map_or(0, Value::stored_len) / 8
            }
            (Op::Distances | Op::Flood, [_, steps, ..], found) => {
                let once = self.instance.board()?.frame.cells() / 64 + found.as_ref().map_or(0, Value::len) / 8;
                once.saturating_mul(steps.len().div_ceil(4))
            }
            (Op::In | Op::Position, [_, Value::Set(_)], _) => 0,
            (Op::Position, [Value::Set(set), _], _) if matches!(**set, Set::Sorted(_)) => 0,
            (Op::Min | Op::Max, ..) => arguments[0].bulk()? / 64,
            (_, _, Ok(built @ (Value::List(_) | Value::Set(_) | Value::Text(_)))) => built.bulk()? / 8,
            (_, _, Ok(built @ (Value::Tuple(_) | Value::Map(_)))) => (built.bulk()? + built.len()) / 8,
            _ => arguments.iter().map(Value::stored_len).sum::<usize>() / 64,
        };
        self.count_rounds(rounds as u64, span)?;
        outcome
    }

    /// What a loop over `values` takes.
    pub(super) fn loop_items(&mut self, values: &Expr, may_stop_early: bool) -> Outcome<Items> {
        Ok(match self.value(values)? {
            pieces @ (Value::Group(_) | Value::Piece(_)) => {
                Value::list(self.members(&pieces).into_iter().map(Value::Piece).collect()).items()
            }
            values_seen if !may_stop_early && values_seen.len() as u64 > limits::LOOP_ROUNDS => {
                return Err(too_many_rounds(values.span).into());
            }
            collection => collection.items(),
        })
    }

    /// False if `all` or `any` stopped early.
    fn gather(
        &mut self,
        gathering: Gathering,
        clauses: &[Clause],
        element: &Expr,
        gathered: &mut Gathered,
    ) -> Outcome<bool> {
        let stops_early = matches!(gathering, Gathering::All | Gathering::Any);
        match clauses.split_first() {
            None if stops_early => Ok(self.condition(element)? == (gathering == Gathering::All)),
            None => {
                let item = self.value(element)?;
                let bulk = item.bulk_inside()?;
                gathered.bulk += bulk;
                check_length(gathered.bulk)?;
                self.count_rounds(bulk as u64 / 8, element.span)?;
                self.instance.meter.grow(&mut gathered.items, 1)?;
                gathered.items.push(item);
                Ok(true)
            }
            Some((Clause::If(condition), rest)) => {
                Ok(!self.condition(condition)? || self.gather(gathering, rest, element, gathered)?)
            }
            Some((Clause::For(slot, values), rest)) => {
                for item in self.loop_items(values, stops_early)? {
                    self.count_rounds(1, values.span)?;
                    self.bind(*slot, item);
                    if !with_stack(|| self.gather(gathering, rest, element, gathered))? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }
}
