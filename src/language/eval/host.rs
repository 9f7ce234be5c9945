//! Runs the rules that the host program wrote in Rust.

use super::statement::Flow;
use super::{Blocked, Evaluator, Fault, Obstacle, Value, too_many_rounds};
use crate::diagnostic::{Result, Span};
use crate::language::check::host::HostCall;
use crate::language::check::{Expr, ExprKind, Statement, StatementKind, Type};
use crate::limits;

/// Carries out a call that stands at a span, and says what made the move unavailable, if anything did.
pub(crate) type HostCode = Box<dyn Fn(&mut Evaluator<'_>, &HostCall, Span) -> Result<Option<Obstacle>> + Send + Sync>;

impl Evaluator<'_> {
    pub(super) fn call_host(&mut self, call: &HostCall, span: Span) -> Result<Flow> {
        let code = call.rule.code.downcast_ref::<HostCode>().ok_or_else(Fault::wrong_type)?;
        Ok(code(self, call, span)?.map_or(Flow::Next, |obstacle| Flow::Blocked(Blocked { span, obstacle })))
    }

    /// What the move costs so far.
    pub fn cost(&self) -> i64 {
        self.cost
    }

    /// Checks the limits while a rule runs, whose `pending` rounds are counted only when it ends.
    pub fn check_pending_rounds(&self, pending: u64, span: Span) -> Result<()> {
        match pending {
            _ if self.rounds + pending > limits::LOOP_ROUNDS => Err(too_many_rounds(span)),
            _ if pending.is_multiple_of(1 << 14) => self.instance.meter.poll(None),
            _ => Ok(()),
        }
    }

    /// Runs the statement that `build` makes of `values`. A host's rule changes the state only through this, so that
    /// each change means just what it means in the language.
    pub fn perform<const N: usize>(
        &mut self,
        span: Span,
        values: [Value; N],
        build: impl FnOnce([Expr; N]) -> StatementKind,
    ) -> Result<Option<Obstacle>> {
        let first = self.locals.len();
        self.locals.extend(values);
        let operands = std::array::from_fn(|n| Expr { kind: ExprKind::Local(first + n), ty: Type::Unknown, span });
        let flow = self.block(&[Statement { kind: build(operands), span }]);
        self.locals.truncate(first);
        Ok(if let Flow::Blocked(blocked) = flow? { Some(blocked.obstacle) } else { None })
    }
}
