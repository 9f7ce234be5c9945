//! Gives many cells of a grid different tiles at once.

use std::collections::HashSet;

use rand::seq::SliceRandom;

use super::cells::DraftGrid;
use crate::diagnostic::Span;
use crate::language::board::IntervalSet;
use crate::tools::generate::deal::Dealer;
use crate::tools::generate::random::Random;

impl DraftGrid {
    /// Unless it `is_fresh`, it changes as few of `cells` as it can. Says for how many there was no tile left.
    pub fn deal(
        &mut self,
        mut cells: Vec<usize>,
        allowed: &IntervalSet,
        reach: i64,
        is_fresh: bool,
        random: &mut Random,
    ) -> usize {
        let pinned: HashSet<usize> = self.pinned.iter().copied().collect();
        cells.sort_by_key(|cell| !pinned.contains(cell));
        let places = cells.iter().map(|cell| (!is_fresh).then_some(self.tiles[*cell])).collect();
        let mut lacking = 0;
        for (cell, tile) in
            cells.into_iter().zip(Dealer { allowed, reach, taken: &mut HashSet::new() }.deal(places, random))
        {
            match tile {
                Some(tile) => self.tiles[cell] = tile,
                None => lacking += 1,
            }
        }
        lacking
    }

    /// Shows each tile of `Palette::singles` once. Gives the clauses that it could not meet, as `settle` does.
    pub(super) fn place_singles(&mut self, is_fresh: bool, random: &mut Random) -> Vec<(Span, u64)> {
        let palette = self.palette.clone();
        let mut misses = Vec::new();
        for (tiles, span) in &palette.singles {
            let tiles = &tiles.difference(&self.fixed_tiles());
            let cells = self.cells_for_singles(tiles, is_fresh, random);
            let placed = cells.len() as u64;
            if placed == tiles.len() {
                self.deal(cells, tiles, i64::MAX, is_fresh, random);
            }
            let shown = self.tiles.iter().filter(|tile| tiles.contains(**tile)).count() as u64;
            let miss = (tiles.len() - placed).max(shown.saturating_sub(tiles.len()));
            if miss > 0 {
                misses.push((*span, miss));
            }
        }
        misses
    }

    /// As many cells as there are `tiles`, if it has them. The other cells are left with none of `tiles`.
    fn cells_for_singles(&mut self, tiles: &IntervalSet, is_fresh: bool, random: &mut Random) -> Vec<usize> {
        let mut cells: Vec<usize> = (0..self.tiles.len()).filter(|cell| self.is_paintable(*cell)).collect();
        if cells.len() as u64 <= tiles.len() {
            return cells;
        }
        cells.shuffle(random);
        let mut seen = HashSet::new();
        // Those that show one already, and then those that no clause counts.
        cells.sort_by_cached_key(|cell| match self.tiles[*cell] {
            tile if tiles.contains(tile) => u8::from(is_fresh || !seen.insert(tile)),
            tile => 1 + u8::from(!self.palette.free.contains(tile)),
        });
        for cell in cells.split_off(tiles.len() as usize) {
            if tiles.contains(self.tiles[cell]) {
                self.tiles[cell] = self.palette.ground;
            }
        }
        cells
    }
}
