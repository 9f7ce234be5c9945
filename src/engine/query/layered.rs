//! Queries with a bound on moves, answered on layers of states rather than on pairs of a state and a step.

use std::hash::Hash;

use indexmap::IndexSet;

use super::bellman_ford::least_costs;
use super::first_route::{Guide, first_route};
use super::layers::{Layer, Stepper};
use super::measure::{Any, Greatest, LeastCost, LeastRank, Measure};
use super::rank::{Rank, total_cost};
use super::toposort::{leading_to, membership};
use super::{Bound, Path, Resources, Scope};
use crate::diagnostic::{Code, Problem};
use crate::engine::graph::{Found, OnError, Selection, StateGraph};
use crate::limits;
use crate::meter::Meter;

/// The states within the bound, and their edges.
pub(super) struct Layered<'a> {
    pub graph: StateGraph,
    /// The nodes at which a route ends, ascending.
    pub ends: Vec<u32>,
    moves: u64,
    exact: bool,
    uniform: bool,
    meter: &'a Meter,
}

impl<'a> Layered<'a> {
    /// Errors that are gone past are kept for `least_cost` to judge.
    pub fn new(scope: Scope<'_>, resources: Resources<'a>, on_error: OnError) -> Found<Self> {
        let Resources { meter, work, .. } = resources;
        let exact = matches!(scope.bound, Bound::Exactly(_));
        let moves = scope.bound.most().expect("only a bound is searched by layers");
        let mut graph = StateGraph::explore(scope.space, Some(moves), on_error, meter)?;
        work.add(graph.states.len(), graph.expanded());

        let candidates: Vec<u32> = if exact {
            let mut stepper = Stepper::new(&graph, &Any, moves, meter);
            stepper.skip(stepper.first_layer(), moves)?.into_iter().map(|(node, ())| node).collect()
        } else {
            (0..graph.states.len() as u32).collect()
        };
        let states: Vec<u64> = candidates.iter().flat_map(|node| graph.states.state(*node as usize)).copied().collect();
        let Selection { hits, errors } = Selection::of(scope.target, &states, scope.shape().words);
        graph.errors.extend(errors.into_iter().map(|(position, problem)| (candidates[position], problem)));
        graph.check_errors(on_error)?;
        let ends = hits.into_iter().map(|hit| candidates[hit as usize]).collect();
        Ok(Self { graph, ends, moves, exact, uniform: scope.shape().uniform, meter })
    }

    /// Over all the routes that the bound allows.
    pub fn measure<M: Measure>(&self, measure: &M) -> Found<Option<M::Of>> {
        let mut stepper = Stepper::new(&self.graph, measure, self.moves, self.meter);
        stepper.useful = Some(leading_to(&self.graph.graph, &self.ends));
        let is_end = membership(self.graph.states.len(), &self.ends);
        let mut total = None;
        let mut add_ends = |layer: &Layer<M::Of>| {
            for (_, measured) in layer.iter().filter(|(node, _)| is_end[*node as usize]) {
                measure.merge(&mut total, measured);
            }
        };
        let mut layer = stepper.first_layer();
        if self.exact {
            layer = stepper.skip(layer, self.moves)?;
        } else {
            for _ in 0..self.moves {
                add_ends(&layer);
                layer = stepper.forward(&layer)?;
                if layer.is_empty() {
                    break;
                }
            }
        }
        add_ends(&layer);
        Ok(total)
    }

    /// An error stands unless the answer is no more than the cost of reaching it.
    pub fn least_cost(&self) -> Found<Option<u128>> {
        let least = match (self.exact, self.uniform) {
            (true, true) => (!self.ends.is_empty()).then_some(self.moves.into()),
            (true, false) => self.measure(&LeastCost)?,
            (false, _) => {
                let costs = least_costs(&self.graph, self.moves, self.meter)?;
                self.ends.iter().map(|end| costs[*end as usize]).min()
            }
        };
        if !self.graph.errors.is_empty() {
            let costs = least_costs(&self.graph, self.moves, self.meter)?;
            let cheapest = self.graph.errors.iter().map(|(node, _)| costs[*node as usize]).zip(0..).min();
            if let Some((_, position)) = cheapest.filter(|(cost, _)| least.is_none_or(|least| *cost < least)) {
                return Err(self.graph.error(position));
            }
        }
        Ok(least)
    }

    pub fn greatest_cost(&self) -> Found<Option<u128>> {
        if self.exact && self.uniform { self.least_cost() } else { self.measure(&Greatest) }
    }

    pub fn route(&self) -> Found<Option<Path>> {
        let Some(cost) = self.least_cost()? else { return Ok(None) };
        total_cost(cost)?;
        if self.exact && self.moves > limits::COLLECTION as u64 {
            let message = format!("this route is over the collection size limit of {} moves", limits::COLLECTION);
            return Err(Problem::new(Code::TooLarge, message).into());
        }
        if self.exact && self.uniform {
            // The rank follows from the moves left, and without it the layers soon repeat.
            first_route(&mut self.backward(&Any, |(), left| Rank::of_cost(left))?)
        } else {
            first_route(&mut self.backward(&LeastRank, |rank, _| *rank)?)
        }
    }

    /// Measures the way to an end for each number of moves left.
    fn backward<M: Measure<Of: Eq + Hash>>(
        &self,
        measure: &M,
        rank: fn(&M::Of, u64) -> Rank,
    ) -> Found<Countdown<'_, M::Of>> {
        let mut stepper = Stepper::new(&self.graph, measure, 0, self.meter);
        let mut layers = IndexSet::default();
        let mut layer = stepper.layer_of(self.ends.iter().copied());
        loop {
            let (position, is_new) = layers.insert_full(layer);
            if !is_new || position as u64 == self.moves {
                return Ok(Countdown { graph: &self.graph, moves: self.moves, layers, repeats_from: position, rank });
            }
            layer = stepper.backward(&layers[position])?;
            if !self.exact {
                // Stopping is better than any move.
                layer.splice(0..0, stepper.layer_of(self.ends.iter().copied()));
                layer.sort_by_key(|(node, _)| *node);
                layer.dedup_by_key(|(node, _)| *node);
            }
        }
    }
}

/// A guide whose nodes are a state and the moves left.
struct Countdown<'a, T> {
    graph: &'a StateGraph,
    moves: u64,
    /// The distinct ones, from no moves left.
    layers: IndexSet<Layer<T>, foldhash::fast::FixedState>,
    /// The layer that comes again after the last.
    repeats_from: usize,
    rank: fn(&T, u64) -> Rank,
}

impl<T> Guide for Countdown<'_, T> {
    type Node = (u32, u64);

    fn starts(&self) -> impl Iterator<Item = Option<Self::Node>> {
        (0..self.graph.starts as u32).map(|start| Some((start, self.moves)))
    }

    fn moves(&mut self, (node, left): Self::Node) -> Found<Vec<(Option<Self::Node>, i64)>> {
        Ok(self.graph.moves(node).map(|(target, cost)| (Some((target, left - 1)), cost)).collect())
    }

    fn rank_to_go(&self, (node, left): Self::Node) -> Option<Rank> {
        let period = (self.layers.len() - self.repeats_from) as u64;
        let layer = match left.checked_sub(self.repeats_from as u64) {
            Some(beyond) => &self.layers[self.repeats_from + (beyond % period) as usize],
            None => &self.layers[left as usize],
        };
        let position = layer.binary_search_by_key(&node, |(node, _)| *node).ok()?;
        Some((self.rank)(&layer[position].1, left))
    }
}
