//! Reads a board with thin walls, in the styles that people and maze generators draw them.

mod columns;
mod posts;
mod strokes;
mod underscores;

use super::{Board, Coordinates, Fences, Fragment, Frame, RowFormat, Rows, Side, Sides, TileRules};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::meter::Meter;

#[derive(Clone, Copy, Default)]
struct DrawnCell {
    tile: Option<char>,
    fences: Sides,
}

/// The cells of a row, and the line that shows their tiles.
struct DrawnRow<'a> {
    line: Fragment<'a>,
    cells: Vec<DrawnCell>,
}

impl<'a> DrawnRow<'a> {
    fn new(line: Fragment<'a>, width: usize) -> Self {
        Self { line, cells: vec![DrawnCell::default(); width] }
    }

    /// There need not be such a cell.
    fn fence(&mut self, col: usize, side: Side) {
        if let Some(cell) = self.cells.get_mut(col) {
            cell.fences = cell.fences.with(side, true);
        }
    }

    /// Puts a fence to the left of cell `col`, which may be one past the last.
    fn bar(&mut self, col: usize) {
        self.fence(col.wrapping_sub(1), Side::Right);
        self.fence(col, Side::Left);
    }
}

/// The board that `lines` draw at `whole`, and a warning if they may mean another.
pub(crate) fn read_fenced(
    lines: &[Fragment<'_>],
    whole: Span,
    rules: &TileRules,
    coordinates: Coordinates,
    meter: &Meter,
) -> Result<(Board, Option<Problem>)> {
    check_characters(lines)?;
    let (drawn, doubt) =
        if underscores::is_top(lines) { (underscores::read(lines, whole)?, None) } else { posts::read(lines, whole)? };
    let width = drawn[0].cells.len();
    let frame = coordinates.frame(drawn.len(), width);
    let mut rows = Rows::new(rules, coordinates);
    let mut fences = Fences::new(frame);
    for (row, DrawnRow { line, cells }) in drawn.into_iter().enumerate() {
        for (col, cell) in cells.into_iter().enumerate() {
            rows.tiles.push(cell.tile.unwrap_or('.') as i64);
            for side in [Side::Down, Side::Left, Side::Right, Side::Up] {
                if cell.fences.contains(side) {
                    fences.set(frame, row * width + col, side, true);
                }
            }
        }
        rows.end_row(line, RowFormat::Unknown)?;
    }
    Ok((Board { fences, ..rows.finish(None, whole, meter)? }, doubt))
}

fn check_size(height: usize, width: usize, whole: Span) -> Result<()> {
    Frame::check_size(height as i64, width as i64, whole).map(|_| ())
}

fn check_characters(lines: &[Fragment<'_>]) -> Result<()> {
    if let Some(odd) = lines.iter().find_map(|line| line.joined_characters().or_else(|| line.odd_character())) {
        return Err(odd);
    }
    let mut inner =
        lines.iter().filter(|line| line.text.contains('\t')).flat_map(|line| line.slice(line.text.trim()).characters());
    if let Some(tab) = inner.find(|character| character.text == "\t") {
        let problem = Problem::at(Code::Board, tab.span, "a tab hides where the fences stand");
        return Err(problem.help("line up a fenced board with spaces"));
    }
    Ok(())
}
