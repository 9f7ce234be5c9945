//! The ways out of the code. Each knows the locals and the loops as they were when its statement began.

use cranelift_codegen::ir::{Block, InstBuilder, Value as Node};

use super::Emitter;
use super::operand::{Binding, Operand};
use crate::diagnostic::Span;
use crate::engine::native::loops::unit::{Exit, ROUNDS, Reason, Rest, Source, TOTAL};
use crate::language::check::Slot;

pub(super) struct PendingExit<'p> {
    /// One for each reason for which it is taken.
    blocks: Vec<(Reason, Block)>,
    live_locals: usize,
    locals: Vec<(Slot, Operand)>,
    rests: Vec<Rest<'p, Node>>,
    span: Span,
    rounds: Node,
    total: Vec<Node>,
}

impl Emitter<'_, '_, '_> {
    /// From here on, the evaluator would take over at this point.
    pub(super) fn mark_exit(&mut self) {
        if self.is_in_expression {
            return;
        }
        let mut locals = Vec::new();
        for slot in 0..self.locals.len() {
            match self.locals[slot].clone() {
                None | Some(Binding::Stored) => {}
                Some(Binding::Held(held)) => locals.push((slot, Operand::Boxed(Source::Held(held)))),
                Some(binding) => locals.push((slot, self.read(slot, binding))),
            }
        }
        let rounds = self.builder.use_var(self.rounds);
        let total = self.total.iter().map(|variable| self.builder.use_var(*variable)).collect();
        self.exit = self.exits.len();
        self.exits.push(PendingExit {
            blocks: Vec::new(),
            live_locals: self.locals.len(),
            locals,
            rests: self.rests.clone(),
            span: self.span,
            rounds,
            total,
        });
    }

    pub(super) fn exit_block(&mut self, reason: Reason) -> Block {
        if let Some((_, block)) = self.exits[self.exit].blocks.iter().find(|(own, _)| *own == reason) {
            return *block;
        }
        let block = self.cold_block();
        self.exits[self.exit].blocks.push((reason, block));
        block
    }

    /// Ends the current block, after the loop.
    pub(super) fn end_with(&mut self, reason: Reason) {
        self.mark_exit();
        let exit = self.exit_block(reason);
        self.jump(exit);
    }

    pub(super) fn write_exits(&mut self) {
        // Only one exit is taken, so all use the same words.
        let first_free = self.parts.memory_words;
        let mut most_words = first_free;
        for pending in std::mem::take(&mut self.exits) {
            for (reason, block) in pending.blocks {
                self.builder.switch_to_block(block);
                self.parts.memory_words = first_free;
                self.store(ROUNDS, pending.rounds);
                for (offset, word) in pending.total.iter().enumerate() {
                    self.store(TOTAL + offset, *word);
                }
                let locals = pending.locals.iter().map(|(slot, local)| (*slot, self.source(local.clone()))).collect();
                let rests = pending.rests.iter().map(|rest| rest.map(|word| self.stored(&[word]))).collect();
                let number = self.int(self.parts.exits.len() as i64);
                self.builder.ins().return_(&[number]);
                self.parts.exits.push(Exit {
                    reason,
                    span: pending.span,
                    live_locals: pending.live_locals,
                    locals,
                    rests,
                });
                most_words = most_words.max(self.parts.memory_words);
            }
        }
        self.parts.memory_words = most_words;
    }
}
