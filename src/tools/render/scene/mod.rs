//! What all drawings of one puzzle share: who stands on the board, and what its tiles mean.

mod cast;
mod facing;
mod ground;
mod layout;
mod legend;
mod markers;
mod mentions;
mod pickups;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

pub(super) use cast::End;
pub(crate) use cast::{Crowd, Figure, Mover};
use foldhash::HashMap;
pub(crate) use ground::Ground;
pub(super) use ground::{Terrain, Tile};
pub(super) use layout::{HEADINGS, Heading, Layout, heading_of};
use legend::Swatches;
pub(super) use legend::{COLLECTED, ORIGIN, TARGET};
use markers::Markers;
use pickups::{Pickup, pickups};

use super::Line;
use super::destination::{Destination, Subject, destinations};
use crate::diagnostic::{Problem, Result};
use crate::engine::Model;
use crate::language::board::{Frame, Side};
use crate::language::check::Access;
use crate::language::eval::{ABSENT, Overlay, Paint, State, Value};

pub(crate) struct Scene<'a> {
    pub model: Model<'a>,
    pub ground: Option<Ground<'a>>,
    /// The pieces, numbered as in a state, and then the vars that hold a cell.
    pub tokens: Vec<Figure>,
    pub movers: Vec<Mover>,
    pub crowds: Vec<Crowd>,
    pub destinations: Vec<Destination>,
    pub(super) pickups: HashMap<usize, Pickup>,
    markers: Markers,
    swatches: Mutex<Swatches>,
    /// Worked out when it is first needed, since that runs the `draw` blocks.
    layout: OnceLock<Layout>,
    /// The same.
    legend: OnceLock<Vec<Line>>,
    /// A limit that a `draw` block has met. It is not run again.
    draw_limit: OnceLock<Problem>,
}

impl<'a> Scene<'a> {
    pub fn new(model: Model<'a>) -> Result<Self> {
        let instance = model.instance();
        let board = instance.program.board.as_ref().map(|_| instance.board()).transpose()?;
        let mut scene = Self {
            model,
            ground: None,
            tokens: Vec::new(),
            movers: Vec::new(),
            crowds: Vec::new(),
            destinations: Vec::new(),
            pickups: HashMap::default(),
            markers: Markers::new(board),
            swatches: Mutex::default(),
            layout: OnceLock::new(),
            legend: OnceLock::new(),
            draw_limit: OnceLock::new(),
        };
        let Some(board) = board else { return Ok(scene) };
        let start = scene.first_start();
        scene.destinations = destinations(instance, board);
        scene.add_pieces(board, &start);
        scene.add_vars();
        scene.assign_facings();
        scene.ground = Some(Ground::new(&scene, board, &start)?);
        scene.dress_crowds(&start);
        scene.pickups = scene.ground.as_ref().map(|ground| pickups(&scene, ground, &start)).unwrap_or_default();
        Ok(scene)
    }

    /// A state with nothing in it, if there is no start.
    pub fn first_start(&self) -> State {
        self.model.starts().next().map(|start| self.model.unpack(&start)).unwrap_or_default()
    }

    pub fn frame(&self) -> Option<Frame> {
        self.ground.as_ref().map(|ground| ground.board.frame)
    }

    /// As the `draw` blocks have it for the first start, so that the board keeps its form from state to state.
    pub(super) fn layout(&self) -> Option<Layout> {
        let ground = self.ground.as_ref()?;
        Some(*self.layout.get_or_init(|| {
            let (start, plain) = (self.first_start(), Layout::plain(ground.board.frame));
            let overlay = self.overlay(&start);
            let is_used = |cell: &usize| ground.tile(self, &start, *cell).terrain != Terrain::Void;
            let first = || self.occupied(&start).chain((0..plain.frame.cells()).filter(is_used)).next();
            Layout {
                hexagon_parity: overlay.hexagons.then(|| plain.parity(first().unwrap_or(0))),
                floor_height: overlay.floor_height.unwrap_or(usize::MAX).min(plain.floor_height),
                ..plain
            }
        }))
    }

    /// The cell that is drawn on that side of `cell`, for a cursor.
    pub fn neighbour(&self, cell: usize, side: Side) -> Option<usize> {
        self.layout()?.neighbour(cell, side)
    }

    pub fn overlay(&self, state: &State) -> Overlay {
        if let Some(limit) = self.draw_limit.get() {
            return Overlay { failure: Some(limit.clone()), ..Overlay::default() };
        }
        if self.model.program().draw.is_empty() || self.model.starts().len() == 0 {
            return Overlay::default();
        }
        let overlay = self.model.overlay(state);
        if let Some(limit) = overlay.failure.as_ref().filter(|own| own.code.is_exhaustion()) {
            self.draw_limit.get_or_init(|| limit.clone());
        }
        overlay
    }

