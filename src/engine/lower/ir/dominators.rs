//! The dominator tree, which grows with the blocks. Skew-binary jump pointers answer each question in O(log depth).

use super::{Block, BlockId, ENTRY, IrBuilder};

impl IrBuilder<'_> {
    pub(super) fn new_block(&mut self, dominator: BlockId) -> BlockId {
        let parent = &self.blocks[dominator];
        let near = &self.blocks[parent.shortcut];
        let far = &self.blocks[near.shortcut];
        let are_jumps_equal = parent.depth - near.depth == near.depth - far.depth;
        let block = Block {
            dominator,
            shortcut: if are_jumps_equal { near.shortcut } else { dominator },
            depth: parent.depth + 1,
            loops: self.loops,
            outside: self.dominator_in_fewer_loops(dominator),
            first_node: self.nodes.len(),
            ..Block::default()
        };
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    /// Of `block` and those above it, the first that is in fewer loops than have been entered.
    fn dominator_in_fewer_loops(&self, mut block: BlockId) -> BlockId {
        while block != ENTRY && self.blocks[block].loops >= self.loops {
            block = self.blocks[block].outside;
        }
        block
    }

    /// The block's dominator at `depth`, or itself if it is no deeper.
    fn ancestor(&self, mut block: BlockId, depth: usize) -> BlockId {
        while self.blocks[block].depth > depth {
            let Block { shortcut, dominator, .. } = self.blocks[block];
            block = if self.blocks[shortcut].depth >= depth { shortcut } else { dominator };
        }
        block
    }

    pub(super) fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.ancestor(below, self.blocks[above].depth) == above
    }

    pub(super) fn common_dominator(&self, a: BlockId, b: BlockId) -> BlockId {
        let mut a = self.ancestor(a, self.blocks[b].depth);
        let mut b = self.ancestor(b, self.blocks[a].depth);
        while a != b {
            let (x, y) = (&self.blocks[a], &self.blocks[b]);
            (a, b) = if x.shortcut == y.shortcut { (x.dominator, y.dominator) } else { (x.shortcut, y.shortcut) };
        }
        a
    }
}
