//! Two sets of tiles that always cover as many cells, such as boxes and targets.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::language::board::IntervalSet;
use crate::tools::generate::grid::DraftGrid;
use crate::tools::generate::random::Random;
use crate::tools::generate::sets::Choose;

#[derive(Clone)]
pub(crate) struct Balance {
    /// Neither is a part of the other.
    pub sets: [IntervalSet; 2],
    /// The fewest cells of each.
    pub least: usize,
}

impl Balance {
    pub fn mend(&self, grid: &mut DraftGrid, random: &mut Random) -> bool {
        let counts = self.sets.each_ref().map(|set| grid.tiles.iter().filter(|tile| set.contains(**tile)).count());
        let [fewer, more] = [counts[0].min(counts[1]), counts[0].max(counts[1])].map(|count| count.max(self.least));
        if counts == [more; 2] {
            return true;
        }
        let mut wanted = if random.random() { [fewer, more] } else { [more, fewer] }.into_iter();
        wanted.any(|count| self.bring_to(count, counts, grid, random))
    }

    /// Changes nothing if it cannot.
    fn bring_to(&self, wanted: usize, counts: [usize; 2], grid: &mut DraftGrid, random: &mut Random) -> bool {
        let mut clear = grid.clear_cells();
        clear.shuffle(random);
        let mut changes = Vec::new();
        for (own, count) in counts.into_iter().enumerate() {
            let only = self.sets[own].difference(&self.sets[1 - own]).intersection(&grid.palette.allowed);
            let tiles = only.difference(&grid.palette.counted()).or_else(&only);
            let mut spare: Vec<usize> = (0..grid.tiles.len())
                .filter(|cell| tiles.contains(grid.tiles[*cell]) && grid.is_loose(*cell))
                .collect();
            spare.shuffle(random);
            for _ in wanted..count {
                let Some(cell) = spare.pop() else { return false };
                changes.push((cell, grid.palette.ground));
            }
            for _ in count..wanted {
                let Some(cell) = clear.pop().filter(|_| !tiles.is_empty()) else { return false };
                changes.push((cell, tiles.pick(random)));
            }
        }
        for (cell, tile) in changes {
            grid.tiles[cell] = tile;
        }
        true
    }
}
