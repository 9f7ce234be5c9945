//! The heuristics of one search.

use std::sync::Arc;

use super::Model;
use crate::diagnostic::Result;
use crate::engine::graph::{Heuristic, Heuristics};
use crate::engine::puzzle::Probe;

pub(super) struct CaseBounds<'a> {
    model: Model<'a>,
    condition: Probe<'a>,
    starts: &'a [u64],
}

impl<'a> CaseBounds<'a> {
    pub fn new(model: Model<'a>, condition: Probe<'a>, starts: &'a [u64]) -> Self {
        Self { model, condition, starts }
    }
}

impl Heuristics for CaseBounds<'_> {
    fn improved(&self, _work: u64) -> Result<Option<Arc<dyn Heuristic>>> {
        Ok(None)
    }
}
