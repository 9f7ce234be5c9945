//! Works out what a move that is not available would have been called, had it got as far as setting its label.

use crate::engine::Model;
use crate::language::check::program::Move;
use crate::language::check::{Place, Statement, StatementKind};
use crate::language::eval::{Attempt, Evaluator, State, Value};
use crate::platform::with_stack;

/// How many ways of choosing the parameters that a move did not get to are tried.
const MOST_CHOICES: usize = 10_000;

/// The labels that a blocked `attempt` stands for. They only serve to word a message, so a wrong one does no harm.
pub(crate) fn intended_labels(model: Model<'_>, state: &State, attempt: &Attempt<'_>) -> Vec<String> {
    let definition = &model.program().moves[attempt.move_index];
    let mut evaluator = model.evaluator();
    evaluator.state.clone_from(state);
    evaluator.bind(model.program().frame_size, Value::Bool(false));
    let mut guesser = Guesser { evaluator, definition, arguments: Vec::new(), labels: Vec::new() };
    guesser.choose(attempt.arguments);
    guesser.labels
}

struct Guesser<'a> {
    evaluator: Evaluator<'a>,
    definition: &'a Move,
    arguments: Vec<Value>,
    labels: Vec<String>,
}

impl Guesser<'_> {
    fn choose(&mut self, given: &[Value]) {
        let Some(parameter) = self.definition.parameters.get(self.arguments.len()) else { return self.name() };
        let values: Vec<Value> = match given.get(self.arguments.len()) {
            Some(value) => vec![value.clone()],
            None => match self.evaluator.value(&parameter.values) {
                Ok(pieces @ (Value::Group(_) | Value::Piece(_))) => {
                    self.evaluator.members(&pieces).into_iter().map(Value::Piece).collect()
                }
                Ok(values) => values.items().take(MOST_CHOICES).collect(),
                Err(_) => Vec::new(),
            },
        };
        for value in values {
            if self.labels.len() < MOST_CHOICES {
                self.evaluator.bind(parameter.slot, value.clone());
                self.arguments.push(value);
                with_stack(|| self.choose(given));
                self.arguments.pop();
            }
        }
    }

    fn name(&mut self) {
        let mut label = None;
        self.skim(&self.definition.body, &mut label);
        let default = || self.evaluator.default_label(self.definition, &self.arguments, &self.evaluator.state).ok();
        self.labels.extend(label.or_else(default));
    }

    /// Follows the statements that a label can depend on, and changes no state.
    fn skim(&mut self, statements: &[Statement], label: &mut Option<String>) {
        for statement in statements {
            with_stack(|| match &statement.kind {
                StatementKind::Let(slot, value) | StatementKind::Assign(Place::Local(slot), value) => {
                    if let Ok(value) = self.evaluator.value(value) {
                        self.evaluator.bind(*slot, value);
                    }
                }
                StatementKind::Assign(Place::Label, value) => {
                    *label = self.evaluator.value(value).ok().map(|text| text.to_string());
                }
                StatementKind::If(branches, otherwise) => {
                    let taken = branches.iter().find(|branch| matches!(self.evaluator.condition(&branch.0), Ok(true)));
                    self.skim(taken.map_or(otherwise, |branch| &branch.1), label);
                }
                StatementKind::Block(body) => self.skim(body, label),
                _ => {}
            });
        }
    }
}
