//! Lowers every move, for every choice of its parameters, in order.

use super::Lowering;
use super::ir::{Id, Lowered};
use super::loops::{LoopBody, size_of_statements};
use super::symbol::Symbol;
use crate::language::check::program::Move;
use crate::language::check::{Expr, ExprKind, Op, Slot, Statement, StatementKind};

/// A body in which the last parameter only says how often to repeat something, as in `for i in 1..n { step(p, d) }`.
/// The move for each `n` then carries on from the one before.
struct Repetition<'a> {
    parameter: Slot,
    before: &'a [Statement],
    counter: Slot,
    first: i64,
    repeated: &'a [Statement],
    after: &'a [Statement],
}

impl Lowering<'_> {
    pub(super) fn moves(&mut self) -> Lowered<()> {
        for definition in &self.instance.program.moves {
            self.ir.span = definition.name.span;
            self.attempt(|this| this.parameters(definition, &definition.guards, 0))?;
        }
        Ok(())
    }

    /// Runs `work` on a copy of the state, and goes on from there whether or not it was blocked.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let before = self.env.clone();
        let outer = std::mem::take(&mut self.blocked);
        let ended = self.scoped(work);
        let mut edges = std::mem::replace(&mut self.blocked, outer);
        if ended.is_ok() {
            edges.push(self.ir.at);
        }
        self.env = before;
        self.ir.join(edges)?;
        Ok(())
    }

    /// Tests `guards`, then goes on to the parameter at `position` or the body.
    fn parameters(&mut self, definition: &Move, guards: &[Statement], position: usize) -> Lowered<()> {
        self.statements(guards)?;
        let Some(parameter) = definition.parameters.get(position) else {
            return self.finish_move(definition, &definition.body);
        };
        let values = self.value(&parameter.values)?;
        let size = size_from(definition, position) + size_of_statements(&self.instance.program.after);
        if let Some(repetition) = Repetition::find(definition, position)
            && let Some((low, high)) = self.bounds(&values)
            && self.ir.range(low).low >= repetition.first
        {
            return self.repeated_moves(definition, &repetition, (low, high), size);
        }
        self.for_each_item(&values, LoopBody::new(&[], size), &mut |this, item| {
            this.attempt(|this| {
                this.note_argument(position, &item)?;
                this.bind(parameter.slot, item);
                this.parameters(definition, &parameter.guards, position + 1)
            })
        })
    }

    /// The moves for each value of the parameter from `low` to `high`, in one loop.
    fn repeated_moves(
        &mut self,
        definition: &Move,
        repetition: &Repetition<'_>,
        (low, high): (Id, Id),
        size: usize,
    ) -> Lowered<()> {
        let mut rounds = self.apply(Op::Range, vec![Symbol::known_int(repetition.first), Symbol::Int(high)])?;
        self.bind(repetition.parameter, Symbol::Opaque);
        self.statements(repetition.before)?;
        // Inside a loop the code is likely shared by many cases, and compiling counts for more than unrolling.
        if let Some((first, last)) = self.bounds(&rounds)
            && self.ir.is_in_loop()
        {
            rounds = Symbol::Range(first, last);
        }
        self.for_each_item(&rounds, LoopBody::new(repetition.repeated, size), &mut |this, round| {
            this.scoped(|this| {
                this.bind(repetition.counter, round.clone());
                this.block(repetition.repeated)
            })?;
            let count = this.need_scalar(&round)?;
            let is_a_choice = this.ir.at_most(low, count);
            this.attempt(|this| {
                this.require(is_a_choice)?;
                this.note_argument(definition.parameters.len() - 1, &round)?;
                this.env.locals[repetition.parameter] = round;
                this.finish_move(definition, repetition.after)
            })
        })
    }

    /// Runs the rest of a move and `after`, and adds the state that they leave.
    fn finish_move(&mut self, definition: &Move, rest: &[Statement]) -> Lowered<()> {
        self.statements(rest)?;
        self.env.locals.clear();
        self.block(&self.instance.program.after)?;
        let is_valid = self.ir.at_most(0, self.env.cost);
        self.ir.bail_unless(is_valid)?;
        self.sort_pieces()?;
        let cost = if self.is_labelled {
            Some(self.label_code(definition)?)
        } else {
            self.has_costs().then_some(self.env.cost)
        };
        let words = self.packed_state();
        self.ir.emit(words, cost);
        Ok(())
    }
}

impl<'a> Repetition<'a> {
    fn find(definition: &'a Move, position: usize) -> Option<Self> {
        let [parameter] = &definition.parameters[position..] else { return None };
        if !parameter.guards.is_empty() {
            return None;
        }
        let reads_parameter = |statement: &Statement| reads_local(statement, parameter.slot);
        let at = definition.body.iter().position(reads_parameter)?;
        let StatementKind::For(counter, values, repeated) = &definition.body[at].kind else { return None };
        let ExprKind::Apply(Op::Range, ends) = &values.kind else { return None };
        let ExprKind::Int(first) = ends[0].kind else { return None };
        if !is_local(&ends[1], parameter.slot) || repeated.iter().any(|inner| breaks(inner) || reads_parameter(inner)) {
            return None;
        }
        let (before, after) = (&definition.body[..at], &definition.body[at + 1..]);
        Some(Self { parameter: parameter.slot, before, counter: *counter, first, repeated, after })
    }
}

/// Of the code that runs for each choice of the parameter at `position`.
fn size_from(definition: &Move, position: usize) -> usize {
    let guards = definition.parameters[position..].iter().map(|parameter| size_of_statements(&parameter.guards));
    guards.sum::<usize>() + size_of_statements(&definition.body)
}

fn is_local(expr: &Expr, slot: Slot) -> bool {
    matches!(expr.kind, ExprKind::Local(own) if own == slot)
}

fn reads_local(statement: &Statement, slot: Slot) -> bool {
    let mut reads = false;
    statement.walk_expressions(&mut |expr| reads |= is_local(expr, slot));
    reads
}

fn breaks(statement: &Statement) -> bool {
    let mut breaks = false;
    statement.walk(&mut |inner| breaks |= matches!(inner.kind, StatementKind::Break));
    breaks
}
