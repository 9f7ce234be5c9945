//! The code that tests each move against a `Sieve`. Whether a move passes cannot be predicted, so there is no branch on
//! it: every move is written down, and counted only if it passes.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Invocation, TRUSTED, Translator};
use crate::engine::graph::{NARROW_LEVEL, SieveKind};
use crate::engine::lower::ir::Operand;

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
        kind: SieveKind,
        target: Operand,
        cost: Option<Operand>,
        counts: Option<Operand>,
    ) {
        let target = self.operand(target);
        let found = self.builder.use_var(self.found);
        let place = self.element(self.targets, found, 8);
        self.builder.ins().store(TRUSTED, target, place, 0);
        let is_available = match counts {
            Some(counts) => self.operand(counts),
            None => self.int(1),
        };
        let passes = match kind {
            SieveKind::Bits => self.set_bit(target, is_available),
            SieveKind::SmallAmounts => self.raise_amount(target, counts, 1),
            SieveKind::LargeAmounts => self.raise_amount(target, counts, 4),
            SieveKind::Costs => self.lower_cost(target, cost.expect("the moves have costs"), counts),
        };
        let found = self.builder.ins().iadd(found, passes);
        self.builder.def_var(self.found, found);
        let edges = self.builder.use_var(self.edges);
        let edges = self.builder.ins().iadd(edges, is_available);
        self.builder.def_var(self.edges, edges);
    }

    /// The address of an entry of `size` bytes. The target of a move that is not available may be anything.
    fn entry(&mut self, index: Value, size: usize) -> Value {
        let last = self.field(offset_of!(Invocation, sieve.last));
        let index = self.builder.ins().band(index, last);
        let table = self.field(offset_of!(Invocation, sieve.table));
        self.element(table, index, size)
    }

    fn zero_unless(&mut self, counts: Option<Operand>, value: Value) -> Value {
        let Some(counts) = counts else { return value };
        let counts = self.operand(counts);
        self.builder.ins().imul(value, counts)
    }

    fn is_less(&mut self, a: Value, b: Value) -> Value {
        let is_less = self.builder.ins().icmp(IntCC::SignedLessThan, a, b);
        self.builder.ins().uextend(I64, is_less)
    }

    fn set_bit(&mut self, target: Value, is_available: Value) -> Value {
        let index = self.builder.ins().ushr_imm_u(target, 6);
        let entry = self.entry(index, 8);
        let old = self.builder.ins().load(I64, TRUSTED, entry, 0);
        let bit = self.builder.ins().ishl(is_available, target);
        let new = self.builder.ins().bor(old, bit);
        self.builder.ins().store(TRUSTED, new, entry, 0);
        let is_new = self.builder.ins().icmp(IntCC::NotEqual, old, new);
        self.builder.ins().uextend(I64, is_new)
    }

    fn raise_amount(&mut self, target: Value, counts: Option<Operand>, size: usize) -> Value {
        let budget_bits = self.field(offset_of!(Invocation, sieve.budget_bits));
        let budget = self.field(offset_of!(Invocation, sieve.budget));
        let rest = self.builder.ins().ushr(target, budget_bits);
        let amount = self.builder.ins().band(target, budget);
        let amount = self.builder.ins().iadd_imm_s(amount, 1);
        let amount = self.zero_unless(counts, amount);
        let old = self.raise_entry(rest, amount, size);
        self.is_less(old, amount)
    }

    /// Also writes down the cost.
    fn lower_cost(&mut self, target: Value, cost: Operand, counts: Option<Operand>) -> Value {
        let cost = self.operand(cost);
        let found = self.builder.use_var(self.found);
        let costs = self.field(offset_of!(Invocation, costs));
        let place = self.element(costs, found, 8);
        self.builder.ins().store(TRUSTED, cost, place, 0);
        let headroom = self.field(offset_of!(Invocation, sieve.headroom));
        let left = self.builder.ins().isub(headroom, cost);
        let recorded = self.zero_unless(counts, left);
        let old = self.raise_entry(target, recorded, 4);
        // A cost too great for the table passes if there is no entry.
        let one = self.int(1);
        let left = self.builder.ins().smax(left, one);
        let tie = self.field(offset_of!(Invocation, sieve.tie));
        let offered = self.builder.ins().iadd(left, tie);
        let passes = self.is_less(old, offered);
        let Some(counts) = counts else { return passes };
        let counts = self.operand(counts);
        self.builder.ins().band(passes, counts)
    }

    /// Makes an entry at least `value`, and gives what it was.
    fn raise_entry(&mut self, index: Value, value: Value, size: usize) -> Value {
        let entry = self.entry(index, size);
        let old = match size {
            1 => self.builder.ins().uload8(I64, TRUSTED, entry, 0),
            _ => self.builder.ins().uload32(TRUSTED, entry, 0),
        };
        let new = self.builder.ins().smax(old, value);
        match size {
            1 => self.builder.ins().istore8(TRUSTED, new, entry, 0),
            _ => self.builder.ins().istore32(TRUSTED, new, entry, 0),
        };
        old
    }
}
