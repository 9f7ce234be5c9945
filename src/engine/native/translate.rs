//! Writes the IR for a back end, inside a loop over the states of an `Invocation`.

mod instruction;
mod sieve;

use std::mem::offset_of;

use super::assembler::Assembler;
use super::{Invocation, Purpose, Status};
use crate::engine::graph::SieveForm;
use crate::engine::lower::ir::{BinaryOp, Operand, Routine, Terminator, Width};

/// A state that goes round its loops more often is left to the evaluator, which knows the language's limits.
const FUEL: i64 = 4_000_000;
const POINTER: Width = if size_of::<usize>() == 4 { Width::U32 } else { Width::I64 };

/// All that decides what code is made.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub routine: &'a Routine,
    pub purpose: Purpose,
    /// What moves are tested against as they are made, if anything.
    pub sieve: Option<SieveForm>,
    /// The value of each constant that is built in.
    pub fixed: &'a [Option<i64>],
}

struct Translator<'a, A: Assembler> {
    out: &'a mut A,
    routine: &'a Routine,
    purpose: Purpose,
    sieve: Option<SieveForm>,
    fixed: &'a [Option<i64>],
    invocation: A::Value,
    /// The address of the state being worked on.
    state: A::Variable,
    position: A::Variable,
    found: A::Variable,
    fuel: A::Variable,
    /// With a sieve, the moves so far, whether or not they passed.
    edges: A::Variable,
    /// The invocation's fields that do not change, and the address of each table.
    targets: A::Value,
    sieve_table: A::Value,
    constants: A::Value,
    tables: Vec<A::Value>,
    blocks: Vec<A::Block>,
    next_state: A::Block,
    bailed: A::Block,
    full: A::Block,
    values: Vec<A::Value>,
    /// For each value that is made of comparisons, the same as a flag.
    flags: Vec<Option<A::Value>>,
    /// For each value, whether it is sure to be 0 or 1.
    is_bit: Vec<bool>,
}

pub(super) fn translate(version: Version<'_>, out: &mut impl Assembler) {
    let mut translator = Translator::new(version, out);
    translator.loop_over_states();
    for index in 0..version.routine.blocks.len() {
        translator.block(index);
    }
}

impl<'a, A: Assembler> Translator<'a, A> {
    /// Starts the entry block, and loads what does not change.
    fn new(Version { routine, purpose, sieve, fixed }: Version<'a>, out: &'a mut A) -> Self {
        let invocation = out.enter();
        let [next_state, bailed, full] = std::array::from_fn(|_| out.block());
        let [state, position, found, fuel, edges] = std::array::from_fn(|_| out.variable());
        let mut load = |base: A::Value, offset: usize| out.load(POINTER, base, offset);
        let targets = load(invocation, offset_of!(Invocation, targets));
        let sieve_table = if sieve.is_some() { load(invocation, offset_of!(Invocation, sieve.table)) } else { targets };
        let constants = load(invocation, offset_of!(Invocation, constants));
        let addresses = load(invocation, offset_of!(Invocation, tables));
        let tables = (0..routine.tables.len()).map(|table| load(addresses, POINTER.bytes() * table)).collect();
        let mut blocks = Vec::new();
        for block in &routine.blocks {
            let only_bails = block.end == Terminator::Bail && block.phis == 0 && block.body.is_empty();
            blocks.push(if only_bails { bailed } else { out.block() });
        }
        Self {
            out,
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
            flags: Vec::new(),
            is_bit: Vec::new(),
        }
    }

    /// A field of the invocation.
    fn field(&mut self, offset: usize) -> A::Value {
        self.out.load(Width::I64, self.invocation, offset)
    }

    fn set_field(&mut self, offset: usize, value: A::Value) {
        self.out.store(Width::I64, value, self.invocation, offset);
    }

    /// A field of the invocation that holds an address.
    fn pointer(&mut self, offset: usize) -> A::Value {
        self.out.load(POINTER, self.invocation, offset)
    }

