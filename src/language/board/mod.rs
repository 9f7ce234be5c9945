//! The board as drawn, and its walls.

use std::sync::OnceLock;

use super::{Frame, ORTHOGONAL, Point, TileSet, Tiles, Value};

#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub frame: Frame,
    pub tiles: Tiles,
    pub numbers: bool,
    /// For each cell, a bit for each of the `ORTHOGONAL` sides that has a fence. Empty if the board is not fenced.
    pub fences: Vec<u8>,
    /// The tiles that it may show.
    pub allowed: TileSet,
}

impl Board {
    pub fn has_fence(&self, index: usize, direction: Point) -> bool {
        self.fences.get(index).zip(direction.side()).is_some_and(|(sides, side)| sides >> side & 1 == 1)
    }

    pub fn tile_value(&self, code: i64) -> Value {
        Value::tile(code, self.numbers)
    }

    /// For each cell, a bit for each side through which a step leads to a cell that is `passable` (1, not 0).
    pub fn exits(&self, passable: &[u8]) -> Vec<u8> {
        let Frame { rows, cols, wrap, .. } = self.frame;
        let mut exits = vec![0; passable.len()];
        let row_of = |row: usize| &passable[row % rows * cols..][..cols];
        let add = |exits: &mut [u8], beyond: &[u8], side: usize| {
            exits.iter_mut().zip(beyond).for_each(|(own, open)| *own |= open << side)
        };
        for (row, exits) in exits.chunks_mut(cols).enumerate() {
            let own = row_of(row);
            add(&mut exits[1..], own, 1);
            add(exits, &own[1..], 2);
            if wrap {
                add(exits, &own[cols - 1..], 1);
                add(&mut exits[cols - 1..], own, 2);
            }
            if wrap || row + 1 < rows {
                add(exits, row_of(row + 1), 0);
            }
            if wrap || row > 0 {
                add(exits, row_of(row + rows - 1), 3);
            }
        }
        exits.iter_mut().zip(&self.fences).for_each(|(exits, fences)| *exits &= !fences);
        exits
    }

    /// On a wrapped edge, a fence on either side counts for both.
    pub(super) fn join_wrapped_fences(&mut self) {
        for index in 0..self.fences.len() {
            for (side, direction) in ORTHOGONAL.into_iter().enumerate() {
                if let Some(beyond) = self.frame.shifted(self.frame.point(index), direction) {
                    self.fences[beyond] |= (self.fences[index] >> side & 1) << (3 - side);
                }
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct Walls {
    pub tiles: TileSet,
    /// The cells that are walls whatever they show, ascending.
    pub fixed: Vec<usize>,
    /// For each cell of the board as drawn, 1 if it is open and 0 if it is a wall.
    pub open: Vec<u8>,
    exits: OnceLock<Vec<u8>>,
}

impl Walls {
    pub fn new(board: &Board, tiles: TileSet, mut fixed: Vec<usize>) -> Self {
        fixed.sort_unstable();
        let mut open = board.tiles.map(|tile| u8::from(!tiles.contains(tile)));
        fixed.iter().for_each(|index| open[*index] = 0);
        Self { tiles, fixed, open, exits: OnceLock::new() }
    }

    /// `Board::exits` to the open cells of the board as drawn.
    pub fn exits(&self, board: &Board) -> &[u8] {
        self.exits.get_or_init(|| board.exits(&self.open))
    }
}
