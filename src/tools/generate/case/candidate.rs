//! Puts a case that fits the `input` block to the rest of the spec.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Code, Problem, Result, Span};
use crate::engine::Case;
use crate::language::check::{Expr, Query};
use crate::language::eval::{Evaluator, Instance, Queries};
use crate::language::value::{Fault, Outcome, Value};
use crate::tools::generate::draft::Draft;
use crate::tools::generate::fit::{FAILED_REQUIRE, distance};

/// How bad it is for an expression to fail while a condition that may guard it is unmet. Were it as large as `MISSING`,
/// rounding would hide whether that condition is getting nearer.
pub(super) const GUARDED: f64 = 1e9;

pub(crate) struct Candidate {
    pub draft: Draft,
    pub case: Case,
}

/// A case that the spec answers.
#[derive(Clone)]
pub(crate) struct AnsweredCase {
    pub draft: Draft,
    pub instance: Arc<Instance>,
    pub lines: Vec<String>,
    /// Whether every query that it asked found a route.
    pub has_route: bool,
}

/// How far some conditions are from holding.
#[derive(Clone, Copy)]
pub(crate) struct Shortfall {
    pub distance: f64,
    /// The first that fails.
    pub condition: Span,
}

impl Candidate {
    /// `None` if all of `conditions` hold.
    pub fn shortfall(&self, conditions: &[&Expr]) -> Result<Option<Shortfall>> {
        let mut shortfall: Option<Shortfall> = None;
        for condition in conditions {
            let mut evaluator = Evaluator::new(&self.case.instance);
            evaluator.queries = Some(&self.case);
            match (distance(&mut evaluator, condition), &mut shortfall) {
                (Ok(gap), Some(sum)) => sum.distance += gap,
                (Ok(gap), None) if gap > 0.0 => {
                    shortfall = Some(Shortfall { distance: gap, condition: condition.span })
                }
                (Ok(_), None) => {}
                // An earlier condition may be there to guard this one.
                (Err(problem), Some(sum)) if !problem.code.is_limit() => sum.distance += GUARDED,
                (Err(problem), _) => return Err(problem),
            }
        }
        Ok(shortfall)
    }

    pub fn answer(&self) -> Result<AnsweredCase> {
        let watcher = RouteWatcher { case: &self.case, has_route: true.into() };
        let mut evaluator = Evaluator::new(&self.case.instance);
        evaluator.queries = Some(&watcher);
        for statement in &self.case.instance.program.script {
            evaluator.run_top_level(statement).map_err(|problem| match problem.span() {
                Some(span) if problem.code == Code::Refused => Problem::at(Code::Refused, span, FAILED_REQUIRE),
                _ => problem,
            })?;
        }
        // Only now, since a `require` may be there to guard the start states.
        self.case.validate()?;
        let lines = evaluator.printed;
        let has_route = watcher.has_route.into_inner();
        Ok(AnsweredCase { draft: self.draft.clone(), instance: self.case.instance.clone(), lines, has_route })
    }

    /// The number of moves on the best route to the goal.
    pub fn route_length(&self) -> Result<Option<usize>> {
        Ok(self.case.model()?.best_route()?.map(|path| path.moves.len()))
    }
}

/// Passes queries on, and notes those that find nothing.
struct RouteWatcher<'a> {
    case: &'a Case,
    has_route: AtomicBool,
}

impl Queries for RouteWatcher<'_> {
    fn answer(&self, query: &Query, span: Span, asker: &mut Evaluator<'_>) -> Outcome<Value> {
        let answer = self.case.answer(query, span, asker);
        if matches!(answer, Err(Fault::Missing(_)) | Ok(Value::Bool(false) | Value::Int(0))) {
            self.has_route.store(false, Ordering::Relaxed);
        }
        answer
    }
}
