// TRANSITIONAL: the old names of what `language::board` now owns. Delete this file with its last user.

use super::{Evaluator, Instance, Value};
use crate::diagnostic::{Result, Span};
use crate::language::board::Side;
pub(crate) use crate::language::board::{Board, Fragment as Line, Frame, IntervalSet as TileSet, Point, Tiles, Walls};
use crate::language::check::program;

pub(crate) const ORTHOGONAL: [Point; 4] =
    [Side::Down.offset(), Side::Left.offset(), Side::Right.offset(), Side::Up.offset()];

impl Point {
    pub fn side(self) -> Option<usize> {
        Side::of(self).map(Side::index)
    }
}

impl TileSet {
    pub fn codes(&self) -> impl Iterator<Item = i64> {
        self.iter()
    }
}

/// Use `Instance::tile_rules`.
pub(crate) struct TileRules {
    pub numbers: bool,
    pub allowed: Option<TileSet>,
    pub named: TileSet,
    pub once: Vec<(TileSet, Span)>,
    pub counts: Vec<(TileSet, Value, Span)>,
    pub border: Option<(i64, Span)>,
}

impl TileRules {
    pub fn new(instance: &Instance, clauses: &program::TileRules) -> Result<Self> {
        let rules = instance.tile_rules(clauses)?;
        let mut counts = Vec::new();
        for (count, (_, amounts)) in rules.counts.into_iter().zip(&clauses.counts) {
            counts.push((count.tiles, Evaluator::new(instance).value(amounts)?, count.span));
        }
        Ok(Self {
            numbers: rules.numbers,
            allowed: rules.allowed,
            named: rules.named,
            once: rules.once,
            counts,
            border: rules.border,
        })
    }
}
