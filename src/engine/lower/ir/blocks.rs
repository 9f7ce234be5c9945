//! Makes blocks: branches, joins and loops.

use super::{BlockId, Exit, Id, Interval, IrBuilder, NodeKind};

/// The path being compiled has ended: what follows it can never run.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine::lower) struct Dead;

pub(in crate::engine::lower) type Lowered<T> = Result<T, Dead>;

/// A block where paths meet.
pub(in crate::engine::lower) struct Join {
    pub edges: Vec<BlockId>,
    block: BlockId,
    /// If the two edges are the short arms of one branch, the condition under which the first is taken.
    choice: Option<Id>,
}

/// Arms with fewer nodes are both worked out, which is quicker than a mispredicted branch.
const SHORT_ARMS: usize = 72;

impl IrBuilder<'_> {
    /// Goes on where `condition` holds, and adds the block where it does not to `others`.
    pub fn keep_if(&mut self, condition: Id, others: &mut Vec<BlockId>) -> Lowered<()> {
        let (yes, no) = self.split(condition);
        if let Some(no) = no {
            others.push(no);
        }
        self.at = yes.ok_or(Dead)?;
        Ok(())
    }

    /// The blocks where `condition` is true and where it is false, for those cases that can happen.
    pub fn split(&mut self, condition: Id) -> (Option<BlockId>, Option<BlockId>) {
        let from = self.at;
        match self.value(condition) {
            Some(1) => return (Some(from), None),
            Some(_) => return (None, Some(from)),
            None => {}
        }
        let (yes, no) = (self.new_block(from), self.new_block(from));
        self.blocks[from].exit = Exit::Branch(condition, yes, no);
        for (block, truth) in [(no, false), (yes, true)] {
            self.at = block;
            self.assume(condition, truth);
        }
        (Some(yes), Some(no))
    }

    /// Goes on in the block where `edges` meet.
    pub fn join(&mut self, edges: Vec<BlockId>) -> Lowered<Join> {
        let dominator = edges.iter().copied().reduce(|a, b| self.common_dominator(a, b)).ok_or(Dead)?;
        self.at = dominator;
        if edges.len() == 1 && self.blocks[dominator].loops == self.loops {
            return Ok(Join { edges, block: dominator, choice: None });
        }
        let choice = self.choice_between(&edges);
        self.at = self.new_block(dominator);
        for edge in &edges {
            self.blocks[*edge].exit = Exit::Jump(self.at, Vec::new());
        }
        Ok(Join { edges, block: self.at, choice })
    }

    /// If `edges` are the short arms of the branch that ends this block, the condition for the first.
    fn choice_between(&mut self, edges: &[BlockId]) -> Option<Id> {
        let Exit::Branch(condition, yes, no) = self.blocks[self.at].exit else { return None };
        if self.nodes.len() - self.blocks[yes].first_node > SHORT_ARMS {
            None
        } else if edges == [yes, no] {
            Some(condition)
        } else if edges == [no, yes] {
            Some(self.not(condition))
        } else {
            None
        }
    }

    /// The value that is `values[i]` when coming from the join's edge `i`.
    pub fn phi(&mut self, join: &Join, values: &[Id]) -> Id {
        let mut range = Interval::new(i64::MAX, i64::MIN);
        for (edge, value) in join.edges.iter().zip(values) {
            self.at = *edge;
            range = range.hull(self.range(*value));
        }
        self.at = join.block;
        if let Some(value) = range.single() {
            return self.constant(value);
        }
        if values.iter().all(|value| *value == values[0]) {
            return values[0];
        }
        if let Some(condition) = join.choice
            && values.iter().all(|value| self.is_available(*value))
        {
            return self.select(condition, values[0], values[1]);
        }
        for (edge, value) in join.edges.iter().zip(values) {
            self.pass(*edge, *value);
        }
        self.new_phi(range)
    }

    /// A phi for each column of `rows`, which has a row for each edge.
    pub fn phis(&mut self, join: &Join, rows: &[Vec<Id>]) -> Vec<Id> {
        let mut phis = Vec::new();
        for column in 0..rows[0].len() {
            let values: Vec<Id> = rows.iter().map(|row| row[column]).collect();
            phis.push(self.phi(join, &values));
        }
        phis
    }

    fn new_phi(&mut self, range: Interval) -> Id {
        let phi = self.push(NodeKind::Phi, range, self.at);
        self.blocks[self.at].phis.push(phi);
        phi
    }

    fn pass(&mut self, edge: BlockId, value: Id) {
        if let Exit::Jump(_, values) = &mut self.blocks[edge].exit {
            values.push(value);
        }
    }

    pub fn is_in_loop(&self) -> bool {
        self.loops > 0
    }

    /// Starts a loop, and gives its head.
    pub fn enter_loop(&mut self) -> BlockId {
        self.loops += 1;
        let from = self.at;
        self.at = self.new_block(from);
        self.blocks[from].exit = Exit::Jump(self.at, Vec::new());
        self.at
    }

    /// A value of the loop just entered that starts as `first`, and stays in `range`.
    pub fn carried(&mut self, first: Id, range: Interval) -> Id {
        self.pass(self.blocks[self.at].dominator, first);
        self.new_phi(range)
    }

    /// Goes round again, with the next of each `carried` value, in order.
    pub fn repeat(&mut self, head: BlockId, values: Vec<Id>) {
        assert_eq!(values.len(), self.blocks[head].phis.len());
        self.blocks[self.at].exit = Exit::Jump(head, values);
    }

    /// Goes on after the loop, from the blocks that leave it.
    pub fn leave_loop(&mut self, exits: Vec<BlockId>) -> Lowered<()> {
        self.loops -= 1;
        self.join(exits)?;
        Ok(())
    }

    pub fn emit(&mut self, words: Vec<Id>, cost: Option<Id>) {
        let from = self.at;
        self.at = self.new_block(from);
        self.blocks[from].exit = Exit::Emit(words, cost, self.at);
    }

    pub fn finish(&mut self, is_hit: Id) {
        self.blocks[self.at].exit = Exit::Finish(is_hit);
    }
}
