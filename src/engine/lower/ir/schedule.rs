//! Places each node that is needed: as late as its uses allow, but outside every loop that it does not depend on.

use super::{Binary, BlockId, Builder, Exit, Id, Node, Table, Unary, Width};
use crate::language::eval::Instance;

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
    Unary(Unary, Operand),
    Binary(Binary, Operand, Operand),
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
pub(crate) struct CodeBlock {
    pub phis: usize,
    pub body: Vec<Instruction>,
    pub end: Terminator,
}

/// Code without its constants and tables, so that similar cases can share it. A block comes after those that dominate it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Code {
    pub blocks: Vec<CodeBlock>,
    pub tables: Vec<Width>,
    /// Of a state.
    pub words: usize,
    /// Whether an edge comes with a cost.
    pub has_costs: bool,
}

pub(crate) struct Scheduled {
    pub code: Code,
    pub constants: Vec<i64>,
    pub tables: Vec<Table>,
}

impl Builder {
    pub fn schedule(mut self, words: usize, instance: &Instance) -> Scheduled {
        let live = self.live_nodes();
        let mut bodies = self.place(&live);
        let is_empty = |builder: &Self, bodies: &[Vec<Id>], block: BlockId| {
            bodies[block].is_empty() && !builder.blocks[block].phis.iter().any(|phi| live[phi.0 as usize])
        };
        // Where a block leads, past empty blocks that only jump on. A branch with one destination is a jump.
        let mut leads_to: Vec<BlockId> = (0..self.blocks.len()).collect();
        for block in (0..self.blocks.len()).rev() {
            if let Exit::Branch(_, yes, no) = self.blocks[block].exit
                && leads_to[yes] == leads_to[no]
            {
                self.blocks[block].exit = Exit::Jump(leads_to[yes], Vec::new());
            }
            if let Exit::Jump(next, _) = self.blocks[block].exit
                && next > block
                && block > 0
                && is_empty(&self, &bodies, block)
                && !self.blocks[next].phis.iter().any(|phi| live[phi.0 as usize])
            {
                leads_to[block] = leads_to[next];
            }
        }
        let kept: Vec<BlockId> = (0..self.blocks.len()).filter(|block| leads_to[*block] == *block).collect();
        let number = |block: BlockId| kept.binary_search(&leads_to[block]).expect("it leads to a block that is kept");

        let mut writer =
            Writer { builder: &self, numbers: vec![0; self.entries.len()], constants: Vec::new(), tables: Vec::new() };
        let mut count = 0;
        let mut blocks = Vec::new();
        for block in kept.iter().copied() {
            let phis = || self.blocks[block].phis.iter().filter(|phi| live[phi.0 as usize]);
            let body = std::mem::take(&mut bodies[block]);
            for id in phis().chain(body.iter().rev()) {
                writer.numbers[id.0 as usize] = count;
                count += 1;
            }
            let body = body.iter().rev().map(|id| writer.instruction(*id)).collect();
            let end = match &self.blocks[block].exit {
                Exit::Jump(next, values) => {
                    let passed = values.iter().zip(&self.blocks[*next].phis).filter(|(_, phi)| live[phi.0 as usize]);
                    Terminator::Jump(number(*next), passed.map(|(value, _)| writer.operand(*value)).collect())
                }
                Exit::Branch(condition, yes, no) => match self.opposite(*condition) {
                    Some(opposite) => Terminator::Branch(writer.operand(opposite), number(*no), number(*yes)),
                    None => Terminator::Branch(writer.operand(*condition), number(*yes), number(*no)),
                },
                Exit::Emit(words, cost, then) => Terminator::Emit {
                    words: words.iter().map(|word| writer.operand(*word)).collect(),
                    cost: cost.map(|cost| writer.operand(cost)),
                    counts: None,
                    in_loop: self.blocks[block].loops > 0,
                    then: number(*then),
                },
                Exit::Finish(is_hit) => Terminator::Finish(writer.operand(*is_hit)),
                Exit::Bail => Terminator::Bail,
            };
            blocks.push(CodeBlock { phis: phis().count(), body, end });
        }
        let Writer { constants, tables, .. } = writer;
        let tables: Vec<Table> =
            tables.into_iter().map(|table| std::mem::replace(&mut self.tables[table], Table::Tiles)).collect();
        Scheduled {
            code: Code {
                blocks,
                tables: tables.iter().map(|table| table.elements(instance).width()).collect(),
                words,
                has_costs: instance.program.effects.sets_cost,
            },
            constants,
            tables,
        }
    }

    /// What `condition` is the negation of.
    fn opposite(&self, condition: Id) -> Option<Id> {
        match self.entry(condition).node {
            Node::Binary(Binary::Xor, inner, super::TRUE) if self.entry(inner).range == (0, 1) => Some(inner),
            _ => None,
        }
    }

