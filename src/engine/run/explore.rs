//! The whole state graph, for tools that look at every state and edge.

use std::ops::Range;

use num_bigint::BigUint;
use petgraph::Direction::Incoming;

use super::starts::Starts;
use super::tier::TieredSpace;
use super::{Detail, Model, PackedState, Route};
use crate::diagnostic::Result;
use crate::engine::graph::{OnError, SearchError, StateGraph, Target};
use crate::engine::query::{RanksToGo, Resources, total_cost};
use crate::meter::Meter;

/// Its nodes are numbered breadth-first, from the start states.
pub(crate) struct Explored<'a> {
    model: Model<'a>,
    graph: StateGraph,
    /// Ascending.
    pub goals: Vec<u32>,
}

impl<'a> Model<'a> {
    /// The states within `depth` moves of a start, and the edges of those that are nearer. Nothing is pruned.
    pub fn explore(self, depth: Option<u64>, meter: &Meter) -> Result<Explored<'a>> {
        let space = TieredSpace::new(self, self.puzzle.starts())?;
        let stats = &self.case.settings.stats;
        let explained = |error: SearchError| self.explain_search(error, &Starts::Own);
        let resources = Resources { meter, workers: &self.case.settings.workers, work: &stats.work };
        let graph = stats.timed("search", || resources.explore(&space, depth, OnError::Stop)).map_err(explained)?;
        let mut goals = Vec::new();
        if let Some(goal) = &self.program().goal
            && let Err((node, problem)) = self.target(goal, &[])?.select(graph.states.states(), &mut goals)
        {
            return Err(explained(SearchError::InState(graph.states.state(node).to_vec(), problem)));
        }
        Ok(Explored { model: self, graph, goals })
    }
}

impl<'a> Explored<'a> {
    pub fn nodes(&self) -> Range<u32> {
        0..self.graph.states.len() as u32
    }

    pub fn starts(&self) -> Range<u32> {
        0..self.graph.starts as u32
    }

    pub fn edge_count(&self) -> usize {
        self.graph.graph.edge_count()
    }

    /// False for a node at the depth where exploring stopped.
    pub fn is_expanded(&self, node: u32) -> bool {
        (node as usize) < self.graph.expanded()
    }

    pub fn state(&self, node: u32) -> PackedState {
        PackedState(self.graph.states.state(node as usize).into())
    }

    /// The target and cost of each of a node's successors, in order.
    pub fn moves(&self, node: u32) -> impl ExactSizeIterator<Item = (u32, i64)> + use<'_> {
        self.graph.moves(node)
    }

    /// The node from which a node was first reached. `None` for a start.
    pub fn parent(&self, node: u32) -> Option<u32> {
        let parents = self.graph.graph.neighbors_directed(node.into(), Incoming);
        parents.min().filter(|_| !self.starts().contains(&node)).map(|parent| parent.index() as u32)
    }

    /// For each state of `route`, its node if it has one.
    pub fn nodes_on(&self, route: &Route) -> Result<Vec<Option<u32>>> {
        let find = |state: &PackedState| self.graph.states.find(&state.0);
        let mut nodes = vec![find(&route.start)];
        for position in &route.moves {
            let next = nodes[nodes.len() - 1].and_then(|node| self.moves(node).nth(*position as usize));
            let Some((next, _)) = next else { break };
            nodes.push(Some(next));
        }
        // A route that leaves the explored part may come back to it.
        if nodes.len() <= route.moves.len() {
            nodes.truncate(1);
            self.model.replay(route, Detail::States, |step| nodes.push(find(&self.model.pack(step.state))))?;
        }
        Ok(nodes)
    }

    /// The route that takes these positions among the moves of each node.
    pub fn route(&self, start: u32, moves: Vec<u32>) -> Result<Route> {
        let (mut node, mut sum) = (start, 0);
        for position in &moves {
            let (next, cost) = self.moves(node).nth(*position as usize).expect("the node has that move");
            node = next;
            sum += cost as u128;
        }
        Ok(Route { start: self.state(start), moves, cost: total_cost(sum)? })
    }

    /// Works out how far every state is from the goal.
    pub fn solve(mut self) -> Result<Solved<'a>> {
        let ranks = RanksToGo::new(&mut self.graph.graph, self.graph.starts, &self.goals, self.model.meter())?;
        Ok(Solved { explored: self, ranks })
    }
}

pub(crate) struct Solved<'a> {
    pub explored: Explored<'a>,
    ranks: RanksToGo,
}

impl Solved<'_> {
    /// The least cost from a node to the goal. `None` for a dead state.
    pub fn to_goal(&self, node: u32) -> Option<u128> {
        self.ranks.cost(node)
    }

    pub fn is_goal(&self, node: u32) -> bool {
        self.ranks.is_end(node)
    }

    /// The starts of the optimal routes.
    pub fn best_starts(&self) -> impl Iterator<Item = u32> {
        self.ranks.best_starts()
    }

    /// The position and target of each move that lies on an optimal route from `node`.
    pub fn best_moves(&self, node: u32) -> impl Iterator<Item = (u32, u32)> {
        let moves = (0..).zip(self.explored.moves(node));
        let best = moves.filter(move |(_, (target, cost))| self.ranks.wastes_nothing(node, *target, *cost));
        best.map(|(position, (target, _))| (position, target))
    }

    /// The route that `route()` gives.
    pub fn first_route(&self) -> Result<Option<Route>> {
        let path = self.ranks.first_route(&self.explored.graph.graph).map_err(SearchError::into_problem)?;
        Ok(path.map(|path| self.explored.model.route(path, &Starts::Own)))
    }

    /// The moves of the first optimal route from a node that is not dead.
    pub fn first_moves(&self, node: u32) -> Result<Vec<u32>> {
        self.ranks.first_moves(&self.explored.graph.graph, node).map_err(SearchError::into_problem)
    }

    /// `None` if there are infinitely many.
    pub fn count_optimal_routes(&self) -> Option<BigUint> {
        self.ranks.count_best_routes(&self.explored.graph.graph)
    }
}
