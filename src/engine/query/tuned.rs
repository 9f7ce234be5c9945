//! The engine that carries out a plan with the search that it names.

use std::num::NonZeroU64;

use num_bigint::BigUint;
use petgraph::algo::Cycle;
use petgraph::graph::NodeIndex;

use super::backtrack::{route_by_marks, route_by_parents};
use super::best_first::{Demand, Hits, Need, Observe, Race, Recipe, Rival};
use super::floor::Floor;
use super::frontier::Ties;
use super::informed::{Contest, Finding, Guidance, Quest, Wanted};
use super::layered::Layered;
use super::levels::{Leveled, measure_levels};
use super::measure::{Any, Count, Counting, Greatest, Measure, Saturating};
use super::multisets::{Junction, count_multisets};
use super::plan::{AllRoutes, Excuse, Levels, Method, Order, Priority, Stored, Task};
use super::priced::Priced;
use super::rank::{Rank, total_cost};
use super::shelf::Loan;
use super::toposort::{infinitely_many_routes, leading_to, measure_acyclic, no_longest_route};
use super::{Answer, Bound, Nothing, Path, Plan, Resources, Reuse, Scope, Visit, minimax};
use crate::diagnostic::Code;
use crate::engine::graph::{Expansion, Found, Numbering, OnError, SearchError, Selection, StateGraph};

pub(crate) fn answer(
    plan: &Plan,
    scope: Scope<'_>,
    resources: Resources<'_>,
    reuse: Reuse<'_>,
    guidance: Option<Guidance<'_>>,
    visit: Visit<'_>,
) -> Found<Answer> {
    let tuned = Tuned { scope, resources, budgets: plan.pruned(), excuse: plan.excuse, reuse, guidance };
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
    reuse: Reuse<'a>,
    /// `None` if no state may be skipped, other than by its budgets.
    guidance: Option<Guidance<'a>>,
}

/// How a search for the first hit ended.
enum Sought {
    /// With the blind search, which has been seen to its end.
    Blindly(Box<Loan>),
    Found(Finding),
}

