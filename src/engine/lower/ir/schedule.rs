//! Places each node that is needed: as late as its uses allow, but outside every loop that it does not depend on.

use foldhash::HashMap;

use super::{BasicBlock, Instruction, Operand, Routine, Scheduled, Terminator};
use super::{BinaryOp, Block, BlockId, ENTRY, Exit, Id, Interval, IrBuilder, NodeKind, TRUE, Table};

impl IrBuilder<'_> {
    /// `words` is the size of a state.
    pub fn schedule(mut self, words: usize, has_costs: bool) -> Scheduled {
        let live = self.live_nodes();
        self.remove_dead_phis(&live);
        let bodies = self.place_nodes();
        let leads_to = self.thread_jumps(&bodies);
        let mut linearizer = Linearizer::new(&self, leads_to);
        let blocks = linearizer.blocks(&bodies);
        let Linearizer { constants, tables: used, .. } = linearizer;
        let mut all: Vec<Option<Table>> = self.tables.into_iter().map(Some).collect();
        let tables: Vec<Table> = used.into_iter().filter_map(|table| all[table].take()).collect();
        let widths = tables.iter().map(|table| table.elements(self.instance).width()).collect();
        Scheduled { routine: Routine { blocks, tables: widths, words, has_costs }, constants, tables }
    }

    /// What `condition` is the negation of.
    fn opposite(&self, condition: Id) -> Option<Id> {
        match self.node(condition).kind {
            NodeKind::Binary(BinaryOp::Xor, inner, TRUE) if self.node(inner).range == Interval::BOOL => Some(inner),
            _ => None,
        }
    }

    /// The nodes that an exit reads, other than those that it passes to phis.
    fn uses(&self, exit: &Exit) -> Vec<Id> {
        match exit {
            Exit::Branch(condition, ..) => vec![self.opposite(*condition).unwrap_or(*condition)],
            Exit::Finish(is_hit) => vec![*is_hit],
            Exit::Emit(words, cost, _) => words.iter().chain(cost).copied().collect(),
            Exit::Jump(..) | Exit::Bail => Vec::new(),
        }
    }

    fn live_nodes(&self) -> Vec<bool> {
        let mut incoming: HashMap<Id, Vec<Id>> = HashMap::default();
        let mut worklist = Vec::new();
        for block in &self.blocks {
            worklist.extend(self.uses(&block.exit));
            if let Exit::Jump(next, values) = &block.exit {
                for (phi, value) in self.blocks[*next].phis.iter().zip(values) {
                    incoming.entry(*phi).or_default().push(*value);
                }
            }
        }
        let mut live = vec![false; self.nodes.len()];
        while let Some(id) = worklist.pop() {
            if live[id.index()] {
                continue;
            }
            live[id.index()] = true;
            match self.node(id).kind {
                NodeKind::Phi => worklist.extend(incoming.remove(&id).unwrap_or_default()),
                kind => worklist.extend(kind.operands()),
            }
        }
        live
    }

    /// Also removes the values that are passed to them.
    fn remove_dead_phis(&mut self, live: &[bool]) {
        for block in 0..self.blocks.len() {
            if let Exit::Jump(next, values) = &self.blocks[block].exit {
                let passed = values.iter().zip(&self.blocks[*next].phis);
                let needed = passed.filter(|(_, phi)| live[phi.index()]).map(|(value, _)| *value).collect();
                self.blocks[block].exit = Exit::Jump(*next, needed);
            }
        }
        for block in &mut self.blocks {
            block.phis.retain(|phi| live[phi.index()]);
        }
    }

    /// For each block, the nodes that become its instructions, in order.
    fn place_nodes(&self) -> Vec<Vec<Id>> {
        // For each node, the latest block that dominates all its uses.
        let mut latest: Vec<Option<BlockId>> = vec![None; self.nodes.len()];
        for (index, block) in self.blocks.iter().enumerate() {
            self.note_uses(&mut latest, &self.uses(&block.exit), index);
            if let Exit::Jump(_, values) = &block.exit {
                self.note_uses(&mut latest, values, index);
            }
        }
        let mut bodies = vec![Vec::new(); self.blocks.len()];
        // A node comes after its operands, so going backwards meets every use first.
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let Some(block) = latest[index] else { continue };
            if matches!(node.kind, NodeKind::Constant(_) | NodeKind::Phi) {
                continue;
            }
            debug_assert!(self.dominates(node.earliest, block), "a value is used where it is not known");
            let block = self.hoisted(block, node.earliest);
            self.note_uses(&mut latest, &node.kind.operands(), block);
            if !matches!(node.kind, NodeKind::Known(..)) {
                bodies[block].push(Id(index as u32));
            }
        }
        for body in &mut bodies {
            body.reverse();
        }
        bodies
    }

    fn note_uses(&self, latest: &mut [Option<BlockId>], used: &[Id], block: BlockId) {
        for id in used {
            let known = &mut latest[id.index()];
            *known = Some(known.map_or(block, |other| self.common_dominator(other, block)));
        }
    }

    /// Of the dominators from `latest` up to `earliest`, the latest that is in the fewest loops.
    fn hoisted(&self, latest: BlockId, earliest: BlockId) -> BlockId {
        let mut best = latest;
        while let Block { loops: 1.., outside, .. } = self.blocks[best]
            && self.blocks[outside].depth >= self.blocks[earliest].depth
        {
            best = outside;
        }
        best
    }

    /// Where each block leads, past empty blocks that only jump on. A branch with one destination becomes a jump.
    fn thread_jumps(&mut self, bodies: &[Vec<Id>]) -> Vec<BlockId> {
        let mut leads_to: Vec<BlockId> = (0..self.blocks.len()).collect();
        for block in (0..self.blocks.len()).rev() {
            if let Exit::Branch(_, yes, no) = self.blocks[block].exit
                && leads_to[yes] == leads_to[no]
            {
                self.blocks[block].exit = Exit::Jump(leads_to[yes], Vec::new());
            }
            let is_empty = block != ENTRY && bodies[block].is_empty() && self.blocks[block].phis.is_empty();
            if is_empty
                && let Exit::Jump(next, _) = self.blocks[block].exit
                && next > block
                && self.blocks[next].phis.is_empty()
            {
                leads_to[block] = leads_to[next];
            }
        }
        leads_to
    }
}

