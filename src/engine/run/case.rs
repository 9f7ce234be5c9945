//! One case of an input, and what can be asked of it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::answer::Asked;
use super::tier::{Moves, Tier, Warmth};
use super::{EngineChoice, Input, Settings};
use crate::diagnostic::{Code, Error, FileId, Problem, Result, Span};
use crate::engine::puzzle::Puzzle;
use crate::engine::query::Sweep;
use crate::language::check::program::{Board, BoardSource};
use crate::language::check::{Expr, Program};
use crate::language::eval::{Evaluator, Instance, Outcome, Sink, Value};
use crate::meter::Meter;

pub(crate) struct Case {
    pub instance: Arc<Instance>,
    pub settings: Settings,
    input: Arc<Input>,
    /// Boxed, since an input may have a million cases waiting.
    puzzle: OnceLock<Result<Box<Puzzle>>>,
    pub(super) tier: Tier,
    pub(super) answers: Mutex<HashMap<Asked, Outcome<Value>>>,
    pub(super) suspended: OnceLock<Box<Mutex<Option<Sweep>>>>,
}

impl Case {
    pub(super) fn new(instance: Instance, input: Arc<Input>, settings: Settings, warmth: Arc<Warmth>) -> Self {
        let (answers, suspended) = (Mutex::default(), OnceLock::new());
        Self {
            instance: instance.into(),
            settings,
            input,
            puzzle: OnceLock::new(),
            tier: Tier::new(warmth),
            answers,
            suspended,
        }
    }

    /// The same input with nothing worked out and a new clock. `program` may differ only in its extras.
    pub fn afresh(&self, program: Arc<Program>) -> Self {
        let mut instance = Instance::new(program, self.instance.case, Meter::start(self.settings.limits.clone()));
        instance.inputs.clone_from(&self.instance.inputs);
        if let Some(Board { source: BoardSource::Input, .. }) = self.instance.program.board {
            self.instance.board().into_iter().for_each(|board| instance.set_board(board.clone()));
        }
        Self::new(instance, self.input.clone(), self.settings.clone(), Arc::default())
    }

    /// The same case, if some budgets started with more, and with searches of at most `most_states` states.
    pub fn granting(&self, granted: Vec<(usize, i64)>, most_states: u64) -> Self {
        let instance = self.instance.granting(granted, self.instance.meter.with_state_limit(most_states).into());
        // Unpruned, a large budget gives a state for every way to waste it.
        let settings =
            Settings { engine: EngineChoice::Auto, prune: true, stats: Arc::default(), ..self.settings.clone() };
        Self::new(instance, self.input.clone(), settings, Arc::default())
    }

    /// Ties `problem` to the spec and the input.
    pub fn error(&self, problem: Problem) -> Error {
        let has_cases = self.instance.program.input.as_ref().is_some_and(|block| block.cases.is_some());
        self.input.error(
            &self.instance.program.sources,
            if has_cases { problem.in_case(self.instance.case) } else { problem },
        )
    }

    pub fn puzzle(&self) -> Result<&Puzzle> {
        self.puzzle
            .get_or_init(|| self.settings.stats.timed("setup", || Puzzle::new(self.instance.clone()).map(Box::new)))
            .as_deref()
            .map_err(Problem::clone)
    }

    /// The state space, on the engine that the settings choose.
    pub fn space(&self) -> Result<Moves<'_>> {
        let moves = Moves { case: self, puzzle: self.puzzle()? };
        moves.kernel()?;
        Ok(moves)
    }

    /// Finds the mistakes in the board, the walls and the start states, and searches nothing.
    pub fn validate(&self) -> Result<()> {
        if self.instance.program.board.is_some() {
            self.instance.walls()?;
        }
        self.puzzle().map(drop)
    }

    fn evaluator(&self) -> Evaluator<'_> {
        let mut evaluator = Evaluator::new(&self.instance);
        evaluator.queries = Some(self);
        evaluator
    }

    /// The value of an expression that stands at the top level, such as one of `Program::extras`.
    pub fn value(&self, expr: &Expr) -> Outcome<Value> {
        self.evaluator().value(expr)
    }

    /// Runs the top-level statements. What they printed before an error is kept.
    pub fn output(&self) -> (Vec<String>, Result<(), Error>) {
        self.output_to(None)
    }

    /// Like `output`, but hands the lines to `sink` as they come, and returns only the last ones.
    pub fn output_to(&self, sink: Option<Sink<'_>>) -> (Vec<String>, Result<(), Error>) {
        let (mut evaluator, program) = (self.evaluator(), &self.instance.program);
        evaluator.sink = sink;
        let outcome = match &program.script[..] {
            [] => Err(Problem::at(
                Code::NoGoal,
                Span::new(FileId::MAIN, 0, 0),
                "this spec has no goal, and prints nothing",
            )
            .help("add a line such as `goal me on \"G\"`, or a `print`")),
            script => script.iter().try_for_each(|statement| evaluator.run_top_level(statement)),
        };
        (evaluator.printed, outcome.map_err(|problem| self.error(problem)))
    }
}
