//! Boards: their cells, sides, tiles, fences and walls, and how a drawing of one is read.

mod cell_set;
mod distances;
mod drawing;
mod emoji;
mod fenced;
mod fences;
mod flood;
mod fragment;
mod geometry;
mod intervals;
mod number;
mod patches;
mod rows;
mod side;
mod tile_rules;
mod tiles;
mod walls;

pub(crate) use cell_set::CellSet;
pub(crate) use distances::{Distances, distances, distances_by};
pub(crate) use drawing::read_drawing;
pub(crate) use fenced::read_fenced;
pub(crate) use fences::Fences;
pub(crate) use flood::{Shift, flood};
pub(crate) use fragment::{Fragment, is_separator};
pub(crate) use geometry::{Coordinates, Frame, Point};
pub(crate) use intervals::IntervalSet;
pub(crate) use patches::patches;
pub(crate) use rows::{RowFormat, Rows};
pub(crate) use side::{Side, Sides};
pub(crate) use tile_rules::{TileCount, TileRules};
pub(crate) use tiles::{Tiles, quoted_tile, tile_char};
pub(crate) use walls::Walls;

/// A board as it is drawn, before any move writes to it.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub frame: Frame,
    pub tiles: Tiles,
    /// Whether tiles are ints rather than characters.
    pub numbers: bool,
    pub fences: Fences,
    /// The tiles that it may show.
    pub allowed: IntervalSet,
}

impl Board {
    /// One row.
    pub fn of_text(text: &str) -> Self {
        let tiles: Tiles = text.chars().map(|tile| tile as i64).collect();
        let (frame, allowed) = (Frame::plain(1, tiles.len()), tiles.distinct());
        Self { frame, tiles, numbers: false, fences: Fences::default(), allowed }
    }

    /// A board that shows `.` everywhere.
    pub fn blank(frame: Frame, rules: &TileRules) -> Self {
        let listed = rules.allowed.as_ref().unwrap_or(&rules.named);
        Self {
            frame,
            tiles: Tiles::Bytes(vec![b'.'; frame.cells()]),
            numbers: false,
            fences: Fences::default(),
            allowed: listed.union(&IntervalSet::only('.' as i64)),
        }
    }

    /// False for a direction that is not a side.
    pub fn has_fence(&self, index: usize, direction: Point) -> bool {
        Side::of(direction).is_some_and(|side| self.fences.get(index, side))
    }

    /// For each cell, the bits of the `Sides` through which a step leads to a cell that is `passable` (1, not 0).
    pub fn exits(&self, passable: &[u8]) -> Vec<u8> {
        let Frame { rows, cols, wrap, .. } = self.frame;
        let mut exits = vec![0; passable.len()];
        let row_of = |row: usize| &passable[row % rows * cols..][..cols];
        for (row, exits) in exits.chunks_mut(cols).enumerate() {
            let own = row_of(row);
            add_exits(&mut exits[1..], own, Side::Left);
            add_exits(exits, &own[1..], Side::Right);
            if wrap {
                add_exits(exits, &own[cols - 1..], Side::Left);
                add_exits(&mut exits[cols - 1..], own, Side::Right);
            }
            if wrap || row + 1 < rows {
                add_exits(exits, row_of(row + 1), Side::Down);
            }
            if wrap || row > 0 {
                add_exits(exits, row_of(row + rows - 1), Side::Up);
            }
        }
        for (exits, fences) in exits.iter_mut().zip(self.fences.as_bytes()) {
            *exits &= !fences;
        }
        exits
    }
}

/// `beyond` says for each of a run of cells whether its neighbour on `side` is passable.
#[inline]
fn add_exits(exits: &mut [u8], beyond: &[u8], side: Side) {
    for (own, passable) in exits.iter_mut().zip(beyond) {
        *own |= passable << side.index();
    }
}
