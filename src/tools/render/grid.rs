//! Lays cells out in lines of text, with fences and arrows in the gaps between them.

use super::trail::Trail;
use super::window::Window;
use super::{Ink, Line};
use crate::language::board::{Board, Point, Side};

/// Indexed by the arms that meet: left 1, right 2, up 4, down 8.
const POSTS: [char; 16] = [' ', '╴', '╶', '─', '╵', '┘', '└', '┴', '╷', '┐', '┌', '┬', '│', '┤', '├', '┼'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    /// A line for each row, and nothing drawn between cells.
    Compact,
    /// A line between rows, and a column between cells.
    Narrow,
    /// The same, with a space on each side of that column.
    Roomy,
}

/// What a cell shows. Bodies line up on their right, and suffixes follow them.
pub(super) struct Face {
    pub body: Line,
    pub suffix: Line,
}

pub(super) struct Grid<'a> {
    pub board: &'a Board,
    pub trail: Option<&'a Trail>,
    pub window: Window,
    /// For each cell of the window.
    pub faces: Vec<Face>,
    pub spacing: Spacing,
}

/// A row and a column from 0, which may be just off the board.
type Spot = (i64, i64);

impl Grid<'_> {
    /// The columns that a cell takes up to the end of its body, and after that.
    fn widths(&self) -> (usize, usize) {
        let widest = |part: fn(&Face) -> &Line| self.faces.iter().map(|face| part(face).width()).max().unwrap_or(0);
        let (body, suffix) = (widest(|face| &face.body).max(1), widest(|face| &face.suffix));
        let crowded = self.faces.iter().filter(|face| face.suffix.width() > 0).count() * 4 > self.faces.len();
        match self.spacing {
            Spacing::Compact if crowded => (body, suffix + 1),
            Spacing::Compact => (body, suffix.max(1)),
            Spacing::Narrow => (body, suffix),
            Spacing::Roomy => (body + 1, suffix.max(1)),
        }
    }

    pub fn columns_within(&self, width: usize) -> usize {
        let ((body, suffix), gap) = (self.widths(), usize::from(self.spacing != Spacing::Compact));
        width.saturating_sub(gap) / (body + suffix + gap)
    }

    pub fn lines(&self) -> Vec<Line> {
        let (widths, gaps) = (self.widths(), self.spacing != Spacing::Compact);
        let framed = gaps && (self.board.frame.wrap || !self.board.fences.is_empty());
        let mut lines = Vec::new();
        for (row, faces) in self.window.rows.clone().zip(self.faces.chunks(self.window.cols.len())) {
            if gaps && (framed || !lines.is_empty()) {
                lines.push(self.line_above(row as i64, widths, framed));
            }
            lines.push(self.line(
                framed,
                |col| self.left_of((row as i64, col)),
                |position, _| {
                    let Face { body, suffix } = &faces[position];
                    let indent =
                        Line::default().padded(self.lead(position, widths.0, framed).saturating_sub(body.width()));
                    indent.then(body.clone()).then(suffix.clone().padded(widths.1))
                },
            ));
        }
        if framed {
            lines.push(self.line_above(self.window.rows.end as i64, widths, framed));
        }
        let is_blank = |line: &Line| line.text().is_empty();
        lines.pop_if(|line| framed && is_blank(line));
        lines.split_off(usize::from(framed && is_blank(&lines[0])))
    }

    /// The first cell needs no space before it, unless a gap is drawn there.
    fn lead(&self, position: usize, width: usize, framed: bool) -> usize {
        width - usize::from(position == 0 && !framed && self.spacing == Spacing::Roomy)
    }

    fn line(&self, framed: bool, gap: impl Fn(i64) -> (char, Ink), cell: impl Fn(usize, i64) -> Line) -> Line {
        let gap = |col: usize| {
            let (mark, ink) = gap(col as i64);
            Line::new(mark.to_string(), ink)
        };
        let mut line = Line::default();
        for (position, col) in self.window.cols.clone().enumerate() {
            if self.spacing != Spacing::Compact && (framed || position > 0) {
                line = line.then(gap(col));
            }
            line = line.then(cell(position, col as i64));
        }
        if framed { line.then(gap(self.window.cols.end)) } else { line }
    }

    fn line_above(&self, row: i64, widths: (usize, usize), framed: bool) -> Line {
        self.line(
            framed,
            |col| self.corner((row, col)),
            |position, col| {
                let lead = self.lead(position, widths.0, framed);
                match self.arrow((row - 1, col), (row, col), ['↓', '↑', '↕']) {
                    Some((arrow, ink)) => Line::default().padded(lead - 1).with(arrow.to_string(), ink),
                    None if self.fence_above((row, col)) => Line::plain("─".repeat(lead + widths.1)),
                    None => Line::default(),
                }
                .padded(lead + widths.1)
            },
        )
    }

    fn left_of(&self, (row, col): Spot) -> (char, Ink) {
        let fence = if self.fence_left_of((row, col)) { '│' } else { ' ' };
        self.arrow((row, col - 1), (row, col), ['→', '←', '↔']).unwrap_or((fence, Ink::Plain))
    }

    /// The gap at a cell's top left.
    fn corner(&self, (row, col): Spot) -> (char, Ink) {
        let falling = self.arrow((row - 1, col - 1), (row, col), ['↘', '↖', '╲']);
        let rising = self.arrow((row - 1, col), (row, col - 1), ['↙', '↗', '╱']);
        let arms = [
            self.fence_above((row, col - 1)),
            self.fence_above((row, col)),
            self.fence_left_of((row - 1, col)),
            self.fence_left_of((row, col)),
        ];
        let post = POSTS[arms.iter().enumerate().map(|(arm, there)| usize::from(*there) << arm).sum::<usize>()];
        falling.zip(rising).map(|(_, (_, ink))| ('╳', ink)).or(falling).or(rising).unwrap_or((post, Ink::Plain))
    }

    /// One of `arrows` if the trail goes from the first of two neighbours to the second, the other way, or both.
    fn arrow(&self, first: Spot, second: Spot, arrows: [char; 3]) -> Option<(char, Ink)> {
        let hue = |from: Spot, to: Spot| {
            let exits = self.trail?.exits.get(&self.cell(from, self.board.frame.wrap)?)?;
            exits.hue(Point::new(to.0 - from.0, to.1 - from.1))
        };
        let (arrow, hue) = match (hue(first, second), hue(second, first)) {
            (Some(hue), None) => (arrows[0], hue),
            (None, Some(hue)) => (arrows[1], hue),
            (hue, _) => (arrows[2], hue?),
        };
        Some((arrow, Ink::Hue(hue.into())))
    }

    fn fence_above(&self, (row, col): Spot) -> bool {
        self.has_fence((row, col), Side::Up) || self.has_fence((row - 1, col), Side::Down)
    }

    fn fence_left_of(&self, (row, col): Spot) -> bool {
        self.has_fence((row, col), Side::Left) || self.has_fence((row, col - 1), Side::Right)
    }

    fn has_fence(&self, spot: Spot, side: Side) -> bool {
        self.cell(spot, false).is_some_and(|cell| self.board.fences.get(cell, side))
    }

    fn cell(&self, (row, col): Spot, wrap: bool) -> Option<usize> {
        let (rows, cols) = (self.board.frame.rows as i64, self.board.frame.cols as i64);
        let inside = (0..rows).contains(&row) && (0..cols).contains(&col);
        (inside || wrap).then(|| (row.rem_euclid(rows) * cols + col.rem_euclid(cols)) as usize)
    }
}
