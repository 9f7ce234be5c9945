//! Works out both sides of a short choice, with no branch. What would have been missing or have failed is only noted,
//! and acted on afterwards if that side was the one taken.

use cranelift_codegen::ir::{InstBuilder, Value as Node};

use super::Emitter;
use crate::engine::native::loops::unit::Reason;

/// More expressions than this take longer than a mispredicted branch.
const MOST_EXPRESSIONS: usize = 40;

#[derive(Default)]
pub(super) struct Speculation {
    doubts: Doubts,
    expressions: usize,
    /// It needs a call or a branch. What it has written is then never used.
    is_spoiled: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Doubts {
    /// Whether nothing was missing, unless that is sure.
    pub is_there: Option<Node>,
    /// Whether something failed before that, unless nothing can.
    pub failed: Option<Node>,
}

impl Emitter<'_, '_, '_> {
    /// `None` if `emit` gives that, or cannot do without a branch.
    pub(super) fn speculate<T>(&mut self, emit: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.speculation.is_some() {
            return emit(self);
        }
        self.speculation = Some(Speculation::default());
        let result = emit(self);
        let speculation = self.speculation.take().filter(|speculation| !speculation.is_spoiled && result.is_some())?;
        self.raise(speculation.doubts, None);
        result
    }

    /// Says whether a speculation is under way.
    pub(super) fn spoil_speculation(&mut self) -> bool {
        let Some(speculation) = &mut self.speculation else { return false };
        speculation.is_spoiled = true;
        true
    }

    /// Counts an expression, and says whether there is no use in going on.
    pub(super) fn is_speculation_lost(&mut self) -> bool {
        let Some(speculation) = &mut self.speculation else { return false };
        speculation.expressions += 1;
        speculation.is_spoiled |= speculation.expressions > MOST_EXPRESSIONS;
        speculation.is_spoiled
    }

    /// One side of a choice, in a speculation.
    pub(super) fn side<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> (T, Doubts) {
        let outer = self.swap_doubts(Doubts::default());
        let result = emit(self);
        (result, self.swap_doubts(outer))
    }

    fn swap_doubts(&mut self, doubts: Doubts) -> Doubts {
        self.speculation.as_mut().map_or(doubts, |speculation| std::mem::replace(&mut speculation.doubts, doubts))
    }

    /// Acts on the doubts of a side, which is taken if `condition` holds or there is none.
    pub(super) fn raise(&mut self, doubts: Doubts, condition: Option<Node>) {
        if let Some(failed) = doubts.failed {
            let failed = self.and_maybe(failed, condition);
            self.fail_if(failed);
        }
        if let Some(is_there) = doubts.is_there {
            let is_not_taken = condition.map(|condition| self.not(condition));
            let is_fine = self.or_maybe(is_there, is_not_taken);
            self.missing_unless(is_fine);
        }
    }

    pub(super) fn and_maybe(&mut self, a: Node, b: Option<Node>) -> Node {
        b.map_or(a, |b| self.builder.ins().band(a, b))
    }

    fn or_maybe(&mut self, a: Node, b: Option<Node>) -> Node {
        b.map_or(a, |b| self.builder.ins().bor(a, b))
    }

    /// Leaves the statement to the evaluator if `condition` holds.
    pub(super) fn fail_if(&mut self, condition: Node) {
        let Some(Speculation { doubts, .. }) = self.speculation else {
            let exit = self.exit_block(Reason::Surprise);
            return self.jump_if(condition, exit);
        };
        let fails = self.and_maybe(condition, doubts.is_there);
        let failed = Some(self.or_maybe(fails, doubts.failed));
        self.swap_doubts(Doubts { failed, ..doubts });
    }

    pub(super) fn missing_unless(&mut self, condition: Node) {
        let Some(Speculation { doubts, .. }) = self.speculation else {
            let target = self.missing.unwrap_or_else(|| self.exit_block(Reason::Planned));
            return self.jump_unless(condition, target);
        };
        let is_there = Some(self.and_maybe(condition, doubts.is_there));
        self.swap_doubts(Doubts { is_there, ..doubts });
    }
}
