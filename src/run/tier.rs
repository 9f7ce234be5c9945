//! Starts on the reference evaluator, and switches to native code when that pays.

use std::sync::Arc;

use super::Case;
use crate::diagnostic::{Problem, Result};
use crate::graph::{Batch, Shape, Space, Target};
use crate::puzzle::{Probe, Puzzle};

/// How much the evaluator has worked, over all the cases of an input.
#[derive(Default)]
pub(super) struct Warmth;

pub(super) struct Tier;

impl Tier {
    pub fn new(_: Arc<Warmth>) -> Self {
        Self
    }
}

pub(crate) struct Moves<'a> {
    pub(super) case: &'a Case,
    pub puzzle: &'a Puzzle,
}

impl Moves<'_> {
    pub(super) fn compile(&self) -> Result<()> {
        Ok(())
    }
}

impl Space for Moves<'_> {
    fn shape(&self) -> Shape {
        self.puzzle.shape()
    }

    fn starts(&self) -> &[u64] {
        self.puzzle.starts()
    }

    fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<()> {
        self.puzzle.expand(states, batch)
    }
}

/// A condition on states, on the engine that the settings choose.
pub(crate) struct Condition<'a>(Probe<'a>);

impl<'a> Condition<'a> {
    pub fn new(_: &'a Case, probe: Probe<'a>) -> Result<Self> {
        Ok(Self(probe))
    }
}

impl Target for Condition<'_> {
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        self.0.select(states, hits)
    }
}
