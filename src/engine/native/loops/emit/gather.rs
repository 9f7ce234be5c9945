//! Comprehensions. One that is summed, counted or searched keeps its total in registers.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Node};
use cranelift_frontend::Variable;

use super::Emitter;
use super::iteration::{Counting, ForLoop, Sequence};
use super::operand::{Operand, Word};
use crate::engine::lower::ir::{CheckedOp, Interval};
use crate::engine::native::loops::kind::{Kind, SMALL};
use crate::engine::native::loops::unit::{Call, TOTAL, Tally};
use crate::language::check::{Clause, Expr, Op, Slot, Type};
use crate::language::eval::Total;
use crate::platform::with_stack;

/// So many terms of up to this as the limit on loops allows add up to less than 2^61.
const SAFE_TERM: u64 = 1 << 32;

pub(super) struct Accumulator<'p> {
    tally: Tally,
    /// The sum, the count or the best; and whether any element was met, or the decisive one.
    so_far: Variable,
    is_met: Variable,
    /// Its number among the machine's totals, if it is boxed.
    boxed: usize,
    element: &'p Expr,
    /// Where the decisive element leads.
    decided: Block,
}

impl<'p> Emitter<'_, '_, 'p> {
    pub(super) fn gather(&mut self, expr: &'p Expr, total: Total, clauses: &'p [Clause], element: &'p Expr) -> Operand {
        if self.spoil_speculation() {
            return self.lost();
        }
        let tally = Tally::of(&total, element.ty == Type::Int);
        let first = match tally {
            Tally::Extreme { is_least: true } => i64::MAX,
            Tally::Extreme { is_least: false } => i64::MIN,
            Tally::Until(_) | Tally::Count | Tally::Sum | Tally::Boxed => 0,
        };
        let (words, end) = ([self.int(first), self.int(0)], self.builder.create_block());
        let accumulator = self.accumulator(tally, words, element, end);
        if tally == Tally::Boxed {
            self.call(Call::OpenTotal(accumulator.boxed, total));
        }
        self.in_expression(|this| this.clauses(clauses, &accumulator));
        self.go_on_in(end);
        self.result(expr, &accumulator)
    }

