//! Puts figures on a grid, moves them, and mends those that an edit has broken.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::figure::{Figure, Form, Pattern, part_at};
use crate::language::board::{IntervalSet, Point, Side};
use crate::tools::generate::grid::DraftGrid;
use crate::tools::generate::random::{Random, one_of};
use crate::tools::generate::sets::Choose;

/// Tries at a figure through one cell, and through a cell that a sketch has begun it on.
const TRIES: usize = 6;
const TRIES_FOR_A_SKETCH: usize = 24;
/// Cells that are tried for a figure that may go anywhere.
const PROBES: usize = 40;

/// Cells, each with the tile that it is to show.
type Placement = Vec<(usize, i64)>;

impl Figure {
    pub fn mend(&self, grid: &mut DraftGrid, random: &mut Random) -> bool {
        (self.make_whole(grid, random)..self.least).all(|_| self.add(grid, random))
    }

    /// Completes or erases each that is broken, and erases those that are too many. Says how many are left.
    pub fn make_whole(&self, grid: &mut DraftGrid, random: &mut Random) -> usize {
        let mut parts = self.parts(grid.frame, &grid.tiles);
        parts.sort_by_key(|part| {
            let is_fixed = part.iter().any(|cell| grid.is_fixed(*cell));
            (!is_fixed, part.iter().all(|cell| grid.is_loose(*cell)), !self.is_whole(grid.frame, &grid.tiles, part))
        });
        let mut names = Vec::new();
        let mut count = 0;
        let mut broken = Vec::new();
        for part in parts {
            let name = grid.tiles[part[0]];
            let is_extra = count >= self.most || (self.is_named() && names.contains(&name));
            let held = part.iter().find(|cell| grid.is_fixed(**cell));
            if is_extra && held.is_none() {
                erase(grid, &part);
                continue;
            }
            names.push(name);
            count += 1;
            if is_extra || !self.is_whole(grid.frame, &grid.tiles, &part) {
                let held = held.or_else(|| part.iter().find(|cell| !grid.is_loose(**cell)));
                let anchor = held.copied().unwrap_or_else(|| one_of(&part, random));
                let tile = grid.tiles[anchor];
                erase(grid, &part);
                grid.tiles[anchor] = tile;
                broken.push(anchor);
            }
        }
        for anchor in broken {
            // What a sketch has drawn stays, even if it cannot be made whole.
            if !self.complete(grid, anchor, random) && !grid.is_fixed(anchor) {
                erase(grid, &[anchor]);
                count -= 1;
            }
        }
        count
    }

    fn complete(&self, grid: &mut DraftGrid, anchor: usize, random: &mut Random) -> bool {
        let tries = if grid.is_fixed(anchor) { TRIES_FOR_A_SKETCH } else { TRIES };
        self.is_whole_at(grid, anchor) || (0..tries).any(|_| self.try_through(grid, anchor, random))
    }

    /// Puts one more anywhere, if it finds room.
    pub fn add(&self, grid: &mut DraftGrid, random: &mut Random) -> bool {
        let clear = grid.clear_cells();
        self.add_among(&clear, grid, random)
    }

    pub fn add_among(&self, cells: &[usize], grid: &mut DraftGrid, random: &mut Random) -> bool {
        (0..PROBES).any(|_| cells.choose(random).is_some_and(|cell| self.add_at(grid, *cell, random)))
    }

    pub fn add_at(&self, grid: &mut DraftGrid, cell: usize, random: &mut Random) -> bool {
        grid.is_clear(cell) && (0..TRIES).any(|_| self.try_through(grid, cell, random))
    }

    /// Shifts, reshapes, moves or removes the one at `cell`. `mend` sees to it that enough are left.
    pub fn mutate(&self, grid: &mut DraftGrid, cell: usize, random: &mut Random) {
        let part = part_at(grid.frame, &grid.tiles, &self.tiles, self.mixes_tiles(), cell);
        let old: Placement = part.iter().map(|cell| (*cell, grid.tiles[*cell])).collect();
        let has_fixed = part.iter().any(|cell| grid.is_fixed(*cell));
        erase(grid, &part);
        let is_changed = match random.random_range(0..8) {
            _ if has_fixed => true,
            0..=3 => {
                let side = one_of(&Side::ALL, random);
                let shifted = old.iter().map(|(cell, tile)| Some((grid.frame.neighbour(*cell, side)?, *tile)));
                shifted.collect::<Option<Placement>>().is_some_and(|shifted| self.put(grid, &shifted, false))
            }
            4..=5 => self.add_at(grid, cell, random),
            6 => self.add(grid, random),
            _ => true,
        };
        if !is_changed {
            for (cell, tile) in old {
                grid.tiles[cell] = tile;
            }
        }
    }

