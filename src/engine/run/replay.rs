//! Makes the moves of a route with the evaluator, which knows their labels and which piece went where.

use std::ops::ControlFlow;

use super::{Model, PackedState, Route};
use crate::diagnostic::Result;
use crate::language::eval::State;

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
        let mut states = vec![route.start.clone()];
        self.meter().grow(&mut states, route.moves.len())?;
        self.replay(route, Detail::States, |step| states.push(self.pack(step.state)))?;
        Ok(states)
    }

    pub fn labels(self, route: &Route) -> Result<Vec<String>> {
        let mut labels = Vec::with_capacity(route.moves.len());
        self.replay(route, Detail::Labels, |step| labels.push(step.label))?;
        Ok(labels)
    }
}
