//! What a rule can read and change.

use std::fmt::{self, Debug};

use super::argument::Unpack;
use super::data::Convert;
use super::{Budget, Data, Effect, Group, Piece, Rule, Stop, Var, panics};
use crate::api::{Cell, Direction};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::check::host::HostCall;
use crate::language::check::runtime::{Change, HostCode, Runtime};
use crate::language::check::{Expr, ExprKind, Obstacle, Op, Type};
use crate::language::value::{Fault, Value};

/// The board and the state, in the middle of a move.
///
/// Each method means what its counterpart in the language means, with the same errors. Each also counts as a round of a
/// loop, so that a rule that never ends meets a limit.
pub struct World<'call, 'puzzle> {
    runtime: &'call mut (dyn Runtime + 'puzzle),
    call: &'call HostCall,
    span: Span,
    rounds: std::cell::Cell<u64>,
}

impl World<'_, '_> {
    /// `require condition`
    pub fn require(&self, condition: bool) -> Result<(), Stop> {
        if condition { self.count() } else { Err(Stop::unavailable()) }
    }

    /// `top_left` and `bottom_right`
    pub fn corners(&self) -> Result<(Cell, Cell), Stop> {
        Ok((self.read(Op::TopLeft, &[])?, self.read(Op::BottomRight, &[])?))
    }

    /// `cell + direction`, which wraps if the board does.
    pub fn shift(&self, cell: Cell, direction: Direction) -> Result<Cell, Stop> {
        self.read(Op::Add, &[value(cell), value(direction)])
    }

    /// `board[cell]`: a `char`, or an `i64` on a number board. `None` off the board.
    pub fn tile<T: Data>(&self, cell: Cell) -> Result<Option<T>, Stop> {
        self.is_inside(cell)?.then(|| self.read(Op::TileAt, &[value(cell)])).transpose()
    }

    /// `inside(cell)`
    pub fn is_inside(&self, cell: Cell) -> Result<bool, Stop> {
        self.read(Op::Inside, &[value(cell)])
    }

    /// `open(cell)`: on the board, and not a wall.
    pub fn is_open(&self, cell: Cell) -> Result<bool, Stop> {
        self.read(Op::Open, &[value(cell)])
    }

    /// `free(cell)`: open, and covered by no piece.
    pub fn is_free(&self, cell: Cell) -> Result<bool, Stop> {
        self.read(Op::Free, &[value(cell)])
    }

    /// `fence(cell, side)`
    pub fn has_fence(&self, cell: Cell, side: Direction) -> Result<bool, Stop> {
        self.read(Op::Fence, &[value(cell), value(side)])
    }

    /// `board[cell] = tile`. It needs [`Effect::WritesBoard`].
    pub fn set_tile(&mut self, cell: Cell, tile: impl Data) -> Result<(), Stop> {
        declared(self.call.rule.writes_board, Effect::WritesBoard)?;
        self.perform(Change::SetTile { cell: value(cell), tile: value(tile) })
    }

    /// The cell of a piece; for a shape, its first. It is an error if the piece has been removed.
    pub fn cell(&self, piece: Piece) -> Result<Cell, Stop> {
        if !self.is_present(piece)? {
            return Err(Stop::error("the piece has been removed").help("test it with `present(…)` first"));
        }
        self.read(Op::CellOf, &[Value::Piece(piece.0)])
    }

    /// `cells(piece)`: all that it covers.
    pub fn cells(&self, piece: Piece) -> Result<Vec<Cell>, Stop> {
        self.read(Op::Covered, &[Value::Piece(piece.0)])
    }

    /// `present(piece)`
    pub fn is_present(&self, piece: Piece) -> Result<bool, Stop> {
        self.read(Op::Present, &[Value::Piece(piece.0)])
    }

    /// The pieces of a group that are on the board, in the order that a `for` takes them.
    pub fn pieces(&self, group: Group) -> Result<Vec<Piece>, Stop> {
        self.count()?;
        Ok(self.runtime.members(&group.value()).into_iter().map(Piece).collect())
    }

    /// `group[cell]`: the piece that covers the cell, if one does.
    pub fn piece_at(&self, group: Group, cell: Cell) -> Result<Option<Piece>, Stop> {
        self.count()?;
        match self.runtime.apply(Op::PieceAt, &[group.value(), value(cell)]) {
            Ok(Value::Piece(piece)) => Ok(Some(Piece(piece))),
            Err(Fault::Error(problem)) => Err(Stop::failure(problem)),
            _ => Ok(None),
        }
    }

    /// `fits(piece, cell)`
    pub fn fits(&self, piece: Piece, cell: Cell) -> Result<bool, Stop> {
        self.read(Op::Fits, &[Value::Piece(piece.0), value(cell)])
    }

    /// `can_step(piece, direction)`
    pub fn can_step(&self, piece: Piece, direction: Direction) -> Result<bool, Stop> {
        self.read(Op::CanStep, &[Value::Piece(piece.0), value(direction)])
    }

    /// `step(piece, direction)`: the move is not available if the piece cannot.
    pub fn step(&mut self, piece: Piece, direction: Direction) -> Result<(), Stop> {
        self.require(self.can_step(piece, direction)?)?;
        self.place(piece, self.shift(self.cell(piece)?, direction)?)
    }

    /// `piece = cell`, whatever is there. Off the board, the move is not available.
    pub fn place(&mut self, piece: Piece, cell: Cell) -> Result<(), Stop> {
        self.perform(Change::Place { piece: self.own_piece(piece)?, cell: value(cell) })
    }

