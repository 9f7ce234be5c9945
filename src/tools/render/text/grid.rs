//! Lays squares out in lines of text, with fences and arrows in the gaps between them.

use super::gaps::Spot;
use super::{PlacedBoard, Sheet, Spacing};
use crate::language::board::Side;
use crate::tools::render::{Ink, Line};

/// Indexed by the arms that meet: left 1, right 2, up 4, down 8.
const POSTS: [char; 16] = [' ', '╴', '╶', '─', '╵', '┘', '└', '┴', '╷', '┐', '┌', '┬', '│', '┤', '├', '┼'];

pub(super) struct Grid<'a> {
    sheet: &'a Sheet<'a>,
    body: usize,
    suffix: usize,
    has_gaps: bool,
    /// Whether there are gaps around the edge too.
    framed: bool,
}

impl<'a> Grid<'a> {
    pub fn new(sheet: &'a Sheet<'a>, (body, suffix): (usize, usize)) -> Self {
        let (board, has_gaps) = (sheet.faces.snapshot.ground.board, sheet.spacing != Spacing::Compact);
        Self { sheet, body, suffix, has_gaps, framed: has_gaps && (board.frame.wrap || !board.fences.is_empty()) }
    }

    pub fn columns_within(&self, width: usize) -> usize {
        let gap = usize::from(self.has_gaps);
        width.saturating_sub(gap) / (self.body + self.suffix + gap)
    }

    pub fn lay_out(&self) -> PlacedBoard {
        let (window, mut board) = (&self.sheet.window, PlacedBoard::default());
        for (row, faces) in window.rows.clone().zip(self.sheet.cells.chunks(window.cols.len())) {
            self.add_gap_above(row, &mut board.lines);
            let cell = |position: usize, _| faces[position].stretched(self.lead(position), self.suffix);
            let (line, starts) = self.line(|col| self.left_of((row as i64, col)), cell);
            let ends = starts[1..].iter().copied().chain([line.width()]);
            for ((start, end), col) in starts.iter().zip(ends).zip(window.cols.clone()) {
                board.places.push((board.lines.len(), *start..end, row * window.frame.cols + col));
            }
            board.lines.push(line);
        }
        self.add_gap_above(window.rows.end, &mut board.lines);
        board
    }

    /// At the edge, only if something is drawn in it.
    fn add_gap_above(&self, row: usize, lines: &mut Vec<Line>) {
        let is_edge = lines.is_empty() || row == self.sheet.window.rows.end;
        if self.has_gaps && (self.framed || !is_edge) {
            lines.extend(Some(self.line_above(row as i64)).filter(|line| !is_edge || !line.text().is_empty()));
        }
    }

    /// The first cell needs no space before it, unless a gap is drawn there.
    fn lead(&self, position: usize) -> usize {
        self.body - usize::from(position == 0 && !self.framed && self.sheet.spacing == Spacing::Roomy)
    }

    /// With the column at which each cell starts.
    fn line(&self, gap: impl Fn(i64) -> (char, Ink), cell: impl Fn(usize, i64) -> Line) -> (Line, Vec<usize>) {
        let gap = |col: usize| {
            let (mark, ink) = gap(col as i64);
            Line::new(mark.to_string(), ink)
        };
        let (mut line, mut starts, mut width) = (Line::default(), Vec::new(), 0);
        for (position, col) in self.sheet.window.cols.clone().enumerate() {
            if self.has_gaps && (self.framed || position > 0) {
                line = line.then(gap(col));
                width += 1;
            }
            starts.push(width);
            width += self.lead(position) + self.suffix;
            line = line.then(cell(position, col as i64));
        }
        (if self.framed { line.then(gap(self.sheet.window.cols.end)) } else { line }, starts)
    }

    fn line_above(&self, row: i64) -> Line {
        let cell = |position: usize, col: i64| {
            let lead = self.lead(position);
            match self.sheet.between((row - 1, col), (row, col)) {
                Some((mark, ink)) => Line::default().padded(lead - 1).with(mark.to_string(), ink),
                None if self.fence_above((row, col)) => Line::plain("─".repeat(lead + self.suffix)),
                None => Line::new(" ".repeat(lead + self.suffix), self.mortar(&[(row - 1, col), (row, col)])),
            }
            .padded(lead + self.suffix)
        };
        self.line(|col| self.corner((row, col)), cell).0
    }

    fn left_of(&self, (row, col): Spot) -> (char, Ink) {
        let plain = if self.fence_left_of((row, col)) {
            ('│', Ink::Plain)
        } else {
            (' ', self.mortar(&[(row, col - 1), (row, col)]))
        };
        self.sheet.between((row, col - 1), (row, col)).unwrap_or(plain)
    }

    /// The gap at a cell's top left.
    fn corner(&self, (row, col): Spot) -> (char, Ink) {
        let falling = self.sheet.between((row - 1, col - 1), (row, col));
        let rising = self.sheet.between((row - 1, col), (row, col - 1));
        let arms = [
            self.fence_above((row, col - 1)),
            self.fence_above((row, col)),
            self.fence_left_of((row - 1, col)),
            self.fence_left_of((row, col)),
        ];
        let post = POSTS[arms.iter().enumerate().map(|(arm, there)| usize::from(*there) << arm).sum::<usize>()];
        let plain = (post, self.mortar(&[(row - 1, col - 1), (row - 1, col), (row, col - 1), (row, col)]));
        falling.zip(rising).map(|(_, (_, ink))| ('╳', ink)).or(falling).or(rising).unwrap_or(plain)
    }

    /// The ink of a gap between these cells. Among walls it is theirs, so that they are solid.
    fn mortar(&self, spots: &[Spot]) -> Ink {
        let window = &self.sheet.window;
        let is_wall = |spot: &Spot| {
            self.sheet.cell(*spot, false).is_some_and(|cell| window.contains(cell)) && {
                let (row, col) = (spot.0 as usize - window.rows.start, spot.1 as usize - window.cols.start);
                self.sheet.cells[row * window.cols.len() + col].is_wall
            }
        };
        if spots.iter().all(is_wall) { Ink::Wall } else { Ink::Plain }
    }

    fn fence_above(&self, (row, col): Spot) -> bool {
        self.has_fence((row, col), Side::Up) || self.has_fence((row - 1, col), Side::Down)
    }

    fn fence_left_of(&self, (row, col): Spot) -> bool {
        self.has_fence((row, col), Side::Left) || self.has_fence((row, col - 1), Side::Right)
    }

    fn has_fence(&self, spot: Spot, side: Side) -> bool {
        let fences = &self.sheet.faces.snapshot.ground.board.fences;
        self.sheet.cell(spot, false).is_some_and(|cell| fences.get(cell, side))
    }
}
