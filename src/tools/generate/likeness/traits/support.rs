//! Tiles that always rest on a wall.

use rand::seq::IndexedRandom;

use super::figure::parts;
use crate::language::board::{IntervalSet, Side};
use crate::tools::generate::grid::DraftGrid;
use crate::tools::generate::random::Random;

/// Each patch of `tiles` has `wall` below one of its cells.
#[derive(Clone)]
pub(crate) struct Support {
    pub tiles: IntervalSet,
    pub wall: i64,
}

impl Support {
    pub fn mend(&self, grid: &mut DraftGrid, random: &mut Random) -> bool {
        let mut is_mended = true;
        for part in parts(grid.frame, &grid.tiles, &self.tiles, true) {
            let mut below: Vec<usize> =
                part.iter().filter_map(|cell| grid.frame.neighbour(*cell, Side::Down)).collect();
            if below.iter().any(|cell| grid.tiles[*cell] == self.wall) {
                continue;
            }
            below.retain(|cell| grid.is_clear(*cell));
            match below.choose(random) {
                Some(cell) => grid.tiles[*cell] = self.wall,
                None => is_mended &= part.iter().all(|cell| grid.is_fixed(*cell)),
            }
        }
        is_mended
    }
}
