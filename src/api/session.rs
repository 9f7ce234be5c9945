//! What the calls on one puzzle have worked out so far, and how long that is kept.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use foldhash::HashMap;

use super::{Route, Spec, Value};
use crate::diagnostic::{Error, Result};
use crate::engine::Case;
use crate::language::check::{Program, QueryKind};
use crate::language::eval::{self, Fault};
use crate::platform::Stopwatch;

/// Each holds a whole checked spec, and the answers to its queries.
const QUESTIONS_KEPT: usize = 16;
/// For all the puzzles of a spec, of which a host may hold a million.
const SESSIONS_KEPT: usize = 16;
/// A call that is quicker cannot have taken much memory, and asking the system would slow it down.
const QUICK_CALL: Duration = Duration::from_millis(1);

/// The sessions that no call is using, the most recent last. Calls that overlap each have their own, and so their own clock.
#[derive(Default)]
pub(super) struct IdleSessions(Mutex<VecDeque<Session>>);

impl IdleSessions {
    /// Does `work` in a session of the case `bound`.
    pub fn lend<T>(&self, bound: &Case, work: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.take(bound).unwrap_or_else(|| Session::new(bound.afresh()));
        let meter = session.case.instance.meter.clone();
        let stopwatch = Stopwatch::start();
        meter.restart();
        let outcome = work(&mut session);
        // A case remembers its errors, but the next call may have the time or the memory that this one lacked.
        if !meter.has_interrupted() {
            session.tidy();
            if stopwatch.elapsed() < QUICK_CALL || meter.has_memory_to_spare() {
                self.keep(session);
            }
        }
        outcome
    }

    pub fn take(&self, bound: &Case) -> Option<Session> {
        let mut idle = self.lock();
        let position = idle.iter().rposition(|session| session.case.is_same_as(bound))?;
        idle.remove(position)
    }

    fn keep(&self, session: Session) {
        let mut idle = self.lock();
        idle.push_back(session);
        if idle.len() > SESSIONS_KEPT {
            idle.pop_front();
        }
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Session>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

enum Question {
    /// The only extra of this program. It outlives the answers that the session's case has for it.
    Checked(Box<Program>),
    /// It needed a case of its own, which is not kept.
    Answered(Option<Value>),
}

pub(super) struct Session {
    pub case: Arc<Case>,
    /// By their text.
    questions: HashMap<String, Question>,
    /// Each is `None` until it is known.
    shortest: Option<Option<i64>>,
    route: Option<Option<Route>>,
}

impl Session {
    fn new(case: Case) -> Self {
        Self { case: case.into(), questions: HashMap::default(), shortest: None, route: None }
    }

    fn tidy(&mut self) {
        if let Some(lighter) = self.case.tidy() {
            self.case = lighter.into();
            // Its states would keep the old case alive.
            self.route = None;
        }
    }

    pub fn reachable(&mut self) -> Result<bool> {
        match self.shortest {
            Some(cost) => Ok(cost.is_some()),
            None => Ok(self.case.plain_answer(QueryKind::Reachable)? == Some(eval::Value::Bool(true))),
        }
    }

    pub fn shortest(&mut self) -> Result<Option<i64>> {
        if self.shortest.is_none() {
            let cost = self.case.plain_answer(QueryKind::Shortest)?;
            self.shortest = Some(cost.map(|cost| cost.int()).transpose()?);
        }
        Ok(self.shortest.flatten())
    }

    pub fn route(&mut self) -> Result<Option<Route>> {
        if self.route.is_none() {
            let best = if self.shortest == Some(None) { None } else { self.case.model()?.best_route()? };
            self.route = Some(best.as_ref().map(|best| Route::replay(&self.case, best)).transpose()?);
            self.shortest = Some(best.map(|best| best.cost));
        }
        Ok(self.route.clone().flatten())
    }

    /// Checking a spec again numbers its names as before, so the case can work out the new program's expression, unless
    /// that changes the start states.
    pub fn ask(&mut self, spec: &Spec, expression: &str) -> Result<Option<Value>, Error> {
        if !self.questions.contains_key(expression) {
            let program = spec.asking(expression)?;
            let question = if self.case.can_answer_for(&program) {
                Question::Checked(program.into())
            } else {
                let own = self.case.with_program(program.into());
                Question::Answered(answer(&own, &own.instance.program)?)
            };
            if self.questions.len() == QUESTIONS_KEPT {
                self.case.forget_expressions();
                self.questions.clear();
            }
            self.questions.insert(expression.to_owned(), question);
        }
        match &self.questions[expression] {
            Question::Checked(program) => answer(&self.case, program),
            Question::Answered(value) => Ok(value.clone()),
        }
    }
}

/// The value of a program's only extra.
fn answer(case: &Case, Program { extras, sources, .. }: &Program) -> Result<Option<Value>, Error> {
    let answer = match case.value(&extras[0]) {
        Ok(value) => Value::new(&value, &case.instance.meter).map(Some).map_err(|big| big.or_at(extras[0].span)),
        Err(Fault::Missing(_)) => Ok(None),
        Err(Fault::Error(problem)) => Err(problem),
    };
    answer.map_err(|problem| case.error_in(sources, problem))
}
