//! Puts a case that fits the `input` block to the rest of the spec.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::breach::FAILED_REQUIRE;
use super::distance::{MISSING, distance};
use super::draft::Draft;
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::engine::run::Case;
use crate::language::check::{Expr, Program, Query, StatementKind};
use crate::language::eval::{Evaluator, Fault, Instance, Outcome, Queries, Value};

pub(super) struct Trial {
    pub draft: Draft,
    pub case: Case,
}

/// A case that the spec answers.
#[derive(Clone)]
pub(super) struct Answered {
    pub draft: Draft,
    pub instance: Arc<Instance>,
    pub lines: Vec<String>,
    /// Whether every query that it asked found a route.
    pub has_route: bool,
}

pub(super) fn top_level_requires(program: &Program) -> impl Iterator<Item = &Expr> {
    program.script.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Require(condition) if condition.free_locals().is_empty() => Some(condition),
        _ => None,
    })
}

impl Trial {
    /// How far `conditions` are from holding, and the first that fails.
    pub fn shortfall(&self, conditions: &[&Expr]) -> Result<Option<(f64, Span)>> {
        let mut shortfall: Option<(f64, Span)> = None;
        for condition in conditions {
            let mut evaluator = Evaluator::new(&self.case.instance);
            evaluator.queries = Some(&self.case);
            match (distance(&mut evaluator, condition), &mut shortfall) {
                (Ok(gap), Some((sum, _))) => *sum += gap,
                (Ok(gap), None) => shortfall = (gap > 0.0).then_some((gap, condition.span)),
                // An earlier condition may be there to guard this one.
                (Err(problem), Some((sum, _))) if !problem.code.is_limit() => *sum += MISSING,
                (Err(problem), _) => return Err(problem),
            }
        }
        Ok(shortfall)
    }

    pub fn answer(&self) -> Result<Answered> {
        self.case.validate()?;
        let watcher = Watcher { case: &self.case, has_route: true.into() };
        let mut evaluator = Evaluator::new(&self.case.instance);
        evaluator.queries = Some(&watcher);
        let script = &self.case.instance.program.script;
        script.iter().try_for_each(|statement| evaluator.run_top_level(statement)).map_err(|problem| match problem
            .span()
        {
            Some(span) if problem.code == Code::Refused => Problem::at(Code::Refused, span, FAILED_REQUIRE),
            _ => problem,
        })?;
        let (lines, has_route) = (evaluator.printed, watcher.has_route.into_inner());
        Ok(Answered { draft: self.draft.clone(), instance: self.case.instance.clone(), lines, has_route })
    }

    /// The number of moves on the best route to the goal.
    pub fn route_length(&self) -> Result<Option<usize>> {
        Ok(self.case.best_route()?.map(|path| path.moves.len()))
    }
}

/// Passes queries on, and notes those that find nothing.
struct Watcher<'a> {
    case: &'a Case,
    has_route: AtomicBool,
}

impl Queries for Watcher<'_> {
    fn answer(&self, query: &Query, span: Span, asker: &mut Evaluator<'_>) -> Outcome<Value> {
        let answer = self.case.answer(query, span, asker);
        if matches!(answer, Err(Fault::Missing(_)) | Ok(Value::Bool(false) | Value::Int(0))) {
            self.has_route.store(false, Ordering::Relaxed);
        }
        answer
    }
}
