//! Plans one search, and hands it to the engine that the settings choose.

use super::bounds::CaseBounds;
use super::labeller::LabelNumbers;
use super::starts::Starts;
use super::tier::{TieredSpace, TieredTarget};
use super::{EngineChoice, Model};
use crate::diagnostic::{Code, Problem, Result, shorten};
use crate::engine::graph::Target;
use crate::engine::puzzle::{Probe, objection_in_condition};
use crate::engine::query::{
    Answer, Everything, Facts, Guidance, Plan, QueryArguments, Resources, Reuse, Scope, Technique, Unpruned, Visit,
    reference, tuned,
};
use crate::language::check::{Expr, Program, Query, QueryKind};
use crate::language::eval::Value;
use crate::meter::Meter;
use crate::platform::test_switch;

/// A query whose arguments are worked out.
pub(super) struct Request<'a> {
    pub kind: QueryKind,
    pub arguments: QueryArguments,
    pub to: Option<&'a Expr>,
    pub subject: Option<&'a Expr>,
    /// Where an opponent chooses the move, if one plays.
    pub opponent: Option<&'a Expr>,
    /// What those three may read.
    pub locals: &'a [Value],
    pub starts: Starts<'a>,
    /// In place of the case's own.
    pub meter: Option<&'a Meter>,
}

impl<'a> Request<'a> {
    pub fn plain(model: Model<'a>, kind: QueryKind) -> Self {
        Self {
            kind,
            arguments: QueryArguments::default(),
            to: None,
            subject: None,
            opponent: model.program().opponent.as_ref().filter(|_| kind.heeds_opponent()),
            locals: &[],
            starts: Starts::Own,
            meter: None,
        }
    }

    /// Runs its `from:`.
    pub fn of(model: Model<'a>, query: &'a Query, arguments: QueryArguments, locals: &'a [Value]) -> Result<Self> {
        let plain = Self::plain(model, query.kind);
        Ok(Self {
            arguments,
            to: query.to.as_ref(),
            // `trace` looks only at the route that was found.
            subject: query.subject.as_ref().filter(|_| query.kind != QueryKind::Trace),
            opponent: if query.uses_opponent() { plain.opponent } else { query.own_opponent() },
            locals,
            starts: model.starts_for(query, locals)?,
            ..plain
        })
    }

    /// What must hold at the end of a route, if anything.
    fn condition(&self, program: &'a Program) -> Result<Option<&'a Expr>> {
        if self.to.is_some() || !Query::plain(self.kind).uses_goal() {
            return Ok(self.to);
        }
        program.goal.as_ref().map(Some).ok_or_else(|| Problem::new(Code::NoGoal, "this spec has no goal"))
    }
}

impl<'a> Model<'a> {
    pub(super) fn search(self, request: &Request<'_>, visit: Visit<'_>) -> Result<Answer> {
        let space = TieredSpace::new(self, self.states_of(&request.starts))?;
        let condition = request.condition(self.program())?;
        let selective = condition.map(|expr| self.target(expr, request.locals)).transpose()?;
        let target: &dyn Target = match &selective {
            Some(target) => target,
            None => &Everything(self.puzzle.shape()),
        };
        let opponent = request.opponent.map(|expr| self.target(expr, request.locals)).transpose()?;
        let facts = self.facts(condition, request.subject, self.case.settings.prune);
        let plan = Plan::new(request.kind, request.arguments, &Facts { has_opponent: opponent.is_some(), ..facts });
        self.note_pruning(&plan);

        let scope = Scope {
            space: &space,
            target,
            bound: request.arguments.bound,
            opponent: opponent.as_ref().map(|opponent| opponent as &dyn Target),
            labeller: &LabelNumbers::new(self),
        };
        let settings = &self.case.settings;
        let meter = request.meter.unwrap_or(self.meter());
        let resources = Resources { meter, workers: &settings.workers, work: &settings.stats.work };
        let found = match settings.engine {
            EngineChoice::Reference => reference::answer(&plan, scope, resources, visit),
            EngineChoice::Auto | EngineChoice::Native => {
                let goal = self.counted_goal(request)?;
                let reuse =
                    Reuse { counted_goal: goal.as_ref().map(|goal| goal as &dyn Target), ..self.reuse(request) };
                let bounds = condition.filter(|_| settings.prune).map(|expr| {
                    CaseBounds::new(self, self.probe(expr, request.locals), self.states_of(&request.starts))
                });
                let guidance = bounds.as_ref().map(|heuristics| Guidance { heuristics, forced: forced_technique() });
                tuned::answer(&plan, scope, resources, reuse, guidance, visit)
            }
        };
        meter.end_search();
        found.map_err(|error| self.explain_search(error, &request.starts))
    }

