//! Paints a fresh grid: its floor, its walls, and the tiles that pieces start on.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::cells::{DraftGrid, OWN_SIDES};
use super::pattern::wall_pattern;
use crate::language::board::{Fences, Frame, IntervalSet, Point};
use crate::tools::generate::block::{Hints, StartTiles};
use crate::tools::generate::random::{Random, one_of, spread};
use crate::tools::generate::sets::Choose;
use crate::tools::generate::style::Style;

/// A floor has at most this many kinds of tile, unless it is drawn evenly from a wide range.
const MOST_KINDS: usize = 64;

impl DraftGrid {
    pub fn paint_terrain(&mut self, fenced: bool, hints: &Hints, style: &Style, random: &mut Random) {
        let palette = self.palette.clone();
        let mut walls = palette.walls.clone();
        // Where no tile is declared a wall, the moves may still treat one as such.
        if walls.is_empty() && !fenced && self.frame.rows > 1 && random.random_ratio(1, 3) {
            let others = palette.free.near_zero(style.reach.max(128)).difference(&IntervalSet::only(palette.ground));
            if !others.is_empty() {
                walls = IntervalSet::only(others.pick(random));
            }
        }
        self.paint_floor(&palette.free.difference(&walls).or_else(&palette.free), hints, style, random);
        if !walls.is_empty() && (!fenced || random.random_ratio(1, 3)) {
            self.paint_walls(&walls, random);
        }
        if fenced {
            self.paint_fences(random);
        }
        let piece_count = 1 + spread(style.side.min(self.tiles.len() as i64 / 3).min(14), random) as usize;
        for start in &hints.start_tiles {
            self.paint_pieces(start, piece_count, random);
        }
        let landmark_count = if hints.start_tiles.iter().any(|start| !start.shaped) { piece_count } else { 1 };
        for landmark in &hints.landmarks {
            self.paint_landmark(&landmark.intersection(&palette.free), landmark_count, random);
        }
    }

    fn paint_landmark(&mut self, tiles: &IntervalSet, wanted: usize, random: &mut Random) {
        if tiles.is_empty() {
            return;
        }
        let present = self.tiles.iter().filter(|tile| tiles.contains(**tile)).count();
        for _ in present..wanted {
            self.stamp([1, 1], tiles.pick(random), random);
        }
    }

    fn paint_floor(&mut self, floor: &IntervalSet, hints: &Hints, style: &Style, random: &mut Random) {
        let ground = self.palette.ground;
        let floor = if self.palette.numbers { floor.near_zero(style.reach.max(9)) } else { floor.clone() };
        if self.palette.numbers && floor.len() > 4 && random.random_ratio(1, 4) {
            return self.paint_slope(&floor, random);
        }
        // A spec that names some tiles and not the ground has a plain floor with things on it.
        let has_things = !floor.intersection(&hints.mentioned).is_empty() && !hints.mentioned.contains(ground);
        let is_sparse = random.random_ratio(if has_things || ground == '.' as i64 { 7 } else { 1 }, 8);
        if !is_sparse && random.random_ratio(1, 4) {
            return self.tiles.fill_with(|| floor.pick(random));
        }
        let bag = weighted_bag(&self.choose_kinds(&floor, random), is_sparse, random);
        let cells = self.tiles.len() as u32;
        let mut things = cells;
        if is_sparse {
            things = one_of(&[2, cells / 30, cells / 8, cells / 4, cells / 3], random);
            if !hints.landmarks.is_empty() {
                things /= one_of(&[1, 2, 8], random);
            }
        }
        for tile in &mut self.tiles {
            *tile = if random.random_ratio(things.clamp(1, cells), cells) { one_of(&bag, random) } else { ground };
        }
    }

    /// Often only a few, so that equal tiles meet. A letter brings its other case, as a key brings its door.
    fn choose_kinds(&self, floor: &IntervalSet, random: &mut Random) -> Vec<i64> {
        let mut kinds: Vec<i64> = if floor.len() <= MOST_KINDS as u64 {
            floor.iter().collect()
        } else {
            floor.least().into_iter().chain(floor.greatest()).chain((0..8).map(|_| floor.pick(random))).collect()
        };
        kinds.shuffle(random);
        if random.random_ratio(if kinds.len() > 4 { 3 } else { 1 }, 4) {
            kinds.truncate(1 + spread(kinds.len() as i64 - 1, random) as usize);
            if !self.palette.numbers {
                let letters =
                    kinds.iter().filter(|kind| u8::try_from(**kind).is_ok_and(|byte| byte.is_ascii_alphabetic()));
                let partners: Vec<i64> =
                    letters.map(|letter| letter ^ 0x20).filter(|other| floor.contains(*other)).collect();
                kinds.extend(partners);
            }
        }
        kinds
    }