/// Numbers the blocks, values, constants and tables that are left, and writes the blocks out.
struct Linearizer<'a> {
    builder: &'a IrBuilder<'a>,
    leads_to: Vec<BlockId>,
    /// The blocks that lead to themselves.
    kept: Vec<BlockId>,
    /// For each node that has been written, its number as a value.
    numbers: Vec<u32>,
    constants: Vec<i64>,
    /// The builder's numbers of the tables that are used.
    tables: Vec<usize>,
}

impl<'a> Linearizer<'a> {
    fn new(builder: &'a IrBuilder<'a>, leads_to: Vec<BlockId>) -> Self {
        let kept = (0..leads_to.len()).filter(|block| leads_to[*block] == *block).collect();
        let numbers = vec![0; builder.nodes.len()];
        Self { builder, leads_to, kept, numbers, constants: Vec::new(), tables: Vec::new() }
    }

    fn blocks(&mut self, bodies: &[Vec<Id>]) -> Vec<BasicBlock> {
        let mut count = 0;
        let mut blocks = Vec::new();
        for block in self.kept.clone() {
            let phis = &self.builder.blocks[block].phis;
            for id in phis.iter().chain(&bodies[block]) {
                self.numbers[id.index()] = count;
                count += 1;
            }
            let body = bodies[block].iter().map(|id| self.instruction(*id)).collect();
            blocks.push(BasicBlock { phis: phis.len(), body, end: self.terminator(block) });
        }
        blocks
    }

    fn target(&self, block: BlockId) -> usize {
        self.kept.binary_search(&self.leads_to[block]).expect("it leads to a block that is kept")
    }

    fn operand(&mut self, id: Id) -> Operand {
        let id = self.builder.bare(id);
        let NodeKind::Constant(value) = self.builder.node(id).kind else {
            return Operand::Value(self.numbers[id.index()]);
        };
        self.constants.push(value);
        Operand::Constant(self.constants.len() as u32 - 1)
    }

    fn operands(&mut self, ids: &[Id]) -> Vec<Operand> {
        ids.iter().map(|id| self.operand(*id)).collect()
    }

    fn table(&mut self, table: usize) -> usize {
        if let Some(known) = self.tables.iter().position(|used| *used == table) {
            return known;
        }
        self.tables.push(table);
        self.tables.len() - 1
    }

    fn instruction(&mut self, id: Id) -> Instruction {
        match self.builder.node(id).kind {
            NodeKind::Word(index) => Instruction::Word(self.operand(index)),
            NodeKind::Unary(op, a) => Instruction::Unary(op, self.operand(a)),
            NodeKind::Binary(op, a, b) => Instruction::Binary(op, self.operand(a), self.operand(b)),
            NodeKind::Select(condition, yes, no) => {
                Instruction::Select(self.operand(condition), self.operand(yes), self.operand(no))
            }
            NodeKind::Load(table, index) => {
                let source = self.builder.node(index);
                let guarded = source.earliest != ENTRY && !matches!(source.kind, NodeKind::Load(..));
                Instruction::Load { table: self.table(table), index: self.operand(index), guarded }
            }
            NodeKind::Constant(_) | NodeKind::Phi | NodeKind::Known(..) => unreachable!("these are not placed"),
        }
    }

    fn terminator(&mut self, block: BlockId) -> Terminator {
        let block = &self.builder.blocks[block];
        match &block.exit {
            Exit::Jump(next, values) => Terminator::Jump(self.target(*next), self.operands(values)),
            Exit::Branch(condition, yes, no) => match self.builder.opposite(*condition) {
                Some(opposite) => Terminator::Branch(self.operand(opposite), self.target(*no), self.target(*yes)),
                None => Terminator::Branch(self.operand(*condition), self.target(*yes), self.target(*no)),
            },
            Exit::Emit(words, cost, then) => Terminator::Emit {
                words: self.operands(words),
                cost: cost.map(|cost| self.operand(cost)),
                counts: None,
                in_loop: block.loops > 0,
                then: self.target(*then),
            },
            Exit::Finish(is_hit) => Terminator::Finish(self.operand(*is_hit)),
            Exit::Bail => Terminator::Bail,
        }
    }
}
