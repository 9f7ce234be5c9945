//! Takes down blocks of WebAssembly instructions, with jumps between them and a register for each value.

use wasm_encoder::{Instruction, MemArg, MemArgTarget};

use crate::engine::lower::ir::{BinaryOp, UnaryOp, Width};
use crate::engine::native::assembler::Assembler;

pub(super) type BlockId = usize;
/// Each holds an `i64`. There may be any number, until `locals` has them share.
pub(super) type Register = usize;

pub(super) const ENTRY: BlockId = 0;

#[derive(Clone, Copy)]
pub(super) enum Value {
    Constant(i64),
    Word(Register),
    /// It holds 0 or 1.
    Flag(Register),
}

pub(super) enum Step {
    Get(Register),
    Set(Register),
    Plain(Instruction<'static>),
}

#[derive(Clone, Copy, Default)]
pub(super) enum Exit {
    Jump(BlockId),
    /// On the `i32` that the steps leave.
    Branch(BlockId, BlockId),
    /// With the `i64` that the steps leave.
    #[default]
    Return,
}

#[derive(Default)]
pub(super) struct Block {
    pub steps: Vec<Step>,
    pub exit: Exit,
    parameters: Vec<Register>,
    /// How many of those `parameter` has given out. A jump may name them first.
    claimed: usize,
}

#[derive(Default)]
pub(super) struct FlowGraph {
    pub blocks: Vec<Block>,
    pub registers: usize,
    current: BlockId,
}

impl FlowGraph {
    fn add(&mut self, step: Step) {
        self.blocks[self.current].steps.push(step);
    }

    fn plain(&mut self, instruction: Instruction<'static>) {
        self.add(Step::Plain(instruction));
    }

    fn push(&mut self, value: Value) {
        match value {
            Value::Constant(value) => self.plain(Instruction::I64Const(value)),
            Value::Word(register) | Value::Flag(register) => self.add(Step::Get(register)),
        }
    }

    /// As an `i32`.
    fn push_narrow(&mut self, value: Value) {
        self.push(value);
        self.plain(Instruction::I32WrapI64);
    }

    fn push_condition(&mut self, condition: Value) {
        if let Value::Flag(_) = condition {
            return self.push_narrow(condition);
        }
        self.push(condition);
        self.plain(Instruction::I64Const(0));
        self.plain(Instruction::I64Ne);
    }

    /// Keeps what `instruction` leaves.
    fn result(&mut self, instruction: Instruction<'static>) -> Register {
        self.plain(instruction);
        self.pop()
    }

    fn pop(&mut self) -> Register {
        let register = self.variable();
        self.add(Step::Set(register));
        register
    }

    fn parameter_at(&mut self, block: BlockId, position: usize) -> Register {
        while self.blocks[block].parameters.len() <= position {
            let register = self.variable();
            self.blocks[block].parameters.push(register);
        }
        self.blocks[block].parameters[position]
    }

    fn apply(&mut self, instruction: Instruction<'static>, a: Value, b: Value) -> Register {
        self.push(a);
        self.push(b);
        self.result(instruction)
    }

    fn compare(&mut self, instruction: Instruction<'static>, a: Value, b: Value) -> Value {
        self.push(a);
        self.push(b);
        self.plain(instruction);
        Value::Flag(self.result(Instruction::I64ExtendI32U))
    }

    /// The signed high half and the unsigned low half.
    fn halves(&mut self, value: Value) -> (Value, Value) {
        let high = self.apply(Instruction::I64ShrS, value, Value::Constant(32));
        (Value::Word(high), self.with_int(BinaryOp::And, value, u32::MAX.into()))
    }

    /// WebAssembly has no such instruction, so this is long multiplication in base 2³².
    fn multiply_high(&mut self, a: Value, b: Value) -> Value {
        let ((a_high, a_low), (b_high, b_low)) = (self.halves(a), self.halves(b));
        let lowest = self.binary(BinaryOp::Multiply, a_low, b_low);
        let carry = self.with_int(BinaryOp::ShiftRight, lowest, 32);
        let first = self.multiply_add(a_high, b_low, carry);
        let (first_carry, first_low) = self.halves(first);
        let second = self.multiply_add(a_low, b_high, first_low);
        let (second_carry, _) = self.halves(second);
        let carries = self.binary(BinaryOp::Add, first_carry, second_carry);
        self.multiply_add(a_high, b_high, carries)
    }

    fn multiply_add(&mut self, a: Value, b: Value, addend: Value) -> Value {
        let product = self.binary(BinaryOp::Multiply, a, b);
        self.binary(BinaryOp::Add, product, addend)
    }
}

fn place(width: Width, offset: usize) -> MemArg {
    MemArg { offset: offset as u64, align: width.bytes().ilog2(), target: MemArgTarget::Memory(0), ordering: None }
}

impl Assembler for FlowGraph {
    type Value = Value;
    type Variable = Register;
    type Block = BlockId;

