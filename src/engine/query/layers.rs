//! Works through a stored graph one move at a time: layer `n` measures the routes of exactly `n` moves to each node.
//! A layer costs O(its edges), and layers that repeat are not worked out again.

use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;

use super::measure::Measure;
use crate::diagnostic::{Code, Problem};
use crate::engine::graph::{Found, StateGraph};
use crate::limits;
use crate::meter::Meter;

/// Ascending by node.
pub(super) type Layer<T> = Vec<(u32, T)>;

pub(super) struct Stepper<'a, M: Measure> {
    graph: &'a StateGraph,
    measure: &'a M,
    meter: &'a Meter,
    /// If given, the only nodes that are entered.
    pub useful: Option<Vec<bool>>,
    /// All `None` between steps.
    scratch: Vec<Option<M::Of>>,
    touched: Vec<u32>,
    steps: u64,
    work: u64,
    most_work: u64,
}

/// How long a bound that is too large to work through may look for layers that end or repeat.
const HOPEFUL_WORK: u64 = 50_000_000;

impl<'a, M: Measure> Stepper<'a, M> {
    pub fn new(graph: &'a StateGraph, measure: &'a M, layers: u64, meter: &'a Meter) -> Self {
        let most_work =
            if layers > limits::LAYERS { HOPEFUL_WORK + 64 * graph.graph.edge_count() as u64 } else { u64::MAX };
        Self {
            graph,
            measure,
            meter,
            useful: None,
            scratch: vec![None; graph.states.len()],
            touched: Vec::new(),
            steps: 0,
            work: 0,
            most_work,
        }
    }

    pub fn first_layer(&self) -> Layer<M::Of> {
        self.layer_of(0..self.graph.starts as u32)
    }

    pub fn layer_of(&self, nodes: impl IntoIterator<Item = u32>) -> Layer<M::Of> {
        nodes.into_iter().map(|node| (node, self.measure.start())).collect()
    }

    pub fn forward(&mut self, layer: &Layer<M::Of>) -> Found<Layer<M::Of>> {
        let graph = self.graph;
        self.step(layer, |node| graph.moves(node).map(|(target, cost)| (target as usize, cost)))
    }

    pub fn backward(&mut self, layer: &Layer<M::Of>) -> Found<Layer<M::Of>> {
        let graph = &self.graph.graph;
        self.step(layer, |node| {
            graph.edges_directed(node.into(), Incoming).map(|edge| (edge.source().index(), *edge.weight()))
        })
    }

    fn step<I: Iterator<Item = (usize, i64)>>(
        &mut self,
        layer: &Layer<M::Of>,
        edges: impl Fn(u32) -> I,
    ) -> Found<Layer<M::Of>> {
        self.steps += 1;
        // By now routes are going round cycles, and their counts may grow without end.
        let is_cycling = self.steps > self.scratch.len() as u64;
        let words = if is_cycling {
            layer.iter().map(|(_, measured)| self.measure.words(measured)).sum()
        } else {
            layer.len() as u64
        };
        self.count_work(words + 8)?;
        let dense = layer.len() >= self.scratch.len() / 16;
        for (node, before) in layer {
            for (next, cost) in edges(*node) {
                if !dense && self.scratch[next].is_none() {
                    self.touched.push(next as u32);
                }
                self.measure.extend(&mut self.scratch[next], before, cost);
            }
        }
        self.touched.sort_unstable();
        let every_node = 0..if dense { self.scratch.len() as u32 } else { 0 };
        let mut next = Vec::with_capacity(layer.len() + 4);
        for node in self.touched.drain(..).chain(every_node) {
            if let Some(measured) = self.scratch[node as usize].take() {
                next.push((node, measured));
            }
        }
        if let Some(useful) = &self.useful {
            next.retain(|(node, _)| useful[*node as usize]);
        }
        Ok(next)
    }

    fn count_work(&mut self, work: u64) -> Found<()> {
        let before = self.work;
        self.work += work;
        if self.work > self.most_work {
            return Err(over_layer_limit().into());
        }
        if before >> 12 == self.work >> 12 { Ok(()) } else { Ok(self.meter.poll(Some(self.scratch.len() as u64))?) }
    }

    /// The layer `moves` after `first`. Brent's method finds a repeat without keeping the layers.
    pub fn skip(&mut self, first: Layer<M::Of>, mut moves: u64) -> Found<Layer<M::Of>> {
        let mut landmark = first.clone();
        let mut layer = first;
        let mut since_landmark = 0;
        let mut stretch = 1;
        while moves > 0 {
            layer = self.forward(&layer)?;
            moves -= 1;
            since_landmark += 1;
            if layer == landmark {
                moves %= since_landmark;
            } else if since_landmark == stretch {
                landmark = layer.clone();
                since_landmark = 0;
                stretch *= 2;
            }
        }
        Ok(layer)
    }
}

pub(super) fn over_layer_limit() -> Problem {
    Problem::new(Code::TooLarge, format!("this bound is over the layer limit of {} moves", limits::LAYERS))
        .help("a larger bound works only where the routes come to an end, or the answer repeats")
}
