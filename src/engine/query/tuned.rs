//! The engine that carries out a plan with the search that it names.

use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;
use petgraph::algo::Cycle;
use petgraph::graph::NodeIndex;

use super::backtrack::History;
use super::best_first::{BestFirst, Demand, Met};
use super::first_route::first_route;
use super::frontier::Ties;
use super::layered::Layered;
use super::levels::{Leveled, measure_levels};
use super::measure::{Any, Count, Counting, Greatest, Measure};
use super::multisets::{Junction, count_multisets};
use super::plan::{AllRoutes, Excuse, Method, Order, Priority, Stored, Task};
use super::priced::Priced;
use super::rank::{Rank, total_cost};
use super::toposort::{infinitely_many_routes, leading_to, measure_acyclic, no_longest_route};
use super::{Answer, Bound, Path, Plan, Resources, Scope, Visit, minimax};
use crate::engine::graph::{Expansion, Found, Numbering, OnError, SearchError, Selection, StateGraph};

/// Where a search that stopped at its goal waits, so that `states()` can go on with it.
pub(crate) type Suspended = Mutex<Option<BestFirst>>;

pub(crate) fn answer(
    plan: &Plan,
    scope: Scope<'_>,
    resources: Resources<'_>,
    suspended: Option<&Suspended>,
    visit: Visit<'_>,
) -> Found<Answer> {
    let tuned = Tuned { scope, resources, budgets: plan.pruned(), excuse: plan.excuse, suspended };
    Ok(match plan.task {
        Task::Reachable { method, by_cost } => Answer::Bool(tuned.reachable(method, by_cost)?),
        Task::Shortest(method) => Answer::Cost(tuned.shortest(method)?.map(total_cost).transpose()?),
        Task::Longest(routes) => Answer::Cost(tuned.longest(routes)?.map(total_cost).transpose()?),
        Task::Route(method) => Answer::Route(tuned.route(method)?),
        Task::Ways { routes, best, modulus } => {
            Answer::Count(tuned.ways(routes, best, modulus)?.map(BigUint::from).unwrap_or_default())
        }
        Task::Unordered { method, modulus } => {
            let count = tuned.unordered(method)?;
            Answer::Count(modulus.map_or(count, |modulus| count % modulus).into())
        }
        Task::Bottleneck => Answer::Cost(tuned.bottleneck()?.map(total_cost).transpose()?),
        Task::Endless(routes) => Answer::Bool(tuned.endless(routes)?),
        Task::Play(verdict) => minimax::answer(verdict, scope, resources)?,
        Task::States => Answer::Count(tuned.states()?.into()),
        Task::Costs(order) => {
            tuned.visit_hits(order, |state, rank| visit(state, rank.cost()))?;
            Answer::StatesWithCosts
        }
        Task::Seen(method) => {
            tuned.seen(method, visit)?;
            Answer::States
        }
        Task::Along(order) => {
            tuned.along(order, visit)?;
            Answer::States
        }
    })
}

struct Tuned<'a> {
    scope: Scope<'a>,
    resources: Resources<'a>,
    /// The masks of those that are pruned.
    budgets: Vec<u64>,
    excuse: Excuse,
    suspended: Option<&'a Suspended>,
}

