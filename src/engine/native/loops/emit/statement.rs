//! Statements.

use cranelift_codegen::ir::{InstBuilder, Value as Node};

use super::operand::{Binding, Operand};
use super::{Emitter, PLAIN};
use crate::diagnostic::Span;
use crate::engine::native::loops::held::Form;
use crate::engine::native::loops::kind::Kind;
use crate::engine::native::loops::unit::{Call, Live, Reason, Rest, Sink};
use crate::language::check::{Access, Expr, ExprKind, Holder, Op, Place, Slot, Statement, StatementKind, Type, Update};
use crate::language::value::WordKind;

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
                let (holds, exit) = (self.condition(condition), self.exit_block(Reason::Planned));
                self.jump_unless(holds, exit);
            }
            S::Print(values) => self.print(values, statement.span),
            S::Break | S::Return(_) | S::Assign(..) | S::Update(_) | S::Spend(..) | S::Refill(..) => self.hand_over(),
            S::Remove(_) | S::Host(_) => self.hand_over(),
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
        Live { locals: self.locals.len(), cursors: self.open_cursors }
    }

    fn assign(&mut self, slot: Slot, value: &'p Expr) {
        if let Some(Some(Binding::Variables(kind, variables))) = self.locals.get(slot).cloned() {
            let operand = self.value(value);
            for (variable, word) in variables.into_iter().zip(self.unboxed(operand, &kind).words) {
                self.builder.def_var(variable, word.node);
            }
            return;
        }
        let (span, live) = (value.span, self.live());
        let call = match value.as_change_to(slot) {
            Some((Op::Add, [Expr { kind: ExprKind::Apply(Op::List, items), .. }]))
                if let [item] = &items[..]
                    && let Some(kind) = self.kind_of(item) =>
            {
                let item = self.value(item);
                let item = self.unboxed(item, &kind);
                Call::Push { slot, item: self.source(item.into()), span, live }
            }
            Some((op, operands)) => {
                let operands = self.values(operands);
                Call::Change { slot, op, operands: self.sources(operands), span, live }
            }
            None => {
                let operand = self.value(value);
                Call::Move(self.source(operand), Sink::Local(slot))
            }
        };
        self.call(call);
    }

    fn update(&mut self, slot: Slot, update: &'p Update) {
        if !matches!(self.locals.get(slot), Some(Some(Binding::Stored))) {
            return self.hand_over();
        }
        let (keys, operands) = (self.values(&update.keys), self.values(update.operands()));
        let words = written_words(update, &keys, &operands);
        let hit = words.and_then(|words| self.view(Some(slot), &keys, Some(words), true));
        let end = self.builder.create_block();
        if let Some((hit, words)) = hit.as_ref().zip(words) {
            let mut new = Some(operands[0].clone());
            if let Some(op) = update.operator {
                let old = self.load_item(Form::Words(words), hit.first, hit.position, PLAIN);
                new = self.on_scalars(op, &[old.into(), operands[0].clone()]);
            }
            match new {
                Some(Operand::Scalar(new)) => {
                    let address = self.element_address(hit.first, hit.position, 3);
                    self.builder.ins().store(PLAIN, new.words[0].node, address, 0);
                    self.jump(end);
                }
                _ => self.jump(hit.miss),
            }
            self.builder.switch_to_block(hit.miss);
        }
        let (keys, operands) = (self.sources(keys), self.sources(operands));
        self.call(Call::Write { slot, update, keys, operands, view: hit.map(|hit| hit.view), live: self.live() });
        self.go_on_in(end);
    }
}

/// The kind of the list's words, if the update may be one store.
fn written_words(update: &Update, keys: &[Operand], operands: &[Operand]) -> Option<WordKind> {
    let [Operand::Scalar(value)] = operands else { return None };
    let mut ty = update.ty.clone();
    for _ in keys {
        ty = matches!(ty, Type::List(_)).then(|| ty.element())??;
    }
    let is_one_word = value.kind == Kind::Int || (value.kind.width() == 1 && update.operator.is_none());
    value.kind.word_kind().filter(|_| is_one_word)
}
