//! Where on the board a move makes a difference.

use std::collections::BTreeSet;

use crate::language::board::Frame;
use crate::language::check::Writes;
use crate::language::eval::{State, Value};
use crate::tools::render::Scene;

#[derive(Default)]
pub(super) struct Change {
    /// The cells that a piece or a var has come to.
    pub entered: BTreeSet<usize>,
    /// Those, the cells that were left, and the tiles that were written or drawn otherwise.
    pub touched: BTreeSet<usize>,
}

impl Change {
    /// Only what is in `writes` counts, so that a monster that `after` moves is no part of the player's move.
    pub fn new(scene: &Scene<'_>, writes: &Writes, before: &State, after: &State) -> Self {
        let mut change = Self::default();
        let Some(frame) = scene.frame() else { return change };
        for group in writes.moved.iter().chain(writes.removed.iter()) {
            for piece in scene.model.schema().groups[*group].clone() {
                if before.pieces[piece] != after.pieces[piece] {
                    change.add(&covered(scene, before, piece), &covered(scene, after, piece));
                }
            }
        }
        for var in writes.vars.iter() {
            change.add(&cells_in(&before.vars[*var], frame), &cells_in(&after.vars[*var], frame));
        }
        if writes.tiles {
            for (these, those) in [(&before.tiles, &after.tiles), (&after.tiles, &before.tiles)] {
                let written = these.iter().filter(|tile| those.binary_search(tile).is_err());
                change.touched.extend(written.map(|tile| tile.0 as usize));
            }
        }
        if change.touched.is_empty() && !scene.model.program().draw.is_empty() {
            change.touched = redrawn(scene, before, after);
        }
        change
    }

    fn add(&mut self, before: &BTreeSet<usize>, after: &BTreeSet<usize>) {
        self.entered.extend(after.difference(before));
        self.touched.extend(after.symmetric_difference(before));
    }
}

/// The cells that the `draw` blocks show otherwise: all that the board knows of stacks and the like.
fn redrawn(scene: &Scene<'_>, before: &State, after: &State) -> BTreeSet<usize> {
    let (before, after) = (scene.overlay(before).cells, scene.overlay(after).cells);
    before.keys().chain(after.keys()).copied().filter(|cell| before.get(cell) != after.get(cell)).collect()
}

/// None, if the piece is off the board.
pub(super) fn covered(scene: &Scene<'_>, state: &State, piece: usize) -> BTreeSet<usize> {
    scene.covered(state, piece).collect()
}

pub(super) fn cells_in(value: &Value, frame: Frame) -> BTreeSet<usize> {
    match value {
        Value::Cell(cell) => frame.index(*cell).into_iter().collect(),
        Value::Tuple(parts) => parts.iter().flat_map(|part| cells_in(part, frame)).collect(),
        Value::List(_) | Value::Set(_) | Value::Map(_) => {
            value.items().flat_map(|item| cells_in(&item, frame)).collect()
        }
        _ => BTreeSet::new(),
    }
}
