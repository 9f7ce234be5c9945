//! Adds the flat code's instructions, in simpler forms where the lack of branches allows.

use super::Flattener;
use crate::engine::lower::ir::{BinaryOp, Instruction, Operand};

impl Flattener<'_> {
    pub(super) fn constant(&mut self, value: i64) -> Operand {
        self.constants.push(value);
        Operand::Constant(self.constants.len() as u32 - 1)
    }

    pub(super) fn push(&mut self, instruction: Instruction) -> Operand {
        // A field that is packed again has its old value taken away.
        if let Instruction::Binary(BinaryOp::Subtract, new, old) = instruction
            && let Some(Instruction::Binary(BinaryOp::Add, base, change)) = self.definition(new)
            && base == old
        {
            return change;
        }
        // Moves repeat one another's tests, and loads one another's guards. Sharing more would cost registers.
        let is_test = matches!(instruction, Instruction::Binary(op, ..) if op.is_comparison());
        if (is_test || matches!(instruction, Instruction::Select(..)))
            && let Some(earlier) = self.definitions.iter().position(|earlier| *earlier == instruction)
        {
            return Operand::Value(earlier as u32);
        }
        self.body.push(instruction);
        self.definitions.push(instruction);
        self.bits.push(instruction.gives_bit(|operand| self.is_bit(operand)));
        Operand::Value(self.definitions.len() as u32 - 1)
    }

    fn definition(&self, operand: Operand) -> Option<Instruction> {
        if let Operand::Value(number) = operand { Some(self.definitions[number as usize]) } else { None }
    }

    /// Whether it is 0 or 1 even on paths that are not taken.
    pub(super) fn is_bit(&self, operand: Operand) -> bool {
        match operand {
            Operand::Constant(slot) => matches!(self.constants[slot as usize], 0 | 1),
            Operand::Value(number) => self.bits[number as usize],
        }
    }

    /// Without a condition, `yes`.
    pub(super) fn select(&mut self, condition: Option<Operand>, yes: Operand, no: Operand) -> Operand {
        let Some(condition) = condition.filter(|_| yes != no) else { return yes };
        if let Some(step) = self.step_between(no, yes).filter(|_| self.is_bit(condition)) {
            let step = self.constant(step);
            let change = self.push(Instruction::Binary(BinaryOp::Multiply, condition, step));
            return self.push(Instruction::Binary(BinaryOp::Add, no, change));
        }
        self.push(Instruction::Select(condition, yes, no))
    }

    /// If `to` is `from` and a constant.
    fn step_between(&self, from: Operand, to: Operand) -> Option<i64> {
        let Instruction::Binary(op, base, Operand::Constant(slot)) = self.definition(to)? else { return None };
        match op {
            BinaryOp::Add if base == from => Some(self.constants[slot as usize]),
            BinaryOp::Subtract if base == from => self.constants[slot as usize].checked_neg(),
            _ => None,
        }
    }
}
