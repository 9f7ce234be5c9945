//! Evaluates expressions.

use super::collection::{Items, check_length};
use super::{Evaluator, Fault, Outcome, Value, too_many_rounds};
use crate::check::{Clause, Expr, ExprKind, Gathering, Op, Type};
use crate::diagnostic::{Code, Problem};
use crate::limits::{self, with_stack};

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
            _ => with_stack(|| self.compound(expr)).map_err(|fault| fault.or_at(expr.span)),
        }
    }

    pub fn condition(&mut self, expr: &Expr) -> Outcome<bool> {
        self.value(expr)?.bool().map_err(|fault| fault.or_at(expr.span))
    }

    pub fn int(&mut self, expr: &Expr) -> Outcome<i64> {
        self.value(expr)?.int().map_err(|fault| fault.or_at(expr.span))
    }

    fn compound(&mut self, expr: &Expr) -> Outcome<Value> {
        match &expr.kind {
            ExprKind::Apply(op, arguments) => {
                let value = match &arguments[..] {
                    [a] => {
                        let values = [self.value(a)?];
                        self.apply(*op, &values)
                    }
                    [a, b] => {
                        let values = [self.value(a)?, self.value(b)?];
                        self.apply(*op, &values)
                    }
                    _ => {
                        let values =
                            arguments.iter().map(|argument| self.value(argument)).collect::<Outcome<Vec<Value>>>()?;
                        self.apply(*op, &values)
                    }
                }?;
                // Building a collection is a loop too.
                if matches!(value, Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Text(_))
                    && !matches!(op, Op::Range | Op::Index | Op::ToList)
                {
                    self.count_rounds(value.len() as u64 / 8, expr.span)?;
                }
                Ok(value)
            }
            ExprKind::Constant(constant) => self.world.constant(*constant, self.queries),
            ExprKind::Input(input) => Ok(self.world.input(*input)?),
            ExprKind::And(a, b) => Ok(Value::Bool(self.condition(a)? && self.condition(b)?)),
            ExprKind::Or(a, b) => Ok(Value::Bool(self.condition(a)? || self.condition(b)?)),
            ExprKind::If(condition, yes, no) => {
                let chosen = if self.condition(condition)? { yes } else { no };
                self.value(chosen)
            }
            ExprKind::Otherwise(first, second) => match self.value(first) {
                Err(Fault::Missing(_)) => self.value(second),
                outcome => outcome,
            },
            ExprKind::Let(bindings, body) => {
                for (slot, argument) in bindings {
                    let value = self.value(argument)?;
                    self.bind(*slot, value);
                }
                self.value(body)
            }
            ExprKind::Gather(gathering, clauses, element) => {
                let mut items = Vec::new();
                let finished = self.gather(*gathering, clauses, element, &mut items)?;
                Ok(match gathering {
                    Gathering::List => Value::list(items),
                    Gathering::Set => Value::set(items),
                    Gathering::All => Value::Bool(finished),
                    Gathering::Any => Value::Bool(!finished),
                })
            }
            ExprKind::Query(query) => match self.queries {
                Some(queries) => queries.answer(query, expr.span, self),
                None => Err(Problem::new(Code::Misplaced, "this query is needed before the puzzle is set up")
                    .help("ask it in a `print` or a top-level `require`")
                    .into()),
            },
            _ => Err(Fault::wrong_type()),
        }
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
        items: &mut Vec<Value>,
    ) -> Outcome<bool> {
        let stops_early = matches!(gathering, Gathering::All | Gathering::Any);
        match clauses.split_first() {
            None if stops_early => Ok(self.condition(element)? == (gathering == Gathering::All)),
            None => {
                check_length(items.len() + 1)?;
                self.world.meter.grow(items, 1)?;
                items.push(self.value(element)?);
                Ok(true)
            }
            Some((Clause::If(condition), rest)) => {
                Ok(!self.condition(condition)? || self.gather(gathering, rest, element, items)?)
            }
            Some((Clause::For(slot, values), rest)) => {
                for item in self.loop_items(values, stops_early)? {
                    self.count_rounds(1, values.span)?;
                    self.bind(*slot, item);
                    if !with_stack(|| self.gather(gathering, rest, element, items))? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }
}
