//! The whole state graph, for petgraph's algorithms.

use std::collections::HashSet;
use std::sync::Arc;

use petgraph::graph::{DiGraph, Edge, Node, NodeIndex};

use super::{Move, State};
use crate::diagnostic::Result;
use crate::engine::graph::{self, Stop, Target};
use crate::engine::puzzle::Probe;
use crate::engine::run::{Case, Condition};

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
        let meter = &case.instance.meter;
        let found =
            graph::StateGraph::explore(&case.space()?, None, false, meter).map_err(|stop| case.explain(stop))?;
        let (nodes, edges) = (found.graph.node_count(), found.graph.edge_count());
        meter.reserve(nodes * size_of::<Node<State>>() + edges * size_of::<Edge<Move>>())?;
        let mut graph = DiGraph::with_capacity(nodes, edges);
        (0..nodes).for_each(|node| _ = graph.add_node(State::new(case, found.states.state(node))));
        let mut labels: HashSet<Arc<str>> = HashSet::new();
        for node in graph.node_indices() {
            meter.poll(None)?;
            let moves = graph[node].moves(|label| {
                labels.get(label).cloned().unwrap_or_else(|| {
                    let new = Arc::<str>::from(label);
                    labels.insert(new.clone());
                    new
                })
            })?;
            for (edge, taken) in found.edges(node.index() as u32).iter().zip(moves) {
                graph.add_edge(node, edge.target(), taken);
            }
        }
        Ok(Self { graph, starts: (0..found.starts).map(NodeIndex::new).collect(), goals: goals(case, &found)? })
    }
}

fn goals(case: &Case, found: &graph::StateGraph) -> Result<Vec<NodeIndex>> {
    let Some(expr) = &case.instance.program.goal else { return Ok(Vec::new()) };
    let mut hits = Vec::new();
    Condition::new(case, Probe { puzzle: case.puzzle()?, expr, locals: &[], queries: Some(case) })?
        .select(found.states.states(), &mut hits)
        .map_err(|(node, problem)| case.explain(Stop::Fault(found.states.state(node).to_vec(), problem)))?;
    Ok(hits.into_iter().map(NodeIndex::from).collect())
}
