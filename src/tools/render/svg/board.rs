//! The board in SVG: tiles, fences, what moves change on it, and pieces.

use std::collections::BTreeMap;

use super::markup::{CELL, hue_class, label};
use super::timeline::Timeline;
use crate::language::board::{Point, Side};
use crate::language::eval::State;
use crate::tools::render::scene::{Ground, Tile};
use crate::tools::render::window::Window;
use crate::tools::render::{Ink, Scene, Shading};

/// With more cells than these, tiles lose their text, and then are left out.
const CELLS_LETTERED: usize = 10_000;
const CELLS_PAINTED: usize = 300_000;
/// The written tiles and members of sets that are animated, over all states.
const MOST_CHANGES: usize = 500_000;

pub(super) struct Canvas<'a> {
    pub scene: &'a Scene<'a>,
    pub window: Window,
    pub markup: String,
    /// What is left out.
    pub notes: Vec<String>,
    /// The text of tiles, which waits to be drawn over the route.
    texts: String,
}

impl<'a> Canvas<'a> {
    pub fn new(scene: &'a Scene<'a>, window: Window) -> Self {
        Self { scene, notes: window.note().into_iter().collect(), window, markup: String::new(), texts: String::new() }
    }

    pub fn add(&mut self, markup: &str) {
        self.markup.push_str(markup);
        if !markup.is_empty() && !markup.ends_with('\n') {
            self.markup.push('\n');
        }
    }

    pub fn centre(&self, cell: usize) -> (f64, f64) {
        let (row, col) = (cell / self.window.frame.cols, cell % self.window.frame.cols);
        let along = |place: usize, first: usize| (place as f64 - first as f64 + 0.5) * CELL;
        (along(col, self.window.cols.start), along(row, self.window.rows.start))
    }

    fn corner(&self, cell: usize) -> (f64, f64) {
        let (x, y) = self.centre(cell);
        (x - CELL / 2.0, y - CELL / 2.0)
    }

