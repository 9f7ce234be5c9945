//! The ground that a mover covers, and how near it comes to its destination.

use std::collections::VecDeque;

use super::survey::{Footprints, Survey};
use crate::diagnostic::count;
use crate::language::board::{Board, Frame, IntervalSet};
use crate::language::eval::Value;
use crate::tools::render::{Destination, Scene};

/// Where a mover can rest. Walls, and the cells of pieces that never move, count only if it can rest there too.
pub(super) struct Region {
    pub cells: Vec<bool>,
    pub size: usize,
    pub out_of: usize,
}

impl Region {
    pub fn of(scene: &Scene<'_>, survey: &Survey<'_>, own: &Footprints<'_>) -> Option<Self> {
        let walls = scene.model.instance().walls().ok()?;
        let mut cells = own.covered.clone();
        let mut is_floor = Vec::from_iter((0..cells.len()).map(|cell| walls.open[cell] == 1));
        for (cell, tile) in survey.written.iter().map(|(cell, tile)| (*cell as usize, *tile)) {
            is_floor[cell] |= !walls.tiles.contains(tile) && walls.fixed.binary_search(&cell).is_err();
        }
        for piece in &survey.fixed {
            for cell in scene.covered(&survey.first, *piece) {
                is_floor[cell] = false;
                cells[cell] &= !own.mover.tokens.contains(piece);
            }
        }
        let size = cells.iter().filter(|is_rested_on| **is_rested_on).count();
        let out_of = cells.iter().zip(is_floor).filter(|(is_rested_on, is_floor)| **is_rested_on || *is_floor).count();
        (size > 0).then_some(Self { cells, size, out_of })
    }
}

/// Says so if a destination is not on the board.
pub(super) fn absence(scene: &Scene<'_>, survey: &Survey<'_>, board: &Board, place: &Destination) -> Option<String> {
    let is_written = |tiles: &IntervalSet| survey.written.iter().any(|(_, tile)| tiles.contains(*tile));
    match &place.tiles {
        _ if !place.cells.is_empty() => None,
        Some(tiles) if is_written(tiles) => None,
        Some(tiles) => {
            let (wanted, shown) = (tiles.quoted(board.numbers), board.tiles.distinct().quoted(board.numbers));
            Some(format!("the goal asks for {wanted}, which is not on the board: its tiles are {shown}"))
        }
        None => {
            let [first, last] = [0, board.frame.cells() - 1].map(|cell| scene.cell_name(cell));
            let wanted = Value::Cell(place.first).quoted();
            Some(format!("the goal asks for {wanted}, which is off the board: its cells run from {first} to {last}"))
        }
    }
}

/// A mover that never rests on its destination.
pub(super) struct Miss {
    pub reasons: Vec<String>,
    /// A cell that it rests on, and the cell of the goal that this is nearest to.
    pub nearest: Option<[usize; 2]>,
}

impl Miss {
    pub fn of(scene: &Scene<'_>, own: &Footprints<'_>, place: &Destination) -> Option<Self> {
        let (program, walls) = (scene.model.program(), scene.model.instance().walls().ok()?);
        // Written tiles are not in the same cells in every state.
        if (place.tiles.is_some() && program.effects.writes_board) || place.cells.iter().any(|cell| own.stood[*cell]) {
            return None;
        }
        let (name, first, mut reasons) = (&own.mover.name, *place.cells.first()?, Vec::new());
        if let Some((cell, by)) = own.crossed.iter().find(|crossing| place.cells.binary_search(&crossing.0).is_ok()) {
            let (cell, by) = (scene.cell_name(*cell), &program.moves[*by].name.text);
            reasons.push(format!("`{name}` crosses the goal cell {cell} during `{by}`, but never stops on it"));
        } else if !program.effects.writes_board && place.cells.iter().all(|cell| walls.open[*cell] != 1) {
            reasons.push(format!("the goal cell {} is a wall", scene.cell_name(first)));
        }
        let nearest = nearest(scene.frame()?, &place.cells, &own.stood);
        if let Some((cells, distance)) = nearest {
            let ([near, goal], distance) = (cells.map(|cell| scene.cell_name(cell)), count(distance, "cell"));
            reasons.push(format!("the nearest miss: `{name}` gets to {near}, {distance} from the goal at {goal}"));
        }
        Some(Self { reasons, nearest: nearest.map(|(cells, _)| cells) })
    }
}

/// A cell of `reached` and one of `goals` with the fewest rows and columns between them, walls or not, and how many.
fn nearest(frame: Frame, goals: &[usize], reached: &[bool]) -> Option<([usize; 2], usize)> {
    let mut met = vec![false; frame.cells()];
    for goal in goals {
        met[*goal] = true;
    }
    let mut waiting: VecDeque<([usize; 2], usize)> = goals.iter().map(|goal| ([*goal; 2], 0)).collect();
    while let Some(([cell, goal], distance)) = waiting.pop_front() {
        if reached[cell] {
            return Some(([cell, goal], distance));
        }
        for next in frame.neighbours(cell) {
            if !met[next] {
                met[next] = true;
                waiting.push_back(([next, goal], distance + 1));
            }
        }
    }
    None
}
