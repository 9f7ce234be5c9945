//! Why a rule ends early.

use std::fmt::Display;

use crate::diagnostic::{Code, Problem};
use crate::language::check::Obstacle;

/// Why a rule ends early: the move is not available, or something is wrong. Pass it on with `?`.
#[derive(Debug)]
pub struct Stop(pub(super) Result<Obstacle, Problem>);

impl Stop {
    /// The move is not available, as after a false `require`.
    pub fn unavailable() -> Self {
        Self(Ok(Obstacle::Require))
    }

    /// An error, which is reported at the spec's call with the state that has it.
    pub fn error(message: impl Display) -> Self {
        Self::failure(Problem::new(Code::Rule, message.to_string()))
    }

    /// Gives an error its hint.
    #[must_use]
    pub fn help(self, hint: impl Display) -> Self {
        Self(self.0.map_err(|problem| problem.help(hint.to_string())))
    }

    pub(super) fn failure(problem: impl Into<Problem>) -> Self {
        Self(Err(problem.into()))
    }
}
