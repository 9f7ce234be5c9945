//! Tries every move of a state, in order.

use std::ops::ControlFlow;

use super::statement::Control;
use super::{Blocked, Evaluator, Obstacle, State, Value};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::check::program::Move;
use crate::language::check::{Expr, Statement, StatementKind};
use crate::language::value::joined;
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
    /// If the evaluator is `explained`, the `else` of the `require` that blocked it. An error counts only if it is shown.
    pub reason: Option<Result<String>>,
}

pub(crate) struct Moved<'a> {
    /// Its pieces are numbered as before the move, so interchangeable ones may be out of order.
    pub state: &'a State,
    pub cost: i64,
    /// Each piece that was put on a cell, and that cell, in order. Empty unless the evaluator is `traced`.
    pub trail: &'a [(u32, u32)],
}

/// A move whose parameters are being chosen.
struct PartialAttempt<'a, 'v> {
    from: &'a State,
    move_index: usize,
    definition: &'a Move,
    /// The only choices that are wanted of the first parameters.
    given: &'a [Value],
    arguments: Vec<Value>,
    /// How many moves of this state were available so far.
    available: u32,
    visit: &'v mut dyn FnMut(Attempt<'_>) -> ControlFlow<()>,
}

impl Evaluator<'_> {
    /// Shows `visit` every attempt from `from`, until it breaks.
    pub fn attempts(&mut self, from: &State, visit: &mut dyn FnMut(Attempt<'_>) -> ControlFlow<()>) -> Result<()> {
        self.reset_rounds();
        self.attempts_among(from, None, visit)
    }

    /// The same with the count of loop rounds as it stands, and perhaps for `only` one move and its first arguments.
    pub fn attempts_among(
        &mut self,
        from: &State,
        only: Option<(usize, &[Value])>,
        visit: &mut dyn FnMut(Attempt<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.state.clone_from(from);
        let mut available = 0;
        for (move_index, definition) in self.instance.program.moves.iter().enumerate() {
            let given = match only {
                None => &[],
                Some((wanted, given)) if wanted == move_index => given,
                Some(_) => continue,
            };
            let mut partial =
                PartialAttempt { from, move_index, definition, given, arguments: Vec::new(), available, visit };
            if self.choose(&mut partial, &definition.guards)?.is_break() {
                break;
            }
            available = partial.available;
        }
        Ok(())
    }

    /// Tests `guards`, then goes on to the next parameter or the body.
    fn choose(&mut self, partial: &mut PartialAttempt<'_, '_>, guards: &[Statement]) -> Result<ControlFlow<()>> {
        self.cost = 1;
        self.label = None;
        for guard in guards {
            if let StatementKind::Require(condition, reason) = &guard.kind
                && !self.condition(condition)?
                && !self.watch(guard)
            {
                let blocked = Blocked { span: guard.span, obstacle: Obstacle::Require };
                return self.refuse(partial, blocked, reason.as_ref().filter(|_| self.explained));
            }
        }
        let Some(parameter) = partial.definition.parameters.get(partial.arguments.len()) else {
            return self.finish(partial, Control::Next);
        };
        let items = match partial.given.get(partial.arguments.len()) {
            Some(given) => Value::list(vec![given.clone()]).into_items(),
            None => self.loop_items(&parameter.values, false)?,
        };
        for item in items {
            self.count_rounds(1, parameter.values.span)?;
            self.bind(parameter.slot, item.clone());
            partial.arguments.push(item);
            if with_stack(|| self.choose(partial, &parameter.guards))?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            partial.arguments.pop();
        }
        Ok(ControlFlow::Continue(()))
    }

    /// A guard has failed. If its reason reads parameters that are not chosen yet, each choice of them is refused.
    fn refuse(
        &mut self,
        partial: &mut PartialAttempt<'_, '_>,
        blocked: Blocked,
        reason: Option<&Expr>,
    ) -> Result<ControlFlow<()>> {
        let unchosen = &partial.definition.parameters[partial.arguments.len()..];
        let read = reason.map(Expr::free_locals).unwrap_or_default();
        if !unchosen.iter().any(|parameter| read.contains(&parameter.slot)) {
            self.note_reason(reason);
            return self.finish(partial, Control::Blocked(blocked));
        }
        // The guard may be just what keeps these values from being an error.
        let choices = self.loop_items(&unchosen[0].values, false).ok().filter(|choices| choices.size_hint().0 > 0);
        let Some(choices) = choices else { return self.finish(partial, Control::Blocked(blocked)) };
        for item in choices {
            self.count_rounds(1, unchosen[0].values.span)?;
            self.bind(unchosen[0].slot, item.clone());
            partial.arguments.push(item);
            if with_stack(|| self.refuse(partial, blocked, reason))?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            partial.arguments.pop();
        }
        Ok(ControlFlow::Continue(()))
    }

    fn finish(&mut self, partial: &mut PartialAttempt<'_, '_>, guarded: Control) -> Result<ControlFlow<()>> {
        let control = if guarded == Control::Next { self.run_body(partial)? } else { guarded };
        let is_available = !matches!(control, Control::Blocked(_));
        let label = match self.label.take() {
            _ if !self.labelled || self.shown_move.is_some_and(|shown| shown != partial.available) => String::new(),
            Some(Ok(label)) => label.to_string(),
            Some(Err(fault)) if is_available => return Err(fault.into()),
            _ => self.default_label(partial.definition, &partial.arguments, partial.from)?,
        };
        partial.available += u32::from(is_available);
        let reason = self.reason.take();
        let outcome = match control {
            Control::Blocked(blocked) => Err(blocked),
            Control::Next | Control::Break | Control::Return => {
                Ok(Moved { state: &self.state, cost: self.cost, trail: &self.trail })
            }
        };
        let next = (partial.visit)(Attempt {
            move_index: partial.move_index,
            arguments: &partial.arguments,
            label,
            outcome,
            reason,
        });
        if guarded == Control::Next {
            self.state.clone_from(partial.from);
        }
        Ok(next)
    }

    fn run_body(&mut self, partial: &PartialAttempt<'_, '_>) -> Result<Control> {
        let after = &self.instance.program.after;
        self.trail.clear();
        let mut control = self.block(&partial.definition.body)?;
        if control == Control::Next && !after.is_empty() {
            control = self.block(after)?;
            // `after` has its own locals in the same slots.
            for (parameter, argument) in partial.definition.parameters.iter().zip(&partial.arguments) {
                self.bind(parameter.slot, argument.clone());
            }
        }
        if control == Control::Next && self.cost < 0 {
            let span = self.cost_span.unwrap_or(partial.definition.name.span);
            return Err(Problem::at(Code::Negative, span, format!("a move ends with a cost of {}", self.cost))
                .help("a cost must end at 0 or more"));
        }
        Ok(control)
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
