//! The pieces of a spec that are run in one state after another, and so may be compiled.

use super::{Probe, Puzzle};
use crate::diagnostic::{FileId, Span};

#[derive(Clone, Copy)]
pub(crate) enum Task<'a> {
    /// Adds the successors of a state.
    Moves(&'a Puzzle),
    /// The same, with the code of each move's label in place of its cost.
    Labels(&'a Puzzle),
    /// Says whether a state meets a condition.
    Condition(Probe<'a>),
    /// Gives each state one edge, whose cost is the code of the expression's value there.
    Subject(Probe<'a>),
}

impl<'a> Task<'a> {
    pub fn puzzle(self) -> &'a Puzzle {
        match self {
            Self::Moves(puzzle) | Self::Labels(puzzle) => puzzle,
            Self::Condition(probe) | Self::Subject(probe) => probe.puzzle,
        }
    }

    /// Where it begins.
    pub fn span(self) -> Span {
        match self {
            Self::Moves(puzzle) | Self::Labels(puzzle) => {
                puzzle.instance.program.moves.first().map_or(Span::new(FileId::MAIN, 0, 0), |first| first.name.span)
            }
            Self::Condition(probe) | Self::Subject(probe) => probe.expr.span,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Moves(_) => "moves",
            Self::Labels(_) => "labels",
            Self::Condition(_) => "condition",
            Self::Subject(_) => "subject",
        }
    }
}