    /// The nodes that a block's exit reads, other than those that it passes to phis.
    fn uses(&self, block: BlockId) -> Vec<Id> {
        match &self.blocks[block].exit {
            Exit::Branch(condition, ..) => vec![self.opposite(*condition).unwrap_or(*condition)],
            Exit::Finish(is_hit) => vec![*is_hit],
            Exit::Emit(words, cost, _) => words.iter().chain(cost).copied().collect(),
            Exit::Jump(..) | Exit::Bail => Vec::new(),
        }
    }

    fn live_nodes(&self) -> Vec<bool> {
        let mut incoming: foldhash::HashMap<Id, Vec<Id>> = foldhash::HashMap::default();
        for block in &self.blocks {
            if let Exit::Jump(next, values) = &block.exit {
                self.blocks[*next]
                    .phis
                    .iter()
                    .zip(values)
                    .for_each(|(phi, value)| incoming.entry(*phi).or_default().push(*value));
            }
        }
        let (mut live, mut waiting) = (
            vec![false; self.entries.len()],
            (0..self.blocks.len()).flat_map(|block| self.uses(block)).collect::<Vec<Id>>(),
        );
        while let Some(id) = waiting.pop() {
            if !std::mem::replace(&mut live[id.0 as usize], true) {
                match self.entry(id).node {
                    Node::Phi => waiting.extend(incoming.remove(&id).into_iter().flatten()),
                    node => waiting.extend(node.operands()),
                }
            }
        }
        live
    }

    /// For each block, its instructions, last first.
    fn place(&self, live: &[bool]) -> Vec<Vec<Id>> {
        let mut latest: Vec<Option<BlockId>> = vec![None; self.entries.len()];
        let used = |latest: &mut [Option<BlockId>], id: Id, block: BlockId| {
            let entry = &mut latest[id.0 as usize];
            *entry = Some(entry.map_or(block, |other| self.common_dominator(other, block)));
        };
        for (index, block) in self.blocks.iter().enumerate() {
            self.uses(index).into_iter().for_each(|id| used(&mut latest, id, index));
            if let Exit::Jump(next, values) = &block.exit {
                let passed = values.iter().zip(&self.blocks[*next].phis).filter(|(_, phi)| live[phi.0 as usize]);
                passed.for_each(|(value, _)| used(&mut latest, *value, index));
            }
        }
        let mut bodies = vec![Vec::new(); self.blocks.len()];
        for (index, entry) in self.entries.iter().enumerate().rev() {
            let Some(mut best) = latest[index].filter(|_| !matches!(entry.node, Node::Constant(_) | Node::Phi)) else {
                continue;
            };
            debug_assert!(self.dominates(entry.earliest, best), "a value is used where it is not known");
            let mut above = best;
            while self.blocks[best].loops > 0 && self.blocks[above].depth > self.blocks[entry.earliest].depth {
                above = self.blocks[above].dominator;
                best = if self.blocks[above].loops < self.blocks[best].loops { above } else { best };
            }
            entry.node.operands().into_iter().for_each(|operand| used(&mut latest, operand, best));
            if !matches!(entry.node, Node::Known(..)) {
                bodies[best].push(Id(index as u32));
            }
        }
        bodies
    }
}

struct Writer<'a> {
    builder: &'a Builder,
    numbers: Vec<u32>,
    constants: Vec<i64>,
    /// The builder's numbers of the tables that are used.
    tables: Vec<usize>,
}

impl Writer<'_> {
    fn operand(&mut self, id: Id) -> Operand {
        let id = self.builder.bare(id);
        let Node::Constant(value) = self.builder.entry(id).node else {
            return Operand::Value(self.numbers[id.0 as usize]);
        };
        self.constants.push(value);
        Operand::Constant(self.constants.len() as u32 - 1)
    }

    fn instruction(&mut self, id: Id) -> Instruction {
        match self.builder.entry(id).node {
            Node::Word(index) => Instruction::Word(self.operand(index)),
            Node::Unary(op, a) => Instruction::Unary(op, self.operand(a)),
            Node::Binary(op, a, b) => Instruction::Binary(op, self.operand(a), self.operand(b)),
            Node::Select(condition, yes, no) => {
                Instruction::Select(self.operand(condition), self.operand(yes), self.operand(no))
            }
            Node::Load(table, index) => {
                self.tables.extend((!self.tables.contains(&table)).then_some(table));
                let source = self.builder.entry(index);
                let guarded = source.earliest != 0 && !matches!(source.node, Node::Load(..));
                Instruction::Load {
                    table: self.tables.iter().position(|used| *used == table).unwrap_or(0),
                    index: self.operand(index),
                    guarded,
                }
            }
            Node::Constant(_) | Node::Phi | Node::Known(..) => unreachable!("these are not placed"),
        }
    }
}
