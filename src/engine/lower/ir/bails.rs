//! Where and why code hands a state to the evaluator.

use super::{BlockId, Dead, Exit, FALSE, Id, IrBuilder, Lowered, ZERO};
use crate::engine::puzzle::{Cause, Fallback};

impl IrBuilder<'_> {
    /// Hands the state to the evaluator.
    pub fn bail<T>(&mut self) -> Lowered<T> {
        self.bail_because(Cause::Unsupported)
    }

    pub fn bail_because<T>(&mut self, cause: Cause) -> Lowered<T> {
        self.end_with_bail(self.at, cause);
        Err(Dead)
    }

    pub fn bail_unless(&mut self, condition: Id) -> Lowered<()> {
        let (yes, no) = self.split(condition);
        if let Some(no) = no {
            self.end_with_bail(no, Cause::Unforeseen);
        }
        self.at = yes.ok_or(Dead)?;
        Ok(())
    }

    fn end_with_bail(&mut self, block: BlockId, cause: Cause) {
        self.blocks[block].exit = Exit::Bail;
        self.blocks[block].fallback = Some(Fallback { span: self.span, cause });
    }

    /// Changes finished code so that a state has one edge if it would have bailed out, and otherwise none. That edge's
    /// cost is a position in the result. `words` is the size of a state.
    pub fn report_bails(&mut self, words: usize) -> Vec<Fallback> {
        let mut fallbacks = Vec::new();
        for block in 0..self.blocks.len() {
            match (&self.blocks[block].exit, self.blocks[block].fallback) {
                (Exit::Emit(_, _, then), _) => self.blocks[block].exit = Exit::Jump(*then, Vec::new()),
                (Exit::Finish(_), _) => self.blocks[block].exit = Exit::Finish(FALSE),
                (Exit::Bail, Some(fallback)) => {
                    self.at = block;
                    let position = self.constant(fallbacks.len() as i64);
                    fallbacks.push(fallback);
                    self.emit(vec![ZERO; words], Some(position));
                    self.finish(FALSE);
                }
                (Exit::Bail, None) | (Exit::Jump(..) | Exit::Branch(..), _) => {}
            }
        }
        fallbacks
    }
}
