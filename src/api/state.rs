//! A puzzle's states, as a host sees them.

use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Cell, Value};
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::{Case, Model, PackedState};
use crate::language::eval::{self, Evaluator};

/// One state of a puzzle: its pieces, budgets, `var`s and board. It is displayed as a small drawing.
///
/// Compare it only with states of the same [`Puzzle`](crate::Puzzle).
#[derive(Clone)]
pub struct State {
    case: Arc<Case>,
    packed: PackedState,
}

impl State {
    pub(super) fn new(case: &Arc<Case>, packed: PackedState) -> Self {
        Self { case: case.clone(), packed }
    }

    /// The piece, group, budget or `var` of that name, as a spec would read it: a piece is its cell, a group the list of
    /// its pieces' cells, and a budget the amount left. `None` if there is no such name, or the piece has been removed.
    pub fn get(&self, name: &str) -> Option<Value> {
        let (evaluator, instance) = (self.evaluator(), &self.case.instance);
        let program = &instance.program;
        if let Some(group) = program.groups.iter().position(|group| group.name.text == name) {
            let frame = instance.board().ok()?.frame;
            let pieces = evaluator.members(&eval::Value::Group(group));
            let mut cells =
                pieces.iter().map(|piece| Value::Cell(Cell::at(frame.point(evaluator.state.pieces[*piece] as usize))));
            return if program.groups[group].single { cells.next() } else { Some(Value::List(cells.collect())) };
        }
        if let Some(budget) = program.budgets.iter().position(|budget| budget.name.text == name) {
            return Some(Value::Int(evaluator.state.budgets[budget]));
        }
        let var = program.vars.iter().position(|var| var.name.text == name)?;
        Value::new(&evaluator.state.vars[var], &instance.meter).ok()
    }

    /// The tile that a cell shows in this state: a text of one character, or an int on a number board. `None` off the
    /// board.
    pub fn tile(&self, cell: Cell) -> Option<Value> {
        let board = self.case.instance.board().ok()?;
        let code = self.evaluator().tile(board, board.frame.index(cell.point())?);
        Value::new(&board.tile_value(code), &self.case.instance.meter).ok()
    }

    fn model(&self) -> Model<'_> {
        self.case.model().expect("a state comes from a case that was set up")
    }

    fn evaluator(&self) -> Evaluator<'_> {
        let mut evaluator = self.model().evaluator();
        evaluator.state = self.unpacked();
        evaluator
    }

    /// Two sessions of a puzzle may pack one state differently.
    fn unpacked(&self) -> eval::State {
        self.model().unpack(&self.packed)
    }

    pub(super) fn packed_for(&self, case: &Arc<Case>) -> Result<PackedState> {
        if Arc::ptr_eq(&self.case, case) {
            return Ok(self.packed.clone());
        }
        if !self.case.is_same_as(case) {
            let problem = Problem::new(Code::Usage, "this state belongs to another puzzle");
            return Err(problem.help("take it from this puzzle's `starts`, `successors`, routes or graph"));
        }
        Ok(case.model()?.pack(&self.unpacked()))
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.unpacked() == other.unpacked()
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.unpacked().hash(hasher);
    }
}

impl Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let indented = self.model().sketch(&self.packed);
        let lines: Vec<&str> = indented.lines().map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
        formatter.write_str(&lines.join("\n"))
    }
}

impl Debug for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let program = &self.case.instance.program;
        let names = (program.groups.iter().map(|group| &group.name))
            .chain(program.budgets.iter().map(|budget| &budget.name))
            .chain(program.vars.iter().map(|var| &var.name));
        formatter.debug_map().entries(names.filter_map(|name| Some((&name.text, self.get(&name.text)?)))).finish()
    }
}
