//! Measures all the routes of a stored graph in topological order, in O(edges).

use petgraph::algo::{Cycle, toposort};
use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, EdgeRef, NodeFiltered, Reversed, VisitMap};

use super::measure::Measure;
use crate::diagnostic::{Code, Problem};
use crate::engine::graph::Edges;

/// For each node, whether one of `ends` can be reached from it.
pub(super) fn leading_to(graph: &Edges, ends: &[u32]) -> Vec<bool> {
    let mut search = Dfs::empty(Reversed(graph));
    search.stack.extend(ends.iter().map(|end| NodeIndex::from(*end)));
    while search.next(Reversed(graph)).is_some() {}
    graph.node_indices().map(|node| search.discovered.is_visited(&node)).collect()
}

/// For each of `count` nodes, whether it is one of `nodes`.
pub(super) fn membership(count: usize, nodes: &[u32]) -> Vec<bool> {
    let mut is_member = vec![false; count];
    for node in nodes {
        is_member[*node as usize] = true;
    }
    is_member
}

/// Over the routes from the first `starts` nodes to `ends`. Every node must be reachable. Fails if a route has a cycle.
pub(super) fn measure_acyclic<M: Measure>(
    graph: &Edges,
    starts: usize,
    ends: &[u32],
    measure: &M,
) -> Result<Option<M::Of>, Cycle<NodeIndex>> {
    let useful = leading_to(graph, ends);
    let is_end = membership(graph.node_count(), ends);
    let mut at: Vec<Option<M::Of>> =
        (0..graph.node_count()).map(|node| (node < starts).then(|| measure.start())).collect();
    let mut total = None;
    for node in toposort(&NodeFiltered::from_fn(graph, |node| useful[node.index()]), None)? {
        let Some(here) = at[node.index()].take() else { continue };
        if is_end[node.index()] {
            measure.merge(&mut total, &here);
        }
        for edge in graph.edges(node).filter(|edge| useful[edge.target().index()]) {
            measure.extend(&mut at[edge.target().index()], &here, *edge.weight());
        }
    }
    Ok(total)
}

pub(super) fn infinitely_many_routes(best: bool) -> Problem {
    if best {
        let message = "there are infinitely many least-cost routes: one can go round a cycle of moves that cost 0";
        return Problem::new(Code::Infinite, message);
    }
    Problem::new(Code::Infinite, "there are infinitely many routes: one can go round a cycle")
        .help("count only the cheapest with `best: true`, or bound the moves with `within:` or `exactly:`")
}

pub(super) fn no_longest_route() -> Problem {
    Problem::new(Code::Infinite, "there is no longest route: one can go round a cycle")
}