    /// For the loop itself.
    pub(super) fn accumulator_taken_over(
        &mut self,
        tally: Tally,
        element: &'p Expr,
        decided: Block,
    ) -> Accumulator<'p> {
        let words = [self.load(TOTAL), self.load(TOTAL + 1)];
        let accumulator = self.accumulator(tally, words, element, decided);
        self.total = vec![accumulator.so_far, accumulator.is_met];
        accumulator
    }

    fn accumulator(&mut self, tally: Tally, words: [Node; 2], element: &'p Expr, decided: Block) -> Accumulator<'p> {
        let ([so_far, is_met], boxed) = (words.map(|word| self.variable(word)), self.parts.totals);
        self.parts.totals += usize::from(tally == Tally::Boxed);
        Accumulator { tally, so_far, is_met, boxed, element, decided }
    }

    fn result(&mut self, expr: &Expr, accumulator: &Accumulator<'p>) -> Operand {
        let (so_far, is_met) = (self.builder.use_var(accumulator.so_far), self.builder.use_var(accumulator.is_met));
        match accumulator.tally {
            Tally::Until(decisive) => {
                let holds = self.compare_with(IntCC::Equal, is_met, decisive.into());
                self.bool(holds)
            }
            Tally::Count => Operand::int(Word { node: so_far, range: Interval::new(0, SMALL.high) }),
            Tally::Sum => Operand::int(Word::any(so_far)),
            Tally::Extreme { .. } => {
                let is_there = self.compare_with(IntCC::NotEqual, is_met, 0);
                self.missing_unless(is_there);
                Operand::int(Word::any(so_far))
            }
            Tally::Boxed => self.result_of_call(self.kind_of(expr), |to| Call::CloseTotal(accumulator.boxed, to)),
        }
    }

    fn clauses(&mut self, clauses: &'p [Clause], accumulator: &Accumulator<'p>) {
        match clauses.split_first() {
            None => {
                let element = self.value(accumulator.element);
                self.accumulate(accumulator, element, None);
            }
            Some((Clause::If(condition), rest)) => {
                let holds = self.condition(condition);
                if let Some((counts, element)) = self.speculate(|this| this.guarded_element(holds, rest, accumulator)) {
                    return self.accumulate(accumulator, element, Some(counts));
                }
                let next = self.builder.create_block();
                self.jump_unless(holds, next);
                with_stack(|| self.clauses(rest, accumulator));
                self.go_on_in(next);
            }
            Some((Clause::For(slot, values), rest)) => {
                let sequence = self.sequence(*slot, values, matches!(accumulator.tally, Tally::Until(_)));
                with_stack(|| self.gather_for(*slot, values, sequence, rest, accumulator));
            }
        }
    }

    pub(super) fn gather_for(
        &mut self,
        slot: Slot,
        values: &'p Expr,
        sequence: Sequence,
        rest: &'p [Clause],
        accumulator: &Accumulator<'p>,
    ) {
        let end = self.builder.create_block();
        let round = |this: &mut Self| this.in_expression(|this| this.clauses(rest, accumulator));
        // An exit forgets the rounds of an expression, so only a loop that may end early must count them one by one.
        let runs_through = self.missing.is_none() && !matches!(accumulator.tally, Tally::Until(_));
        let counting = if self.is_in_expression && runs_through { Counting::ByBatch } else { Counting::ByRound };
        self.each(ForLoop { slot, values, body: &[], counting }, sequence, end, round);
        self.builder.switch_to_block(end);
    }

    /// In a speculation: whether `holds` and the `if`s of `rest` all do, and the element.
    fn guarded_element(
        &mut self,
        holds: Node,
        rest: &'p [Clause],
        accumulator: &Accumulator<'p>,
    ) -> Option<(Node, Operand)> {
        if matches!(accumulator.tally, Tally::Until(_) | Tally::Boxed) {
            return None;
        }
        let (inner, doubts) = self.side(|this| match rest.split_first() {
            None => Some((None, this.value(accumulator.element))),
            Some((Clause::If(condition), rest)) => {
                let holds = this.condition(condition);
                this.guarded_element(holds, rest, accumulator).map(|(holds, element)| (Some(holds), element))
            }
            Some((Clause::For(..), _)) => None,
        });
        let (others_hold, element) = inner.filter(|(_, element)| element.as_scalar().is_some())?;
        self.raise(doubts, Some(holds));
        let is_usable = accumulator.tally == Tally::Count || element.as_int().is_some();
        is_usable.then(|| (self.and_maybe(holds, others_hold), element))
    }

    /// The element counts only if `condition` holds, where there is one.
    fn accumulate(&mut self, accumulator: &Accumulator<'p>, element: Operand, condition: Option<Node>) {
        let (so_far, one) = (Word::any(self.builder.use_var(accumulator.so_far)), self.known_word(1));
        let next = match accumulator.tally {
            Tally::Until(decisive) => return self.stop_at(decisive, element, accumulator),
            Tally::Count => self.added(so_far, one, condition),
            Tally::Sum => {
                let term = self.unboxed(element, &Kind::Int).words[0];
                self.added(so_far, term, condition)
            }
            Tally::Extreme { is_least } => {
                let element = self.unboxed(element, &Kind::Int).words[0];
                let was_met = self.builder.use_var(accumulator.is_met);
                let is_met = self.if_it_holds(condition, one.node, was_met);
                self.builder.def_var(accumulator.is_met, is_met);
                let best = self.better(is_least, so_far, element);
                self.if_it_holds(condition, best.node, so_far.node)
            }
            Tally::Boxed => {
                let element = self.source(element);
                self.call(Call::AddToTotal(accumulator.boxed, element, accumulator.element.span));
                self.added(so_far, one, None)
            }
        };
        self.builder.def_var(accumulator.so_far, next);
    }

    fn stop_at(&mut self, decisive: bool, element: Operand, accumulator: &Accumulator<'p>) {
        let (element, wanted) = (self.unboxed(element, &Kind::Bool), self.known_word(decisive.into()));
        let (is_decisive, next) = (self.comparison(Op::Equal, &element.words, &[wanted]), self.builder.create_block());
        self.jump_unless(is_decisive, next);
        let one = self.int(1);
        self.builder.def_var(accumulator.is_met, one);
        self.jump(accumulator.decided);
        self.builder.switch_to_block(next);
    }

    fn if_it_holds(&mut self, condition: Option<Node>, yes: Node, no: Node) -> Node {
        condition.map_or(yes, |condition| self.builder.ins().select(condition, yes, no))
    }

    fn added(&mut self, sum: Word, term: Word, condition: Option<Node>) -> Node {
        let zero = self.int(0);
        let node = match condition {
            Some(condition) if term.range.single() == Some(1) => self.builder.ins().uextend(I64, condition),
            _ => self.if_it_holds(condition, term.node, zero),
        };
        if term.range.magnitude() <= SAFE_TERM {
            return self.builder.ins().iadd(sum.node, node);
        }
        self.checked(CheckedOp::Add, sum, Word::any(node)).node
    }
}
