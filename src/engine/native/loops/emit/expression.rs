//! Expressions.

use cranelift_codegen::ir::{InstBuilder, Value as Node};

use super::Emitter;
use super::operand::{Binding, Operand};
use super::speculation::Doubts;
use crate::engine::native::loops::kind::Kind;
use crate::engine::native::loops::unit::{Call, Reason, Sink, Source};
use crate::language::check::{Expr, ExprKind, Op, Slot, Statement, Type};
use crate::language::eval::Total;
use crate::platform::with_stack;

impl<'p> Emitter<'_, '_, 'p> {
    pub(super) fn value(&mut self, expr: &'p Expr) -> Operand {
        if self.is_speculation_lost() {
            return self.lost();
        }
        match &expr.kind {
            ExprKind::Int(int) => Operand::int(self.known_word(*int)),
            _ if let Some(held) = self.invariant(expr) => self.held_operand(held),
            _ => self.at(expr.span, |this| this.varying_value(expr)),
        }
    }

    pub(super) fn values(&mut self, exprs: &'p [Expr]) -> Vec<Operand> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn condition(&mut self, expr: &'p Expr) -> Node {
        let operand = self.value(expr);
        self.truth(operand)
    }

    /// Stands in for a value in a speculation that is spoiled.
    pub(super) fn lost(&mut self) -> Operand {
        Operand::Boxed(Source::Temporary(0))
    }

    fn varying_value(&mut self, expr: &'p Expr) -> Operand {
        use ExprKind as E;
        match &expr.kind {
            E::Local(slot) if let Some(Some(binding)) = self.locals.get(*slot) => self.read(*slot, binding.clone()),
            E::Apply(op, operands) => self.application(expr, *op, operands),
            E::And(first, second) => self.short_circuit(first, second, false),
            E::Or(first, second) => self.short_circuit(first, second, true),
            E::If(condition, yes, no) => self.conditional(expr, condition, yes, no),
            E::Otherwise(first, fallback) => self.otherwise(expr, first, fallback),
            E::Let(bindings, body) => self.scoped_value(|this| this.inlined_call(bindings, body)),
            E::Gather(gathering, clauses, element) => self.gather(expr, Total::of(*gathering), clauses, element),
            E::Body(statements) => self.fn_body(expr, statements),
            E::Int(_) | E::Bool(_) | E::Text(_) | E::Local(_) | E::Constant(_) | E::Input(_) | E::Var(_) => {
                self.evaluated(expr)
            }
            E::Budget(_) | E::Spent(_) | E::Pieces(_) | E::Cost | E::Query(_) | E::Invalid => self.evaluated(expr),
        }
    }

    /// The kind that it is sure to have, unless a type was not known or a count is past 64 bits.
    pub(super) fn kind_of(&self, expr: &Expr) -> Option<Kind> {
        if self.is_character(expr) { Some(Kind::Character) } else { Kind::of_type(&expr.ty) }
    }

    fn is_character(&self, expr: &Expr) -> bool {
        expr.ty == Type::Text
            && match &expr.kind {
                ExprKind::Text(text) => text.len() == 1,
                ExprKind::Apply(Op::Index, operands) => operands[0].ty == Type::Text,
                ExprKind::Apply(Op::TileAt | Op::Letter, _) => true,
                ExprKind::If(_, a, b) | ExprKind::Otherwise(a, b) => {
                    with_stack(|| self.is_character(a) && self.is_character(b))
                }
                ExprKind::Local(slot) => {
                    matches!(self.locals.get(*slot), Some(Some(Binding::Scalar(own))) if own.kind == Kind::Character)
                }
                _ => false,
            }
    }

    /// Has the evaluator work it out.
    fn evaluated(&mut self, expr: &'p Expr) -> Operand {
        let mut locals = Vec::new();
        for slot in expr.free_locals() {
            if let Some(Some(binding)) = self.locals.get(slot) {
                let operand = self.read(slot, binding.clone());
                locals.push((slot, self.source(operand)));
            }
        }
        self.result_of_call(self.kind_of(expr), |to| Call::Evaluate { expr, locals, to })
    }

    fn application(&mut self, expr: &'p Expr, op: Op, operands: &'p [Expr]) -> Operand {
        match (op, operands) {
            (_, [list]) if let Some((total, clauses, element)) = Total::folding(op, list) => {
                self.gather(expr, total, clauses, element)
            }
            (Op::Index, [whole, key]) => self.element(expr, whole, key),
            (Op::Part, [whole, position]) => self.part(expr, whole, position),
            (Op::Len, [collection]) => self.length(collection),
            (Op::In, [item, collection]) => self.membership(expr, item, collection),
            (Op::On, [cell, tiles]) => self.tile_test(expr, cell, tiles),
            (Op::Min | Op::Max, [list]) if let Some(items) = few_ints(list) => self.extreme(op, items),
            _ => {
                let operands = self.values(operands);
                self.applied(expr, op, operands)
            }
        }
    }

    pub(super) fn applied(&mut self, expr: &Expr, op: Op, operands: Vec<Operand>) -> Operand {
        if let Some(result) = self.on_scalars(op, &operands).or_else(|| self.on_board(op, &operands)) {
            return result;
        }
        let operands = self.sources(operands);
        self.result_of_call(self.kind_of(expr), |to| Call::Apply { op, operands, span: expr.span, to })
    }

