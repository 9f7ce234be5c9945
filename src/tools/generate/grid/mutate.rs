//! Small changes to a grid, at random. Each gives `None` if it turns out to change nothing.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::cells::{DraftGrid, OWN_SIDES};
use crate::language::board::Side;
use crate::tools::generate::random::{Random, one_of};
use crate::tools::generate::sets::Choose;

impl DraftGrid {
    pub fn mutate(&mut self, random: &mut Random) {
        self.pinned.clear();
        for _ in 0..16 {
            if self.try_mutation(random).is_some() {
                return;
            }
        }
    }

    /// One that is not fixed, if there is any.
    pub fn some_free_cell(&self, random: &mut Random) -> usize {
        let free: Vec<usize> = (0..self.fixed.len()).filter(|cell| !self.fixed[*cell]).collect();
        free.choose(random).copied().unwrap_or_else(|| random.random_range(0..self.tiles.len()))
    }

    fn try_mutation(&mut self, random: &mut Random) -> Option<()> {
        let cells = self.tiles.len();
        let cell = self.some_free_cell(random);
        let side = one_of(&Side::ALL, random);
        if !self.fences.is_empty() && !self.has_fixed_fences && random.random_ratio(3, 4) {
            let side = OWN_SIDES[random.random_range(0..2)];
            self.set_fence(cell, side, !self.fences.get(cell, side));
            return Some(());
        }
        if self.palette.shaped.contains(self.tiles[cell]) && random.random_ratio(7, 8) {
            return self.move_patch(cell, side, random);
        }
        let anywhere = self.some_free_cell(random);
        match random.random_range(0..16) {
            0..=8 => self.repaint(cell, random),
            9..=12 => self.swap(cell, self.frame.neighbour(cell, side)?),
            13 => self.swap(cell, anywhere),
            _ => {
                let is_special = |tile: i64| !self.palette.free.contains(tile) && !self.palette.shaped.contains(tile);
                let special: Vec<usize> = (0..cells).filter(|cell| is_special(self.tiles[*cell])).collect();
                let cell = *special.choose(random)?;
                self.swap(cell, if random.random_ratio(1, 3) { self.frame.neighbour(cell, side)? } else { anywhere })
            }
        }
    }

    fn repaint(&mut self, cell: usize, random: &mut Random) -> Option<()> {
        let palette = &self.palette;
        let old = self.tiles[cell];
        let tile = match random.random_range(0..8) {
            0 => palette.ground,
            1..=3 if palette.free.len() > 4 => one_of(&self.tiles, random),
            // Numbers stay about as small as they are.
            _ if palette.numbers => {
                palette.allowed.near_zero(one_of(&self.tiles, random).saturating_abs().saturating_add(9)).pick(random)
            }
            4 => palette.allowed.pick(random),
            _ => palette.free.pick(random),
        };
        if tile == old
            || !self.is_paintable(cell)
            || palette.is_counted_exactly(old)
            || palette.is_counted_exactly(tile)
        {
            return None;
        }
        self.paint(cell, tile);
        // A lone cell is seldom the shape that is wanted.
        if self.palette.shaped.contains(tile)
            && let Some(beside) = self.frame.neighbour(cell, one_of(&Side::ALL, random))
            && self.palette.free.contains(self.tiles[beside])
            && !self.is_fixed(beside)
        {
            self.paint(beside, tile);
        }
        Some(())
    }

    fn swap(&mut self, a: usize, b: usize) -> Option<()> {
        let can_move = |cell: usize| self.is_paintable(cell) && !self.palette.shaped.contains(self.tiles[cell]);
        if self.tiles[a] == self.tiles[b] || !can_move(a) || !can_move(b) {
            return None;
        }
        self.tiles.swap(a, b);
        Some(())
    }

    /// Shifts or removes every cell that shows the same tile as `cell`.
    fn move_patch(&mut self, cell: usize, side: Side, random: &mut Random) -> Option<()> {
        let tile = self.tiles[cell];
        let patch: Vec<usize> = (0..self.tiles.len()).filter(|cell| self.tiles[*cell] == tile).collect();
        if patch.iter().any(|cell| self.is_fixed(*cell)) {
            return None;
        }
        let has_room = |cell: &usize| {
            self.tiles[*cell] == tile || (self.palette.free.contains(self.tiles[*cell]) && !self.is_fixed(*cell))
        };
        let moved: Vec<usize> = if random.random_ratio(1, 6) {
            Vec::new()
        } else {
            patch.iter().map(|cell| self.frame.neighbour(*cell, side).filter(has_room)).collect::<Option<_>>()?
        };
        for cell in patch {
            self.tiles[cell] = self.palette.ground;
        }
        for cell in moved {
            self.tiles[cell] = tile;
        }
        Some(())
    }
}
