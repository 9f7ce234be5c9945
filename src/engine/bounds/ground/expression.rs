//! Works out expressions as the evaluator does, but on symbols.

use smallvec::SmallVec;

use super::Run;
use super::statement::Control;
use super::symbol::{Flow, Stop, Symbol};
use crate::engine::bounds::Obstacle;
use crate::language::check::{Expr, ExprKind, Op, Slot, Type};
use crate::language::eval::{Fault, Outcome, Value};
use crate::platform::with_stack;

const MOST_STEPS_IN_RUN: u64 = 1 << 20;

impl Run<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Flow<Symbol> {
        let outcome = match &expr.kind {
            ExprKind::Int(value) => return Ok(Symbol::Known(Value::Int(*value))),
            ExprKind::Local(slot) => Ok(self.locals[*slot].clone()),
            _ => with_stack(|| self.compound(expr)),
        };
        match outcome {
            Ok(Symbol::Unknown(part)) | Err(Stop::Needs(part)) => {
                self.doubts += 1;
                self.last_doubt = (part, expr.span);
                Ok(Symbol::Unknown(part))
            }
            outcome => outcome,
        }
    }

    fn compound(&mut self, expr: &Expr) -> Flow<Symbol> {
        self.check_steps()?;
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Local(_) => self.value(expr),
            ExprKind::Bool(_) | ExprKind::Text(_) => plain(self.evaluator.value(expr)),
            ExprKind::Constant(_) | ExprKind::Input(_) => match self.evaluator.value(expr) {
                // It may only lack a query's answer.
                Err(Fault::Error(_)) => Ok(Symbol::Unknown(None)),
                outcome => plain(outcome),
            },
            ExprKind::Var(var) => Ok(self.vars[*var].clone()),
            ExprKind::Budget(_) | ExprKind::Spent(_) | ExprKind::Query(_) | ExprKind::Invalid => {
                Ok(Symbol::Unknown(None))
            }
            ExprKind::Pieces(group) if expr.ty == Type::Group(*group) => Ok(Symbol::Group(*group)),
            ExprKind::Pieces(group) => Ok(self.piece_symbol(self.evaluator.schema.groups[*group].start)),
            ExprKind::Cost => Ok(self.cost.clone()),
            ExprKind::Apply(op, operands) if let Some(holds) = self.compare_total(*op, operands)? => {
                Ok(Symbol::bool(holds))
            }
            ExprKind::Apply(op, operands) => {
                let mut symbols = SmallVec::<[Symbol; 3]>::new();
                for operand in operands {
                    symbols.push(self.value(operand)?);
                }
                self.apply(*op, &symbols)
            }
            ExprKind::And(first, second) => Ok(Symbol::bool(self.condition(first)? && self.condition(second)?)),
            ExprKind::Or(first, second) => Ok(Symbol::bool(self.condition(first)? || self.condition(second)?)),
            ExprKind::If(condition, yes, no) => {
                let chosen = if self.condition(condition)? { yes } else { no };
                self.value(chosen)
            }
            ExprKind::Otherwise(first, second) => self.otherwise(first, second),
            ExprKind::Let(bindings, body) => {
                for (slot, argument) in bindings {
                    let value = self.value(argument)?;
                    self.bind(*slot, value);
                }
                self.value(body)
            }
            ExprKind::Gather(gathering, clauses, element) => self.comprehension(*gathering, clauses, element),
            ExprKind::Body(statements) => match self.block(statements)? {
                Control::Return(value) => Ok(value),
                Control::Next | Control::Break => Err(Stop::NoEdge),
            },
        }
    }

    pub(super) fn check_steps(&mut self) -> Flow<()> {
        self.steps += 1;
        if self.steps > MOST_STEPS_IN_RUN { Err(self.give_up(Obstacle::ManyWays)) } else { Ok(()) }
    }

    fn otherwise(&mut self, first: &Expr, second: &Expr) -> Flow<Symbol> {
        let doubts = self.doubts;
        self.catching += 1;
        let outcome = self.value(first);
        self.catching -= 1;
        match outcome {
            Err(stop @ (Stop::Matters | Stop::Revise(..))) => Err(stop),
            // What was unknown may have been missing.
            _ if self.doubts > doubts => Ok(Symbol::Unknown(self.last_doubt.0)),
            Err(Stop::Missing) => self.value(second),
            outcome => outcome,
        }
    }

    /// One that is unknown is true in one run, and false in another.
    pub(super) fn condition(&mut self, condition: &Expr) -> Flow<bool> {
        let symbol = self.value(condition)?;
        match self.force(&symbol) {
            Err(Stop::Needs(_)) => self.fork(),
            value => Ok(value? == Value::Bool(true)),
        }
    }

    pub(super) fn bind(&mut self, slot: Slot, value: Symbol) {
        if slot >= self.locals.len() {
            self.locals.resize(slot + 1, Symbol::Unknown(None));
        }
        self.locals[slot] = value;
    }

    pub(super) fn apply(&mut self, op: Op, operands: &[Symbol]) -> Flow<Symbol> {
        if op == Op::List {
            return Ok(Symbol::list(operands.to_vec()));
        }
        if let Some(result) = self.piece_operation(op, operands)? {
            return Ok(result);
        }
        if !op.may_fold(&self.evaluator.instance.program.effects) {
            return self.board_operation(op, operands);
        }
        if operands.iter().any(|operand| operand.known().is_none())
            && let Some(result) = self.lazy_operation(op, operands)?
        {
            return Ok(result);
        }
        let mut values = SmallVec::<[Value; 3]>::new();
        for operand in operands {
            values.push(self.force(operand)?);
        }
        self.evaluate(op, &values).map(Symbol::Known)
    }

    pub(super) fn evaluate(&mut self, op: Op, values: &[Value]) -> Flow<Value> {
        self.evaluator.reset_rounds();
        let outcome = self.evaluator.apply_counted(op, values, self.span);
        self.steps += self.evaluator.rounds();
        lifted(outcome)
    }
}

fn plain(outcome: Outcome<Value>) -> Flow<Symbol> {
    lifted(outcome).map(Symbol::Known)
}

pub(super) fn lifted<T>(outcome: Result<T, impl Into<Fault>>) -> Flow<T> {
    outcome.map_err(|fault| match fault.into() {
        Fault::Missing(_) => Stop::Missing,
        // The search might not meet this one.
        Fault::Error(problem) if problem.code.is_limit() => Stop::Needs(None),
        Fault::Error(_) => Stop::NoEdge,
    })
}
