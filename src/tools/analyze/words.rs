//! Phrases that several reasons share.

use crate::diagnostic::listing;
use crate::tools::render::Scene;

const LISTED: usize = 4;

/// A few items, and how many more there are.
pub(super) fn some_of(items: impl ExactSizeIterator<Item = String>, conjunction: &str) -> String {
    let all = items.len();
    let mut shown = Vec::from_iter(items.take(if all > LISTED { LISTED - 1 } else { all }));
    if all > LISTED {
        shown.push(format!("{} more", all - shown.len()));
    }
    listing(&shown, conjunction)
}

/// `the "A" at (2, 4)`, with the tile as drawn. A blank cell is just `(2, 4)`.
pub(super) fn cell_with_tile(scene: &Scene<'_>, cell: usize) -> String {
    match scene.model.instance().board() {
        Ok(board) if !board.numbers && ![' ', '.'].map(|blank| blank as i64).contains(&board.tiles.get(cell)) => {
            format!("the {} at {}", board.tile_value(board.tiles.get(cell)).quoted(), scene.cell_name(cell))
        }
        _ => scene.cell_name(cell),
    }
}
