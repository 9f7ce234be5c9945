//! The clauses after a board or grid, with their values worked out.

use super::{Evaluator, Instance, TileSet, Value};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::check::{Expr, program};

#[derive(Clone, Debug)]
pub(crate) struct TileRules {
    pub numbers: bool,
    /// What `of` and the other clauses name. `None` without `of`, when any tile may be read.
    pub allowed: Option<TileSet>,
    /// What the clauses other than `of` name.
    pub named: TileSet,
    pub once: Vec<(TileSet, Span)>,
    /// Each with an int, or a collection of ints.
    pub counts: Vec<(TileSet, Value, Span)>,
    pub border: Option<(i64, Span)>,
    pub pad: Option<i64>,
}

impl TileRules {
    pub fn new(instance: &Instance, clauses: &program::TileRules) -> Result<Self> {
        let value = |expr: &Expr| -> Result<Value> { Ok(Evaluator::new(instance).value(expr)?) };
        let tiles = |expr: &Expr| value(expr).map(|tiles| TileSet::of(&tiles));
        let one_tile = |expr: &Expr| {
            let code = value(expr)?.tile_code();
            code.ok_or_else(|| {
                Problem::at(Code::Tile, expr.span, "this must be exactly one tile")
                    .help("give one character, or one int")
            })
        };
        let named =
            clauses.named().try_fold(TileSet::default(), |all, expr| tiles(expr).map(|more| all.union(&more)))?;
        let listed =
            if clauses.any_int { Some(TileSet::everything()) } else { clauses.of.as_ref().map(tiles).transpose()? };
        Ok(Self {
            numbers: clauses.numbers,
            allowed: listed.map(|listed| listed.union(&named)),
            named,
            once: clauses.once.iter().map(|expr| Ok((tiles(expr)?, expr.span))).collect::<Result<_>>()?,
            counts: clauses
                .counts
                .iter()
                .map(|(expr, n)| Ok((tiles(expr)?, value(n)?, expr.span.to(n.span))))
                .collect::<Result<_>>()?,
            border: clauses.border.as_ref().map(|expr| one_tile(expr).map(|tile| (tile, expr.span))).transpose()?,
            pad: clauses.pad.as_ref().map(one_tile).transpose()?,
        })
    }

    /// Whether a clause names this character as a tile.
    pub fn names(&self, tile: char) -> bool {
        !self.numbers && self.allowed.as_ref().unwrap_or(&self.named).contains(tile as i64)
    }

    pub fn only_digits(&self) -> bool {
        self.numbers
            && self
                .allowed
                .as_ref()
                .is_some_and(|allowed| allowed.ranges().iter().all(|(low, high)| *low >= 0 && *high <= 9))
    }
}
