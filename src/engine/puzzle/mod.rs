//! A program bound to one input: start states, successors, goal, and the packed state layout.

mod layout;
mod packing;
mod polarity;
mod reach;
mod sketch;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use layout::{Bank, Field, GroupSlot, Layout, TileSlot, VarSlot};
pub(crate) use polarity::{objection_in_condition, objection_in_moves};

use crate::diagnostic::{Problem, Result, Span};
use crate::engine::graph::{Batch, Numbering, Shape, Space, Target};
use crate::language::check::{Expr, ExprKind};
use crate::language::eval::{Attempt, Evaluator, Instance, Queries, Schema, State, Value, start_states};

pub(crate) struct Puzzle {
    pub instance: Arc<Instance>,
    pub schema: Schema,
    pub layout: Layout,
    /// For each budget, the first use in a move for which more might be worse.
    pub objections: Vec<Option<Span>>,
    starts: Vec<u64>,
    interned: packing::Interned,
}

impl Puzzle {
    pub fn new(instance: Arc<Instance>) -> Result<Self> {
        let (schema, starts) = start_states(&instance)?;
        let objections: Vec<Option<Span>> =
            (0..schema.caps.len()).map(|budget| objection_in_moves(&instance.program, budget)).collect();
        let layout = Layout::new(&instance, &schema, &starts, &objections)?;
        let mut puzzle =
            Self { instance, schema, layout, objections, starts: Vec::new(), interned: packing::Interned::default() };
        puzzle.starts = starts.iter().flat_map(|start| puzzle.packed(start)).collect();
        if starts.len() > 1 {
            let mut distinct = Numbering::new(puzzle.shape());
            puzzle.starts.chunks(puzzle.layout.words).for_each(|start| _ = distinct.insert(start));
            puzzle.starts = distinct.states().to_vec();
        }
        Ok(puzzle)
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::with_schema(&self.instance, &self.schema)
    }

    /// An evaluator whose expressions read `state`.
    pub fn evaluator_at(&self, state: &[u64]) -> Evaluator<'_> {
        let mut evaluator = self.evaluator();
        self.unpack_into(state, &mut evaluator.state);
        evaluator
    }

    /// Shows `visit` every attempt at a move from `state`, with its label, until it breaks.
    pub fn attempts(&self, state: &State, mut visit: impl FnMut(Attempt<'_>) -> ControlFlow<()>) -> Result<()> {
        let mut evaluator = self.evaluator();
        evaluator.labelled = true;
        evaluator.attempts(state, &mut visit)
    }

    /// The label of each of `moves`, which are positions among the available moves of each of `states`.
    pub fn labels(&self, states: &[u64], moves: &[u32]) -> Result<Vec<String>> {
        let (mut evaluator, mut state, mut labels) =
            (self.evaluator(), State::default(), Vec::with_capacity(moves.len()));
        evaluator.labelled = true;
        for (packed, position) in states.chunks(self.layout.words).zip(moves) {
            self.unpack_into(packed, &mut state);
            let mut before = *position;
            evaluator.shown_move = Some(*position);
            evaluator.attempts(&state, &mut |attempt| {
                if attempt.outcome.is_ok() && before == 0 {
                    labels.push(attempt.label);
                    return ControlFlow::Break(());
                }
                before -= u32::from(attempt.outcome.is_ok());
                ControlFlow::Continue(())
            })?;
        }
        Ok(labels)
    }

    /// The bits of a state that `expr` may read, unless that is all of them.
    pub fn bits_read(&self, expr: &Expr) -> Option<Vec<u64>> {
        let (layout, mut mask) = (&self.layout, vec![0; self.layout.words]);
        let mut add = |fields: Vec<Field>| fields.into_iter().for_each(|field| mask[field.word] |= field.mask());
        expr.walk(&mut |inner| match inner.kind {
            ExprKind::Var(var) => add(layout.vars[var].fields()),
            ExprKind::Budget(budget) | ExprKind::Spent(budget) => add(vec![layout.budgets[budget]]),
            ExprKind::Pieces(group) => add(layout.groups[group].fields()),
            ExprKind::Apply(op, _) if op.reads_tiles() => {
                add(layout.tiles.fields());
                layout.groups.iter().filter(|_| op.reads_every_piece()).for_each(|group| add(group.fields()));
            }
            _ => {}
        });
        (mask.iter().map(|word| word.count_ones()).sum::<u32>() < layout.bits).then_some(mask)
    }

    /// Expands `states` with the reference evaluator, and adds to `work` about how many moves and loop rounds that took.
    pub fn interpret(&self, states: &[u64], batch: &mut Batch, work: &mut u64) -> Result<()> {
        let (mut evaluator, mut state) = (self.evaluator(), State::default());
        let Shape { words, uniform, .. } = self.shape();
        for packed in states.chunks(words) {
            self.unpack_into(packed, &mut state);
            let before = (batch.targets.len(), batch.costs.len());
            let outcome = evaluator.attempts(&state, &mut |attempt| {
                if let Ok(moved) = attempt.outcome {
                    self.pack(moved.state, &mut batch.targets);
                    batch.costs.extend((!uniform).then_some(moved.cost));
                }
                ControlFlow::Continue(())
            });
            // A state may have thousands of wide successors, and the next is likely to have as many.
            let added = batch.targets.len() - before.0;
            let outcome = outcome.and_then(|()| self.instance.meter.grow(&mut batch.targets, added));
            *work += evaluator.rounds() + self.instance.program.moves.len() as u64;
            if outcome.is_err() {
                batch.targets.truncate(before.0);
                batch.costs.truncate(before.1);
                return outcome;
            }
            batch.ends.push((batch.targets.len() / words) as u32);
        }
        Ok(())
    }
}

impl Space for Puzzle {
    fn shape(&self) -> Shape {
        Shape { words: self.layout.words, bits: self.layout.bits, uniform: !self.instance.program.effects.sets_cost }
    }

    fn starts(&self) -> &[u64] {
        &self.starts
    }

    fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<()> {
        self.interpret(states, batch, &mut 0)
    }
}

/// An expression that reads the state, such as the goal, with the locals around it.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub puzzle: &'a Puzzle,
    pub expr: &'a Expr,
    pub locals: &'a [Value],
    pub queries: Option<&'a dyn Queries>,
}

impl<'a> Probe<'a> {
    /// A function from a state to the expression's value there.
    pub fn reader(self) -> impl FnMut(&[u64]) -> Result<Value> + use<'a> {
        let mut evaluator = self.puzzle.evaluator();
        (evaluator.locals, evaluator.queries) = (self.locals.to_vec(), self.queries);
        move |state| {
            self.puzzle.unpack_into(state, &mut evaluator.state);
            evaluator.reset_rounds();
            Ok(evaluator.value(self.expr)?)
        }
    }
}

impl Target for Probe<'_> {
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        let mut read = self.reader();
        for (position, state) in states.chunks(self.puzzle.layout.words).enumerate() {
            let polled = if position % 256 == 255 { self.puzzle.instance.meter.poll(None) } else { Ok(()) };
            if polled.and_then(|()| read(state)).map_err(|problem| (position, problem))? == Value::Bool(true) {
                hits.push(position as u32);
            }
        }
        Ok(())
    }
}
