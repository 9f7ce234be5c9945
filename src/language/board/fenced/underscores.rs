//! Reads a drawing in which `_` is the floor of a cell and `|` its side.

use std::collections::BTreeSet;

use super::columns::pitch;
use super::{DrawnRow, check_size};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::board::{Fragment, Side};

const SHAPE: &str = "under a line such as ` _ _ _`, each line is a row such as `|_  |_|`, with cells of one width";

/// Whether the first line is the top of such a drawing.
pub(super) fn is_top(lines: &[Fragment<'_>]) -> bool {
    lines.first().is_some_and(|top| top.text.contains('_') && top.text.chars().all(|c| "_ .,\t".contains(c)))
}

/// The places between cells.
#[derive(Clone, Copy)]
struct Lattice {
    left: usize,
    right: usize,
    pitch: usize,
}

impl Lattice {
    /// The cell that `column` is in, or on the left side of, and whether it is on that side.
    fn locate(self, column: usize) -> Option<(usize, bool)> {
        let offset = column.checked_sub(self.left).filter(|_| column <= self.right)?;
        Some((offset / self.pitch, offset % self.pitch == 0))
    }

    /// Whether each cell of `line` has all of its floor or none.
    fn fits(self, line: &Fragment<'_>) -> bool {
        let characters: Vec<char> = line.tiles().skip(self.left).map(Fragment::first).collect();
        characters.chunks(self.pitch).all(|cell| !(cell[1..].contains(&'_') && cell[1..].contains(&' ')))
    }
}

/// At least one row.
pub(super) fn read<'a>(lines: &[Fragment<'a>], whole: Span) -> Result<Vec<DrawnRow<'a>>> {
    let misshapen = || Problem::at(Code::Board, whole, "the fences of this board do not line up").help(SHAPE);
    let lattice = lattice(lines).ok_or_else(misshapen)?;
    let width = (lattice.right - lattice.left) / lattice.pitch;
    let lines_in_row = if lattice.pitch > 2 && has_tall_cells(&lines[1..]) { 2 } else { 1 };
    check_size((lines.len() - 1) / lines_in_row, width, whole)?;
    let mut rows = Vec::new();
    for row_lines in lines[1..].chunks(lines_in_row) {
        let mut row = DrawnRow::new(row_lines[0], width);
        for line in row_lines {
            draw(&mut row, *line, lattice)?;
        }
        rows.push(row);
    }
    for column in columns_of(&lines[0], '_') {
        if let Some((col, false)) = lattice.locate(column) {
            rows[0].fence(col, Side::Up);
        }
    }
    Ok(rows)
}

fn columns_of<'a>(line: &Fragment<'a>, wanted: char) -> impl Iterator<Item = usize> + use<'a> {
    line.tiles().enumerate().filter(move |(_, tile)| tile.first() == wanted).map(|(column, _)| column)
}

fn lattice(lines: &[Fragment<'_>]) -> Option<Lattice> {
    let floors: BTreeSet<usize> = lines.iter().flat_map(|line| columns_of(line, '_')).collect();
    let mut sides: BTreeSet<usize> = lines.iter().flat_map(|line| columns_of(line, '|')).collect();
    let (first, last) = (*floors.first()?, *floors.last()?);
    let left = sides.first().copied().filter(|left| *left <= first).unwrap_or(first.saturating_sub(1));
    let right = sides.last().copied().filter(|right| *right >= last).unwrap_or(last + 1);
    sides.extend([left, right]);
    let widest = pitch(&sides);
    let lattices =
        (2..=widest.min(8)).filter(|pitch| widest.is_multiple_of(*pitch)).map(|pitch| Lattice { left, right, pitch });
    let fitting: Vec<Lattice> = lattices.filter(|lattice| lines.iter().all(|line| lattice.fits(line))).collect();
    // A top that is drawn cell by cell shows their width, and so do fences between them.
    let top: Vec<usize> = lines[0].text.split(|c| c != '_').map(str::len).filter(|length| *length > 0).collect();
    let as_top = fitting.iter().find(|lattice| top.iter().all(|length| length + 1 == lattice.pitch) && top.len() > 1);
    as_top.or(if sides.len() > 2 { fitting.last() } else { fitting.first() }).copied()
}

/// Whether every other line only repeats the sides of the next.
fn has_tall_cells(lines: &[Fragment<'_>]) -> bool {
    lines.chunks(2).all(|pair| match pair {
        [upper, lower] => !upper.text.contains('_') && columns_of(upper, '|').eq(columns_of(lower, '|')),
        _ => false,
    })
}

fn draw(row: &mut DrawnRow<'_>, line: Fragment<'_>, lattice: Lattice) -> Result<()> {
    for (column, character) in line.tiles().enumerate() {
        match (lattice.locate(column), character.first()) {
            (_, ' ' | '\t') | (Some((_, true)), '_' | '.' | ',') => {}
            (Some((col, true)), '|') => row.bar(col),
            (Some((col, false)), '_') => row.fence(col, Side::Down),
            (Some((col, false)), tile) => row.cells[col].tile = row.cells[col].tile.or(Some(tile)),
            _ => return Err(Problem::at(Code::Board, character.span, "this tile is not within a cell").help(SHAPE)),
        }
    }
    Ok(())
}
