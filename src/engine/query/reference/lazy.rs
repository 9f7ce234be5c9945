//! A petgraph graph that grows as petgraph's `dijkstra` walks it. With a bound, a node is a state and a number of moves.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Add;

use indexmap::IndexSet;
use petgraph::algo::dijkstra;
use petgraph::visit::{Data, EdgeRef, GraphBase, IntoEdgeReferences, IntoEdges, IntoNeighbors, Visitable};

use crate::diagnostic::{Problem, Result};
use crate::engine::graph::{Batch, Edges, Found, SearchError};
use crate::engine::query::plan::Excuse;
use crate::engine::query::{Bound, Resources, Scope};
use crate::meter::Meter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// As far as the cost of the best route.
    BestCost(Excuse),
    /// The same, where a route costs what its dearest move does.
    BestBottleneck(Excuse),
    /// All but the moves of the states that meet the target.
    Play,
    Whole,
}

/// A weight that is the greatest of a route's, with the sink's 1 on top.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Dearest(u128);

impl Add for Dearest {
    type Output = Self;

    fn add(self, edge: Self) -> Self {
        Self(self.0.max(edge.0 & !1) | (edge.0 & 1))
    }
}

/// What the walk met. The starts are the first nodes.
#[derive(Default)]
pub(super) struct Grown {
    pub graph: Edges,
    pub starts: usize,
    /// Cheapest first.
    pub ends: Vec<u32>,
    /// For each node, its least cost.
    pub costs: Vec<u128>,
    states: IndexSet<Vec<u64>>,
    /// For each node, the number of its state, and the moves made.
    nodes: IndexSet<(usize, u64)>,
    /// By the number of a state, so that it is expanded only once.
    moves: HashMap<usize, Vec<(usize, i64)>>,
    errors: Vec<NodeError>,
    limit: Option<Problem>,
}

struct NodeError {
    node: u32,
    is_in_condition: bool,
    problem: Problem,
}

impl Grown {
    pub fn new(scope: Scope<'_>, resources: Resources<'_>, extent: Extent) -> Found<Self> {
        let mut grown = Self::default();
        for start in scope.space.starts().chunks(scope.shape().words) {
            let (number, _) = grown.states.insert_full(start.to_vec());
            grown.node(number, 0);
            grown.starts += 1;
        }
        let lazy = Lazy { scope, extent, meter: resources.meter, grown: RefCell::new(grown) };
        // Costs are doubled, and the edge to the sink has 1, so that it is reached after every state of the same cost.
        let scores = match extent {
            Extent::BestCost(_) => dijkstra(&lazy, Vertex::Source, Some(Vertex::Sink), |edge| edge.weight),
            Extent::BestBottleneck(_) => {
                let scores = dijkstra(&lazy, Vertex::Source, Some(Vertex::Sink), |edge| Dearest(edge.weight));
                scores.into_iter().map(|(vertex, score)| (vertex, score.0)).collect()
            }
            Extent::Play | Extent::Whole => dijkstra(&lazy, Vertex::Source, None, |edge| edge.weight),
        };
        let mut grown = lazy.grown.into_inner();
        resources.work.add(grown.nodes.len(), grown.moves.len());
        if let Some(limit) = grown.limit.take() {
            return Err(limit.after_storing(grown.nodes.len() as u64).into());
        }
        grown.costs = (0..grown.nodes.len() as u32).map(|node| scores[&Vertex::At(node)] / 2).collect();
        let stands = |error: &&NodeError| match extent {
            Extent::BestCost(excuse) | Extent::BestBottleneck(excuse) => {
                !excuse.covers(grown.best(), grown.costs[error.node as usize], error.is_in_condition)
            }
            Extent::Play | Extent::Whole => true,
        };
        match grown.errors.iter().find(stands) {
            Some(error) => Err(SearchError::InState(grown.state(error.node).to_vec(), error.problem.clone())),
            None => Ok(grown),
        }
    }

    pub fn state(&self, node: u32) -> &[u64] {
        &self.states[self.nodes[node as usize].0]
    }

    /// The least cost of a route.
    pub fn best(&self) -> Option<u128> {
        self.ends.first().map(|end| self.costs[*end as usize])
    }

    fn node(&mut self, state: usize, moves: u64) -> u32 {
        let (node, is_new) = self.nodes.insert_full((state, moves));
        if is_new {
            self.graph.add_node(());
        }
        node as u32
    }