impl Tuned<'_> {
    fn reachable(&self, method: Method, by_cost: Option<Method>) -> Found<bool> {
        let Method::BestFirst(order) = method else { return self.layered(OnError::GoOn)?.reachable(self.excuse) };
        if let Some(cost) = self.reuse.goal_cost(self.scope.bound) {
            return Ok(cost.is_some());
        }
        let Some(by_cost) = by_cost else {
            let wanted = if self.reuse.forecast.cost { Wanted::LeastCost } else { Wanted::Any };
            return Ok(self.cheapest(order, wanted)?.exists());
        };
        // With budgets, a search by cost may be far larger, and the spec may ask for a cost only if there is a route.
        let shares = self.reuse.forecast.cost && self.reuse.seeks_goal && self.budgets.is_empty();
        if shares
            && matches!(by_cost, Method::BestFirst(_))
            && let Some(cost) = tentative(self.shortest(by_cost))?
        {
            return Ok(cost.is_some());
        }
        match self.first_hit(&self.recipe(order), Need::None, Wanted::Any) {
            Err(SearchError::InState(..)) => Ok(self.shortest(by_cost)?.is_some()),
            outcome => Ok(outcome?.exists()),
        }
    }

    fn shortest(&self, method: Method) -> Found<Option<u128>> {
        let Method::BestFirst(order) = method else { return self.layered(OnError::GoOn)?.least_cost(self.excuse) };
        if let Some(cost) = self.reuse.goal_cost(self.scope.bound) {
            return Ok(cost);
        }
        Ok(self.cheapest(order, Wanted::LeastCost)?.cost())
    }

    /// `order` must be by cost.
    fn cheapest(&self, order: Order, wanted: Wanted) -> Found<Finding> {
        let recipe = self.recipe(order);
        // With free moves or budgets, the first route takes a far larger search than its cost.
        let comes_cheap = self.scope.shape().uniform && self.budgets.is_empty();
        let hoped = if comes_cheap && self.reuse.awaits_route() { Wanted::FirstRoute } else { wanted };
        let finding = if self.reuse.forecast.route
            && let Some(finding) = tentative(self.first_hit(&recipe.for_routes(), Need::Likely, hoped))?
        {
            finding
        } else {
            self.first_hit(&recipe, Need::None, wanted)?
        };
        if !matches!(finding, Finding::SomeRoute) {
            self.reuse.note_goal_cost(self.scope.bound, finding.cost());
        }
        Ok(finding)
    }

    fn route(&self, method: Method) -> Found<Option<Path>> {
        let Method::BestFirst(order) = method else { return self.layered(OnError::GoOn)?.route(self.excuse) };
        let Scope { space, bound, .. } = self.scope;
        if self.reuse.goal_cost(bound) == Some(None) {
            return Ok(None);
        }
        if let Some(path) = self.reuse.goal_route(bound) {
            return Ok(Some(path));
        }
        let (shape, meter) = (space.shape(), self.resources.meter);
        let mut found = None;
        let sought = self.seek(&self.recipe(order).for_routes(), Need::Certain, Wanted::FirstRoute, &mut |hits| {
            let ends = hits.positions.iter().flat_map(|hit| shape.state(hits.states, *hit as usize));
            found = Some((hits.rank, Vec::from_iter(ends.copied())));
            Ok(Demand::Nothing)
        })?;
        let loan = match sought {
            Sought::Blindly(loan) => *loan,
            Sought::Found(finding) => {
                self.reuse.note_goal_cost(bound, finding.cost());
                return Ok(finding.into_path());
            }
        };
        let history = loan.search.history().expect("it was needed");
        let path = match (&found, order) {
            (None, _) => None,
            (Some((rank, ends)), Order::BreadthFirst) => {
                Some(route_by_parents(space, history, shape.state(ends, 0), rank.cost() as usize, meter)?)
            }
            (Some((rank, ends)), Order::Dijkstra(_)) => route_by_marks(space, history, ends, *rank, meter)?,
        };
        self.reuse.note_goal_cost(bound, found.map(|(rank, _)| rank.cost()));
        self.reuse.give_back(space, loan, Need::None);
        Ok(path)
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
        let priced = Tuned { scope, budgets: self.budgets.clone(), reuse: Reuse::default(), guidance: None, ..*self };
        self.reuse.make_room(self.resources.meter);
        Ok(priced
            .first_hit(&self.recipe(Order::Dijkstra(Priority::DearestMove)), Need::None, Wanted::LeastCost)?
            .cost())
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
        if !best
            && modulus.is_none()
            && self.scope.bound == Bound::None
            && let Some(count) = self.reuse.goal_ways()
        {
            return Ok(count);
        }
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
        if let Some(count) = self.reuse.state_count() {
            return Ok(count);
        }
        if let Some(count) = self.states_by_counting_ways()? {
            return Ok(count);
        }
        let (space, meter) = (self.scope.space, self.resources.meter);
        let anew = || self.reuse.borrow(space, &self.recipe(Order::BreadthFirst), Need::None, meter);
        let mut loan = self.reuse.borrow_unpruned(space).unwrap_or_else(anew);
        loan.search.run(Scope { target: &Nothing, ..self.scope }, self.resources, &mut |_| Ok(Demand::Everything))?;
        let count = loan.search.stored();
        self.reuse.note_state_count(count);
        self.reuse.give_back(space, loan, Need::None);
        Ok(count)
    }

    /// If the spec asks for `ways()` too, one search by levels may give both.
    fn states_by_counting_ways(&self) -> Found<Option<u64>> {
        let Some(goal) = self.reuse.counted_goal else { return Ok(None) };
        let scope = Scope { target: goal, ..self.scope };
        let measured = tentative(measure_levels(scope, self.resources, Levels::All, &Saturating))?;
        let Some(Leveled::Measured { total, states: Some(count) }) = measured else { return Ok(None) };
        if total != Some(NonZeroU64::MAX) {
            self.reuse.note_goal_ways(total.map(|total| Count::Small(total.get())));
        }
        self.reuse.note_state_count(count);
        Ok(Some(count))
    }

    fn recipe(&self, order: Order) -> Recipe {
        Recipe { order, ties: Ties::Prune, budgets: self.budgets.clone() }
    }

    /// `need` is for its history.
    fn search(&self, recipe: &Recipe, need: Need, observe: Observe<'_>) -> Found<Loan> {
        let mut loan = self.reuse.borrow(self.scope.space, recipe, need, self.resources.meter);
        loan.search.run(self.scope, self.resources, observe)?;
        Ok(loan)
    }

    /// The same for a query that ends at its first hit, which a search that skips states may answer instead.
    fn seek(&self, recipe: &Recipe, need: Need, wanted: Wanted, observe: Observe<'_>) -> Found<Sought> {
        let Self { scope, resources, reuse, .. } = *self;
        let is_by_cost = match recipe.order {
            Order::BreadthFirst => scope.shape().uniform,
            Order::Dijkstra(Priority::Cost | Priority::CostThenFreeMoves) => true,
            Order::Dijkstra(Priority::Spent | Priority::DearestMove) => false,
        };
        let floor = &Floor::default();
        let forced = self.guidance.and_then(|guidance| guidance.forced);
        let Scope { space, target, bound, .. } = scope;
        let quest = Quest { space, target, bound, resources, floor, budgets: &self.budgets, wanted, forced };
        // If every state is to be counted anyway, skipping some now saves nothing.
        let mut guidance = self.guidance.filter(|_| forced.is_some() || !reuse.awaits_count(recipe));
        loop {
            let mut loan = reuse.borrow(scope.space, recipe, need, resources.meter);
            let head_start = loan.head_start(reuse.forecast);
            let mut contest =
                guidance.take().and_then(|own| Contest::new(quest, own.heuristics, is_by_cost, head_start));
            let rival = contest.as_mut().map(|contest| contest as &mut dyn Rival);
            let race = Race { rival, floor: is_by_cost.then_some(floor) };
            loan.search.race(scope, resources, race, observe).map_err(|error| floor.told_in(error))?;
            let Some(contest) = contest.filter(Contest::has_winner) else { return Ok(Sought::Blindly(loan.into())) };
            reuse.give_back(scope.space, loan, Need::None);
            if let Some(finding) = contest.finish().map_err(|limit| floor.told_in(limit.into()))? {
                reuse.note_finding(bound, &finding);
                return Ok(Sought::Found(finding));
            }
        }
    }

    /// The cost that it gives is in the order of `recipe`. `need` is that of later queries for the history.
    fn first_hit(&self, recipe: &Recipe, need: Need, wanted: Wanted) -> Found<Finding> {
        let mut found = None;
        let sought = self.seek(recipe, need, wanted, &mut |hits| {
            found = Some(hits.rank.cost());
            Ok(Demand::Nothing)
        })?;
        match sought {
            Sought::Blindly(loan) => {
                self.reuse.give_back(self.scope.space, *loan, if found.is_some() { need } else { Need::None });
                Ok(found.map_or(Finding::NoRoute, Finding::LeastCost))
            }
            Sought::Found(finding) => Ok(finding),
        }
    }

    fn visit_hits(&self, order: Order, mut visit: impl FnMut(&[u64], Rank) -> Found<()>) -> Found<()> {
        let shape = self.scope.shape();
        let loan = self.search(&self.recipe(order), Need::None, &mut |Hits { rank, states, positions }| {
            for hit in positions {
                visit(shape.state(states, *hit as usize), rank)?;
            }
            Ok(Demand::Everything)
        })?;
        self.reuse.give_back(self.scope.space, loan, Need::None);
        Ok(())
    }

    fn layered(&self, on_error: OnError) -> Found<Layered<'_>> {
        self.reuse.make_room(self.resources.meter);
        Layered::new(self.scope, self.resources, on_error)
    }

    /// Measures all the routes, unless one can go round a cycle.
    fn measure<M: Measure>(
        &self,
        routes: AllRoutes,
        measure: &M,
        by_layers: impl FnOnce() -> Found<Option<M::Of>>,
    ) -> Found<Result<Option<M::Of>, Cycle<NodeIndex>>> {
        self.reuse.make_room(self.resources.meter);
        if let Some(levels) = routes.levels
            && let Leveled::Measured { total, states } = measure_levels(self.scope, self.resources, levels, measure)?
        {
            if let Some(count) = states {
                self.reuse.note_state_count(count);
            }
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
        self.reuse.note_state_count(graph.states.len() as u64);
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
        let (mut best, mut ends) = (Rank::ZERO, Vec::new());
        let loan = self.search(&self.recipe(order), Need::Certain, &mut |hits| {
            best = hits.rank;
            ends.extend(hits.positions.iter().flat_map(|hit| shape.state(hits.states, *hit as usize)));
            Ok(Demand::RestOfThisCost)
        })?;
        let (states, costs) = loan.search.history().expect("it was needed").numbered_up_to(best, meter)?;
        self.reuse.give_back(self.scope.space, loan, Need::None);
        let ends: Vec<u32> = ends.chunks(shape.words).filter_map(|end| states.find(end)).collect();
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

/// The outcome of a search that was chosen to suit later queries. `None` if it failed where this query's own might not.
fn tentative<T>(outcome: Found<T>) -> Found<Option<T>> {
    match outcome {
        Ok(found) => Ok(Some(found)),
        Err(error) if error.problem().code == Code::TimeLimit => Err(error),
        Err(_) => Ok(None),
    }
}