impl Tuned<'_> {
    fn reachable(&self, method: Method, by_cost: Option<Method>) -> Found<bool> {
        let outcome = match method {
            Method::BestFirst(order) => self.first_hit(order).map(|hit| hit.is_some()),
            Method::Layers => return self.layered(OnError::GoOn)?.reachable(self.excuse),
        };
        match (outcome, by_cost) {
            (Err(SearchError::InState(..)), Some(by_cost)) => Ok(self.shortest(by_cost)?.is_some()),
            (outcome, _) => outcome,
        }
    }

    fn shortest(&self, method: Method) -> Found<Option<u128>> {
        match method {
            Method::BestFirst(order) => Ok(self.first_hit(order)?.map(Rank::cost)),
            Method::Layers => self.layered(OnError::GoOn)?.least_cost(self.excuse),
        }
    }

    fn route(&self, method: Method) -> Found<Option<Path>> {
        let order = match method {
            Method::BestFirst(order) => order,
            Method::Layers => return self.layered(OnError::GoOn)?.route(self.excuse),
        };
        let (shape, meter) = (self.scope.shape(), self.resources.meter);
        let mut history = History::default();
        let mut ends = Vec::new();
        self.search(order, Ties::Keep, |Met { rank, states, hits }| {
            history.add(rank, states, meter)?;
            ends.extend(hits.iter().flat_map(|hit| shape.state(states, *hit as usize)));
            Ok(if ends.is_empty() { Demand::Everything } else { Demand::Nothing })
        })?;
        if ends.is_empty() {
            return Ok(None);
        }
        first_route(&mut match order {
            Order::BreadthFirst => history.mark_parents(self.scope.space, shape.state(&ends, 0), meter)?,
            Order::Dijkstra(_) => history.mark_best_routes(self.scope.space, &ends, meter)?,
        })
    }

    fn longest(&self, routes: AllRoutes) -> Found<Option<u128>> {
        let greatest = self.measure(routes, &Greatest, || self.layered(OnError::Stop)?.greatest_cost())?;
        greatest.map_err(|_| no_longest_route().into())
    }

    fn endless(&self, routes: AllRoutes) -> Found<bool> {
        Ok(self.measure(routes, &Any, || self.layered(OnError::Stop)?.measure(&Any))?.is_err())
    }

    fn bottleneck(&self) -> Found<Option<u128>> {
        let scope = Scope { space: &Priced(self.scope.space), ..self.scope };
        let priced = Tuned { scope, budgets: self.budgets.clone(), suspended: None, ..*self };
        Ok(priced.first_hit(Order::Dijkstra(Priority::DearestMove))?.map(Rank::cost))
    }

    fn unordered(&self, method: Method) -> Found<u64> {
        let labeller = self.scope.labeller;
        let order = match method {
            Method::BestFirst(order) => order,
            Method::Layers => return self.layered(OnError::GoOn)?.count_unordered(labeller, self.excuse),
        };
        let mut positions: Vec<(u32, u32)> = Vec::new();
        let (graph, ends) = self.tight_graph(order, |node, position| positions.push((node, position)))?;
        measure_acyclic(&graph.graph, graph.starts, &ends, &Any).map_err(|_| infinitely_many_routes(true))?;
        let useful = leading_to(&graph.graph, &ends);
        let junction = |node: u32| {
            let own = &positions[positions.partition_point(|(source, _)| *source < node)..];
            let moves = own.iter().zip(graph.moves(node)).map(|((_, position), (target, _))| (*position, target));
            let moves = moves.filter(|(_, target)| useful[*target as usize]).collect();
            Junction::new(ends.binary_search(&node).is_ok(), graph.states.state(node as usize), moves, labeller)
        };
        count_multisets(0..graph.starts as u32, junction, self.resources.meter)
    }

    fn ways(&self, routes: AllRoutes, best: bool, modulus: Option<u64>) -> Found<Option<Count>> {
        let count = self.measure(routes, &Counting(modulus), || {
            if best {
                self.layered(OnError::GoOn)?.count_cheapest(Counting(modulus), self.excuse)
            } else {
                self.layered(OnError::Stop)?.measure(&Counting(modulus))
            }
        })?;
        count.map_err(|_| infinitely_many_routes(best).into())
    }

    fn seen(&self, method: Method, visit: Visit<'_>) -> Found<()> {
        match method {
            Method::BestFirst(order) => self.visit_hits(order, |state, _| visit(state, 0)),
            Method::Layers => {
                let Layered { graph, ends, .. } = self.layered(OnError::Stop)?;
                for end in ends {
                    visit(graph.states.state(end as usize), 0)?;
                }
                Ok(())
            }
        }
    }

    fn along(&self, order: Order, visit: Visit<'_>) -> Found<()> {
        let (graph, ends) = self.tight_graph(order, |_, _| {})?;
        for (node, is_useful) in leading_to(&graph.graph, &ends).into_iter().enumerate() {
            if is_useful {
                visit(graph.states.state(node), 0)?;
            }
        }
        Ok(())
    }

    fn states(&self) -> Found<u64> {
        let resumed = self.suspended.and_then(|slot| slot.lock().unwrap_or_else(PoisonError::into_inner).take());
        let mut search = resumed.unwrap_or_else(|| BestFirst::new(self.scope, Order::BreadthFirst, Ties::Prune, &[]));
        search.run(self.scope.space, None, self.resources, &mut |_| Ok(Demand::Everything))?;
        Ok(search.stored())
    }

    fn search(&self, order: Order, ties: Ties, mut observe: impl FnMut(Met<'_>) -> Found<Demand>) -> Found<BestFirst> {
        let mut search = BestFirst::new(self.scope, order, ties, &self.budgets);
        search.run(self.scope.space, Some(self.scope.target), self.resources, &mut observe)?;
        Ok(search)
    }

    /// The rank of the first state that meets the target.
    fn first_hit(&self, order: Order) -> Found<Option<Rank>> {
        let mut found = None;
        let search = self.search(order, Ties::Prune, |met| {
            if met.hits.is_empty() {
                return Ok(Demand::Everything);
            }
            found = Some(met.rank);
            Ok(Demand::Nothing)
        })?;
        let would_count_every_state =
            self.budgets.is_empty() && self.scope.bound == Bound::None && search.is_faultless();
        if let Some(slot) = self.suspended.filter(|_| would_count_every_state) {
            *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(search);
        }
        Ok(found)
    }

    fn visit_hits(&self, order: Order, mut visit: impl FnMut(&[u64], Rank) -> Found<()>) -> Found<()> {
        let shape = self.scope.shape();
        self.search(order, Ties::Prune, |met| {
            for hit in met.hits {
                visit(shape.state(met.states, *hit as usize), met.rank)?;
            }
            Ok(Demand::Everything)
        })?;
        Ok(())
    }

    fn layered(&self, on_error: OnError) -> Found<Layered<'_>> {
        Layered::new(self.scope, self.resources, on_error)
    }

    /// Measures all the routes, unless one can go round a cycle.
    fn measure<M: Measure>(
        &self,
        routes: AllRoutes,
        measure: &M,
        by_layers: impl FnOnce() -> Found<Option<M::Of>>,
    ) -> Found<Result<Option<M::Of>, Cycle<NodeIndex>>> {
        if let Some(levels) = routes.levels
            && let Leveled::Measured(total) = measure_levels(self.scope, self.resources, levels, measure)?
        {
            return Ok(Ok(total));
        }
        let (graph, ends) = match routes.otherwise {
            Stored::Whole => self.whole_graph()?,
            Stored::Tight(order) => self.tight_graph(order, |_, _| {})?,
            Stored::Layers => return by_layers().map(Ok),
        };
        Ok(measure_acyclic(&graph.graph, graph.starts, &ends, measure))
    }

    /// Every state and edge, and the nodes that meet the target.
    fn whole_graph(&self) -> Found<(StateGraph, Vec<u32>)> {
        let graph = self.resources.explore(self.scope.space, None, OnError::Stop)?;
        let (states, words) = (graph.states.states(), self.scope.shape().words);
        let selection = Selection::of(self.scope.target, states, words);
        match selection.first_error(states, words) {
            Some(error) => Err(error),
            None => Ok((graph, selection.hits)),
        }
    }

    /// The states that cost no more than the best route, with only the moves that reach a state at its least cost.
    /// `note` is told the source of each of those, and its position among the moves there.
    fn tight_graph(&self, order: Order, mut note: impl FnMut(u32, u32)) -> Found<(StateGraph, Vec<u32>)> {
        let (shape, meter) = (self.scope.shape(), self.resources.meter);
        let mut states = Numbering::new(shape);
        let mut costs = Vec::new();
        let mut ends = Vec::new();
        self.search(order, Ties::Prune, |met| {
            ends.extend(met.hits.iter().map(|hit| states.len() as u32 + hit));
            states.insert_all(met.states, meter)?;
            costs.resize(states.len(), met.rank.cost());
            Ok(if ends.is_empty() { Demand::Everything } else { Demand::RestOfThisCost })
        })?;
        let mut graph = StateGraph::new(states, shape.count(self.scope.space.starts()));
        if let Some(best) = ends.first().map(|end| costs[*end as usize]) {
            let sources = if shape.uniform { costs.partition_point(|cost| *cost < best) } else { costs.len() };
            let (mut last_source, mut position) = (None, 0);
            let link_tight = |states: &mut Numbering, source: usize, target: &[u64], cost: i64| {
                position = if last_source.replace(source) == Some(source) { position + 1 } else { 0 };
                let target =
                    states.find(target).filter(|target| costs[*target as usize] == costs[source] + cost as u128)?;
                note(source as u32, position);
                Some(target)
            };
            graph.expand_to(self.scope.space, sources, &mut Expansion::default(), meter, link_tight)?;
            self.resources.work.add(0, sources);
        }
        graph.add_nodes();
        Ok((graph, ends))
    }
}
