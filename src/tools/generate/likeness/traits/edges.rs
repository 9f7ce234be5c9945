//! Sides of the board that always show one tile.

use rand::seq::IndexedRandom;

use crate::language::board::{Frame, IntervalSet, Side};
use crate::tools::generate::grid::DraftGrid;
use crate::tools::generate::random::Random;

#[derive(Clone)]
pub(crate) struct Edges {
    pub sides: Vec<(Side, i64)>,
    /// Tiles that stand in those sides and nowhere else, as an exit does in a wall.
    pub gates: IntervalSet,
}

pub(crate) fn side_cells(Frame { rows, cols, .. }: Frame, side: Side) -> impl Iterator<Item = usize> {
    let (first, stride, length) = match side {
        Side::Up => (0, 1, cols),
        Side::Down => ((rows - 1) * cols, 1, cols),
        Side::Left => (0, cols, rows),
        Side::Right => (cols - 1, cols, rows),
    };
    (first..).step_by(stride).take(length)
}

impl Edges {
    /// Fixes the cells of the sides, but for the gates.
    pub fn mend(&self, grid: &mut DraftGrid, random: &mut Random) -> bool {
        let is_mended = self.gates.is_empty() || self.move_gates_out(grid, random);
        for &(side, tile) in &self.sides {
            for cell in side_cells(grid.frame, side) {
                if !grid.is_fixed(cell) && !self.gates.contains(grid.tiles[cell]) {
                    grid.fix(cell, tile);
                }
            }
        }
        is_mended
    }

    fn move_gates_out(&self, grid: &mut DraftGrid, random: &mut Random) -> bool {
        let frame = grid.frame;
        // Not the corners, which nothing could reach.
        let is_doorway = |cell: usize| frame.neighbours(cell).count() == 3;
        for cell in 0..grid.tiles.len() {
            if !self.gates.contains(grid.tiles[cell]) || is_doorway(cell) || !grid.is_paintable(cell) {
                continue;
            }
            let leads_in = |cell: usize| {
                frame
                    .neighbours(cell)
                    .any(|next| !frame.is_on_edge(next) && !grid.palette.walls.contains(grid.tiles[next]))
            };
            let is_spare = |cell: usize| grid.is_paintable(cell) && !self.gates.contains(grid.tiles[cell]);
            let sides = self.sides.iter().flat_map(|(side, _)| side_cells(frame, *side));
            let doorways: Vec<usize> =
                sides.filter(|cell| is_doorway(*cell) && is_spare(*cell) && leads_in(*cell)).collect();
            let Some(&doorway) = doorways.choose(random) else { return false };
            grid.tiles[doorway] = std::mem::replace(&mut grid.tiles[cell], grid.palette.ground);
        }
        true
    }
}
