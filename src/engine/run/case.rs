//! One case of an input, and what can be asked of it.

use std::sync::{Arc, Mutex, OnceLock};

use super::aids::aids_for;
use super::forecast::Outlook;
use super::memo::Memo;
use super::tier::{Tier, Workload};
use super::{EngineChoice, Input, Model, Settings};
use crate::diagnostic::{Code, Error, FileId, Problem, Result, Sources, Span, quoted_text};
use crate::engine::puzzle::Puzzle;
use crate::engine::query::Shelf;
use crate::language::check::program::{Board, BoardSource};
use crate::language::check::{Access, Expr, Program, Statement};
use crate::language::eval::{Evaluator, Instance, Outcome, Sink, Value};
use crate::meter::Meter;

const MOST_INTERNED_KEPT: usize = 4_096;

/// It keeps its start states, its compiled code and its answers from one query to the next.
pub(crate) struct Case {
    pub instance: Arc<Instance>,
    pub settings: Settings,
    input: Arc<Input>,
    /// Boxed, like `shelf`, since a tool may have a million cases waiting.
    puzzle: OnceLock<Result<Box<Puzzle>>>,
    pub(super) tier: Tier,
    pub(super) answers: Mutex<Memo>,
    shelf: OnceLock<Box<Shelf>>,
}

impl Case {
    pub(super) fn new(instance: Instance, input: Arc<Input>, settings: Settings, workload: Arc<Workload>) -> Self {
        Self {
            instance: instance.into(),
            settings,
            input,
            puzzle: OnceLock::new(),
            tier: Tier::new(workload),
            answers: Mutex::default(),
            shelf: OnceLock::new(),
        }
    }

    /// The same input with nothing worked out, and a meter of its own.
    pub fn afresh(&self) -> Self {
        self.restarted(self.instance.program.clone(), Meter::start(self.settings.limits.clone()))
    }

    /// The same input and meter, for the same spec checked again with other extras.
    pub fn with_program(&self, program: Arc<Program>) -> Self {
        self.restarted(program, self.instance.meter.clone())
    }

    /// Whether `value` may be given the extras of `program`, which is this spec checked again. States are laid out, and
    /// moves compiled, for only what this case's own `from:` blocks write.
    pub fn can_answer_for(&self, program: &Program) -> bool {
        let writes = |block: &&Vec<Statement>| Access::of(*block).writes != Access::default().writes;
        let writing = |program: &Program| program.query_starts.iter().filter(writes).count();
        writing(program) == writing(&self.instance.program)
    }

    fn restarted(&self, program: Arc<Program>, meter: Arc<Meter>) -> Self {
        let Instance { case, inputs, .. } = &*self.instance;
        let mut instance = Instance::new(program.clone(), *case, meter);
        let is_same_spec = Arc::ptr_eq(&program, &self.instance.program);
        instance.aids = if is_same_spec { self.instance.aids.clone() } else { aids_for(&program, &self.settings) };
        instance.title.clone_from(&self.instance.title);
        instance.inputs.clone_from(inputs);
        instance.doubts.clone_from(&self.instance.doubts);
        if let Some(Board { source: BoardSource::Input, .. }) = program.board
            && let Ok(board) = self.instance.board()
        {
            instance.set_board(board.clone());
        }
        Self::new(instance, self.input.clone(), self.settings.clone(), Arc::default())
    }

    /// Whether one was made from the other by `afresh`, or both from a third.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.input, &other.input) && self.instance.case == other.instance.case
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
        self.error_in(&self.instance.program.sources, problem)
    }

    /// The same, where `sources` adds a file to the spec's.
    pub fn error_in(&self, sources: &Sources, problem: Problem) -> Error {
        let has_cases = self.instance.program.input.as_ref().is_some_and(|block| block.cases.is_some());
        if !has_cases {
            return self.input.error(sources, problem);
        }
        let shows_input = problem.span().is_some_and(|span| span.file == FileId::INPUT);
        let adds_to_number = |title: &&String| title.parse() != Ok(self.instance.case);
        let titled = match self.instance.title.as_ref().filter(|_| !shows_input).filter(adds_to_number) {
            Some(title) => problem.adding(&format!(", in {}", quoted_text(title))),
            None => problem,
        };
        self.input.error(sources, titled.in_case(self.instance.case))
    }

    pub fn model(&self) -> Result<Model<'_>> {
        let set_up = || match self.settings.engine {
            EngineChoice::Auto | EngineChoice::Native => Puzzle::packed(self.instance.clone()),
            EngineChoice::Reference => Puzzle::numbered(self.instance.clone()),
        };
        match self.puzzle.get_or_init(|| self.settings.stats.timed("setup", set_up).map(Box::new)) {
            Ok(puzzle) => Ok(Model { case: self, puzzle }),
            Err(problem) => Err(problem.clone()),
        }
    }

    /// The searches that its queries share.
    pub(super) fn shelf(&self) -> &Shelf {
        self.shelf.get_or_init(Box::default)
    }

    pub(super) fn outlook(&self) -> &Outlook {
        self.tier.outlook(&self.instance.program)
    }

    /// Frees what searches have left behind. If they left many states, that takes another case, which gets the answers.
    pub fn tidy(&self) -> Option<Self> {
        if let Some(shelf) = self.shelf.get() {
            shelf.clear();
        }
        let puzzle = self.puzzle.get()?.as_ref().ok()?;
        if puzzle.interned() <= MOST_INTERNED_KEPT + puzzle.shape().count(puzzle.starts()) {
            return None;
        }
        let fresh = self.afresh();
        std::mem::swap(&mut *fresh.answers(), &mut *self.answers());
        Some(fresh)
    }

    /// Finds the mistakes in the board, the walls and the start states, and searches nothing.
    pub fn validate(&self) -> Result<()> {
        if self.instance.program.board.is_some() {
            self.instance.walls()?;
        }
        self.model().map(drop)
    }

    pub(super) fn evaluator(&self) -> Evaluator<'_> {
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
        let mut evaluator = self.evaluator();
        evaluator.sink = sink;
        let outcome = self.run_script(&mut evaluator);
        (evaluator.printed, outcome.map_err(|problem| self.error(problem)))
    }

    fn run_script(&self, evaluator: &mut Evaluator<'_>) -> Result<()> {
        let script = &self.instance.program.script;
        if script.is_empty() {
            let start = Span::new(FileId::MAIN, 0, 0);
            let problem = Problem::at(Code::NoGoal, start, "this spec has no goal, and prints nothing");
            return Err(problem.help("add a line such as `goal me on \"G\"`, or a `print`"));
        }
        for statement in script {
            evaluator.run_top_level(statement)?;
        }
        Ok(())
    }
}
