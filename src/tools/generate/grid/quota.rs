//! Makes a grid meet its `border`, `once` and `count`, changing as few tiles as it can.

use rand::RngExt;

use super::Random;
use super::choices::Choices;
use super::grid::Grid;
use super::palette::Quota;
use super::style::{one_of, spread};
use crate::diagnostic::Span;

/// Cells are tried at random this often before they are searched in order.
const PROBES: usize = 24;

/// A quota, and how a grid stands with it.
struct Tally<'a> {
    tiles: &'a Choices,
    count: i64,
    least: i64,
    most: i64,
}

impl Grid {
    /// Gives each quota of a fresh grid a count of its own, more often low than high.
    pub fn draw_quotas(&mut self, random: &mut Random) {
        let mut quotas = self.palette.quotas.clone();
        for quota in &mut quotas {
            let extra = spread(self.tiles.len() as i64 / 3, random);
            let extra = if random.random() { extra } else { spread(extra, random) / 2 };
            let wanted = quota.counts.least().unwrap_or(0).saturating_add(extra);
            quota.counts = quota.counts.nearest(wanted).map(Choices::only).unwrap_or_default();
        }
        self.meet(&quotas, random);
    }

    /// The clauses that it could not meet, each with how many cells it is off by.
    pub fn settle(&mut self, random: &mut Random) -> Vec<(Span, u64)> {
        let palette = self.palette.clone();
        for row in self.tiles.chunks_mut(self.sides[1]) {
            row.iter_mut().filter(|tile| !palette.allowed.contains(**tile)).for_each(|tile| *tile = palette.ground);
            // A row of spaces would be read as a blank line.
            if !palette.numbers && row.iter().all(|tile| *tile == ' ' as i64) {
                row[0] = palette.free.without(&Choices::only(' ' as i64)).nearest(palette.ground).unwrap_or(row[0]);
            }
        }
        self.meet(&palette.quotas, random)
    }

    fn meet(&mut self, quotas: &[Quota], random: &mut Random) -> Vec<(Span, u64)> {
        if let Some(border) = self.palette.border {
            for cell in 0..self.tiles.len() {
                self.tiles[cell] = if self.is_on_edge(cell) { border } else { self.tiles[cell] };
            }
        }
        let mut tallies: Vec<Tally<'_>> = quotas.iter().map(|quota| self.tally(quota)).collect();
        for quota in 0..tallies.len() {
            while tallies[quota].count < tallies[quota].least && self.add(quota, &mut tallies, random).is_some() {}
        }
        for quota in 0..tallies.len() {
            while tallies[quota].count > tallies[quota].most && self.remove(quota, &mut tallies, random).is_some() {}
        }
        let miss = |quota: &Quota, count: i64| quota.counts.nearest(count).map_or(1, |near| near.abs_diff(count));
        let misses = quotas.iter().zip(tallies).map(|(quota, tally)| (quota.span, miss(quota, tally.count)));
        misses.filter(|miss| miss.1 > 0).collect()
    }

    fn tally<'a>(&self, quota: &'a Quota) -> Tally<'a> {
        let count = self.tiles.iter().filter(|tile| quota.tiles.contains(**tile)).count() as i64;
        let near = quota.counts.nearest(count).unwrap_or(count);
        let (least, most) = (quota.counts.least().unwrap_or(near), quota.counts.greatest().unwrap_or(near));
        let has_gaps = quota.counts != Choices::range(least, most);
        Tally {
            tiles: &quota.tiles,
            count,
            least: if has_gaps { near } else { least },
            most: if has_gaps { near } else { most },
        }
    }

    fn add(&mut self, quota: usize, tallies: &mut [Tally<'_>], random: &mut Random) -> Option<()> {
        let wanted = tallies[quota].tiles;
        let tile = Some(with_room(wanted, tallies).or_else(wanted)).filter(|tiles| !tiles.is_empty())?.pick(random);
        let is_spare = |old: i64| {
            let can_spare = |tally: &Tally<'_>| {
                !tally.tiles.contains(old) || tally.tiles.contains(tile) || tally.count > tally.least
            };
            !wanted.contains(old) && tallies.iter().all(can_spare)
        };
        let cell = self.find_cell(is_spare, random)?;
        self.replace(cell, tile, tallies);
        Some(())
    }

    fn remove(&mut self, quota: usize, tallies: &mut [Tally<'_>], random: &mut Random) -> Option<()> {
        let surplus = tallies[quota].tiles;
        let tile = with_room(&self.palette.allowed.without(surplus), tallies).nearest(self.palette.ground)?;
        let is_spare = |old: i64| tallies.iter().all(|tally| !tally.tiles.contains(old) || tally.count > tally.least);
        let cell = self.find_cell(|old| surplus.contains(old) && is_spare(old), random)?;
        self.replace(cell, tile, tallies);
        Some(())
    }

    fn replace(&mut self, cell: usize, tile: i64, tallies: &mut [Tally<'_>]) {
        let old = std::mem::replace(&mut self.tiles[cell], tile);
        for tally in tallies {
            tally.count += i64::from(tally.tiles.contains(tile)) - i64::from(tally.tiles.contains(old));
        }
    }

    /// A cell whose tile suits. It is now and then a corner, and a wall only if little else will do.
    fn find_cell(&self, suits: impl Fn(i64) -> bool, random: &mut Random) -> Option<usize> {
        let fits = |cell: &usize| suits(self.tiles[*cell]) && self.is_paintable(*cell) && !self.pinned.contains(cell);
        let (cells, margin) = (self.tiles.len(), usize::from(self.palette.border.is_some()));
        let [row, col] =
            self.sides.map(|side| one_of(&[margin, side.saturating_sub(1 + margin)], random).min(side - 1));
        let corner = random.random_ratio(1, 4).then_some(row * self.sides[1] + col);
        let start = random.random_range(0..cells);
        let probes = corner.into_iter().chain((0..PROBES).map(|_| random.random_range(0..cells)));
        let mut open = probes.filter(|cell| !self.palette.walls.contains(self.tiles[*cell]));
        open.find(fits).or_else(|| (start..cells).chain(0..start).find(fits))
    }
}

/// Those of `tiles` that no quota is full of.
fn with_room(tiles: &Choices, tallies: &[Tally<'_>]) -> Choices {
    tallies
        .iter()
        .filter(|tally| tally.count >= tally.most)
        .fold(tiles.clone(), |tiles, full| tiles.without(full.tiles))
}
