//! Statements.

use cranelift_codegen::ir::Value as Node;
use itertools::Itertools;

use super::Emitter;
use super::operand::{Binding, Operand};
use super::paths::list_form;
use super::views::ViewUse;
use crate::diagnostic::Span;
use crate::engine::native::loops::held::Form;
use crate::engine::native::loops::kind::Kind;
use crate::engine::native::loops::unit::{Call, Live, Reason, Rest, Sink};
use crate::language::check::{Access, Expr, ExprKind, Holder, Op, Place, Slot, Statement, StatementKind, Type, Update};

impl<'p> Emitter<'_, '_, 'p> {
    pub(super) fn block(&mut self, statements: &'p [Statement]) {
        let (locals, exit) = (self.locals.len(), self.exit);
        for (position, statement) in statements.iter().enumerate() {
            let later = &statements[position + 1..];
            self.at(statement.span, |this| {
                this.within(Rest::Block(&statements[position..]), Self::mark_exit);
                this.within(Rest::Block(later), |this| this.statement(statement, later));
            });
        }
        self.locals.truncate(locals);
        self.exit = exit;
    }

    pub(super) fn within(&mut self, rest: Rest<'p, Node>, emit: impl FnOnce(&mut Self)) {
        self.rests.push(rest);
        emit(self);
        self.rests.pop();
    }

    fn statement(&mut self, statement: &'p Statement, later: &'p [Statement]) {
        use StatementKind as S;
        match &statement.kind {
            S::Let(slot, value) => self.declare(*slot, value, Access::of(later).writes.locals.contains(slot)),
            S::Assign(Place::Local(slot), value) => self.assign(*slot, value),
            S::Update(update) if let Holder::Local(slot) = update.whole => self.update(slot, update),
            S::If(branches, otherwise) => self.if_chain(branches, otherwise),
            S::Block(body) => self.block(body),
            S::While(condition, body) => {
                let rounds = self.int(0);
                self.while_loop(condition, body, rounds);
            }
            S::For(slot, values, body) => {
                let sequence = self.sequence(*slot, values, true);
                self.for_loop(*slot, values, sequence, body);
            }
            S::Break if let Some(after) = self.after_loop => self.jump_away(after),
            S::Return(value) if self.returns.is_some() => self.return_value(value),
            S::Require(condition, _) => {
                let holds = self.condition(condition);
                let exit = self.exit_block(Reason::Planned);
                self.jump_unless(holds, exit);
            }
            S::Print(values) => self.print(values, statement.span),
            S::Break | S::Return(_) | S::Assign(..) | S::Update(_) | S::Spend(..) | S::Refill(..) => self.hand_over(),
            S::Remove(_) | S::Host(_) | S::Draw(..) => self.hand_over(),
        }
    }

    /// Leaves the statement to the evaluator.
    fn hand_over(&mut self) {
        let exit = self.exit_block(Reason::Planned);
        self.jump_away(exit);
    }

    fn return_value(&mut self, value: &'p Expr) {
        let operand = self.value(value);
        if let Some(mut merge) = self.returns.take() {
            self.arrive(&mut merge, operand);
            self.returns = Some(merge);
            let unreached = self.builder.create_block();
            self.builder.switch_to_block(unreached);
        }
    }

    fn print(&mut self, values: &'p [Expr], span: Span) {
        let operands = self.values(values);
        let values = self.sources(operands);
        self.call(Call::Print(values, span));
    }

    fn if_chain(&mut self, branches: &'p [(Expr, Vec<Statement>)], otherwise: &'p [Statement]) {
        let end = self.builder.create_block();
        for (condition, body) in branches {
            let (holds, next) = (self.condition(condition), self.builder.create_block());
            self.jump_unless(holds, next);
            self.block(body);
            self.jump(end);
            self.builder.switch_to_block(next);
        }
        self.block(otherwise);
        self.go_on_in(end);
    }

    fn live(&self) -> Live {
        let kept_elsewhere = self.locals.iter().positions(|local| !matches!(local, Some(Binding::Stored))).collect();
        Live { locals: self.locals.len(), kept_elsewhere, cursors: self.open_cursors }
    }

