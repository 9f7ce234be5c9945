//! Tests a condition on some states, any of which may have an error in place of its verdict.

use super::expansion::in_state;
use super::{SearchError, Target};
use crate::diagnostic::Problem;

#[derive(Default)]
pub(crate) struct Selection {
    /// The positions of the states that meet the condition, ascending.
    pub hits: Vec<u32>,
    /// The first, or from `with_every_error` all, each with the position of its state.
    pub errors: Vec<(usize, Problem)>,
    keeps_every_error: bool,
}

impl Selection {
    pub fn of(target: &dyn Target, states: &[u64], words: usize) -> Self {
        let mut selection = Self::default();
        selection.fill(target, states, words);
        selection
    }

    pub fn with_every_error(target: &dyn Target, states: &[u64], words: usize) -> Self {
        let mut selection = Self { keeps_every_error: true, ..Self::default() };
        selection.fill(target, states, words);
        selection
    }

    pub fn fill(&mut self, target: &dyn Target, states: &[u64], words: usize) {
        self.hits.clear();
        self.errors.clear();
        let mut done = 0;
        while done * words < states.len() {
            let known = self.hits.len();
            let outcome = target.select(&states[done * words..], &mut self.hits);
            for hit in &mut self.hits[known..] {
                *hit += done as u32;
            }
            let Err((position, problem)) = outcome else { return };
            // Running into a limit again for every state would take as long again each time.
            let stops = problem.code.is_exhaustion();
            if self.keeps_every_error || self.errors.is_empty() {
                self.errors.push((done + position, problem));
            }
            if stops {
                return;
            }
            done += position + 1;
        }
    }

    pub fn first_error(&self, states: &[u64], words: usize) -> Option<SearchError> {
        Some(in_state(self.errors.first()?, states, words))
    }
}
