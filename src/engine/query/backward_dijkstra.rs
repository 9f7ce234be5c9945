//! How far each node of a stored graph is from an end: petgraph's `dijkstra` on the reversed edges, in
//! O(edges log edges).

use num_bigint::BigUint;
use petgraph::algo::dijkstra;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeRef, Reversed};

use super::Path;
use super::first_route::{Guide, Moves, first_moves, first_route};
use super::measure::Counting;
use super::rank::Rank;
use super::toposort::measure_acyclic;
use crate::diagnostic::Result;
use crate::engine::graph::{Edges, Found};
use crate::meter::Meter;

/// What petgraph's table of scores may take for each node while it grows.
const SEARCH_BYTES: usize = 112;

/// Every method takes the graph that this was made from, whose first `starts` nodes are the start states.
pub(crate) struct RanksToGo {
    ranks: Vec<Rank>,
    starts: u32,
}

impl RanksToGo {
    /// Leaves `graph` as it was.
    pub fn new(graph: &mut Edges, starts: usize, ends: &[u32], meter: &Meter) -> Result<Self> {
        meter.reserve(graph.node_count() * SEARCH_BYTES)?;
        let sink = graph.add_node(());
        graph.reserve_exact_edges(ends.len());
        graph.extend_with_edges(ends.iter().map(|end| (NodeIndex::from(*end), sink, 0)));
        let step = |source: NodeIndex, cost: i64| if source == sink { Rank::ZERO } else { Rank::of_move(cost) };
        let mut scores = dijkstra(Reversed(&*graph), sink, None, |edge| step(edge.source(), *edge.weight()));
        graph.remove_node(sink);
        scores.remove(&sink);
        let mut ranks = vec![Rank::INFINITE; graph.node_count()];
        for (node, rank) in scores {
            ranks[node.index()] = rank;
        }
        meter.poll(None)?;
        Ok(Self { ranks, starts: starts as u32 })
    }

    /// Of ranks that were worked out in another way. They are infinite where no end is reached.
    pub(super) fn of_ranks(ranks: Vec<Rank>, starts: usize) -> Self {
        Self { ranks, starts: starts as u32 }
    }

    pub(super) fn guide<'a>(&'a self, graph: &'a Edges) -> impl Guide<Node = u32> {
        Ranked { graph, ranks: self }
    }

    fn rank(&self, node: u32) -> Option<Rank> {
        Some(self.ranks[node as usize]).filter(|rank| *rank != Rank::INFINITE)
    }

    /// The least cost from `node` to an end, if it leads to one.
    pub fn cost(&self, node: u32) -> Option<u128> {
        self.rank(node).map(Rank::cost)
    }

    pub fn is_end(&self, node: u32) -> bool {
        self.ranks[node as usize] == Rank::ZERO
    }

    /// The starts of the least-cost routes.
    pub fn best_starts(&self) -> impl Iterator<Item = u32> {
        let best = (0..self.starts).filter_map(|start| self.cost(start)).min();
        (0..self.starts).filter(move |start| best.is_some() && self.cost(*start) == best)
    }

    /// Whether an edge lies on a least-cost route from its source.
    pub fn wastes_nothing(&self, source: u32, target: u32, cost: i64) -> bool {
        self.cost(target).is_some_and(|rest| Some(rest + cost as u128) == self.cost(source))
    }

    pub fn first_route(&self, graph: &Edges) -> Found<Option<Path>> {
        first_route(&mut self.guide(graph))
    }

    /// The moves of the first route from `node`, which must lead to an end.
    pub fn first_moves(&self, graph: &Edges, node: u32) -> Found<Vec<u32>> {
        first_moves(&mut self.guide(graph), node)
    }

    /// `None` if there are infinitely many.
    pub fn count_best_routes(&self, graph: &Edges) -> Option<BigUint> {
        let mut nodes: Vec<u32> = self.best_starts().collect();
        let starts = nodes.len();
        let mut tight = Edges::default();
        let mut numbers = vec![None; self.ranks.len()];
        for start in &nodes {
            numbers[*start as usize] = Some(tight.add_node(()));
        }
        let mut source = 0;
        while let Some(node) = nodes.get(source).copied() {
            for edge in graph.edges(node.into()) {
                let next = edge.target().index() as u32;
                if !self.wastes_nothing(node, next, *edge.weight()) {
                    continue;
                }
                if numbers[next as usize].is_none() {
                    nodes.push(next);
                }
                let target = *numbers[next as usize].get_or_insert_with(|| tight.add_node(()));
                tight.add_edge(NodeIndex::new(source), target, 1);
            }
            source += 1;
        }
        let ends: Vec<u32> = (0..nodes.len() as u32).filter(|node| self.is_end(nodes[*node as usize])).collect();
        let count = measure_acyclic(&tight, starts, &ends, &Counting(None)).ok()?;
        Some(count.map(BigUint::from).unwrap_or_default())
    }
}

struct Ranked<'a> {
    graph: &'a Edges,
    ranks: &'a RanksToGo,
}

impl Guide for Ranked<'_> {
    type Node = u32;

    fn starts(&self) -> impl Iterator<Item = Option<u32>> {
        (0..self.ranks.starts).map(Some)
    }

    fn moves(&mut self, node: u32) -> Found<Moves<u32>> {
        let edges = self.graph.edges(node.into());
        let mut moves: Moves<u32> = edges.map(|edge| (Some(edge.target().index() as u32), *edge.weight())).collect();
        // petgraph lists the edge that was added last first.
        moves.reverse();
        Ok(moves)
    }

    fn rank_to_go(&self, node: u32) -> Option<Rank> {
        self.ranks.rank(node)
    }
}