    fn assign(&mut self, slot: Slot, value: &'p Expr) {
        if let Some(Some(Binding::Variables(kind, variables))) = self.locals.get(slot).cloned() {
            let operand = self.value(value);
            for (variable, word) in variables.into_iter().zip(self.unboxed(operand, &kind).words) {
                self.builder.def_var(variable, word.node);
            }
            return;
        }
        match value.as_change_to(slot) {
            Some((Op::Add, [Expr { kind: ExprKind::Apply(Op::List, items), .. }]))
                if let [item] = &items[..]
                    && let Some(kind) = self.kind_of(item) =>
            {
                self.push(slot, item, &kind, value);
            }
            Some((op, operands)) => self.change(slot, op, operands, value),
            None => {
                let operand = self.value(value);
                let source = self.source(operand);
                self.call(Call::Move(source, Sink::Local(slot)));
            }
        }
    }

    /// `local += [item]`, of which `whole` is the right side.
    fn push(&mut self, slot: Slot, item: &'p Expr, kind: &Kind, whole: &Expr) {
        let item = self.value(item);
        let item = Operand::from(self.unboxed(item, kind));
        let form = kind.word_kind().map(Form::Words).filter(|_| matches!(whole.ty, Type::List(_)));
        let used = form.and_then(|form| self.view(Some(slot), &[], form));
        if let Some(used) = used {
            self.push_item(used, item.clone());
        }
        self.or_do_on_miss(used, |this, view| {
            let item = this.source(item);
            this.call(Call::Push { slot, item, span: whole.span, view, live: this.live() });
        });
    }

    fn change(&mut self, slot: Slot, op: Op, operands: &'p [Expr], whole: &Expr) {
        let operands = self.values(operands);
        let used = match (op, &operands[..]) {
            (Op::Slice, [first, last]) => self.quick_slice(slot, first, last, &whole.ty),
            (Op::Add, [cell]) if matches!(whole.ty, Type::Set(_)) => self.quick_insert(slot, cell),
            _ => None,
        };
        self.or_do_on_miss(used, |this, view| {
            let operands = this.sources(operands);
            this.call(Call::Change { slot, op, operands, span: whole.span, view, live: this.live() });
        });
    }

    fn quick_slice(&mut self, slot: Slot, first: &Operand, last: &Operand, ty: &Type) -> Option<ViewUse> {
        let last = last.as_int().filter(|_| first.as_int().is_some_and(|first| first.range.single() == Some(0)))?;
        let used = self.view(Some(slot), &[], list_form(ty)?)?;
        self.shorten(used, last.node);
        Some(used)
    }

    fn quick_insert(&mut self, slot: Slot, cell: &Operand) -> Option<ViewUse> {
        let cell = cell.words(&Kind::Cell)?;
        let used = self.view(Some(slot), &[], Form::Bits)?;
        self.add_cell(used, cell);
        Some(used)
    }

    fn update(&mut self, slot: Slot, update: &'p Update) {
        if !matches!(self.locals.get(slot), Some(Some(Binding::Stored))) {
            return self.hand_over();
        }
        let (keys, operands) = (self.values(&update.keys), self.values(update.operands()));
        let used = self.quick_update(slot, update, &keys, &operands);
        self.or_do_on_miss(used, |this, view| {
            let (keys, operands) = (this.sources(keys), this.sources(operands));
            this.call(Call::Write { slot, update, keys, operands, view, live: this.live() });
        });
    }

    /// For a word in a list, or in a list of lists.
    fn quick_update(&mut self, slot: Slot, update: &Update, keys: &[Operand], operands: &[Operand]) -> Option<ViewUse> {
        let ((last, outer), [value]) = (keys.split_last()?, operands) else { return None };
        let mut ty = update.ty.clone();
        for key in keys {
            if !matches!(ty, Type::List(_)) || key.as_int().is_none() {
                return None;
            }
            ty = ty.element()?;
        }
        let kind = if update.operator.is_some() { Kind::of_type(&ty)? } else { value.as_scalar()?.kind.clone() };
        let position = last.as_int()?.node;
        let used = self.view(Some(slot), outer, Form::Words(kind.word_kind()?))?;
        self.miss_unless_writable(used);
        let old = self.viewed_item(used, position);
        let new = match update.operator {
            Some(op) => self.on_scalars(op, &[old.into(), value.clone()]),
            None => Some(value.clone()),
        };
        self.store_item(used, position, new);
        Some(used)
    }
}
