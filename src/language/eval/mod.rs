//! The reference evaluator, which defines what a spec means.

mod aids;
mod arithmetic;
mod board;
mod collections;
mod comprehension;
mod expression;
mod host;
mod instance;
mod loops;
mod moves;
mod operation;
mod overlay;
mod pieces;
mod sketch;
mod spatial;
mod spread;
mod start_table;
mod starts;
mod state;
mod statement;
mod texts;
mod update;
mod words;

pub(crate) use aids::{Aids, Timer};
#[cfg(feature = "native")]
pub(crate) use comprehension::Total;
pub(crate) use instance::Instance;
pub(crate) use loops::Accelerator;
#[cfg(feature = "native")]
pub(crate) use loops::Progress;
pub(crate) use moves::Attempt;
#[cfg(feature = "native")]
pub(crate) use operation::{index, membership_rounds};
pub(crate) use overlay::{Overlay, Paint, Styling};
pub(crate) use sketch::{sketch, with_state};
pub(crate) use spatial::extent_hint;
pub(crate) use start_table::StartTable;
pub(crate) use starts::{DeclaredStarts, first_start_dropped};
pub(crate) use state::{ABSENT, Domain, Lengths, PieceKind, Schema, State, VarDomain};
pub(crate) use statement::{Blocked, Control, refusal};
#[cfg(feature = "native")]
pub(crate) use update::Operands;

use crate::diagnostic::{Code, Problem, Result, Span};
pub(crate) use crate::language::check::Obstacle;
use crate::language::check::{Query, Statement};
pub(crate) use crate::language::value::{Fault, List, Map, Outcome, Set, Text, Value};
use crate::limits;

/// The limits are looked at whenever the count of loop rounds reaches a multiple of this.
pub(crate) const ROUNDS_PER_CHECK: u64 = 1 << 14;

/// How the evaluator reaches the searches.
pub(crate) trait Queries: Sync {
    /// Answers `query`, whose arguments may read the locals of `asker`.
    fn answer(&self, query: &Query, span: Span, asker: &mut Evaluator<'_>) -> Outcome<Value>;
}

/// Takes printed lines, and says whether more are wanted.
pub(crate) type Sink<'a> = &'a (dyn Fn(Vec<String>) -> bool + Sync);

/// Is shown a statement that stops a move, with the state and locals of that moment. True waives a `require`.
pub(crate) type Watcher<'a> = &'a (dyn Fn(&mut Evaluator<'_>, &Statement) -> bool + Sync);

pub(crate) struct Evaluator<'a> {
    pub instance: &'a Instance,
    pub schema: &'a Schema,
    pub queries: Option<&'a dyn Queries>,
    /// Empty where there is no state to read.
    pub state: State,
    pub locals: Vec<Value>,
    /// What top-level statements have printed.
    pub printed: Vec<String>,
    /// Takes over `printed` now and then.
    pub sink: Option<Sink<'a>>,
    /// Whether moves work out their labels. Searches need none.
    pub labelled: bool,
    /// If only one label is shown, its position among the available moves. No other label can then be an error.
    pub shown_move: Option<u32>,
    /// Whether moves keep their trails, which only drawings need.
    pub traced: bool,
    /// Whether a `require` that fails works out its reason.
    pub explained: bool,
    pub watcher: Option<Watcher<'a>>,
    /// Whether a move may take what is not there, as after a waived `require keys > 0`. An int that would fall
    /// out of its domain then stays as it is, and a budget stops at 0.
    pub forgiving: bool,
    reason: Option<Result<String>>,
    /// Whether a `let` is like a constant, which fails only where it is used.
    lets_are_lazy: bool,
    /// What a `return` is handing to its call.
    returned: Option<Value>,
    /// What `word` found in place of a word.
    unusual: Option<Outcome<Value>>,
    trail: Vec<(u32, u32)>,
    /// What `draw` blocks have drawn so far.
    overlay: Option<Box<Overlay>>,
    cost: i64,
    /// Where the cost was last set.
    cost_span: Option<Span>,
    label: Option<Outcome<Value>>,
    /// Of loops, since the count was last started.
    pub rounds: u64,
    /// Of the last set that could not be kept as bits. One that hovers there is not looked through again.
    sparse_length: usize,
    /// Of the expression being worked out.
    depth: u32,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for code that reads no state.
    pub fn new(instance: &'a Instance) -> Self {
        Self::with_schema(instance, &state::NO_STATE)
    }

    pub fn with_schema(instance: &'a Instance, schema: &'a Schema) -> Self {
        Self {
            instance,
            schema,
            queries: None,
            state: State::default(),
            locals: Vec::new(),
            printed: Vec::new(),
            sink: None,
            labelled: false,
            shown_move: None,
            traced: false,
            explained: false,
            watcher: None,
            forgiving: false,
            reason: None,
            lets_are_lazy: false,
            returned: None,
            unusual: None,
            trail: Vec::new(),
            overlay: None,
            cost: 1,
            cost_span: None,
            label: None,
            rounds: 0,
            sparse_length: 0,
            depth: 0,
        }
    }

    #[inline]
    pub fn bind(&mut self, slot: usize, value: Value) {
        if slot < self.locals.len() {
            self.locals[slot] = value;
            return;
        }
        if slot > self.locals.len() {
            self.locals.resize(slot, Value::Bool(false));
        }
        self.locals.push(value);
    }

    /// The loop rounds since the count was last started.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// Starts a new count of loop rounds.
    pub fn reset_rounds(&mut self) {
        self.rounds = 0;
    }

    /// Starts a count that reaches the limit after only this many more, and gives what it starts at.
    pub fn allow_rounds(&mut self, rounds: u64) -> u64 {
        self.rounds = self.instance.most_rounds.saturating_sub(rounds);
        self.rounds
    }

    /// Counts work towards the limit on loops, so that no spec hangs.
    #[inline]
    pub fn count_rounds(&mut self, rounds: u64, span: Span) -> Result<()> {
        let before = self.rounds;
        self.rounds = before.saturating_add(rounds);
        if before / ROUNDS_PER_CHECK == self.rounds / ROUNDS_PER_CHECK { Ok(()) } else { self.check_rounds(span) }
    }

    #[cold]
    pub fn check_rounds(&self, span: Span) -> Result<()> {
        if self.rounds > self.instance.most_rounds {
            return Err(too_many_rounds(span));
        }
        self.instance.meter.poll(None).map_err(|problem| problem.or_at(span))
    }
}

fn too_many_rounds(span: Span) -> Problem {
    Problem::at(Code::TooLarge, span, format!("this is over the loop limit of {} rounds", limits::LOOP_ROUNDS))
        .help("work it out once in a top-level `let`, or loop over less")
}
