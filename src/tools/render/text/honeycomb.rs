//! Lays hexagons out in lines of text: each row is half a cell further along than the one above.

use super::{PlacedBoard, Sheet, Spacing};
use crate::tools::render::Line;

pub(super) struct Honeycomb<'a> {
    sheet: &'a Sheet<'a>,
    body: usize,
    suffix: usize,
    /// The columns of text from one column of the board to the next, which is half a hexagon.
    half: usize,
}

impl<'a> Honeycomb<'a> {
    pub fn new(sheet: &'a Sheet<'a>, (body, suffix): (usize, usize)) -> Self {
        let gap = usize::from(sheet.spacing != Spacing::Compact);
        let half = (body + suffix + gap).div_ceil(2);
        Self { sheet, body, suffix: 2 * half - gap - body, half }
    }

    pub fn columns_within(&self, width: usize) -> usize {
        (width / self.half).saturating_sub(1)
    }

    pub fn lay_out(&self) -> PlacedBoard {
        let (window, mut board) = (&self.sheet.window, PlacedBoard::default());
        let has_gaps = self.sheet.spacing != Spacing::Compact;
        for (row, faces) in window.rows.clone().zip(self.sheet.cells.chunks(window.cols.len())) {
            if has_gaps && row > window.rows.start {
                board.lines.push(self.line_above(row));
            }
            let mut line = Line::default();
            for (position, (col, face)) in window.cols.clone().zip(faces).enumerate() {
                if !self.is_drawn(row, col) {
                    continue;
                }
                let left = position * self.half;
                line = line.padded(left).then(face.stretched(self.body, self.suffix));
                board.places.push((board.lines.len(), left..left + 2 * self.half, row * window.frame.cols + col));
                let (row, col) = (row as i64, col as i64);
                if let Some((mark, ink)) = self.sheet.between((row, col), (row, col + 2)).filter(|_| has_gaps) {
                    line.push(mark.to_string(), ink);
                }
            }
            board.lines.push(line);
        }
        board
    }

    fn is_drawn(&self, row: usize, col: usize) -> bool {
        self.sheet.faces.snapshot.layout.is_drawn(row * self.sheet.window.frame.cols + col)
    }

    /// Between each column and the next, one slanting edge joins this row to the one above.
    fn line_above(&self, row: usize) -> Line {
        let mut line = Line::default();
        for (position, col) in self.sheet.window.cols.clone().enumerate() {
            let (upper, lower) = if self.is_drawn(row, col) { (col + 1, col) } else { (col, col + 1) };
            if let Some((mark, ink)) = self.sheet.between((row as i64 - 1, upper as i64), (row as i64, lower as i64)) {
                line = line.padded(position * self.half + self.body - 1 + self.half / 2).with(mark.to_string(), ink);
            }
        }
        line
    }
}
