//! The engine that chooses, for each query, the cheapest search that answers it.

use std::sync::Mutex;

use num_bigint::BigUint;

use super::bounded::Bounded;
use super::levels::{Routes, measure_levels};
use super::measure::{Counting, CountingBest, Greatest};
use super::route::History;
use super::sweep::{Order, Sweep};
use super::{Bound, Context, Engine, Found, Path, Question, Visit, acyclic, leading_to, total_cost};
use crate::engine::graph::{Batch, Numbering, StateGraph, Stop, select_all};

pub(crate) struct Tuned<'a> {
    pub context: Context<'a>,
    /// If `states()` may yet be asked, where a search that stopped at its goal waits for it to go on.
    pub suspended: Option<&'a Mutex<Option<Sweep>>>,
}

/// Shown a rank, some states of that rank, and the positions of those that meet the target.
type Observer<'a> = &'a mut dyn FnMut(u128, &[u64], &[u32]) -> Found<Wish>;

#[derive(PartialEq, Eq)]
enum Wish {
    GoOn,
    /// Go on only while the cost stays the same.
    FinishCost,
    Stop,
}

impl Tuned<'_> {
    fn is_uniform(&self) -> bool {
        self.context.space.shape().uniform
    }

    fn words(&self) -> usize {
        self.context.space.shape().words
    }

    fn by_cost(&self) -> Order {
        if self.is_uniform() { Order::Moves } else { Order::Cost }
    }

    /// Whether a sweep by cost can keep to the bound.
    fn can_sweep(&self, question: Question<'_>) -> bool {
        matches!((question.bound, self.is_uniform()), (Bound::None, _) | (Bound::Within(_), true))
    }

    fn start(&self, order: Order, question: Question<'_>) -> Sweep {
        let mut sweep = Sweep::new(self.context, order, question.budgets);
        sweep.most = question.bound.most().map(u128::from);
        sweep
    }

    fn drive(&self, sweep: &mut Sweep, question: Question<'_>, observe: Observer<'_>) -> Found<()> {
        let (words, mut hits) = (self.words(), Vec::new());
        while let Some((rank, states)) = sweep.next(self.context)? {
            let mut fault = None;
            select_all(question.target, states, words, &mut hits, |at, problem| {
                fault.get_or_insert_with(|| Stop::Fault(states[at * words..][..words].to_vec(), problem));
            });
            let wish = observe(rank, states, &hits)?;
            fault.into_iter().for_each(|fault| sweep.defer(fault));
            match wish {
                Wish::GoOn => {}
                Wish::FinishCost => sweep.most = Some(sweep.order().cost(rank)),
                Wish::Stop => break,
            }
        }
        Ok(())
    }

    /// The rank of the first state that meets the target.
    fn first_hit(&self, order: Order, question: Question<'_>) -> Found<Option<u128>> {
        let (mut sweep, mut found) = (self.start(order, question), None);
        self.drive(&mut sweep, question, &mut |rank, _, hits| {
            found = hits.first().map(|_| rank);
            Ok(if found.is_some() { Wish::Stop } else { Wish::GoOn })
        })?;
        let can_go_on = question.budgets.is_empty() && question.bound == Bound::None && sweep.is_faultless();
        if let Some(mut suspended) = self.suspended.filter(|_| can_go_on).and_then(|suspended| suspended.lock().ok()) {
            *suspended = Some(sweep);
        }
        Ok(found)
    }

    fn visit_hits(
        &self,
        order: Order,
        question: Question<'_>,
        visit: &mut dyn FnMut(&[u64], u128) -> Found<()>,
    ) -> Found<()> {
        let words = self.words();
        self.drive(&mut self.start(order, question), question, &mut |rank, states, hits| {
            hits.iter().try_for_each(|hit| visit(&states[*hit as usize * words..][..words], rank)).map(|()| Wish::GoOn)
        })
    }

    /// The order that suits a query that does not care about costs.
    fn any_order(&self, question: Question<'_>) -> Order {
        if question.bound == Bound::None && !question.budgets.is_empty() && !question.refills {
            Order::Spent
        } else {
            Order::Moves
        }
    }

    /// The whole graph, and the nodes that meet the target.
    fn whole_graph(&self, question: Question<'_>) -> Found<(StateGraph, Vec<u32>)> {
        let mut graph = StateGraph::explore(self.context.space, None, false, self.context.meter)?;
        self.context.record(graph.states.len(), graph.expanded());
        let mut ends = Vec::new();
        select_all(question.target, graph.states.states(), self.words(), &mut ends, |node, problem| {
            graph.faults.push((node as u32, problem))
        });
        if graph.faults.is_empty() { Ok((graph, ends)) } else { Err(graph.fault(0)) }
    }

    /// The states that cost no more than the best route, with only the moves that reach a state at its least cost.
    fn tight_graph(&self, question: Question<'_>) -> Found<(StateGraph, Vec<u32>)> {
        let Context { space, meter, .. } = self.context;
        let (mut states, mut costs, mut ends) = (Numbering::new(space.shape()), Vec::new(), Vec::new());
        let question = Question { budgets: &[], ..question };
        self.drive(&mut self.start(self.by_cost(), question), question, &mut |cost, found, hits| {
            ends.extend(hits.iter().map(|hit| states.len() as u32 + hit));
            states.reserve(found.len() / self.words(), meter)?;
            found.chunks(self.words()).for_each(|state| _ = states.insert(state));
            costs.resize(states.len(), total_cost(cost)?);
            Ok(if ends.is_empty() { Wish::GoOn } else { Wish::FinishCost })
        })?;
        let mut graph = StateGraph::new(states, space.starts().len() / self.words());
        if let Some(best) = ends.first().map(|end| costs[*end as usize]) {
            let sources = if self.is_uniform() { costs.partition_point(|cost| *cost < best) } else { costs.len() };
            graph.expand_to(space, sources, &mut Batch::default(), meter, |states, source, target, cost| {
                states.find(target).filter(|target| costs[*target as usize] - costs[source] == cost)
            })?;
            self.context.record(0, sources);
        }
        graph.add_nodes();
        Ok((graph, ends))
    }
}