    pub fn tiles(&mut self, state: &State, shading: Option<Shading<'_>>) {
        let Some(ground) = &self.scene.ground else { return };
        let (width, height) = (self.window.cols.len() as f64 * CELL, self.window.rows.len() as f64 * CELL);
        self.add(&format!(r#"<rect class="floor" width="{width}" height="{height}"/>"#));
        if self.window.len() > CELLS_PAINTED {
            return self.notes.push("cut to fit: the tiles are too small to draw".to_owned());
        }
        self.fills(ground, state, shading);
        if self.window.len() <= CELLS_LETTERED {
            let across = (1..self.window.rows.len()).map(|row| format!("M0 {}h{width}", row as f64 * CELL));
            let down = (1..self.window.cols.len()).map(|col| format!("M{} 0v{height}", col as f64 * CELL));
            self.add(&format!(r#"<path class="grid" d="{}"/>"#, across.chain(down).collect::<String>()));
            self.texts =
                self.window.cells().map(|cell| self.text(&self.scene.tile(ground, state, cell), cell)).collect();
        }
        // Written tiles must cover the text that they replace.
        if self.scene.model.program().effects.writes_board {
            self.lettering();
        }
        self.fences(ground);
    }

    /// One path for each class of cell, made of runs along the rows.
    fn fills(&mut self, ground: &Ground<'_>, state: &State, shading: Option<Shading<'_>>) {
        let class_of = |cell: usize| match shading.and_then(|shading| shading(cell)) {
            Some((_, Ink::Bad)) => "nearest",
            Some(_) => "reached",
            None => class(&self.scene.tile(ground, state, cell)),
        };
        let cells: Vec<(usize, &str)> = self.window.cells().map(|cell| (cell, class_of(cell))).collect();
        let mut paths = BTreeMap::<&str, String>::new();
        for row in cells.chunks(self.window.cols.len()) {
            for run in row.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 != "floor") {
                let (first, class) = run[0];
                let (x, y) = self.corner(first);
                let length = run.len() as f64 * CELL;
                *paths.entry(class).or_default() += &format!("M{x} {y}h{length}v{CELL}h-{length}z");
            }
        }
        for (class, path) in paths {
            self.add(&format!(r#"<path class="{class}" d="{path}"/>"#));
        }
    }

    fn fences(&mut self, ground: &Ground<'_>) {
        let mut path = String::new();
        for cell in self.window.cells() {
            let (x, y) = self.corner(cell);
            for side in Side::ALL.into_iter().filter(|side| ground.board.fences.get(cell, *side)) {
                let (x, y, way) = match side {
                    Side::Down => (x, y + CELL, 'h'),
                    Side::Left => (x, y, 'v'),
                    Side::Right => (x + CELL, y, 'v'),
                    Side::Up => (x, y, 'h'),
                };
                path += &format!("M{x} {y}{way}{CELL}");
            }
        }
        if !path.is_empty() {
            self.add(&format!(r#"<path class="fence" d="{path}"/>"#));
        }
    }

    pub fn lettering(&mut self) {
        let texts = std::mem::take(&mut self.texts);
        self.add(&texts);
    }

    /// One state, with nothing that moves.
    pub fn still(&mut self, state: &State, shading: Option<Shading<'_>>) {
        self.tiles(state, shading);
        self.lettering();
        self.changes(std::slice::from_ref(state), &Timeline::new(0));
        for token in (0..self.scene.tokens.len()).rev() {
            if let Some(cell) = self.scene.position(state, token).filter(|cell| self.window.contains(*cell)) {
                self.add(&self.figure(token, cell, ""));
            }
        }
    }

    fn text(&self, tile: &Tile, cell: usize) -> String {
        let is_blank =
            tile.wall || tile.text.trim().is_empty() || (tile.floor && !tile.text.contains(char::is_alphanumeric));
        if is_blank { String::new() } else { label(&tile.text, self.centre(cell), 18.0, "tile") }
    }

    fn square(&self, cell: usize, class: &str) -> String {
        let ((x, y), side) = (self.corner(cell), CELL - 6.0);
        format!(r#"<rect class="{class}" x="{}" y="{}" width="{side}" height="{side}" rx="4"/>"#, x + 3.0, y + 3.0)
    }

    /// The written tiles, and the cells of sets.
    pub fn changes(&mut self, states: &[State], timeline: &Timeline) {
        let (scene, Some(ground)) = (self.scene, &self.scene.ground) else { return };
        let size = |state: &State| {
            state.tiles.len() + scene.cell_sets.iter().map(|set| scene.members(state, set.0).count()).sum::<usize>()
        };
        let changes: usize = states.iter().map(size).sum();
        if self.window.len() > CELLS_PAINTED || changes > MOST_CHANGES {
            if changes > 0 {
                self.notes.push("cut to fit: written tiles and sets of cells are left out".to_owned());
            }
            return;
        }
        let written = timeline.show(|state| {
            let cells =
                states[state].tiles.iter().map(|tile| tile.0 as usize).filter(|cell| self.window.contains(*cell));
            let patch = |cell: usize| {
                let (tile, (x, y)) = (scene.tile(ground, &states[state], cell), self.corner(cell));
                let (x, y, side) = (x + 0.5, y + 0.5, CELL - 1.0);
                format!(
                    r#"<rect class="{}" x="{x}" y="{y}" width="{side}" height="{side}"/>{}"#,
                    class(&tile),
                    self.text(&tile, cell)
                )
            };
            cells.map(patch).collect()
        });
        self.add(&written);
        for (set, (var, _)) in scene.cell_sets.iter().enumerate() {
            let class = format!("member {}", hue_class(scene.set_hue(set)));
            let members = timeline.show(|state| {
                let cells = scene.members(&states[state], *var).filter(|cell| self.window.contains(*cell));
                cells.map(|cell| self.square(cell, &class)).collect()
            });
            self.add(&members);
        }
    }

    pub fn figure(&self, token: usize, cell: usize, animation: &str) -> String {
        let (token, (x, y)) = (&self.scene.tokens[token], self.centre(cell));
        let mut body = format!(r#"<circle class="solid" r="{}"/>"#, (13.0 * self.boldness().min(50.0)).round());
        if token.shape.len() > 1 || token.lettered || token.glyph == "■" {
            let has = |row: i64, col: i64| token.shape.binary_search(&Point::new(row, col)).is_ok();
            let half = if token.shape.len() > 1 || token.lettered { 13.0 } else { 10.0 };
            let block = |cell: &Point, rows: f64, cols: f64| {
                let (width, height) = (2.0 * half + cols * CELL, 2.0 * half + rows * CELL);
                format!(
                    "M{} {}h{width}v{height}h-{width}z",
                    cell.col as f64 * CELL - half,
                    cell.row as f64 * CELL - half
                )
            };
            let blocks =
                token.shape.iter().map(|cell| match (has(cell.row + 1, cell.col), has(cell.row, cell.col + 1)) {
                    (true, true) if has(cell.row + 1, cell.col + 1) => block(cell, 1.0, 1.0),
                    (below, beside) => block(cell, f64::from(below), 0.0) + &block(cell, 0.0, f64::from(beside)),
                });
            body = format!(r#"<path class="body" d="{}"/>"#, blocks.collect::<String>());
        }
        if token.lettered {
            body += &label(&token.glyph, (0.0, 0.0), 18.0, "name");
        }
        format!(r#"<g class="{}" transform="translate({x} {y})">{animation}{body}</g>"#, hue_class(token.hue))
    }

    /// How much larger than usual a mark must be to be seen once the board is scaled down.
    pub fn boldness(&self) -> f64 {
        (self.window.rows.len().max(self.window.cols.len()) as f64 / 60.0).max(1.0)
    }
}

fn class(tile: &Tile) -> &'static str {
    match tile {
        Tile { wall: true, .. } => "wall",
        Tile { goal: true, .. } => "goal",
        _ => "floor",
    }
}
