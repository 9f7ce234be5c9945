//! The moves of a position, with what a player does to ask for each.

use std::ops::ControlFlow;

use foldhash::HashSet;
use indexmap::IndexSet;
use itertools::Itertools;

use super::gesture::{Gesture, Handle, Step};
use crate::diagnostic::Result;
use crate::engine::Model;
use crate::language::board::{Point, Side};
use crate::language::eval::{ABSENT, Attempt, State, Value};
use crate::tools::analyze::{intended_labels, reasons};
use crate::tools::render::Scene;

/// More than fit beside a board.
const REFUSALS_LISTED: usize = 50;

pub(crate) struct Choice {
    pub label: String,
    pub handle: Handle,
    pub state: State,
    pub cost: i64,
    /// Empty if it can only be picked from the list.
    pub(super) steps: Vec<Step>,
    /// How far its piece goes.
    pub shift: Option<Point>,
    move_index: usize,
    arguments: Vec<Value>,
}

#[derive(Default)]
pub(crate) struct Choices {
    /// In the order of the spec's moves.
    pub available: Vec<Choice>,
    /// The label and reason of each move that is stopped with one, and that no arrow key or pick could ask about.
    pub refused: IndexSet<(String, String)>,
    have_sides: bool,
    take_cells: bool,
}

impl Choices {
    /// `gestures` has one for each of the spec's moves.
    pub(super) fn new(scene: &Scene<'_>, gestures: &mut [Gesture], state: &State) -> Result<Self> {
        let mut choices = Self::default();
        // The move and the side of each attempt that is stopped.
        let mut stopped = HashSet::default();
        scene.model.attempts(state, |attempt| {
            let Attempt { move_index, arguments, label, outcome, .. } = attempt;
            let handle = gestures[move_index].handle(arguments);
            let Ok(moved) = outcome else {
                stopped.insert((move_index, handle.side()));
                return;
            };
            let shift = handle.piece.and_then(|piece| shift(scene, state.pieces[piece], moved.state.pieces[piece]));
            let (state, cost, steps, arguments) = (moved.state.clone(), moved.cost, Vec::new(), arguments.to_vec());
            choices.available.push(Choice { label, handle, state, cost, steps, shift, move_index, arguments });
        })?;
        choices.find_steps(scene, gestures, state);
        if stopped.iter().all(|(_, side)| side.is_none()) {
            choices.guess_directions();
        }
        choices.have_sides = choices.available.iter().any(|choice| choice.handle.is_steered())
            || stopped.iter().any(|(index, side)| side.is_some() && !gestures[*index].takes_cell());
        choices.take_cells = choices.available.iter().any(|choice| choice.handle.takes_cell)
            || stopped.iter().any(|(index, _)| gestures[*index].takes_cell());
        if stopped.iter().any(|(index, side)| side.is_none() && !gestures[*index].takes_cell()) {
            choices.list_refused(scene.model, gestures, state);
        }
        Ok(choices)
    }

    fn find_steps(&mut self, scene: &Scene<'_>, gestures: &mut [Gesture], state: &State) {
        let has_rivals = self.have_rivals();
        for run in self.available.chunk_by_mut(|a, b| a.move_index == b.move_index) {
            let gesture = &mut gestures[run[0].move_index];
            gesture.learn(scene, state, run.iter().map(|choice| (&choice.arguments[..], &choice.state)));
            for choice in run {
                choice.handle.takes_cell = gesture.takes_cell();
                choice.steps = gesture.steps(scene, state, &choice.arguments, Some(&choice.state), has_rivals);
            }
        }
    }

    /// Moves such as `north` and `east` are steered too, if each is a step of its own.
    fn guess_directions(&mut self) {
        let is_step = |choice: &Choice| {
            let is_plain =
                choice.handle.direction.is_none() && !choice.handle.takes_cell && !takes_piece(&choice.arguments);
            is_plain && choice.shift.and_then(Side::of).is_some()
        };
        if self.available.iter().all(is_step)
            && self.available.iter().map(|choice| (choice.handle.piece, choice.shift)).all_unique()
        {
            for choice in &mut self.available {
                choice.handle.direction = choice.shift;
            }
        }
    }

    fn list_refused(&mut self, model: Model<'_>, gestures: &[Gesture], state: &State) {
        reasons(model, state, |attempt, reason| {
            let handle = gestures[attempt.move_index].handle(attempt.arguments);
            if handle.side().is_none() && !handle.takes_cell && !takes_piece(attempt.arguments) {
                self.refused.insert((label_of_refused(model, state, attempt), reason));
            }
            if self.refused.len() < REFUSALS_LISTED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    /// Whether the arrow keys can stand for moves here.
    pub fn have_sides(&self) -> bool {
        self.have_sides
    }

    /// Whether a move takes a cell here, be it available or not.
    pub fn take_cells(&self) -> bool {
        self.take_cells
    }

    /// The pieces that can move, ascending.
    pub fn pieces(&self) -> Vec<usize> {
        self.available.iter().filter_map(|choice| choice.handle.piece).sorted().dedup().collect()
    }

    /// Whether several pieces can move.
    pub(super) fn have_rivals(&self) -> bool {
        !self.available.iter().filter_map(|choice| choice.handle.piece).all_equal()
    }
}

fn takes_piece(arguments: &[Value]) -> bool {
    arguments.iter().any(|argument| matches!(argument, Value::Piece(_)))
}

fn shift(scene: &Scene<'_>, from: u32, to: u32) -> Option<Point> {
    let frame = scene.frame().filter(|_| from != ABSENT && to != ABSENT)?;
    let (from, to) = (from as usize, to as usize);
    let across_edge = Side::ALL.into_iter().find(|side| frame.neighbour(from, *side) == Some(to));
    across_edge.map(Side::offset).or_else(|| frame.point(to).combine(frame.point(from), i64::checked_sub))
}

/// The move's name, if it was stopped before all its parameters were chosen.
fn label_of_refused(model: Model<'_>, state: &State, attempt: &Attempt<'_>) -> String {
    let definition = &model.program().moves[attempt.move_index];
    let is_whole = attempt.arguments.len() == definition.parameters.len();
    let label = is_whole.then(|| intended_labels(model, state, attempt).pop()).flatten();
    label.unwrap_or_else(|| definition.name.text.clone())
}
