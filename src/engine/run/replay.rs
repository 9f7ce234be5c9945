//! Makes the moves of a route again, for their labels and states. Only the evaluator knows which piece went where.

use std::ops::ControlFlow;

use super::kernel::Kernel;
use super::lazy_kernel::Compiled;
use super::{Model, PackedState, Route};
use crate::diagnostic::Result;
use crate::engine::graph::Batch;
use crate::engine::puzzle::Task;
use crate::language::eval::{State, Value};

/// About how many moves the evaluator tries for each one of a route.
pub(super) const WORK_A_LABEL: u64 = 4;

/// How much a replay works out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    States,
    Labels,
    /// With the labels.
    Trails,
}

/// One move of a route.
pub(crate) struct Step<'a> {
    pub label: String,
    pub cost: i64,
    /// After the move. Each piece keeps the number that it has at the start.
    pub state: &'a State,
    /// Each piece that was put on a cell, and that cell, in order.
    pub trail: &'a [(u32, u32)],
}

/// A move, with the state after it.
#[derive(Clone, Copy)]
enum Made<'a> {
    /// With its edge's cost, or the code of its label.
    Natively(&'a [u64], i64),
    /// With its label.
    ByEvaluator(&'a [u64], &'a str),
}

impl<'a> Made<'a> {
    fn state(self) -> &'a [u64] {
        let (Self::Natively(state, _) | Self::ByEvaluator(state, _)) = self;
        state
    }
}

impl Model<'_> {
    pub fn replay(self, route: &Route, detail: Detail, mut visit: impl FnMut(Step<'_>)) -> Result<()> {
        let mut evaluator = self.evaluator();
        evaluator.labelled = detail >= Detail::Labels;
        evaluator.traced = detail >= Detail::Trails;
        let mut state = self.unpack(&route.start);
        let mut next = State::default();
        for (made, position) in route.moves.iter().enumerate() {
            if made % 256 == 255 {
                self.meter().poll(None)?;
            }
            evaluator.shown_move = Some(*position);
            let mut earlier = 0;
            evaluator.attempts(&state, &mut |attempt| match attempt.outcome {
                Ok(moved) if earlier == *position => {
                    next.clone_from(moved.state);
                    visit(Step { label: attempt.label, cost: moved.cost, state: moved.state, trail: moved.trail });
                    ControlFlow::Break(())
                }
                outcome => {
                    earlier += u32::from(outcome.is_ok());
                    ControlFlow::Continue(())
                }
            })?;
            std::mem::swap(&mut state, &mut next);
        }
        Ok(())
    }

    /// The start, and the state after each move.
    pub fn states_on(self, route: &Route) -> Result<Vec<PackedState>> {
        let words = self.words_on(route)?;
        Ok(words.chunks(route.start.0.len()).map(|state| PackedState(state.into())).collect())
    }

    /// The same, one after another.
    pub(super) fn words_on(self, route: &Route) -> Result<Vec<u64>> {
        let mut words = route.start.0.to_vec();
        self.meter().grow(&mut words, route.moves.len() * route.start.0.len())?;
        match self.case.tier.code(self.puzzle).moves.get() {
            Some(compiled) => self.walk(route, &compiled.kernel, Detail::States, |_, made| {
                words.extend_from_slice(made.state());
            })?,
            None => self.replay(route, Detail::States, |step| self.puzzle.encode(step.state, &mut words))?,
        }
        Ok(words)
    }

    pub fn labels(self, route: &Route) -> Result<Vec<String>> {
        let mut labels = Vec::with_capacity(route.moves.len());
        self.replay(route, Detail::Labels, |step| labels.push(step.label))?;
        Ok(labels)
    }

    /// Shows `visit` each as a text. They come from native code if the route is long enough for that to pay.
    pub(super) fn for_each_label(self, route: &Route, mut visit: impl FnMut(Value)) -> Result<()> {
        let (code, task) = (&self.case.tier.code(self.puzzle).labels, Task::Labels(self.puzzle));
        code.add_work(WORK_A_LABEL * route.moves.len() as u64);
        let Some(Compiled { kernel, codings }) = code.compiled(self.case, task)? else {
            return self.replay(route, Detail::Labels, |step| visit(Value::text(&step.label)));
        };
        self.walk(route, kernel, Detail::Labels, |from, made| match made {
            Made::Natively(_, code) => visit(codings.value(code as u64)),
            Made::ByEvaluator(_, label) => {
                code.note_bail(self.case, task, from);
                visit(Value::text(label));
            }
        })
    }

    /// Makes each move with `kernel`, or with the evaluator where that bails out. `visit` is also shown the state before.
    fn walk(
        self,
        route: &Route,
        kernel: &Kernel,
        detail: Detail,
        mut visit: impl FnMut(&[u64], Made<'_>),
    ) -> Result<()> {
        let mut state = route.start.0.to_vec();
        let mut batch = Batch::default();
        for (made, position) in route.moves.iter().enumerate() {
            if made % 256 == 255 {
                self.meter().poll(None)?;
            }
            batch.clear();
            if kernel.expand(&state, &mut batch)? == 1 {
                let (words, edge) = (state.len(), *position as usize);
                let next = &batch.targets[edge * words..][..words];
                visit(&state, Made::Natively(next, batch.costs.get(edge).copied().unwrap_or(1)));
                // Most states are one word, which is not worth a call to copy.
                if let ([own], [next]) = (&mut state[..], next) {
                    *own = *next
                } else {
                    state.copy_from_slice(next)
                }
                continue;
            }
            let one_move = Route { start: PackedState(state[..].into()), moves: vec![*position], cost: 0 };
            self.replay(&one_move, detail, |step| {
                state.clear();
                self.puzzle.encode(step.state, &mut state);
                visit(&one_move.start.0, Made::ByEvaluator(&state, &step.label));
            })?;
        }
        Ok(())
    }
}
