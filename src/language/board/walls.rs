//! The cells that no piece may enter.

use std::sync::OnceLock;

use super::{Board, CellSet, IntervalSet};

#[derive(Debug)]
pub(crate) struct Walls {
    pub tiles: IntervalSet,
    /// The cells that are walls whatever they show, ascending.
    pub fixed: Vec<usize>,
    /// For each cell of the board as drawn, 1 if it is open and 0 if it is a wall.
    pub open: Vec<u8>,
    exits: OnceLock<Vec<u8>>,
    open_cells: OnceLock<CellSet>,
}

impl Walls {
    pub fn new(board: &Board, tiles: IntervalSet, mut fixed: Vec<usize>) -> Self {
        fixed.sort_unstable();
        let mut open = board.tiles.map(|tile| u8::from(!tiles.contains(tile)));
        for index in &fixed {
            open[*index] = 0;
        }
        Self { tiles, fixed, open, exits: OnceLock::new(), open_cells: OnceLock::new() }
    }

    /// Those of the board as drawn.
    pub fn open_cells(&self, board: &Board) -> &CellSet {
        self.open_cells
            .get_or_init(|| CellSet::of(board.frame, (0..self.open.len()).filter(|cell| self.open[*cell] == 1)))
    }

    /// `Board::exits` to the open cells of the board as drawn.
    pub fn exits(&self, board: &Board) -> &[u8] {
        self.exits.get_or_init(|| board.exits(&self.open))
    }
}
