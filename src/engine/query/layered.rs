//! Queries with a bound on moves, answered on layers of states rather than on pairs of a state and a step.

use std::hash::Hash;

use indexmap::IndexSet;

use super::backward_dijkstra::RanksToGo;
use super::bellman_ford::least_costs;
use super::first_route::{Guide, Moves, first_route};
use super::layers::{Layer, Stepper, over_layer_limit};
use super::measure::{Any, Count, Counting, CountingBest, Greatest, LeastCost, LeastRank, Measure};
use super::multisets::{Junction, count_multisets};
use super::plan::Excuse;
use super::rank::{Rank, total_cost};
use super::toposort::{leading_to, membership};
use super::{Bound, Labeller, Path, Resources, Scope};
use crate::diagnostic::{Code, Problem};
use crate::engine::graph::{Found, OnError, Selection, StateGraph};
use crate::limits;
use crate::meter::Meter;

/// The states within the bound, and their edges.
pub(super) struct Layered<'a> {
    pub graph: StateGraph,
    /// The nodes at which a route ends, ascending.
    pub ends: Vec<u32>,
    /// Where those in the condition begin among the graph's errors.
    condition_errors: usize,
    moves: u64,
    exact: bool,
    uniform: bool,
    meter: &'a Meter,
}

impl<'a> Layered<'a> {
    /// Errors that are gone past are kept for `least_cost` to judge.
    pub fn new(scope: Scope<'_>, resources: Resources<'a>, on_error: OnError) -> Found<Self> {
        let meter = resources.meter;
        let exact = matches!(scope.bound, Bound::Exactly(_));
        let moves = scope.bound.most().expect("only a bound is searched by layers");
        let mut graph = resources.explore(scope.space, Some(moves), on_error)?;
        let condition_errors = graph.errors.len();

        let candidates: Vec<u32> = if exact {
            let mut stepper = Stepper::new(&graph, &Any, moves, meter);
            stepper.skip(stepper.first_layer(), moves)?.into_iter().map(|(node, ())| node).collect()
        } else {
            (0..graph.states.len() as u32).collect()
        };
        let states: Vec<u64> = candidates.iter().flat_map(|node| graph.states.state(*node as usize)).copied().collect();
        let Selection { hits, errors, .. } = Selection::with_every_error(scope.target, &states, scope.shape().words);
        graph.errors.extend(errors.into_iter().map(|(position, problem)| (candidates[position], problem)));
        graph.check_errors(on_error)?;
        let ends = hits.into_iter().map(|hit| candidates[hit as usize]).collect();
        Ok(Self { graph, ends, condition_errors, moves, exact, uniform: scope.shape().uniform, meter })
    }

    /// Over all the routes that the bound allows.
    pub fn measure<M: Measure>(&self, measure: &M) -> Found<Option<M::Of>> {
        self.measure_while(measure, |_, _| true)
    }

