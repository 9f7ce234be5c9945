//! Drives a search that meets states in order of rank and stores no edges.

use super::bfs::Bfs;
use super::dijkstra::Dijkstra;
use super::frontier::{Algorithm, Frontier, Horizon, Ties};
use super::plan::Order;
use super::rank::Rank;
use super::{Resources, Scope};
use crate::engine::graph::{Found, Selection, Space, Target};

/// It can be run again, and then goes on from where it stopped.
pub(crate) struct BestFirst {
    algorithm: Box<dyn Algorithm>,
    frontier: Frontier,
    horizon: Horizon,
}

/// Some new states of one rank.
pub(super) struct Met<'a> {
    pub rank: Rank,
    pub states: &'a [u64],
    /// The positions of those that meet the target.
    pub hits: &'a [u32],
}

/// How much more the caller wants to see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    Everything,
    RestOfThisCost,
    Nothing,
}

impl BestFirst {
    /// `budgets` are the masks of those to prune. Only a breadth-first search can be given a bound.
    pub(super) fn new(scope: Scope<'_>, order: Order, ties: Ties, budgets: &[u64]) -> Self {
        let algorithm: Box<dyn Algorithm> = match order {
            Order::BreadthFirst => Box::new(Bfs::new(ties)),
            Order::Dijkstra(priority) => Box::new(Dijkstra::new(scope.space, priority, ties, budgets)),
        };
        let horizon = Horizon { most_cost: scope.bound.most().map(u128::from), deferred: None };
        Self { algorithm, frontier: Frontier::new(scope.space, budgets), horizon }
    }

    pub(super) fn stored(&self) -> u64 {
        self.frontier.counts.stored
    }

    /// Whether it has passed no error, which a search that goes further would have to report.
    pub(super) fn is_faultless(&self) -> bool {
        self.horizon.deferred.is_none()
    }

    /// Shows `observe` the states as they are met. With no `target`, none is a hit.
    pub(super) fn run(
        &mut self,
        space: &dyn Space,
        target: Option<&dyn Target>,
        resources: Resources<'_>,
        observe: &mut dyn FnMut(Met<'_>) -> Found<Demand>,
    ) -> Found<()> {
        let before = self.frontier.counts;
        let outcome = self.advance_on_demand(space, target, resources, observe);
        let after = self.frontier.counts;
        resources.work.add((after.stored - before.stored) as usize, (after.expanded - before.expanded) as usize);
        outcome
    }

    fn advance_on_demand(
        &mut self,
        space: &dyn Space,
        target: Option<&dyn Target>,
        resources: Resources<'_>,
        observe: &mut dyn FnMut(Met<'_>) -> Found<Demand>,
    ) -> Found<()> {
        let words = space.shape().words;
        let mut selection = Selection::default();
        loop {
            if let Err(limit) = self.frontier.check_limits(resources) {
                return Err(limit.after_storing(self.stored()).into());
            }
            let (rank, states) = match self.algorithm.advance(space, resources, &mut self.frontier, &mut self.horizon) {
                Ok(Some(met)) => met,
                Ok(None) => break,
                Err(error) => return Err(error.after_storing(self.stored())),
            };
            if let Some(target) = target {
                selection.fill(target, states, words);
            }
            if let Some(error) = selection.first_error(states, words) {
                self.horizon.defer(error);
            }
            match observe(Met { rank, states, hits: &selection.hits })? {
                Demand::Everything => {}
                Demand::RestOfThisCost => self.horizon.most_cost = Some(rank.cost()),
                Demand::Nothing => return Ok(()),
            }
        }
        match self.horizon.deferred.take() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}
