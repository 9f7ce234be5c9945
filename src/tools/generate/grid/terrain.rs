//! Paints a fresh grid: its floor, its walls, and the tiles that pieces start on.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::Random;
use super::choices::Choices;
use super::grid::Grid;
use super::hints::{Herd, Hints};
use super::pattern::wall_pattern;
use super::style::{Style, one_of, spread};

/// A floor has at most this many kinds of tile, unless it is drawn evenly from a wide range.
const MOST_KINDS: usize = 64;

impl Grid {
    pub fn paint_terrain(&mut self, fenced: bool, hints: &Hints, style: &Style, random: &mut Random) {
        let palette = self.palette.clone();
        let mut walls = palette.walls.clone();
        // Where no tile is declared a wall, the moves may still treat one as such.
        if walls.is_empty() && !fenced && self.sides[0] > 1 && random.random_ratio(1, 3) {
            let others = palette.free.modest(style.reach.max(128)).without(&Choices::only(palette.ground));
            walls = if others.is_empty() { others } else { Choices::only(others.pick(random)) };
        }
        self.paint_floor(&palette.free.without(&walls).or_else(&palette.free), hints, style, random);
        if !walls.is_empty() && (!fenced || random.random_ratio(1, 3)) {
            self.paint_walls(&walls, random);
        }
        if fenced {
            self.paint_fences(random);
        }
        let crowd = 1 + spread(style.side.min(self.tiles.len() as i64 / 3).min(14), random) as usize;
        hints.herds.iter().for_each(|herd| self.paint_herd(herd, crowd, random));
        for landmark in hints.landmarks.iter().map(|tiles| tiles.and(&palette.free)).filter(|tiles| !tiles.is_empty()) {
            let wanted = if hints.herds.iter().any(|herd| !herd.shaped) { crowd } else { 1 };
            for _ in self.tiles.iter().filter(|tile| landmark.contains(**tile)).count()..wanted {
                self.stamp([1, 1], landmark.pick(random), random);
            }
        }
    }

    fn paint_floor(&mut self, floor: &Choices, hints: &Hints, style: &Style, random: &mut Random) {
        let ground = self.palette.ground;
        let floor = if self.palette.numbers { floor.modest(style.reach.max(9)) } else { floor.clone() };
        if self.palette.numbers && floor.len() > 4 && random.random_ratio(1, 4) {
            return self.paint_slope(&floor, random);
        }
        // A spec that names some tiles and not the ground has a plain floor with things on it.
        let has_things = !floor.and(&hints.mentioned).is_empty() && !hints.mentioned.contains(ground);
        let is_sparse = random.random_ratio(if has_things || ground == '.' as i64 { 7 } else { 1 }, 8);
        if !is_sparse && random.random_ratio(1, 4) {
            return self.tiles.fill_with(|| floor.pick(random));
        }
        let kinds = self.choose_kinds(&floor, random);
        let mut bag: Vec<i64> = Vec::new();
        kinds.iter().for_each(|kind| bag.extend(std::iter::repeat_n(*kind, one_of(&[1, 1, 2, 4, 8, 16], random))));
        if !is_sparse && random.random_ratio(1, 3) {
            bag.extend(std::iter::repeat_n(kinds[0], one_of(&[2, 4, 16], random) * bag.len()));
        }
        let cells = self.tiles.len() as u32;
        let things = if is_sparse { one_of(&[2, cells / 30, cells / 8, cells / 4, cells / 3], random) } else { cells };
        let things =
            if is_sparse && !hints.landmarks.is_empty() { things / one_of(&[1, 2, 8], random) } else { things };
        self.tiles.fill_with(|| {
            if random.random_ratio(things.clamp(1, cells), cells) { one_of(&bag, random) } else { ground }
        });
    }

    /// Often only a few, so that equal tiles meet. A letter brings its other case, as a key brings its door.
    fn choose_kinds(&self, floor: &Choices, random: &mut Random) -> Vec<i64> {
        let mut kinds: Vec<i64> = if floor.len() <= MOST_KINDS as u64 {
            floor.iter().collect()
        } else {
            floor.least().into_iter().chain(floor.greatest()).chain((0..8).map(|_| floor.pick(random))).collect()
        };
        kinds.shuffle(random);
        if random.random_ratio(if kinds.len() > 4 { 3 } else { 1 }, 4) {
            kinds.truncate(1 + spread(kinds.len() as i64 - 1, random) as usize);
            let letters = kinds.iter().filter(|kind| u8::try_from(**kind).is_ok_and(|byte| byte.is_ascii_alphabetic()));
            let partners: Vec<i64> =
                letters.map(|letter| letter ^ 0x20).filter(|other| floor.contains(*other)).collect();
            kinds.extend(partners.into_iter().filter(|_| !self.palette.numbers));
        }
        kinds
    }

