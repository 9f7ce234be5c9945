//! The code that tests each move against a `Sieve`. Whether a move passes cannot be predicted, so there is no branch on
//! it: every move is written down, and counted only if it passes.

use std::mem::offset_of;

use super::{Assembler, Invocation, POINTER, Translator};
use crate::engine::graph::{NARROW_LEVEL, SieveForm, SieveKind, UNSIFTED_COST};
use crate::engine::lower::ir::{BinaryOp, Operand, Width};

#[derive(Clone, Copy)]
struct Target<V> {
    /// It may be anything if the move is not available.
    state: V,
    /// 0 or 1.
    is_available: V,
    /// Of the sieve.
    entries: usize,
}

impl<A: Assembler> Translator<'_, A> {
    /// If levels are wanted, notes the size of the one just made, and goes on to it if it is narrow.
    pub(super) fn end_level(&mut self, begin: A::Block, done: A::Block) {
        let [note, go_on] = std::array::from_fn(|_| self.out.block());
        let levels = self.field(offset_of!(Invocation, sieve.levels));
        self.out.branch(levels, note, &[], done);

        self.out.switch_to(note);
        let found = self.out.get(self.found);
        let position = self.out.get(self.position);
        let size = self.out.binary(BinaryOp::Subtract, found, position);
        let mark = self.pointer(offset_of!(Invocation, marks));
        self.out.store(Width::U32, size, mark, 0);
        let next_mark = self.out.with_int(BinaryOp::Add, mark, 4);
        let levels = self.out.with_int(BinaryOp::Add, levels, -1);
        self.out.store(POINTER, next_mark, self.invocation, offset_of!(Invocation, marks));
        self.set_field(offset_of!(Invocation, sieve.levels), levels);
        self.set_field(offset_of!(Invocation, count), found);
        self.out.branch(levels, go_on, &[], done);

        self.out.switch_to(go_on);
        // An empty level wraps round.
        let beyond_first = self.out.with_int(BinaryOp::Add, size, -1);
        let narrow = self.out.int(NARROW_LEVEL as i64);
        let is_narrow = self.out.binary(BinaryOp::Below, beyond_first, narrow);
        self.out.branch(is_narrow, begin, &[], done);
    }

    /// The move is available only if `counts`, where that is given.
    pub(super) fn emit_if_passes(
        &mut self,
        SieveForm { kind, entries }: SieveForm,
        target: Operand,
        cost: Option<Operand>,
        counts: Option<Operand>,
    ) {
        let state = self.operand(target);
        let found = self.out.get(self.found);
        let place = self.element(self.targets, found, 8);
        self.out.store(Width::I64, state, place, 0);
        let is_available = match counts {
            Some(counts) => self.operand(counts),
            None => self.out.int(1),
        };
        let target = Target { state, is_available, entries };
        let passes = match kind {
            SieveKind::Bits => self.set_bit(target),
            SieveKind::SmallAmounts { budget_bits: 0 } => self.set_byte(target),
            SieveKind::SmallAmounts { budget_bits } => self.raise_amount(target, budget_bits, Width::U8),
            SieveKind::LargeAmounts { budget_bits } => self.raise_amount(target, budget_bits, Width::U32),
            SieveKind::Costs { passes_ties } => self.lower_cost(target, cost.expect("it has costs"), passes_ties),
        };
        let found = self.out.binary(BinaryOp::Add, found, passes);
        self.out.set(self.found, found);
        let edges = self.out.get(self.edges);
        let edges = self.out.binary(BinaryOp::Add, edges, is_available);
        self.out.set(self.edges, edges);
    }

    /// The address and the value of the target's entry, whose index leaves out its lowest `shift` bits.
    fn entry(&mut self, target: Target<A::Value>, shift: u32, width: Width) -> (A::Value, A::Value) {
        let index = if shift == 0 {
            target.state
        } else {
            self.out.with_int(BinaryOp::ShiftRight, target.state, i64::from(shift))
        };
        let index = self.out.with_int(BinaryOp::And, index, target.entries as i64 - 1);
        let address = self.element(self.sieve_table, index, width.bytes());
        (address, self.out.load(width, address, 0))
    }

    /// As 0 or 1.
    fn is_less(&mut self, a: A::Value, b: A::Value) -> A::Value {
        let holds = self.out.binary(BinaryOp::Less, a, b);
        self.out.widened(holds)
    }

    fn set_bit(&mut self, target: Target<A::Value>) -> A::Value {
        let (address, old) = self.entry(target, 6, Width::I64);
        let bit = self.out.binary(BinaryOp::ShiftLeft, target.is_available, target.state);
        let new = self.out.binary(BinaryOp::Or, old, bit);
        self.out.store(Width::I64, new, address, 0);
        let was_set = self.out.binary(BinaryOp::Equal, old, new);
        let passes = self.out.negated(was_set);
        self.out.widened(passes)
    }

    /// With no budget, an entry is 0 or 1.
    fn set_byte(&mut self, target: Target<A::Value>) -> A::Value {
        let (address, old) = self.entry(target, 0, Width::U8);
        let new = self.out.binary(BinaryOp::Or, old, target.is_available);
        self.out.store(Width::U8, new, address, 0);
        self.out.binary(BinaryOp::Subtract, new, old)
    }

    fn raise_amount(&mut self, target: Target<A::Value>, budget_bits: u32, width: Width) -> A::Value {
        let amount = self.out.with_int(BinaryOp::And, target.state, (1 << budget_bits) - 1);
        let amount = self.out.with_int(BinaryOp::Add, amount, 1);
        let amount = self.out.binary(BinaryOp::Multiply, amount, target.is_available);
        let (address, old) = self.entry(target, budget_bits, width);
        let new = self.out.binary(BinaryOp::Max, old, amount);
        self.out.store(width, new, address, 0);
        self.is_less(old, amount)
    }

    /// Also writes down the cost.
    fn lower_cost(&mut self, target: Target<A::Value>, cost: Operand, passes_ties: bool) -> A::Value {
        let cost = self.operand(cost);
        let (unsifted, go_on) = (self.out.int(UNSIFTED_COST.into()), self.out.block());
        let fits = self.out.binary(BinaryOp::Below, cost, unsifted);
        self.out.branch(fits, go_on, &[], self.bailed);

        self.out.switch_to(go_on);
        let found = self.out.get(self.found);
        let costs = self.pointer(offset_of!(Invocation, costs));
        let place = self.element(costs, found, 8);
        self.out.store(Width::I64, cost, place, 0);
        let headroom = self.field(offset_of!(Invocation, sieve.headroom));
        let left = self.out.binary(BinaryOp::Subtract, headroom, cost);
        let left = self.out.binary(BinaryOp::Multiply, left, target.is_available);
        let (address, old) = self.entry(target, 0, Width::U32);
        let bar = if passes_ties { self.out.with_int(BinaryOp::Add, left, -1) } else { left };
        let new = self.out.binary(BinaryOp::Max, old, bar);
        self.out.store(Width::U32, new, address, 0);
        self.is_less(old, left)
    }
}
