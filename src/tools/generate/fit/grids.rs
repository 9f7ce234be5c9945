//! Fits boards, grids and texts. Each gives `None` if the case is given up before it.

use std::sync::Arc;

use super::fitter::{Fitter, MOST_BULK, USUAL_SIZES};
use super::violation::Suspect;
use crate::diagnostic::{Code, Problem, Result};
use crate::language::board::{Board, Frame, IntervalSet};
use crate::language::check::{Expr, Type, program};
use crate::language::value::{Map, Value};
use crate::tools::generate::block::{DatumId, Fix, Hints};
use crate::tools::generate::draft::Datum;
use crate::tools::generate::grid::{DraftGrid, Palette};
use crate::tools::generate::style::IntRole;

/// What the block says of a grid's rows and of its columns.
type SideLimits<'a> = [Option<&'a Expr>; 2];

/// Whether `limit` leaves a side to be chosen.
fn is_open(limit: Option<&Expr>) -> bool {
    limit.is_none_or(|limit| limit.ty != Type::Int)
}

impl Fitter<'_> {
    pub(super) fn grid(
        &mut self,
        id: DatumId,
        fenced: bool,
        size: Option<&(Expr, Expr)>,
        clauses: &program::TileRules,
        preferred: Option<&DraftGrid>,
    ) -> Result<Option<(Datum, Value)>> {
        let is_board = self.outline.board == Some(id.item);
        let limits = [size.map(|size| &size.0), size.map(|size| &size.1)];
        let [rows, cols] = self.choose_sides(is_board, limits, preferred)?;
        let suspects = |fitter: &Self| fitter.side_suspects(id, limits);
        if !self.has_room(id.item, rows.max(0).saturating_mul(cols.max(0)) as usize, suspects) {
            return Ok(None);
        }
        let (rows, cols) = Frame::check_size(rows, cols, self.outline.items[id.item].source.span)?;
        let rules = self.fitted.instance.tile_rules(clauses)?;
        let hints = if is_board { self.hints } else { &Hints::default() };
        let mut grid = self.kept_or_fresh(preferred, [rows, cols], Palette::new(&rules, hints), fenced, hints);
        grid.links = limits.map(|limit| self.link(limit));
        for (span, miss) in grid.settle(self.random) {
            self.violate(span, "this keeps not fitting on the board", miss as f64, suspects(self));
        }
        let board = grid.to_board(self.fitted.instance.coordinates(), rules);
        let value = if is_board {
            self.fitted.instance.set_board(board);
            Value::Bool(true)
        } else {
            let Board { frame, tiles, numbers, .. } = board;
            Value::Map(Arc::new(Map::Grid { frame, tiles, numbers }))
        };
        Ok(Some((Datum::Grid(grid.into()), value)))
    }

    fn choose_sides(
        &mut self,
        is_board: bool,
        limits: SideLimits<'_>,
        preferred: Option<&DraftGrid>,
    ) -> Result<[i64; 2]> {
        let least = if is_board && preferred.is_none() { self.side_for_coordinates() } else { USUAL_SIZES.0 };
        let mut sides = [0; 2];
        for (axis, limit) in limits.into_iter().enumerate() {
            let fix = self.outline.fixed_sides[axis].as_ref().filter(|_| is_board && is_open(limit));
            let usual = IntervalSet::range(least, least.max(USUAL_SIZES.1));
            sides[axis] =
                self.choose(limit, usual, fix, IntRole::Side, preferred.map(|grid| grid.size()[axis] as i64))?;
        }
        // No int records a side that is given as a range, so repair could not bring it down.
        let has_range = limits.into_iter().any(|limit| limit.is_some() && is_open(limit));
        while has_range && sides[0].saturating_mul(sides[1]) > MOST_BULK as i64 / 2 {
            let longer = usize::from(sides[1] > sides[0]);
            sides[longer] /= 2;
        }
        Ok(sides)
    }

    /// The least side of a board that has room for the coordinates read so far.
    fn side_for_coordinates(&self) -> i64 {
        let coordinates =
            self.fitted.draft.ints().filter(|(id, _)| self.outline.items[id.item].role == IntRole::Coordinate);
        coordinates.map(|(_, at)| at.saturating_add(1 - self.outline.program.origin)).fold(USUAL_SIZES.0, i64::max)
    }

    /// What decides the size of a grid.
    fn side_suspects(&self, id: DatumId, limits: SideLimits<'_>) -> Vec<Suspect> {
        let mut suspects: Vec<Suspect> = limits.into_iter().flatten().flat_map(|limit| self.suspects(limit)).collect();
        if limits.into_iter().any(is_open) {
            suspects.push(Suspect::Sides(id));
        }
        suspects
    }

    pub(super) fn text(
        &mut self,
        item: usize,
        length: Option<&Expr>,
        characters: Option<&Expr>,
        preferred: Option<&DraftGrid>,
    ) -> Result<Option<(Datum, Value)>> {
        let mut grid = if let Some(Fix::Text(fixed)) = &self.outline.items[item].fix {
            DraftGrid::of_text(fixed)
        } else {
            let listed = self.allowed_by(characters)?.unwrap_or_else(|| IntervalSet::range('a' as i64, 'z' as i64));
            let letters = listed.difference(&IntervalSet::range(0, ' ' as i64));
            let size = self.choose_length(length, preferred.map(|grid| grid.frame.cols))?;
            if size < 1 || letters.is_empty() {
                let span = self.outline.items[item].source.span;
                return Err(Problem::at(Code::Refused, span, "this text keeps being empty"));
            }
            if !self.has_room_for_length(item, size as usize, length) {
                return Ok(None);
            }
            self.kept_or_fresh(preferred, [1, size as usize], Palette::of_text(letters), false, &Hints::default())
        };
        grid.links[1] = self.link(length);
        grid.settle(self.random);
        let text = grid.to_text();
        Ok(Some((Datum::Grid(grid.into()), text)))
    }

    fn kept_or_fresh(
        &mut self,
        preferred: Option<&DraftGrid>,
        sides: [usize; 2],
        palette: Palette,
        fenced: bool,
        hints: &Hints,
    ) -> DraftGrid {
        if let Some(preferred) = preferred {
            let mut grid = DraftGrid { palette: palette.into(), ..preferred.clone() };
            grid.resize(sides);
            return grid;
        }
        let mut grid = DraftGrid::plain(sides, palette.into());
        grid.paint_terrain(fenced, hints, self.style, self.random);
        grid.draw_quotas(self.random);
        grid
    }
}
