//! The tiles that one grid may show, and what each is good for.

use super::choices::Choices;
use super::hints::Hints;
use crate::diagnostic::Span;
use crate::language::eval::TileRules;

#[derive(Debug)]
pub(super) struct Palette {
    pub numbers: bool,
    /// Never empty.
    pub allowed: Choices,
    /// The plainest tile.
    pub ground: i64,
    pub walls: Choices,
    /// What may be strewn anywhere: no quota counts it, and no piece starts on it. Never empty.
    pub free: Choices,
    /// Tiles whose connected patches are single pieces.
    pub shaped: Choices,
    pub quotas: Vec<Quota>,
    pub border: Option<i64>,
}

/// How many cells may show one of some tiles.
#[derive(Clone, Debug)]
pub(super) struct Quota {
    pub tiles: Choices,
    pub counts: Choices,
    pub span: Span,
}

/// In order of preference.
const PLAIN_TILES: &str = ".-_0";
/// A `once` of more tiles than this fits on no board that is made here.
const MOST_QUOTAS: usize = 1 << 16;

impl Palette {
    pub fn new(rules: &TileRules, hints: &Hints) -> Self {
        let (numbers, named) = (rules.numbers, Choices::from(&rules.named));
        let usual = if numbers { Choices::range(0, 9) } else { Choices::only('.' as i64) };
        let known = named.or(&hints.mentioned).or(&hints.shown);
        let allowed = match rules.allowed.as_ref().map(Choices::from) {
            Some(all) if all == Choices::everything() => known.or(&Choices::range(-9, 99)),
            Some(listed) => listed.or_else(&usual),
            None if known.is_empty() && !numbers => usual.or(&Choices::only('#' as i64)),
            None => known.or(&usual),
        };
        let one = |tiles: Choices, span: Span| Quota { tiles, counts: Choices::only(1), span };
        let mut quotas: Vec<Quota> = Vec::new();
        for (tiles, span) in &rules.once {
            quotas.extend(tiles.codes().take(MOST_QUOTAS).map(|tile| one(Choices::only(tile), *span)));
        }
        for (tiles, counts, span) in &rules.counts {
            quotas.push(Quota { tiles: tiles.into(), counts: Choices::of(counts), span: *span });
        }
        let counted = quotas.iter().fold(Choices::default(), |all, quota| all.or(&quota.tiles));
        let unique = hints.unique.iter().map(|(tiles, span)| one(tiles.and(&allowed), *span));
        quotas.extend(unique.filter(|quota| !quota.tiles.without(&counted).is_empty()));

        let reserved = hints.unique.iter().map(|unique| &unique.0).chain(hints.herds.iter().map(|herd| &herd.tiles));
        let uncounted = allowed.without(&counted).or_else(&allowed);
        let free = reserved.fold(uncounted.clone(), |free, tiles| free.without(tiles)).or_else(&uncounted);
        let floor = free.without(&hints.walls).or_else(&free);
        let plain = floor.without(&hints.mentioned).or_else(&floor);
        let preferred = PLAIN_TILES.chars().map(|tile| tile as i64).find(|tile| !numbers && plain.contains(*tile));
        let ground = preferred.or(plain.nearest(if numbers { 0 } else { 'A' as i64 })).unwrap_or(0);
        let shaped =
            hints.herds.iter().filter(|herd| herd.shaped).fold(Choices::default(), |all, herd| all.or(&herd.tiles));
        let (walls, border) = (hints.walls.and(&free), rules.border.map(|border| border.0));
        Self { numbers, allowed, ground, walls, free, shaped, quotas, border }
    }

    /// For the characters of a text. There must be some.
    pub fn of_text(allowed: Choices) -> Self {
        let (ground, none) = (allowed.least().unwrap_or(0), Choices::default());
        Self {
            numbers: false,
            free: allowed.clone(),
            allowed,
            ground,
            walls: none.clone(),
            shaped: none,
            quotas: Vec::new(),
            border: None,
        }
    }

    /// Whether a cell can stop showing `tile` only if another starts to.
    pub fn is_counted_exactly(&self, tile: i64) -> bool {
        self.quotas.iter().any(|quota| quota.counts.len() == 1 && quota.tiles.contains(tile))
    }

    /// How far from plain a tile is.
    pub fn weight(&self, tile: i64) -> u64 {
        if self.numbers { tile.abs_diff(self.ground) } else { u64::from(tile != self.ground) }
    }
}
