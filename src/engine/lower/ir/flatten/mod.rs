//! If-conversion: removes the branches from short code. Whether a move is available is as good as random, so it is
//! quicker to work out every move, write it down, and count it only if it is.

mod predicates;
mod values;

use super::{BasicBlock, BinaryOp, Instruction, Operand, Routine, Scheduled, Terminator};
use predicates::{ALWAYS, Predicate, PredicateId};

/// About how many instructions run in the time that a branch is expected to lose.
const BRANCH_COST: usize = 14;
const MOST_INSTRUCTIONS: usize = 800;

/// The block of the flat code where every bail goes.
const BAIL_BLOCK: usize = 1;

/// One way into a block.
#[derive(Clone)]
struct IncomingEdge {
    predicate: PredicateId,
    /// For the block's phis.
    values: Vec<Operand>,
}

struct Flattener<'a> {
    original: &'a [BasicBlock],
    /// For each original block.
    incoming: Vec<Vec<IncomingEdge>>,
    /// What each original value has become.
    values: Vec<Operand>,
    /// `None` for `ALWAYS`, and beside a union.
    predicates: Vec<Option<Predicate>>,
    constants: Vec<i64>,
    zero: Operand,
    blocks: Vec<BasicBlock>,
    /// Of the block being written.
    body: Vec<Instruction>,
    /// Of every new value.
    definitions: Vec<Instruction>,
    bits: Vec<bool>,
}

impl Scheduled {
    /// Only for moves: no state of the result meets a condition.
    pub fn flattened(self) -> Self {
        if !is_worth_flattening(&self.routine.blocks) {
            return self;
        }
        let mut flattener = Flattener::new(&self.routine.blocks, self.constants);
        flattener.run();
        let Flattener { blocks, constants, .. } = flattener;
        Self { routine: Routine { blocks, ..self.routine }, constants, tables: self.tables }
    }
}

fn is_worth_flattening(blocks: &[BasicBlock]) -> bool {
    let bails = |block: usize| blocks[block].end == Terminator::Bail;
    let mut branches = 0;
    let mut size = 0;
    for (index, block) in blocks.iter().enumerate() {
        size += block.body.len() + block.phis;
        match block.end {
            Terminator::Jump(next, _) if next <= index => return false,
            Terminator::Branch(_, yes, no) if !bails(yes) && !bails(no) => branches += 1,
            _ => {}
        }
    }
    branches > 0 && size <= MOST_INSTRUCTIONS.min(BRANCH_COST * (branches + 2))
}

impl<'a> Flattener<'a> {
    fn new(original: &'a [BasicBlock], mut constants: Vec<i64>) -> Self {
        let zero = Operand::Constant(constants.len() as u32);
        constants.push(0);
        let empty = |end: Terminator| BasicBlock { phis: 0, body: Vec::new(), end };
        Self {
            original,
            incoming: vec![Vec::new(); original.len()],
            values: Vec::new(),
            predicates: vec![None; 2],
            constants,
            zero,
            blocks: vec![empty(Terminator::Jump(BAIL_BLOCK + 1, Vec::new())), empty(Terminator::Bail)],
            body: Vec::new(),
            definitions: Vec::new(),
            bits: Vec::new(),
        }
    }

    fn run(&mut self) {
        self.add_edge(0, ALWAYS, Vec::new());
        for index in 0..self.original.len() {
            self.block(index);
        }
        self.end_block(Terminator::Finish(self.zero));
    }

    fn add_edge(&mut self, block: usize, predicate: PredicateId, values: Vec<Operand>) {
        self.incoming[block].push(IncomingEdge { predicate, values });
    }

    fn block(&mut self, index: usize) {
        let block = &self.original[index];
        let incoming = std::mem::take(&mut self.incoming[index]);
        let predicate = self.either(incoming.iter().map(|edge| edge.predicate).collect());
        for phi in 0..block.phis {
            let mut value = incoming[0].values[phi];
            for (position, edge) in incoming.iter().enumerate().skip(1) {
                let condition = self.telling_apart(edge.predicate, &incoming[..position]);
                value = self.select(condition, edge.values[phi], value);
            }
            self.values.push(value);
        }
        for instruction in &block.body {
            let value = self.instruction(*instruction, predicate);
            self.values.push(value);
        }
        match &block.end {
            Terminator::Jump(next, values) => self.add_edge(*next, predicate, self.operands(values)),
            Terminator::Branch(condition, yes, no) => self.branch(predicate, *condition, [*yes, *no]),
            Terminator::Emit { words, cost, then, .. } => {
                self.end_block(Terminator::Emit {
                    words: self.operands(words),
                    cost: cost.map(|cost| self.operand(cost)),
                    counts: self.holds(predicate),
                    in_loop: false,
                    then: self.blocks.len() + 1,
                });
                self.add_edge(*then, predicate, Vec::new());
            }
            Terminator::Bail if !incoming.is_empty() => self.bail(predicate),
            Terminator::Bail | Terminator::Finish(_) => {}
        }
    }

    fn branch(&mut self, before: PredicateId, condition: Operand, targets: [usize; 2]) {
        let condition = self.operand(condition);
        let one = self.constant(1);
        let opposite = self.push(Instruction::Binary(BinaryOp::Xor, condition, one));
        let arms = [self.arm(before, condition), self.arm(before, opposite)];
        let bails = targets.map(|target| self.original[target].end == Terminator::Bail);
        for (own, other) in [(0, 1), (1, 0)] {
            // An arm that bails is left behind at once, so that nothing is read on its account.
            if bails[own] {
                self.bail(arms[own]);
            } else {
                self.add_edge(targets[own], if bails[other] { before } else { arms[own] }, Vec::new());
            }
        }
    }

    fn end_block(&mut self, end: Terminator) {
        self.blocks.push(BasicBlock { phis: 0, body: std::mem::take(&mut self.body), end });
    }

    fn bail(&mut self, predicate: PredicateId) {
        let holds = self.holds(predicate).unwrap_or_else(|| self.constant(1));
        self.end_block(Terminator::Branch(holds, BAIL_BLOCK, self.blocks.len() + 1));
    }

    fn operand(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Value(number) => self.values[number as usize],
            Operand::Constant(_) => operand,
        }
    }

    fn operands(&self, operands: &[Operand]) -> Vec<Operand> {
        operands.iter().map(|operand| self.operand(*operand)).collect()
    }

    /// An index is proved to be in range only where its predicate holds, and is 0 elsewhere.
    fn index(&mut self, index: Operand, predicate: PredicateId) -> Operand {
        match index {
            Operand::Constant(_) => index,
            Operand::Value(_) => self.select(self.holds(predicate), self.operand(index), self.zero),
        }
    }

    fn instruction(&mut self, instruction: Instruction, predicate: PredicateId) -> Operand {
        let instruction = match instruction {
            Instruction::Word(index) => Instruction::Word(self.index(index, predicate)),
            Instruction::Load { table, index, guarded } => {
                let index = self.index(index, if guarded { predicate } else { ALWAYS });
                Instruction::Load { table, index, guarded: false }
            }
            Instruction::Unary(op, a) => Instruction::Unary(op, self.operand(a)),
            Instruction::Binary(op, a, b) => Instruction::Binary(op, self.operand(a), self.operand(b)),
            Instruction::Select(condition, yes, no) => {
                Instruction::Select(self.operand(condition), self.operand(yes), self.operand(no))
            }
        };
        self.push(instruction)
    }
}
