//! A small integer IR. Values are pure 64-bit nodes that belong to no block until they are scheduled, so equal ones are
//! shared and unused ones vanish. Every node is safe to work out early: a table's index is proved to be in range.

mod flatten;
mod flow;
mod nodes;
mod schedule;
mod tables;

use foldhash::HashMap;
use smallvec::SmallVec;

pub(super) use flow::{Dead, Flow, Join};
pub(crate) use schedule::{Code, Instruction, Operand, Scheduled, Terminator};
pub(crate) use tables::{Elements, Table, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Id(u32);

pub(super) type BlockId = usize;

/// The least and the greatest value.
pub(super) type Range = (i64, i64);

pub(super) const ANY: Range = (i64::MIN, i64::MAX);
pub(super) const FALSE: Id = Id(0);
pub(super) const TRUE: Id = Id(1);
pub(super) const ZERO: Id = FALSE;

/// Arithmetic wraps, shifts take their amount modulo 64, and comparisons give 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    /// The high half of the signed product.
    MultiplyHigh,
    /// Towards zero. A divisor of 0 or -1 counts as 1.
    Divide,
    And,
    Or,
    Xor,
    ShiftLeft,
    /// Unsigned.
    ShiftRight,
    Min,
    Max,
    Equal,
    Less,
    /// `Less`, unsigned.
    Below,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    CountOnes,
    TrailingZeros,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Node {
    Constant(i64),
    /// A word of the state being expanded.
    Word(Id),
    Phi,
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    Select(Id, Id, Id),
    Load(usize, Id),
    /// The same value, which has this range in the blocks that this one dominates.
    Known(Id, BlockId, Range),
}

impl Node {
    fn operands(self) -> SmallVec<[Id; 3]> {
        match self {
            Self::Constant(_) | Self::Phi => SmallVec::new(),
            Self::Word(a) | Self::Unary(_, a) | Self::Load(_, a) | Self::Known(a, ..) => SmallVec::from_slice(&[a]),
            Self::Binary(_, a, b) => SmallVec::from_slice(&[a, b]),
            Self::Select(a, b, c) => SmallVec::from_buf([a, b, c]),
        }
    }
}

struct Entry {
    node: Node,
    /// Holds wherever the node may be placed.
    range: Range,
    /// The earliest block in which it may be placed.
    earliest: BlockId,
    /// Narrower ranges, each for the blocks that one dominates.
    facts: SmallVec<[(BlockId, Range); 1]>,
}

#[derive(Clone, Debug)]
enum Exit {
    /// With a value for each phi of the target. A jump to an earlier block closes a loop.
    Jump(BlockId, Vec<Id>),
    Branch(Id, BlockId, BlockId),
    /// Adds a successor, with its cost if costs differ, and goes on.
    Emit(Vec<Id>, Option<Id>, BlockId),
    /// The state is done, and meets the condition if this is true.
    Finish(Id),
    /// The evaluator must take this state, because it has an error or needs what is not compiled.
    Bail,
}

struct Block {
    phis: Vec<Id>,
    exit: Exit,
    dominator: BlockId,
    /// A dominator further up, chosen so that any other is reached in O(log depth) steps.
    shortcut: BlockId,
    depth: usize,
    /// How many loops it is in.
    loops: usize,
    /// How many nodes there were when it began.
    first_node: usize,
}

pub(super) struct Builder {
    entries: Vec<Entry>,
    shared: HashMap<Node, Id>,
    /// What else is true where a condition is.
    implications: HashMap<Id, SmallVec<[Id; 2]>>,
    blocks: Vec<Block>,
    tables: Vec<Table>,
    /// The block being filled.
    pub at: BlockId,
    pub loops: usize,
}

impl Builder {
    pub fn new() -> Self {
        let first =
            Block { phis: Vec::new(), exit: Exit::Bail, dominator: 0, shortcut: 0, depth: 0, loops: 0, first_node: 0 };
        let (entries, shared) = (Vec::with_capacity(1024), HashMap::with_capacity_and_hasher(1024, Default::default()));
        let mut builder = Self {
            entries,
            shared,
            implications: HashMap::default(),
            blocks: vec![first],
            tables: Vec::new(),
            at: 0,
            loops: 0,
        };
        builder.constant(0);
        builder.constant(1);
        builder
    }

    pub fn size(&self) -> usize {
        self.entries.len() + self.blocks.len()
    }

    fn entry(&self, id: Id) -> &Entry {
        &self.entries[id.0 as usize]
    }

    fn push(&mut self, node: Node, range: Range, earliest: BlockId) -> Id {
        self.entries.push(Entry { node, range, earliest, facts: SmallVec::new() });
        Id(self.entries.len() as u32 - 1)
    }

    fn intern(&mut self, node: Node, range: Range) -> Id {
        if range.0 == range.1 && node != Node::Constant(range.0) {
            return self.constant(range.0);
        }
        if let Some(known) = self.shared.get(&node) {
            return *known;
        }
        let pinned = if let Node::Known(_, block, _) = node { block } else { 0 };
        let blocks = node.operands().into_iter().map(|operand| self.entry(operand).earliest);
        let earliest =
            blocks.fold(
                pinned,
                |deepest, block| if self.blocks[block].depth > self.blocks[deepest].depth { block } else { deepest },
            );
        let id = self.push(node, range, earliest);
        self.shared.insert(node, id);
        id
    }

    /// The block's dominator at `depth`, or itself if it is no deeper.
    fn above(&self, mut block: BlockId, depth: usize) -> BlockId {
        while self.blocks[block].depth > depth {
            let Block { shortcut, dominator, .. } = self.blocks[block];
            block = if self.blocks[shortcut].depth >= depth { shortcut } else { dominator };
        }
        block
    }

    fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.above(below, self.blocks[above].depth) == above
    }

    fn common_dominator(&self, a: BlockId, b: BlockId) -> BlockId {
        let (mut a, mut b) = (self.above(a, self.blocks[b].depth), self.above(b, self.blocks[a].depth));
        while a != b {
            let (x, y) = (&self.blocks[a], &self.blocks[b]);
            (a, b) = if x.shortcut == y.shortcut { (x.dominator, y.dominator) } else { (x.shortcut, y.shortcut) };
        }
        a
    }

    /// Whether the node may be used in the block being filled.
    pub fn is_available(&self, id: Id) -> bool {
        self.dominates(self.entry(id).earliest, self.at)
    }
}
