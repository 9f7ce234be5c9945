//! Runs the rules that the host program wrote in Rust.

use smallvec::SmallVec;

use super::statement::Control;
use super::{Blocked, Evaluator, Obstacle, Outcome, Value, too_many_rounds};
use crate::diagnostic::{Result, Span};
use crate::language::check::host::HostCall;
use crate::language::check::runtime::{Change, Runtime};
use crate::language::check::{Expr, ExprKind, Op, Place, Program, Statement, StatementKind, Type};
use crate::limits;

impl Evaluator<'_> {
    pub(super) fn call_host(&mut self, call: &HostCall, span: Span) -> Result<Control> {
        Ok(match call.rule.code.run(self, call, span)? {
            Some(obstacle) => Control::Blocked(Blocked { span, obstacle }),
            None => Control::Next,
        })
    }

    /// The statement that makes `change`. Its operands are new locals.
    fn statement_for(&mut self, change: Change, span: Span) -> Statement {
        use StatementKind as S;
        let mut local = |value: Value| {
            self.locals.push(value);
            Expr { kind: ExprKind::Local(self.locals.len() - 1), ty: Type::Unknown, span }
        };
        let kind = match change {
            Change::SetTile { cell, tile } => S::Assign(Place::Tile(local(cell)), local(tile)),
            Change::Place { piece, cell } => S::Assign(Place::Piece(local(Value::Piece(piece))), local(cell)),
            Change::Remove { piece } => S::Remove(local(Value::Piece(piece))),
            Change::Spend { budget, amount } => S::Spend(budget, local(Value::Int(amount))),
            Change::Refill { budget, amount } => S::Refill(budget, Some(local(Value::Int(amount)))),
            Change::SetVar { var, value } => S::Assign(Place::Var(var), local(value)),
            Change::SetCost(cost) => S::Assign(Place::Cost, local(Value::Int(cost))),
            Change::SetLabel(label) => S::Assign(Place::Label, local(label)),
        };
        Statement { kind, span }
    }
}

impl Runtime for Evaluator<'_> {
    fn program(&self) -> &Program {
        &self.instance.program
    }

    fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        Evaluator::value(self, expr)
    }

    fn apply(&self, op: Op, operands: &[Value]) -> Outcome<Value> {
        Evaluator::apply(self, op, operands)
    }

    fn members(&self, pieces: &Value) -> SmallVec<[usize; 16]> {
        Evaluator::members(self, pieces)
    }

    fn group_of(&self, piece: usize) -> Option<usize> {
        self.schema.pieces.get(piece).map(|kind| kind.group)
    }

    fn var(&self, var: usize) -> &Value {
        &self.state.vars[var]
    }

    fn budget(&self, budget: usize) -> i64 {
        self.state.budgets[budget]
    }

    fn cost(&self) -> i64 {
        self.cost
    }

    fn perform(&mut self, change: Change, span: Span) -> Result<Option<Obstacle>> {
        let locals = self.locals.len();
        let statement = self.statement_for(change, span);
        let control = self.block(&[statement]);
        self.locals.truncate(locals);
        Ok(match control? {
            Control::Blocked(blocked) => Some(blocked.obstacle),
            Control::Next | Control::Break | Control::Return => None,
        })
    }

    fn check_pending_rounds(&self, pending: u64, span: Span) -> Result<()> {
        if self.rounds + pending > limits::LOOP_ROUNDS {
            return Err(too_many_rounds(span));
        }
        if pending.is_multiple_of(1 << 14) {
            self.instance.meter.poll(None)?;
        }
        Ok(())
    }

    fn count_rounds(&mut self, rounds: u64, span: Span) -> Result<()> {
        Evaluator::count_rounds(self, rounds, span)
    }
}