    fn is_whole_at(&self, grid: &DraftGrid, cell: usize) -> bool {
        self.is_whole(grid.frame, &grid.tiles, &part_at(grid.frame, &grid.tiles, &self.tiles, self.mixes_tiles(), cell))
    }

    /// If `anchor` shows one of the figure's tiles, it keeps that.
    fn try_through(&self, grid: &mut DraftGrid, anchor: usize, random: &mut Random) -> bool {
        let own = Some(grid.tiles[anchor]).filter(|tile| self.tiles.contains(*tile));
        let placement = match &self.form {
            Form::Patch { shapes, .. } => own.or_else(|| self.next_tile(grid, random)).and_then(|tile| {
                let pattern = shapes.choose(random)?.iter().map(|(offset, _)| (*offset, tile)).collect();
                laid_through(grid, &pattern, anchor, own, random)
            }),
            Form::Rigid(patterns) => {
                patterns.choose(random).and_then(|pattern| laid_through(grid, pattern, anchor, own, random))
            }
            Form::Chain(sequences) => {
                sequences.choose(random).and_then(|sequence| wound_through(grid, sequence, anchor, own, random))
            }
        };
        placement.is_some_and(|placement| self.put(grid, &placement, grid.is_fixed(anchor)))
    }

    /// Names are taken in order.
    fn next_tile(&self, grid: &DraftGrid, random: &mut Random) -> Option<i64> {
        let tiles = self.tiles.intersection(&grid.palette.allowed);
        if !self.is_named() {
            return (!tiles.is_empty()).then(|| tiles.pick(random));
        }
        let used: IntervalSet = grid.tiles.iter().copied().filter(|tile| tiles.contains(*tile)).collect();
        tiles.difference(&used).least()
    }

    /// Changes nothing unless the result is whole. If it `insists`, it paints over more than ground.
    fn put(&self, grid: &mut DraftGrid, placement: &Placement, insists: bool) -> bool {
        if !placement.iter().all(|(cell, tile)| can_show(grid, *cell, *tile, insists)) {
            return false;
        }
        let old: Placement =
            placement.iter().map(|(cell, tile)| (*cell, std::mem::replace(&mut grid.tiles[*cell], *tile))).collect();
        if self.is_whole_at(grid, placement[0].0) {
            return true;
        }
        for (cell, tile) in old {
            grid.tiles[cell] = tile;
        }
        false
    }
}

fn can_show(grid: &DraftGrid, cell: usize, tile: i64, insists: bool) -> bool {
    let old = grid.tiles[cell];
    old == tile || grid.is_clear(cell) || (insists && grid.is_paintable(cell) && grid.palette.free.contains(old))
}

fn erase(grid: &mut DraftGrid, cells: &[usize]) {
    for &cell in cells {
        if grid.is_paintable(cell) {
            grid.tiles[cell] = grid.palette.ground;
        }
    }
}

/// `pattern`, with one of its cells on `anchor`: one that shows `own`, if that is given.
fn laid_through(
    grid: &DraftGrid,
    pattern: &Pattern,
    anchor: usize,
    own: Option<i64>,
    random: &mut Random,
) -> Option<Placement> {
    let (pivot, _) = pattern.iter().filter(|(_, tile)| own.is_none_or(|own| own == *tile)).choose(random)?;
    let cell_of =
        |at: &Point| grid.frame.shifted(grid.frame.point(anchor), Point::new(at.row - pivot.row, at.col - pivot.col));
    pattern.iter().map(|(at, tile)| Some((cell_of(at)?, *tile))).collect()
}

/// The same for a chain, which grows from there to both of its ends.
fn wound_through(
    grid: &DraftGrid,
    sequence: &[i64],
    anchor: usize,
    own: Option<i64>,
    random: &mut Random,
) -> Option<Placement> {
    let pivot = (0..sequence.len()).filter(|at| own.is_none_or(|own| own == sequence[*at])).choose(random)?;
    let mut placement = vec![(anchor, sequence[pivot])];
    let backward: Vec<i64> = sequence[..pivot].iter().rev().copied().collect();
    for half in [&sequence[pivot + 1..], &backward] {
        let mut end = anchor;
        for &tile in half {
            let is_open = |cell: &usize| {
                placement.iter().all(|(taken, _)| taken != cell) && can_show(grid, *cell, tile, grid.is_fixed(anchor))
            };
            let open: Vec<usize> = grid.frame.neighbours(end).filter(is_open).collect();
            end = *open.iter().find(|cell| grid.tiles[**cell] == tile).or(open.choose(random))?;
            placement.push((end, tile));
        }
    }
    Some(placement)
}
