//! Draws a board as lines of text, and decides how much of it fits.

mod face;
mod gaps;
mod grid;
mod honeycomb;

use std::ops::Range;

use face::{Face, Faces};
use grid::Grid;
use honeycomb::Honeycomb;

use super::snapshot::Snapshot;
use super::window::{Window, span};
use super::{Ink, Line, Look, Picture};

/// A taller board has its arrows in its cells rather than between them.
const ROOMY_ROWS: usize = 20;
/// Between two floors.
const GUTTER: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spacing {
    /// A line for each row, and nothing drawn between cells.
    Compact,
    /// A line between rows, and a column between cells.
    Narrow,
    /// The same, with a space on each side of that column.
    Roomy,
}

#[derive(Default)]
pub(crate) struct PlacedBoard {
    pub lines: Vec<Line>,
    /// A line, some of its columns, and the cell that is drawn there.
    places: Vec<(usize, Range<usize>, usize)>,
}

impl PlacedBoard {
    /// Both count from 0.
    pub fn cell_at(&self, line: usize, column: usize) -> Option<usize> {
        self.places.iter().find(|place| place.0 == line && place.1.contains(&column)).map(|place| place.2)
    }

    fn width(&self) -> usize {
        self.lines.iter().map(Line::width).max().unwrap_or(0)
    }

    /// Puts `part` to the right of whatever these lines hold.
    fn paste(&mut self, part: Self, (top, left): (usize, usize)) {
        self.lines.resize(self.lines.len().max(top + part.lines.len()), Line::default());
        for (line, addition) in self.lines[top..].iter_mut().zip(part.lines) {
            *line = std::mem::take(line).padded(left).then(addition);
        }
        let moved = |(line, columns, cell): (usize, Range<usize>, usize)| {
            (top + line, left + columns.start..left + columns.end, cell)
        };
        self.places.extend(part.places.into_iter().map(moved));
    }
}

/// Some cells, ready to be laid out.
struct Sheet<'a> {
    faces: &'a Faces<'a>,
    window: Window,
    /// For each cell of the window.
    cells: Vec<Face>,
    spacing: Spacing,
}

impl<'a> Sheet<'a> {
    fn new(faces: &'a Faces<'a>, window: Window, spacing: Spacing) -> Self {
        Self { faces, cells: window.cells().map(|cell| faces.face(cell, spacing)).collect(), window, spacing }
    }

    /// The columns that a cell takes up to the end of its body, and after that.
    fn widths(&self) -> (usize, usize) {
        let widest = |part: fn(&Face) -> &Line| self.cells.iter().map(|face| part(face).width()).max().unwrap_or(0);
        let (body, suffix) = (widest(|face| &face.body).max(1), widest(|face| &face.suffix));
        let suffixed = self.cells.iter().filter(|face| face.suffix.width() > 0).count();
        // A shading's mark beside a tile would run into the same mark on the floor next to it.
        let runs_on = |pair: &[Face]| pair[0].suffix.width() > 0 && pair[0].suffix.text() == pair[1].body.text();
        let crowded = suffixed * 4 > self.cells.len()
            || (self.faces.picture.shading.is_some() && self.cells.windows(2).any(runs_on));
        match self.spacing {
            Spacing::Compact if crowded => (body, suffix + 1),
            Spacing::Compact => (body, suffix.max(1)),
            Spacing::Narrow => (body, suffix),
            Spacing::Roomy => (body + 1, suffix.max(1)),
        }
    }

    fn is_honeycomb(&self) -> bool {
        self.faces.snapshot.layout.hexagon_parity.is_some()
    }

    fn columns_within(&self, width: usize) -> usize {
        let widths = self.widths();
        if self.is_honeycomb() {
            Honeycomb::new(self, widths).columns_within(width)
        } else {
            Grid::new(self, widths).columns_within(width)
        }
    }

    fn lay_out(&self, widths: (usize, usize)) -> PlacedBoard {
        if self.is_honeycomb() { Honeycomb::new(self, widths).lay_out() } else { Grid::new(self, widths).lay_out() }
    }
}

