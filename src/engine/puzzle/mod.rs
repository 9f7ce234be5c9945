//! An instance as a state space: its start states and moves on states of a few words.

mod allowance;
mod coding;
mod encoding;
mod fallback;
mod interner;
mod layout;
mod lists;
mod narrowing;
mod packing;
mod polarity;
mod probe;
mod task;

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexSet;

pub(crate) use allowance::{Allowance, Refusal};
pub(crate) use coding::Codings;
#[cfg(kernels)]
pub(crate) use coding::{Alphabet, Coding};
pub(crate) use fallback::{Cause, Fallback};
pub(crate) use layout::{Bank, Field, GroupSlot, Layout, ListSlot, TileSlot, VarSlot, bits};
pub(crate) use polarity::objection_in_condition;
pub(crate) use probe::Probe;
pub(crate) use task::Task;

use super::graph::{Batch, Numbering, Shape};
use crate::diagnostic::{Result, Span};
use crate::language::eval::{DeclaredStarts, Evaluator, Instance, Schema, sketch};
use encoding::Encoding;
use polarity::objection_in_moves;

pub(crate) struct Puzzle {
    pub instance: Arc<Instance>,
    pub schema: Schema,
    /// For each budget, the first use in a move for which more might be worse.
    pub objections: Vec<Option<Span>>,
    encoding: Encoding,
    starts: Vec<u64>,
}

impl Puzzle {
    /// With each state in as few bits as can be proved enough.
    pub fn packed(instance: Arc<Instance>) -> Result<Self> {
        let declared = DeclaredStarts::new(&instance)?;
        let objections = objections(&instance);
        // An error in a `start` block comes before one in the board.
        let layout = Layout::new(&instance, &declared.schema, &declared.table, &objections)
            .or_else(|problem| declared.for_each(|_| Ok(())).and(Err(problem)))?;
        let encoding = Encoding::packed(layout, &declared.schema);
        let starts = encoding.encode_starts(&instance, &declared)?;
        let schema = declared.schema;
        let mut puzzle = Self { instance, schema, objections, encoding, starts };
        if puzzle.shape().count(&puzzle.starts) > 1 {
            let distinct = Numbering::of(puzzle.shape(), &puzzle.starts, &puzzle.instance.meter)?;
            puzzle.starts.clear();
            puzzle.starts.extend_from_slice(distinct.states());
        }
        Ok(puzzle)
    }

    /// With each state kept whole and known by its number, which rests on no analysis of the spec.
    pub fn numbered(instance: Arc<Instance>) -> Result<Self> {
        let declared = DeclaredStarts::new(&instance)?;
        let encoding = Encoding::numbered(&declared.schema);
        let starts = IndexSet::<u64>::from_iter(encoding.encode_starts(&instance, &declared)?).into_iter().collect();
        let schema = declared.schema;
        Ok(Self { objections: objections(&instance), instance, schema, encoding, starts })
    }

    /// In order, without repeats.
    pub fn starts(&self) -> &[u64] {
        &self.starts
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::with_schema(&self.instance, &self.schema)
    }

    /// A small plain drawing.
    pub fn sketch(&self, state: &[u64]) -> String {
        sketch(&self.instance, &self.schema, self.decode(state))
    }

    /// Expands one state with the evaluator, and says about how many moves and loop rounds that took.
    pub fn interpret(&self, words: &[u64], batch: &mut Batch) -> Result<u64> {
        let uniform = self.shape().uniform;
        let (known_targets, known_costs) = (batch.targets.len(), batch.costs.len());
        let mut evaluator = self.evaluator();
        let outcome = evaluator.attempts(&self.decode(words), &mut |attempt| {
            if let Ok(moved) = attempt.outcome {
                self.encode(moved.state, &mut batch.targets);
                if !uniform {
                    batch.costs.push(moved.cost);
                }
            }
            ControlFlow::Continue(())
        });
        // A state may have thousands of wide successors, and the next is likely to have as many.
        let added = batch.targets.len() - known_targets;
        if let Err(problem) = outcome.and_then(|()| self.instance.meter.grow(&mut batch.targets, added)) {
            batch.targets.truncate(known_targets);
            batch.costs.truncate(known_costs);
            return Err(problem);
        }
        batch.ends.push((batch.targets.len() / words.len()) as u32);
        Ok(evaluator.rounds() + self.instance.program.moves.len() as u64)
    }

    pub fn shape(&self) -> Shape {
        match self.layout() {
            Some(Layout { words, bits, .. }) => {
                Shape { words: *words, bits: *bits, uniform: !self.instance.program.effects.sets_cost }
            }
            None => Shape { words: 1, bits: 64, uniform: false },
        }
    }
}

fn objections(instance: &Instance) -> Vec<Option<Span>> {
    (0..instance.program.budgets.len()).map(|budget| objection_in_moves(&instance.program, budget)).collect()
}
