//! How many of each thing suit a board, and keeping a search from strewing more.

use rand::seq::IteratorRandom;

use super::Likeness;
use super::examples::{Example, Legend};
use crate::language::board::IntervalSet;
use crate::tools::generate::grid::DraftGrid;
use crate::tools::generate::random::Random;

/// A thing that covers more of an example's room than this grows in number with the room. Others grow with its root.
const COMMON_SHARE: f64 = 0.2;
/// A search may go this far beyond the most that any example would have.
const HEADROOM: f64 = 1.3;

impl Example {
    /// What `count` things of this example, which cover `cells`, come to on a board with `room` open cells.
    pub fn scaled(&self, count: usize, cells: usize, room: usize, legend: Legend) -> f64 {
        let own_room = self.room(legend) as f64;
        let growth = room as f64 / own_room;
        count as f64 * if cells as f64 > COMMON_SHARE * own_room { growth } else { growth.sqrt() }
    }
}

impl Likeness {
    /// Where a mutation has painted one too many of a thing, takes another away.
    pub fn keep_amounts(&self, grid: &mut DraftGrid, random: &mut Random) {
        let Some(legend) = self.legend.filter(|_| self.limits_amounts && !grid.palette.numbers) else { return };
        let room = grid.tiles.iter().filter(|tile| Some(**tile) != legend.wall).count();
        for painted in grid.pinned.clone() {
            let tile = grid.tiles[painted];
            let is_ruled = self.traits.figure_tiles().union(&grid.palette.counted()).contains(tile)
                || self.traits.batch.as_ref().is_some_and(|batch| batch.tiles.contains(tile));
            if is_ruled || tile == grid.palette.ground || !legend.is_thing(tile) {
                continue;
            }
            let cells: Vec<usize> = (0..grid.tiles.len()).filter(|cell| grid.tiles[*cell] == tile).collect();
            if cells.len() > self.most_of(tile, room, legend) {
                let other = cells.into_iter().filter(|cell| grid.is_loose(*cell)).choose(random);
                grid.tiles[other.unwrap_or(painted)] = grid.palette.ground;
            }
        }
    }

    /// A tile that no example shows may be as common as those that the spec names along with it.
    fn most_of(&self, tile: i64, room: usize, legend: Legend) -> usize {
        let is_shown = self.examples.iter().any(|example| example.tiles.contains(&tile));
        let classes = self.classes.iter().filter(|class| !is_shown && class.contains(tile));
        let kin = classes.fold(IntervalSet::only(tile), |kin, class| kin.union(class));
        let largest = self.examples.iter().map(|example| example.room(legend)).max().unwrap_or(0);
        let mut most = 0.0_f64;
        for example in &self.examples {
            // A small example is crowded only because it shows a corner case.
            let room = if 2 * example.room(legend) < largest { room.min(example.room(legend)) } else { room };
            for tile in kin.iter().filter(|tile| legend.is_thing(*tile)) {
                let count = example.count_of(tile);
                most = most.max(example.scaled(count, count, room, legend)).max(count.min(1) as f64);
            }
        }
        (most * HEADROOM).round() as usize
    }
}