    fn enter(&mut self) -> Value {
        self.current = self.block();
        self.plain(Instruction::LocalGet(0));
        Value::Word(self.result(Instruction::I64ExtendI32U))
    }

    fn block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    fn switch_to(&mut self, block: BlockId) {
        self.current = block;
    }

    fn set_cold(&mut self, _: BlockId) {}

    fn parameter(&mut self, block: BlockId) -> Value {
        let position = self.blocks[block].claimed;
        self.blocks[block].claimed += 1;
        Value::Word(self.parameter_at(block, position))
    }

    fn variable(&mut self) -> Register {
        self.registers += 1;
        self.registers - 1
    }

    fn get(&mut self, variable: Register) -> Value {
        self.add(Step::Get(variable));
        Value::Word(self.pop())
    }

    fn set(&mut self, variable: Register, value: Value) {
        self.push(value);
        self.add(Step::Set(variable));
    }

    fn int(&mut self, value: i64) -> Value {
        Value::Constant(value)
    }

    fn load(&mut self, width: Width, address: Value, offset: usize) -> Value {
        self.push_narrow(address);
        Value::Word(self.result(match width {
            Width::U8 => Instruction::I64Load8U(place(width, offset)),
            Width::U32 => Instruction::I64Load32U(place(width, offset)),
            Width::I64 => Instruction::I64Load(place(width, offset)),
        }))
    }

    fn store(&mut self, width: Width, value: Value, address: Value, offset: usize) {
        self.push_narrow(address);
        self.push(value);
        self.plain(match width {
            Width::U8 => Instruction::I64Store8(place(width, offset)),
            Width::U32 => Instruction::I64Store32(place(width, offset)),
            Width::I64 => Instruction::I64Store(place(width, offset)),
        });
    }

    fn unary(&mut self, op: UnaryOp, a: Value) -> Value {
        self.push(a);
        Value::Word(self.result(match op {
            UnaryOp::CountOnes => Instruction::I64Popcnt,
            UnaryOp::TrailingZeros => Instruction::I64Ctz,
        }))
    }

    fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        let instruction = match op {
            BinaryOp::Add => Instruction::I64Add,
            BinaryOp::Subtract => Instruction::I64Sub,
            BinaryOp::Multiply => Instruction::I64Mul,
            BinaryOp::Divide => Instruction::I64DivS,
            BinaryOp::And => Instruction::I64And,
            BinaryOp::Or => Instruction::I64Or,
            BinaryOp::Xor => Instruction::I64Xor,
            BinaryOp::ShiftLeft => Instruction::I64Shl,
            BinaryOp::ShiftRight => Instruction::I64ShrU,
            BinaryOp::MultiplyHigh => return self.multiply_high(a, b),
            BinaryOp::Min | BinaryOp::Max => {
                let is_less = self.binary(BinaryOp::Less, a, b);
                return if op == BinaryOp::Min { self.select(is_less, a, b) } else { self.select(is_less, b, a) };
            }
            BinaryOp::Equal => return self.compare(Instruction::I64Eq, a, b),
            BinaryOp::Less => return self.compare(Instruction::I64LtS, a, b),
            BinaryOp::Below => return self.compare(Instruction::I64LtU, a, b),
        };
        let register = self.apply(instruction, a, b);
        if let (Value::Flag(_), Value::Flag(_)) = (a, b) { Value::Flag(register) } else { Value::Word(register) }
    }

    fn negated(&mut self, flag: Value) -> Value {
        self.push_narrow(flag);
        self.plain(Instruction::I32Eqz);
        Value::Flag(self.result(Instruction::I64ExtendI32U))
    }

    fn widened(&mut self, flag: Value) -> Value {
        if let Value::Flag(register) = flag { Value::Word(register) } else { flag }
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.push(yes);
        self.push(no);
        self.push_condition(condition);
        Value::Word(self.result(Instruction::Select))
    }

    fn jump(&mut self, next: BlockId, passed: &[Value]) {
        // All are read before any is written, since a loop may pass one parameter as another.
        for value in passed {
            self.push(*value);
        }
        for position in (0..passed.len()).rev() {
            let register = self.parameter_at(next, position);
            self.add(Step::Set(register));
        }
        self.blocks[self.current].exit = Exit::Jump(next);
    }

    fn branch(&mut self, condition: Value, yes: BlockId, passed: &[Value], no: BlockId) {
        self.push_condition(condition);
        let passing = if passed.is_empty() { yes } else { self.block() };
        self.blocks[self.current].exit = Exit::Branch(passing, no);
        if passing != yes {
            self.switch_to(passing);
            self.jump(yes, passed);
        }
    }

    fn leave(&mut self, status: Value) {
        self.push(status);
        self.blocks[self.current].exit = Exit::Return;
    }

    fn at_most(&mut self, a: Value, b: Value) -> Value {
        self.compare(Instruction::I64LeU, a, b)
    }
}
