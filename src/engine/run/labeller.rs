//! Numbers the labels of moves, for a search that tells routes apart by them.

use std::cell::RefCell;

use indexmap::IndexSet;

use super::lazy_kernel::Compiled;
use super::replay::WORK_A_LABEL;
use super::{Model, PackedState, Route};
use crate::diagnostic::Result;
use crate::engine::graph::{Batch, Found, SearchError};
use crate::engine::puzzle::Task;
use crate::engine::query::Labeller;

pub(crate) struct LabelNumbers<'a> {
    model: Model<'a>,
    numbers: RefCell<IndexSet<String, foldhash::fast::FixedState>>,
}

impl<'a> LabelNumbers<'a> {
    pub fn new(model: Model<'a>) -> Self {
        Self { model, numbers: RefCell::default() }
    }

    /// Those of the first `moves` moves of a state.
    pub fn of_moves(&self, state: &PackedState, moves: usize) -> Result<Vec<u32>> {
        let texts = self.texts(state, &Vec::from_iter(0..moves as u32))?;
        Ok(texts.into_iter().map(|text| self.number(text)).collect())
    }

    pub fn number(&self, text: String) -> u32 {
        self.numbers.borrow_mut().insert_full(text).0 as u32
    }

    pub fn text(&self, number: u32) -> String {
        self.numbers.borrow()[number as usize].clone()
    }

    /// `None` unless native code has them.
    fn compiled_texts(&self, state: &[u64], positions: &[u32]) -> Result<Option<Vec<String>>> {
        let Model { case, puzzle } = self.model;
        let (code, task) = (&case.tier.code(puzzle).labels, Task::Labels(puzzle));
        code.add_work(WORK_A_LABEL * positions.len() as u64);
        let Some(Compiled { kernel, codings }) = code.compiled(case, task)? else { return Ok(None) };
        let mut batch = Batch::default();
        if kernel.expand(state, &mut batch)? == 0 {
            code.note_bail(case, task, state);
            return Ok(None);
        }
        let text = |position: &u32| codings.value(batch.costs[*position as usize] as u64).to_string();
        Ok(Some(positions.iter().map(text).collect()))
    }

    fn texts(&self, state: &PackedState, positions: &[u32]) -> Result<Vec<String>> {
        if let Some(texts) = self.compiled_texts(&state.0, positions)? {
            return Ok(texts);
        }
        let mut all = Vec::new();
        let tried = self.model.attempts(&self.model.unpack(state), |attempt| {
            if attempt.outcome.is_ok() {
                all.push(attempt.label);
            }
        });
        if tried.is_ok() {
            return Ok(positions.iter().map(|position| std::mem::take(&mut all[*position as usize])).collect());
        }
        // The error may be in a label that is not asked for.
        let mut labels = Vec::new();
        for position in positions {
            labels.extend(self.model.labels(&Route { start: state.clone(), moves: vec![*position], cost: 0 })?);
        }
        Ok(labels)
    }
}

impl Labeller for LabelNumbers<'_> {
    fn labels(&self, state: &[u64], positions: &[u32]) -> Found<Vec<u32>> {
        if positions.is_empty() {
            return Ok(Vec::new());
        }
        let texts = self.texts(&PackedState(state.into()), positions);
        let texts = texts.map_err(|problem| SearchError::InState(state.to_vec(), problem))?;
        Ok(texts.into_iter().map(|text| self.number(text)).collect())
    }
}
