//! Learns what stands at the edges, and what rests on walls.

use super::{COINCIDENCE, Learner};
use crate::language::board::{IntervalSet, Side};
use crate::tools::generate::likeness::examples::Example;
use crate::tools::generate::likeness::traits::{Edges, Figure, Support, parts, side_cells};

/// A single side must be of one tile for this many cells, over several examples.
const LEAST_SIDE: usize = 10;

impl Learner<'_> {
    pub(super) fn edges(&self) -> Option<Edges> {
        if self.examples.iter().any(|example| example.frame.rows < 3 || example.frame.cols < 3) {
            return None;
        }
        if let Some(wall) = self.legend.wall {
            let gates: IntervalSet = self.things.iter().filter(|tile| self.is_only_on_edge(*tile)).collect();
            if self.examples.iter().all(|example| self.is_walled_in(example, wall, &gates)) {
                return Some(Edges { sides: Side::ALL.map(|side| (side, wall)).into(), gates });
            }
        }
        let sides: Vec<(Side, i64)> =
            Side::ALL.into_iter().filter_map(|side| Some((side, self.tile_along(side)?))).collect();
        let is_evident = sides.len() == Side::ALL.len() || (!sides.is_empty() && self.examples.len() > 1);
        is_evident.then(|| Edges { sides, gates: IntervalSet::default() })
    }

    fn is_only_on_edge(&self, tile: i64) -> bool {
        self.examples.iter().all(|Example { frame, tiles, .. }| {
            let cells: Vec<usize> = (0..tiles.len()).filter(|cell| tiles[*cell] == tile).collect();
            cells.len() <= 2 && cells.iter().all(|cell| frame.is_on_edge(*cell))
        })
    }

    /// Whether there is an inside, and nothing but ground outside its walls.
    fn is_walled_in(&self, Example { frame, tiles, .. }: &Example, wall: i64, gates: &IntervalSet) -> bool {
        let open = IntervalSet::everything().difference(gates).difference(&IntervalSet::only(wall));
        let (outside, inside): (Vec<_>, Vec<_>) = parts(*frame, tiles, &open, true)
            .into_iter()
            .partition(|part| part.iter().any(|cell| frame.is_on_edge(*cell)));
        let (outside, inside) = (outside.concat(), inside.concat());
        outside.iter().all(|cell| tiles[*cell] == self.legend.ground)
            && (outside.is_empty() || inside.iter().any(|cell| self.legend.is_thing(tiles[*cell])))
    }

    fn tile_along(&self, side: Side) -> Option<i64> {
        let examples = self.examples.iter();
        let tiles: Vec<i64> =
            examples.flat_map(|example| side_cells(example.frame, side).map(|cell| example.tiles[cell])).collect();
        let is_long = tiles.len() >= LEAST_SIDE || self.examples.len() == 1;
        Some(tiles[0]).filter(|first| is_long && *first != self.legend.ground && tiles.iter().all(|tile| tile == first))
    }

    pub(super) fn supports(&self, figures: &[Figure]) -> Vec<Support> {
        let Some(wall) = self.legend.wall.filter(|_| self.hints.has_fall) else { return Vec::new() };
        let lone = self.things.iter().map(IntervalSet::only).collect::<Vec<_>>();
        let is_lone = |tile: &IntervalSet| figures.iter().all(|figure| !figure.tiles.meets(tile));
        let kinds = figures.iter().filter(|figure| figure.mixes_tiles()).map(|figure| figure.tiles.clone());
        let kinds = kinds.chain(lone.into_iter().filter(is_lone));
        let rests = |tiles: &IntervalSet| tiles.iter().any(|tile| self.always_rests(tile, wall));
        kinds.filter(rests).map(|tiles| Support { tiles, wall }).collect()
    }

    fn always_rests(&self, tile: i64, wall: i64) -> bool {
        let mut chance = 1.0;
        for example @ Example { frame, tiles, .. } in self.examples {
            let rests = |cell: &usize| frame.neighbour(*cell, Side::Down).is_some_and(|below| tiles[below] == wall);
            let ledges = (0..tiles.len()).filter(|cell| tiles[*cell] != wall).filter(rests).count();
            for cell in (0..tiles.len()).filter(|cell| tiles[*cell] == tile) {
                if !rests(&cell) {
                    return false;
                }
                chance *= ledges as f64 / example.room(self.legend) as f64;
            }
        }
        chance <= COINCIDENCE
    }
}