    /// Under `within:`, routes to a node are followed no further unless they are `promising`.
    fn measure_while<M: Measure>(&self, measure: &M, promising: impl Fn(u32, &M::Of) -> bool) -> Found<Option<M::Of>> {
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
                layer.retain(|(node, measured)| promising(*node, measured));
                if layer.is_empty() {
                    break;
                }
            }
        }
        add_ends(&layer);
        Ok(total)
    }

    pub fn reachable(&self, excuse: Excuse) -> Found<bool> {
        Ok(if self.graph.errors.is_empty() { !self.ends.is_empty() } else { self.least_cost(excuse)?.is_some() })
    }

    pub fn least_cost(&self, excuse: Excuse) -> Found<Option<u128>> {
        let least = if self.exact && self.uniform {
            self.fixed_cost()
        } else if self.exact {
            self.measure(&LeastCost)?
        } else {
            let costs = least_costs(&self.graph, self.moves, self.meter)?;
            self.ends.iter().map(|end| costs[*end as usize]).min()
        };
        if !self.graph.errors.is_empty() {
            let mut errors = self.error_costs()?;
            errors.retain(|(cost, position)| !excuse.covers(least, *cost, *position >= self.condition_errors));
            if let Some((_, position)) = errors.into_iter().min() {
                return Err(self.graph.error(position));
            }
        }
        Ok(least)
    }

    /// What every route costs, if all have as many moves and each costs 1.
    fn fixed_cost(&self) -> Option<u128> {
        (!self.ends.is_empty()).then_some(self.moves.into())
    }

    /// The least cost at which a route meets each error, with its position.
    fn error_costs(&self) -> Found<Vec<(u128, usize)>> {
        let before_last_move = least_costs(&self.graph, self.moves.saturating_sub(1), self.meter)?;
        let at_end = if self.condition_errors == self.graph.errors.len() {
            Vec::new()
        } else if self.exact && self.uniform {
            vec![self.moves.into(); self.graph.states.len()]
        } else if self.exact {
            let mut stepper = Stepper::new(&self.graph, &LeastCost, self.moves, self.meter);
            let mut costs = vec![u128::MAX; self.graph.states.len()];
            for (node, cost) in stepper.skip(stepper.first_layer(), self.moves)? {
                costs[node as usize] = cost;
            }
            costs
        } else {
            least_costs(&self.graph, self.moves, self.meter)?
        };
        let costs = |position: usize| if position < self.condition_errors { &before_last_move } else { &at_end };
        let errors = self.graph.errors.iter().enumerate();
        Ok(errors.map(|(position, (node, _))| (costs(position)[*node as usize], position)).collect())
    }

    pub fn greatest_cost(&self) -> Found<Option<u128>> {
        if self.exact && self.uniform { Ok(self.fixed_cost()) } else { self.measure(&Greatest) }
    }

    /// The number of least-cost routes.
    pub fn count_cheapest(mut self, counting: Counting, excuse: Excuse) -> Found<Option<Count>> {
        if self.exact {
            if !self.graph.errors.is_empty() {
                self.least_cost(excuse)?;
            }
            return Ok(self.measure(&CountingBest(counting))?.and_then(|(_, count)| count));
        }
        let Some(least) = self.least_cost(excuse)? else { return Ok(None) };
        // Routes that are already too dear are dropped, so the layers run out long before a generous bound does.
        let to_go = RanksToGo::new(&mut self.graph.graph, self.graph.starts, &self.ends, self.meter)?;
        let promising = |node: u32, (cost, _): &(u128, _)| to_go.cost(node).is_some_and(|rest| cost + rest <= least);
        Ok(self.measure_while(&CountingBest(counting), promising)?.and_then(|(_, count)| count))
    }

    /// The number of least-cost routes, if the order of their labels does not count.
    pub fn count_unordered(&self, labeller: &dyn Labeller, excuse: Excuse) -> Found<u64> {
        let Some(least) = self.least_cost(excuse)? else { return Ok(0) };
        if self.exact && self.uniform {
            self.count_unordered_by(&self.backward(&Any, |(), left| Rank::of_cost(left))?, least, labeller)
        } else {
            self.count_unordered_by(&self.backward(&LeastRank, |rank, _| *rank)?, least, labeller)
        }
    }

    fn count_unordered_by(
        &self,
        guide: &impl Guide<Node = (u32, u64)>,
        least: u128,
        labeller: &dyn Labeller,
    ) -> Found<u64> {
        let to_go = |node: (u32, u64)| guide.rank_to_go(node).map(Rank::cost);
        let junction = |node @ (state, left): (u32, u64)| {
            // By now the routes are going round a cycle, and may do so up to the bound.
            if self.moves > limits::LAYERS && self.moves - left > self.graph.states.len() as u64 {
                return Err(over_layer_limit().into());
            }
            let wastes_nothing = |(position, (next, cost)): (u32, (Option<(u32, u64)>, i64))| {
                (Some(to_go(next?)? + cost as u128) == to_go(node)).then_some((position, next?))
            };
            let moves = (0..).zip(counting_down(&self.graph, node)).filter_map(wastes_nothing).collect();
            let is_end = guide.rank_to_go(node) == Some(Rank::ZERO);
            Junction::new(is_end, self.graph.states.state(state as usize), moves, labeller)
        };
        count_multisets(guide.starts().flatten().filter(|start| to_go(*start) == Some(least)), junction, self.meter)
    }

    pub fn route(&self, excuse: Excuse) -> Found<Option<Path>> {
        let Some(cost) = self.least_cost(excuse)? else { return Ok(None) };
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
    ) -> Found<impl Guide<Node = (u32, u64)>> {
        let mut stepper = Stepper::new(&self.graph, measure, 0, self.meter);
        let mut layers = IndexSet::default();
        let mut layer = stepper.layer_of(self.ends.iter().copied());
        loop {
            let (position, is_new) = layers.insert_full(layer);
            if !is_new || position as u64 == self.moves {
                let cycle = RepeatingLayers { layers, repeats_from: position };
                let rank_to_go = move |node, left| cycle.get(node, left).map(|measured| rank(measured, left));
                return Ok(Countdown { graph: &self.graph, moves: self.moves, rank_to_go });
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

/// The moves of a node with some moves left. With none left, they lead nowhere.
fn counting_down(graph: &StateGraph, (node, left): (u32, u64)) -> Moves<(u32, u64)> {
    graph.moves(node).map(|(target, cost)| (left.checked_sub(1).map(|left| (target, left)), cost)).collect()
}

/// A guide whose nodes are a state and the moves left.
pub(super) struct Countdown<'a, F> {
    pub graph: &'a StateGraph,
    pub moves: u64,
    pub rank_to_go: F,
}

impl<F: Fn(u32, u64) -> Option<Rank>> Guide for Countdown<'_, F> {
    type Node = (u32, u64);

    fn starts(&self) -> impl Iterator<Item = Option<Self::Node>> {
        (0..self.graph.starts as u32).map(|start| Some((start, self.moves)))
    }

    fn moves(&mut self, node: Self::Node) -> Found<Moves<Self::Node>> {
        Ok(counting_down(self.graph, node))
    }

    fn rank_to_go(&self, (node, left): Self::Node) -> Option<Rank> {
        (self.rank_to_go)(node, left)
    }
}

/// A layer for every number of moves left.
struct RepeatingLayers<T> {
    /// The distinct ones, from no moves left.
    layers: IndexSet<Layer<T>, foldhash::fast::FixedState>,
    /// The layer that comes again after the last.
    repeats_from: usize,
}

impl<T> RepeatingLayers<T> {
    fn get(&self, node: u32, left: u64) -> Option<&T> {
        let period = (self.layers.len() - self.repeats_from) as u64;
        let layer = match left.checked_sub(self.repeats_from as u64) {
            Some(beyond) => &self.layers[self.repeats_from + (beyond % period) as usize],
            None => &self.layers[left as usize],
        };
        let position = layer.binary_search_by_key(&node, |(node, _)| *node).ok()?;
        Some(&layer[position].1)
    }
}
