//! Lets a move through one `require`, unless that only stands for a wall or the like.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::culprit::culprit;
use crate::diagnostic::Span;
use crate::language::check::{Expr, ExprKind, Op, Statement, StatementKind};
use crate::language::eval::{Evaluator, State, Value};
use crate::platform::with_stack;

/// How much the failure of a `require` tells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Barrier {
    /// A wall, a piece in the way, or a move that makes no sense there.
    Bump,
    /// A tile that is not allowed.
    Terrain,
    Lock,
}

/// What a search and the watcher of its evaluator tell each other.
#[derive(Default)]
pub(super) struct Waiver(Mutex<Terms>);

#[derive(Default)]
struct Terms {
    /// The `require` that is to be waived once, and how many parameters its move has.
    offer: Option<(Span, usize)>,
    covers_terrain: bool,
    has_met_terrain: bool,
    /// The state in which it was waived.
    moment: Option<State>,
}

impl Waiver {
    fn terms(&self) -> MutexGuard<'_, Terms> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn offer(&self, span: Span, parameters: usize) {
        self.terms().offer = Some((span, parameters));
    }

    /// Ends the offer. If it was taken, gives the state of that moment.
    pub fn withdraw(&self) -> Option<State> {
        let mut terms = self.terms();
        terms.offer = None;
        terms.moment.take()
    }

    /// From now on it also waives a tile that is not allowed. False if there has been none.
    pub fn extend_to_terrain(&self) -> bool {
        let mut terms = self.terms();
        terms.covers_terrain = true;
        terms.has_met_terrain
    }

    /// The evaluator's watcher.
    pub fn decide(&self, evaluator: &mut Evaluator<'_>, statement: &Statement) -> bool {
        let mut terms = self.terms();
        let StatementKind::Require(condition, reason) = &statement.kind else { return false };
        let Some((_, parameters)) = terms.offer.take_if(|(span, _)| *span == statement.span) else { return false };
        let barrier = Failure { parameters, has_reason: reason.is_some() }.barrier(evaluator, condition);
        terms.has_met_terrain |= barrier == Some(Barrier::Terrain);
        let is_waived = barrier == Some(Barrier::Lock) || (barrier == Some(Barrier::Terrain) && terms.covers_terrain);
        evaluator.forgiving |= is_waived;
        terms.moment = is_waived.then(|| evaluator.state.clone());
        is_waived
    }
}

#[derive(Clone, Copy)]
struct Failure {
    parameters: usize,
    has_reason: bool,
}

impl Failure {
    /// The least of the parts of `condition` that fail. `None` if one has no value.
    fn barrier(self, evaluator: &mut Evaluator<'_>, condition: &Expr) -> Option<Barrier> {
        match &condition.kind {
            ExprKind::And(first, second) => {
                let first = with_stack(|| self.barrier(evaluator, first))?;
                Some(first.min(with_stack(|| self.barrier(evaluator, second))?))
            }
            _ if evaluator.condition(condition).ok()? => Some(Barrier::Lock),
            _ => {
                let (part, is) = culprit(evaluator, condition, false).ok()?;
                self.of_part(evaluator, part, is)
            }
        }
    }

    fn of_part(self, evaluator: &mut Evaluator<'_>, part: &Expr, is: bool) -> Option<Barrier> {
        let is_argument = |operand: &Expr| matches!(operand.kind, ExprKind::Local(slot) if slot < self.parameters);
        let turn =
            evaluator.instance.program.opponent.as_ref().map(|opponent| opponent.reads().vars).unwrap_or_default();
        Some(match &part.kind {
            ExprKind::Apply(Op::Open | Op::Free | Op::Fits | Op::CanStep | Op::Inside | Op::Fence, _) => Barrier::Bump,
            ExprKind::Apply(Op::Covers, _) if !is => Barrier::Bump,
            ExprKind::Apply(Op::On, operands) => {
                let cell = match evaluator.value(&operands[0]).ok()? {
                    piece @ Value::Piece(_) => evaluator.apply(Op::CellOf, &[piece]).ok()?,
                    cell => cell,
                };
                let is_open = evaluator.apply(Op::Open, &[cell]).ok()?.bool().ok()?;
                if is_open && (is || self.has_reason) { Barrier::Terrain } else { Barrier::Bump }
            }
            ExprKind::Apply(_, operands) if operands.iter().all(is_argument) => Barrier::Bump,
            _ if !turn.is_empty() && !part.reads().vars.is_disjoint(&turn) => Barrier::Bump,
            _ => Barrier::Lock,
        })
    }
}
