//! The code that tests each move against a `Sieve`. Whether a move passes cannot be predicted, so there is no branch on
//! it: every move is written down, and counted only if it passes.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Type, Value};

use super::{Invocation, TRUSTED, Translator};
use crate::engine::graph::{NARROW_LEVEL, SieveForm, SieveKind, UNSIFTED_COST};
use crate::engine::lower::ir::Operand;

#[derive(Clone, Copy)]
struct Target {
    /// It may be anything if the move is not available.
    state: Value,
    /// 0 or 1.
    is_available: Value,
    /// Of the sieve.
    entries: usize,
}

impl Translator<'_> {
    /// If levels are wanted, notes the size of the one just made, and goes on to it if it is narrow.
    pub(super) fn end_level(&mut self, begin: Block, done: Block) {
        let [note, go_on] = std::array::from_fn(|_| self.builder.create_block());
        let levels = self.field(offset_of!(Invocation, sieve.levels));
        self.builder.ins().brif(levels, note, [], done, []);

        self.builder.switch_to_block(note);
        let found = self.builder.use_var(self.found);
        let position = self.builder.use_var(self.position);
        let size = self.builder.ins().isub(found, position);
        let mark = self.field(offset_of!(Invocation, marks));
        self.builder.ins().istore32(TRUSTED, size, mark, 0);
        let next_mark = self.builder.ins().iadd_imm_s(mark, 4);
        let levels = self.builder.ins().iadd_imm_s(levels, -1);
        self.set_field(offset_of!(Invocation, marks), next_mark);
        self.set_field(offset_of!(Invocation, sieve.levels), levels);
        self.set_field(offset_of!(Invocation, count), found);
        self.builder.ins().brif(levels, go_on, [], done, []);

        self.builder.switch_to_block(go_on);
        // An empty level wraps round.
        let beyond_first = self.builder.ins().iadd_imm_s(size, -1);
        let narrow = self.int(NARROW_LEVEL as i64);
        let is_narrow = self.builder.ins().icmp(IntCC::UnsignedLessThan, beyond_first, narrow);
        self.builder.ins().brif(is_narrow, begin, [], done, []);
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
        let found = self.builder.use_var(self.found);
        let place = self.element(self.targets, found, 8);
        self.builder.ins().store(TRUSTED, state, place, 0);
        let is_available = match counts {
            Some(counts) => self.operand(counts),
            None => self.int(1),
        };
        let target = Target { state, is_available, entries };
        let passes = match kind {
            SieveKind::Bits => self.set_bit(target),
            SieveKind::SmallAmounts { budget_bits: 0 } => self.set_byte(target),
            SieveKind::SmallAmounts { budget_bits } => self.raise_amount(target, budget_bits, I8),
            SieveKind::LargeAmounts { budget_bits } => self.raise_amount(target, budget_bits, I32),
            SieveKind::Costs { passes_ties } => self.lower_cost(target, cost.expect("it has costs"), passes_ties),
        };
        let found = self.builder.ins().iadd(found, passes);
        self.builder.def_var(self.found, found);
        let edges = self.builder.use_var(self.edges);
        let edges = self.builder.ins().iadd(edges, is_available);
        self.builder.def_var(self.edges, edges);
    }

    /// The address and the value of the target's entry, whose index leaves out its lowest `shift` bits.
    fn entry(&mut self, target: Target, shift: u32, width: Type) -> (Value, Value) {
        let index =
            if shift == 0 { target.state } else { self.builder.ins().ushr_imm_u(target.state, i64::from(shift)) };
        let index = self.builder.ins().band_imm_u(index, target.entries as i64 - 1);
        let address = self.element(self.sieve_table, index, width.bytes() as usize);
        let value = match width {
            I8 => self.builder.ins().uload8(I64, TRUSTED, address, 0),
            I32 => self.builder.ins().uload32(TRUSTED, address, 0),
            _ => self.builder.ins().load(I64, TRUSTED, address, 0),
        };
        (address, value)
    }

    fn set_entry(&mut self, address: Value, value: Value, width: Type) {
        let value = if width == I64 { value } else { self.builder.ins().ireduce(width, value) };
        self.builder.ins().store(TRUSTED, value, address, 0);
    }

    /// As 0 or 1.
    fn compare(&mut self, condition: IntCC, a: Value, b: Value) -> Value {
        let holds = self.builder.ins().icmp(condition, a, b);
        self.builder.ins().uextend(I64, holds)
    }

    fn set_bit(&mut self, target: Target) -> Value {
        let (address, old) = self.entry(target, 6, I64);
        let bit = self.builder.ins().ishl(target.is_available, target.state);
        let new = self.builder.ins().bor(old, bit);
        self.set_entry(address, new, I64);
        self.compare(IntCC::NotEqual, old, new)
    }

    /// With no budget, an entry is 0 or 1.
    fn set_byte(&mut self, target: Target) -> Value {
        let (address, old) = self.entry(target, 0, I8);
        let new = self.builder.ins().bor(old, target.is_available);
        self.set_entry(address, new, I8);
        self.builder.ins().isub(new, old)
    }

    fn raise_amount(&mut self, target: Target, budget_bits: u32, width: Type) -> Value {
        let amount = self.builder.ins().band_imm_u(target.state, (1 << budget_bits) - 1);
        let amount = self.builder.ins().iadd_imm_s(amount, 1);
        let amount = self.builder.ins().imul(amount, target.is_available);
        let (address, old) = self.entry(target, budget_bits, width);
        let new = self.builder.ins().smax(old, amount);
        self.set_entry(address, new, width);
        self.compare(IntCC::SignedLessThan, old, amount)
    }

    /// Also writes down the cost.
    fn lower_cost(&mut self, target: Target, cost: Operand, passes_ties: bool) -> Value {
        let cost = self.operand(cost);
        let (unsifted, go_on) = (self.int(UNSIFTED_COST.into()), self.builder.create_block());
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThan, cost, unsifted);
        self.builder.ins().brif(fits, go_on, [], self.bailed, []);

        self.builder.switch_to_block(go_on);
        let found = self.builder.use_var(self.found);
        let costs = self.field(offset_of!(Invocation, costs));
        let place = self.element(costs, found, 8);
        self.builder.ins().store(TRUSTED, cost, place, 0);
        let headroom = self.field(offset_of!(Invocation, sieve.headroom));
        let left = self.builder.ins().isub(headroom, cost);
        let left = self.builder.ins().imul(left, target.is_available);
        let (address, old) = self.entry(target, 0, I32);
        let bar = if passes_ties { self.builder.ins().iadd_imm_s(left, -1) } else { left };
        let new = self.builder.ins().smax(old, bar);
        self.set_entry(address, new, I32);
        self.compare(IntCC::SignedLessThan, old, left)
    }
}
