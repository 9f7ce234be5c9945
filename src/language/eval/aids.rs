//! What the engine lends the evaluator. None of it changes an answer.

use std::sync::Arc;

use super::Accelerator;
use crate::diagnostic::Span;

#[derive(Clone, Default)]
pub(crate) struct Aids {
    pub accelerator: Option<Arc<dyn Accelerator>>,
    pub timer: Option<Arc<dyn Timer>>,
}

/// Finds out which constants and top-level statements take the time.
pub(crate) trait Timer: Send + Sync {
    fn begin(&self, statement: Span);

    fn end(&self, statement: Span);
}

impl Aids {
    pub(super) fn timed<T>(&self, statement: Span, work: impl FnOnce() -> T) -> T {
        let Some(timer) = &self.timer else { return work() };
        timer.begin(statement);
        let result = work();
        timer.end(statement);
        result
    }
}
