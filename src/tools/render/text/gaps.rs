//! What is drawn between two neighbours: the arrows of a trail, or else a band.

use super::Sheet;
use crate::language::board::Point;
use crate::tools::render::Ink;
use crate::tools::render::scene::{HEADINGS, heading_of};

/// A row and a column from 0, which may be just off the board.
pub(super) type Spot = (i64, i64);

impl Sheet<'_> {
    /// `second` is to the right of `first`, or in the row below.
    pub(super) fn between(&self, first: Spot, second: Spot) -> Option<(char, Ink)> {
        let step = Point::new(second.0 - first.0, second.1 - first.1);
        let (forward, back) = (heading_of(step)?, heading_of(Point::new(-step.row, -step.col))?);
        let (both_ways, band) = match (step.row, step.col.signum()) {
            (0, _) => ('↔', '━'),
            (_, 0) => ('↕', '┃'),
            (_, 1) => ('╲', '╲'),
            _ => ('╱', '╱'),
        };
        let wrap = self.window.frame.wrap;
        let (from, to) = (self.cell(first, wrap), self.cell(second, wrap));
        let exit = |cell: Option<usize>, heading: usize| self.faces.picture.trail?.exit(cell?, heading);
        let (arrow, hue) = match (exit(from, forward), exit(to, back)) {
            (Some(hue), None) => (HEADINGS[forward].1, hue),
            (None, Some(hue)) => (HEADINGS[back].1, hue),
            (Some(hue), Some(_)) => (both_ways, hue),
            (None, None) => return Some((band, self.faces.arm(from?, forward)?)),
        };
        Some((self.faces.picture.scene.marker(arrow), Ink::Hue(hue)))
    }

    pub(super) fn cell(&self, (row, col): Spot, wrap: bool) -> Option<usize> {
        let (rows, cols) = (self.window.frame.rows as i64, self.window.frame.cols as i64);
        let inside = (0..rows).contains(&row) && (0..cols).contains(&col);
        (inside || wrap).then(|| (row.rem_euclid(rows) * cols + col.rem_euclid(cols)) as usize)
    }
}
