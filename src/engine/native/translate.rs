//! Writes the IR as Cranelift's, inside a loop over the states of an `Invocation`.

mod sieve;

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, BlockArg, InstBuilder, InstructionData, MemFlagsData, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::{Invocation, Purpose, Status};
use crate::engine::graph::SieveForm;
use crate::engine::lower::ir::{BinaryOp, Instruction, Operand, Routine, Terminator, UnaryOp, Width};

/// A state that goes round its loops more often is left to the evaluator, which knows the language's limits.
const FUEL: i64 = 4_000_000;
const TRUSTED: MemFlagsData = MemFlagsData::trusted();

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    routine: &'a Routine,
    purpose: Purpose,
    /// What moves are tested against as they are made, if anything.
    sieve: Option<SieveForm>,
    fixed: &'a [Option<i64>],
    invocation: Value,
    /// The address of the state being worked on.
    state: Variable,
    position: Variable,
    found: Variable,
    fuel: Variable,
    /// With a sieve, the moves so far, whether or not they passed.
    edges: Variable,
    /// The invocation's fields that do not change, and the address of each table.
    targets: Value,
    sieve_table: Value,
    constants: Value,
    tables: Vec<Value>,
    blocks: Vec<Block>,
    next_state: Block,
    bailed: Block,
    full: Block,
    values: Vec<Value>,
    /// For each value that is made of comparisons, the same as a byte, which a branch can use directly.
    tests: Vec<Option<Value>>,
    /// For each value, whether it is sure to be 0 or 1.
    is_bit: Vec<bool>,
}

pub(super) fn translate(
    routine: &Routine,
    purpose: Purpose,
    sieve: Option<SieveForm>,
    fixed: &[Option<i64>],
    function: &mut ir::Function,
    config: TargetFrontendConfig,
) {
    let mut context = FunctionBuilderContext::new();
    let mut translator = Translator::new(FunctionBuilder::new(function, &mut context), routine, purpose, sieve, fixed);
    translator.loop_over_states();
    for index in 0..routine.blocks.len() {
        translator.block(index);
    }
    translator.builder.seal_all_blocks();
    translator.builder.finalize(config);
}

