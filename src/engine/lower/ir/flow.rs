//! Makes blocks, and learns what each branch says about the values that it tests.

use super::nodes::intersection;
use super::{Binary, Block, BlockId, Builder, Exit, Id, Node, Range, TRUE};

/// The path being compiled has ended: what follows it can never run.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine::lower) struct Dead;

pub(in crate::engine::lower) type Flow<T> = Result<T, Dead>;

/// A place where paths meet.
pub(in crate::engine::lower) struct Join {
    pub edges: Vec<BlockId>,
    block: BlockId,
    /// If the two edges are the short arms of one branch, the condition under which the first is taken.
    choice: Option<Id>,
}

/// Arms with fewer nodes are both worked out, which is quicker than a mispredicted branch.
const SHORT_ARMS: usize = 72;

impl Builder {
    fn block(&mut self, dominator: BlockId) -> BlockId {
        let (depth, near) = (self.blocks[dominator].depth + 1, &self.blocks[self.blocks[dominator].shortcut]);
        let is_even = depth - 1 - near.depth == near.depth - self.blocks[near.shortcut].depth;
        let shortcut = if is_even { near.shortcut } else { dominator };
        self.blocks.push(Block {
            phis: Vec::new(),
            exit: Exit::Bail,
            dominator,
            shortcut,
            depth,
            loops: self.loops,
            first_node: self.entries.len(),
        });
        self.blocks.len() - 1
    }

    /// Hands the state to the evaluator.
    pub fn bail<T>(&mut self) -> Flow<T> {
        self.blocks[self.at].exit = Exit::Bail;
        Err(Dead)
    }

    pub fn bail_unless(&mut self, condition: Id) -> Flow<()> {
        self.keep_if(condition, &mut Vec::new())
    }

    /// Goes on where `condition` holds, and adds the block where it does not to `others`.
    pub fn keep_if(&mut self, condition: Id, others: &mut Vec<BlockId>) -> Flow<()> {
        let (yes, no) = self.split(condition);
        others.extend(no);
        self.at = yes.ok_or(Dead)?;
        Ok(())
    }

    /// The blocks where `condition` is true and where it is false, for those cases that can happen.
    pub fn split(&mut self, condition: Id) -> (Option<BlockId>, Option<BlockId>) {
        let from = self.at;
        if let Some(known) = self.value(condition) {
            return ((known == 1).then_some(from), (known != 1).then_some(from));
        }
        let (yes, no) = (self.block(from), self.block(from));
        self.blocks[from].exit = Exit::Branch(condition, yes, no);
        for (block, truth) in [(no, false), (yes, true)] {
            self.at = block;
            self.assume(condition, truth);
        }
        (Some(yes), Some(no))
    }

    /// Notes that wherever `condition` is true, so is `consequence`.
    pub fn implies(&mut self, condition: Id, consequence: Id) {
        if self.value(condition).is_none() && condition != consequence {
            self.implications.entry(condition).or_default().push(consequence);
        }
    }

    fn learn(&mut self, id: Id, range: Range) {
        let own = self.range(id);
        if intersection(own, range) != own {
            self.entries[id.0 as usize].facts.push((self.at, intersection(own, range)));
        }
    }

    fn assume(&mut self, condition: Id, truth: bool) {
        let mut conditions = vec![(condition, truth)];
        while let Some((condition, truth)) = conditions.pop() {
            if self.value(condition).is_some() {
                continue;
            }
            self.learn(condition, (truth.into(), truth.into()));
            conditions.extend(
                self.implications
                    .get(&condition)
                    .filter(|_| truth)
                    .into_iter()
                    .flatten()
                    .map(|consequence| (*consequence, true)),
            );
            let Node::Binary(op, a, b) = self.entry(condition).node else { continue };
            let on_bools = [a, b].iter().all(|id| self.entry(*id).range.0 >= 0 && self.entry(*id).range.1 <= 1);
            match (op, truth) {
                (Binary::Xor, _) if on_bools && b == TRUE => conditions.push((a, !truth)),
                (Binary::And, true) | (Binary::Or, false) if on_bools => conditions.extend([(a, truth), (b, truth)]),
                _ => self.assume_comparison(op, a, b, truth),
            }
        }
    }

