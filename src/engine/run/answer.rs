//! Answers the queries of the language with an engine.

use std::sync::PoisonError;

use super::collect::Collector;

use super::tier::Condition;
use super::{Case, EngineChoice};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::engine::graph::{Space, Target};
use crate::engine::puzzle::{Probe, Puzzle, objection_in_condition};
use crate::engine::query::{Bound, Context, Engine, Fixed, Found, Path, Question, Reference, Tuned};
use crate::language::check::{Expr, Query, QueryKind};
use crate::language::eval::{Evaluator, Fault, Outcome, Queries, Value};

/// Everything that a query's answer depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Asked {
    kind: QueryKind,
    /// Which expression `to:` or the subject is.
    code: [Option<usize>; 2],
    locals: Vec<Value>,
    options: Options,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Options {
    /// `None` if no number of moves is allowed.
    bound: Option<Bound>,
    best: bool,
    modulus: Option<u64>,
}

impl Options {
    fn new(query: &Query, asker: &mut Evaluator<'_>) -> Result<Self> {
        let mut int = |expr: &Option<Expr>| expr.as_ref().map(|expr| asker.int(expr)).transpose();
        let (exactly, within, modulus) = (int(&query.exactly)?, int(&query.within)?, int(&query.modulus)?);
        if let (Some(modulus @ ..1), Some(expr)) = (modulus, &query.modulus) {
            return Err(Problem::at(Code::Negative, expr.span, format!("`mod:` cannot be {modulus}"))
                .help("it must be 1 or more"));
        }
        let bound = match (exactly, within) {
            (None, None) => Some(Bound::None),
            (None, Some(within)) => u64::try_from(within).ok().map(Bound::Within),
            (Some(exactly), within) => u64::try_from(exactly)
                .ok()
                .filter(|_| within.is_none_or(|within| exactly <= within))
                .map(Bound::Exactly),
        };
        let best = query.best.as_ref().map_or(Ok(false), |best| asker.condition(best))?;
        Ok(Self { bound, best, modulus: modulus.map(|modulus| modulus as u64) })
    }
}

impl Queries for Case {
    fn answer(&self, query: &Query, span: Span, asker: &mut Evaluator<'_>) -> Outcome<Value> {
        let options = Options::new(query, asker)?;
        let code = [&query.to, &query.subject];
        let locals =
            code.into_iter().flatten().flat_map(Expr::free_locals).map(|slot| asker.locals[slot].clone()).collect();
        let asked = Asked {
            kind: query.kind,
            code: code.map(|expr| expr.as_ref().map(|expr| std::ptr::from_ref(expr).addr())),
            locals,
            options,
        };
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().get(&asked).cloned();
        let answer = known.unwrap_or_else(|| {
            let found = self.settings.stats.timed("search", || self.search(query, options, &asker.locals));
            let answer = found
                .map_err(Fault::Error)
                .and_then(|value| value.ok_or_else(|| Fault::missing("there is no such route")));
            answers().insert(asked, answer.clone());
            answer
        });
        answer.map_err(|fault| fault.or_at(span))
    }
}