    /// Numbers that rise or fall from one corner to the opposite one, more or less smoothly.
    fn paint_slope(&mut self, floor: &Choices, random: &mut Random) {
        let (low, high) = (i128::from(floor.least().unwrap_or(0)), i128::from(floor.greatest().unwrap_or(0)));
        let (rough, falls) = (one_of(&[0, 4, 6, 12], random), random.random::<bool>());
        let steps = 4 * (self.sides[0] + self.sides[1] - 2) + rough;
        for cell in 0..self.tiles.len() {
            let step = 4 * self.place(cell).iter().sum::<usize>() + random.random_range(0..=rough);
            let rise = (high - low) * step as i128 / steps.max(1) as i128;
            self.tiles[cell] = floor.nearest(if falls { high - rise } else { low + rise } as i64).unwrap_or(0);
        }
    }

    fn paint_walls(&mut self, walls: &Choices, random: &mut Random) {
        let margin = usize::from(self.palette.border.is_some());
        let [rows, cols] = self.sides.map(|side| side.saturating_sub(2 * margin));
        if rows * cols > 0 {
            for (inner, _) in wall_pattern([rows, cols], random).iter().enumerate().filter(|(_, wall)| **wall) {
                self.tiles[(inner / cols + margin) * self.sides[1] + inner % cols + margin] = walls.pick(random);
            }
        }
    }

    /// The cells are the even rows and columns of a pattern twice as fine, and fences are the walls between them.
    fn paint_fences(&mut self, random: &mut Random) {
        let [rows, cols] = self.sides.map(|side| 2 * side - 1);
        let pattern = wall_pattern([rows, cols], random);
        let mut fence =
            |row: usize, col: usize| if row < rows && col < cols { pattern[row * cols + col] } else { random.random() };
        let places = (0..self.tiles.len()).map(|cell| self.place(cell));
        self.fences = places.map(|[row, col]| [fence(2 * row + 1, 2 * col), fence(2 * row, 2 * col + 1)]).collect();
    }

    fn paint_herd(&mut self, herd: &Herd, crowd: usize, random: &mut Random) {
        let counted = self.palette.quotas.iter().fold(Choices::default(), |all, quota| all.or(&quota.tiles));
        let tiles = herd.tiles.and(&self.palette.allowed).without(&counted);
        if tiles.is_empty() {
            return;
        }
        let count = if herd.single {
            1
        } else if herd.shaped {
            2 * crowd
        } else {
            crowd
        };
        // Shapes take the tiles in order: those that touch stay apart, and the first names are always there.
        let mut names = tiles.iter().take(count).collect::<Vec<i64>>().into_iter();
        for _ in 0..count {
            let shape = match (herd.shaped, herd.named) {
                (false, _) => [1, 1],
                (true, true) => one_of(&[[1, 2], [2, 1], [1, 2], [2, 1], [1, 3], [3, 1]], random),
                (true, false) => one_of(&[[1, 1], [1, 2], [2, 1], [2, 2]], random),
            };
            let tile = if herd.shaped || herd.named { names.next() } else { Some(tiles.pick(random)) };
            tile.into_iter().for_each(|tile| self.stamp(shape, tile, random));
        }
    }

    /// Paints a rectangle over free tiles, if it finds room.
    fn stamp(&mut self, [height, width]: [isize; 2], tile: i64, random: &mut Random) {
        for _ in 0..20 {
            let corner = random.random_range(0..self.tiles.len());
            let has_room = |cell: &usize| self.is_paintable(*cell) && self.palette.free.contains(self.tiles[*cell]);
            let covered = (0..height * width).map(|at| self.shifted(corner, [at / width, at % width]).filter(has_room));
            if let Some(cells) = covered.collect::<Option<Vec<usize>>>() {
                return cells.into_iter().for_each(|cell| self.tiles[cell] = tile);
            }
        }
    }
}
