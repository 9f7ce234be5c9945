//! Makes a grid meet its `border`, `once` and `count`, changing as few tiles as it can.

use rand::RngExt;

use super::cells::DraftGrid;
use super::palette::Quota;
use crate::diagnostic::Span;
use crate::language::board::IntervalSet;
use crate::tools::generate::random::{Random, one_of, spread};
use crate::tools::generate::sets::Choose;

/// Cells are tried at random this often before they are searched in order.
const PROBES: usize = 24;

/// A quota, and how a grid stands with it.
struct QuotaCount<'a> {
    tiles: &'a IntervalSet,
    cells: i64,
    least: i64,
    most: i64,
}

impl DraftGrid {
    /// Gives each quota of a fresh grid a count of its own, more often low than high.
    pub fn draw_quotas(&mut self, random: &mut Random) {
        self.place_singles(true, random);
        let mut quotas = self.palette.quotas.clone();
        for quota in &mut quotas {
            let extra = spread(self.tiles.len() as i64 / 3, random);
            let extra = if random.random() { extra } else { spread(extra, random) / 2 };
            let wanted = quota.counts.least().unwrap_or(0).saturating_add(extra);
            quota.counts = quota.counts.nearest(wanted).map(IntervalSet::only).unwrap_or_default();
        }
        self.meet(&quotas, random);
    }

    /// The clauses that it could not meet, each with how many cells it is off by.
    pub fn settle(&mut self, random: &mut Random) -> Vec<(Span, u64)> {
        let palette = self.palette.clone();
        // First, so that tiles beyond a limit that has come down keep their order.
        self.place_singles(false, random);
        let space = ' ' as i64;
        for first in (0..self.tiles.len()).step_by(self.frame.cols) {
            let mut row = first..first + self.frame.cols;
            for cell in row.clone() {
                if !palette.allowed.contains(self.tiles[cell]) && !self.is_fixed(cell) {
                    self.tiles[cell] = palette.ground;
                }
            }
            // A row of spaces would be read as a blank line.
            if !palette.numbers
                && self.tiles[row.clone()].iter().all(|tile| *tile == space)
                && let Some(cell) = row.find(|cell| !self.is_fixed(*cell))
            {
                self.tiles[cell] =
                    palette.free.difference(&IntervalSet::only(space)).nearest(palette.ground).unwrap_or(space);
            }
        }
        let mut misses = self.meet(&palette.quotas, random);
        misses.extend(self.place_singles(false, random));
        misses
    }

    fn meet(&mut self, quotas: &[Quota], random: &mut Random) -> Vec<(Span, u64)> {
        if let Some(border) = self.palette.border {
            for cell in 0..self.tiles.len() {
                if self.frame.is_on_edge(cell) && !self.is_fixed(cell) {
                    self.tiles[cell] = border;
                }
            }
        }
        let mut counts: Vec<QuotaCount<'_>> = quotas.iter().map(|quota| self.count_for(quota)).collect();
        for quota in 0..counts.len() {
            while counts[quota].cells < counts[quota].least && self.add(quota, &mut counts, random).is_some() {}
        }
        for quota in 0..counts.len() {
            while counts[quota].cells > counts[quota].most && self.remove(quota, &mut counts, random).is_some() {}
        }
        let miss = |quota: &Quota, count: i64| quota.counts.nearest(count).map_or(1, |near| near.abs_diff(count));
        let misses = quotas.iter().zip(counts).map(|(quota, count)| (quota.span, miss(quota, count.cells)));
        misses.filter(|(_, miss)| *miss > 0).collect()
    }

    fn count_for<'a>(&self, quota: &'a Quota) -> QuotaCount<'a> {
        let count = self.tiles.iter().filter(|tile| quota.tiles.contains(**tile)).count() as i64;
        let near = quota.counts.nearest(count).unwrap_or(count);
        let (least, most) = (quota.counts.least().unwrap_or(near), quota.counts.greatest().unwrap_or(near));
        let has_gaps = quota.counts != IntervalSet::range(least, most);
        QuotaCount {
            tiles: &quota.tiles,
            cells: count,
            least: if has_gaps { near } else { least },
            most: if has_gaps { near } else { most },
        }
    }

    fn add(&mut self, quota: usize, counts: &mut [QuotaCount<'_>], random: &mut Random) -> Option<()> {
        let wanted = counts[quota].tiles;
        if wanted.is_empty() {
            return None;
        }
        let tile = self.without_used_names(with_room(wanted, counts).or_else(wanted)).pick(random);
        let is_spare = |old: i64| {
            let can_spare = |count: &QuotaCount<'_>| {
                !count.tiles.contains(old) || count.tiles.contains(tile) || count.cells > count.least
            };
            !wanted.contains(old) && counts.iter().all(can_spare)
        };
        let cell = self.find_cell(is_spare, random)?;
        self.replace(cell, tile, counts);
        Some(())
    }

    /// All of `tiles` if that would leave none.
    fn without_used_names(&self, tiles: IntervalSet) -> IntervalSet {
        let names = self.palette.names.intersection(&tiles);
        if names.is_empty() {
            return tiles;
        }
        let used: IntervalSet = self.tiles.iter().copied().filter(|tile| names.contains(*tile)).collect();
        tiles.difference(&used).or_else(&tiles)
    }

    fn remove(&mut self, quota: usize, counts: &mut [QuotaCount<'_>], random: &mut Random) -> Option<()> {
        let surplus = counts[quota].tiles;
        let tile = with_room(&self.palette.allowed.difference(surplus), counts).nearest(self.palette.ground)?;
        let is_spare = |old: i64| counts.iter().all(|count| !count.tiles.contains(old) || count.cells > count.least);
        let cell = self.find_cell(|old| surplus.contains(old) && is_spare(old), random)?;
        self.replace(cell, tile, counts);
        Some(())
    }

    fn replace(&mut self, cell: usize, tile: i64, counts: &mut [QuotaCount<'_>]) {
        let old = std::mem::replace(&mut self.tiles[cell], tile);
        for count in counts {
            count.cells += i64::from(count.tiles.contains(tile)) - i64::from(count.tiles.contains(old));
        }
    }

    /// A cell whose tile suits. It is now and then a corner, and a wall only if little else will do.
    fn find_cell(&self, suits: impl Fn(i64) -> bool, random: &mut Random) -> Option<usize> {
        let fits = |cell: &usize| suits(self.tiles[*cell]) && self.is_loose(*cell);
        let cells = self.tiles.len();
        let margin = usize::from(self.palette.border.is_some());
        let [row, col] =
            self.size().map(|side| one_of(&[margin, side.saturating_sub(1 + margin)], random).min(side - 1));
        let tries_corner = random.random_ratio(1, 4);
        let start = random.random_range(0..cells);
        let is_best = |cell: usize| !self.palette.walls.contains(self.tiles[cell]) && fits(&cell);
        let corner = row * self.frame.cols + col;
        if tries_corner && is_best(corner) {
            return Some(corner);
        }
        for _ in 0..PROBES {
            let cell = random.random_range(0..cells);
            if is_best(cell) {
                return Some(cell);
            }
        }
        (start..cells).chain(0..start).find(fits)
    }
}

/// Those of `tiles` that no quota is full of.
fn with_room(tiles: &IntervalSet, counts: &[QuotaCount<'_>]) -> IntervalSet {
    counts
        .iter()
        .filter(|count| count.cells >= count.most)
        .fold(tiles.clone(), |tiles, full| tiles.difference(full.tiles))
}
