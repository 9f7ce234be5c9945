//! The tiles that one grid may show, and what each is good for.

use crate::diagnostic::Span;
use crate::language::board::{IntervalSet, TileRules};
use crate::tools::generate::block::Hints;
use crate::tools::generate::sets::Choose;

#[derive(Clone, Debug)]
pub(crate) struct Palette {
    pub numbers: bool,
    /// Never empty.
    pub allowed: IntervalSet,
    /// The plainest tile.
    pub ground: i64,
    pub walls: IntervalSet,
    /// What may be strewn anywhere: no quota counts it, and no piece starts on it. Never empty.
    pub free: IntervalSet,
    /// Tiles whose connected patches are single pieces.
    pub shaped: IntervalSet,
    /// Tiles that name a piece of one cell, so that a second is an error.
    pub names: IntervalSet,
    pub quotas: Vec<Quota>,
    /// The `once` clauses that fill the grid, or name too many tiles to give each a quota.
    pub singles: Vec<(IntervalSet, Span)>,
    pub border: Option<i64>,
}

/// How many cells may show one of some tiles.
#[derive(Clone, Debug)]
pub(crate) struct Quota {
    pub tiles: IntervalSet,
    pub counts: IntervalSet,
    pub span: Span,
}

impl Quota {
    fn one(tiles: IntervalSet, span: Span) -> Self {
        Self { tiles, counts: IntervalSet::only(1), span }
    }
}

/// In order of preference.
const PLAIN_TILES: &str = ".-_0";
/// Each quota takes a pass over the grid, so a `once` of more tiles than this is dealt.
const MOST_QUOTAS: u64 = 64;

impl Palette {
    pub fn new(rules: &TileRules, hints: &Hints, cells: usize) -> Self {
        let allowed = allowed_tiles(rules, hints);
        let is_dealt = |(tiles, _): &(IntervalSet, Span)| tiles.len() > MOST_QUOTAS || tiles.len() >= cells as u64;
        let (singles, once): (Vec<_>, Vec<_>) = rules.once.iter().cloned().partition(is_dealt);
        let mut quotas = clause_quotas(&once, rules);
        let counted = singles.iter().fold(counted_tiles(&quotas), |all, (tiles, _)| all.union(tiles));
        for (tiles, span) in &hints.unique {
            let tiles = tiles.intersection(&allowed);
            if !tiles.difference(&counted).is_empty() {
                quotas.push(Quota::one(tiles, *span));
            }
        }
        let uncounted = allowed.difference(&counted).or_else(&allowed);
        let unique = hints.unique.iter().map(|(tiles, _)| tiles);
        let reserved = unique.chain(hints.start_tiles.iter().map(|start| &start.tiles));
        let free = reserved.fold(uncounted.clone(), |free, tiles| free.difference(tiles)).or_else(&uncounted);
        let shapes = hints.start_tiles.iter().filter(|start| start.shaped);
        let names = hints.start_tiles.iter().filter(|start| start.named && !start.shaped);
        Self {
            numbers: rules.numbers,
            allowed,
            ground: plainest_tile(&free, rules.numbers, hints),
            walls: hints.walls.intersection(&free),
            free,
            shaped: shapes.fold(IntervalSet::default(), |all, start| all.union(&start.tiles)),
            names: names.fold(IntervalSet::default(), |all, start| all.union(&start.tiles)),
            quotas,
            singles,
            border: rules.border.map(|(tile, _)| tile),
        }
    }

    /// For the characters of a text. There must be some.
    pub fn of_text(allowed: IntervalSet) -> Self {
        Self {
            numbers: false,
            free: allowed.clone(),
            ground: allowed.least().unwrap_or(0),
            allowed,
            walls: IntervalSet::default(),
            shaped: IntervalSet::default(),
            names: IntervalSet::default(),
            quotas: Vec::new(),
            singles: Vec::new(),
            border: None,
        }
    }

    /// Whether a cell can stop showing `tile` only if another starts to.
    pub fn is_counted_exactly(&self, tile: i64) -> bool {
        self.quotas.iter().any(|quota| quota.counts.len() == 1 && quota.tiles.contains(tile))
            || self.singles.iter().any(|(tiles, _)| tiles.contains(tile))
    }

    pub fn counted(&self) -> IntervalSet {
        counted_tiles(&self.quotas)
    }

    /// How far from plain a tile is.
    pub fn weight(&self, tile: i64) -> u64 {
        if self.numbers { tile.abs_diff(self.ground) } else { u64::from(tile != self.ground) }
    }
}

fn allowed_tiles(rules: &TileRules, hints: &Hints) -> IntervalSet {
    let usual = if rules.numbers { IntervalSet::range(0, 9) } else { IntervalSet::only('.' as i64) };
    let known = rules.named.union(&hints.mentioned).union(&hints.shown);
    match rules.allowed.clone() {
        Some(all) if all == IntervalSet::everything() => known.union(&IntervalSet::range(-9, 99)),
        Some(listed) => listed.or_else(&usual),
        None if known.is_empty() && !rules.numbers => usual.union(&IntervalSet::only('#' as i64)),
        None => known.union(&usual),
    }
}

/// Those of `once` and `count`.
fn clause_quotas(once: &[(IntervalSet, Span)], rules: &TileRules) -> Vec<Quota> {
    let mut quotas = Vec::new();
    for (tiles, span) in once {
        quotas.extend(tiles.iter().map(|tile| Quota::one(IntervalSet::only(tile), *span)));
    }
    for count in &rules.counts {
        quotas.push(Quota { tiles: count.tiles.clone(), counts: count.amounts.clone(), span: count.span });
    }
    quotas
}

fn counted_tiles(quotas: &[Quota]) -> IntervalSet {
    quotas.iter().fold(IntervalSet::default(), |all, quota| all.union(&quota.tiles))
}

fn plainest_tile(free: &IntervalSet, numbers: bool, hints: &Hints) -> i64 {
    let floor = free.difference(&hints.walls).or_else(free);
    let plain = floor.difference(&hints.mentioned).or_else(&floor);
    if numbers {
        return plain.nearest(0).unwrap_or(0);
    }
    let preferred = PLAIN_TILES.chars().map(|tile| tile as i64).find(|tile| plain.contains(*tile));
    preferred.or(plain.nearest('A' as i64)).unwrap_or(0)
}
