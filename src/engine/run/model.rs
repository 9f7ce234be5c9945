//! What the tools and the library stand on: a case's states, their moves, and searches from them.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::Case;
use super::answer::arguments;
use super::search::Request;
use super::starts::Starts;
use crate::diagnostic::{Code, Problem, Result, shorten};
use crate::engine::bounds::{PieceStep, Setting, piece_steps};
use crate::engine::graph::SearchError;
use crate::engine::puzzle::{Probe, Puzzle, objection_in_condition};
use crate::engine::query::{Answer, Path};
use crate::language::check::{Access, Expr, Program, Query, QueryKind};
use crate::language::eval::{Attempt, Evaluator, Instance, Overlay, Schema, State, first_start_dropped};
use crate::meter::Meter;

/// Looking at this many states takes about a second.
const MOST_VISITED: u64 = 3_000_000;

/// A case whose start states have been worked out. It takes only states that came from it.
#[derive(Clone, Copy)]
pub(crate) struct Model<'a> {
    pub(super) case: &'a Case,
    pub(super) puzzle: &'a Puzzle,
}

/// A state in a few words, for use as a key. It forgets which of some interchangeable pieces is which.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackedState(pub(super) SmallVec<[u64; 2]>);

pub(crate) struct Successor {
    pub label: String,
    pub cost: i64,
    pub state: State,
}

/// `Model::replay` gives its labels and its other states.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub start: PackedState,
    /// Each move's position among the successors of its state.
    pub moves: Vec<u32>,
    pub cost: i64,
}

