//! Writes the IR as Cranelift's, inside a loop over the states of a `Frame`.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, BlockArg, InstBuilder, InstructionData, MemFlagsData, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::{Frame, Purpose, Status};
use crate::engine::lower::ir::{Binary, Code, Instruction, Operand, Terminator, Unary, Width};

/// A state that goes round its loops more often is left to the evaluator, which knows the language's limits.
const FUEL: i64 = 4_000_000;
const TRUSTED: MemFlagsData = MemFlagsData::trusted();

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    code: &'a Code,
    purpose: Purpose,
    fixed: &'a [Option<i64>],
    frame: Value,
    /// The address of the state being worked on.
    state: Variable,
    position: Variable,
    found: Variable,
    fuel: Variable,
    /// The frame's fields that do not change, and the address of each table.
    targets: Value,
    constants: Value,
    tables: Vec<Value>,
    blocks: Vec<Block>,
    next_state: Block,
    bailed: Block,
    full: Block,
    values: Vec<Value>,
    /// For each value that is made of comparisons, the same as a byte, which a branch can use directly.
    tests: Vec<Option<Value>>,
}

pub(super) fn translate(
    code: &Code,
    purpose: Purpose,
    fixed: &[Option<i64>],
    function: &mut ir::Function,
    config: TargetFrontendConfig,
) {
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let [entry, next_state, bailed, full] = std::array::from_fn(|_| builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let frame = builder.block_params(entry)[0];
    let [state, position, found, fuel] = std::array::from_fn(|_| builder.declare_var(I64));
    let mut field = |offset: usize| builder.ins().load(I64, TRUSTED, frame, offset as i32);
    let (targets, constants, addresses) =
        (field(offset_of!(Frame, targets)), field(offset_of!(Frame, constants)), field(offset_of!(Frame, tables)));
    let tables =
        (0..code.tables.len()).map(|table| builder.ins().load(I64, TRUSTED, addresses, 8 * table as i32)).collect();
    let blocks = code
        .blocks
        .iter()
        .map(|block| {
            if block.end == Terminator::Bail && block.phis == 0 && block.body.is_empty() {
                bailed
            } else {
                builder.create_block()
            }
        })
        .collect();
    let (values, tests) = (Vec::new(), Vec::new());
    let mut translator = Translator {
        builder,
        code,
        purpose,
        fixed,
        frame,
        state,
        position,
        found,
        fuel,
        targets,
        constants,
        tables,
        blocks,
        next_state,
        bailed,
        full,
        values,
        tests,
    };
    translator.loop_over_states();
    (0..code.blocks.len()).for_each(|index| translator.block(index));
    translator.builder.seal_all_blocks();
    translator.builder.finalize(config);
}

impl Translator<'_> {
    fn field(&mut self, offset: usize) -> Value {
        self.builder.ins().load(I64, TRUSTED, self.frame, offset as i32)
    }

    fn int(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    /// The address of element `index` of an array of `size` bytes each.
    fn element(&mut self, array: Value, index: Value, size: usize) -> Value {
        let offset = match size {
            1 => index,
            _ if size.is_power_of_two() => self.builder.ins().ishl_imm_u(index, i64::from(size.ilog2())),
            _ => self.builder.ins().imul_imm_u(index, size as i64),
        };
        self.builder.ins().iadd(array, offset)
    }

    fn loop_over_states(&mut self) {
        let (position, found) = (self.field(offset_of!(Frame, position)), self.field(offset_of!(Frame, found)));
        self.builder.def_var(self.position, position);
        self.builder.def_var(self.found, found);
        self.builder.ins().jump(self.next_state, []);

        self.builder.switch_to_block(self.next_state);
        let (position, found) = (self.builder.use_var(self.position), self.builder.use_var(self.found));
        self.builder.ins().store(TRUSTED, position, self.frame, offset_of!(Frame, position) as i32);
        self.builder.ins().store(TRUSTED, found, self.frame, offset_of!(Frame, found) as i32);
        let (count, [begin, done]) =
            (self.field(offset_of!(Frame, count)), [self.builder.create_block(), self.builder.create_block()]);
        let is_left = self.builder.ins().icmp(IntCC::UnsignedLessThan, position, count);
        self.builder.ins().brif(is_left, begin, [], done, []);

        self.builder.switch_to_block(begin);
        let (states, fuel) = (self.field(offset_of!(Frame, states)), self.int(FUEL));
        let state = self.element(states, position, 8 * self.code.words);
        self.builder.def_var(self.state, state);
        self.builder.def_var(self.fuel, fuel);
        self.go_on_if_room(self.blocks[0], self.purpose == Purpose::Moves);

        for (block, status) in [(done, Status::Done), (self.bailed, Status::Bailed), (self.full, Status::Full)] {
            self.builder.switch_to_block(block);
            self.builder.set_cold_block(block);
            let status = self.int(status as i64);
            self.builder.ins().return_(&[status]);
        }
    }

    fn go_on_if_room(&mut self, next: Block, tests: bool) {
        if tests {
            let (found, limit) = (self.builder.use_var(self.found), self.field(offset_of!(Frame, limit)));
            let has_room = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, found, limit);
            self.builder.ins().brif(has_room, next, [], self.full, []);
        } else {
            self.builder.ins().jump(next, []);
        }
    }

    fn known(&self, operand: Operand) -> Option<i64> {
        if let Operand::Constant(slot) = operand { self.fixed[slot as usize] } else { None }
    }

    fn operand(&mut self, operand: Operand) -> Value {
        match (operand, self.known(operand)) {
            (Operand::Value(number), _) => self.values[number as usize],
            (_, Some(value)) => self.int(value),
            (Operand::Constant(slot), None) => self.builder.ins().load(I64, TRUSTED, self.constants, 8 * slot as i32),
        }
    }

    fn byte(&self, operand: Operand) -> Option<Value> {
        if let Operand::Value(number) = operand { self.tests[number as usize] } else { None }
    }

    /// Something that is not 0 exactly when the operand is not.
    fn test(&mut self, operand: Operand) -> Value {
        self.byte(operand).unwrap_or_else(|| self.operand(operand))
    }

    fn block(&mut self, index: usize) {
        let (source, block) = (&self.code.blocks[index], self.blocks[index]);
        if block == self.bailed {
            return;
        }
        self.builder.switch_to_block(block);
        for _ in 0..source.phis {
            self.values.push(self.builder.append_block_param(block, I64));
            self.tests.push(None);
        }
        for instruction in &source.body {
            let (value, test) = self.instruction(*instruction);
            self.values.push(value);
            self.tests.push(test);
        }
        self.terminator(index, &source.end);
    }

    fn terminator(&mut self, index: usize, terminator: &Terminator) {
        match terminator {
            Terminator::Jump(next, values) => {
                let values: Vec<BlockArg> = values.iter().map(|value| self.operand(*value).into()).collect();
                if *next > index {
                    self.builder.ins().jump(self.blocks[*next], &values);
                    return;
                }
                let fuel = self.builder.use_var(self.fuel);
                let fuel = self.builder.ins().iadd_imm_s(fuel, -1);
                self.builder.def_var(self.fuel, fuel);
                self.builder.ins().brif(fuel, self.blocks[*next], &values, self.bailed, []);
            }
            Terminator::Branch(condition, yes, no) => {
                let condition = self.test(*condition);
                self.builder.ins().brif(condition, self.blocks[*yes], [], self.blocks[*no], []);
            }
            Terminator::Emit { words, cost, counts, in_loop, then } => {
                self.emit(words, *cost, *counts);
                self.go_on_if_room(self.blocks[*then], *in_loop);
            }
            Terminator::Finish(is_hit) => self.finish(*is_hit),
            Terminator::Bail => _ = self.builder.ins().jump(self.bailed, []),
        }
    }

    fn emit(&mut self, words: &[Operand], cost: Option<Operand>, counts: Option<Operand>) {
        let found = self.builder.use_var(self.found);
        let target = self.element(self.targets, found, 8 * words.len());
        for (offset, word) in words.iter().enumerate() {
            let word = self.operand(*word);
            self.builder.ins().store(TRUSTED, word, target, 8 * offset as i32);
        }
        if let Some(cost) = cost {
            let (cost, costs) = (self.operand(cost), self.field(offset_of!(Frame, costs)));
            let place = self.element(costs, found, 8);
            self.builder.ins().store(TRUSTED, cost, place, 0);
        }
        let added = match counts {
            Some(counts) => self.operand(counts),
            None => self.int(1),
        };
        let found = self.builder.ins().iadd(found, added);
        self.builder.def_var(self.found, found);
    }

    fn finish(&mut self, is_hit: Operand) {
        let (position, found, marks) = (
            self.field(offset_of!(Frame, position)),
            self.builder.use_var(self.found),
            self.field(offset_of!(Frame, marks)),
        );
        let (index, mark) = if self.purpose == Purpose::Moves { (position, found) } else { (found, position) };
        let place = self.element(marks, index, 4);
        self.builder.ins().istore32(TRUSTED, mark, place, 0);
        let is_hit = self.operand(is_hit);
        // However the value came about, a state is at most one hit, for which there is room.
        let is_hit =
            if self.purpose == Purpose::Moves { self.int(0) } else { self.builder.ins().band_imm_u(is_hit, 1) };
        let (position, found) = (self.builder.ins().iadd_imm_s(position, 1), self.builder.ins().iadd(found, is_hit));
        self.builder.def_var(self.position, position);
        self.builder.def_var(self.found, found);
        self.builder.ins().jump(self.next_state, []);
    }

    fn instruction(&mut self, instruction: Instruction) -> (Value, Option<Value>) {
        let value = match instruction {
            Instruction::Word(index) => {
                let state = self.builder.use_var(self.state);
                if let Some(index) = self.known(index) {
                    return (self.builder.ins().load(I64, TRUSTED, state, 8 * index as i32), None);
                }
                let index = self.operand(index);
                let place = self.element(state, index, 8);
                self.builder.ins().load(I64, TRUSTED, place, 0)
            }
            Instruction::Load { table, index, .. } => {
                let (index, width) = (self.operand(index), self.code.tables[table]);
                let size = match width {
                    Width::U8 => 1,
                    Width::U32 => 4,
                    Width::I64 => 8,
                };
                let place = self.element(self.tables[table], index, size);
                match width {
                    Width::U8 => self.builder.ins().uload8(I64, TRUSTED, place, 0),
                    Width::U32 => self.builder.ins().uload32(TRUSTED, place, 0),
                    Width::I64 => self.builder.ins().load(I64, TRUSTED, place, 0),
                }
            }
            Instruction::Unary(op, a) => {
                let a = self.operand(a);
                if op == Unary::CountOnes { self.builder.ins().popcnt(a) } else { self.builder.ins().ctz(a) }
            }
            Instruction::Select(condition, yes, no) => {
                let (condition, yes, no) = (self.test(condition), self.operand(yes), self.operand(no));
                self.builder.ins().select(condition, yes, no)
            }
            Instruction::Binary(op, a, b) => return self.binary(op, a, b),
        };
        (value, None)
    }

    /// `not`, `and` or `or` of comparisons, on their bytes.
    fn logic(&mut self, op: Binary, a: Operand, b: Operand) -> Option<Value> {
        let first = self.byte(a)?;
        if op == Binary::Xor && self.known(b) == Some(1) {
            let graph = &self.builder.func.dfg;
            return Some(match graph.value_def(first).inst().map(|instruction| graph.insts[instruction]) {
                Some(InstructionData::IntCompare { cond, args: [x, y], .. }) => {
                    self.builder.ins().icmp(cond.complement(), x, y)
                }
                _ => self.builder.ins().bxor_imm_u(first, 1),
            });
        }
        match (op, self.byte(b)?) {
            (Binary::And, second) => Some(self.builder.ins().band(first, second)),
            (Binary::Or, second) => Some(self.builder.ins().bor(first, second)),
            _ => None,
        }
    }

    fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> (Value, Option<Value>) {
        if let Some(byte) = self.logic(op, a, b) {
            return (self.builder.ins().uextend(I64, byte), Some(byte));
        }
        let is_safe_divisor = self.known(b).is_some_and(|divisor| divisor > 0);
        let (a, mut b) = (self.operand(a), self.operand(b));
        if op == Binary::Divide && !is_safe_divisor {
            let (next, one) = (self.builder.ins().iadd_imm_s(b, 1), self.int(1));
            let would_trap = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, next, one);
            b = self.builder.ins().select(would_trap, one, b);
        }
        let build = self.builder.ins();
        let value = match op {
            Binary::Add => build.iadd(a, b),
            Binary::Subtract => build.isub(a, b),
            Binary::Multiply => build.imul(a, b),
            Binary::MultiplyHigh => build.smulhi(a, b),
            Binary::Divide => build.sdiv(a, b),
            Binary::And => build.band(a, b),
            Binary::Or => build.bor(a, b),
            Binary::Xor => build.bxor(a, b),
            Binary::ShiftLeft => build.ishl(a, b),
            Binary::ShiftRight => build.ushr(a, b),
            Binary::Min => build.smin(a, b),
            Binary::Max => build.smax(a, b),
            Binary::Equal => build.icmp(IntCC::Equal, a, b),
            Binary::Less => build.icmp(IntCC::SignedLessThan, a, b),
            Binary::Below => build.icmp(IntCC::UnsignedLessThan, a, b),
        };
        if matches!(op, Binary::Equal | Binary::Less | Binary::Below) {
            (self.builder.ins().uextend(I64, value), Some(value))
        } else {
            (value, None)
        }
    }
}
