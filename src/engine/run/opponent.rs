//! The spec's opponent, for tools that show its play or take its side.

use super::labeller::LabelNumbers;
use super::starts::Starts;
use super::tier::TieredSpace;
use super::{Model, PackedState, Route};
use crate::diagnostic::Result;
use crate::engine::graph::Target;
use crate::engine::query::{self, Bound, Nothing, Prospect, Resources, Scope};
use crate::meter::Meter;

/// How both sides should play.
pub(crate) struct Strategy(query::Strategy);

impl Strategy {
    /// How many states play can reach.
    pub fn states(&self) -> usize {
        self.0.states()
    }

    /// Whether the goal could be reached if the opponent helped.
    pub fn has_route(&self) -> bool {
        self.0.has_route()
    }

    /// Where best play leads from `state`. `None`, here and below, if play cannot reach it.
    pub fn prospect(&self, state: &PackedState) -> Option<Prospect> {
        self.0.prospect(&state.0)
    }

    /// The position of the best move for whoever chooses in `state`, if there is a move.
    pub fn best_move(&self, state: &PackedState) -> Option<usize> {
        self.0.choice(&state.0).map(|position| position as usize)
    }
}

impl Model<'_> {
    pub fn has_opponent(self) -> bool {
        self.program().opponent.is_some()
    }

    /// False if the spec has no opponent.
    pub fn is_opponents_turn(self, state: &PackedState) -> Result<bool> {
        self.holds(self.program().opponent.as_ref(), state)
    }

    /// For each move of `route`, whether the opponent chooses it.
    pub fn opponents_moves(self, route: &Route) -> Result<Vec<bool>> {
        self.states_on(route)?[..route.moves.len()].iter().map(|state| self.is_opponents_turn(state)).collect()
    }

    /// Solves the game from `position`, or else from the starts.
    pub fn strategy(self, position: Option<&PackedState>, meter: &Meter) -> Result<Strategy> {
        let starts = position.map_or(Starts::Own, |position| Starts::Position(&position.0));
        let (program, settings) = (self.program(), &self.case.settings);
        let goal = program.goal.as_ref().map(|goal| self.target(goal, &[])).transpose()?;
        let opponent = program.opponent.as_ref().map(|opponent| self.target(opponent, &[])).transpose()?;
        let scope = Scope {
            space: &TieredSpace::new(self, self.states_of(&starts))?,
            target: goal.as_ref().map_or(&Nothing, |goal| goal as &dyn Target),
            bound: Bound::None,
            opponent: opponent.as_ref().map(|opponent| opponent as &dyn Target),
            labeller: &LabelNumbers::new(self),
        };
        let resources = Resources { meter, workers: &settings.workers, work: &settings.stats.work };
        let found = query::Strategy::new(scope, resources);
        meter.end_search();
        found.map(Strategy).map_err(|error| self.explain_search(error, &starts))
    }
}
