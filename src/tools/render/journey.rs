//! A route as a drawing needs it: its first states, and where each token goes.

use smallvec::SmallVec;

use super::Scene;
use crate::diagnostic::Result;
use crate::engine::{Detail, Route};
use crate::language::eval::State;

/// Of a longer route, only this many moves are drawn one by one.
const MOVES_KEPT: usize = 1_000;

pub(crate) struct Journey {
    /// The start, and the state after each of the first moves.
    pub states: Vec<State>,
    pub end: State,
    pub legs: Vec<Leg>,
    /// If this is best play against an opponent, for each move whether it is the opponent's.
    pub opponents_moves: Option<Vec<bool>>,
    pub cost: i64,
}

/// One move.
pub(crate) struct Leg {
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
    pub fn new(scene: &Scene<'_>, route: &Route) -> Result<Self> {
        let position = |state: &State, token: usize| scene.position(state, token).map(|cell| cell as u32);
        let start = scene.model.unpack(&route.start);
        let mut cells: Vec<Option<u32>> = (0..scene.tokens.len()).map(|token| position(&start, token)).collect();
        let mut journey =
            Self { states: vec![start.clone()], end: start, legs: Vec::new(), opponents_moves: None, cost: route.cost };
        scene.model.meter().grow(&mut journey.legs, route.moves.len())?;
        scene.model.replay(route, Detail::Trails, |step| {
            let passed = step.trail.iter().map(|(piece, cell)| (*piece as usize, Some(*cell)));
            let ended = (0..scene.tokens.len()).map(|token| (token, position(step.state, token)));
            let mut hops = SmallVec::new();
            for (token, to) in passed.chain(ended) {
                if cells[token] != to {
                    hops.push(Hop { token, from: cells[token], to });
                    cells[token] = to;
                }
            }
            journey.legs.push(Leg { label: step.label, cost: step.cost, hops });
            journey.end.clone_from(step.state);
            if journey.legs.len() <= MOVES_KEPT {
                journey.states.push(step.state.clone());
            }
        })?;
        Ok(journey)
    }

    /// The same for a route that heeds the spec's opponent, if it has one.
    pub fn of_best_play(scene: &Scene<'_>, route: &Route) -> Result<Self> {
        let opponents_moves = scene.model.has_opponent().then(|| scene.model.opponents_moves(route)).transpose()?;
        Ok(Self { opponents_moves, ..Self::new(scene, route)? })
    }

    pub fn labels(&self) -> Vec<&str> {
        self.legs.iter().map(|leg| leg.label.as_str()).collect()
    }

    /// The cost of the first `moves` moves.
    pub fn cost_after(&self, moves: usize) -> i64 {
        self.legs[..moves].iter().map(|leg| leg.cost).sum()
    }
}
