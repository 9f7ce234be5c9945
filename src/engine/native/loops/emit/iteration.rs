//! Loops.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Node};
use cranelift_frontend::Variable;

use super::operand::{Binding, Scalar, Word};
use super::tables::FixedTable;
use super::{Emitter, PLAIN};
use crate::diagnostic::Span;
use crate::engine::lower::ir::Interval;
use crate::engine::native::loops::held::{Form, TableOf};
use crate::engine::native::loops::kind::{Kind, SMALL};
use crate::engine::native::loops::unit::{Call, Position, Rest, START, Walk};
use crate::language::check::{Expr, ExprKind, Op, Slot, Statement, Type};
use crate::language::eval::ROUNDS_PER_CHECK;
use crate::language::value::Items;
use crate::limits;

/// What a loop takes its items from.
pub(super) enum Sequence {
    Range(Word, Word),
    Table(usize, FixedTable),
    Walk(Walk),
}

/// A `for`, as a statement or in a comprehension.
#[derive(Clone, Copy)]
pub(super) struct ForLoop<'p> {
    pub slot: Slot,
    pub values: &'p Expr,
    pub body: &'p [Statement],
    pub counting: Counting,
}

/// When a loop counts its rounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counting {
    ByRound,
    /// A call in a loop, even one that is seldom made, keeps its values out of registers.
    ByBatch,
}

impl<'p> ForLoop<'p> {
    fn rest(self, position: Position<Node>, is_begun: bool) -> Rest<'p, Node> {
        Rest::For { slot: self.slot, values: self.values, body: self.body, position, is_begun }
    }
}

impl<'p> Emitter<'_, '_, 'p> {
    pub(super) fn sequence(&mut self, slot: Slot, values: &'p Expr, may_stop_early: bool) -> Sequence {
        if let ExprKind::Apply(Op::Range, ends) = &values.kind {
            let (first, last) = (self.int_value(&ends[0]), self.int_value(&ends[1]));
            if !may_stop_early {
                self.fail_if_too_long(first, last);
            }
            return self.range(first, last);
        }
        if let Some(held) = self.invariant(values)
            && let Some(table) = self.table(TableOf::Held(held))
            && let Form::Words(_) | Form::Characters = table.form
        {
            return Sequence::Table(held, table);
        }
        let (path, mut walk) = (self.path(values), self.new_walk(slot, values, None));
        if self.invariant(values).is_some() {
            walk.repeat = Some(self.parts.repeats);
            self.parts.repeats += 1;
        }
        self.call(Call::Begin { walk: walk.clone(), path, may_stop_early });
        Sequence::Walk(walk)
    }

    /// For the loop itself, of which `items` are left.
    pub(super) fn sequence_taken_over(&mut self, slot: Slot, values: &'p Expr, items: &Items) -> Sequence {
        if items.range().is_none() {
            let sampled = items.words().map(|(kind, _)| Kind::of_word(kind)).filter(|_| !self.is_cautious);
            let walk = self.new_walk(slot, values, sampled);
            self.parts.walk = Some(walk.clone());
            return Sequence::Walk(walk);
        }
        let (at, last) = (self.load(START), self.load(START + 1));
        let whole = ForLoop { slot, values, body: &[], counting: Counting::ByRound };
        self.within(whole.rest(Position::Range { at, last }, false), Self::mark_exit);
        self.range(Word::any(at), Word::any(last))
    }

    fn new_walk(&mut self, slot: Slot, values: &Expr, sampled: Option<Kind>) -> Walk {
        let kind = match &values.ty {
            Type::Text => Some(Kind::Character),
            ty => ty.element().as_ref().and_then(Kind::of_type).or(sampled),
        };
        let are_small = !self.is_cautious && matches!(kind, Some(Kind::Cell | Kind::Direction));
        self.parts.cursors = self.parts.cursors.max(self.open_cursors + 1);
        Walk { cursor: self.open_cursors, address: self.allocate(3), kind, are_small, slot, repeat: None }
    }

    fn fail_if_too_long(&mut self, first: Word, last: Word) {
        let has_items = self.comparison(Op::LessEqual, &[first], &[last]);
        let gap = self.builder.ins().isub(last.node, first.node);
        let is_long = self.compare_with(IntCC::UnsignedGreaterThanOrEqual, gap, limits::LOOP_ROUNDS as i64);
        let fails = self.builder.ins().band(has_items, is_long);
        self.fail_if(fails);
    }