    fn is_end(&self, node: u32, scope: Scope<'_>) -> Result<bool> {
        let (_, made) = self.nodes[node as usize];
        if matches!(scope.bound, Bound::Exactly(moves) if moves != made) {
            return Ok(false);
        }
        let mut hits = Vec::new();
        scope.target.select(self.state(node), &mut hits).map_err(|(_, problem)| problem)?;
        Ok(!hits.is_empty())
    }

    /// Gives a node its edges, and returns their targets and costs.
    fn expand(&mut self, node: u32, scope: Scope<'_>, meter: &Meter) -> Result<Vec<(u32, i64)>> {
        meter.check_states(self.nodes.len() as u64)?;
        meter.poll(Some(self.nodes.len() as u64))?;
        let (state, made) = self.nodes[node as usize];
        if scope.bound.most() == Some(made) {
            return Ok(Vec::new());
        }
        if !self.moves.contains_key(&state) {
            let mut batch = Batch::default();
            scope.space.expand(self.state(node), &mut batch)?;
            let mut moves = Vec::new();
            for (target, cost) in batch.moves(0, scope.shape().words) {
                moves.push((self.states.insert_full(target.to_vec()).0, cost));
            }
            self.moves.insert(state, moves);
        }
        let made = if scope.bound == Bound::None { 0 } else { made + 1 };
        let mut edges = Vec::new();
        for (target, cost) in self.moves[&state].clone() {
            let next = self.node(target, made);
            self.graph.add_edge(node.into(), next.into(), cost);
            edges.push((next, cost));
        }
        Ok(edges)
    }

    /// Records an error, which must never look like "no route".
    fn recorded<T: Default>(&mut self, node: u32, is_in_condition: bool, outcome: Result<T>) -> T {
        match outcome {
            Ok(value) => return value,
            Err(problem) if problem.code.is_limit() => self.limit = Some(problem),
            Err(problem) => self.errors.push(NodeError { node, is_in_condition, problem }),
        }
        T::default()
    }

    fn has_given_up(&self) -> bool {
        self.limit.is_some() || self.errors.last().is_some_and(|error| error.problem.code.is_exhaustion())
    }
}

struct Lazy<'a> {
    scope: Scope<'a>,
    extent: Extent,
    meter: &'a Meter,
    grown: RefCell<Grown>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Vertex {
    Source,
    At(u32),
    Sink,
}

#[derive(Clone, Copy)]
struct Link {
    ends: (Vertex, Vertex),
    weight: u128,
}

impl IntoEdges for &Lazy<'_> {
    type Edges = std::vec::IntoIter<Link>;

    fn edges(self, from: Vertex) -> Self::Edges {
        let grown = &mut *self.grown.borrow_mut();
        let link = |to: Vertex, weight: u128| Link { ends: (from, to), weight };
        let links = match from {
            Vertex::Source => (0..grown.starts as u32).map(|start| link(Vertex::At(start), 0)).collect(),
            Vertex::At(node) if !grown.has_given_up() => {
                let is_end = grown.recorded(node, true, grown.is_end(node, self.scope));
                let is_over = is_end && self.extent == Extent::Play;
                let edges = if is_over { Ok(Vec::new()) } else { grown.expand(node, self.scope, self.meter) };
                let edges = grown.recorded(node, false, edges).into_iter();
                let mut links: Vec<Link> = edges.map(|(next, cost)| link(Vertex::At(next), 2 * cost as u128)).collect();
                if is_end {
                    grown.ends.push(node);
                    links.push(link(Vertex::Sink, 1));
                }
                links
            }
            Vertex::At(_) | Vertex::Sink => Vec::new(),
        };
        links.into_iter()
    }
}

impl IntoNeighbors for &Lazy<'_> {
    type Neighbors = std::vec::IntoIter<Vertex>;

    fn neighbors(self, from: Vertex) -> Self::Neighbors {
        self.edges(from).map(|link| link.target()).collect::<Vec<Vertex>>().into_iter()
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
    type NodeId = Vertex;
    type EdgeId = (Vertex, Vertex);
}

impl Data for Lazy<'_> {
    type NodeWeight = ();
    type EdgeWeight = u128;
}

impl Visitable for Lazy<'_> {
    type Map = HashSet<Vertex>;

    fn visit_map(&self) -> Self::Map {
        HashSet::new()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
    }
}

impl EdgeRef for Link {
    type NodeId = Vertex;
    type EdgeId = (Vertex, Vertex);
    type Weight = u128;

    fn source(&self) -> Vertex {
        self.ends.0
    }

    fn target(&self) -> Vertex {
        self.ends.1
    }

    fn weight(&self) -> &u128 {
        &self.weight
    }

    fn id(&self) -> (Vertex, Vertex) {
        self.ends
    }
}