impl<'a> Translator<'a> {
    /// Starts the entry block, and loads what does not change.
    fn new(
        mut builder: FunctionBuilder<'a>,
        routine: &'a Routine,
        purpose: Purpose,
        sieve: Option<SieveForm>,
        fixed: &'a [Option<i64>],
    ) -> Self {
        let [entry, next_state, bailed, full] = std::array::from_fn(|_| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let invocation = builder.block_params(entry)[0];
        let [state, position, found, fuel, edges] = std::array::from_fn(|_| builder.declare_var(I64));
        let mut load = |base: Value, offset: usize| builder.ins().load(I64, TRUSTED, base, offset as i32);
        let targets = load(invocation, offset_of!(Invocation, targets));
        let sieve_table = if sieve.is_some() { load(invocation, offset_of!(Invocation, sieve.table)) } else { targets };
        let constants = load(invocation, offset_of!(Invocation, constants));
        let addresses = load(invocation, offset_of!(Invocation, tables));
        let tables = (0..routine.tables.len()).map(|table| load(addresses, 8 * table)).collect();
        let mut blocks = Vec::new();
        for block in &routine.blocks {
            let only_bails = block.end == Terminator::Bail && block.phis == 0 && block.body.is_empty();
            blocks.push(if only_bails { bailed } else { builder.create_block() });
        }
        Self {
            builder,
            routine,
            purpose,
            sieve,
            fixed,
            invocation,
            state,
            position,
            found,
            fuel,
            edges,
            targets,
            sieve_table,
            constants,
            tables,
            blocks,
            next_state,
            bailed,
            full,
            values: Vec::new(),
            tests: Vec::new(),
            is_bit: Vec::new(),
        }
    }

    /// A field of the invocation.
    fn field(&mut self, offset: usize) -> Value {
        self.builder.ins().load(I64, TRUSTED, self.invocation, offset as i32)
    }

    fn set_field(&mut self, offset: usize, value: Value) {
        self.builder.ins().store(TRUSTED, value, self.invocation, offset as i32);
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
        let position = self.field(offset_of!(Invocation, position));
        let found = self.field(offset_of!(Invocation, found));
        if self.sieve.is_some() {
            let edges = self.field(offset_of!(Invocation, sieve.edges));
            self.builder.def_var(self.edges, edges);
        }
        self.go_to_state(position, found);

        self.builder.switch_to_block(self.next_state);
        let position = self.builder.use_var(self.position);
        // A condition has registers to spare, and finds nothing until it has finished with a state.
        let notes_each_state = self.purpose != Purpose::Condition;
        if notes_each_state {
            self.note_progress();
        }
        if self.sieve.is_some() {
            let edges = self.builder.use_var(self.edges);
            self.set_field(offset_of!(Invocation, sieve.edges), edges);
        }
        let count = self.field(offset_of!(Invocation, count));
        let [begin, done] = std::array::from_fn(|_| self.builder.create_block());
        let is_left = self.builder.ins().icmp(IntCC::UnsignedLessThan, position, count);
        if self.sieve.is_some_and(|form| !form.has_costs()) {
            let level_ended = self.builder.create_block();
            self.builder.ins().brif(is_left, begin, [], level_ended, []);
            self.builder.switch_to_block(level_ended);
            self.end_level(begin, done);
        } else {
            self.builder.ins().brif(is_left, begin, [], done, []);
        }

        self.builder.switch_to_block(begin);
        self.begin_state(position);

        for (block, status) in [(done, Status::Done), (self.bailed, Status::Bailed), (self.full, Status::Full)] {
            self.builder.switch_to_block(block);
            self.builder.set_cold_block(block);
            if !notes_each_state {
                self.note_progress();
            }
            if self.sieve.is_some() {
                let written = self.builder.use_var(self.found);
                self.set_field(offset_of!(Invocation, sieve.written), written);
            }
            let status = self.int(status as i64);
            self.builder.ins().return_(&[status]);
        }
    }

    fn note_progress(&mut self) {
        let position = self.builder.use_var(self.position);
        let found = self.builder.use_var(self.found);
        self.set_field(offset_of!(Invocation, position), position);
        self.set_field(offset_of!(Invocation, found), found);
    }

    fn go_to_state(&mut self, position: Value, found: Value) {
        self.builder.def_var(self.position, position);
        self.builder.def_var(self.found, found);
        self.jump(self.next_state);
    }

    fn begin_state(&mut self, position: Value) {
        let states = self.field(offset_of!(Invocation, states));
        let fuel = self.int(FUEL);
        let state = self.element(states, position, 8 * self.routine.words);
        self.builder.def_var(self.state, state);
        self.builder.def_var(self.fuel, fuel);
        match self.purpose {
            Purpose::Moves => self.jump_if_room(self.blocks[0]),
            Purpose::Condition => self.jump(self.blocks[0]),
        }
    }

    fn jump(&mut self, next: Block) {
        self.builder.ins().jump(next, []);
    }

    fn jump_if_room(&mut self, next: Block) {
        let found = self.builder.use_var(self.found);
        let limit = self.field(offset_of!(Invocation, limit));
        let has_room = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, found, limit);
        self.builder.ins().brif(has_room, next, [], self.full, []);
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

    fn is_bit(&self, operand: Operand) -> bool {
        match operand {
            Operand::Value(number) => self.is_bit[number as usize],
            Operand::Constant(_) => matches!(self.known(operand), Some(0 | 1)),
        }
    }

    /// Something that is not 0 exactly when the operand is not.
    fn test(&mut self, operand: Operand) -> Value {
        self.byte(operand).unwrap_or_else(|| self.operand(operand))
    }

    fn block(&mut self, index: usize) {
        let source = &self.routine.blocks[index];
        let block = self.blocks[index];
        if block == self.bailed {
            return;
        }
        self.builder.switch_to_block(block);
        for _ in 0..source.phis {
            self.values.push(self.builder.append_block_param(block, I64));
            self.tests.push(None);
            self.is_bit.push(false);
        }
        for instruction in &source.body {
            let (value, test) = self.instruction(*instruction);
            self.values.push(value);
            self.tests.push(test);
            self.is_bit.push(instruction.gives_bit(|operand| self.is_bit(operand)));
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
                match self.sieve {
                    Some(form) => self.emit_if_passes(form, words[0], *cost, *counts),
                    None => self.emit(words, *cost, *counts),
                }
                if *in_loop {
                    self.jump_if_room(self.blocks[*then]);
                } else {
                    self.jump(self.blocks[*then]);
                }
            }
            Terminator::Finish(is_hit) => self.finish(*is_hit),
            Terminator::Bail => self.jump(self.bailed),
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
            let cost = self.operand(cost);
            let costs = self.field(offset_of!(Invocation, costs));
            let address = self.element(costs, found, 8);
            self.builder.ins().store(TRUSTED, cost, address, 0);
        }
        let added = match counts {
            Some(counts) => self.operand(counts),
            None => self.int(1),
        };
        let found = self.builder.ins().iadd(found, added);
        self.builder.def_var(self.found, found);
    }

