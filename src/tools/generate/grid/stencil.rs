//! The tiles of a grid that a sketch has settled.

use super::cells::{DraftGrid, OWN_SIDES};
use crate::language::board::{Board, Fences, Frame, IntervalSet};

pub(crate) struct Stencil {
    pub size: [usize; 2],
    /// `None` for a free cell.
    pub tiles: Vec<Option<i64>>,
    fences: Fences,
}

impl Stencil {
    /// `free` is the tile of its free cells.
    pub fn new(board: Board, free: i64) -> Self {
        let tiles = board.tiles.map(|tile| (tile != free).then_some(tile));
        Self { size: [board.frame.rows, board.frame.cols], tiles, fences: board.fences }
    }
}

impl DraftGrid {
    /// Fixes the cells that `stencil` settles, and no others. It must be of the grid's size.
    pub fn overlay(&mut self, stencil: Option<&Stencil>) {
        self.fixed.clear();
        let Some(stencil) = stencil else { return };
        for (cell, tile) in stencil.tiles.iter().enumerate() {
            if let Some(tile) = tile {
                self.fix(cell, *tile);
            }
        }
        self.has_fixed_fences = true;
        if !stencil.fences.is_empty() {
            self.fences = Fences::new(Frame { wrap: true, ..self.frame });
            for cell in 0..self.tiles.len() {
                for side in OWN_SIDES {
                    self.set_fence(cell, side, stencil.fences.get(cell, side));
                }
            }
        }
    }

    pub fn fixed_tiles(&self) -> IntervalSet {
        (0..self.fixed.len()).filter(|cell| self.fixed[*cell]).map(|cell| self.tiles[cell]).collect()
    }

    /// Takes the name of a piece off the free cells, if a fixed cell has it.
    pub fn drop_fixed_names(&mut self) {
        let taken = self.fixed_tiles().intersection(&self.palette.names.union(&self.palette.shaped));
        for cell in 0..self.fixed.len() {
            if !self.fixed[cell] && taken.contains(self.tiles[cell]) {
                self.tiles[cell] = self.palette.ground;
            }
        }
    }
}