    /// Guesses that its ends are small, unless their ranges say enough already.
    fn range(&mut self, first: Word, last: Word) -> Sequence {
        let [first, last] = [first, last].map(|end| {
            if self.is_cautious || end.range.magnitude() < 1 << 40 {
                return end;
            }
            let lifted = self.builder.ins().iadd_imm_s(end.node, -SMALL.low);
            let is_large = self.compare_with(IntCC::UnsignedGreaterThan, lifted, SMALL.high - SMALL.low);
            self.fail_if(is_large);
            Word { range: SMALL, ..end }
        });
        Sequence::Range(first, last)
    }

    pub(super) fn for_loop(&mut self, slot: Slot, values: &'p Expr, sequence: Sequence, body: &'p [Statement]) {
        let code = ForLoop { slot, values, body, counting: Counting::ByRound };
        self.breakable(|this, end| this.each(code, sequence, end, |this| this.block(body)));
    }

    /// `emit` must end by jumping to the block that it is given.
    fn breakable(&mut self, emit: impl FnOnce(&mut Self, Block)) {
        let (end, exit) = (self.builder.create_block(), self.exit);
        let outer = self.after_loop.replace(end);
        emit(self, end);
        (self.after_loop, self.exit) = (outer, exit);
        self.builder.switch_to_block(end);
    }

    /// Runs `round` on each item, and jumps to `end`.
    pub(super) fn each(&mut self, code: ForLoop<'p>, sequence: Sequence, end: Block, round: impl FnOnce(&mut Self)) {
        let (start, done) = (self.builder.create_block(), self.builder.create_block());
        self.go_on_in(start);
        let (first, last) = self.ends_at_hand(&sequence);
        let is_empty = self.builder.ins().icmp(IntCC::SignedGreaterThan, first, last);
        let counter = self.variable(first);
        self.jump_if(is_empty, done);
        if code.counting == Counting::ByBatch {
            let batch = self.builder.create_block();
            self.go_on_in(batch);
            let last_of_batch = self.count_batch(counter, last, code.values.span);
            self.rounds_up_to(code, &sequence, counter, last_of_batch, round);
            let is_last = self.builder.ins().icmp(IntCC::Equal, last_of_batch, last);
            self.builder.ins().brif(is_last, done, [], batch, []);
        } else {
            self.rounds_up_to(code, &sequence, counter, last, round);
            self.jump(done);
        }
        self.builder.switch_to_block(done);
        let Sequence::Walk(walk) = sequence else { return self.jump(end) };
        let (more, at) = (self.load(walk.address + 2), self.int(0));
        self.jump_unless(more, end);
        self.within(code.rest(Position::Cursor { cursor: walk.cursor, at }, false), Self::mark_exit);
        self.call(Call::Refill(walk));
        self.jump(start);
    }

    /// There is at least one.
    fn rounds_up_to(
        &mut self,
        code: ForLoop<'p>,
        sequence: &Sequence,
        counter: Variable,
        last: Node,
        round: impl FnOnce(&mut Self),
    ) {
        let (outer, head) = ((self.locals.len(), self.open_cursors), self.builder.create_block());
        self.go_on_in(head);
        let at = self.builder.use_var(counter);
        let position = match sequence {
            Sequence::Range(..) => Position::Range { at, last },
            Sequence::Table(held, _) => Position::Held { held: *held, at },
            Sequence::Walk(walk) => Position::Cursor { cursor: walk.cursor, at },
        };
        self.within(code.rest(position, false), Self::mark_exit);
        if code.counting == Counting::ByRound {
            self.count_round(code.values.span);
        }
        let item = self.item(sequence, at);
        self.bind(code.slot, item);
        self.open_cursors += usize::from(matches!(sequence, Sequence::Walk(_)));
        self.within(code.rest(position, true), round);
        self.locals.truncate(outer.0);
        self.open_cursors = outer.1;
        let next = self.builder.ins().iadd_imm_s(at, 1);
        self.builder.def_var(counter, next);
        let goes_on = self.builder.ins().icmp(IntCC::NotEqual, at, last);
        self.jump_if(goes_on, head);
    }

