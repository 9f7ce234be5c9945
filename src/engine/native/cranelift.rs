//! The back end that makes machine code.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, InstructionData, MemFlagsData, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::assembler::Assembler;
use super::code::{Effort, MachineCode};
use super::translate::{Version, translate};
use crate::engine::lower::ir::{BinaryOp, UnaryOp, Width};

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// Fails on a host that Cranelift does not support.
pub(super) fn compile(version: Version<'_>) -> Result<MachineCode, String> {
    let effort = if version.routine.is_crowded() { Effort::Hasty } else { Effort::AsWritten };
    let (code, ()) = MachineCode::compile(1, effort, |function, config| {
        let mut context = FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(function, &mut context);
        translate(version, &mut builder);
        builder.seal_all_blocks();
        builder.finalize(config);
    })?;
    Ok(code)
}

fn arguments(passed: &[Value]) -> Vec<BlockArg> {
    passed.iter().copied().map(BlockArg::from).collect()
}

/// A flag is a byte.
impl Assembler for FunctionBuilder<'_> {
    type Value = Value;
    type Variable = Variable;
    type Block = Block;

    fn enter(&mut self) -> Value {
        let entry = self.create_block();
        self.append_block_params_for_function_params(entry);
        self.switch_to_block(entry);
        self.block_params(entry)[0]
    }

    fn block(&mut self) -> Block {
        self.create_block()
    }

    fn switch_to(&mut self, block: Block) {
        self.switch_to_block(block);
    }

    fn set_cold(&mut self, block: Block) {
        self.set_cold_block(block);
    }

    fn parameter(&mut self, block: Block) -> Value {
        self.append_block_param(block, I64)
    }

    fn variable(&mut self) -> Variable {
        self.declare_var(I64)
    }

    fn get(&mut self, variable: Variable) -> Value {
        self.use_var(variable)
    }

    fn set(&mut self, variable: Variable, value: Value) {
        self.def_var(variable, value);
    }

    fn int(&mut self, value: i64) -> Value {
        self.ins().iconst(I64, value)
    }

    fn load(&mut self, width: Width, address: Value, offset: usize) -> Value {
        match width {
            Width::U8 => self.ins().uload8(I64, TRUSTED, address, offset as i32),
            Width::U32 => self.ins().uload32(TRUSTED, address, offset as i32),
            Width::I64 => self.ins().load(I64, TRUSTED, address, offset as i32),
        }
    }

    fn store(&mut self, width: Width, value: Value, address: Value, offset: usize) {
        match width {
            Width::U8 => self.ins().istore8(TRUSTED, value, address, offset as i32),
            Width::U32 => self.ins().istore32(TRUSTED, value, address, offset as i32),
            Width::I64 => self.ins().store(TRUSTED, value, address, offset as i32),
        };
    }

    fn unary(&mut self, op: UnaryOp, a: Value) -> Value {
        match op {
            UnaryOp::CountOnes => self.ins().popcnt(a),
            UnaryOp::TrailingZeros => self.ins().ctz(a),
        }
    }

    fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let build = self.ins();
        match op {
            BinaryOp::Add => build.iadd(a, b),
            BinaryOp::Subtract => build.isub(a, b),
            BinaryOp::Multiply => build.imul(a, b),
            BinaryOp::MultiplyHigh => build.smulhi(a, b),
            BinaryOp::Divide => build.sdiv(a, b),
            BinaryOp::And => build.band(a, b),
            BinaryOp::Or => build.bor(a, b),
            BinaryOp::Xor => build.bxor(a, b),
            BinaryOp::ShiftLeft => build.ishl(a, b),
            BinaryOp::ShiftRight => build.ushr(a, b),
            BinaryOp::Min => build.smin(a, b),
            BinaryOp::Max => build.smax(a, b),
            BinaryOp::Equal => build.icmp(IntCC::Equal, a, b),
            BinaryOp::Less => build.icmp(IntCC::SignedLessThan, a, b),
            BinaryOp::Below => build.icmp(IntCC::UnsignedLessThan, a, b),
        }
    }

    fn negated(&mut self, flag: Value) -> Value {
        let graph = &self.func.dfg;
        match graph.value_def(flag).inst().map(|instruction| graph.insts[instruction]) {
            Some(InstructionData::IntCompare { cond, args: [x, y], .. }) => self.ins().icmp(cond.complement(), x, y),
            _ => self.ins().bxor_imm_u(flag, 1),
        }
    }

    fn widened(&mut self, flag: Value) -> Value {
        self.ins().uextend(I64, flag)
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.ins().select(condition, yes, no)
    }

    fn jump(&mut self, next: Block, passed: &[Value]) {
        self.ins().jump(next, &arguments(passed));
    }

    fn branch(&mut self, condition: Value, yes: Block, passed: &[Value], no: Block) {
        self.ins().brif(condition, yes, &arguments(passed), no, []);
    }

    fn leave(&mut self, status: Value) {
        self.ins().return_(&[status]);
    }

    fn at_most(&mut self, a: Value, b: Value) -> Value {
        self.ins().icmp(IntCC::UnsignedLessThanOrEqual, a, b)
    }
}