    /// Numbers that rise or fall from one corner to the opposite one, more or less smoothly.
    fn paint_slope(&mut self, floor: &IntervalSet, random: &mut Random) {
        let (low, high) = (i128::from(floor.least().unwrap_or(0)), i128::from(floor.greatest().unwrap_or(0)));
        let rough = one_of(&[0, 4, 6, 12], random);
        let falls: bool = random.random();
        let steps = 4 * (self.frame.rows + self.frame.cols - 2) + rough;
        for cell in 0..self.tiles.len() {
            let Point { row, col } = self.frame.point(cell);
            let step = 4 * (row + col) as usize + random.random_range(0..=rough);
            let rise = (high - low) * step as i128 / steps.max(1) as i128;
            self.tiles[cell] = floor.nearest(if falls { high - rise } else { low + rise } as i64).unwrap_or(0);
        }
    }

    fn paint_walls(&mut self, walls: &IntervalSet, random: &mut Random) {
        let margin = usize::from(self.palette.border.is_some());
        let [rows, cols] = self.size().map(|side| side.saturating_sub(2 * margin));
        if rows * cols > 0 {
            for (inner, _) in wall_pattern([rows, cols], random).iter().enumerate().filter(|(_, wall)| **wall) {
                self.tiles[(inner / cols + margin) * self.frame.cols + inner % cols + margin] = walls.pick(random);
            }
        }
    }

    /// The cells are the even rows and columns of a pattern twice as fine, and fences are the walls between them.
    pub fn paint_fences(&mut self, random: &mut Random) {
        let [rows, cols] = self.size().map(|side| 2 * side - 1);
        let pattern = wall_pattern([rows, cols], random);
        let fine = Frame::plain(rows, cols);
        self.fences = Fences::new(self.frame);
        for cell in 0..self.frame.cells() {
            let Point { row, col } = self.frame.point(cell);
            for side in OWN_SIDES {
                let fenced = match fine.shifted(Point::new(2 * row, 2 * col), side.offset()) {
                    Some(between) => pattern[between],
                    None => random.random(),
                };
                self.set_fence(cell, side, fenced);
            }
        }
    }

    fn paint_pieces(&mut self, start: &StartTiles, piece_count: usize, random: &mut Random) {
        let tiles = start.tiles.intersection(&self.palette.allowed).difference(&self.palette.counted());
        if tiles.is_empty() {
            return;
        }
        let count = if start.single {
            1
        } else if start.shaped {
            2 * piece_count
        } else {
            piece_count
        };
        // Shapes take the tiles in order: those that touch stay apart, and the first names are always there.
        let mut names = tiles.iter();
        for _ in 0..count {
            let shape = match (start.shaped, start.named) {
                (false, _) => [1, 1],
                (true, true) => one_of(&[[1, 2], [2, 1], [1, 2], [2, 1], [1, 3], [3, 1]], random),
                (true, false) => one_of(&[[1, 1], [1, 2], [2, 1], [2, 2]], random),
            };
            let tile = if start.shaped || start.named { names.next() } else { Some(tiles.pick(random)) };
            if let Some(tile) = tile {
                self.stamp(shape, tile, random);
            }
        }
    }

    /// Paints a rectangle over free tiles, if it finds room.
    fn stamp(&mut self, [height, width]: [i64; 2], tile: i64, random: &mut Random) {
        for _ in 0..20 {
            let corner = self.frame.point(random.random_range(0..self.tiles.len()));
            let has_room = |cell: &usize| self.is_paintable(*cell) && self.palette.free.contains(self.tiles[*cell]);
            let covered = (0..height * width)
                .map(|at| self.frame.shifted(corner, Point::new(at / width, at % width)).filter(has_room));
            if let Some(cells) = covered.collect::<Option<Vec<usize>>>() {
                for cell in cells {
                    self.tiles[cell] = tile;
                }
                return;
            }
        }
    }
}

/// Each of `kinds` as many times as it is to be likely.
fn weighted_bag(kinds: &[i64], is_sparse: bool, random: &mut Random) -> Vec<i64> {
    let mut bag = Vec::new();
    for kind in kinds {
        bag.extend(std::iter::repeat_n(*kind, one_of(&[1, 1, 2, 4, 8, 16], random)));
    }
    if !is_sparse && random.random_ratio(1, 3) {
        bag.extend(std::iter::repeat_n(kinds[0], one_of(&[2, 4, 16], random) * bag.len()));
    }
    bag
}
