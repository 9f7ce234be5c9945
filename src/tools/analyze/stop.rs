//! What stops a move, in the words of the spec's author if there are any.

use std::ops::ControlFlow;

use super::{place, quote};
use crate::diagnostic::shorten;
use crate::engine::Model;
use crate::language::check::{Program, StatementKind};
use crate::language::eval::{Attempt, Blocked, Obstacle, State};

const REASON_LENGTH: usize = 300;

/// The statement that made a move unavailable.
pub(crate) struct Stop {
    pub blocked: Blocked,
    /// The `else` of a `require`.
    pub reason: Option<String>,
}

impl Stop {
    /// Works out the reason, for the first attempt from `state` that `blocked` stops and `is_meant` accepts.
    pub fn new(model: Model<'_>, state: &State, blocked: Blocked, is_meant: impl Fn(&Attempt<'_>) -> bool) -> Self {
        let mut stop = Self { blocked, reason: None };
        reasons(model, state, |attempt, reason| {
            if attempt.outcome.as_ref().err() != Some(&blocked) || !is_meant(attempt) {
                return ControlFlow::Continue(());
            }
            stop.reason = Some(reason);
            ControlFlow::Break(())
        });
        stop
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
    let _ = evaluator.attempts(state, &mut |mut attempt| match attempt.reason.take() {
        Some(Ok(reason)) => visit(&attempt, reason),
        Some(Err(problem)) => visit(&attempt, format!("its reason has an error: {}", problem.message)),
        None => ControlFlow::Continue(()),
    });
}

fn gives_reasons(program: &Program) -> bool {
    let mut found = false;
    for outer in program.move_statements() {
        outer.walk(&mut |statement| found |= matches!(statement.kind, StatementKind::Require(_, Some(_))));
    }
    found
}
