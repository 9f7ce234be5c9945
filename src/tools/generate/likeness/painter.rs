//! Paints a fresh board after one example: its walls, and about as many of each thing.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::examples::{Example, Legend, shown};
use super::traits::{Figure, Traits, side_cells};
use super::walls::{fill_pockets, is_connected, paint_walls};
use crate::language::board::{IntervalSet, Side};
use crate::tools::generate::grid::DraftGrid;
use crate::tools::generate::random::Random;

const MOST_FIGURES: usize = 200;

pub(super) struct Painter<'a> {
    pub examples: &'a [Example],
    pub model: &'a Example,
    pub legend: Legend,
    pub traits: &'a Traits,
    /// How often the number of things is to be cut, for a search that grew too large.
    pub thinnings: u32,
    pub grid: &'a mut DraftGrid,
    pub random: &'a mut Random,
}

impl Painter<'_> {
    /// The grid is all ground, but for the cells that a sketch has fixed.
    pub fn paint(mut self) {
        let is_sketched = !self.grid.fixed.is_empty();
        if let Some(edges) = &self.traits.edges {
            edges.mend(self.grid, self.random);
        }
        if let Some(wall) = self.legend.wall {
            let is_walled = self.grid.palette.border.is_some()
                || self.traits.edges.as_ref().is_some_and(|edges| edges.sides.len() == Side::ALL.len());
            paint_walls(self.grid, self.model, wall, usize::from(is_walled), self.random);
            if !is_sketched && self.examples.iter().all(|example| is_connected(example, self.legend)) {
                fill_pockets(self.grid, wall);
            }
        }
        let room = self.grid.tiles.iter().filter(|tile| Some(**tile) != self.legend.wall).count();
        let free_share = self.grid.clear_cells().len() as f64 / room.max(1) as f64;
        let scale = Scale { room, free_share };
        // What a sketch has begun needs its room first.
        for figure in self.traits.figures.iter().filter(|_| is_sketched) {
            figure.make_whole(self.grid, self.random);
        }
        for figure in &self.traits.figures {
            self.paint_figures(figure, scale);
        }
        let mut others = shown(self.examples).difference(&self.traits.figure_tiles());
        if let Some(batch) = &self.traits.batch {
            let kinds = others.intersection(&batch.tiles).iter().filter(|tile| self.model.count_of(*tile) > 0).count();
            let batches = self.varied(kinds, 0, scale).max(1);
            batch.mend(self.grid, Some(batches), self.random);
            others = others.difference(&batch.tiles);
        }
        self.paint_things(&others, scale);
    }

    fn paint_figures(&mut self, figure: &Figure, scale: Scale) {
        let parts = figure.parts(self.model.frame, &self.model.tiles);
        let present = figure.parts(self.grid.frame, &self.grid.tiles).len();
        let wanted = self.varied(parts.len(), self.model.count(&figure.tiles), scale);
        let names = if figure.is_named() { figure.tiles.len() as usize } else { usize::MAX };
        let wanted = wanted.min(figure.most).min(names).min(MOST_FIGURES).max(figure.least);
        // One that has to get somewhere often can only from the row that it has in the example.
        if let ([part], 0, 1) = (&parts[..], present, figure.most)
            && figure.is_named()
            && self.model.frame == self.grid.frame
            && self.random.random_ratio(3, 4)
        {
            let first = part[0] - part[0] % self.grid.frame.cols;
            if figure.add_among(&Vec::from_iter(first..first + self.grid.frame.cols), self.grid, self.random) {
                return;
            }
        }
        let clear = self.grid.clear_cells();
        for _ in 0..scale.to_add(wanted, present) {
            figure.add_among(&clear, self.grid, self.random);
        }
    }

    fn paint_things(&mut self, tiles: &IntervalSet, scale: Scale) {
        let mut clear = self.grid.clear_cells();
        clear.shuffle(self.random);
        let legend = self.legend;
        let mut things: Vec<i64> =
            tiles.intersection(&self.grid.palette.allowed).iter().filter(|tile| legend.is_thing(*tile)).collect();
        things.sort_by_cached_key(|tile| self.model.count_of(*tile));
        for tile in things {
            let count = self.model.count_of(tile);
            let is_single = self.examples.iter().all(|example| example.count_of(tile) <= 1);
            let is_kept = self.grid.palette.is_counted_exactly(tile) || (is_single && self.random.random_ratio(7, 8));
            let is_kept = is_kept || self.grid.palette.names.contains(tile);
            let wanted = if is_kept { count } else { self.varied(count, count, scale) };
            let present = self.grid.tiles.iter().filter(|own| **own == tile).count();
            let home = self.home_side(tile).filter(|_| self.random.random_ratio(3, 4));
            let home: Vec<usize> = home.into_iter().flat_map(|side| side_cells(self.grid.frame, side)).collect();
            for _ in 0..scale.to_add(wanted, present) {
                let at_home = clear.iter().rposition(|cell| home.is_empty() || home.contains(cell));
                let Some(position) = at_home.or(clear.len().checked_sub(1)) else { return };
                self.grid.tiles[clear.swap_remove(position)] = tile;
            }
        }
    }

    /// A side of the board on which each of several examples has its only such tile.
    fn home_side(&mut self, tile: i64) -> Option<Side> {
        let is_on = |example: &Example, side: Side| {
            example.count_of(tile) == 1 && side_cells(example.frame, side).any(|cell| example.tiles[cell] == tile)
        };
        let mut sides = Side::ALL;
        sides.shuffle(self.random);
        sides
            .into_iter()
            .find(|side| self.examples.len() > 1 && self.examples.iter().all(|example| is_on(example, *side)))
    }

    /// About as many as the example's `count`, which cover `cells`, for a board of this size.
    fn varied(&mut self, count: usize, cells: usize, Scale { room, .. }: Scale) -> usize {
        let mut wanted = self.model.scaled(count, cells, room, self.legend);
        wanted *= self.random.random_range(0.7..1.2);
        for _ in 0..self.thinnings {
            wanted *= 0.6;
        }
        ((wanted + self.random.random::<f64>()) as usize).max(count.min(1))
    }
}

/// How much a board can hold.
#[derive(Clone, Copy)]
struct Scale {
    /// How many cells are no wall.
    room: usize,
    /// The share of its room that a sketch leaves free.
    free_share: f64,
}

impl Scale {
    /// The free cells of a sketch get no more than their share, unless the board would have none at all.
    fn to_add(self, wanted: usize, present: usize) -> usize {
        let share = (wanted as f64 * self.free_share).round() as usize;
        wanted.saturating_sub(present).min(share.max(usize::from(present == 0)))
    }
}
