//! The whole state graph, for petgraph's algorithms.

use std::collections::HashSet;
use std::sync::Arc;

use petgraph::graph::{DiGraph, Edge, Node, NodeIndex};

use super::{Move, State};
use crate::diagnostic::Result;
use crate::engine::Case;

/// Every state of a puzzle that can be reached, and every move between them.
///
/// ```
/// use mazelang::petgraph::algo::dijkstra;
/// use mazelang::{Options, Spec};
///
/// let spec = Spec::from_text("
///     board 3 by 3
///     piece horse at top_left
///     move jump(d in knight) { step(horse, d) }
///     goal horse == bottom_right
/// ")?;
/// let states = spec.puzzle("", &Options::new())?.graph()?;
/// assert_eq!((states.graph.node_count(), states.graph.edge_count()), (8, 16));
/// let costs = dijkstra(&states.graph, states.starts[0], None, |edge| edge.weight().cost());
/// assert_eq!(costs[&states.goals[0]], 4);
/// # Ok::<(), mazelang::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateGraph {
    /// Nodes are numbered breadth-first, and each node's edges in the order of its moves.
    pub graph: DiGraph<State, Move>,
    /// The start states, in order.
    pub starts: Vec<NodeIndex>,
    /// The states that meet the goal, ascending. Empty if the spec has no goal.
    pub goals: Vec<NodeIndex>,
}

impl StateGraph {
    pub(super) fn explore(case: &Arc<Case>) -> Result<Self> {
        let model = case.model()?;
        let explored = model.explore(None, model.meter())?;
        let (nodes, edges) = (explored.nodes().len(), explored.edge_count());
        model.meter().reserve(nodes * size_of::<Node<State>>() + edges * size_of::<Edge<Move>>())?;
        let mut graph = DiGraph::with_capacity(nodes, edges);
        for node in explored.nodes() {
            graph.add_node(State::new(case, explored.state(node)));
        }
        let mut labels = HashSet::new();
        for node in explored.nodes() {
            model.meter().poll(None)?;
            for ((target, cost), successor) in explored.moves(node).zip(model.successors(&explored.state(node))?) {
                graph.add_edge(node.into(), target.into(), Move::new(shared(&mut labels, &successor.label), cost));
            }
        }
        let starts = explored.starts().map(NodeIndex::from).collect();
        Ok(Self { graph, starts, goals: explored.goals.iter().copied().map(NodeIndex::from).collect() })
    }
}

/// A graph has many edges and few labels.
fn shared(labels: &mut HashSet<Arc<str>>, label: &str) -> Arc<str> {
    if let Some(known) = labels.get(label) {
        return known.clone();
    }
    let new = Arc::<str>::from(label);
    labels.insert(new.clone());
    new
}
