//! Where the cells of a window lie on the page.

use std::ops::Range;

use super::markup::{CELL, Pixel};
use crate::tools::render::scene::{HEADINGS, Heading, Layout};
use crate::tools::render::window::Window;

/// From one row of hexagons to the next, and from a hexagon's middle to its top.
const HEXAGON_ROW: f64 = 35.0;
const HEXAGON_TOP: f64 = 23.0;
const FLOOR_GAP: f64 = 24.0;
const FLOOR_TITLE: f64 = 24.0;
/// Floors that would be wider than this go on below.
const WIDEST_SHELF: f64 = 30.0 * CELL;

#[derive(Clone)]
pub(super) struct Geometry {
    pub layout: Layout,
    pub window: Window,
    floors: Range<usize>,
}

impl Geometry {
    pub fn new(layout: Layout, window: Window) -> Self {
        let floors = window.rows.start / layout.floor_height..(window.rows.end - 1) / layout.floor_height + 1;
        Self { layout, window, floors }
    }

    fn has_hexagons(&self) -> bool {
        self.layout.hexagon_parity.is_some()
    }

    pub fn shows(&self, cell: usize) -> bool {
        self.window.contains(cell) && self.layout.is_drawn(cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.window.cells().filter(|cell| self.layout.is_drawn(*cell))
    }

    /// Of so many rows and columns.
    pub fn stride(&self, rows: f64, cols: f64) -> Pixel {
        if self.has_hexagons() { (cols * CELL / 2.0, rows * HEXAGON_ROW) } else { (cols * CELL, rows * CELL) }
    }

    /// To the neighbour that lies that way.
    pub fn toward(&self, heading: Heading) -> Pixel {
        let step = self.layout.step(heading).unwrap_or(HEADINGS[heading].0);
        self.stride(step.row as f64, step.col as f64)
    }

    fn half_cell(&self) -> Pixel {
        (CELL / 2.0, if self.has_hexagons() { HEXAGON_TOP } else { CELL / 2.0 })
    }

    /// With its title.
    fn floor_size(&self) -> Pixel {
        let rows = self.layout.floor_height.min(self.window.rows.len());
        let ((width, height), half) =
            (self.stride(rows as f64 - 1.0, self.window.cols.len() as f64 - 1.0), self.half_cell());
        (width + 2.0 * half.0, height + 2.0 * half.1 + self.title_height())
    }

    fn title_height(&self) -> f64 {
        if self.layout.has_floors() { FLOOR_TITLE } else { 0.0 }
    }

    fn floor_pitch(&self) -> Pixel {
        let (width, height) = self.floor_size();
        (width.max(2.0 * CELL) + FLOOR_GAP, height + FLOOR_GAP / 2.0)
    }

    fn floors_across(&self) -> usize {
        ((WIDEST_SHELF / self.floor_pitch().0) as usize).clamp(1, self.floors.len())
    }

    fn floor_corner(&self, floor: usize) -> Pixel {
        let (position, across, pitch) =
            (floor.saturating_sub(self.floors.start), self.floors_across(), self.floor_pitch());
        ((position % across) as f64 * pitch.0, (position / across) as f64 * pitch.1)
    }

    /// Each floor that has a title, and where that starts.
    pub fn floor_titles(&self) -> impl Iterator<Item = (usize, Pixel)> {
        self.floors.clone().filter(|_| self.layout.has_floors()).map(|floor| (floor, self.floor_corner(floor)))
    }

    pub fn size(&self) -> Pixel {
        let (width, height) = self.floor_size();
        let width = if self.layout.has_floors() { width.max(2.0 * CELL) } else { width };
        (
            self.floor_corner(self.floors.start + self.floors_across() - 1).0 + width,
            self.floor_corner(self.floors.end - 1).1 + height,
        )
    }

    pub fn centre(&self, cell: usize) -> Pixel {
        let (cols, floor) = (self.layout.frame.cols, self.layout.floor_of(cell));
        let first_row = self.layout.rows_of(floor).start.max(self.window.rows.start);
        let (x, y) =
            self.stride((cell / cols) as f64 - first_row as f64, (cell % cols) as f64 - self.window.cols.start as f64);
        let (corner, half) = (self.floor_corner(floor), self.half_cell());
        (corner.0 + half.0 + x, corner.1 + self.title_height() + half.1 + y)
    }

    pub fn outline(&self, cell: usize) -> String {
        if !self.has_hexagons() {
            return self.run_outline(cell, cell);
        }
        let ((x, y), half) = (self.centre(cell), CELL / 2.0);
        let (side, slope) = (2.0 * (HEXAGON_ROW - HEXAGON_TOP), 2.0 * HEXAGON_TOP - HEXAGON_ROW);
        format!("M{x} {}l{half} {slope}v{side}l-{half} {slope}l-{half} -{slope}v-{side}z", y - HEXAGON_TOP)
    }

    /// A rectangle over some cells of one row.
    pub fn run_outline(&self, first: usize, last: usize) -> String {
        let ((x, y), height) = (self.centre(first), self.stride(1.0, 0.0).1);
        let length = self.centre(last).0 - x + CELL;
        format!("M{} {}h{length}v{height}h-{length}z", x - CELL / 2.0, y - height / 2.0)
    }

    /// The straight parts of a step to a neighbour. Round the edge of a board that wraps, it is half a cell out and half a
    /// cell in. `None` for any other hop.
    pub fn step_parts(&self, from: usize, to: usize) -> Option<Vec<(Pixel, Pixel)>> {
        let (start, end, (dx, dy)) = (self.centre(from), self.centre(to), self.toward(self.layout.heading(from, to)?));
        if (start.0 + dx, start.1 + dy) == end {
            return Some(vec![(start, end)]);
        }
        Some(vec![(start, (start.0 + dx / 2.0, start.1 + dy / 2.0)), ((end.0 - dx / 2.0, end.1 - dy / 2.0), end)])
    }

    /// How much larger than usual a mark must be to be seen once the board is scaled down.
    pub fn boldness(&self) -> f64 {
        let (width, height) = self.size();
        (width.max(height) / CELL / 60.0).max(1.0)
    }
}
