//! Looks at every state of a puzzle with no solution, and notes what never happens.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use indexmap::IndexMap;

use crate::diagnostic::Result;
use crate::language::board::IntervalSet;
use crate::language::check::{Expr, ExprKind};
use crate::language::eval::{Blocked, Evaluator, State};
use crate::tools::render::{Mover, Scene};

/// The evaluator is slow beside a search. Past this many states it stops, and then proves no "never".
const STATES_EVALUATED: u64 = 500_000;
const BLOCKS_KEPT: usize = 4;

/// Where one mover has been.
pub(super) struct Footprints<'a> {
    pub mover: &'a Mover,
    /// For each cell, whether a piece's first cell has rested there, and whether any of its cells has.
    pub stood: Vec<bool>,
    pub covered: Vec<bool>,
    /// The cells of its destinations that it was on during a move, each with that move. Ascending.
    pub crossed: Vec<(usize, usize)>,
}

pub(super) struct Survey<'a> {
    pub states: u64,
    pub footprints: Vec<Footprints<'a>>,
    /// For each move, `None` if it is ever available, and otherwise what stops it, each with a state in which it does.
    pub blocks: Vec<Option<IndexMap<Blocked, State>>>,
    /// The parts of a goal joined by `and` that hold in no state.
    pub unmet: Vec<&'a Expr>,
    /// The tiles that moves have written.
    pub written: IntervalSet,
}

impl<'a> Survey<'a> {
    pub fn new(scene: &'a Scene<'a>, goal: &'a Expr) -> Result<Self> {
        let model = scene.model;
        let cells = scene.frame().map_or(0, |frame| frame.cells());
        let aimed = scene.destinations.iter().filter_map(|place| scene.mover(place.subject?));
        let mut footprints: Vec<Footprints<'_>> = Vec::new();
        for mover in aimed.chain(scene.lead()) {
            if footprints.iter().all(|known| known.mover.subject != mover.subject) {
                model.meter().reserve(2 * cells)?;
                let (stood, covered) = (vec![false; cells], vec![false; cells]);
                footprints.push(Footprints { mover, stood, covered, crossed: Vec::new() });
            }
        }
        let blocks = vec![Some(IndexMap::new()); model.program().moves.len()];
        let unmet = Some(conjuncts(goal)).filter(|parts| parts.len() > 1).unwrap_or_default();
        let mut survey = Self { states: 0, footprints, blocks, unmet, written: IntervalSet::default() };
        let mut written = BTreeSet::new();
        let mut evaluator = model.evaluator();
        evaluator.traced = true;
        model.visit_states(goal, |state| {
            survey.states += 1;
            for footprints in &mut survey.footprints {
                footprints.add(scene, state);
            }
            written.extend(state.tiles.iter().map(|(_, tile)| *tile));
            if survey.states <= STATES_EVALUATED {
                survey.evaluate(scene, &mut evaluator, state)?;
            }
            Ok(())
        })?;
        if survey.states > STATES_EVALUATED {
            survey.blocks.fill(None);
            survey.unmet.clear();
        }
        Ok(Self { written: written.into_iter().collect(), ..survey })
    }

    fn evaluate(&mut self, scene: &Scene<'_>, evaluator: &mut Evaluator<'_>, state: &State) -> Result<()> {
        evaluator.state.clone_from(state);
        evaluator.reset_rounds();
        // A later part may have no value where an earlier one is false. Nothing is then claimed of it.
        self.unmet.retain(|part| matches!(evaluator.condition(part), Ok(false)));
        if self.blocks.iter().all(Option::is_none) && scene.destinations.is_empty() {
            return Ok(());
        }
        evaluator.attempts(state, &mut |attempt| {
            let blocks = &mut self.blocks[attempt.move_index];
            match attempt.outcome {
                Err(blocked) => {
                    if let Some(all) = blocks.as_mut().filter(|all| all.len() < BLOCKS_KEPT) {
                        all.entry(blocked).or_insert_with(|| state.clone());
                    }
                }
                Ok(moved) => {
                    *blocks = None;
                    for own in &mut self.footprints {
                        own.cross(scene, moved.trail, attempt.move_index);
                    }
                }
            }
            ControlFlow::Continue(())
        })
    }
}

impl Footprints<'_> {
    fn add(&mut self, scene: &Scene<'_>, state: &State) {
        for token in self.mover.tokens.clone() {
            if let Some(cell) = scene.position(state, token) {
                self.stood[cell] = true;
            }
            for cell in scene.covered(state, token) {
                self.covered[cell] = true;
            }
        }
    }

    fn cross(&mut self, scene: &Scene<'_>, trail: &[(u32, u32)], move_index: usize) {
        for (piece, cell) in trail.iter().map(|(piece, cell)| (*piece as usize, *cell as usize)) {
            let mut own = scene.destinations.iter().filter(|place| place.subject == Some(self.mover.subject));
            if self.mover.tokens.contains(&piece)
                && own.any(|place| place.cells.binary_search(&cell).is_ok())
                && let Err(at) = self.crossed.binary_search(&(cell, move_index))
            {
                self.crossed.insert(at, (cell, move_index));
            }
        }
    }
}

fn conjuncts(goal: &Expr) -> Vec<&Expr> {
    let (mut waiting, mut parts) = (vec![goal], Vec::new());
    while let Some(part) = waiting.pop() {
        match &part.kind {
            ExprKind::And(first, second) => waiting.extend([&**second, first]),
            _ => parts.push(part),
        }
    }
    parts
}
