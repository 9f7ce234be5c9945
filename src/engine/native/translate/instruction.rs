//! The code for one instruction of the IR.

use super::{Assembler, Translator};
use crate::engine::lower::ir::{BinaryOp, Instruction, Operand, Width};

impl<A: Assembler> Translator<'_, A> {
    /// Its value, and the same as a flag if it is made of comparisons.
    pub(super) fn instruction(&mut self, instruction: Instruction) -> (A::Value, Option<A::Value>) {
        let value = match instruction {
            Instruction::Word(index) => self.word(index),
            Instruction::Load { table, index, .. } => self.entry_of_table(table, index),
            Instruction::Unary(op, a) => {
                let a = self.operand(a);
                self.out.unary(op, a)
            }
            // One instruction, where a choice takes three.
            Instruction::Select(condition, yes, no) if self.known(no) == Some(0) && self.is_bit(condition) => {
                let (condition, yes) = (self.operand(condition), self.operand(yes));
                self.out.binary(BinaryOp::Multiply, condition, yes)
            }
            Instruction::Select(condition, yes, no) => {
                let condition = self.test(condition);
                let (yes, no) = (self.operand(yes), self.operand(no));
                self.out.select(condition, yes, no)
            }
            Instruction::Binary(op, a, b) => return self.binary(op, a, b),
        };
        (value, None)
    }

    fn word(&mut self, index: Operand) -> A::Value {
        let state = self.out.get(self.state);
        if let Some(index) = self.known(index) {
            return self.out.load(Width::I64, state, 8 * index as usize);
        }
        let index = self.operand(index);
        let address = self.element(state, index, 8);
        self.out.load(Width::I64, address, 0)
    }

    fn entry_of_table(&mut self, table: usize, index: Operand) -> A::Value {
        let width = self.routine.tables[table];
        let index = self.operand(index);
        let address = self.element(self.tables[table], index, width.bytes());
        self.out.load(width, address, 0)
    }

    /// `not`, `and` or `or` of comparisons, on their flags.
    fn logic(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Option<A::Value> {
        let first = self.flag(a)?;
        if op == BinaryOp::Xor && self.known(b) == Some(1) {
            return Some(self.out.negated(first));
        }
        let second = self.flag(b)?;
        matches!(op, BinaryOp::And | BinaryOp::Or).then(|| self.out.binary(op, first, second))
    }

    /// 1 in place of 0 and -1, on which a division may trap.
    fn safe_divisor(&mut self, divisor: A::Value) -> A::Value {
        let next = self.out.with_int(BinaryOp::Add, divisor, 1);
        let one = self.out.int(1);
        let would_trap = self.out.at_most(next, one);
        self.out.select(would_trap, one, divisor)
    }

    fn binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> (A::Value, Option<A::Value>) {
        if let Some(flag) = self.logic(op, a, b) {
            return (self.out.widened(flag), Some(flag));
        }
        let is_safe_divisor = self.known(b).is_some_and(|divisor| divisor > 0);
        let (a, mut b) = (self.operand(a), self.operand(b));
        if op == BinaryOp::Divide && !is_safe_divisor {
            b = self.safe_divisor(b);
        }
        let value = self.out.binary(op, a, b);
        if op.is_comparison() { (self.out.widened(value), Some(value)) } else { (value, None) }
    }
}
