//! A state to draw, with what is to be shown on top of it.

use super::snapshot::Snapshot;
use super::text::{PlacedBoard, place};
use super::trail::Trail;
use super::{Ink, Line, Look, Scene, flow};
use crate::language::eval::State;

/// Gives some cells a mark. `Scene::key` says what it means.
pub(crate) type Shading<'a> = &'a dyn Fn(usize) -> Option<(char, Ink)>;

pub(crate) struct Picture<'a> {
    pub scene: &'a Scene<'a>,
    pub state: &'a State,
    pub trail: Option<&'a Trail>,
    pub shading: Option<Shading<'a>>,
    /// A token that stands out.
    pub chosen: Option<usize>,
    /// A cell that stands out.
    pub cursor: Option<usize>,
    /// The cells to keep in view, the most important first. By default, the cursor, the trail or the pieces.
    pub focus: Vec<usize>,
    /// In text, whether to keep arrows in the cells even where there is room between them.
    pub compact: bool,
    /// In SVG, whether each cell has a shape that gives its number as `data-cell`.
    pub pickable: bool,
}

impl<'a> Picture<'a> {
    pub fn new(scene: &'a Scene<'a>, state: &'a State) -> Self {
        Self {
            scene,
            state,
            trail: None,
            shading: None,
            chosen: None,
            cursor: None,
            focus: Vec::new(),
            compact: false,
            pickable: false,
        }
    }

    /// The board, and below it the rest of the state.
    pub fn with_readings(&self, look: Look) -> Vec<Line> {
        let mut lines = self.board(look);
        let width = lines.iter().map(Line::width).max().map_or(look.width, |width| width.max(30));
        lines.extend(flow(self.scene.readings(self.state).into_iter().map(Line::plain), "  ", width));
        lines
    }

    /// Nothing, if there is no board.
    pub fn board(&self, look: Look) -> Vec<Line> {
        self.placed(look).lines
    }

    /// The same, with where each cell is.
    pub fn placed(&self, look: Look) -> PlacedBoard {
        Snapshot::new(self.scene, self.state).map(|snapshot| place(self, &snapshot, look)).unwrap_or_default()
    }

    pub(super) fn cells_in_focus(&self) -> Vec<usize> {
        let trail = self.trail.iter().flat_map(|trail| trail.focus.iter().copied());
        let mut focus: Vec<usize> = self.focus.iter().copied().chain(self.cursor).chain(trail).collect();
        if focus.is_empty() {
            let tokens = self.chosen.into_iter().chain(self.scene.lead().map_or(0..0, |lead| lead.tokens.clone()));
            let crowds = self.scene.crowds.iter().flat_map(|crowd| self.scene.members(self.state, crowd.var));
            focus.extend(tokens.filter_map(|token| self.scene.position(self.state, token)).chain(crowds).take(1));
        }
        focus
    }

    pub(super) fn shade(&self, cell: usize) -> Option<(char, Ink)> {
        let (mark, ink) = self.shading?(cell)?;
        Some((self.scene.marker(mark), ink))
    }
}
