//! The searches that a Rust programmer would write with a library.

use std::collections::HashMap;
use std::hash::Hash;

use pathfinding::prelude::{bfs, bfs_reach, dijkstra};
use petgraph::graph::{DiGraph, NodeIndex};

/// A puzzle as a start, moves with their costs, and a goal.
pub struct Model<S, M, G> {
    pub start: S,
    pub moves: M,
    pub is_goal: G,
}

impl<S: Copy + Eq + Hash, M: Fn(S) -> Vec<(S, u32)>, G: Fn(S) -> bool> Model<S, M, G> {
    fn targets(&self, state: S) -> impl Iterator<Item = S> + use<S, M, G> {
        (self.moves)(state).into_iter().map(|(next, _)| next)
    }

    /// The fewest moves, or -1.
    pub fn fewest(&self, library: &str) -> i64 {
        match library {
            "pathfinding" => bfs(&self.start, |state| self.targets(*state), |state| (self.is_goal)(*state))
                .map_or(-1, |path| path.len() as i64 - 1),
            _ => self.stored(true).0,
        }
    }

    /// The least cost, or -1.
    pub fn cheapest(&self, library: &str) -> i64 {
        match library {
            "pathfinding" => dijkstra(&self.start, |state| (self.moves)(*state), |state| (self.is_goal)(*state))
                .map_or(-1, |found| found.1.into()),
            _ => self.stored(false).0,
        }
    }

    pub fn states(&self, library: &str) -> usize {
        if library == "pathfinding" {
            bfs_reach(self.start, |state| self.targets(*state)).count()
        } else {
            self.stored(false).1
        }
    }

    pub fn fewest_and_states(&self, library: &str) -> String {
        let (fewest, states) =
            if library == "pathfinding" { (self.fewest(library), self.states(library)) } else { self.stored(false) };
        format!("{fewest} {states}")
    }

    /// Builds a `DiGraph` breadth-first, perhaps only as far as the first goal, and gives the least cost and its size.
    fn stored(&self, stops: bool) -> (i64, usize) {
        let mut graph = DiGraph::<S, u32>::new();
        let (mut nodes, mut goals, mut next) =
            (HashMap::from([(self.start, graph.add_node(self.start))]), Vec::new(), 0);
        while next < graph.node_count() && (!stops || goals.is_empty()) {
            let node = NodeIndex::new(next);
            goals.extend((self.is_goal)(graph[node]).then_some(node));
            for (target, cost) in (self.moves)(graph[node]) {
                let target = *nodes.entry(target).or_insert_with(|| graph.add_node(target));
                graph.add_edge(node, target, cost);
            }
            next += 1;
        }
        let costs = (!goals.is_empty())
            .then(|| petgraph::algo::dijkstra(&graph, NodeIndex::new(0), None, |edge| *edge.weight()));
        (costs.and_then(|costs| goals.iter().map(|goal| costs[goal]).min()).map_or(-1, i64::from), graph.node_count())
    }
}
