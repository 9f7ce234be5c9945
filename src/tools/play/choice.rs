//! The moves of a position, with the piece and the direction by which a player picks each.

use std::ops::ControlFlow;

use crate::diagnostic::Result;
use crate::engine::puzzle::Puzzle;
use crate::language::check::program::Move;
use crate::language::check::{Expr, Place, StatementKind, Type};
use crate::language::eval::{Attempt, Blocked, ORTHOGONAL, Point, State, Value};

/// How a move is picked with the arrow keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Handle {
    pub piece: Option<usize>,
    pub direction: Option<Point>,
}

pub(super) struct Choice {
    pub label: String,
    pub handle: Handle,
    pub state: State,
    pub cost: i64,
}

#[derive(Default)]
pub(super) struct Choices {
    /// In the order of the spec's moves.
    pub available: Vec<Choice>,
    pub blocked: Vec<(Handle, Blocked)>,
}

impl Choices {
    pub fn new(puzzle: &Puzzle, state: &State) -> Result<Self> {
        let (mut choices, moves) = (Self::default(), &puzzle.instance.program.moves);
        let usual: Vec<Handle> = moves.iter().map(|definition| usual_handle(puzzle, definition)).collect();
        puzzle.attempts(state, |Attempt { move_index, arguments, label, outcome }| {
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
            ControlFlow::Continue(())
        })?;
        Ok(choices)
    }

    /// Whether the arrow keys stand for moves here.
    pub fn have_sides(&self) -> bool {
        let handles =
            self.available.iter().map(|choice| &choice.handle).chain(self.blocked.iter().map(|blocked| &blocked.0));
        handles.filter_map(|handle| handle.direction).any(|direction| direction.side().is_some())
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
fn usual_handle(puzzle: &Puzzle, definition: &Move) -> Handle {
    let mut pieces = Vec::new();
    for outer in &definition.body {
        outer.walk(&mut |statement| {
            let changed: Vec<&Expr> = match &statement.kind {
                StatementKind::Assign(Place::Piece(piece), _) => vec![piece],
                StatementKind::Host(call) => call.references().collect(),
                _ => Vec::new(),
            };
            pieces.extend(changed.into_iter().filter_map(|changed| match changed.ty {
                Type::Piece(group) if puzzle.instance.program.groups[group].single => {
                    Some(puzzle.schema.groups[group].start)
                }
                _ => None,
            }));
        });
    }
    let direction = ORTHOGONAL.into_iter().find(|side| Value::Direction(*side).to_string() == definition.name.text);
    Handle { piece: pieces.into_iter().min(), direction }
}
