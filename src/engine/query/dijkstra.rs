//! Dijkstra's algorithm over a bucket queue: O(edges) for costs below 64, and O(edges log cost) otherwise. A state is
//! stored when it leaves the queue, with all the others of its rank.

use super::Resources;
use super::bucket_queue::BucketQueue;
use super::frontier::{Algorithm, Frontier, Horizon, Sink, Ties};
use super::history::Run;
use super::offers::Offers;
use super::plan::Priority;
use super::rank::Rank;
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Batch, Found, SearchError, Shape, Sifted, Space, VisitedSet};
use crate::meter::Meter;

pub(super) struct Dijkstra {
    shape: Shape,
    priority: Priority,
    ties: Ties,
    /// The masks of those that are pruned.
    budgets: Vec<u64>,
    queue: BucketQueue,
    offers: Offers,
    /// The moves that last passed `offers`.
    passed: Batch,
    /// The states last taken from the queue, with repeats.
    taken: Vec<u64>,
}

/// Queues the targets of moves.
struct Queueing<'a> {
    search: &'a mut Dijkstra,
    space: &'a dyn Space,
    meter: &'a Meter,
    horizon: &'a mut Horizon,
    stored: u64,
}

impl Sink for Queueing<'_> {
    const LOOKS_UP: bool = false;

    #[inline]
    fn sift(&mut self, _: &mut dyn VisitedSet, states: &[u64]) -> Result<Sifted> {
        let Dijkstra { priority, budgets, queue, offers, passed, .. } = &mut *self.search;
        if let Some(form) = offers.form(self.stored, queue.now())
            && let Some(sifter) = self.space.sifter(form, states.len().min(BATCH_STATES))
            && let Some(sieve) = offers.sieve(queue.now(), self.meter)
        {
            passed.clear();
            let sifted = sifter.sift(states, sieve, passed)?;
            // The evaluator makes these again, unless their state has an error.
            passed.targets.truncate(passed.targets.len() - sifted.unfinished);
            enqueue(queue, passed, *priority, budgets, 1);
            return Ok(sifted);
        }
        Ok(Sifted::default())
    }

    fn absorb(&mut self, _: &mut dyn VisitedSet, batch: &Batch, error: Option<SearchError>) -> Found<()> {
        let Dijkstra { shape, priority, budgets, queue, offers, .. } = &mut *self.search;
        if let Some(error) = error {
            if error.problem().code.is_exhaustion() {
                return Err(error);
            }
            self.horizon.defer(error, queue.now());
            // It may hold moves of the state with the error, which were never queued.
            *offers = Offers::default();
        }
        enqueue(queue, batch, *priority, budgets, shape.words);
        Ok(())
    }
}

impl Dijkstra {
    pub fn new(space: &dyn Space, priority: Priority, ties: Ties, budgets: &[u64]) -> Self {
        let shape = space.shape();
        let mut queue = BucketQueue::new(shape.words);
        for start in space.starts().chunks(shape.words) {
            let rank = match priority {
                Priority::Cost | Priority::CostThenFreeMoves | Priority::DearestMove => Rank::ZERO,
                Priority::Spent => Rank::of_cost(spent(budgets, start)),
            };
            queue.push(rank, start);
        }
        let offers = match priority {
            Priority::Cost | Priority::CostThenFreeMoves if budgets.is_empty() => {
                Offers::new(shape, priority == Priority::CostThenFreeMoves)
            }
            Priority::Cost | Priority::CostThenFreeMoves | Priority::Spent | Priority::DearestMove => Offers::default(),
        };
        let (budgets, passed) = (budgets.to_vec(), Batch::default());
        Self { shape, priority, ties, budgets, queue, offers, passed, taken: Vec::new() }
    }

    /// Makes the states that were taken, less the visited ones, the frontier's level.
    fn settle(&mut self, resources: Resources<'_>, frontier: &mut Frontier) -> Result<()> {
        frontier.start_level();
        if self.budgets.is_empty() {
            return frontier.visited.admit(&self.taken, &mut frontier.level, resources.meter);
        }
        if self.ties == Ties::Prune {
            frontier.visited.admit(&self.taken, &mut frontier.level, resources.meter)?;
            frontier.visited.drop_evicted(&mut frontier.level);
            return Ok(());
        }
        // Only a state of a lower rank may stand in for another, since the order within a rank says nothing about routes.
        let mut batch = Batch { targets: std::mem::take(&mut self.taken), ..Batch::default() };
        frontier.visited.drop_covered(&mut batch);
        let mut states: Vec<&[u64]> = batch.targets.chunks(self.shape.words).collect();
        states.sort_unstable();
        states.dedup();
        frontier.level = states.concat();
        frontier.visited.admit(&frontier.level, &mut self.taken, resources.meter)
    }
}

impl Algorithm for Dijkstra {
    fn advance<'a>(
        &'a mut self,
        space: &dyn Space,
        resources: Resources<'_>,
        frontier: &'a mut Frontier,
        horizon: &mut Horizon,
    ) -> Found<Option<Run<'a>>> {
        while !frontier.is_expanded() {
            let (meter, stored) = (resources.meter, frontier.counts.stored);
            frontier.expand_round(space, resources, &mut Queueing { search: self, space, meter, horizon, stored })?;
            frontier.check_limits(resources)?;
        }
        // A state may have been queued again at a lower rank, and some ranks have only such states.
        while let Some(rank) = self.queue.least().filter(|rank| horizon.allows(*rank)) {
            self.queue.take(rank, &mut self.taken);
            self.settle(resources, frontier)?;
            if !frontier.level.is_empty() {
                frontier.counts.stored += self.shape.count(&frontier.level) as u64;
                return Ok(Some(Run::of_one_rank(rank, &frontier.level)));
            }
        }
        Ok(None)
    }
}

#[inline]
fn enqueue(queue: &mut BucketQueue, batch: &Batch, priority: Priority, budgets: &[u64], words: usize) {
    let Batch { targets, costs, .. } = batch;
    let now = queue.now();
    match priority {
        Priority::Cost if words == 1 => {
            queue.push_words(targets.iter().zip(costs).map(|(state, cost)| (*state, *cost as u64)))
        }
        Priority::Cost => {
            for (target, cost) in targets.chunks(words).zip(costs) {
                queue.push(now + Rank::of_cost(*cost as u64), target);
            }
        }
        Priority::CostThenFreeMoves => {
            for (target, cost) in targets.chunks(words).zip(costs) {
                queue.push(now + Rank::of_move(*cost), target);
            }
        }
        Priority::DearestMove => {
            for (target, cost) in targets.chunks(words).zip(costs) {
                queue.push(now.max(Rank::of_cost(*cost as u64)), target);
            }
        }
        Priority::Spent if words == 1 => {
            queue.push_words(targets.iter().map(|state| (*state, spent(budgets, &[*state]) - now.cost() as u64)));
        }
        Priority::Spent => {
            for target in targets.chunks(words) {
                queue.push(Rank::of_cost(spent(budgets, target)), target);
            }
        }
    }
}

/// How far the budgets are below the most that their fields can hold. They share a word, so the sum fits one.
#[inline]
fn spent(budgets: &[u64], state: &[u64]) -> u64 {
    let of = |budget: &u64| (!state[0] & budget) >> budget.trailing_zeros();
    match budgets {
        [only] => of(only),
        [first, second] => of(first) + of(second),
        _ => budgets.iter().map(of).sum(),
    }
}