    fn reuse(self, request: &Request<'_>) -> Reuse<'a> {
        let has_own_starts = match request.starts {
            Starts::Own => true,
            Starts::Made(_) => false,
            Starts::Position(_) => return Reuse::default(),
        };
        let seeks_goal = request.to.is_none() && Query::plain(request.kind).uses_goal();
        Reuse {
            shelf: Some(self.case.shelf()),
            forecast: self.case.outlook().forecast(request),
            has_own_starts,
            seeks_goal,
            counted_goal: None,
        }
    }

    fn counted_goal(self, request: &Request<'_>) -> Result<Option<TieredTarget<'a>>> {
        let counts_own_states = request.kind == QueryKind::States && matches!(request.starts, Starts::Own);
        let goal = self.program().goal.as_ref().filter(|_| counts_own_states && self.case.outlook().counts_ways);
        goal.map(|goal| self.target(goal, &[])).transpose()
    }

    pub(super) fn target<'b>(self, expr: &'b Expr, locals: &'b [Value]) -> Result<TieredTarget<'b>>
    where
        'a: 'b,
    {
        TieredTarget::new(self.case, self.probe(expr, locals))
    }

    fn probe<'b>(self, expr: &'b Expr, locals: &'b [Value]) -> Probe<'b>
    where
        'a: 'b,
    {
        Probe { puzzle: self.puzzle, expr, locals, queries: Some(self.case) }
    }

    pub(super) fn facts(self, condition: Option<&Expr>, subject: Option<&Expr>, prune: bool) -> Facts {
        let layout = self.puzzle.layout().filter(|_| prune);
        let mask = |budget: usize| {
            let field = layout.ok_or(Unpruned::TurnedOff)?.budgets[budget];
            match self.puzzle.objections[budget].or_else(|| objection_in_condition(condition, subject, budget)) {
                Some(span) => Err(Unpruned::MoreMayBeWorse(span)),
                None if field.word > 0 => Err(Unpruned::BeyondFirstWord),
                None => Ok(field.mask()),
            }
        };
        Facts {
            uniform: !self.program().effects.sets_cost,
            refills: self.program().effects.refills,
            has_opponent: false,
            budgets: (0..self.program().budgets.len()).map(mask).collect(),
        }
    }

    fn note_pruning(self, plan: &Plan) {
        for (budget, verdict) in self.program().budgets.iter().zip(&plan.budgets) {
            let reason = verdict.err().map(|reason| describe(reason, self.program()));
            self.case.settings.stats.notes().budgets.insert((budget.name.text.clone(), reason));
        }
    }
}

fn forced_technique() -> Option<Technique> {
    match test_switch()? {
        "dfs" => Some(Technique::DepthFirst),
        "greedy" => Some(Technique::Greedy),
        "astar" => Some(Technique::AStar),
        "idastar" => Some(Technique::IdaStar),
        _ => None,
    }
}

fn describe(reason: Unpruned, program: &Program) -> String {
    match reason {
        Unpruned::TurnedOff => "this engine prunes nothing".to_owned(),
        Unpruned::Opponent => "more of it might help the opponent".to_owned(),
        Unpruned::NeedsEveryState => "the query needs every state".to_owned(),
        Unpruned::MoreMayBeWorse(span) => {
            let line = program.sources.line(span);
            format!("more might be worse in `{}` on line {line}", shorten(program.sources.text(span), 40))
        }
        Unpruned::ByLayers => "the bound on moves is searched by layers".to_owned(),
        Unpruned::BeyondFirstWord => "the budgets before it fill a word".to_owned(),
    }
}
