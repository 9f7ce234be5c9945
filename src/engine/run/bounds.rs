//! The heuristics of one search.

use std::sync::{Arc, Mutex, PoisonError};

use super::Model;
use crate::diagnostic::Result;
use crate::engine::bounds::{Bounds, Setting};
use crate::engine::graph::{Heuristic, Heuristics};
use crate::engine::puzzle::Probe;

pub(super) struct CaseBounds<'a> {
    model: Model<'a>,
    setting: Setting<'a>,
    bounds: Mutex<Bounds>,
}

impl<'a> CaseBounds<'a> {
    pub fn new(model: Model<'a>, condition: Probe<'a>, starts: &'a [u64]) -> Self {
        let setting = Setting { goal: condition, starts, workers: &model.case.settings.workers };
        Self { model, setting, bounds: Mutex::default() }
    }
}

impl Heuristics for CaseBounds<'_> {
    fn improved(&self, work: u64) -> Result<Option<Arc<dyn Heuristic>>> {
        let mut bounds = self.bounds.lock().unwrap_or_else(PoisonError::into_inner);
        self.model.case.settings.stats.timed("bounds", || bounds.improved(self.setting, work))
    }
}

impl Drop for CaseBounds<'_> {
    fn drop(&mut self) {
        if let Some(report) = self.bounds.get_mut().unwrap_or_else(PoisonError::into_inner).report.take() {
            self.model.case.settings.stats.note_bounds(&self.model.program().sources, report);
        }
    }
}
