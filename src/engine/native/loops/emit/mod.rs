//! Writes a loop as Cranelift's IR, in one pass over its checked code.

mod arithmetic;
mod exits;
mod expression;
mod gather;
mod invariant;
mod iteration;
mod operand;
mod paths;
mod speculation;
mod statement;
mod tables;
mod views;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, SigRef, Value as Node};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::catalog::Loop;
use super::machine::call_back;
use super::unit::{Address, Call, Entry, FIRST_FREE, Parts, ROUNDS, Reason, Rest, START, Status, Unit};
use crate::diagnostic::Span;
use crate::engine::native::code::{Effort, MachineCode};
use crate::language::check::{Access, Program, Type};
use crate::language::eval::{Evaluator, Progress, Value};
use crate::platform::with_stack;
use exits::PendingExit;
use operand::{Binding, Merge};
use speculation::Speculation;

const PLAIN: MemFlagsData = MemFlagsData::trusted();
/// For what may be loaded at any time, and so outside a loop.
const FIXED: MemFlagsData = PLAIN.with_readonly().with_can_move();

pub(super) fn compile<'p>(
    code: Loop<'p>,
    evaluator: &mut Evaluator<'_>,
    progress: &Progress<'_>,
    is_cautious: bool,
) -> Result<Unit<'p>, String> {
    let entry = Entry::of(progress, matches!(code, Loop::Clause { element, .. } if element.ty == Type::Int));
    let (code, parts) = MachineCode::compile(2, Effort::Optimised, |function, config| {
        let mut context = FunctionBuilderContext::new();
        let mut emitter =
            Emitter::new(FunctionBuilder::new(function, &mut context), evaluator, is_cautious, code.head().span);
        emitter.whole_loop(code, entry, progress);
        emitter.write_exits();
        emitter.builder.seal_all_blocks();
        emitter.builder.finalize(config);
        emitter.parts
    })?;
    Ok(Unit { code, parts, entry, is_cautious, surprises: 0.into() })
}

struct Emitter<'a, 'e, 'p> {
    builder: FunctionBuilder<'a>,
    /// As it is where the loop has got to. It gives samples of the values.
    evaluator: &'a mut Evaluator<'e>,
    is_cautious: bool,
    parts: Parts<'p>,
    /// For each of `parts.held`, its value at present, and whether it has that in every case.
    samples: Vec<Value>,
    are_fixed: Vec<bool>,
    machine: Node,
    memory: Node,
    call_signature: SigRef,
    rounds: Variable,
    /// Of the code being written.
    span: Span,
    /// By slot. `None` for one from outside the loop that it does not assign.
    locals: Vec<Option<Binding>>,
    open_cursors: usize,
    /// The total of the loop itself, if it is a comprehension's.
    total: Vec<Variable>,
    /// The blocks and loops under way, outermost first.
    rests: Vec<Rest<'p, Node>>,
    exits: Vec<PendingExit<'p>>,
    /// The one that leads to the start of the current statement.
    exit: usize,
    /// If so, exits lead to the start of the statement around the expression.
    is_in_expression: bool,
    /// Where a missing value, a `break` and a `return` lead, if the code deals with them.
    missing: Option<Block>,
    after_loop: Option<Block>,
    returns: Option<Merge>,
    speculation: Option<Speculation>,
}

impl<'a, 'e, 'p> Emitter<'a, 'e, 'p> {
    fn new(mut builder: FunctionBuilder<'a>, evaluator: &'a mut Evaluator<'e>, is_cautious: bool, span: Span) -> Self {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let &[machine, memory] = builder.block_params(entry) else { unreachable!("it was declared with two") };
        // `call_back` too takes two words and gives one.
        let call_signature = builder.import_signature(builder.func.signature.clone());
        Self {
            rounds: builder.declare_var(I64),
            builder,
            evaluator,
            is_cautious,
            parts: Parts { memory_words: FIRST_FREE, ..Parts::default() },
            samples: Vec::new(),
            are_fixed: Vec::new(),
            machine,
            memory,
            call_signature,
            span,
            locals: Vec::new(),
            open_cursors: 0,
            total: Vec::new(),
            rests: Vec::new(),
            exits: Vec::new(),
            exit: 0,
            is_in_expression: false,
            missing: None,
            after_loop: None,
            returns: None,
            speculation: None,
        }
    }

