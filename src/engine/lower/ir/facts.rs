//! What is known of a node in a block: its own range, narrowed by the branches that lead there and by what lowering
//! vouches for.

use super::{BinaryOp, BlockId, ENTRY, Id, Interval, IrBuilder, NodeKind, TRUE, interval};

/// Older facts are seldom in force, and looking at all would take quadratic time.
const RECENT_FACTS: usize = 16;

impl IrBuilder<'_> {
    /// What is known of the node in the block being filled.
    pub fn range(&self, id: Id) -> Interval {
        let node = self.node(id);
        // Each fact includes those above it.
        let fact = node.facts.iter().rev().take(RECENT_FACTS).find(|(block, _)| self.dominates(*block, self.at));
        let range = fact.map_or(node.range, |(_, range)| *range);
        if let NodeKind::Known(inner, ..) = node.kind { range.intersection(self.range(inner)) } else { range }
    }

    /// The node's value in the block being filled, if that is known.
    pub fn value(&self, id: Id) -> Option<i64> {
        self.range(id).single()
    }

    /// Whether the condition is known to hold in the block being filled.
    pub fn is_true(&self, condition: Id) -> bool {
        self.value(condition) == Some(1)
    }

    /// Whether a branch has narrowed the node's range.
    pub(super) fn is_narrowed(&self, id: Id) -> bool {
        self.range(id) != self.node(id).range
    }

    /// The same value, which the caller knows to lie in `range` wherever the node may be placed. Mind that a node made
    /// in a branch may have been folded by what holds only there.
    pub fn always_in(&mut self, id: Id, range: Interval) -> Id {
        self.known(id, ENTRY, range)
    }

    /// The same value, which the caller knows to lie in `range` in the block being filled.
    pub fn here_in(&mut self, id: Id, range: Interval) -> Id {
        self.known(id, self.at, self.range(id).intersection(range))
    }

    fn known(&mut self, id: Id, block: BlockId, range: Interval) -> Id {
        let own = self.node(id).range;
        let range = own.intersection(range);
        if range == own { id } else { self.intern(NodeKind::Known(id, block, range), range) }
    }

    /// Without what is known of it.
    pub(super) fn bare(&self, mut id: Id) -> Id {
        while let NodeKind::Known(inner, ..) = self.node(id).kind {
            id = inner;
        }
        id
    }

    /// Notes that wherever `condition` is true, so is `consequence`.
    pub fn implies(&mut self, condition: Id, consequence: Id) {
        if self.value(condition).is_none() && condition != consequence {
            self.implications.entry(condition).or_default().push(consequence);
        }
    }

    /// Learns what follows, in the block being filled, from `condition` having come out as `truth`.
    pub(super) fn assume(&mut self, condition: Id, truth: bool) {
        let mut worklist = vec![(condition, truth)];
        while let Some((condition, truth)) = worklist.pop() {
            if self.value(condition).is_some() {
                continue;
            }
            self.learn(condition, Interval::point(truth.into()));
            if truth && let Some(consequences) = self.implications.get(&condition) {
                worklist.extend(consequences.iter().map(|consequence| (*consequence, true)));
            }
            let NodeKind::Binary(op, a, b) = self.node(condition).kind else { continue };
            let on_bools = [a, b].iter().all(|id| self.node(*id).range.is_within(Interval::BOOL));
            match (op, truth) {
                (BinaryOp::Xor, _) if on_bools && b == TRUE => worklist.push((a, !truth)),
                (BinaryOp::And, true) | (BinaryOp::Or, false) if on_bools => worklist.extend([(a, truth), (b, truth)]),
                _ => self.assume_comparison(op, a, b, truth),
            }
        }
    }

    fn assume_comparison(&mut self, op: BinaryOp, a: Id, b: Id, truth: bool) {
        if let Some([for_a, for_b]) = interval::assuming(op, truth, self.range(a), self.range(b)) {
            self.learn(a, for_a);
            self.learn(b, for_b);
        }
    }

    fn learn(&mut self, id: Id, range: Interval) {
        let known = self.range(id);
        let narrowed = known.intersection(range);
        if narrowed != known {
            self.nodes[id.index()].facts.push((self.at, narrowed));
        }
    }
}
