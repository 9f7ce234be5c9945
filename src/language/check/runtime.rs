//! The interface between a rule written in Rust and whatever runs the move that calls it.

use smallvec::SmallVec;

use super::host::HostCall;
use super::{Expr, Obstacle, Op, Program};
use crate::diagnostic::{Result, Span};
use crate::language::value::{Outcome, Value};

/// The body of a rule written in Rust.
pub(crate) trait HostCode: std::fmt::Debug + Send + Sync {
    /// Carries out the call at `span`, and says what made the move unavailable, if anything did.
    fn run(&self, runtime: &mut dyn Runtime, call: &HostCall, span: Span) -> Result<Option<Obstacle>>;
}

/// A move in progress.
pub(crate) trait Runtime: Send {
    fn program(&self) -> &Program;

    fn value(&mut self, expr: &Expr) -> Outcome<Value>;

    fn apply(&self, op: Op, operands: &[Value]) -> Outcome<Value>;

    /// The pieces of a group that are on the board, in the order that a loop takes them.
    fn members(&self, pieces: &Value) -> SmallVec<[usize; 16]>;

    /// `None` if there is no such piece.
    fn group_of(&self, piece: usize) -> Option<usize>;

    fn var(&self, var: usize) -> &Value;

    /// The amount left.
    fn budget(&self, budget: usize) -> i64;

    /// What the move costs so far.
    fn cost(&self) -> i64;

    /// Says what made the move unavailable, if anything did.
    fn perform(&mut self, change: Change, span: Span) -> Result<Option<Obstacle>>;

    /// Checks the limits while a rule runs, whose `pending` rounds are counted only when it ends.
    fn check_pending_rounds(&self, pending: u64, span: Span) -> Result<()>;

    fn count_rounds(&mut self, rounds: u64, span: Span) -> Result<()>;
}

/// A statement whose operands are worked out. A rule changes the state only by these, so that each change means just
/// what it means in the language.
pub(crate) enum Change {
    SetTile { cell: Value, tile: Value },
    Place { piece: usize, cell: Value },
    Remove { piece: usize },
    Spend { budget: usize, amount: i64 },
    Refill { budget: usize, amount: i64 },
    SetVar { var: usize, value: Value },
    SetCost(i64),
    SetLabel(Value),
}
