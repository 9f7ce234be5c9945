//! The builder's work on boards, grids and texts.

use std::sync::Arc;

use super::breach::Suspect;
use super::build::{Builder, MOST_BULK, USUAL_SIZES};
use super::choices::Choices;
use super::draft::{Datum, Slot};
use super::fix::Fix;
use super::grid::Grid;
use super::hints::Hints;
use super::palette::Palette;
use super::style::Role;
use crate::diagnostic::{Code, Problem, Result};
use crate::language::check::{Expr, Type, program};
use crate::language::eval::{Board, Frame, Map, TileRules, Value};

/// `None` if the case is given up before this item.
type Made = Result<Option<(Datum, Value)>>;

impl Builder<'_, '_> {
    pub fn grid(
        &mut self,
        slot: Slot,
        fenced: bool,
        size: Option<&(Expr, Expr)>,
        clauses: &program::TileRules,
        wish: &Datum,
    ) -> Made {
        let (plan, no_hints) = (self.plan, Hints::default());
        let is_board = plan.board == Some(slot.item);
        let limits = [size.map(|size| &size.0), size.map(|size| &size.1)];
        let wish = if let Datum::Grid(grid) = wish { Some(&**grid) } else { None };
        let least = if is_board && wish.is_none() { self.side_for_coordinates() } else { USUAL_SIZES.0 };
        let mut sides = [0; 2];
        for (axis, limit) in limits.into_iter().enumerate() {
            let is_open = limit.is_none_or(|limit| limit.ty != Type::Int);
            let fix = plan.fixed_sides[axis].as_ref().filter(|_| is_board && is_open);
            let usual = Choices::range(least, least.max(USUAL_SIZES.1));
            sides[axis] = self.choose(limit, usual, fix, Role::Side, wish.map(|grid| grid.sides[axis] as i64))?;
        }
        // No int records the sides of such a grid, so repair could not bring them down.
        while limits.iter().any(|limit| limit.is_some_and(|limit| limit.ty != Type::Int))
            && sides[0].saturating_mul(sides[1]) > MOST_BULK as i64 / 2
        {
            let longer = usize::from(sides[1] > sides[0]);
            sides[longer] /= 2;
        }
        let suspects = |builder: &Self| builder.grid_suspects(slot, limits);
        if !self.has_room(slot.item, sides[0].max(0).saturating_mul(sides[1].max(0)) as usize, suspects) {
            return Ok(None);
        }
        let (rows, cols) = Frame::check_size(sides[0], sides[1], plan.items[slot.item].source.span)?;
        let (rules, hints) =
            (TileRules::new(&self.built.instance, clauses)?, if is_board { &plan.hints } else { &no_hints });
        let mut grid = self.kept_or_fresh(wish, [rows, cols], Palette::new(&rules, hints), fenced, hints);
        grid.links = limits.map(|limit| self.link(limit));
        for (span, miss) in grid.settle(self.random) {
            self.breach(span, "this keeps not fitting on the board", miss as f64, suspects(self));
        }
        let board = grid.to_board(self.built.instance.frame(rows, cols), rules.allowed, &rules.named);
        let value = if is_board {
            self.built.instance.set_board(board);
            Value::Bool(true)
        } else {
            let Board { frame, tiles, numbers, .. } = board;
            Value::Map(Arc::new(Map::Grid { frame, tiles, numbers }))
        };
        Ok(Some((Datum::Grid(grid.into()), value)))
    }

    /// The least side of a board that has room for the coordinates read so far.
    fn side_for_coordinates(&self) -> i64 {
        let side = |(slot, datum): (Slot, &Datum)| match datum {
            Datum::Int(at) if self.plan.items[slot.item].role == Role::Coordinate => {
                at.saturating_add(1 - self.plan.program.origin)
            }
            _ => 0,
        };
        self.built.draft.data().map(side).fold(USUAL_SIZES.0, i64::max)
    }

    pub fn text(&mut self, item: usize, length: Option<&Expr>, characters: Option<&Expr>, wish: &Datum) -> Made {
        let wish = if let Datum::Grid(grid) = wish { Some(&**grid) } else { None };
        let mut grid = if let Some(Fix::Text(fixed)) = &self.plan.items[item].fix {
            let tiles: Vec<i64> = fixed.chars().map(|tile| tile as i64).collect();
            let plain = Grid::plain([1, tiles.len()], Palette::of_text(tiles.iter().copied().collect()).into());
            Grid { tiles, ..plain }
        } else {
            let listed =
                characters.map(|characters| self.value(characters)).transpose()?.map(|text| Choices::of(&text));
            let letters = listed
                .unwrap_or_else(|| Choices::range('a' as i64, 'z' as i64))
                .without(&Choices::range(0, ' ' as i64));
            let usual = Choices::range(USUAL_SIZES.0, USUAL_SIZES.1);
            let size = self.choose(length, usual, None, Role::Length, wish.map(|grid| grid.sides[1] as i64))?;
            if size < 1 || letters.is_empty() {
                return Err(Problem::at(
                    Code::Refused,
                    self.plan.items[item].source.span,
                    "this text keeps being empty",
                ));
            }
            if !self.has_room(item, size as usize, |builder| {
                length.map(|length| builder.suspects(length)).unwrap_or_default()
            }) {
                return Ok(None);
            }
            self.kept_or_fresh(wish, [1, size as usize], Palette::of_text(letters), false, &Hints::default())
        };
        grid.links[1] = self.link(length);
        grid.settle(self.random);
        let text = Value::Text(grid.tiles.iter().filter_map(|tile| char::from_u32(*tile as u32)).collect());
        Ok(Some((Datum::Grid(grid.into()), text)))
    }

    fn kept_or_fresh(
        &mut self,
        wish: Option<&Grid>,
        sides: [usize; 2],
        palette: Palette,
        fenced: bool,
        hints: &Hints,
    ) -> Grid {
        if let Some(wish) = wish {
            let mut grid = Grid { palette: palette.into(), ..wish.clone() };
            grid.resize(sides);
            return grid;
        }
        let mut grid = Grid::plain(sides, palette.into());
        grid.paint_terrain(fenced, hints, self.style, self.random);
        grid.draw_quotas(self.random);
        grid
    }

    /// What decides the size of a grid.
    pub fn grid_suspects(&self, slot: Slot, limits: [Option<&Expr>; 2]) -> Vec<Suspect> {
        let mut suspects: Vec<Suspect> = limits.into_iter().flatten().flat_map(|limit| self.suspects(limit)).collect();
        suspects.extend(
            limits.iter().any(|limit| limit.is_none_or(|limit| limit.ty != Type::Int)).then_some(Suspect::Sides(slot)),
        );
        suspects
    }
}
