//! The state graph with its edges stored, as a petgraph graph.

use petgraph::graph::{DiGraph, Edge, NodeIndex};

use super::{BATCH_STATES, Expansion, Found, Numbering, OnError, SearchError, Space};
use crate::diagnostic::{Code, Problem, Result};
use crate::meter::Meter;

/// An edge's weight is its move's cost.
pub(crate) type Edges = DiGraph<(), i64>;

/// Node `n` is state `n` of `states`. The start states come first.
pub(crate) struct StateGraph {
    pub graph: Edges,
    pub states: Numbering,
    pub starts: usize,
    /// The nodes that have an error. If it is in their moves, they have no edges.
    pub errors: Vec<(u32, Problem)>,
    /// For each expanded node, where its edges end.
    edge_ends: Vec<u32>,
}

impl StateGraph {
    /// A graph with no edges yet.
    pub fn new(states: Numbering, starts: usize) -> Self {
        Self { graph: Edges::default(), states, starts, errors: Vec::new(), edge_ends: Vec::new() }
    }

    pub fn of_starts(space: &dyn Space, meter: &Meter) -> Result<Self> {
        Ok(Self::new(Numbering::of(space.shape(), space.starts(), meter)?, space.shape().count(space.starts())))
    }

    /// Adds every state within `depth` moves of a start, numbered breadth-first, and the edges of all that are nearer
    /// than that.
    pub fn explore(&mut self, space: &dyn Space, depth: Option<u64>, on_error: OnError, meter: &Meter) -> Found<()> {
        let mut expansion = Expansion::default();
        let mut level = 0;
        while self.expanded() < self.states.len() && depth != Some(level) {
            let link_all = |states: &mut Numbering, _, target: &[u64], _| Some(states.insert(target).0);
            self.expand_to(space, self.states.len(), &mut expansion, meter, link_all)?;
            self.check_errors(on_error)?;
            level += 1;
        }
        self.add_nodes();
        Ok(())
    }

    /// Adds edges to the nodes before `end` that have none yet. Given a node and the target and cost of one of its
    /// moves, `link` says where that edge leads, or leaves it out.
    pub fn expand_to(
        &mut self,
        space: &dyn Space,
        end: usize,
        expansion: &mut Expansion,
        meter: &Meter,
        mut link: impl FnMut(&mut Numbering, usize, &[u64], i64) -> Option<u32>,
    ) -> Result<()> {
        let words = space.shape().words;
        while self.expanded() < end {
            let first = self.expanded();
            self.add_nodes();
            let sources = &self.states.states()[first * words..end.min(first + BATCH_STATES) * words];
            expansion.fill(space, sources, OnError::GoOn);
            self.reserve(expansion.batch.targets.len() / words, meter)?;
            self.states.prefetch(&expansion.batch.targets);
            for position in 0..expansion.len() {
                let node = first + position;
                for (target, cost) in expansion.batch.moves(position, words) {
                    if let Some(target) = link(&mut self.states, node, target, cost) {
                        self.add_edge(node, target, cost);
                    }
                }
                self.edge_ends.push(self.graph.edge_count() as u32);
            }
            for (position, problem) in expansion.errors.drain(..) {
                if problem.code.is_limit() {
                    return Err(problem.after_storing(self.states.len() as u64));
                }
                self.errors.push(((first + position) as u32, problem));
            }
            // An error that stopped the expansion leaves its node without edges.
            if self.errors.last().is_some_and(|(node, _)| *node as usize == self.expanded()) {
                self.edge_ends.push(self.graph.edge_count() as u32);
            }
            let stored = self.states.len() as u64;
            meter.check_states(stored).map_err(|limit| limit.after_storing(stored))?;
            if first / BATCH_STATES != self.expanded() / BATCH_STATES {
                meter.poll(Some(stored)).map_err(|problem| problem.after_storing(stored))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn add_edge(&mut self, source: usize, target: u32, cost: i64) {
        if target as usize == self.graph.node_count() {
            self.graph.add_node(());
        }
        self.graph.add_edge(NodeIndex::new(source), target.into(), cost);
    }

    /// Makes room for more edges, and as many states.
    fn reserve(&mut self, edges: usize, meter: &Meter) -> Result<()> {
        let count = self.graph.edge_count();
        if count + edges >= u32::MAX as usize / 2 {
            return Err(Problem::new(Code::StateLimit, "the search reached the most edges that can be numbered"));
        }
        let growth = if count + edges > self.graph.capacity().1 { count * size_of::<Edge<i64>>() } else { 0 };
        let room = meter.reserve(growth).and_then(|()| self.states.reserve(edges, meter));
        room.map_err(|problem| problem.after_storing(self.states.len() as u64))
    }

    /// Gives every numbered state its node.
    pub fn add_nodes(&mut self) {
        while self.graph.node_count() < self.states.len() {
            self.graph.add_node(());
        }
    }

    /// How many nodes have been given their edges.
    pub fn expanded(&self) -> usize {
        self.edge_ends.len()
    }

    /// The target and cost of each of a node's edges, in the order of its moves.
    #[inline]
    pub fn moves(&self, node: u32) -> impl ExactSizeIterator<Item = (u32, i64)> + use<'_> {
        let end = |node: usize| self.edge_ends.get(node).map_or(self.graph.edge_count(), |end| *end as usize);
        let edges = &self.graph.raw_edges()[(node as usize).checked_sub(1).map_or(0, end)..end(node as usize)];
        edges.iter().map(|edge| (edge.target().index() as u32, edge.weight))
    }

    /// Fails with the first of `errors` that is not to be gone past.
    pub fn check_errors(&self, on_error: OnError) -> Found<()> {
        let stops = |(_, problem): &(u32, Problem)| on_error == OnError::Stop || problem.code.is_exhaustion();
        match self.errors.iter().position(stops) {
            Some(position) => Err(self.error(position)),
            None => Ok(()),
        }
    }

    /// The error at a position of `errors`.
    pub fn error(&self, position: usize) -> SearchError {
        let (node, problem) = &self.errors[position];
        SearchError::InState(self.states.state(*node as usize).to_vec(), problem.clone())
    }
}
