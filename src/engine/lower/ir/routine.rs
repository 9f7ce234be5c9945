//! The IR once it is scheduled: what a back end is given.

use smallvec::{SmallVec, smallvec};

use super::{BinaryOp, Table, UnaryOp, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    /// Phis and instructions are numbered together, in order.
    Value(u32),
    /// An index into `Scheduled::constants`.
    Constant(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Instruction {
    Word(Operand),
    Unary(UnaryOp, Operand),
    Binary(BinaryOp, Operand, Operand),
    Select(Operand, Operand, Operand),
    /// `guarded` if the index is in range only because of the branches that lead here.
    Load {
        table: usize,
        index: Operand,
        guarded: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Terminator {
    Jump(usize, Vec<Operand>),
    Branch(Operand, usize, usize),
    /// The edge is written down in any case, but kept only if `counts`, where that is given.
    Emit {
        words: Vec<Operand>,
        cost: Option<Operand>,
        counts: Option<Operand>,
        in_loop: bool,
        then: usize,
    },
    Finish(Operand),
    Bail,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BasicBlock {
    pub phis: usize,
    pub body: Vec<Instruction>,
    pub end: Terminator,
}

/// Code without its constants and tables, so that similar cases can share it. A block comes after those that dominate it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Routine {
    pub blocks: Vec<BasicBlock>,
    pub tables: Vec<Width>,
    /// Of a state.
    pub words: usize,
    /// Whether an edge comes with a cost.
    pub has_costs: bool,
}

pub(crate) struct Scheduled {
    pub routine: Routine,
    pub constants: Vec<i64>,
    pub tables: Vec<Table>,
}

/// Beyond this many blocks in the lives of all its values together, a routine is crowded.
const CROWDED: usize = 400_000;

impl Routine {
    /// Whether so many values live so long that allocating registers with care would take quadratic time.
    pub fn is_crowded(&self) -> bool {
        // For each value, the last block so far that needs it.
        let mut last_blocks: Vec<usize> = Vec::new();
        let mut lives = 0;
        for (index, block) in self.blocks.iter().enumerate() {
            last_blocks.resize(last_blocks.len() + block.phis + block.body.len(), index);
            for operand in block.body.iter().flat_map(Instruction::operands).chain(block.end.operands()) {
                if let Operand::Value(value) = operand {
                    lives += index - std::mem::replace(&mut last_blocks[value as usize], index);
                }
            }
        }
        lives > CROWDED
    }
}

impl Instruction {
    /// Whether it is sure to give 0 or 1, if `is_bit` says that of its operands.
    pub fn gives_bit(self, is_bit: impl Fn(Operand) -> bool) -> bool {
        match self {
            Self::Binary(BinaryOp::And, a, b) => is_bit(a) || is_bit(b),
            Self::Binary(BinaryOp::Or | BinaryOp::Xor, a, b) => is_bit(a) && is_bit(b),
            Self::Binary(op, ..) => op.is_comparison(),
            Self::Word(_) | Self::Load { .. } | Self::Unary(..) | Self::Select(..) => false,
        }
    }

    fn operands(&self) -> SmallVec<[Operand; 3]> {
        match *self {
            Self::Word(a) | Self::Unary(_, a) | Self::Load { index: a, .. } => smallvec![a],
            Self::Binary(_, a, b) => smallvec![a, b],
            Self::Select(a, b, c) => smallvec![a, b, c],
        }
    }
}

impl Terminator {
    fn operands(&self) -> SmallVec<[Operand; 3]> {
        match self {
            Self::Jump(_, values) => values.iter().copied().collect(),
            Self::Branch(value, ..) | Self::Finish(value) => smallvec![*value],
            Self::Emit { words, cost, counts, .. } => words.iter().chain(cost).chain(counts).copied().collect(),
            Self::Bail => SmallVec::new(),
        }
    }
}
