//! The state graph with its edges stored, as a petgraph graph.

use petgraph::graph::{DiGraph, Edge, NodeIndex};

use super::{Batch, Numbering, PIECE, Space, Stop, for_each_expansion};
use crate::diagnostic::{Code, Problem, Result};
use crate::meter::Meter;

/// An edge's weight is its move's cost.
pub(crate) type Edges = DiGraph<(), i64>;

/// Node `n` is state `n` of `states`. The start states come first.
pub(crate) struct StateGraph {
    pub graph: Edges,
    pub states: Numbering,
    pub starts: usize,
    /// The states whose moves have an error, and which so have no edges.
    pub faults: Vec<(u32, Problem)>,
    /// For each expanded node, where its edges end.
    edge_ends: Vec<u32>,
}

impl StateGraph {
    /// A graph with no edges yet.
    pub fn new(states: Numbering, starts: usize) -> Self {
        Self { graph: Edges::default(), states, starts, faults: Vec::new(), edge_ends: Vec::new() }
    }

    /// Every state within `depth` moves of a start, numbered breadth-first, and the edges of all that are nearer than
    /// that. It goes on past an error only if `forgiving`.
    pub fn explore(space: &dyn Space, depth: Option<u64>, forgiving: bool, meter: &Meter) -> Result<Self, Stop> {
        let shape = space.shape();
        let mut graph = Self::new(Numbering::new(shape), space.starts().len() / shape.words);
        graph.states.reserve(graph.starts, meter)?;
        space.starts().chunks(shape.words).for_each(|start| _ = graph.states.insert(start));
        let (mut level, mut batch) = (0, Batch::default());
        while graph.edge_ends.len() < graph.states.len() && depth != Some(level) {
            graph.expand_to(space, graph.states.len(), &mut batch, meter, |states, _, target, _| {
                Some(states.insert(target).0)
            })?;
            if let Some(fault) = graph.faults.iter().position(|fault| !forgiving || fault.1.code.is_exhaustion()) {
                return Err(graph.fault(fault));
            }
            level += 1;
        }
        graph.add_nodes();
        Ok(graph)
    }

    /// Adds edges to the nodes before `end` that have none yet. Given a node and the target and cost of one of its
    /// moves, `link` says where that edge leads, or leaves it out.
    pub fn expand_to(
        &mut self,
        space: &dyn Space,
        end: usize,
        batch: &mut Batch,
        meter: &Meter,
        mut link: impl FnMut(&mut Numbering, usize, &[u64], i64) -> Option<u32>,
    ) -> Result<()> {
        let words = space.shape().words;
        while self.edge_ends.len() < end {
            let first = self.edge_ends.len();
            let sources = self.states.states()[first * words..end.min(first + PIECE) * words].to_vec();
            self.add_nodes();
            for_each_expansion(space, &sources, batch, |offset, expansion| {
                let node = first + offset;
                match expansion {
                    Err(problem) if problem.code.is_limit() => return Err(problem),
                    Err(problem) => self.faults.push((node as u32, problem)),
                    Ok((batch, position)) => {
                        if position == 0 {
                            self.reserve(batch.targets.len() / words, meter)?;
                            self.states.prefetch(&batch.targets);
                        }
                        for (target, cost) in batch.moves(position, words) {
                            let Some(number) = link(&mut self.states, node, target, cost) else { continue };
                            if number as usize == self.graph.node_count() {
                                self.graph.add_node(());
                            }
                            self.graph.add_edge(NodeIndex::new(node), number.into(), cost);
                        }
                    }
                }
                self.edge_ends.push(self.graph.edge_count() as u32);
                Ok(())
            })?;
            meter.check_states(self.states.len() as u64)?;
            if first / PIECE != self.edge_ends.len() / PIECE {
                meter
                    .poll(Some(self.states.len() as u64))
                    .map_err(|problem| problem.after_storing(self.states.len() as u64))?;
            }
        }
        Ok(())
    }

    fn reserve(&mut self, edges: usize, meter: &Meter) -> Result<()> {
        let count = self.graph.edge_count();
        if count + edges >= u32::MAX as usize / 2 {
            return Err(Problem::new(Code::StateLimit, "the search reached the most edges that can be numbered"));
        }
        let room = if count + edges > self.graph.capacity().1 {
            meter.reserve(count * size_of::<Edge<i64>>())
        } else {
            Ok(())
        };
        room.and_then(|()| self.states.reserve(edges, meter))
            .map_err(|problem| problem.after_storing(self.states.len() as u64))
    }

    /// Gives every numbered state its node.
    pub fn add_nodes(&mut self) {
        (self.graph.node_count()..self.states.len()).for_each(|_| _ = self.graph.add_node(()));
    }

    /// How many nodes have been given their edges.
    pub fn expanded(&self) -> usize {
        self.edge_ends.len()
    }

    /// A node's edges, in the order of its moves.
    #[inline]
    pub fn edges(&self, node: u32) -> &[Edge<i64>] {
        let end = |node: usize| self.edge_ends.get(node).map_or(self.graph.edge_count(), |end| *end as usize);
        &self.graph.raw_edges()[(node as usize).checked_sub(1).map_or(0, end)..end(node as usize)]
    }

    /// The error at a position of `faults`.
    pub fn fault(&self, position: usize) -> Stop {
        let (node, problem) = &self.faults[position];
        Stop::Fault(self.states.state(*node as usize).to_vec(), problem.clone())
    }
}
