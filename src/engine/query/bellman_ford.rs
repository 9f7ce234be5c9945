//! The least cost of each node within some moves: Bellman and Ford's algorithm, following only what improved. It takes
//! O(moves × edges) at worst.

use super::layers::Stepper;
use super::measure::LeastCost;
use crate::engine::graph::{Found, StateGraph};
use crate::meter::Meter;

/// `u128::MAX` for a node that is further than that from the starts.
pub(super) fn least_costs(graph: &StateGraph, moves: u64, meter: &Meter) -> Found<Vec<u128>> {
    let mut stepper = Stepper::new(graph, &LeastCost, 0, meter);
    let mut costs = vec![u128::MAX; graph.states.len()];
    costs[..graph.starts].fill(0);
    let mut improved = stepper.first_layer();
    for _ in 0..moves {
        improved = stepper.forward(&improved)?;
        improved.retain(|(node, cost)| *cost < costs[*node as usize]);
        if improved.is_empty() {
            break;
        }
        for (node, cost) in &improved {
            costs[*node as usize] = *cost;
        }
    }
    Ok(costs)
}
