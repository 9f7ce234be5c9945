//! What each node is worth against an opponent: the rules of the manual, applied until nothing changes.

use petgraph::visit::EdgeRef;

use super::lazy::Grown;
use crate::engine::graph::{Found, SearchError, Target};
use crate::engine::query::rank::Rank;
use crate::meter::Meter;

/// Infinite where play is lost.
pub(super) fn worths(grown: &Grown, opponent: Option<&dyn Target>, meter: &Meter) -> Found<Vec<Rank>> {
    let graph = &grown.graph;
    let mut choosers = Vec::new();
    for node in graph.node_indices().filter(|node| graph.edges(*node).next().is_some()) {
        meter.poll(None)?;
        let (state, mut hits) = (grown.state(node.index() as u32), Vec::new());
        if let Some(opponent) = opponent {
            opponent.select(state, &mut hits).map_err(|(_, problem)| SearchError::InState(state.to_vec(), problem))?;
        }
        choosers.push((node, !hits.is_empty()));
    }
    let mut worths = vec![Rank::INFINITE; graph.node_count()];
    for end in &grown.ends {
        worths[*end as usize] = Rank::ZERO;
    }
    loop {
        meter.poll(Some(worths.len() as u64))?;
        let before = worths.clone();
        for (node, is_opponents) in choosers.iter().rev() {
            let through = graph.edges(*node).map(|edge| Rank::of_move(*edge.weight()) + worths[edge.target().index()]);
            let worth = if *is_opponents { through.max() } else { through.min() };
            worths[node.index()] = worth.unwrap_or(Rank::INFINITE);
        }
        if worths == before {
            return Ok(worths);
        }
    }
}