impl<'a> Model<'a> {
    pub fn instance(self) -> &'a Instance {
        &self.puzzle.instance
    }

    pub fn program(self) -> &'a Program {
        &self.instance().program
    }

    pub fn schema(self) -> &'a Schema {
        &self.puzzle.schema
    }

    pub fn meter(self) -> &'a Meter {
        &self.instance().meter
    }

    /// For expressions that read a state, and for trying the moves of many states without their labels.
    pub fn evaluator(self) -> Evaluator<'a> {
        self.puzzle.evaluator()
    }

    pub fn pack(self, state: &State) -> PackedState {
        let mut words = Vec::new();
        self.puzzle.encode(state, &mut words);
        PackedState(words[..].into())
    }

    pub fn unpack(self, state: &PackedState) -> State {
        self.puzzle.decode(&state.0)
    }

    /// In order, without repeats.
    pub fn starts(self) -> impl ExactSizeIterator<Item = PackedState> + use<'a> {
        self.puzzle.starts().chunks(self.puzzle.shape().words).map(|words| PackedState(words.into()))
    }

    /// The start at a position of `starts`. Fails if there is none at all.
    pub fn start(self, position: usize) -> Result<PackedState> {
        if self.puzzle.starts().is_empty() {
            let problem = Problem::new(Code::Placement, "there is no start state");
            return Err(problem.help(self.why_no_start()));
        }
        Ok(PackedState(self.puzzle.shape().state(self.puzzle.starts(), position).into()))
    }

    /// For a puzzle that has no start state.
    pub fn why_no_start(self) -> String {
        let Some((span, reason)) = first_start_dropped(self.instance()) else {
            return "an `any of` has nothing to choose from".to_owned();
        };
        let program = self.program();
        let has_choices = program.groups.iter().any(|group| group.any_of) || program.vars.iter().any(|var| var.any_of);
        let which = if has_choices { "every one, the first" } else { "it" };
        let reason = reason.unwrap_or_else(|| format!("`{}`", program.sources.text(span)));
        format!("a `start` block drops {which} on line {}: {}", program.sources.line(span), shorten(&reason, 200))
    }

    /// Shows `visit` every attempt at a move, in order and with its label, the blocked ones too. `explain` says where an
    /// error happened.
    pub fn attempts(self, state: &State, mut visit: impl FnMut(Attempt<'_>)) -> Result<()> {
        let mut evaluator = self.evaluator();
        evaluator.labelled = true;
        evaluator.attempts(state, &mut |attempt| {
            visit(attempt);
            ControlFlow::Continue(())
        })
    }

    /// The attempts that succeed.
    pub fn successors(self, state: &PackedState) -> Result<Vec<Successor>> {
        let mut successors = Vec::new();
        self.attempts(&self.unpack(state), |attempt| {
            if let Ok(moved) = attempt.outcome {
                successors.push(Successor { label: attempt.label, cost: moved.cost, state: moved.state.clone() });
            }
        })?;
        Ok(successors)
    }

    /// False if the spec has no goal.
    pub fn is_goal(self, state: &PackedState) -> Result<bool> {
        self.holds(self.program().goal.as_ref(), state)
    }

    pub(super) fn holds(self, condition: Option<&Expr>, state: &PackedState) -> Result<bool> {
        let Some(condition) = condition else { return Ok(false) };
        let mut evaluator = self.evaluator();
        evaluator.state = self.unpack(state);
        evaluator.queries = Some(self.case);
        evaluator.condition(condition).map_err(|fault| self.explain(state, fault.into()))
    }

    /// The least cost of reaching the goal. Like the routes below, it is that of best play if there is an opponent.
    pub fn shortest(self) -> Result<Option<i64>> {
        match self.search(&Request::plain(self, QueryKind::Shortest), &mut |_, _| Ok(()))? {
            Answer::Cost(cost) => Ok(cost),
            _ => unreachable!("`shortest` gives a cost"),
        }
    }

    /// The first least-cost route to the goal.
    pub fn best_route(self) -> Result<Option<Route>> {
        self.find_route(&Request::plain(self, QueryKind::Route))
    }

    /// The same from any state, within the limits of `meter`, which reports progress and can cancel it.
    pub fn best_route_from(self, state: &PackedState, meter: &Meter) -> Result<Option<Route>> {
        let starts = Starts::Position(&state.0);
        self.find_route(&Request { starts, meter: Some(meter), ..Request::plain(self, QueryKind::Route) })
    }

    /// The first least-cost route that meets the `from:`, the `to:` and the bound of `query`.
    pub fn best_route_for(self, query: &Query, asker: &mut Evaluator<'_>) -> Result<Option<Route>> {
        let Some(arguments) = arguments(query, asker)? else { return Ok(None) };
        self.find_route(&Request { kind: QueryKind::Route, ..Request::of(self, query, arguments, &asker.locals)? })
    }

    fn find_route(self, request: &Request<'_>) -> Result<Option<Route>> {
        match self.search(request, &mut |_, _| Ok(()))? {
            Answer::Route(path) => Ok(path.map(|path| self.route(path, &request.starts))),
            _ => unreachable!("`route` gives a route"),
        }
    }

    pub(super) fn route(self, Path { start, moves, cost }: Path, starts: &Starts<'_>) -> Route {
        let start = self.puzzle.shape().state(self.states_of(starts), start);
        Route { start: PackedState(start.into()), moves, cost }
    }

    /// Shows `visit` the states that can be reached, the cheapest first, and the same ones whatever the settings. It may
    /// leave out one that has only less of a budget than another, and so no other moves, unless `watched` could tell the
    /// two apart. If the search for the goal skipped states, it gives up after a few million.
    pub fn visit_states(self, watched: &Expr, mut visit: impl FnMut(&State) -> Result<()>) -> Result<()> {
        let mut state = State::default();
        let most_states = if self.case.shelf().has_skipped_states() { MOST_VISITED } else { u64::MAX };
        let case = self.case.granting(Vec::new(), most_states);
        let model = case.model()?;
        model.search(
            &Request { subject: Some(watched), ..Request::plain(model, QueryKind::Seen) },
            &mut |words, _| {
                model.puzzle.decode_into(words, &mut state);
                visit(&state).map_err(|problem| SearchError::InState(words.to_vec(), problem))
            },
        )?;
        Ok(())
    }

    /// All that a move can do to a piece in a state that can be reached, and perhaps more. It is worked out from the code
    /// of the moves, with no search. `None` if that is too hard to follow.
    pub fn piece_steps(self) -> Result<Option<Vec<PieceStep>>> {
        // The reference engine has no layout.
        let case = self.case.granting(Vec::new(), u64::MAX);
        let (puzzle, Some(expr)) = (case.model()?.puzzle, &self.program().goal) else { return Ok(None) };
        let goal = Probe { puzzle, expr, locals: &[], queries: Some(&case) };
        piece_steps(Setting { goal, starts: puzzle.starts(), workers: &case.settings.workers })
    }

    /// Whether it is proved that more of a budget never puts the goal out of reach.
    pub fn more_only_helps(self, budget: usize) -> bool {
        !self.has_opponent()
            && !Access::of(&self.program().start).reads.budgets.contains(&budget)
            && self.puzzle.objections[budget].is_none()
            && objection_in_condition(self.program().goal.as_ref(), None, budget).is_none()
    }

    /// What the spec's `draw` blocks make of a state.
    pub fn overlay(self, state: &State) -> Overlay {
        let mut evaluator = self.evaluator();
        evaluator.state.clone_from(state);
        evaluator.queries = Some(self.case);
        evaluator.run_draw_blocks()
    }

    /// A small plain drawing.
    pub fn sketch(self, state: &PackedState) -> String {
        self.puzzle.sketch(&state.0)
    }
}
