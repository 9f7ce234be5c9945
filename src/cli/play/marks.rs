//! Marks the cells that are picked, and those that can be. The marks go into the spaces of a finished board, so that no
//! column moves when they come and go.

use foldhash::HashMap;
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;
use ratatui::style::Modifier;
use unicode_width::UnicodeWidthStr;

use super::mouse::Hotspots;
use crate::tools::play::{Arrows, Game};

const PICKED: char = '«';
const TARGET: char = '°';
/// For a target that a digit key also picks.
const DIGITS: [char; 9] = ['¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

pub(super) fn mark_cells(buffer: &mut Buffer, game: &Game<'_>, hotspots: &Hotspots, colour: bool) {
    let marks = marks(game);
    for row in hotspots.board_area.rows().filter(|_| !marks.is_empty()) {
        for (cell, spots) in &row.positions().chunk_by(|at| hotspots.cell_at(*at)) {
            let Some(mark) = cell.and_then(|cell| marks.get(&cell)) else { continue };
            let spots: Vec<Position> = spots.collect();
            if let Some(free) = free_spot(buffer, &spots) {
                buffer[free].set_char(game.scene.marker(*mark)).modifier.remove(Modifier::DIM);
            }
            if *mark == PICKED && colour {
                for spot in spots {
                    buffer[spot].modifier.insert(Modifier::UNDERLINED);
                }
            }
        }
    }
}

/// The first of a cell's columns after its glyph that holds no more than a band.
fn free_spot(buffer: &Buffer, spots: &[Position]) -> Option<Position> {
    let is_free = |spot: &&Position| matches!(buffer[**spot].symbol(), " " | "━");
    let Some(last) = spots.iter().rposition(|spot| !is_free(&spot)) else { return spots.last().copied() };
    spots.get(last + buffer[spots[last]].symbol().width().max(1)).copied()
}

fn marks(game: &Game<'_>) -> HashMap<usize, char> {
    let mut marks = HashMap::default();
    let Some(frame) = game.scene.frame().filter(|_| !game.is_won()) else { return marks };
    let picked = if game.list_has_focus { game.pointed_at() } else { game.picked() };
    if !game.list_has_focus && (game.is_picking() || game.arrows() == Arrows::MoveCursor) {
        let targets = game.targets();
        // Where nearly any cell will do, marks only hide the board.
        let are_few = targets.len() * 2 <= frame.cells();
        // Digits on cells that a move takes would read as what it writes there.
        let are_numbered = !game.choices.take_cells()
            && targets.iter().all(|target| target.makes.is_none_or(|place| place < DIGITS.len()));
        for target in targets.iter().filter(|_| are_few) {
            let mark = target.makes.filter(|_| are_numbered).map_or(TARGET, |place| DIGITS[place]);
            marks.insert(target.cell, mark);
        }
    }
    marks.extend(picked.into_iter().map(|cell| (cell, PICKED)));
    marks
}