    /// The first error of the `draw` blocks in a state.
    pub fn draw_failure(&self, state: &State) -> Option<Problem> {
        self.overlay(state).failure
    }

    /// A token's first cell, if it is on the board.
    pub fn position(&self, state: &State, token: usize) -> Option<usize> {
        match self.tokens[token].var {
            Some(var) => self.index_of(state.vars.get(var)?),
            None => state.pieces.get(token).filter(|cell| **cell != ABSENT).map(|cell| *cell as usize),
        }
    }

    fn index_of(&self, cell: &Value) -> Option<usize> {
        self.model.instance().board().ok()?.frame.index(cell.point().ok()?)
    }

    pub fn covered(&self, state: &State, token: usize) -> impl Iterator<Item = usize> {
        let frame = self.model.instance().board().ok().map(|board| board.frame);
        frame.zip(self.position(state, token)).into_iter().flat_map(move |(frame, first)| {
            self.tokens[token].shape.iter().filter_map(move |offset| frame.shifted(frame.point(first), *offset))
        })
    }

    /// The cells that the var of a crowd holds.
    pub fn members(&self, state: &State, var: usize) -> impl Iterator<Item = usize> {
        state.vars.get(var).into_iter().flat_map(Value::items).filter_map(|cell| self.index_of(&cell))
    }

    /// The head of the crowd that a var holds, if it is a snake or the like.
    pub fn head(&self, state: &State, var: usize) -> Option<usize> {
        match self.crowds.iter().find(|crowd| crowd.var == var)?.head? {
            End::First => self.members(state, var).next(),
            End::Last => self.members(state, var).last(),
        }
    }

    /// The cells of all tokens and crowds.
    fn occupied(&self, state: &State) -> impl Iterator<Item = usize> {
        let covered = (0..self.tokens.len()).flat_map(|token| self.covered(state, token));
        covered.chain(self.crowds.iter().flat_map(|crowd| self.members(state, crowd.var)))
    }

    /// The first mover that any move can move.
    pub fn lead(&self) -> Option<&Mover> {
        self.movers.iter().find(|mover| self.tokens[mover.tokens.clone()].iter().any(|token| token.travels))
    }

    pub fn mover(&self, subject: Subject) -> Option<&Mover> {
        self.movers.iter().find(|mover| mover.subject == subject)
    }

    fn is_goal_tile(&self, tile: i64) -> bool {
        self.destinations.iter().flat_map(|place| &place.tiles).any(|tiles| tiles.contains(tile))
    }

    /// Whether the board shows any of the state. If not, it only holds the puzzle's data.
    pub fn is_on_board(&self) -> bool {
        !self.tokens.is_empty() || self.changes_under_tokens()
    }

    /// Whether a drawing of the first piece's way would leave out some of what changes on the board.
    pub fn is_busy(&self) -> bool {
        let travellers: usize = self.tokens.iter().filter(|token| token.travels).map(|token| token.shape.len()).sum();
        travellers != 1 || self.changes_under_tokens()
    }

    fn changes_under_tokens(&self) -> bool {
        let program = self.model.program();
        let reads = Access::of(program.draw.iter().flatten()).reads;
        let draws_state = !reads.vars.is_empty() || !reads.budgets.is_empty();
        !self.crowds.is_empty() || !self.pickups.is_empty() || program.effects.writes_board || draws_state
    }

    /// `mark`, or one like it if the board has such a tile.
    pub fn marker(&self, mark: char) -> char {
        self.markers.for_mark(mark)
    }

    /// The form that a token's own glyph takes on a goal cell.
    pub(super) fn placed_glyph(&self, glyph: &str) -> Option<char> {
        self.markers.placed(glyph)
    }

    /// For the head of a band.
    pub(super) fn head_glyph(&self) -> char {
        let band = self.crowds.iter().find(|crowd| crowd.head.is_some());
        self.markers.figure(band.map_or(self.movers.len() + self.crowds.len(), |crowd| crowd.hue))
    }

    /// What stands for a colour where there is none.
    pub(super) fn swatch_letter(&self, paint: &Paint) -> char {
        self.swatches().letter(paint, &self.markers)
    }

    fn swatches(&self) -> MutexGuard<'_, Swatches> {
        self.swatches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `(row, col)`.
    pub fn cell_name(&self, cell: usize) -> String {
        self.frame().map_or(String::new(), |frame| Value::Cell(frame.point(cell)).quoted())
    }
}
