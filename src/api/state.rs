//! States, moves, and routes made of them.

use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Cell, Value};
use crate::diagnostic::Result;
use crate::engine::puzzle;
use crate::engine::query::Path;
use crate::engine::run::Case;
use crate::language::eval;

/// One state of a puzzle: its pieces, budgets, `var`s and board. It is displayed as a small drawing.
///
/// Compare it only with states of the same [`Puzzle`](crate::Puzzle).
#[derive(Clone)]
pub struct State {
    case: Arc<Case>,
    words: SmallVec<[u64; 2]>,
}

impl State {
    pub(super) fn new(case: &Arc<Case>, words: &[u64]) -> Self {
        Self { case: case.clone(), words: words.into() }
    }

    /// The piece, group, budget or `var` of that name, as a spec would read it: a piece is its cell, a group the list of
    /// its pieces' cells, and a budget the amount left. `None` if there is no such name, or the piece has been removed.
    pub fn get(&self, name: &str) -> Option<Value> {
        let (evaluator, instance) = (self.puzzle().evaluator_at(&self.words), &self.case.instance);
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
        let code = self.puzzle().evaluator_at(&self.words).tile(board, board.frame.index(cell.point())?);
        Value::new(&board.tile_value(code), &self.case.instance.meter).ok()
    }

    fn puzzle(&self) -> &puzzle::Puzzle {
        self.case.puzzle().expect("a state comes from a puzzle that was set up")
    }

    /// Two searches may pack one state differently.
    fn unpacked(&self) -> eval::State {
        self.puzzle().unpack(&self.words)
    }

    /// The available moves, in order.
    pub(super) fn moves(&self, mut share: impl FnMut(&str) -> Arc<str>) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        self.puzzle().attempts(&self.unpacked(), |attempt| {
            moves.extend(attempt.outcome.ok().map(|moved| Move { label: share(&attempt.label), cost: moved.cost }));
            ControlFlow::Continue(())
        })?;
        Ok(moves)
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
        let indented = self.puzzle().sketch(&self.words);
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

/// A move from one state to another. It is displayed as its label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    label: Arc<str>,
    cost: i64,
}

impl Move {
    /// What `route()` calls it, such as `walk(down)`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// What it costs: 0 or more.
    pub fn cost(&self) -> i64 {
        self.cost
    }
}

impl Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.label)
    }
}

/// A start state and the moves from it, perhaps none.
///
/// ```
/// use mazelang::{Options, Spec, Value};
///
/// let spec = Spec::from_text("
///     var n: 1..20 = 1
///     move double { require n <= 10; n *= 2 }
///     move add { require n < 20; n += 1; cost = 3 }
///     goal n == 5
/// ")?;
/// let route = spec.puzzle("", &Options::new())?.route()?.expect("5 can be reached");
/// assert_eq!(route.cost(), 5);
/// assert_eq!(route.moves().iter().map(|m| m.label()).collect::<Vec<_>>(), ["double", "double", "add"]);
/// assert_eq!(route.states()[2].get("n"), Some(Value::Int(4)));
/// # Ok::<(), mazelang::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Route {
    states: Vec<State>,
    moves: Vec<Move>,
    cost: i64,
}

impl Route {
    pub(super) fn new(case: &Arc<Case>, path: &Path) -> Result<Self> {
        let states: Vec<State> =
            path.states.chunks(case.puzzle()?.layout.words).map(|words| State::new(case, words)).collect();
        let taken = |(state, position): (&State, &u32)| {
            case.instance.meter.poll(None)?;
            Ok(state.moves(|label| label.into())?.swap_remove(*position as usize))
        };
        let moves = states.iter().zip(&path.moves).map(taken).collect::<Result<_>>()?;
        Ok(Self { states, moves, cost: path.cost })
    }

    /// The start state, then the state after each move.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The moves, in order.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The sum of the moves' costs.
    pub fn cost(&self) -> i64 {
        self.cost
    }
}
