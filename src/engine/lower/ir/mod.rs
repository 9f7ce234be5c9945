//! A small integer IR. Values are pure 64-bit nodes that belong to no block until they are scheduled, so equal ones are
//! shared and unused ones vanish. Every node is safe to work out early: a table's index is proved to be in range.

mod arithmetic;
mod bails;
mod blocks;
mod dominators;
mod facts;
mod flatten;
mod interval;
mod keys;
mod nodes;
mod op;
mod routine;
mod schedule;
mod simplify;
mod tables;
#[cfg(test)]
mod tests;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::diagnostic::{FileId, Span};
use crate::engine::puzzle::Fallback;
use crate::language::eval::Instance;
pub(super) use arithmetic::merge_exchanges;
pub(super) use blocks::{Dead, Join, Lowered};
pub(in crate::engine) use interval::{Interval, exact};
pub(super) use keys::{KeySets, Wanted};
pub(in crate::engine) use op::CheckedOp;
pub(crate) use op::{BinaryOp, UnaryOp};
pub(crate) use routine::{BasicBlock, Instruction, Operand, Routine, Scheduled, Terminator};
pub(crate) use tables::{Elements, Table, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(u32);

pub(super) type BlockId = usize;

pub(super) const FALSE: Id = Id(0);
pub(super) const TRUE: Id = Id(1);
pub(super) const ZERO: Id = FALSE;

/// The block that dominates all others.
pub(super) const ENTRY: BlockId = 0;

impl Id {
    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum NodeKind {
    Constant(i64),
    /// A word of the state being expanded.
    Word(Id),
    Phi,
    Unary(UnaryOp, Id),
    Binary(BinaryOp, Id, Id),
    Select(Id, Id, Id),
    Load(usize, Id),
    /// The same value, which has this range in the blocks that this one dominates.
    Known(Id, BlockId, Interval),
}

impl NodeKind {
    fn operands(self) -> SmallVec<[Id; 3]> {
        match self {
            Self::Constant(_) | Self::Phi => SmallVec::new(),
            Self::Word(a) | Self::Unary(_, a) | Self::Load(_, a) | Self::Known(a, ..) => SmallVec::from_slice(&[a]),
            Self::Binary(_, a, b) => SmallVec::from_slice(&[a, b]),
            Self::Select(a, b, c) => SmallVec::from_buf([a, b, c]),
        }
    }
}

struct IrNode {
    kind: NodeKind,
    /// Holds wherever the node may be placed.
    range: Interval,
    /// The earliest block in which it may be placed.
    earliest: BlockId,
    /// Narrower ranges, each for the blocks that one dominates.
    facts: SmallVec<[(BlockId, Interval); 1]>,
}

#[derive(Clone, Debug, Default)]
enum Exit {
    /// With a value for each phi of the target. A jump to an earlier block closes a loop.
    Jump(BlockId, Vec<Id>),
    Branch(Id, BlockId, BlockId),
    /// Adds a successor, with its cost if costs differ, and goes on.
    Emit(Vec<Id>, Option<Id>, BlockId),
    /// The state is done, and meets the condition if this is true.
    Finish(Id),
    /// The evaluator must take this state, because it has an error or needs what is not compiled.
    #[default]
    Bail,
}

#[derive(Default)]
struct Block {
    phis: Vec<Id>,
    exit: Exit,
    /// If it bails, why.
    fallback: Option<Fallback>,
    dominator: BlockId,
    /// A dominator further up, chosen so that any other is reached in O(log depth) steps.
    shortcut: BlockId,
    depth: usize,
    /// How many loops it is in.
    loops: usize,
    /// If it is in any, the nearest dominator that is in fewer.
    outside: BlockId,
    /// How many nodes there were when it began.
    first_node: usize,
}

pub(super) struct IrBuilder<'a> {
    /// Owns the board's tables.
    instance: &'a Instance,
    nodes: Vec<IrNode>,
    interned: HashMap<NodeKind, Id>,
    /// What else is true where a condition is.
    implications: HashMap<Id, SmallVec<[Id; 2]>>,
    blocks: Vec<Block>,
    tables: Vec<Table>,
    /// The block being filled.
    pub at: BlockId,
    /// Of the code being lowered.
    pub span: Span,
    /// How many loops have been entered and not left.
    loops: usize,
}

impl<'a> IrBuilder<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let mut builder = Self {
            instance,
            nodes: Vec::with_capacity(1024),
            interned: HashMap::with_capacity_and_hasher(1024, Default::default()),
            implications: HashMap::default(),
            blocks: vec![Block::default()],
            tables: Vec::new(),
            at: ENTRY,
            span: Span::new(FileId::MAIN, 0, 0),
            loops: 0,
        };
        // These become `FALSE` and `TRUE`.
        builder.constant(0);
        builder.constant(1);
        builder
    }

    pub fn size(&self) -> usize {
        self.nodes.len() + self.blocks.len()
    }

    fn node(&self, id: Id) -> &IrNode {
        &self.nodes[id.index()]
    }

    fn push(&mut self, kind: NodeKind, range: Interval, earliest: BlockId) -> Id {
        self.nodes.push(IrNode { kind, range, earliest, facts: SmallVec::new() });
        Id(self.nodes.len() as u32 - 1)
    }

    fn intern(&mut self, kind: NodeKind, range: Interval) -> Id {
        let kind = range.single().map_or(kind, NodeKind::Constant);
        if let Some(known) = self.interned.get(&kind) {
            return *known;
        }
        let id = self.push(kind, range, self.earliest_block(kind));
        self.interned.insert(kind, id);
        id
    }

    fn earliest_block(&self, kind: NodeKind) -> BlockId {
        let mut deepest = if let NodeKind::Known(_, block, _) = kind { block } else { ENTRY };
        for operand in kind.operands() {
            let block = self.node(operand).earliest;
            if self.blocks[block].depth > self.blocks[deepest].depth {
                deepest = block;
            }
        }
        deepest
    }

    /// Whether the node may be used in the block being filled.
    pub fn is_available(&self, id: Id) -> bool {
        self.dominates(self.node(id).earliest, self.at)
    }
}
