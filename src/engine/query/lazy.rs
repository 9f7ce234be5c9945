//! A petgraph graph that grows as petgraph's `dijkstra` walks it. With a bound, a node is a state and a number of moves.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use petgraph::algo::dijkstra;
use petgraph::visit::{Data, EdgeRef, GraphBase, IntoEdgeReferences, IntoEdges, IntoNeighbors, Visitable};

use super::{Bound, Context, Found, Question};
use crate::diagnostic::{Problem, Result};
use crate::engine::graph::{Batch, Edges, Numbering, Stop};

/// What the walk met. The starts are the first nodes.
pub(super) struct Grown {
    pub graph: Edges,
    pub starts: usize,
    pub ends: Vec<u32>,
    /// For each node, its least cost.
    pub costs: Vec<u128>,
    states: Numbering,
    /// For each node, the number of its state, and the moves made.
    nodes: IndexSet<(u32, u64)>,
    /// By the number of a state, so that it is expanded only once.
    moves: HashMap<u32, Vec<(u32, i64)>>,
    faults: Vec<(u32, Problem)>,
    limit: Option<Problem>,
}

impl Grown {
    /// If `stop_at_end`, only as far as the cost of the best route, and an error at that cost is forgiven.
    pub fn new(context: Context<'_>, question: Question<'_>, stop_at_end: bool) -> Found<Self> {
        let shape = context.space.shape();
        let (graph, states, starts) =
            (Edges::default(), Numbering::new(shape), context.space.starts().len() / shape.words);
        let (nodes, moves) = (IndexSet::new(), HashMap::new());
        let mut grown = Self {
            graph,
            starts,
            ends: Vec::new(),
            costs: Vec::new(),
            states,
            nodes,
            moves,
            faults: Vec::new(),
            limit: None,
        };
        for start in context.space.starts().chunks(shape.words) {
            let number = grown.states.insert(start).0;
            grown.node(number, 0);
        }
        let lazy = Lazy { context, question, grown: RefCell::new(grown) };
        // Costs are doubled, and the edge to the sink has 1, so that it is reached after every state of the same cost.
        let scores = dijkstra(&lazy, Node::Source, stop_at_end.then_some(Node::Sink), |edge| edge.weight);
        let mut grown = lazy.grown.into_inner();
        context.record(grown.nodes.len(), grown.moves.len());
        if let Some(limit) = grown.limit.take() {
            return Err(limit.after_storing(grown.nodes.len() as u64).into());
        }
        grown.costs = (0..grown.nodes.len() as u32).map(|node| scores[&Node::At(node)] / 2).collect();
        let excused = |node: u32| stop_at_end && grown.best().is_some_and(|best| best <= grown.costs[node as usize]);
        match grown.faults.first().filter(|fault| !excused(fault.0)) {
            Some((node, problem)) => Err(Stop::Fault(grown.state(*node).to_vec(), problem.clone())),
            None => Ok(grown),
        }
    }

    pub fn state(&self, node: u32) -> &[u64] {
        self.states.state(self.nodes[node as usize].0 as usize)
    }

    /// The least cost of a route. Ends are met cheapest first.
    pub fn best(&self) -> Option<u128> {
        self.ends.first().map(|end| self.costs[*end as usize])
    }

    fn node(&mut self, state: u32, moves: u64) -> u32 {
        let (node, is_new) = self.nodes.insert_full((state, moves));
        if is_new {
            self.graph.add_node(());
        }
        node as u32
    }

    fn is_end(&self, node: u32, question: Question<'_>) -> Result<bool> {
        let mut hits = Vec::new();
        if !matches!(question.bound, Bound::Exactly(moves) if moves != self.nodes[node as usize].1) {
            question.target.select(self.state(node), &mut hits).map_err(|fault| fault.1)?;
        }
        Ok(!hits.is_empty())
    }

