//! The moves of a position, with the piece and the direction by which a player picks each.

use crate::diagnostic::Result;
use crate::engine::Model;
use crate::language::board::{Point, Side};
use crate::language::check::Access;
use crate::language::check::program::Move;
use crate::language::eval::{Attempt, Blocked, State, Value};

/// How a move is picked with the arrow keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Handle {
    pub piece: Option<usize>,
    pub direction: Option<Point>,
}

pub(crate) struct Choice {
    pub label: String,
    pub handle: Handle,
    pub state: State,
    pub cost: i64,
}

#[derive(Default)]
pub(crate) struct Choices {
    /// In the order of the spec's moves.
    pub available: Vec<Choice>,
    pub blocked: Vec<(Handle, Blocked)>,
}

impl Choices {
    pub fn new(model: Model<'_>, state: &State) -> Result<Self> {
        let mut choices = Self::default();
        let usual: Vec<Handle> =
            model.program().moves.iter().map(|definition| usual_handle(model, definition)).collect();
        model.attempts(state, |Attempt { move_index, arguments, label, outcome, .. }| {
            let piece =
                arguments.iter().find_map(|value| if let Value::Piece(piece) = value { Some(*piece) } else { None });
            let direction =
                arguments.iter().find_map(|value| if let Value::Direction(way) = value { Some(*way) } else { None });
            let handle = Handle {
                piece: piece.or(usual[move_index].piece),
                direction: direction.or(usual[move_index].direction),
            };
            match outcome {
                Ok(moved) => {
                    choices.available.push(Choice { label, handle, state: moved.state.clone(), cost: moved.cost })
                }
                Err(blocked) => choices.blocked.push((handle, blocked)),
            }
        })?;
        Ok(choices)
    }

    /// Whether the arrow keys stand for moves here.
    pub fn have_sides(&self) -> bool {
        let handles =
            self.available.iter().map(|choice| &choice.handle).chain(self.blocked.iter().map(|blocked| &blocked.0));
        handles.filter_map(|handle| handle.direction).any(|direction| Side::of(direction).is_some())
    }

    /// The pieces that can move, ascending. `None` stands for the moves that belong to no piece.
    pub fn pieces(&self) -> Vec<Option<usize>> {
        let mut pieces: Vec<Option<usize>> = self.available.iter().map(|choice| choice.handle.piece).collect();
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }
}

/// Without parameters to say so, a move belongs to the first single piece that it moves, and one that is named after a
/// direction has that direction.
fn usual_handle(model: Model<'_>, definition: &Move) -> Handle {
    let moved = Access::of(&definition.body).writes.moved;
    let singles = moved.into_iter().filter(|group| model.program().groups[*group].single);
    let side = Side::ALL.into_iter().find(|side| side.name() == definition.name.text);
    Handle { piece: singles.map(|group| model.schema().groups[group].start).min(), direction: side.map(Side::offset) }
}
