//! Fits ints, words and cells.

use rand::RngExt;

use super::fitter::{Fitter, USUAL_SIZES};
use super::violation::Repair;
use crate::diagnostic::{Code, Problem, Result};
use crate::language::board::{IntervalSet, Point};
use crate::language::check::Expr;
use crate::language::value::Value;
use crate::tools::generate::block::{DatumId, Fix};
use crate::tools::generate::draft::Datum;
use crate::tools::generate::style::IntRole;

/// What an `int` with no limits is drawn from.
pub(super) const USUAL_INTS: (i64, i64) = (0, 100);
/// Cells are tried at random this often before they are searched in order.
const PROBES: usize = 32;

impl Fitter<'_> {
    pub(super) fn int(&mut self, id: DatumId, limit: Option<&Expr>, preferred: &Datum) -> Result<(Datum, Value)> {
        let item = &self.outline.items[id.item];
        let preferred = preferred.int();
        let (low, high) = if item.role.is_size() { USUAL_SIZES } else { USUAL_INTS };
        // Only a `require` is a reason to leave the usual range.
        let usual = if item.required && preferred.is_some() {
            IntervalSet::everything()
        } else if item.is_distinct {
            IntervalSet::range(low, high.max(2 * self.bulk as i64))
        } else {
            IntervalSet::range(low, high)
        };
        let fix = if let Some(Fix::Ints(ints)) = self.fix_of(id) { Some(ints) } else { None };
        let role = match item.role {
            IntRole::Amount | IntRole::Position if item.is_distinct => IntRole::Distinct,
            // At the limits, a list whose values were all the greatest would test little.
            IntRole::Amount if self.style.largest && id.nth > 0 => IntRole::Position,
            role => role,
        };
        let preferred = match preferred {
            None if fix.is_none() && role.is_size() => self.guide.likeness.size(id, &self.style, self.random),
            preferred => preferred,
        };
        let int = self.choose(limit, usual, fix, role, preferred)?;
        Ok((Datum::Int(int), Value::Int(int)))
    }

    pub(super) fn word(&mut self, id: DatumId, allowed: &Expr, preferred: &Datum) -> Result<(Datum, Value)> {
        let words = self.value(allowed)?;
        let position = match (self.fix_of(id), preferred) {
            (Some(Fix::Text(fixed)), _) => words.items().position(|word| word.to_string() == *fixed),
            (_, Datum::Word(position, _)) if *position < words.len() => Some(*position),
            _ if words.len() == 0 => None,
            _ => Some(self.random.random_range(0..words.len())),
        };
        if let Some(position) = position
            && let Some(word) = words.item(position)
        {
            return Ok((Datum::Word(position, word.to_string()), word));
        }
        Err(Problem::at(Code::Refused, allowed.span, "this keeps allowing no word"))
    }

    pub(super) fn cell(&mut self, id: DatumId, tiles: Option<&Expr>, preferred: &Datum) -> Result<(Datum, Value)> {
        let tiles = self.allowed_by(tiles)?;
        let cell = match (self.fix_of(id), preferred) {
            (Some(Fix::Cell(cell)), _) => *cell,
            (_, Datum::Cell(cell)) => self.cell_showing(tiles.as_ref(), Some(*cell)).unwrap_or(*cell),
            _ => self.cell_showing(tiles.as_ref(), None).unwrap_or_else(|| self.any_cell()),
        };
        self.unchecked_cells.push((id, tiles));
        Ok((Datum::Cell(cell), Value::Cell(cell)))
    }

    fn any_cell(&mut self) -> Point {
        let side = self.style.side.min(1 << 12);
        let origin = self.outline.program.origin;
        let row = self.random.random_range(0..side);
        let col = self.random.random_range(0..side);
        Point::new(row + origin, col + origin)
    }

    /// The cell nearest to `preferred` in reading order, or any. `None` if there is none, or no board yet.
    fn cell_showing(&mut self, tiles: Option<&IntervalSet>, preferred: Option<Point>) -> Option<Point> {
        let board = self.fitted.instance.board().ok()?;
        let frame = board.frame;
        let cells = frame.cells();
        let suits = |cell: &usize| tiles.is_none_or(|tiles| tiles.contains(board.tiles.get(*cell)));
        let clamped = |at: i64, side: usize| at.clamp(frame.origin, frame.origin + side as i64 - 1);
        let start = match preferred {
            Some(cell) => frame.index(Point::new(clamped(cell.row, frame.rows), clamped(cell.col, frame.cols)))?,
            None => (0..PROBES).map(|_| self.random.random_range(0..cells)).find(suits).unwrap_or(0),
        };
        (start..cells).chain((0..start).rev()).find(suits).map(|cell| frame.point(cell))
    }

    pub(super) fn check_cell(&mut self, id: DatumId, tiles: Option<IntervalSet>) -> Result<()> {
        let Datum::Cell(cell) = *self.fitted.draft.get(id) else { return Ok(()) };
        if self.cell_showing(tiles.as_ref(), Some(cell)) == Some(cell) {
            return Ok(());
        }
        let item = &self.outline.items[id.item];
        let frame = self.fitted.instance.board()?.frame;
        let elsewhere = self.cell_showing(tiles.as_ref(), None);
        let beyond = |at: i64, side: usize| at.saturating_sub(frame.origin + side as i64 - 1).max(0) as f64;
        let distance = 1.0 + beyond(cell.row, frame.rows) + beyond(cell.col, frame.cols);
        let is_free = self.fix_of(id).is_none();
        let violation =
            self.violate(item.source.span, "the board keeps having no such cell", distance, self.size_suspects());
        if is_free && let Some(other) = elsewhere {
            violation.repairs.push(Repair::Set(id, Datum::Cell(other)));
        } else if let Some(tiles) = tiles
            && let Some(index) = frame.index(cell)
        {
            violation.repairs.push(Repair::Paint(index, tiles));
        }
        Ok(())
    }
}
