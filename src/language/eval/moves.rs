//! Tries every move of a state, in order.

use std::ops::ControlFlow;

use super::collection::joined;
use super::statement::Flow;
use super::{Blocked, Evaluator, State, Value};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::check::Statement;
use crate::language::check::program::Move;
use crate::platform::with_stack;

/// One move with one choice of its parameters.
pub(crate) struct Attempt<'a> {
    /// An index into `Program::moves`.
    pub move_index: usize,
    /// Only the first ones, if an opening `require` failed before the rest were chosen.
    pub arguments: &'a [Value],
    /// Empty unless the evaluator is `labelled`. For a blocked move, the label as far as the move got.
    pub label: String,
    pub outcome: Result<Moved<'a>, Blocked>,
}

pub(crate) struct Moved<'a> {
    /// Its pieces are numbered as before the move, so interchangeable ones may be out of order.
    pub state: &'a State,
    pub cost: i64,
    /// Each piece that was put on a cell, and that cell, in order. Empty unless the evaluator is `traced`.
    pub trail: &'a [(u32, u32)],
}

struct Trial<'a, 'v> {
    from: &'a State,
    move_index: usize,
    definition: &'a Move,
    arguments: Vec<Value>,
    /// How many moves of this state were available so far.
    available: u32,
    visit: &'v mut dyn FnMut(Attempt<'_>) -> ControlFlow<()>,
}

impl Evaluator<'_> {
    /// Shows `visit` every attempt from `from`, until it breaks.
    pub fn attempts(&mut self, from: &State, visit: &mut dyn FnMut(Attempt<'_>) -> ControlFlow<()>) -> Result<()> {
        self.reset_rounds();
        self.state.clone_from(from);
        let mut available = 0;
        for (move_index, definition) in self.instance.program.moves.iter().enumerate() {
            let mut trial = Trial { from, move_index, definition, arguments: Vec::new(), available, visit };
            if self.choose(&mut trial, &definition.guards)?.is_break() {
                break;
            }
            available = trial.available;
        }
        Ok(())
    }

    /// Tests `guards`, then goes on to the next parameter or the body.
    fn choose(&mut self, trial: &mut Trial<'_, '_>, guards: &[Statement]) -> Result<ControlFlow<()>> {
        (self.cost, self.label) = (1, None);
        let flow = self.block(guards)?;
        let parameter = trial.definition.parameters.get(trial.arguments.len());
        let (Flow::Next, Some(parameter)) = (flow, parameter) else { return self.finish(trial, flow) };
        for item in self.loop_items(&parameter.values, false)? {
            self.count_rounds(1, parameter.values.span)?;
            self.bind(parameter.slot, item.clone());
            trial.arguments.push(item);
            if with_stack(|| self.choose(trial, &parameter.guards))?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            trial.arguments.pop();
        }
        Ok(ControlFlow::Continue(()))
    }

    fn finish(&mut self, trial: &mut Trial<'_, '_>, guarded: Flow) -> Result<ControlFlow<()>> {
        let flow = if guarded == Flow::Next { self.run_body(trial)? } else { guarded };
        let is_available = !matches!(flow, Flow::Blocked(_));
        let label = match self.label.take() {
            _ if !self.labelled || self.shown_move.is_some_and(|shown| shown != trial.available) => String::new(),
            Some(Ok(label)) => label.to_string(),
            Some(Err(fault)) if is_available => return Err(fault.into()),
            _ => self.default_label(trial.definition, &trial.arguments, trial.from)?,
        };
        trial.available += u32::from(is_available);
        let outcome = match flow {
            Flow::Blocked(blocked) => Err(blocked),
            Flow::Next | Flow::Break => Ok(Moved { state: &self.state, cost: self.cost, trail: &self.trail }),
        };
        let next = (trial.visit)(Attempt { move_index: trial.move_index, arguments: &trial.arguments, label, outcome });
        if guarded == Flow::Next {
            self.state.clone_from(trial.from);
        }
        Ok(next)
    }

    fn run_body(&mut self, trial: &Trial<'_, '_>) -> Result<Flow> {
        let after = &self.instance.program.after;
        self.trail.clear();
        let mut flow = self.block(&trial.definition.body)?;
        if flow == Flow::Next && !after.is_empty() {
            flow = self.block(after)?;
            // `after` has its own locals in the same slots.
            for (parameter, argument) in trial.definition.parameters.iter().zip(&trial.arguments) {
                self.bind(parameter.slot, argument.clone());
            }
        }
        if flow == Flow::Next && self.cost < 0 {
            let span = self.cost_span.unwrap_or(trial.definition.name.span);
            return Err(Problem::at(Code::Negative, span, format!("a move ends with a cost of {}", self.cost))
                .help("a cost must end at 0 or more"));
        }
        Ok(flow)
    }

    /// The label of a move from `from` that sets none.
    pub fn default_label(&self, definition: &Move, arguments: &[Value], from: &State) -> Result<String> {
        let shown = |argument: &Value| -> Result<String> {
            let Value::Piece(piece) = argument else { return Ok(joined([argument.clone()], "")?) };
            let board = self.instance.board()?;
            Ok(match self.schema.pieces[*piece].name {
                Some(name) => board.tile_value(name).to_string(),
                None => Value::Cell(board.frame.point(from.pieces[*piece] as usize)).to_string(),
            })
        };
        let name = &definition.name.text;
        let arguments = arguments.iter().map(shown).collect::<Result<Vec<String>>>()?;
        Ok(if arguments.is_empty() { name.clone() } else { format!("{name}({})", arguments.join(", ")) })
    }
}
