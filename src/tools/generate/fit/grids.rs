//! Fits boards, grids and texts. Each gives `None` if the case is given up before it.

use std::sync::Arc;

use super::distinct_tiles::GridFreedom;
use super::fitter::{Fitter, MOST_BULK, USUAL_SIZES};
use super::violation::Suspect;
use crate::diagnostic::{Code, Problem, Result};
use crate::language::board::{Board, Frame, IntervalSet};
use crate::language::check::{Expr, Type, program};
use crate::language::eval::Instance;
use crate::language::value::{Map, Value};
use crate::tools::generate::block::{DatumId, Fix, Hints, input_of};
use crate::tools::generate::draft::Datum;
use crate::tools::generate::grid::{DraftGrid, Palette, Stencil};
use crate::tools::generate::likeness::Likeness;
use crate::tools::generate::sets::Choose;
use crate::tools::generate::style::IntRole;

/// What the block says of a grid's rows and of its columns.
type SideLimits<'a> = [Option<&'a Expr>; 2];

/// Whether `limit` leaves a side to be chosen.
fn is_open(limit: Option<&Expr>) -> bool {
    limit.is_none_or(|limit| limit.ty != Type::Int)
}

/// Gives `instance` its board, or else gives the value of a grid.
fn put_grid(instance: &mut Instance, grid: Board, is_board: bool) -> Value {
    if is_board {
        instance.set_board(grid);
        return Value::Bool(true);
    }
    let Board { frame, tiles, numbers, .. } = grid;
    Value::Map(Arc::new(Map::Grid { frame, tiles, numbers }))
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
        let stencil = self.guide.stencil(id);
        let [rows, cols] = match stencil {
            Some(Stencil { size, .. }) => [self.given_size(limits[0], size[0])?, self.given_size(limits[1], size[1])?],
            None => self.choose_sides(is_board, limits, preferred)?,
        };
        let suspects = |fitter: &Self| fitter.side_suspects(id, limits);
        if !self.has_room(id.item, rows.max(0).saturating_mul(cols.max(0)) as usize, suspects) {
            return Ok(None);
        }
        let (rows, cols) = Frame::check_size(rows, cols, self.outline.items[id.item].source.span)?;
        let rules = self.fitted.instance.tile_rules(clauses)?;
        let hints = if is_board { self.hints } else { &Hints::default() };
        let likeness = if is_board { self.guide.likeness } else { &Likeness::default() };
        let mut palette = Palette::new(&rules, hints, rows * cols);
        likeness.adapt(&mut palette, stencil);
        let mut grid = if preferred.is_none() && likeness.paints(&palette, &self.style) {
            self.painted_after_example([rows, cols], palette, fenced, stencil)
        } else {
            self.kept_or_fresh(preferred, [rows, cols], palette, fenced, hints, stencil)
        };
        grid.links = limits.map(|limit| self.link(limit));
        let coordinates = self.fitted.instance.coordinates();
        if self.outline.items[id.item].is_distinct {
            let mut scratch = self.scratch_instance();
            let value = put_grid(&mut scratch, grid.to_board(coordinates, rules.clone()), is_board);
            if let Some(input) = input_of(&self.outline.items[id.item].source.kind) {
                scratch.inputs[input] = Some(value);
            }
            let takes_any_tile = clauses.of.is_none();
            let freedom = GridFreedom { is_fresh: preferred.is_none(), takes_any_tile, suspects: suspects(self) };
            self.make_tiles_distinct(id, &mut grid, &scratch, &freedom);
        }
        let (misses, has_traits) = likeness.settle(&mut grid, stencil, self.random);
        self.fitted.is_like_examples &= has_traits;
        for (span, miss) in misses {
            self.violate(span, "this keeps not fitting on the board", miss as f64, suspects(self));
        }
        let value = put_grid(&mut self.fitted.instance, grid.to_board(coordinates, rules), is_board);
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
            let usual = IntervalSet::range(least, least.max(USUAL_SIZES.1).max(self.guide.likeness.longest_side()));
            let side = match preferred {
                Some(grid) => Some(grid.size()[axis] as i64),
                None if is_board && fix.is_none() => self.guide.likeness.side(axis, &self.style, self.random),
                None => None,
            };
            sides[axis] = self.choose(limit, usual, fix, IntRole::Side, side)?;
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
        id: DatumId,
        length: Option<&Expr>,
        characters: Option<&Expr>,
        preferred: Option<&DraftGrid>,
    ) -> Result<Option<(Datum, Value)>> {
        let item = id.item;
        let own = &self.outline.items[item];
        let mut grid = if let Some(Fix::Text(fixed)) = &own.fix {
            DraftGrid::of_text(fixed)
        } else {
            let listed = self.allowed_by(characters)?.unwrap_or_else(|| IntervalSet::range('a' as i64, 'z' as i64));
            let letters = listed.difference(&IntervalSet::range(0, ' ' as i64));
            let stencil = self.guide.stencil(id);
            let size = match stencil {
                Some(stencil) => self.given_size(length, stencil.tiles.len())?,
                None => self.choose_length(length, preferred.map(|grid| grid.frame.cols))?,
            };
            if size < 1 || letters.is_empty() {
                return Err(Problem::at(Code::Refused, own.source.span, "this text keeps being empty"));
            }
            if !self.has_room_for_length(item, size as usize, length) {
                return Ok(None);
            }
            let (sides, palette) = ([1, size as usize], Palette::of_text(letters));
            if own.is_distinct && preferred.is_none() {
                // Terrain favours a few letters, which would make many words alike.
                let mut word = DraftGrid::plain(sides, palette.into());
                word.tiles.fill_with(|| word.palette.allowed.pick(self.random));
                word.overlay(stencil);
                word
            } else {
                self.kept_or_fresh(preferred, sides, palette, false, &Hints::default(), stencil)
            }
        };
        grid.links[1] = self.link(length);
        if let Some(input) = input_of(&own.source.kind)
            && own.fix.is_none()
            && self.outline.distinct.iter().any(|rule| rule.scope == item)
        {
            let mut scratch = self.scratch_instance();
            scratch.inputs[input] = Some(grid.to_text());
            let suspects = length.map(|length| self.suspects(length)).unwrap_or_default();
            let freedom = GridFreedom { is_fresh: preferred.is_none(), takes_any_tile: false, suspects };
            self.make_tiles_distinct(id, &mut grid, &scratch, &freedom);
        }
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
        stencil: Option<&Stencil>,
    ) -> DraftGrid {
        if let Some(preferred) = preferred {
            let mut grid = DraftGrid { palette: palette.into(), ..preferred.clone() };
            grid.resize(sides);
            grid.overlay(stencil);
            return grid;
        }
        let mut grid = DraftGrid::plain(sides, palette.into());
        // Before, so that pieces are put on free cells, and after, since the floor covers all.
        grid.overlay(stencil);
        grid.paint_terrain(fenced, hints, &self.style, self.random);
        grid.overlay(stencil);
        grid.drop_fixed_names();
        grid.draw_quotas(self.random);
        grid
    }

    fn painted_after_example(
        &mut self,
        sides: [usize; 2],
        palette: Palette,
        fenced: bool,
        stencil: Option<&Stencil>,
    ) -> DraftGrid {
        let mut grid = DraftGrid::plain(sides, palette.into());
        if fenced {
            grid.paint_fences(self.random);
        }
        grid.overlay(stencil);
        self.guide.likeness.paint(&mut grid, &self.style, self.random);
        grid
    }
}