    /// The address of element `index` of an array of `size` bytes each.
    fn element(&mut self, array: A::Value, index: A::Value, size: usize) -> A::Value {
        let offset = match size {
            1 => index,
            _ if size.is_power_of_two() => self.out.with_int(BinaryOp::ShiftLeft, index, i64::from(size.ilog2())),
            _ => self.out.with_int(BinaryOp::Multiply, index, size as i64),
        };
        self.out.binary(BinaryOp::Add, array, offset)
    }

    fn loop_over_states(&mut self) {
        let position = self.field(offset_of!(Invocation, position));
        let found = self.field(offset_of!(Invocation, found));
        if self.sieve.is_some() {
            let edges = self.field(offset_of!(Invocation, sieve.edges));
            self.out.set(self.edges, edges);
        }
        self.go_to_state(position, found);

        self.out.switch_to(self.next_state);
        let position = self.out.get(self.position);
        // A condition has registers to spare, and finds nothing until it has finished with a state.
        let notes_each_state = self.purpose != Purpose::Condition;
        if notes_each_state {
            self.note_progress();
        }
        if self.sieve.is_some() {
            let edges = self.out.get(self.edges);
            self.set_field(offset_of!(Invocation, sieve.edges), edges);
        }
        let count = self.field(offset_of!(Invocation, count));
        let [begin, done] = std::array::from_fn(|_| self.out.block());
        let is_left = self.out.binary(BinaryOp::Below, position, count);
        if self.sieve.is_some_and(|form| !form.has_costs()) {
            let level_ended = self.out.block();
            self.out.branch(is_left, begin, &[], level_ended);
            self.out.switch_to(level_ended);
            self.end_level(begin, done);
        } else {
            self.out.branch(is_left, begin, &[], done);
        }

        self.out.switch_to(begin);
        self.begin_state(position);

        for (block, status) in [(done, Status::Done), (self.bailed, Status::Bailed), (self.full, Status::Full)] {
            self.out.switch_to(block);
            self.out.set_cold(block);
            if !notes_each_state {
                self.note_progress();
            }
            if self.sieve.is_some() {
                let written = self.out.get(self.found);
                self.set_field(offset_of!(Invocation, sieve.written), written);
            }
            let status = self.out.int(status as i64);
            self.out.leave(status);
        }
    }

    fn note_progress(&mut self) {
        let position = self.out.get(self.position);
        let found = self.out.get(self.found);
        self.set_field(offset_of!(Invocation, position), position);
        self.set_field(offset_of!(Invocation, found), found);
    }

    fn go_to_state(&mut self, position: A::Value, found: A::Value) {
        self.out.set(self.position, position);
        self.out.set(self.found, found);
        self.jump(self.next_state);
    }

    fn begin_state(&mut self, position: A::Value) {
        let states = self.pointer(offset_of!(Invocation, states));
        let fuel = self.out.int(FUEL);
        let state = self.element(states, position, 8 * self.routine.words);
        self.out.set(self.state, state);
        self.out.set(self.fuel, fuel);
        match self.purpose {
            Purpose::Moves => self.jump_if_room(self.blocks[0]),
            Purpose::Condition => self.jump(self.blocks[0]),
        }
    }

    fn jump(&mut self, next: A::Block) {
        self.out.jump(next, &[]);
    }

    fn jump_if_room(&mut self, next: A::Block) {
        let found = self.out.get(self.found);
        let limit = self.field(offset_of!(Invocation, limit));
        let has_room = self.out.at_most(found, limit);
        self.out.branch(has_room, next, &[], self.full);
    }

    fn known(&self, operand: Operand) -> Option<i64> {
        if let Operand::Constant(slot) = operand { self.fixed[slot as usize] } else { None }
    }

    fn operand(&mut self, operand: Operand) -> A::Value {
        match (operand, self.known(operand)) {
            (Operand::Value(number), _) => self.values[number as usize],
            (_, Some(value)) => self.out.int(value),
            (Operand::Constant(slot), None) => self.out.load(Width::I64, self.constants, 8 * slot as usize),
        }
    }

