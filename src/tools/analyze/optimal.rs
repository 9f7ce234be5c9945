//! The least cost from each state to the goal, and the routes that keep to it.

use num_bigint::BigUint;
use petgraph::Direction::Incoming;
use petgraph::algo::dijkstra;
use petgraph::graph::{Edge, NodeIndex};
use petgraph::visit::{EdgeRef, Reversed};

use crate::diagnostic::{Code, Problem, Result};
use crate::engine::graph::{Edges, StateGraph};
use crate::engine::query::{Path, count_routes};
use crate::meter::Meter;

/// A cost, and in the low bits how many of its moves cost 0. That orders routes as `route()` does, and makes every
/// move count for something, so that following the best move never goes round a cycle.
type Rank = u128;
const FREE_MOVE_BITS: u32 = 32;
const DEAD: Rank = Rank::MAX;
/// What petgraph's table of scores may take for each node while it grows.
const SEARCH_BYTES: usize = 112;

fn rank_of(cost: i64) -> Rank {
    (cost as Rank) << FREE_MOVE_BITS | Rank::from(cost == 0)
}

/// A route as nodes of the graph, with each move's position among the edges of its node.
#[derive(Clone)]
pub(super) struct Walk {
    pub nodes: Vec<u32>,
    pub moves: Vec<u32>,
}

pub(super) struct Distances {
    pub graph: StateGraph,
    ranks: Vec<Rank>,
}

impl Distances {
    pub fn new(mut graph: StateGraph, goals: &[u32], meter: &Meter) -> Result<Self> {
        meter.reserve(graph.states.len() * SEARCH_BYTES)?;
        let sink = graph.graph.add_node(());
        graph.graph.reserve_exact_edges(goals.len());
        graph.graph.extend_with_edges(goals.iter().map(|goal| (NodeIndex::from(*goal), sink, 0)));
        let step = |source: NodeIndex, cost: i64| if source == sink { 0 } else { rank_of(cost) };
        let scores = dijkstra(Reversed(&graph.graph), sink, None, |edge| step(edge.source(), *edge.weight()));
        graph.graph.remove_node(sink);
        let mut ranks = vec![DEAD; graph.states.len()];
        scores.into_iter().filter(|(node, _)| *node != sink).for_each(|(node, rank)| ranks[node.index()] = rank);
        meter.poll(None)?;
        Ok(Self { graph, ranks })
    }

    /// `None` for a dead state.
    pub fn to_goal(&self, node: u32) -> Option<u128> {
        Some(self.ranks[node as usize]).filter(|rank| *rank != DEAD).map(|rank| rank >> FREE_MOVE_BITS)
    }

    pub fn is_goal(&self, node: u32) -> bool {
        self.ranks[node as usize] == 0
    }

    pub fn nodes(&self) -> std::ops::Range<u32> {
        0..self.ranks.len() as u32
    }

    pub fn starts(&self) -> std::ops::Range<u32> {
        0..self.graph.starts as u32
    }

    fn best_starts(&self) -> impl Iterator<Item = u32> {
        let best = self.starts().filter_map(|start| self.to_goal(start)).min();
        self.starts().filter(move |start| best.is_some() && self.to_goal(*start) == best)
    }

    /// The position and target of each move that wastes nothing.
    fn best_moves(&self, node: u32) -> impl Iterator<Item = (u32, u32)> {
        let wastes_nothing = move |edge: &Edge<i64>| {
            self.to_goal(target(edge)).is_some_and(|rest| Some(rest + edge.weight as u128) == self.to_goal(node))
        };
        (0..)
            .zip(self.graph.edges(node))
            .filter(move |(_, edge)| wastes_nothing(edge))
            .map(|(at, edge)| (at, target(edge)))
    }