    /// `first` if it is `decisive`, and otherwise `second`.
    fn short_circuit(&mut self, first: &'p Expr, second: &'p Expr, decisive: bool) -> Operand {
        let first = self.condition(first);
        let goes_on = if decisive { self.not(first) } else { first };
        let both = self.speculate(|this| {
            let (second, doubts) = this.side(|this| this.condition(second));
            this.raise(doubts, Some(goes_on));
            Some(if decisive { this.builder.ins().bor(first, second) } else { this.builder.ins().band(first, second) })
        });
        if let Some(both) = both {
            return self.bool(both);
        }
        let first = self.bool(first);
        self.branches(Some(Kind::Bool), goes_on, |this| this.value(second), |_| first)
    }

    fn conditional(&mut self, expr: &'p Expr, condition: &'p Expr, yes: &'p Expr, no: &'p Expr) -> Operand {
        let holds = self.condition(condition);
        let chosen = self.speculate(|this| {
            let (yes, doubts) = this.side(|this| this.value(yes));
            this.raise(doubts, Some(holds));
            let (no, doubts) = this.side(|this| this.value(no));
            let fails = this.not(holds);
            this.raise(doubts, Some(fails));
            this.select(holds, &yes, &no)
        });
        chosen
            .unwrap_or_else(|| self.branches(self.kind_of(expr), holds, |this| this.value(yes), |this| this.value(no)))
    }

    fn branches(
        &mut self,
        kind: Option<Kind>,
        condition: Node,
        yes: impl FnOnce(&mut Self) -> Operand,
        no: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        if self.spoil_speculation() {
            return self.lost();
        }
        let mut merge = self.new_merge(kind);
        let other = self.builder.create_block();
        self.jump_unless(condition, other);
        let operand = yes(self);
        self.arrive(&mut merge, operand);
        self.builder.switch_to_block(other);
        let operand = no(self);
        self.arrive(&mut merge, operand);
        self.merged(merge)
    }

    fn otherwise(&mut self, expr: &'p Expr, first: &'p Expr, fallback: &'p Expr) -> Operand {
        let chosen = self.speculate(|this| {
            let (found, doubts) = this.side(|this| this.value(first));
            this.raise(Doubts { is_there: None, ..doubts }, None);
            let Some(is_there) = doubts.is_there else { return Some(found) };
            let (fallback, doubts) = this.side(|this| this.value(fallback));
            let is_missing = this.not(is_there);
            this.raise(doubts, Some(is_missing));
            this.select(is_there, &found, &fallback)
        });
        if let Some(chosen) = chosen {
            return chosen;
        }
        if self.spoil_speculation() {
            return self.lost();
        }
        let mut merge = self.new_merge(self.kind_of(expr));
        let handler = self.builder.create_block();
        let outer = self.missing.replace(handler);
        let (first_temporary, first_total) = (self.parts.temporaries, self.parts.totals);
        let found = self.value(first);
        self.missing = outer;
        self.arrive(&mut merge, found);
        self.builder.switch_to_block(handler);
        let (temporaries, totals) = (first_temporary..self.parts.temporaries, first_total..self.parts.totals);
        if !temporaries.is_empty() || !totals.is_empty() {
            self.call(Call::Abandon { temporaries, totals });
        }
        let fallback = self.value(fallback);
        self.arrive(&mut merge, fallback);
        self.merged(merge)
    }

    /// Forgets the locals that `emit` declares. The value must outlive them.
    fn scoped_value(&mut self, emit: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let outer = self.locals.len();
        let operand = emit(self);
        self.locals.truncate(outer);
        match operand {
            Operand::Boxed(Source::Local(slot)) if slot >= outer => {
                self.result_of_call(None, |to| Call::Move(Source::Local(slot), to))
            }
            _ => operand,
        }
    }

    fn inlined_call(&mut self, bindings: &'p [(Slot, Expr)], body: &'p Expr) -> Operand {
        for (slot, argument) in bindings {
            self.declare(*slot, argument, false);
        }
        self.value(body)
    }

    pub(super) fn declare(&mut self, slot: Slot, value: &'p Expr, is_assigned: bool) {
        if !is_assigned && let Some(held) = self.invariant(value) {
            return self.bind(slot, Binding::Held(held));
        }
        let binding = match self.value(value) {
            Operand::Scalar(scalar) if !is_assigned => Binding::Scalar(scalar),
            operand if let Some(kind) = Kind::of_type(&value.ty) => {
                let scalar = self.unboxed(operand, &kind);
                self.variables_for(scalar)
            }
            operand => {
                let source = self.source(operand);
                self.call(Call::Move(source, Sink::Local(slot)));
                Binding::Stored
            }
        };
        self.bind(slot, binding);
    }

    fn fn_body(&mut self, expr: &'p Expr, statements: &'p [Statement]) -> Operand {
        if self.spoil_speculation() {
            return self.lost();
        }
        let merge = self.new_merge(Kind::of_type(&expr.ty));
        let outer = self.returns.replace(merge);
        self.in_expression(|this| this.block(statements));
        // The last statement returns, so nothing gets here.
        let merge = std::mem::replace(&mut self.returns, outer).expect("it was put there");
        let exit = self.exit_block(Reason::Surprise);
        self.jump(exit);
        self.merged(merge)
    }

    pub(super) fn in_expression(&mut self, emit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_in_expression, true);
        emit(self);
        self.is_in_expression = outer;
    }
}

/// The items of a list of ints that is written out, if making it counts for no loop round.
fn few_ints(list: &Expr) -> Option<&[Expr]> {
    let ExprKind::Apply(Op::List, items) = &list.kind else { return None };
    ((1..8).contains(&items.len()) && items.iter().all(|item| item.ty == Type::Int)).then_some(items)
}
