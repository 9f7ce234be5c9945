//! Lowers every move, for every choice of its parameters, in order.

use super::Lowering;
use super::ir::Flow;
use super::loops::{Body, size_of_statements};
use super::symbol::Symbol;
use crate::language::check::program::Move;
use crate::language::check::{Expr, ExprKind, Op, Slot, Statement, StatementKind};

/// A body in which the last parameter only says how often to repeat something, as in `for i in 1..n { step(p, d) }`.
/// The move for each `n` then carries on from the one before.
struct Repetition<'a> {
    before: &'a [Statement],
    counter: Slot,
    first: i64,
    repeated: &'a [Statement],
    after: &'a [Statement],
}

impl Lowering<'_> {
    pub(super) fn moves(&mut self) -> Flow<()> {
        let moves = &self.instance.program.moves;
        moves.iter().try_for_each(|definition| self.attempt(|this| this.parameters(definition, &definition.guards, 0)))
    }

    /// Runs `work` on a copy of the state, and goes on from there whether or not it was blocked.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        let (before, outer) = (self.now.clone(), std::mem::take(&mut self.blocked));
        let end = self.scoped(work).ok().map(|()| self.ir.at);
        let blocked = std::mem::replace(&mut self.blocked, outer);
        self.now = before;
        self.ir.join(blocked.into_iter().chain(end).collect()).map(drop)
    }

    /// Tests `guards`, then goes on to the parameter at `position` or the body.
    fn parameters(&mut self, definition: &Move, guards: &[Statement], position: usize) -> Flow<()> {
        self.statements(guards)?;
        let Some(parameter) = definition.parameters.get(position) else { return self.finish(&definition.body) };
        let values = self.value(&parameter.values)?;
        let size = size_of_statements(&definition.body) + size_of_statements(&self.instance.program.after);
        if let Some(repetition) = repetition(definition, position)
            && let Some((low, high)) = self.bounds(&values)
            && self.ir.range(low).0 >= repetition.first
        {
            let rounds = self.apply(
                Op::Range,
                vec![Symbol::Constant(crate::language::eval::Value::Int(repetition.first)), Symbol::Int(high)],
            )?;
            self.bind(parameter.slot, Symbol::Opaque);
            self.statements(repetition.before)?;
            // Inside a loop the code is likely shared by many cases, and compiling counts for more than unrolling.
            let rounds = match self.bounds(&rounds) {
                Some((first, last)) if self.ir.loops > 0 => Symbol::Range(first, last),
                _ => rounds,
            };
            return self.each(
                &rounds,
                Body { statements: repetition.repeated, size, totals: None, settled: None },
                &mut |this, round| {
                    this.scoped(|this| {
                        this.bind(repetition.counter, round.clone());
                        this.block(repetition.repeated)
                    })?;
                    let count = this.need_scalar(&round)?;
                    let is_a_choice = this.ir.at_most(low, count);
                    this.attempt(|this| {
                        this.require(is_a_choice)?;
                        this.now.locals[parameter.slot] = round;
                        this.finish(repetition.after)
                    })
                },
            );
        }
        self.each(&values, Body { statements: &[], size, totals: None, settled: None }, &mut |this, item| {
            this.attempt(|this| {
                this.bind(parameter.slot, item);
                this.parameters(definition, &parameter.guards, position + 1)
            })
        })
    }

    /// Runs the rest of a move and `after`, and adds the state that they leave.
    fn finish(&mut self, rest: &[Statement]) -> Flow<()> {
        self.statements(rest)?;
        self.now.locals.clear();
        self.block(&self.instance.program.after)?;
        let is_valid = self.ir.at_most(0, self.now.cost);
        self.ir.bail_unless(is_valid)?;
        self.sort_pieces()?;
        let words = self.packed_state();
        self.ir.emit(words, self.instance.program.effects.sets_cost.then_some(self.now.cost));
        Ok(())
    }
}

fn repetition(definition: &Move, position: usize) -> Option<Repetition<'_>> {
    let [parameter] = &definition.parameters[position..] else { return None };
    let is_parameter = |expr: &Expr| matches!(expr.kind, ExprKind::Local(slot) if slot == parameter.slot);
    let reads_parameter = |statement: &Statement| {
        let mut reads = false;
        statement.walk_expressions(&mut |expr| reads |= is_parameter(expr));
        reads
    };
    let at = definition.body.iter().position(reads_parameter).filter(|_| parameter.guards.is_empty())?;
    let StatementKind::For(counter, Expr { kind: ExprKind::Apply(Op::Range, ends), .. }, repeated) =
        &definition.body[at].kind
    else {
        return None;
    };
    let ExprKind::Int(first) = ends[0].kind else { return None };
    let mut breaks = false;
    repeated
        .iter()
        .for_each(|statement| statement.walk(&mut |inner| breaks |= matches!(inner.kind, StatementKind::Break)));
    let is_plain = is_parameter(&ends[1]) && !breaks && !repeated.iter().any(reads_parameter);
    is_plain.then(|| Repetition {
        before: &definition.body[..at],
        counter: *counter,
        first,
        repeated,
        after: &definition.body[at + 1..],
    })
}
