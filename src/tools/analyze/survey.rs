//! Looks at every state of a puzzle with no solution, and notes what never happens.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use foldhash::HashSet;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::gates::Site;
use super::progress::Progress;
use crate::diagnostic::{Problem, Result};
use crate::engine::PieceStep;
use crate::language::check::Expr;
use crate::language::eval::{ABSENT, Blocked, Evaluator, State};
use crate::tools::render::{Mover, Scene, Subject};

/// The evaluator is slow beside a search. Past this many states, or loop rounds of the goal, it stops, and then proves
/// no "never".
const STATES_EVALUATED: u64 = 500_000;
const ROUNDS_EVALUATED: u64 = 50_000_000;
/// Scoring an `all` takes every element, where a search stops at the first that is false.
const ROUNDS_A_STATE: u64 = 2_000_000;
const BLOCKS_KEPT: usize = 4;

/// Where one mover has been.
pub(super) struct Footprints<'a> {
    pub mover: &'a Mover,
    is_group: bool,
    /// Whether two of its pieces have rested on one cell.
    pub has_overlapped: bool,
    /// For each cell, whether a piece's first cell has rested there, and whether any of its cells has.
    pub stood: Vec<bool>,
    pub covered: Vec<bool>,
    /// The cells of its destinations that it was on during a move, each with that move. Ascending.
    pub crossed: Vec<(usize, usize)>,
}

pub(super) struct Survey<'a> {
    pub states: u64,
    /// What ended it before it had met every state.
    pub cut_short: Option<Problem>,
    /// How many of the states the evaluator has looked at, for `blocks`, `steps` and `progress`.
    pub evaluated: u64,
    pub footprints: Vec<Footprints<'a>>,
    /// For each move, `None` if it is ever available, and otherwise what stops it, each with a state in which it does.
    pub blocks: Vec<Option<IndexMap<Blocked, State>>>,
    /// What moves do to the pieces of groups that have a destination.
    pub steps: HashSet<PieceStep>,
    pub progress: Progress<'a>,
    /// Each cell and tile that moves have written.
    pub written: BTreeSet<(u32, i64)>,
    /// The pieces of `first` on whose cell every state has that piece or one like it.
    pub fixed: Vec<usize>,
    /// The first start.
    pub first: State,
    /// For each piece, those that it is interchangeable with, and itself.
    pub classes: Vec<Range<usize>>,
    rounds: u64,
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
                let is_group = matches!(mover.subject, Subject::Group(group) if !model.program().groups[group].single);
                footprints.push(Footprints {
                    mover,
                    is_group,
                    has_overlapped: false,
                    stood,
                    covered,
                    crossed: Vec::new(),
                });
            }
        }
        let first = scene.first_start();
        let mut survey = Self {
            states: 0,
            cut_short: None,
            evaluated: 0,
            footprints,
            blocks: vec![Some(IndexMap::new()); model.program().moves.len()],
            steps: HashSet::default(),
            progress: Progress::new(model.program(), goal),
            written: BTreeSet::new(),
            fixed: (0..first.pieces.len()).filter(|piece| first.pieces[*piece] != ABSENT).collect(),
            first,
            classes: model.schema().classes().into_iter().flat_map(|class| vec![class.clone(); class.len()]).collect(),
            rounds: 0,
        };
        let mut evaluator = model.evaluator();
        evaluator.traced = true;
        survey.cut_short = model.visit_states(goal, |state| survey.add(scene, &mut evaluator, state)).err();
        Ok(survey)
    }

    /// Whether the evaluator has looked at every state.
    pub fn is_thorough(&self) -> bool {
        self.cut_short.is_none() && self.evaluated == self.states
    }

    fn add(&mut self, scene: &Scene<'_>, evaluator: &mut Evaluator<'_>, state: &State) -> Result<()> {
        self.states += 1;
        for footprints in &mut self.footprints {
            footprints.add(scene, state);
        }
        self.written.extend(&state.tiles);
        self.fixed.retain(|piece| {
            let cell = self.first.pieces[*piece];
            state.pieces[*piece] == cell || state.pieces[self.classes[*piece].clone()].contains(&cell)
        });
        if self.evaluated >= STATES_EVALUATED || self.rounds >= ROUNDS_EVALUATED {
            return Ok(());
        }
        let before = evaluator.allow_rounds(ROUNDS_A_STATE);
        if !self.progress.add(evaluator, state)? {
            self.rounds = ROUNDS_EVALUATED;
            return Ok(());
        }
        self.evaluated += 1;
        self.rounds += evaluator.rounds() - before;
        if self.blocks.iter().all(Option::is_none) && scene.destinations.is_empty() {
            return Ok(());
        }
        self.try_moves(scene, evaluator, state)
    }

    fn try_moves(&mut self, scene: &Scene<'_>, evaluator: &mut Evaluator<'_>, state: &State) -> Result<()> {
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
                    let groups = self.footprints.iter().filter(|own| own.is_group).map(|own| own.mover.tokens.clone());
                    for piece in groups.flatten() {
                        let (from, to) = (state.pieces[piece], moved.state.pieces[piece]);
                        if from != to {
                            self.steps.insert(PieceStep { class: self.classes[piece].start, from, to });
                        }
                    }
                }
            }
            ControlFlow::Continue(())
        })
    }

    /// What `to` has, and neither `from` nor any state that was met: a mover on a cell, or else a written tile.
    pub fn new_site(&self, scene: &Scene<'_>, from: &State, to: &State) -> Option<Site> {
        // The lead comes last, unless it has a destination, and what it pushes is only kept back with it.
        for (mover, own) in self.footprints.iter().enumerate().rev() {
            let moved =
                own.mover.tokens.clone().filter(|token| scene.position(from, *token) != scene.position(to, *token));
            if let Some(cell) = moved.flat_map(|token| scene.covered(to, token)).find(|cell| !own.covered[*cell]) {
                return Some(Site { cell, mover: Some(mover) });
            }
        }
        let (cell, _) = to.tiles.iter().find(|tile| !self.written.contains(tile) && !from.tiles.contains(tile))?;
        Some(Site { cell: *cell as usize, mover: None })
    }
}

impl Footprints<'_> {
    fn add(&mut self, scene: &Scene<'_>, state: &State) {
        if self.is_group && !self.has_overlapped {
            let mut cells = SmallVec::<[u32; 16]>::from_slice(&state.pieces[self.mover.tokens.clone()]);
            cells.sort_unstable();
            self.has_overlapped = cells.windows(2).any(|pair| pair[0] == pair[1] && pair[0] != ABSENT);
        }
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