    fn assume_comparison(&mut self, op: Binary, a: Id, b: Id, truth: bool) {
        let (x, y) = (self.range(a), self.range(b));
        let (for_a, for_b) = match (op, truth) {
            (Binary::Less, true) => ((x.0, y.1.saturating_sub(1)), (x.0.saturating_add(1), y.1)),
            (Binary::Less, false) => ((y.0, x.1), (y.0, x.1)),
            (Binary::Below, true) if y.0 >= 0 => ((0, y.1 - 1), y),
            (Binary::Equal, true) => (y, x),
            (Binary::Equal, false) if y == (x.0, x.0) => ((x.0.saturating_add(1), x.1), y),
            (Binary::Equal, false) if y == (x.1, x.1) => ((x.0, x.1.saturating_sub(1)), y),
            _ => return,
        };
        self.learn(a, for_a);
        self.learn(b, for_b);
    }

    /// Goes on in the block where `edges` meet.
    pub fn join(&mut self, edges: Vec<BlockId>) -> Flow<Join> {
        let dominator = edges.iter().copied().reduce(|a, b| self.common_dominator(a, b)).ok_or(Dead)?;
        if edges.len() == 1 && self.blocks[dominator].loops == self.loops {
            self.at = dominator;
            return Ok(Join { edges, block: dominator, choice: None });
        }
        let choice = match self.blocks[dominator].exit {
            Exit::Branch(_, yes, _) if self.entries.len() - self.blocks[yes].first_node > SHORT_ARMS => None,
            Exit::Branch(condition, yes, no) if edges == [yes, no] => Some(condition),
            Exit::Branch(condition, yes, no) if edges == [no, yes] => {
                self.at = dominator;
                Some(self.not(condition))
            }
            _ => None,
        };
        self.at = self.block(dominator);
        edges.iter().for_each(|edge| self.blocks[*edge].exit = Exit::Jump(self.at, Vec::new()));
        Ok(Join { edges, block: self.at, choice })
    }

    /// The value that is `values[i]` when coming from the join's edge `i`.
    pub fn phi(&mut self, join: &Join, values: &[Id]) -> Id {
        let mut range = (i64::MAX, i64::MIN);
        for (edge, value) in join.edges.iter().zip(values) {
            self.at = *edge;
            let own = self.range(*value);
            range = (range.0.min(own.0), range.1.max(own.1));
        }
        self.at = join.block;
        match join.choice {
            _ if range.0 == range.1 => self.constant(range.0),
            _ if values.iter().all(|value| *value == values[0]) => values[0],
            Some(condition) if values.iter().all(|value| self.is_available(*value)) => {
                self.select(condition, values[0], values[1])
            }
            _ => {
                join.edges.iter().zip(values).for_each(|(edge, value)| self.pass(*edge, *value));
                self.new_phi(join.block, range)
            }
        }
    }

    fn new_phi(&mut self, block: BlockId, range: Range) -> Id {
        let phi = self.push(Node::Phi, range, block);
        self.blocks[block].phis.push(phi);
        phi
    }

    fn pass(&mut self, edge: BlockId, value: Id) {
        if let Exit::Jump(_, values) = &mut self.blocks[edge].exit {
            values.push(value);
        }
    }

    /// Starts a loop, and gives its head.
    pub fn enter_loop(&mut self) -> BlockId {
        self.loops += 1;
        let from = self.at;
        self.at = self.block(from);
        self.blocks[from].exit = Exit::Jump(self.at, Vec::new());
        self.at
    }

    /// A value of the loop just entered that starts as `first`, and stays in `range`.
    pub fn carried(&mut self, first: Id, range: Range) -> Id {
        self.pass(self.blocks[self.at].dominator, first);
        self.new_phi(self.at, range)
    }

    /// Goes round again, with the next of each `carried` value, in order.
    pub fn repeat(&mut self, head: BlockId, values: Vec<Id>) {
        assert_eq!(values.len(), self.blocks[head].phis.len());
        self.blocks[self.at].exit = Exit::Jump(head, values);
    }

    pub fn emit(&mut self, words: Vec<Id>, cost: Option<Id>) {
        let from = self.at;
        self.at = self.block(from);
        self.blocks[from].exit = Exit::Emit(words, cost, self.at);
    }

    pub fn finish(&mut self, is_hit: Id) {
        self.blocks[self.at].exit = Exit::Finish(is_hit);
    }
}
