//! The IR once it is scheduled: what a back end is given.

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