impl Engine for Tuned<'_> {
    fn reachable(&self, question: Question<'_>) -> Found<bool> {
        let order = self.any_order(question);
        let quick = match question.bound {
            Bound::Exactly(_) => Bounded::new(self.context, question, false).map(|bounded| !bounded.ends.is_empty()),
            _ => self.first_hit(order, question).map(|hit| hit.is_some()),
        };
        match quick {
            // Whether an error stands depends on costs.
            Err(Stop::Fault(..)) if order != self.by_cost() => Ok(self.shortest(question)?.is_some()),
            outcome => outcome,
        }
    }

    fn shortest(&self, question: Question<'_>) -> Found<Option<i64>> {
        if !self.can_sweep(question) {
            return Bounded::new(self.context, question, true)?.least();
        }
        self.first_hit(self.by_cost(), question)?.map(total_cost).transpose()
    }

    fn longest(&self, question: Question<'_>) -> Found<Option<i64>> {
        if question.bound == Bound::None {
            if let Some(greatest) = measure_levels(self.context, question, Routes::All, &Greatest)? {
                return greatest.map(total_cost).transpose();
            }
            let (graph, ends) = self.whole_graph(question)?;
            return acyclic::longest(&graph.graph, graph.starts, &ends);
        }
        let bounded = Bounded::new(self.context, question, false)?;
        match question.bound {
            Bound::Exactly(_) if self.is_uniform() => bounded.least(),
            _ => bounded.measure(&Greatest)?.map(total_cost).transpose(),
        }
    }

    fn route(&self, question: Question<'_>) -> Found<Option<Path>> {
        if !self.can_sweep(question) {
            return Bounded::new(self.context, question, true)?.route();
        }
        let mut sweep = self.start(if self.is_uniform() { Order::Moves } else { Order::CostThenFreeMoves }, question);
        sweep.evicts = false;
        let (words, mut history, mut ends) = (self.words(), History::default(), Vec::new());
        self.drive(&mut sweep, question, &mut |rank, states, hits| {
            history.add(self.context, rank, states)?;
            ends.extend(hits.iter().flat_map(|hit| &states[*hit as usize * words..][..words]));
            Ok(if ends.is_empty() { Wish::GoOn } else { Wish::Stop })
        })?;
        drop(sweep);
        match ends.is_empty() {
            true => Ok(None),
            false if self.is_uniform() => history.trace_back(self.context, &ends[..words]).map(Some),
            false => history.trace_forward(self.context, &ends).map(Some),
        }
    }

    fn ways(&self, question: Question<'_>, best: bool, modulus: Option<u64>) -> Found<BigUint> {
        let by_levels = match question.bound {
            Bound::None | Bound::Within(_) if best => self.is_uniform().then_some(Routes::Shortest),
            Bound::None | Bound::Within(_) => Some(Routes::All),
            Bound::Exactly(_) => None,
        };
        let counted =
            by_levels.map(|routes| measure_levels(self.context, question, routes, &Counting(modulus))).transpose()?;
        let count = match (question.bound, best) {
            _ if let Some(Some(count)) = counted => count,
            (Bound::None, _) | (_, true) if self.can_sweep(question) => {
                let (graph, ends) = if best { self.tight_graph(question)? } else { self.whole_graph(question)? };
                return acyclic::ways(&graph.graph, graph.starts, &ends, best, modulus);
            }
            (_, true) => Bounded::new(self.context, question, false)?
                .measure(&CountingBest(Counting(modulus)))?
                .and_then(|best| best.1),
            (_, false) => Bounded::new(self.context, question, false)?.measure(&Counting(modulus))?,
        };
        Ok(count.map(BigUint::from).unwrap_or_default())
    }

    fn costs(&self, question: Question<'_>, visit: &mut dyn FnMut(&[u64], i64) -> Found<()>) -> Found<()> {
        self.visit_hits(self.by_cost(), question, &mut |state, cost| visit(state, total_cost(cost)?))
    }

    fn seen(&self, question: Question<'_>, visit: Visit<'_>) -> Found<()> {
        if let Bound::Exactly(_) = question.bound {
            let bounded = Bounded::new(self.context, question, false)?;
            return bounded.ends.iter().try_for_each(|end| visit(bounded.graph.states.state(*end as usize)));
        }
        self.visit_hits(self.any_order(question), question, &mut |state, _| visit(state))
    }

    fn along(&self, question: Question<'_>, visit: Visit<'_>) -> Found<()> {
        let (graph, ends) = self.tight_graph(question)?;
        let useful = leading_to(&graph.graph, &ends);
        (0..useful.len()).filter(|node| useful[*node]).try_for_each(|node| visit(graph.states.state(node)))
    }

    fn states(&self) -> Found<u64> {
        let suspended = self.suspended.and_then(|suspended| suspended.lock().ok()?.take());
        let mut sweep = suspended.unwrap_or_else(|| Sweep::new(self.context, Order::Moves, &[]));
        while sweep.next(self.context)?.is_some() {}
        Ok(sweep.stored())
    }
}