    fn flag(&self, operand: Operand) -> Option<A::Value> {
        if let Operand::Value(number) = operand { self.flags[number as usize] } else { None }
    }

    fn is_bit(&self, operand: Operand) -> bool {
        match operand {
            Operand::Value(number) => self.is_bit[number as usize],
            Operand::Constant(_) => matches!(self.known(operand), Some(0 | 1)),
        }
    }

    /// Something that is not 0 exactly when the operand is not.
    fn test(&mut self, operand: Operand) -> A::Value {
        self.flag(operand).unwrap_or_else(|| self.operand(operand))
    }

    fn block(&mut self, index: usize) {
        let source = &self.routine.blocks[index];
        let block = self.blocks[index];
        if block == self.bailed {
            return;
        }
        self.out.switch_to(block);
        for _ in 0..source.phis {
            self.values.push(self.out.parameter(block));
            self.flags.push(None);
            self.is_bit.push(false);
        }
        for instruction in &source.body {
            let (value, flag) = self.instruction(*instruction);
            self.values.push(value);
            self.flags.push(flag);
            self.is_bit.push(instruction.gives_bit(|operand| self.is_bit(operand)));
        }
        self.terminator(index, &source.end);
    }

    fn terminator(&mut self, index: usize, terminator: &Terminator) {
        match terminator {
            Terminator::Jump(next, values) => {
                let values: Vec<A::Value> = values.iter().map(|value| self.operand(*value)).collect();
                if *next > index {
                    self.out.jump(self.blocks[*next], &values);
                    return;
                }
                let fuel = self.out.get(self.fuel);
                let fuel = self.out.with_int(BinaryOp::Add, fuel, -1);
                self.out.set(self.fuel, fuel);
                self.out.branch(fuel, self.blocks[*next], &values, self.bailed);
            }
            Terminator::Branch(condition, yes, no) => {
                let condition = self.test(*condition);
                self.out.branch(condition, self.blocks[*yes], &[], self.blocks[*no]);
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
        let found = self.out.get(self.found);
        let target = self.element(self.targets, found, 8 * words.len());
        for (offset, word) in words.iter().enumerate() {
            let word = self.operand(*word);
            self.out.store(Width::I64, word, target, 8 * offset);
        }
        if let Some(cost) = cost {
            let cost = self.operand(cost);
            let costs = self.pointer(offset_of!(Invocation, costs));
            let address = self.element(costs, found, 8);
            self.out.store(Width::I64, cost, address, 0);
        }
        let added = match counts {
            Some(counts) => self.operand(counts),
            None => self.out.int(1),
        };
        let found = self.out.binary(BinaryOp::Add, found, added);
        self.out.set(self.found, found);
    }

    fn finish(&mut self, is_hit: Operand) {
        let position = if self.purpose == Purpose::Condition {
            self.out.get(self.position)
        } else {
            self.field(offset_of!(Invocation, position))
        };
        let found = self.out.get(self.found);
        if self.sieve.is_some() {
            let position = self.out.with_int(BinaryOp::Add, position, 1);
            return self.go_to_state(position, found);
        }
        let marks = self.pointer(offset_of!(Invocation, marks));
        let (index, mark) = match self.purpose {
            Purpose::Moves => (position, found),
            Purpose::Condition => (found, position),
        };
        let address = self.element(marks, index, 4);
        self.out.store(Width::U32, mark, address, 0);
        let is_hit = self.operand(is_hit);
        let hits = match self.purpose {
            Purpose::Moves => self.out.int(0),
            // However the value came about, a state is at most one hit, for which there is room.
            Purpose::Condition => self.out.with_int(BinaryOp::And, is_hit, 1),
        };
        let position = self.out.with_int(BinaryOp::Add, position, 1);
        let found = self.out.binary(BinaryOp::Add, found, hits);
        self.go_to_state(position, found);
    }
}
