//! Queries with a bound on moves, answered on layers of states rather than on pairs of a state and a step.

use std::hash::Hash;

use indexmap::IndexSet;

use super::layers::{Layer, Stepper};
use super::measure::{Any, Least, Measure};
use super::sweep::Order;
use super::{Bound, Context, Found, Path, Question, leading_to, total_cost};
use crate::diagnostic::{Code, Problem};
use crate::engine::graph::{StateGraph, select_all};
use crate::limits;

type Distinct<T> = IndexSet<T, foldhash::fast::FixedState>;

pub(super) struct Bounded<'a> {
    context: Context<'a>,
    pub graph: StateGraph,
    /// The nodes at which a route ends, ascending.
    pub ends: Vec<u32>,
    exact: bool,
    moves: u64,
}

impl<'a> Bounded<'a> {
    /// If `forgiving`, errors are kept for `least` to judge.
    pub fn new(context: Context<'a>, question: Question<'_>, forgiving: bool) -> Found<Self> {
        let (exact, moves) = (matches!(question.bound, Bound::Exactly(_)), question.bound.most().unwrap_or(0));
        let mut graph = StateGraph::explore(context.space, Some(moves), forgiving, context.meter)?;
        context.record(graph.states.len(), graph.expanded());
        let mut candidates: Vec<u32> = (0..graph.states.len() as u32).collect();
        if exact {
            let mut stepper = Stepper::new(&graph, &Any, moves, context.meter);
            candidates = stepper
                .last(stepper.layer_of(0..graph.starts as u32), moves)?
                .into_iter()
                .map(|entry| entry.0)
                .collect();
        }
        let states: Vec<u64> = candidates.iter().flat_map(|node| graph.states.state(*node as usize)).copied().collect();
        let mut ends = Vec::new();
        select_all(question.target, &states, context.space.shape().words, &mut ends, |at, problem| {
            graph.faults.push((candidates[at], problem))
        });
        ends.iter_mut().for_each(|end| *end = candidates[*end as usize]);
        match graph.faults.iter().position(|fault| !forgiving || fault.1.code.is_exhaustion()) {
            Some(fault) => Err(graph.fault(fault)),
            None => Ok(Self { context, graph, ends, exact, moves }),
        }
    }

    /// Over all the routes that the bound allows.
    pub fn measure<M: Measure>(&self, measure: &M) -> Found<Option<M::Of>> {
        self.measure_to(measure, &self.ends, self.exact, self.moves)
    }

    fn measure_to<M: Measure>(&self, measure: &M, ends: &[u32], exact: bool, moves: u64) -> Found<Option<M::Of>> {
        let mut stepper = Stepper::new(&self.graph, measure, moves, self.context.meter);
        stepper.useful = Some(leading_to(&self.graph.graph, ends));
        let mut is_end = vec![false; self.graph.states.len()];
        ends.iter().for_each(|end| is_end[*end as usize] = true);
        let (mut total, mut layer) = (None, stepper.layer_of(0..self.graph.starts as u32));
        let mut add = |layer: &Layer<M::Of>| {
            layer.iter().filter(|entry| is_end[entry.0 as usize]).for_each(|entry| measure.merge(&mut total, &entry.1))
        };
        if exact {
            layer = stepper.last(layer, moves)?;
        }
        for _ in 0..if exact { 0 } else { moves } {
            add(&layer);
            layer = stepper.forward(&layer)?;
            if layer.is_empty() {
                break;
            }
        }
        add(&layer);
        Ok(total)
    }

    /// The least cost. An error stands unless that is no more than the cost of reaching it.
    pub fn least(&self) -> Found<Option<i64>> {
        let least = match (self.exact, self.context.space.shape().uniform) {
            (true, true) => (!self.ends.is_empty()).then_some(self.moves.into()),
            (true, false) => self.measure(&Least(Order::Cost))?,
            (false, _) => self
                .least_within()?
                .into_iter()
                .enumerate()
                .filter(|(node, _)| self.ends.binary_search(&(*node as u32)).is_ok())
                .map(|entry| entry.1)
                .min(),
        };
        if !self.graph.faults.is_empty() {
            let costs = self.least_within()?;
            let cheapest =
                self.graph.faults.iter().enumerate().map(|(position, fault)| (costs[fault.0 as usize], position)).min();
            if let Some((_, position)) = cheapest.filter(|(cost, _)| least.is_none_or(|least| *cost < least)) {
                return Err(self.graph.fault(position));
            }
        }
        least.map(total_cost).transpose()
    }

