//! What a draft still gets wrong, and what might put it right.

use crate::diagnostic::{Code, Problem, Span};
use crate::language::board::IntervalSet;
use crate::tools::generate::block::DatumId;
use crate::tools::generate::draft::Datum;

pub(crate) struct Violation {
    pub span: Span,
    pub message: &'static str,
    pub distance: f64,
    /// Changes that together should mend it.
    pub repairs: Vec<Repair>,
    /// What to change at random if they do not.
    pub suspects: Vec<Suspect>,
}

pub(crate) enum Repair {
    Set(DatumId, Datum),
    /// Shows one of these tiles on a cell of the board.
    Paint(usize, IntervalSet),
    /// Gives the board this many rows (axis 0) or columns.
    Side(usize, usize),
}

#[derive(Clone, Copy)]
pub(crate) enum Suspect {
    Value(DatumId),
    /// Every value of an item inside `repeat`.
    Column(usize),
    /// The size of a grid.
    Sides(DatumId),
}

pub(crate) const FAILED_REQUIRE: &str = "this `require` keeps failing";

impl Violation {
    pub fn problem(&self) -> Problem {
        Problem::at(Code::Refused, self.span, self.message)
    }
}