    fn expand(&mut self, node: u32, context: Context<'_>, question: Question<'_>) -> Result<Vec<(u32, i64)>> {
        context.meter.check_states(self.nodes.len() as u64)?;
        context.meter.poll(Some(self.nodes.len() as u64))?;
        let (state, made) = self.nodes[node as usize];
        if question.bound.most() == Some(made) {
            return Ok(Vec::new());
        }
        if !self.moves.contains_key(&state) {
            let mut batch = Batch::default();
            context.space.expand(self.state(node), &mut batch)?;
            let moves =
                batch.moves(0, context.space.shape().words).map(|(target, cost)| (self.states.insert(target).0, cost));
            self.moves.insert(state, moves.collect());
        }
        let made = if question.bound == Bound::None { 0 } else { made + 1 };
        let edges: Vec<(u32, i64)> =
            self.moves[&state].clone().into_iter().map(|(next, cost)| (self.node(next, made), cost)).collect();
        self.graph.extend_with_edges(edges.iter().map(|(next, cost)| (node, *next, *cost)));
        Ok(edges)
    }

    /// Records an error, which must never look like "no route".
    fn recorded<T: Default>(&mut self, node: u32, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|problem| {
            if problem.code.is_limit() {
                self.limit = Some(problem)
            } else {
                self.faults.push((node, problem))
            }
            T::default()
        })
    }
}

struct Lazy<'a> {
    context: Context<'a>,
    question: Question<'a>,
    grown: RefCell<Grown>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Source,
    At(u32),
    Sink,
}

#[derive(Clone, Copy)]
struct Link {
    ends: (Node, Node),
    weight: u128,
}

impl IntoEdges for &Lazy<'_> {
    type Edges = std::vec::IntoIter<Link>;

    fn edges(self, from: Node) -> Self::Edges {
        let grown = &mut *self.grown.borrow_mut();
        let link = |to: Node, weight: u128| Link { ends: (from, to), weight };
        let hopeless = grown.limit.is_some() || grown.faults.last().is_some_and(|fault| fault.1.code.is_exhaustion());
        let links = match from {
            Node::Source => (0..grown.starts as u32).map(|start| link(Node::At(start), 0)).collect(),
            Node::At(node) if !hopeless => {
                let (is_end, edges) =
                    (grown.is_end(node, self.question), grown.expand(node, self.context, self.question));
                let (is_end, edges) = (grown.recorded(node, is_end), grown.recorded(node, edges));
                grown.ends.extend(is_end.then_some(node));
                edges
                    .into_iter()
                    .map(|(next, cost)| link(Node::At(next), 2 * cost as u128))
                    .chain(is_end.then(|| link(Node::Sink, 1)))
                    .collect()
            }
            _ => Vec::new(),
        };
        links.into_iter()
    }
}

impl IntoNeighbors for &Lazy<'_> {
    type Neighbors = std::vec::IntoIter<Node>;

    fn neighbors(self, from: Node) -> Self::Neighbors {
        self.edges(from).map(|link| link.target()).collect::<Vec<Node>>().into_iter()
    }
}

/// `IntoEdges` demands this, and `dijkstra` does not use it. The edges are not known in advance.
impl IntoEdgeReferences for &Lazy<'_> {
    type EdgeRef = Link;
    type EdgeReferences = std::iter::Empty<Link>;

    fn edge_references(self) -> Self::EdgeReferences {
        std::iter::empty()
    }
}

impl GraphBase for Lazy<'_> {
    type NodeId = Node;
    type EdgeId = (Node, Node);
}

impl Data for Lazy<'_> {
    type NodeWeight = ();
    type EdgeWeight = u128;
}

impl Visitable for Lazy<'_> {
    type Map = HashSet<Node>;

    fn visit_map(&self) -> Self::Map {
        HashSet::new()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
    }
}

impl EdgeRef for Link {
    type NodeId = Node;
    type EdgeId = (Node, Node);
    type Weight = u128;

    fn source(&self) -> Node {
        self.ends.0
    }

    fn target(&self) -> Node {
        self.ends.1
    }

    fn weight(&self) -> &u128 {
        &self.weight
    }

    fn id(&self) -> (Node, Node) {
        self.ends
    }
}