    fn finish(&mut self, is_hit: Operand) {
        let position = if self.purpose == Purpose::Condition {
            self.builder.use_var(self.position)
        } else {
            self.field(offset_of!(Invocation, position))
        };
        let found = self.builder.use_var(self.found);
        if self.sieve.is_some() {
            let position = self.builder.ins().iadd_imm_s(position, 1);
            return self.go_to_state(position, found);
        }
        let marks = self.field(offset_of!(Invocation, marks));
        let (index, mark) = match self.purpose {
            Purpose::Moves => (position, found),
            Purpose::Condition => (found, position),
        };
        let address = self.element(marks, index, 4);
        self.builder.ins().istore32(TRUSTED, mark, address, 0);
        let is_hit = self.operand(is_hit);
        let hits = match self.purpose {
            Purpose::Moves => self.int(0),
            // However the value came about, a state is at most one hit, for which there is room.
            Purpose::Condition => self.builder.ins().band_imm_u(is_hit, 1),
        };
        let position = self.builder.ins().iadd_imm_s(position, 1);
        let found = self.builder.ins().iadd(found, hits);
        self.go_to_state(position, found);
    }

    /// Its value, and the same as a byte if it is made of comparisons.
    fn instruction(&mut self, instruction: Instruction) -> (Value, Option<Value>) {
        let value = match instruction {
            Instruction::Word(index) => self.word(index),
            Instruction::Load { table, index, .. } => self.load(table, index),
            Instruction::Unary(op, a) => {
                let a = self.operand(a);
                match op {
                    UnaryOp::CountOnes => self.builder.ins().popcnt(a),
                    UnaryOp::TrailingZeros => self.builder.ins().ctz(a),
                }
            }
            // One instruction, where a choice takes three.
            Instruction::Select(condition, yes, no) if self.known(no) == Some(0) && self.is_bit(condition) => {
                let (condition, yes) = (self.operand(condition), self.operand(yes));
                self.builder.ins().imul(condition, yes)
            }
            Instruction::Select(condition, yes, no) => {
                let condition = self.test(condition);
                let (yes, no) = (self.operand(yes), self.operand(no));
                self.builder.ins().select(condition, yes, no)
            }
            Instruction::Binary(op, a, b) => return self.binary(op, a, b),
        };
        (value, None)
    }

    fn word(&mut self, index: Operand) -> Value {
        let state = self.builder.use_var(self.state);
        if let Some(index) = self.known(index) {
            return self.builder.ins().load(I64, TRUSTED, state, 8 * index as i32);
        }
        let index = self.operand(index);
        let address = self.element(state, index, 8);
        self.builder.ins().load(I64, TRUSTED, address, 0)
    }

    fn load(&mut self, table: usize, index: Operand) -> Value {
        let width = self.routine.tables[table];
        let index = self.operand(index);
        let address = self.element(self.tables[table], index, width.bytes());
        match width {
            Width::U8 => self.builder.ins().uload8(I64, TRUSTED, address, 0),
            Width::U32 => self.builder.ins().uload32(TRUSTED, address, 0),
            Width::I64 => self.builder.ins().load(I64, TRUSTED, address, 0),
        }
    }

    /// `not`, `and` or `or` of comparisons, on their bytes.
    fn logic(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Option<Value> {
        let first = self.byte(a)?;
        if op == BinaryOp::Xor && self.known(b) == Some(1) {
            return Some(self.negated(first));
        }
        match (op, self.byte(b)?) {
            (BinaryOp::And, second) => Some(self.builder.ins().band(first, second)),
            (BinaryOp::Or, second) => Some(self.builder.ins().bor(first, second)),
            _ => None,
        }
    }

    fn negated(&mut self, byte: Value) -> Value {
        let graph = &self.builder.func.dfg;
        match graph.value_def(byte).inst().map(|instruction| graph.insts[instruction]) {
            Some(InstructionData::IntCompare { cond, args: [x, y], .. }) => {
                self.builder.ins().icmp(cond.complement(), x, y)
            }
            _ => self.builder.ins().bxor_imm_u(byte, 1),
        }
    }

    /// 1 in place of 0 and -1, on which a division may trap.
    fn safe_divisor(&mut self, divisor: Value) -> Value {
        let next = self.builder.ins().iadd_imm_s(divisor, 1);
        let one = self.int(1);
        let would_trap = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, next, one);
        self.builder.ins().select(would_trap, one, divisor)
    }

    fn binary(&mut self, op: BinaryOp, a: Operand, b: Operand) -> (Value, Option<Value>) {
        if let Some(byte) = self.logic(op, a, b) {
            return (self.builder.ins().uextend(I64, byte), Some(byte));
        }
        let is_safe_divisor = self.known(b).is_some_and(|divisor| divisor > 0);
        let (a, mut b) = (self.operand(a), self.operand(b));
        if op == BinaryOp::Divide && !is_safe_divisor {
            b = self.safe_divisor(b);
        }
        let build = self.builder.ins();
        let value = match op {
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
        };
        if op.is_comparison() { (self.builder.ins().uextend(I64, value), Some(value)) } else { (value, None) }
    }
}
