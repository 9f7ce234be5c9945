//! Replays a route with the evaluator. Packed states sort interchangeable pieces, and so forget which one moved.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::Scene;
use crate::diagnostic::Result;
use crate::engine::query::Path;
use crate::language::eval::State;

/// Of a longer route, only this many moves are drawn one by one.
const MOVES_KEPT: usize = 1_000;

pub(crate) struct Journey {
    /// The start, and the state after each of the first moves.
    pub states: Vec<State>,
    pub end: State,
    pub steps: Vec<Step>,
    pub cost: i64,
}

pub(crate) struct Step {
    pub label: String,
    pub cost: i64,
    /// In the order that they happened.
    pub hops: SmallVec<[Hop; 1]>,
}

/// A token goes from one cell straight to another. `None` is off the board.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub token: usize,
    pub from: Option<u32>,
    pub to: Option<u32>,
}

impl Journey {
    pub fn new(scene: &Scene<'_>, path: &Path) -> Result<Self> {
        let puzzle = scene.puzzle;
        let mut evaluator = puzzle.evaluator();
        (evaluator.labelled, evaluator.traced) = (true, true);
        let mut state = puzzle.unpack(&path.states[..puzzle.layout.words]);
        let (mut states, mut steps, mut next) = (vec![state.clone()], Vec::new(), State::default());
        let position = |state: &State, token: usize| scene.position(state, token).map(|cell| cell as u32);
        let mut cells: Vec<Option<u32>> = (0..scene.tokens.len()).map(|token| position(&state, token)).collect();
        puzzle.instance.meter.grow(&mut steps, path.moves.len())?;
        for chosen in &path.moves {
            let mut before = *chosen;
            evaluator.shown_move = Some(*chosen);
            evaluator.attempts(&state, &mut |attempt| {
                let Ok(moved) = attempt.outcome else { return ControlFlow::Continue(()) };
                if before > 0 {
                    before -= 1;
                    return ControlFlow::Continue(());
                }
                let passed = moved.trail.iter().map(|(piece, cell)| (*piece as usize, Some(*cell)));
                let ended = (0..scene.tokens.len()).map(|token| (token, position(moved.state, token)));
                let hops = passed.chain(ended).filter_map(|(token, to)| {
                    let from = std::mem::replace(&mut cells[token], to);
                    (from != to).then_some(Hop { token, from, to })
                });
                steps.push(Step { hops: hops.collect(), label: attempt.label, cost: moved.cost });
                next.clone_from(moved.state);
                ControlFlow::Break(())
            })?;
            std::mem::swap(&mut state, &mut next);
            states.extend((steps.len() <= MOVES_KEPT).then(|| state.clone()));
        }
        Ok(Self { states, end: state, steps, cost: path.cost })
    }

    pub fn labels(&self) -> Vec<&str> {
        self.steps.iter().map(|step| step.label.as_str()).collect()
    }

    /// The cost of the first `moves` moves.
    pub fn cost_after(&self, moves: usize) -> i64 {
        self.steps[..moves].iter().map(|step| step.cost).sum()
    }
}