    /// Counts the next rounds in advance, and gives the counter's value in the last of them.
    fn count_batch(&mut self, counter: Variable, last: Node, span: Span) -> Node {
        let (at, before) = (self.builder.use_var(counter), self.builder.use_var(self.rounds));
        let (gap, most) = (self.builder.ins().isub(last, at), self.int(ROUNDS_PER_CHECK as i64 - 1));
        let others = self.builder.ins().umin(gap, most);
        let count = self.builder.ins().iadd_imm_s(others, 1);
        let rounds = self.builder.ins().iadd(before, count);
        let changed = self.builder.ins().bxor(before, rounds);
        let is_early = self.compare_with(IntCC::UnsignedLessThan, changed, ROUNDS_PER_CHECK as i64);
        self.set_rounds(rounds, is_early, span);
        self.builder.ins().iadd(at, others)
    }

    /// The first and last values of the counter. A walk may have more items after those.
    fn ends_at_hand(&mut self, sequence: &Sequence) -> (Node, Node) {
        let count = match sequence {
            Sequence::Range(first, last) => return (first.node, last.node),
            Sequence::Table(_, table) => self.table_length(*table),
            Sequence::Walk(walk) => self.load(walk.address + 1),
        };
        (self.int(0), self.builder.ins().iadd_imm_s(count, -1))
    }

    fn item(&mut self, sequence: &Sequence, at: Node) -> Binding {
        match sequence {
            Sequence::Range(first, last) => {
                let range = Interval::new(first.range.low, last.range.high.max(first.range.low));
                Binding::Scalar(Scalar::one(Kind::Int, Word { node: at, range }))
            }
            Sequence::Table(_, table) => {
                let first = self.table_start(*table);
                Binding::Scalar(self.load_item(table.form, first, at, PLAIN))
            }
            Sequence::Walk(Walk { kind: Some(kind), address, are_small, .. }) => {
                let (first, index) = (self.load(*address), self.builder.ins().imul_imm_u(at, kind.width() as i64));
                let address = self.element_address(first, index, 3);
                let range = if *are_small { SMALL } else { Interval::ANY };
                let word =
                    |offset| Word { node: self.builder.ins().load(I64, PLAIN, address, 8 * offset as i32), range };
                Binding::Scalar(Scalar { kind: kind.clone(), words: (0..kind.width()).map(word).collect() })
            }
            Sequence::Walk(Walk { kind: None, .. }) => Binding::Stored,
        }
    }

    /// Goes on with a `while` that has had `rounds`.
    pub(super) fn while_loop(&mut self, condition: &'p Expr, body: &'p [Statement], rounds: Node) {
        self.breakable(|this, end| {
            let (counter, head) = (this.variable(rounds), this.builder.create_block());
            this.go_on_in(head);
            let rounds = this.builder.use_var(counter);
            this.within(Rest::While { condition, body, rounds }, Self::mark_exit);
            let holds = this.condition(condition);
            this.jump_unless(holds, end);
            let rounds = this.builder.ins().iadd_imm_s(rounds, 1);
            this.builder.def_var(counter, rounds);
            let is_endless = this.compare_with(IntCC::SignedGreaterThanOrEqual, rounds, limits::WHILE_ROUNDS as i64);
            this.fail_if(is_endless);
            this.count_round(condition.span);
            this.within(Rest::While { condition, body, rounds }, |this| this.block(body));
            this.jump(head);
        });
    }

    fn count_round(&mut self, span: Span) {
        let before = self.builder.use_var(self.rounds);
        let rounds = self.builder.ins().iadd_imm_s(before, 1);
        let since_check = self.builder.ins().band_imm_u(rounds, ROUNDS_PER_CHECK as i64 - 1);
        self.set_rounds(rounds, since_check, span);
    }

    /// Looks at the limits, unless it `is_early` for that.
    fn set_rounds(&mut self, rounds: Node, is_early: Node, span: Span) {
        self.builder.def_var(self.rounds, rounds);
        let (check, next) = (self.cold_block(), self.builder.create_block());
        self.builder.ins().brif(is_early, next, [], check, []);
        self.builder.switch_to_block(check);
        self.call(Call::CheckLimits(span));
        self.go_on_in(next);
    }
}
