//! How cells lie beside one another: as squares or hexagons, and on one floor or several.

use std::ops::Range;

use crate::language::board::{Frame, Point, Side};

/// One of the eight ways to a neighbour, as a position in `HEADINGS`.
pub(in super::super) type Heading = usize;

/// The first four are in the order of `Side::ALL`. Each has its arrow, and the mark of something that faces that way.
pub(in super::super) const HEADINGS: [(Point, char, char); 8] = [
    (Side::Down.offset(), '↓', '▾'),
    (Side::Left.offset(), '←', '◂'),
    (Side::Right.offset(), '→', '▸'),
    (Side::Up.offset(), '↑', '▴'),
    (Point::new(1, 1), '↘', '◢'),
    (Point::new(-1, -1), '↖', '◤'),
    (Point::new(1, -1), '↙', '◣'),
    (Point::new(-1, 1), '↗', '◥'),
];

/// The nearest to `direction`, unless that is none at all.
pub(in super::super) fn heading_of(direction: Point) -> Option<Heading> {
    HEADINGS.iter().position(|heading| heading.0 == Point::new(direction.row.signum(), direction.col.signum()))
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub frame: Frame,
    /// Hexagons take every other cell of a row: those whose row and column, from 0, add up to this parity.
    pub hexagon_parity: Option<usize>,
    /// All the rows, if there is one floor.
    pub floor_height: usize,
}

impl Layout {
    pub fn plain(frame: Frame) -> Self {
        Self { frame, hexagon_parity: None, floor_height: frame.rows }
    }

    pub fn has_floors(self) -> bool {
        self.floor_height < self.frame.rows
    }

    pub fn floors(self) -> usize {
        self.frame.rows.div_ceil(self.floor_height)
    }

    pub fn floor_of(self, cell: usize) -> usize {
        cell / self.frame.cols / self.floor_height
    }

    pub fn rows_of(self, floor: usize) -> Range<usize> {
        floor * self.floor_height..self.frame.rows.min((floor + 1) * self.floor_height)
    }

    pub fn parity(self, cell: usize) -> usize {
        (cell / self.frame.cols + cell % self.frame.cols) % 2
    }

    /// False for a place between two hexagons.
    pub fn is_drawn(self, cell: usize) -> bool {
        self.hexagon_parity.is_none_or(|parity| self.parity(cell) == parity)
    }

    /// The rows and columns to the neighbour that lies that way.
    pub(in super::super) fn step(self, heading: Heading) -> Option<Point> {
        match (HEADINGS[heading].0, self.hexagon_parity) {
            (Point { col: 0, .. }, Some(_)) => None,
            (Point { row: 0, col }, Some(_)) => Some(Point::new(0, 2 * col)),
            (step, _) => Some(step),
        }
    }

    /// Which way leads from one cell to the other, if they are drawn as neighbours or joined by `wrap`.
    pub(in super::super) fn heading(self, from: usize, to: usize) -> Option<Heading> {
        let start = self.frame.point(from);
        let within = |frame: Frame| {
            (0..HEADINGS.len()).find(|way| self.step(*way).is_some_and(|step| frame.shifted(start, step) == Some(to)))
        };
        let heading = within(Frame { wrap: false, ..self.frame }).or_else(|| within(self.frame));
        heading.filter(|_| from != to && self.floor_of(from) == self.floor_of(to))
    }

    /// Where an arrow key takes a cursor. Among hexagons it zigzags up and down, and it goes sideways from floor to floor.
    pub fn neighbour(self, cell: usize, side: Side) -> Option<usize> {
        let (frame, at) = (Frame { wrap: false, ..self.frame }, self.frame.point(cell));
        let Point { row, col } = side.offset();
        let (stride, cols) = (if self.hexagon_parity.is_some() { 2 } else { 1 }, frame.cols as i64);
        let next_floor = col * self.floor_height as i64;
        let steps = if row == 0 {
            [
                Point::new(0, stride * col),
                Point::new(next_floor, -col * (cols - 1)),
                Point::new(next_floor, -col * (cols - 2)),
            ]
        } else {
            let zig = if (cell % frame.cols).is_multiple_of(2) { 1 } else { -1 };
            [0, zig, -zig].map(|aside| Point::new(row, aside))
        };
        steps.into_iter().filter_map(|step| frame.shifted(at, step)).find(|next| self.is_drawn(*next))
    }
}