    /// `remove(piece)`. It needs [`Effect::RemovesPieces`].
    pub fn remove(&mut self, piece: Piece) -> Result<(), Stop> {
        declared(self.call.rule.removes, Effect::RemovesPieces)?;
        self.perform(Change::Remove { piece: self.own_piece(piece)? })
    }

    /// How much of a budget is left.
    pub fn left(&self, budget: Budget) -> Result<i64, Stop> {
        Ok(self.runtime.budget(self.own_budget(budget)?))
    }

    /// `spend(budget, amount)`: with less left, the move is not available.
    pub fn spend(&mut self, budget: Budget, amount: i64) -> Result<(), Stop> {
        let budget = self.own_budget(budget)?;
        self.perform(Change::Spend { budget, amount })
    }

    /// `refill(budget, amount)`, up to its cap.
    pub fn refill(&mut self, budget: Budget, amount: i64) -> Result<(), Stop> {
        let budget = self.own_budget(budget)?;
        self.perform(Change::Refill { budget, amount })
    }

    /// What a `var` holds.
    pub fn get<T: Data>(&self, var: Var<T>) -> Result<T, Stop> {
        T::from_value(self.runtime.var(self.own_var(var)?)).map_err(Stop::failure)
    }

    /// `var = new`. A value outside its domain is an error.
    pub fn set<T: Data>(&mut self, var: Var<T>, new: T) -> Result<(), Stop> {
        let var = self.own_var(var)?;
        let value = new.into_value(&self.runtime.program().vars[var].ty);
        self.perform(Change::SetVar { var, value })
    }

    /// `cost`: what the move costs so far.
    pub fn cost(&self) -> i64 {
        self.runtime.cost()
    }

    /// `cost = new`. It needs [`Effect::SetsCost`].
    pub fn set_cost(&mut self, new: i64) -> Result<(), Stop> {
        declared(self.call.rule.sets_cost, Effect::SetsCost)?;
        self.perform(Change::SetCost(new))
    }

    /// `label = new`
    pub fn set_label(&mut self, new: &str) -> Result<(), Stop> {
        self.perform(Change::SetLabel(Value::text(new)))
    }
}

/// A rule as the language calls it.
pub(super) struct Hosted<R>(pub R);

impl<R: Rule> HostCode for Hosted<R> {
    fn run(&self, runtime: &mut dyn Runtime, call: &HostCall, span: Span) -> Result<Option<Obstacle>> {
        let arguments = R::Arguments::unpack(runtime, &call.arguments)?;
        let mut world = World { runtime, call, span, rounds: 0.into() };
        let obstacle = match panics::caught(|| self.0.apply(&mut world, arguments)) {
            Ok(Ok(())) => None,
            Ok(Err(Stop(Ok(obstacle)))) => Some(obstacle),
            Ok(Err(Stop(Err(problem)))) | Err(problem) => return Err(problem.or_at(span).inside(&call.rule.name)),
        };
        world.runtime.count_rounds(world.rounds.get(), span)?;
        Ok(obstacle)
    }
}

impl<R> Debug for Hosted<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Hosted").finish_non_exhaustive()
    }
}

impl World<'_, '_> {
    fn count(&self) -> Result<(), Stop> {
        self.rounds.update(|rounds| rounds + 1);
        self.runtime.check_pending_rounds(self.rounds.get(), self.span).map_err(Stop::failure)
    }

    fn read<T: Data>(&self, op: Op, operands: &[Value]) -> Result<T, Stop> {
        self.count()?;
        T::from_value(&self.runtime.apply(op, operands).map_err(Stop::failure)?).map_err(Stop::failure)
    }

    fn perform(&mut self, change: Change) -> Result<(), Stop> {
        self.count()?;
        match self.runtime.perform(change, self.span).map_err(Stop::failure)? {
            Some(obstacle) => Err(Stop(Ok(obstacle))),
            None => Ok(()),
        }
    }

    /// A handle kept from another call could change what the state's layout takes to be fixed.
    fn check_given(&self, is_it: impl Fn(&Expr) -> bool) -> Result<(), Stop> {
        if self.call.references().any(is_it) {
            return self.count();
        }
        Err(Stop::error("the rule used a handle from another call").help("a rule must keep nothing between calls"))
    }

    fn own_piece(&self, piece: Piece) -> Result<usize, Stop> {
        let group = self.runtime.group_of(piece.0);
        self.check_given(|given| matches!(given.ty, Type::Piece(own) | Type::Group(own) if Some(own) == group))?;
        Ok(piece.0)
    }

    fn own_budget(&self, budget: Budget) -> Result<usize, Stop> {
        self.check_given(|given| matches!(given.kind, ExprKind::Budget(own) if own == budget.0))?;
        Ok(budget.0)
    }

    fn own_var<T>(&self, var: Var<T>) -> Result<usize, Stop> {
        self.check_given(|given| matches!(given.kind, ExprKind::Var(own) if own == var.0))?;
        Ok(var.0)
    }
}

impl Debug for World<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("World").field("rule", &self.call.rule.name).finish_non_exhaustive()
    }
}

fn value(data: impl Convert) -> Value {
    data.into_value(&Type::Unknown)
}

fn declared(is_declared: bool, effect: Effect) -> Result<(), Stop> {
    let undeclared = || {
        Problem::new(Code::Rule, format!("the rule does not declare `Effect::{effect:?}`"))
            .help("add it to the rule's `EFFECTS`")
    };
    if is_declared { Ok(()) } else { Err(Stop::failure(undeclared())) }
}