    /// For each node, its least cost within the bound: Bellman and Ford's method, following only what improved.
    fn least_within(&self) -> Found<Vec<u128>> {
        let measure = Least(Order::Cost);
        let mut stepper = Stepper::new(&self.graph, &measure, 0, self.context.meter);
        let (mut costs, mut layer) =
            (vec![u128::MAX; self.graph.states.len()], stepper.layer_of(0..self.graph.starts as u32));
        costs[..self.graph.starts].fill(0);
        for _ in 0..self.moves {
            layer = stepper.forward(&layer)?;
            layer.retain(|(node, cost)| *cost < costs[*node as usize]);
            layer.iter().for_each(|(node, cost)| costs[*node as usize] = *cost);
            if layer.is_empty() {
                break;
            }
        }
        Ok(costs)
    }

    pub fn route(&self) -> Found<Option<Path>> {
        let Some(cost) = self.least()? else { return Ok(None) };
        if self.exact && self.moves > limits::COLLECTION as u64 {
            return Err(Problem::new(
                Code::TooLarge,
                format!("this route is over the collection size limit of {} moves", limits::COLLECTION),
            )
            .into());
        }
        let path = match self.context.space.shape().uniform {
            true => self.first_route(&Any, |()| 0)?,
            false => self.first_route(&Least(Order::CostThenFreeMoves), |rank| *rank)?,
        };
        Ok(Some(Path { cost, ..path }))
    }

    /// Measures the way to an end for each number of moves left, then takes the first move that keeps to the best.
    fn first_route<M: Measure<Of: Eq + Hash>>(&self, measure: &M, rank: impl Fn(&M::Of) -> u128) -> Found<Path> {
        let (layers, cycle_start) = self.layers_back(measure)?;
        let to_end = |node: u32, left: u64| -> Option<&M::Of> {
            let layer = &layers[if left < cycle_start {
                left
            } else {
                cycle_start + (left - cycle_start) % (layers.len() as u64 - cycle_start)
            } as usize];
            layer.binary_search_by_key(&node, |entry| entry.0).ok().map(|at| &layer[at].1)
        };
        let starts = (0..self.graph.starts as u32).filter_map(|start| Some((start, to_end(start, self.moves)?)));
        let (mut node, mut wanted) = starts.min_by_key(|start| rank(start.1)).expect("there is a route");
        let mut path = Path { states: self.graph.states.state(node as usize).to_vec(), ..Path::default() };
        for left in (0..self.moves).rev() {
            if !self.exact && rank(wanted) == 0 {
                break;
            }
            let mut moves = self.graph.edges(node).iter().enumerate().filter_map(|(position, edge)| {
                let (next, mut total) = (edge.target().index() as u32, None);
                let rest = to_end(next, left)?;
                measure.extend(&mut total, rest, edge.weight);
                (total.as_ref() == Some(wanted)).then_some((position as u32, next, rest))
            });
            let position;
            (position, node, wanted) = moves.next().expect("a best route goes on");
            path.moves.push(position);
            self.context.meter.grow(&mut path.states, self.context.space.shape().words)?;
            path.states.extend_from_slice(self.graph.states.state(node as usize));
        }
        Ok(path)
    }

    /// The distinct layers, from no moves left, and the one that comes again after the last.
    fn layers_back<M: Measure<Of: Eq + Hash>>(&self, measure: &M) -> Found<(Distinct<Layer<M::Of>>, u64)> {
        let mut stepper = Stepper::new(&self.graph, measure, 0, self.context.meter);
        let (mut layers, mut layer) = (IndexSet::default(), stepper.layer_of(self.ends.iter().copied()));
        loop {
            let (position, is_new) = layers.insert_full(layer);
            if !is_new || position as u64 == self.moves {
                return Ok((layers, position as u64));
            }
            layer = stepper.backward(&layers[position])?;
            if !self.exact {
                // Stopping is better than any move.
                layer.splice(0..0, stepper.layer_of(self.ends.iter().copied()));
                layer.sort_by_key(|entry| entry.0);
                layer.dedup_by_key(|entry| entry.0);
            }
        }
    }
}