    fn whole_loop(&mut self, code: Loop<'p>, entry: Entry, progress: &Progress<'_>) {
        let rounds = self.load(ROUNDS);
        self.builder.def_var(self.rounds, rounds);
        for slot in Access::of(code.body()).writes.locals {
            self.take_over_local(slot);
        }
        let broke = self.builder.create_block();
        match (code, progress) {
            (Loop::For { slot, values, body }, Progress::For(items)) => {
                let sequence = self.sequence_taken_over(slot, values, items);
                self.for_loop(slot, values, sequence, body);
            }
            (Loop::Clause { slot, values, rest, element }, Progress::Clause(items, _))
                if let Some(tally) = entry.tally =>
            {
                let accumulator = self.accumulator_taken_over(tally, element, broke);
                let sequence = self.sequence_taken_over(slot, values, items);
                self.gather_for(slot, values, sequence, rest, &accumulator);
            }
            (Loop::While { condition, body }, _) => {
                let rounds = self.load(START);
                self.while_loop(condition, body, rounds);
            }
            (Loop::For { .. } | Loop::Clause { .. }, _) => unreachable!("a loop's head tells its form"),
        }
        self.end_with(Reason::Finished);
        self.builder.switch_to_block(broke);
        self.end_with(Reason::Broke);
    }

    fn at<T>(&mut self, span: Span, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = with_stack(|| emit(self));
        self.span = outer;
        result
    }

    fn program(&self) -> &'e Program {
        &self.evaluator.instance.program
    }

    fn allocate(&mut self, words: usize) -> Address {
        self.parts.memory_words += words;
        self.parts.memory_words - words
    }

    fn int(&mut self, value: i64) -> Node {
        self.builder.ins().iconst(I64, value)
    }

    fn load(&mut self, address: Address) -> Node {
        self.builder.ins().load(I64, PLAIN, self.memory, 8 * address as i32)
    }

    /// For what is written only on the way in.
    fn load_fixed(&mut self, address: Address) -> Node {
        self.builder.ins().load(I64, FIXED, self.memory, 8 * address as i32)
    }

    fn store(&mut self, address: Address, word: Node) {
        self.builder.ins().store(PLAIN, word, self.memory, 8 * address as i32);
    }

    /// The address of an element of `1 << size_bits` bytes.
    fn element_address(&mut self, first: Node, index: Node, size_bits: i64) -> Node {
        let offset = self.builder.ins().ishl_imm_u(index, size_bits);
        self.builder.ins().iadd(first, offset)
    }

    fn compare_with(&mut self, condition: IntCC, a: Node, b: i64) -> Node {
        let b = self.int(b);
        self.builder.ins().icmp(condition, a, b)
    }

    fn not(&mut self, condition: Node) -> Node {
        self.builder.ins().bxor_imm_u(condition, 1)
    }

    fn variable(&mut self, first: Node) -> Variable {
        let variable = self.builder.declare_var(I64);
        self.builder.def_var(variable, first);
        variable
    }

    fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    fn jump(&mut self, next: Block) {
        self.builder.ins().jump(next, []);
    }

    fn go_on_in(&mut self, next: Block) {
        self.jump(next);
        self.builder.switch_to_block(next);
    }

    /// What is written after this never runs.
    fn jump_away(&mut self, target: Block) {
        self.jump(target);
        let unreached = self.builder.create_block();
        self.builder.switch_to_block(unreached);
    }

    fn jump_if(&mut self, condition: Node, target: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, target, [], next, []);
        self.builder.switch_to_block(next);
    }

    fn jump_unless(&mut self, condition: Node, target: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, next, [], target, []);
        self.builder.switch_to_block(next);
    }

    fn call(&mut self, call: Call<'p>) {
        if self.spoil_speculation() {
            return;
        }
        let number = self.int(self.parts.calls.len() as i64);
        self.parts.calls.push((call, self.span));
        let rounds = self.builder.use_var(self.rounds);
        self.store(ROUNDS, rounds);
        let callee = self.int((call_back as *const ()).expose_provenance() as i64);
        let call = self.builder.ins().call_indirect(self.call_signature, callee, &[self.machine, number]);
        let status = self.builder.inst_results(call)[0];
        let rounds = self.load(ROUNDS);
        self.builder.def_var(self.rounds, rounds);
        if self.missing.is_some() {
            let is_there = self.compare_with(IntCC::NotEqual, status, Status::Missing as i64);
            self.missing_unless(is_there);
        }
        self.fail_if(status);
    }
}
