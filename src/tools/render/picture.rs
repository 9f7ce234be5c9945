//! Decides what each cell of a text drawing shows, and how much of the board fits.

use foldhash::HashMap;

use super::grid::{Face, Grid, Spacing};
use super::scene::{Ground, Tile};
use super::trail::{HEADINGS, Trail};
use super::window::Window;
use super::{Ink, Line, Look, Scene, flow};
use crate::language::eval::State;

/// A taller board has its arrows in its cells rather than between them.
const ROOMY_ROWS: usize = 20;

/// Gives some cells a mark.
pub(crate) type Shading<'a> = &'a dyn Fn(usize) -> Option<(char, Ink)>;

pub(crate) struct Picture<'a> {
    pub scene: &'a Scene<'a>,
    pub state: &'a State,
    pub trail: Option<&'a Trail>,
    pub shading: Option<Shading<'a>>,
    /// A token that stands out.
    pub chosen: Option<usize>,
    /// The cells to keep in view, the most important first. By default, the trail or the pieces.
    pub focus: Vec<usize>,
    /// Whether to keep arrows in the cells even where there is room between them.
    pub compact: bool,
}

/// What stands on each cell: a token, or else a var's mark.
struct Occupants {
    tokens: HashMap<usize, usize>,
    sets: HashMap<usize, usize>,
}

impl<'a> Picture<'a> {
    pub fn new(scene: &'a Scene<'a>, state: &'a State) -> Self {
        Self { scene, state, trail: None, shading: None, chosen: None, focus: Vec::new(), compact: false }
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
        let Some(ground) = &self.scene.ground else { return Vec::new() };
        let (frame, occupants, focus) = (ground.board.frame, self.occupants(), self.focus());
        let grid = |spacing: Spacing, window: Window| {
            let faces = window.cells().map(|cell| self.face(ground, &occupants, cell, spacing)).collect();
            Grid { board: ground.board, trail: self.trail, window, faces, spacing }
        };
        let fitted = |spacing: Spacing| {
            let rows = if spacing == Spacing::Compact { look.height } else { look.height.saturating_sub(1) / 2 };
            let widest = grid(spacing, Window::around(frame, &focus, rows, look.width / 2));
            match widest.columns_within(look.width) {
                cols if cols < widest.window.cols.len() => grid(spacing, Window::around(frame, &focus, rows, cols)),
                _ => widest,
            }
        };
        let fenced = !ground.board.fences.is_empty();
        let roomy = fenced
            || (self.trail.is_some_and(|trail| !trail.exits.is_empty()) && !self.compact && frame.rows <= ROOMY_ROWS);
        let grid = roomy.then(|| fitted(Spacing::Roomy)).filter(|grid| grid.window.is_whole());
        let grid = grid.unwrap_or_else(|| fitted(if fenced { Spacing::Narrow } else { Spacing::Compact }));
        let mut lines = grid.lines();
        lines.extend(grid.window.note().map(|note| Line::new(format!("({note})"), Ink::Faint)));
        lines
    }

    fn focus(&self) -> Vec<usize> {
        let trail = self.trail.iter().flat_map(|trail| trail.focus.iter().copied());
        let mut focus: Vec<usize> = self.focus.iter().copied().chain(trail).collect();
        if focus.is_empty() {
            let tokens = self.chosen.into_iter().chain(self.scene.lead().map_or(0..0, |lead| lead.tokens.clone()));
            focus.extend(tokens.filter_map(|token| self.scene.position(self.state, token)).take(1));
        }
        focus
    }

    fn occupants(&self) -> Occupants {
        let (scene, state) = (self.scene, self.state);
        // Whatever was declared first ends up on top.
        let tokens = (0..scene.tokens.len()).rev();
        let sets = scene.cell_sets.iter().enumerate().rev();
        Occupants {
            tokens: tokens.flat_map(|token| scene.covered(state, token).map(move |cell| (cell, token))).collect(),
            sets: sets.flat_map(|(set, (var, _))| scene.members(state, *var).map(move |cell| (cell, set))).collect(),
        }
    }

    fn face(&self, ground: &Ground<'_>, occupants: &Occupants, cell: usize, spacing: Spacing) -> Face {
        let tile = self.scene.tile(ground, self.state, cell);
        let stop = self.trail.and_then(|trail| trail.stops.get(&cell)).map(|(number, hue)| (*number, Ink::Hue(*hue)));
        if let Some(index) = occupants.tokens.get(&cell) {
            let token = &self.scene.tokens[*index];
            let (ink, suffix) = if self.chosen == Some(*index) {
                (Ink::Chosen(token.hue), Line::new("<", Ink::Strong))
            } else {
                (if tile.goal { Ink::Goal } else { Ink::Hue(token.hue) }, Line::default())
            };
            let shade = self.shading.and_then(|shading| shading(cell)).filter(|shade| shade.1 == Ink::Bad);
            let suffix = shade.map_or(suffix, |(mark, ink)| Line::new(mark.to_string(), ink));
            return Face { body: Line::new(&token.glyph, ink), suffix };
        }
        let ink = match tile {
            Tile { wall: true, .. } => Ink::Wall,
            Tile { goal: true, .. } => Ink::Goal,
            Tile { floor: true, .. } => Ink::Faint,
            Tile { .. } => Ink::Plain,
        };
        let (mark, mark_ink) = match (stop, self.mark(occupants, cell, tile.floor, spacing)) {
            (Some((number, ink)), _) if tile.floor && !ground.has_digits => (number.to_string(), ink),
            (Some((number, ink)), _) => (superscript(number), ink),
            (None, Some((mark, ink))) => (mark.to_string(), ink),
            (None, None) => return Face { body: Line::new(tile.text, ink), suffix: Line::default() },
        };
        if tile.floor && (stop.is_none() || !ground.has_digits) {
            Face { body: Line::new(mark, mark_ink), suffix: Line::default() }
        } else {
            Face { body: Line::new(tile.text, ink), suffix: Line::new(mark, mark_ink) }
        }
    }

    /// It takes the place of the floor, and stands beside any other tile.
    fn mark(&self, occupants: &Occupants, cell: usize, floor: bool, spacing: Spacing) -> Option<(char, Ink)> {
        let arrow = || {
            let exits = self.trail.filter(|_| spacing == Spacing::Compact)?.exits.get(&cell)?;
            let last = usize::from(exits.last);
            Some((HEADINGS[last].1, Ink::Hue(exits.hues[last]?.into())))
        };
        let origin = || self.trail.filter(|_| floor)?.origins.get(&cell).map(|hue| ('○', Ink::Hue(*hue)));
        let set =
            || occupants.sets.get(&cell).map(|set| (self.scene.cell_sets[*set].1, Ink::Hue(self.scene.set_hue(*set))));
        self.shading.and_then(|shading| shading(cell)).or_else(arrow).or_else(origin).or_else(set)
    }
}

fn superscript(number: usize) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    number.to_string().bytes().map(|digit| DIGITS[usize::from(digit - b'0')]).collect()
}
