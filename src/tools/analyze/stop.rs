//! What stops a move, in the words of the spec's author if there are any.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::nouns::piece_name;
use super::plain::{NOT_ALLOWED, Words, plain_words};
use super::{place, quote};
use crate::diagnostic::shorten;
use crate::engine::Model;
use crate::language::check::{Access, Program, Statement};
use crate::language::eval::{Attempt, Blocked, Evaluator, Obstacle, State};

const REASON_LENGTH: usize = 300;

/// The statement that made a move unavailable.
pub(crate) struct Stop {
    pub blocked: Blocked,
    /// The `else` of a `require`.
    pub reason: Option<String>,
    /// What the statement and the values of that moment say.
    words: String,
}

impl Stop {
    /// Works out the reason, for the first attempt from `state` that `blocked` stops and `is_meant` accepts.
    pub fn new(model: Model<'_>, state: &State, blocked: Blocked, is_meant: impl Fn(&Attempt<'_>) -> bool) -> Self {
        let mut stop = Self { blocked, reason: None, words: NOT_ALLOWED.to_owned() };
        let latest = Mutex::new(None);
        let latest = || latest.lock().unwrap_or_else(PoisonError::into_inner);
        let watcher = |evaluator: &mut Evaluator<'_>, statement: &Statement| {
            if statement.span == blocked.span {
                *latest() = Some(plain_words(evaluator, statement));
            }
            false
        };
        let mut evaluator = model.evaluator();
        evaluator.explained = true;
        evaluator.watcher = Some(&watcher);
        // As in `reasons`, an error can only be a limit.
        let _ = evaluator.attempts(state, &mut |mut attempt| {
            let words = latest().take();
            if attempt.outcome.as_ref().err() != Some(&blocked) || !is_meant(&attempt) {
                return ControlFlow::Continue(());
            }
            stop.reason = reason_of(&mut attempt);
            if let Some(words) = words {
                stop.words = with_subject(model, &attempt, words);
            }
            ControlFlow::Break(())
        });
        stop
    }

    /// Why the move is refused, for a player: a clause with no source code, such as "a wall is in the way".
    pub fn in_plain_words(&self) -> String {
        shorten(self.reason.as_ref().unwrap_or(&self.words), REASON_LENGTH)
    }

    /// What follows "is stopped by".
    pub fn describe(&self, program: &Program) -> String {
        if let Some(reason) = &self.reason {
            return format!("a `require`{}: {}", place(program, self.blocked.span), shorten(reason, REASON_LENGTH));
        }
        let code = quote(program, self.blocked.span);
        match self.blocked.obstacle {
            Obstacle::Budget(budget) => format!("{code}, for want of `{}`", program.budgets[budget].name.text),
            Obstacle::Edge => format!("{code}, which would leave the board"),
            Obstacle::Require => code,
        }
    }
}

/// Shows `visit` each attempt from `state` that is stopped with a reason, until it breaks. A reason changes no answer,
/// so one that has an error says so in its place.
pub(crate) fn reasons(model: Model<'_>, state: &State, mut visit: impl FnMut(&Attempt<'_>, String) -> ControlFlow<()>) {
    if !gives_reasons(model.program()) {
        return;
    }
    let mut evaluator = model.evaluator();
    evaluator.explained = true;
    // The caller has tried these moves without their reasons, so an error now only means that those take too long.
    let _ = evaluator.attempts(state, &mut |mut attempt| match reason_of(&mut attempt) {
        Some(reason) => visit(&attempt, reason),
        None => ControlFlow::Continue(()),
    });
}

fn reason_of(attempt: &mut Attempt<'_>) -> Option<String> {
    Some(attempt.reason.take()?.unwrap_or_else(|problem| format!("its reason has an error: {}", problem.message)))
}

/// Names the piece that is blocked, unless it is the one that the player moves: an argument, or else the first single
/// piece that the move moves.
fn with_subject(model: Model<'_>, attempt: &Attempt<'_>, Words { text, piece }: Words) -> String {
    let Some(piece) = piece else { return text };
    let program = model.program();
    let moved = Access::of(&program.moves[attempt.move_index].body).writes.moved;
    let single = moved.into_iter().filter(|group| program.groups[*group].single).min();
    let given = attempt.arguments.iter().find_map(|argument| argument.piece().ok());
    if given.or(single.map(|group| model.schema().groups[group].start)) == Some(piece) {
        return text;
    }
    format!("{} cannot move: {text}", piece_name(&model.evaluator(), piece, |noun| format!("the {noun}")))
}

fn gives_reasons(program: &Program) -> bool {
    let mut found = false;
    for outer in program.move_statements() {
        outer.walk(&mut |statement| found |= statement.authors_reason().is_some());
    }
    found
}