impl Case {
    /// Runs `ask` with the engine that the settings choose, on the routes that end where `to` holds, or anywhere.
    /// `query` says which budgets may be pruned.
    pub fn ask<T>(
        &self,
        query: &Query,
        bound: Bound,
        locals: &[Value],
        ask: impl FnOnce(&dyn Engine, Question<'_>) -> Found<T>,
    ) -> Result<T> {
        let (space, program) = (self.space()?, &self.instance.program);
        let puzzle = space.puzzle;
        let to = match (&query.to, &program.goal) {
            (None, None) if query.uses_goal() => return Err(Problem::new(Code::NoGoal, "this spec has no goal")),
            (None, goal) if query.uses_goal() => goal.as_ref(),
            (to, _) => to.as_ref(),
        };
        let condition =
            to.map(|expr| Condition::new(self, Probe { puzzle, expr, locals, queries: Some(self) })).transpose()?;
        let everything = Fixed::Everything { words: space.shape().words };
        let target = condition.as_ref().map_or(&everything as &dyn Target, |condition| condition);
        let budgets = self.pruned_budgets(puzzle, query, to, bound);
        let question = Question { target, bound, budgets: &budgets, refills: program.effects.refills };
        let context = Context {
            space: &space,
            meter: &self.instance.meter,
            workers: &self.settings.workers,
            work: &self.settings.stats.work,
        };
        let counts_states = program.queries().iter().any(|query| query.kind == QueryKind::States);
        let found = match self.settings.engine {
            EngineChoice::Reference => ask(&Reference(context), question),
            _ => ask(
                &Tuned { context, suspended: counts_states.then(|| &**self.suspended.get_or_init(Box::default)) },
                question,
            ),
        };
        found.map_err(|stop| self.explain(stop))
    }

    /// How many moves the routes of `query` may have, or `None` if no number will do.
    #[cfg(feature = "cli")]
    pub fn bound(query: &Query, asker: &mut Evaluator<'_>) -> Result<Option<Bound>> {
        Ok(Options::new(query, asker)?.bound)
    }

    /// The first least-cost route to the goal.
    pub fn best_route(&self) -> Result<Option<Path>> {
        self.ask(&Query::plain(QueryKind::Route), Bound::None, &[], |engine, question| engine.route(question))
    }

    /// `None` if the answer is missing.
    fn search(&self, query: &Query, options: Options, locals: &[Value]) -> Result<Option<Value>> {
        let Some(bound) = options.bound else { return Ok(no_routes(query.kind)) };
        let puzzle = self.puzzle()?;
        self.ask(query, bound, locals, |engine, question| {
            if let Some(expr) = &query.subject {
                let mut values = Collector::new(Probe { puzzle, expr, locals, queries: Some(self) });
                match query.kind {
                    QueryKind::Costs => engine.costs(question, &mut |state, cost| values.note(state, cost))?,
                    QueryKind::Seen => engine.seen(question, &mut |state| values.note(state, 0))?,
                    _ => engine.along(question, &mut |state| values.note(state, 0))?,
                }
                return Ok(Some(values.finish(query.kind)));
            }
            Ok(match query.kind {
                QueryKind::Reachable => Some(Value::Bool(engine.reachable(question)?)),
                QueryKind::Shortest => engine.shortest(question)?.map(Value::Int),
                QueryKind::Longest => engine.longest(question)?.map(Value::Int),
                QueryKind::Ways => Some(Value::count(engine.ways(question, options.best, options.modulus)?)),
                QueryKind::Route => {
                    let labels =
                        engine.route(question)?.map(|path| puzzle.labels(&path.states, &path.moves)).transpose()?;
                    labels.map(|labels| Value::list(labels.iter().map(|label| Value::text(label)).collect()))
                }
                _ => Some(Value::Int(engine.states()? as i64)),
            })
        })
    }

    /// The masks of the budgets of which more is never worse for this query.
    fn pruned_budgets(&self, puzzle: &Puzzle, query: &Query, to: Option<&Expr>, bound: Bound) -> Vec<u64> {
        let program = &self.instance.program;
        let by_layers = match (bound, query.kind) {
            (Bound::Within(_), QueryKind::Shortest | QueryKind::Route) => program.effects.sets_cost,
            _ => matches!(bound, Bound::Exactly(_)),
        };
        let mut masks = Vec::new();
        for (budget, field) in puzzle.layout.budgets.iter().enumerate() {
            let objection =
                puzzle.objections[budget].or_else(|| objection_in_condition(to, query.subject.as_ref(), budget));
            let reason = match query.kind {
                _ if self.settings.engine == EngineChoice::Reference || !self.settings.prune => {
                    Some("this engine prunes nothing".to_owned())
                }
                QueryKind::Ways | QueryKind::States | QueryKind::Longest | QueryKind::Along => {
                    Some("the query needs every state".to_owned())
                }
                _ if let Some(span) = objection => {
                    let line = program
                        .sources
                        .get(span.file)
                        .map_or(0, |source| source.line_and_column(span.start as usize).0);
                    Some(format!(
                        "more might be worse in `{}` on line {line}",
                        crate::diagnostic::shorten(program.sources.text(span), 40)
                    ))
                }
                _ if by_layers => Some("the bound on moves is searched by layers".to_owned()),
                _ if field.word > 0 => Some("the budgets before it fill a word".to_owned()),
                _ => None,
            };
            masks.extend((reason.is_none() && field.bits > 0).then(|| field.mask()));
            self.settings.stats.notes().budgets.insert((program.budgets[budget].name.text.clone(), reason));
        }
        masks
    }
}

fn no_routes(kind: QueryKind) -> Option<Value> {
    match kind {
        QueryKind::Reachable => Some(Value::Bool(false)),
        QueryKind::Ways => Some(Value::Int(0)),
        QueryKind::Seen => Some(Value::set(Vec::new())),
        _ => None,
    }
}
