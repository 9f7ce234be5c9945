//! Measures all the routes of a stored graph in topological order, in O(edges).

use num_bigint::BigUint;
use petgraph::algo::toposort;
use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, EdgeRef, NodeFiltered, Reversed, VisitMap};

use super::measure::{Counting, Greatest, Measure};
use super::{Found, total_cost};
use crate::diagnostic::{Code, Problem};
use crate::engine::graph::Edges;

/// For each node, whether one of `ends` can be reached from it.
pub(crate) fn leading_to(graph: &Edges, ends: &[u32]) -> Vec<bool> {
    let mut search = Dfs::empty(Reversed(graph));
    search.stack.extend(ends.iter().map(|end| NodeIndex::from(*end)));
    while search.next(Reversed(graph)).is_some() {}
    graph.node_indices().map(|node| search.discovered.is_visited(&node)).collect()
}

/// Over the routes from the first `starts` nodes to `ends`. Every node must be reachable. Fails if one has a cycle.
fn measure<M: Measure>(graph: &Edges, starts: usize, ends: &[u32], measure: &M) -> Result<Option<M::Of>, ()> {
    let useful = leading_to(graph, ends);
    let routes = NodeFiltered::from_fn(graph, |node| useful[node.index()]);
    let mut is_end = vec![false; graph.node_count()];
    ends.iter().for_each(|end| is_end[*end as usize] = true);
    let mut at: Vec<Option<M::Of>> =
        (0..graph.node_count()).map(|node| (node < starts).then(|| measure.start())).collect();
    let mut total = None;
    for node in toposort(&routes, None).map_err(drop)? {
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

/// `None` if there are infinitely many.
pub(crate) fn count_routes(graph: &Edges, starts: usize, ends: &[u32], modulus: Option<u64>) -> Option<BigUint> {
    measure(graph, starts, ends, &Counting(modulus)).ok().map(|count| count.map(BigUint::from).unwrap_or_default())
}

pub(super) fn ways(graph: &Edges, starts: usize, ends: &[u32], best: bool, modulus: Option<u64>) -> Found<BigUint> {
    count_routes(graph, starts, ends, modulus).ok_or_else(|| match best {
        true => Problem::new(
            Code::Infinite,
            "there are infinitely many least-cost routes: one can go round a cycle of moves that cost 0",
        )
        .into(),
        false => Problem::new(Code::Infinite, "there are infinitely many routes: one can go round a cycle")
            .help("count only the cheapest with `best: true`, or bound the moves with `within:` or `exactly:`")
            .into(),
    })
}

pub(super) fn longest(graph: &Edges, starts: usize, ends: &[u32]) -> Found<Option<i64>> {
    let cycle = |()| Problem::new(Code::Infinite, "there is no longest route: one can go round a cycle");
    measure(graph, starts, ends, &Greatest).map_err(cycle)?.map(total_cost).transpose()
}
