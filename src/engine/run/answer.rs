//! Answers the queries of the language, each only once.

use std::sync::{MutexGuard, PoisonError};

use super::collect::Collector;
use super::memo::{Asked, Memo};
use super::search::Request;
use super::starts::Starts;
use super::subject::{Reading, SubjectReader};
use super::{Case, Model, Route};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::engine::puzzle::Probe;
use crate::engine::query::{Answer, Bound, QueryArguments};
use crate::language::check::{Expr, Query, QueryKind};
use crate::language::eval::{Evaluator, Fault, Outcome, Queries, Value};
use crate::language::value::{Row, check_length};

/// `None` if the bound allows no number of moves.
pub(super) fn arguments(query: &Query, asker: &mut Evaluator<'_>) -> Result<Option<QueryArguments>> {
    let Query { kind: _, subject: _, from: _, to: _, against: _, exactly, within, best, unordered, modulus } = query;
    let mut int = |expr: &Option<Expr>| expr.as_ref().map(|expr| asker.int(expr)).transpose();
    let bound = bound(int(exactly)?, int(within)?);
    let modulus = match (int(modulus)?, modulus) {
        (Some(value @ ..1), Some(expr)) => {
            let problem = Problem::at(Code::Negative, expr.span, format!("`mod:` cannot be {value}"));
            return Err(problem.help("it must be 1 or more"));
        }
        (value, _) => value.map(|value| value as u64),
    };
    let mut is_set = |expr: &Option<Expr>| expr.as_ref().map_or(Ok(false), |expr| asker.condition(expr));
    let (best, is_unordered) = (is_set(best)?, is_set(unordered)?);
    if let Some(unordered) = unordered.as_ref().filter(|_| is_unordered && !best) {
        return Err(Query::unordered_without_best(unordered.span));
    }
    Ok(bound.map(|bound| QueryArguments { bound, best, unordered: is_unordered, modulus }))
}

fn bound(exactly: Option<i64>, within: Option<i64>) -> Option<Bound> {
    match (exactly, within) {
        (None, None) => Some(Bound::None),
        (None, Some(within)) => u64::try_from(within).ok().map(Bound::Within),
        (Some(exactly), Some(within)) if exactly > within => None,
        (Some(exactly), _) => u64::try_from(exactly).ok().map(Bound::Exactly),
    }
}

impl Queries for Case {
    fn answer(&self, query: &Query, span: Span, asker: &mut Evaluator<'_>) -> Outcome<Value> {
        self.remembered(query, asker).map_err(|fault| fault.or_at(span))
    }
}

impl Case {
    /// The answer to a query with no arguments, or `None` if it is missing.
    pub fn plain_answer(&self, kind: QueryKind) -> Result<Option<Value>> {
        match self.remembered(&Query::plain(kind), &mut self.evaluator()) {
            Ok(value) => Ok(Some(value)),
            Err(Fault::Missing(_)) => Ok(None),
            Err(Fault::Error(problem)) => Err(problem),
        }
    }

    /// Answers are known by the addresses of their expressions. So call this before dropping any that `value` was given.
    pub fn forget_expressions(&self) {
        self.answers().forget_code();
    }

    pub(super) fn answers(&self) -> MutexGuard<'_, Memo> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn remembered(&self, query: &Query, asker: &mut Evaluator<'_>) -> Outcome<Value> {
        let arguments = arguments(query, asker)?;
        let asked = Asked::new(query, arguments, &asker.locals);
        if let Some(known) = self.answers().get(&asked) {
            return known;
        }
        let found = self.settings.stats.timed("search", || match arguments {
            Some(arguments) => self.work_out(query, arguments, &asker.locals),
            None => Ok(without_routes(query.kind)),
        });
        let answer = match found {
            Ok(Some(value)) => Ok(value),
            Ok(None) => Err(Fault::missing("there is no such route")),
            Err(problem) => Err(Fault::Error(problem)),
        };
        self.answers().insert(asked, answer.clone(), &self.instance.meter);
        answer
    }

    /// `None` if the answer is missing.
    fn work_out(&self, query: &Query, arguments: QueryArguments, locals: &[Value]) -> Result<Option<Value>> {
        let model = self.model()?;
        let request = &Request::of(model, query, arguments, locals)?;
        let probe = |expr| Probe { puzzle: model.puzzle, expr, locals, queries: Some(self) };
        let keeps_costs = query.kind == QueryKind::Costs;
        let mut values = request.subject.map(|subject| Collector::new(self, probe(subject), keeps_costs));
        let answer = model.search(request, &mut |state, cost| match &mut values {
            Some(values) => values.note(state, cost),
            None => Ok(()),
        });
        // These states came before whatever ended the search, so their errors do too.
        if let Some(values) = &mut values {
            values.flush().map_err(|error| model.explain_search(error, &request.starts))?;
        }
        Ok(match answer? {
            Answer::Bool(answer) => Some(Value::Bool(answer)),
            Answer::Cost(cost) => cost.map(Value::Int),
            Answer::Count(count) => Some(Value::count(count)),
            Answer::Route(None) => None,
            Answer::Route(Some(path)) => {
                let route = model.route(path, &request.starts);
                Some(match &query.subject {
                    Some(subject) => trace(model, probe(subject), &route, &request.starts)?,
                    None => labels(model, &route)?,
                })
            }
            Answer::States => values.map(Collector::into_set).transpose()?,
            Answer::StatesWithCosts => values.map(Collector::into_map).transpose()?,
        })
    }
}

fn labels(model: Model<'_>, route: &Route) -> Result<Value> {
    let mut labels = Row::default();
    model.meter().reserve(labels.growth(route.moves.len()))?;
    model.for_each_label(route, |label| labels.push(label))?;
    Ok(labels.into())
}

/// The list of the values that `subject` has in the states of `route`, which begins at one of `starts`.
fn trace(model: Model<'_>, subject: Probe<'_>, route: &Route, starts: &Starts<'_>) -> Result<Value> {
    let (mut values, mut bulk) = (Row::default(), 0);
    let mut add = |value: Value| {
        bulk += value.bulk_inside()?;
        values.push(value);
        check_length(bulk)
    };
    let read = SubjectReader::new(model.case, subject).read(&model.words_on(route)?, |_, reading| {
        match reading {
            Reading::Value(value) => add(value)?,
            Reading::Codes(codes, codings) => {
                for code in codes {
                    add(codings.value(*code as u64))?;
                }
            }
        }
        model.meter().poll(None)
    });
    read.map_err(|error| model.explain_search(error, starts))?;
    Ok(values.into())
}

fn without_routes(kind: QueryKind) -> Option<Value> {
    match kind {
        QueryKind::Bottleneck | QueryKind::Trace => None,
        QueryKind::Reachable | QueryKind::Endless => Some(Value::Bool(false)),
        QueryKind::Ways | QueryKind::States => Some(Value::Int(0)),
        QueryKind::Seen | QueryKind::Along => Some(Value::set(Vec::new())),
        QueryKind::Shortest | QueryKind::Longest | QueryKind::Route | QueryKind::Costs => None,
    }
}
