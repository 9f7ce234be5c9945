//! Lays out walls that have the grain of an example's.

use rand::RngExt;

use super::examples::{Example, Legend};
use super::traits::parts;
use crate::language::board::{Frame, IntervalSet};
use crate::tools::generate::grid::{DraftGrid, wall_pattern};
use crate::tools::generate::random::Random;

/// It takes the nearest of this many layouts.
const LAYOUTS: usize = 8;

/// For each cell in reading order, whether it is a wall.
struct Layout {
    cols: usize,
    walls: Vec<bool>,
}

impl Layout {
    /// That of the cells within `margin`. There, the ground outside the walls counts as wall.
    fn of(Example { frame, tiles, .. }: &Example, wall: i64, margin: usize) -> Self {
        let mut walls: Vec<bool> = tiles.iter().map(|tile| *tile == wall).collect();
        if margin > 0 {
            for part in open_parts(*frame, tiles, wall) {
                let is_outside = part.iter().all(|cell| tiles[*cell] == tiles[part[0]]);
                for &cell in part.iter().filter(|_| is_outside && part.iter().any(|cell| frame.is_on_edge(*cell))) {
                    walls[cell] = true;
                }
            }
        }
        let inner = (0..tiles.len()).filter(|cell| margin == 0 || !frame.is_on_edge(*cell));
        Self { cols: frame.cols - 2 * margin, walls: inner.map(|cell| walls[cell]).collect() }
    }

    /// The share of walls in all, in the upper half, and in pairs across and down.
    fn grain(&self) -> [f64; 4] {
        let Self { cols, walls } = self;
        let pairs =
            |stride: usize| walls.iter().zip(walls.iter().skip(stride)).map(|(a, b)| *a && *b).collect::<Vec<_>>();
        [share(walls), share(&walls[..walls.len() / 2]), share(&pairs(1)), share(&pairs(*cols))]
    }

    /// Each row is about as dense as this one's at that height, and a wall tends to go on.
    fn rubble(&self, [rows, cols]: [usize; 2], random: &mut Random) -> Vec<bool> {
        let own_rows: Vec<f64> = self.walls.chunks(self.cols).map(share).collect();
        let [overall, _, across, down] = self.grain();
        let clinging = if overall > 0.0 { (across - down).max(0.0) / overall } else { 0.0 };
        let mut walls: Vec<bool> = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            let density = (2.0 * own_rows[row * own_rows.len() / rows] + overall) / 3.0;
            for col in 0..cols {
                let goes_on = col > 0 && random.random::<f64>() < clinging;
                walls.push(if goes_on { walls[walls.len() - 1] } else { random.random::<f64>() < density });
            }
        }
        walls
    }
}

fn share(walls: &[bool]) -> f64 {
    walls.iter().filter(|wall| **wall).count() as f64 / walls.len().max(1) as f64
}

fn open_parts(frame: Frame, tiles: &[i64], wall: i64) -> Vec<Vec<usize>> {
    parts(frame, tiles, &IntervalSet::everything().difference(&IntervalSet::only(wall)), true)
}

/// Whether no wall parts one thing from another.
pub(super) fn is_connected(Example { frame, tiles, .. }: &Example, legend: Legend) -> bool {
    let has_thing = |part: &Vec<usize>| part.iter().any(|cell| legend.is_thing(tiles[*cell]));
    legend.wall.is_some_and(|wall| open_parts(*frame, tiles, wall).into_iter().filter(has_thing).count() <= 1)
}

/// `margin` is 1 if both have a wall all round, and otherwise 0.
pub(super) fn paint_walls(grid: &mut DraftGrid, example: &Example, wall: i64, margin: usize, random: &mut Random) {
    let size @ [rows, cols] = grid.size().map(|side| side.saturating_sub(2 * margin));
    if rows * cols == 0 || example.frame.rows.min(example.frame.cols) <= 2 * margin {
        return;
    }
    let model = Layout::of(example, wall, margin);
    let wanted = model.grain();
    let mut nearest = (f64::MAX, Vec::new());
    for attempt in 0..LAYOUTS {
        let walls = if attempt % 3 == 0 { model.rubble(size, random) } else { wall_pattern(size, random) };
        let layout = Layout { cols, walls };
        let distance: f64 = layout.grain().iter().zip(wanted).map(|(own, wanted)| (own - wanted).abs()).sum();
        if distance < nearest.0 {
            nearest = (distance, layout.walls);
        }
    }
    for (inner, _) in nearest.1.into_iter().enumerate().filter(|(_, is_wall)| *is_wall) {
        let cell = (inner / cols + margin) * grid.frame.cols + inner % cols + margin;
        if grid.is_paintable(cell) {
            grid.tiles[cell] = wall;
        }
    }
}

/// Fills all but the largest open part, and those in which a sketch has a thing.
pub(super) fn fill_pockets(grid: &mut DraftGrid, wall: i64) {
    let mut parts = open_parts(grid.frame, &grid.tiles, wall);
    parts.retain(|part| part.iter().any(|cell| grid.is_paintable(*cell)));
    parts.sort_by_key(Vec::len);
    parts.pop();
    parts.retain(|part| part.iter().all(|cell| grid.tiles[*cell] == grid.palette.ground));
    for cell in parts.concat() {
        if grid.is_paintable(cell) {
            grid.tiles[cell] = wall;
        }
    }
}