    /// Goes on from the end of `walk` to the goal, by the first of the best routes.
    fn finish(&self, mut walk: Walk) -> Walk {
        while let Some(node) = walk.nodes.last().copied().filter(|node| !self.is_goal(*node)) {
            let onward = |(at, next): &(u32, u32)| {
                self.ranks[*next as usize] + rank_of(self.graph.edges(node)[*at as usize].weight)
            };
            let (at, next) = self.best_moves(node).min_by_key(onward).expect("a live state has a best move");
            walk.moves.push(at);
            walk.nodes.push(next);
        }
        walk
    }

    fn route_from(&self, start: u32) -> Walk {
        self.finish(Walk { nodes: vec![start], moves: Vec::new() })
    }

    pub fn first_route(&self) -> Option<Walk> {
        self.best_starts().min_by_key(|start| self.ranks[*start as usize]).map(|start| self.route_from(start))
    }

    /// Another optimal route, which parts from `first` as early as any does.
    pub fn second_route(&self, first: &Walk) -> Option<Walk> {
        if let Some(start) = self.best_starts().find(|start| *start != first.nodes[0]) {
            return Some(self.route_from(start));
        }
        first.nodes.iter().enumerate().find_map(|(shared, node)| {
            let (at, next) = self.best_moves(*node).find(|(at, _)| first.moves.get(shared) != Some(at))?;
            let (nodes, moves) =
                ([&first.nodes[..=shared], &[next]].concat(), [&first.moves[..shared], &[at]].concat());
            Some(self.finish(Walk { nodes, moves }))
        })
    }

    /// `None` if there are infinitely many.
    pub fn optimal_routes(&self) -> Option<BigUint> {
        let mut nodes: Vec<u32> = self.best_starts().collect();
        let (starts, mut numbers, mut tight) = (nodes.len(), vec![None; self.ranks.len()], Edges::default());
        nodes.iter().for_each(|start| numbers[*start as usize] = Some(tight.add_node(())));
        let mut source = 0;
        while let Some(node) = nodes.get(source).copied() {
            for (_, next) in self.best_moves(node) {
                let number = *numbers[next as usize].get_or_insert_with(|| {
                    nodes.push(next);
                    tight.add_node(())
                });
                tight.add_edge(NodeIndex::new(source), number, 1);
            }
            source += 1;
        }
        let ends: Vec<u32> = (0..).zip(&nodes).filter(|(_, node)| self.is_goal(**node)).map(|end| end.0).collect();
        count_routes(&tight, starts, &ends, None)
    }

    /// A route with the fewest moves from a start to `node`. States are numbered breadth-first, so the first edge into
    /// one is the edge by which it was found.
    pub fn route_to(&self, node: u32) -> Walk {
        let mut walk = Walk { nodes: vec![node], moves: Vec::new() };
        while let Some(node) = walk.nodes.last().copied().filter(|node| !self.starts().contains(node)) {
            let parents = self.graph.graph.neighbors_directed(node.into(), Incoming);
            let parent = parents.min().expect("every state was found by a move").index() as u32;
            walk.moves.extend(
                (0..).zip(self.graph.edges(parent)).find(|(_, edge)| target(edge) == node).map(|found| found.0),
            );
            walk.nodes.push(parent);
        }
        walk.nodes.reverse();
        walk.moves.reverse();
        walk
    }

    pub fn path(&self, walk: &Walk) -> Result<Path> {
        let mut costs =
            walk.nodes.iter().zip(&walk.moves).map(|(node, at)| self.graph.edges(*node)[*at as usize].weight);
        let overflow = || Problem::new(Code::Arithmetic, "the total cost of a route overflows 64 bits");
        Ok(Path {
            states: walk.nodes.iter().flat_map(|node| self.graph.states.state(*node as usize)).copied().collect(),
            moves: walk.moves.clone(),
            cost: costs.try_fold(0, i64::checked_add).ok_or_else(overflow)?,
        })
    }
}

pub(super) fn target(edge: &Edge<i64>) -> u32 {
    edge.target().index() as u32
}
