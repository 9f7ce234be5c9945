//! Works out the subject of a query in one state after another, in native code once that pays.

use super::Case;
use super::lazy_kernel::{Compiled, LazyKernel};
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Batch, Found, SearchError};
use crate::engine::puzzle::{Codings, Probe, Task};
use crate::language::eval::Value;

type ReadValue<'a> = Box<dyn FnMut(&[u64]) -> Result<Value> + 'a>;

pub(super) struct SubjectReader<'a> {
    case: &'a Case,
    probe: Probe<'a>,
    evaluate: ReadValue<'a>,
    code: LazyKernel,
    batch: Batch,
}

pub(super) enum Reading<'a> {
    /// One for each of several states.
    Codes(&'a [i64], &'a Codings),
    /// That of one state.
    Value(Value),
}

impl<'a> SubjectReader<'a> {
    pub fn new(case: &'a Case, probe: Probe<'a>) -> Self {
        Self { case, probe, evaluate: Box::new(probe.reader()), code: LazyKernel::default(), batch: Batch::default() }
    }

    /// `None` while there is no native code.
    pub fn codings(&self) -> Option<&Codings> {
        self.code.get().map(|compiled| &compiled.codings)
    }

    /// Shows `take` what the subject is in `states`, in order, each time with the position of the first state meant.
    pub fn read(&mut self, states: &[u64], mut take: impl FnMut(usize, Reading<'_>) -> Result<()>) -> Found<()> {
        let (shape, task) = (self.probe.puzzle.shape(), Task::Subject(self.probe));
        let count = shape.count(states);
        self.code.add_work(count as u64);
        let compiled = self.code.compiled(self.case, task)?;
        let mut position = 0;
        while position < count {
            if let Some(Compiled { kernel, codings }) = compiled {
                let end = count.min(position + BATCH_STATES);
                self.batch.clear();
                let done = kernel.expand(&states[position * shape.words..end * shape.words], &mut self.batch)?;
                take(position, Reading::Codes(&self.batch.costs, codings))?;
                position += done;
                if position == end {
                    continue;
                }
                self.code.note_bail(self.case, task, shape.state(states, position));
            }
            let state = shape.state(states, position);
            let value = (self.evaluate)(state).map_err(|problem| SearchError::InState(state.to_vec(), problem))?;
            take(position, Reading::Value(value))?;
            position += 1;
        }
        Ok(())
    }
}
