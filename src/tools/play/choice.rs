//! The moves of a position, with the piece and the direction by which a player picks each.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use crate::diagnostic::Result;
use crate::engine::Model;
use crate::language::board::{Point, Side};
use crate::language::check::Access;
use crate::language::check::program::Move;
use crate::language::eval::{Attempt, Blocked, State, Value};
use crate::tools::analyze::{Stop, intended_labels, reasons};

/// More than fit beside a board.
const REFUSALS_LISTED: usize = 50;

/// How a move is picked with the arrow keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Handle {
    pub piece: Option<usize>,
    pub direction: Option<Point>,
}

impl Handle {
    /// `usual` has one for each move.
    fn of(attempt: &Attempt<'_>, usual: &[Self]) -> Self {
        let (arguments, usual) = (attempt.arguments, usual[attempt.move_index]);
        let piece =
            arguments.iter().find_map(|value| if let Value::Piece(piece) = value { Some(*piece) } else { None });
        let direction =
            arguments.iter().find_map(|value| if let Value::Direction(way) = value { Some(*way) } else { None });
        Self { piece: piece.or(usual.piece), direction: direction.or(usual.direction) }
    }

    fn side(self) -> Option<Side> {
        Side::of(self.direction?)
    }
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
    /// The label and reason of each move that is stopped with one, and that no arrow key could ask about.
    pub refused: IndexSet<(String, String)>,
}

impl Choices {
    pub fn new(model: Model<'_>, state: &State) -> Result<Self> {
        let mut choices = Self::default();
        let usual = usual_handles(model);
        model.attempts(state, |attempt| {
            let (handle, label) = (Handle::of(&attempt, &usual), attempt.label);
            match attempt.outcome {
                Ok(moved) => {
                    choices.available.push(Choice { label, handle, state: moved.state.clone(), cost: moved.cost })
                }
                Err(blocked) => choices.blocked.push((handle, blocked)),
            }
        })?;
        if choices.blocked.iter().any(|(handle, _)| handle.side().is_none()) {
            reasons(model, state, |attempt, reason| {
                if Handle::of(attempt, &usual).side().is_none() {
                    choices.refused.insert((label_of_refused(model, state, attempt), reason));
                }
                if choices.refused.len() < REFUSALS_LISTED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        Ok(choices)
    }

    /// What stops the first move from `state` that `is_meant`.
    pub fn stop(&self, model: Model<'_>, state: &State, is_meant: impl Fn(Handle) -> bool) -> Option<Stop> {
        let usual = usual_handles(model);
        if let Some((_, blocked)) = self.blocked.iter().find(|(handle, _)| is_meant(*handle)) {
            return Some(Stop::new(model, state, *blocked, |attempt| is_meant(Handle::of(attempt, &usual))));
        }
        // A move that is stopped before its direction is chosen gets one if its reason names it.
        let mut stop = None;
        reasons(model, state, |attempt, reason| {
            let blocked = attempt.outcome.as_ref().err().filter(|_| is_meant(Handle::of(attempt, &usual)));
            stop = blocked.map(|blocked| Stop::with_reason(*blocked, reason));
            if stop.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        stop
    }

    /// Whether the arrow keys stand for moves here.
    pub fn have_sides(&self) -> bool {
        let mut handles =
            self.available.iter().map(|choice| &choice.handle).chain(self.blocked.iter().map(|blocked| &blocked.0));
        handles.any(|handle| handle.side().is_some())
    }

    /// The pieces that can move, ascending. `None` stands for the moves that belong to no piece.
    pub fn pieces(&self) -> Vec<Option<usize>> {
        let mut pieces: Vec<Option<usize>> = self.available.iter().map(|choice| choice.handle.piece).collect();
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }
}

/// The move's name, if it was stopped before all its parameters were chosen.
fn label_of_refused(model: Model<'_>, state: &State, attempt: &Attempt<'_>) -> String {
    let definition = &model.program().moves[attempt.move_index];
    let is_whole = attempt.arguments.len() == definition.parameters.len();
    let label = is_whole.then(|| intended_labels(model, state, attempt).pop()).flatten();
    label.unwrap_or_else(|| definition.name.text.clone())
}

fn usual_handles(model: Model<'_>) -> Vec<Handle> {
    model.program().moves.iter().map(|definition| usual_handle(model, definition)).collect()
}

/// Without parameters to say so, a move belongs to the first single piece that it moves, and one that is named after a
/// direction has that direction.
fn usual_handle(model: Model<'_>, definition: &Move) -> Handle {
    let moved = Access::of(&definition.body).writes.moved;
    let singles = moved.into_iter().filter(|group| model.program().groups[*group].single);
    let side = Side::ALL.into_iter().find(|side| side.name() == definition.name.text);
    Handle { piece: singles.map(|group| model.schema().groups[group].start).min(), direction: side.map(Side::offset) }
}