pub(super) fn place(picture: &Picture<'_>, snapshot: &Snapshot<'_>, look: Look) -> PlacedBoard {
    let (faces, layout) = (Faces::new(picture, snapshot), snapshot.layout);
    let has_hexagons = layout.hexagon_parity.is_some();
    let fenced = !snapshot.ground.board.fences.is_empty() && !has_hexagons;
    let has_arrows = picture.trail.is_some_and(|trail| !trail.exits.is_empty());
    let roomy = fenced || ((has_arrows || has_hexagons) && !picture.compact && layout.floor_height <= ROOMY_ROWS);
    let fit = |spacing: Spacing| fitted(&faces, &picture.cells_in_focus(), spacing, look);
    let whole = roomy.then(|| fit(Spacing::Roomy)).filter(|(_, window)| window.is_whole());
    let (mut board, window) = whole.unwrap_or_else(|| fit(if fenced { Spacing::Narrow } else { Spacing::Compact }));
    let notes = window.note().into_iter().chain(snapshot.notes());
    board.lines.extend(notes.map(|note| Line::new(format!("({note})"), Ink::Faint)));
    board
}

/// As many floors as fit, around the first of `focus`, and the part of the board that they hold.
fn fitted(faces: &Faces<'_>, focus: &[usize], spacing: Spacing, look: Look) -> (PlacedBoard, Window) {
    let layout = faces.snapshot.layout;
    let height = look.height.saturating_sub(usize::from(layout.has_floors()));
    let most_rows = if spacing == Spacing::Compact { height } else { height.saturating_sub(1) / 2 };
    let sheet = |floor: usize, cols: usize| {
        Sheet::new(faces, Window::within(layout.frame, layout.rows_of(floor), focus, most_rows, cols), spacing)
    };
    let main_floor = focus.first().map_or(0, |cell| layout.floor_of(*cell));
    let mut main = sheet(main_floor, if layout.hexagon_parity.is_some() { look.width } else { look.width / 2 });
    if main.columns_within(look.width) < main.window.cols.len() {
        main = sheet(main_floor, main.columns_within(look.width));
    }
    let alone = main.lay_out(main.widths());
    if !layout.has_floors() {
        return (alone, main.window);
    }
    let is_whole = main.window.len() == layout.rows_of(main_floor).len() * layout.frame.cols;
    let across =
        |width: usize| ((look.width + GUTTER) / (width.max(floor_title(layout.floors()).width()) + GUTTER)).max(1);
    let room = if is_whole { across(alone.width()) * ((look.height + 1) / (alone.lines.len() + 2)).max(1) } else { 1 };
    let floors = span([main_floor].into_iter(), layout.floors(), room);
    let sheets: Vec<Sheet<'_>> = floors.clone().map(|floor| sheet(floor, main.window.cols.len())).collect();
    let widths = sheets.iter().map(Sheet::widths).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    let parts: Vec<PlacedBoard> = sheets.iter().map(|sheet| sheet.lay_out(widths)).collect();
    let width = parts.iter().map(PlacedBoard::width).max().unwrap_or(0).max(floor_title(floors.end).width());
    let (mut board, mut top) = (PlacedBoard::default(), 0);
    for (position, (floor, part)) in floors.zip(parts).enumerate() {
        if position > 0 && position % across(width) == 0 {
            top = board.lines.len() + 1;
        }
        let left = position % across(width) * (width + GUTTER);
        board.paste(PlacedBoard { lines: vec![floor_title(floor)], places: Vec::new() }, (top, left));
        board.paste(part, (top + 1, left));
    }
    let rows = sheets[0].window.rows.start..sheets[sheets.len() - 1].window.rows.end;
    (board, Window { rows, ..main.window })
}

pub(super) fn floor_title(floor: usize) -> Line {
    Line::new(format!("floor {}", floor + 1), Ink::Faint)
}
