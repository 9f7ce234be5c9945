//! Marks the cells that are picked, and those that can be. The marks go into the spaces of a finished board, so that no
//! column moves when they come and go.

use foldhash::HashMap;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;
use ratatui::style::{Modifier, Style};
use unicode_width::UnicodeWidthStr;

use super::mouse::Hotspots;
use crate::tools::play::{Arrows, Game};

const PICKED: char = '«';
const TARGET: char = '°';
/// For a target that a digit key also picks.
const DIGITS: [char; 9] = ['¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

pub(super) fn mark_cells(buffer: &mut Buffer, game: &Game<'_>, hotspots: &Hotspots, colour: bool) {
    let mut marks = marks(game);
    let area = hotspots.board_area;
    for y in area.top()..area.bottom() {
        let mut x = area.left();
        // The cell whose glyph was passed last.
        let mut passed = None;
        while x < area.right() && !marks.is_empty() {
            let (cell, spot) = (hotspots.cell_at(Position::new(x, y)), &mut buffer[(x, y)]);
            x += spot.symbol().width().max(1) as u16;
            let Some((cell, &(mark, emphasis))) = cell.and_then(|cell| marks.get_key_value(&cell)) else { continue };
            let cell = *cell;
            if !matches!(spot.symbol(), " " | "━") {
                passed = Some(cell);
                spot.set_style(if colour { Style::new().add_modifier(emphasis) } else { Style::new() });
            } else if passed == Some(cell) {
                spot.set_char(game.scene.marker(mark));
                spot.modifier.remove(Modifier::DIM);
                marks.remove(&cell);
            }
        }
    }
}

fn marks(game: &Game<'_>) -> HashMap<usize, (char, Modifier)> {
    let mut marks = HashMap::default();
    let Some(frame) = game.scene.frame().filter(|_| !game.solved) else { return marks };
    let picked = if game.list_has_focus { game.pointed_at() } else { game.picked() };
    if !game.list_has_focus && (game.is_picking() || game.arrows() == Arrows::MoveCursor) {
        let targets = game.targets();
        // Where nearly any cell will do, marks only hide the board.
        let are_few = targets.len() * 2 <= frame.cells();
        let are_numbered = targets.iter().all(|target| target.makes.is_none_or(|place| place < DIGITS.len()));
        for target in targets.iter().filter(|_| are_few) {
            let mark = target.makes.filter(|_| are_numbered).map_or(TARGET, |place| DIGITS[place]);
            marks.insert(target.cell, (mark, Modifier::empty()));
        }
    }
    marks.extend(picked.into_iter().map(|cell| (cell, (PICKED, Modifier::UNDERLINED))));
    marks
}
