//! Why an arrow key or a pick makes no move.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::change::covered;
use super::game::Game;
use super::gesture::{Handle, Step};
use crate::engine::Model;
use crate::language::board::Point;
use crate::language::eval::{Attempt, Blocked, State, Value};
use crate::tools::analyze::{Stop, reasons};
use crate::tools::render::sentence;

/// Each takes another pass over the moves.
const REASONS_COMPARED: usize = 8;

/// A move that is stopped.
struct Stopped {
    move_index: usize,
    arguments: Vec<Value>,
    blocked: Blocked,
}

/// How well a stopped move fits what the player asked for, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The cell is its last pick.
    Whole,
    /// The cell lies in its direction.
    Toward,
    /// It was stopped before the cell or the direction was chosen.
    Early,
    /// It has more picks after the cell.
    Beginning,
}

impl Game<'_> {
    pub(super) fn why_not_go(&self, direction: Point, way: &str) -> String {
        let (model, state) = (self.scene.model, &self.now().state);
        let has_rivals = self.choices.have_rivals();
        let is_meant = |attempt: &Attempt<'_>| {
            let handle = self.handle_of(attempt);
            if self.is_picking() {
                let steps = self.steps_of(attempt, has_rivals);
                return steps.len() >= self.selection.picks.len() && begins_with(&steps, &self.selection.picks);
            }
            // No piece is in hand if none can move.
            !handle.takes_cell && (self.piece.is_none() || self.is_in_hand(handle.piece))
        };
        let mut stopped = self.stopped(|attempt| {
            let is_early = attempt.arguments.len() < model.program().moves[attempt.move_index].parameters.len();
            match self.handle_of(attempt).direction {
                Some(own) => (own == direction && is_meant(attempt)).then_some(Fit::Whole),
                None => (is_early && self.is_picking() && is_meant(attempt)).then_some(Fit::Early),
            }
        });
        if stopped.is_empty() {
            // A move that is stopped before its direction is chosen gets one if its reason names it.
            reasons(model, state, |attempt, _| {
                if self.handle_of(attempt).direction == Some(direction) && is_meant(attempt) {
                    stopped.extend(Stopped::of(attempt).map(|own| (Fit::Whole, own)));
                }
                if stopped.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        }
        match stopped.first() {
            Some((_, stopped)) => sentence(&format!("You cannot go {way}: {}", stopped.words(self.scene.model, state))),
            None => format!("No move goes {way}."),
        }
    }

    /// `None` if there is nothing to say: the cell is that of the only piece that can move.
    pub(super) fn why_not_pick(&self, cell: usize) -> Option<String> {
        let state = &self.now().state;
        let is_there = |piece: &usize| covered(&self.scene, state, *piece).contains(&cell);
        if !self.is_picking() && self.pieces().iter().any(is_there) {
            return None;
        }
        let (stopped, name) = (self.stopped_at(cell), self.scene.cell_name(cell));
        let is_one_reason = stopped.iter().map(|(_, stopped)| stopped.blocked).all_equal();
        Some(match stopped.first() {
            Some((Fit::Beginning, _)) => {
                let words =
                    stopped.iter().take(REASONS_COMPARED).map(|(_, stopped)| stopped.words(self.scene.model, state));
                let refusal = if self.holds_own_piece(cell) {
                    format!("The piece at {name} cannot move")
                } else {
                    format!("No move starts at {name}")
                };
                match words.dedup().exactly_one() {
                    Ok(words) if is_one_reason => sentence(&format!("{refusal}: {words}")),
                    _ => format!("{refusal} now."),
                }
            }
            Some((_, stopped)) => sentence(&format!("Not at {name}: {}", stopped.words(self.scene.model, state))),
            None if self.is_picking() || !self.choices.take_cells() => format!("No move goes to {name}."),
            None => format!("There is nothing to do at {name}."),
        })
    }

    /// Whether the picks so far and the cell are all the picks of a move that is stopped.
    pub(super) fn names_stopped_move(&self, cell: usize) -> bool {
        self.stopped_at(cell).first().is_some_and(|(fit, _)| *fit == Fit::Whole)
    }

    fn stopped_at(&self, cell: usize) -> Vec<(Fit, Stopped)> {
        let has_rivals = self.choices.have_rivals();
        let with_picks = |before: &[usize]| {
            self.stopped(|attempt| {
                let steps = self.steps_of(attempt, has_rivals);
                let parameters = &self.scene.model.program().moves[attempt.move_index].parameters;
                let is_early = attempt.arguments.len() < parameters.len();
                match steps.get(before.len()) {
                    _ if !begins_with(&steps, before) => None,
                    Some(step) if !step.accepts(cell) => None,
                    Some(_) if steps.len() > before.len() + 1 => Some(Fit::Beginning),
                    Some(step) => Some(if step.cells.contains(&cell) { Fit::Whole } else { Fit::Toward }),
                    None => (is_early && self.handle_of(attempt).takes_cell).then_some(Fit::Early),
                }
            })
        };
        let stopped = with_picks(&self.selection.picks);
        let chosen = self.piece.and_then(|piece| covered(&self.scene, &self.now().state, piece).pop_first());
        match chosen {
            Some(first) if stopped.is_empty() && !self.is_picking() => with_picks(&[first]),
            _ => stopped,
        }
    }

    /// The stopped moves that fit best.
    fn stopped(&self, fit: impl Fn(&Attempt<'_>) -> Option<Fit>) -> Vec<(Fit, Stopped)> {
        let mut found = Vec::new();
        // These moves have been tried once without an error.
        let _ = self.scene.model.attempts(&self.now().state, |attempt| {
            if attempt.outcome.is_err()
                && let Some(fit) = fit(&attempt)
            {
                found.extend(Stopped::of(&attempt).map(|stopped| (fit, stopped)));
            }
        });
        found.into_iter().min_set_by_key(|(fit, _)| *fit)
    }

    fn handle_of(&self, attempt: &Attempt<'_>) -> Handle {
        self.gestures[attempt.move_index].handle(attempt.arguments)
    }

    fn steps_of(&self, attempt: &Attempt<'_>, has_rivals: bool) -> Vec<Step> {
        // A piece that cannot move at all is picked like one of several.
        let is_stuck = self.handle_of(attempt).piece.is_some_and(|piece| self.piece.is_some_and(|own| own != piece));
        let gesture = &self.gestures[attempt.move_index];
        gesture.steps(&self.scene, &self.now().state, attempt.arguments, None, has_rivals || is_stuck)
    }
}

impl Stopped {
    fn of(attempt: &Attempt<'_>) -> Option<Self> {
        let blocked = *attempt.outcome.as_ref().err()?;
        Some(Self { move_index: attempt.move_index, arguments: attempt.arguments.to_vec(), blocked })
    }

    fn words(&self, model: Model<'_>, state: &State) -> String {
        let is_meant = |attempt: &Attempt<'_>| {
            attempt.move_index == self.move_index && attempt.arguments.starts_with(&self.arguments)
        };
        Stop::new(model, state, self.blocked, is_meant).in_plain_words()
    }
}

/// As far as the steps go.
fn begins_with(steps: &[Step], picks: &[usize]) -> bool {
    steps.iter().zip(picks).all(|(step, pick)| step.accepts(*pick))
}
