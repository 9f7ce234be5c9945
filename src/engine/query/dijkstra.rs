//! Dijkstra's algorithm over a bucket queue: O(edges) for costs below 64, and O(edges log edges) otherwise. A state is
//! stored when it leaves the queue, with all the others of its rank.

use super::Resources;
use super::bucket_queue::BucketQueue;
use super::frontier::{Algorithm, Frontier, Horizon, Sift, Ties};
use super::plan::Priority;
use super::rank::Rank;
use crate::diagnostic::Result;
use crate::engine::graph::{Batch, Found, Space};

pub(super) struct Dijkstra {
    priority: Priority,
    ties: Ties,
    /// The masks of those that are pruned.
    budgets: Vec<u64>,
    queue: BucketQueue,
    /// The states last taken from the queue, with repeats.
    taken: Vec<u64>,
}

impl Dijkstra {
    pub fn new(space: &dyn Space, priority: Priority, ties: Ties, budgets: &[u64]) -> Self {
        let mut queue = BucketQueue::new();
        for start in space.starts().chunks(space.shape().words) {
            let rank = match priority {
                Priority::Cost | Priority::CostThenFreeMoves | Priority::DearestMove => Rank::ZERO,
                Priority::Spent => spent(budgets, start),
            };
            queue.push(rank, start);
        }
        Self { priority, ties, budgets: budgets.to_vec(), queue, taken: Vec::new() }
    }

    fn enqueue(&mut self, Batch { targets, costs, .. }: &Batch, words: usize) {
        let now = self.queue.now();
        match self.priority {
            Priority::Cost if words == 1 => self.queue.push_words(targets, costs),
            Priority::Cost => {
                for (target, cost) in targets.chunks(words).zip(costs) {
                    self.queue.push(now + Rank::of_cost(*cost as u64), target);
                }
            }
            Priority::CostThenFreeMoves => {
                for (target, cost) in targets.chunks(words).zip(costs) {
                    self.queue.push(now + Rank::of_move(*cost), target);
                }
            }
            Priority::DearestMove => {
                for (target, cost) in targets.chunks(words).zip(costs) {
                    self.queue.push(now.max(Rank::of_cost(*cost as u64)), target);
                }
            }
            Priority::Spent => {
                for target in targets.chunks(words) {
                    self.queue.push(spent(&self.budgets, target), target);
                }
            }
        }
    }

    /// Makes the states that were taken, less the visited ones, the frontier's level.
    fn settle(&mut self, words: usize, resources: Resources<'_>, frontier: &mut Frontier) -> Result<()> {
        frontier.start_level();
        if self.ties == Ties::Prune || self.budgets.is_empty() {
            frontier.visited.admit(&self.taken, &mut frontier.level, resources.meter)?;
            frontier.visited.drop_evicted(&mut frontier.level);
            return Ok(());
        }
        // Only a state of a lower rank may stand in for another, since the order within a rank says nothing about routes.
        let mut batch = Batch { targets: std::mem::take(&mut self.taken), ..Batch::default() };
        frontier.visited.drop_covered(&mut batch);
        let mut states: Vec<&[u64]> = batch.targets.chunks(words).collect();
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
    ) -> Found<Option<(Rank, &'a [u64])>> {
        let shape = space.shape();
        while !frontier.is_expanded() {
            frontier.expand_round(space, resources, Sift::Always, |_, batch, error| {
                match error {
                    Some(error) if error.problem().code.is_exhaustion() => return Err(error),
                    Some(error) => horizon.defer(error),
                    None => {}
                }
                self.enqueue(batch, shape.words);
                Ok(())
            })?;
            frontier.check_limits(resources)?;
        }
        let Some(rank) = self.queue.least().filter(|rank| horizon.allows(self.queue.now(), *rank)) else {
            return Ok(None);
        };
        self.queue.take(rank, &mut self.taken);
        self.settle(shape.words, resources, frontier)?;
        frontier.counts.stored += shape.count(&frontier.level) as u64;
        Ok(Some((rank, &frontier.level)))
    }
}

/// How far the budgets are below the most that their fields can hold. They share a word, so the sum fits one.
#[inline]
fn spent(budgets: &[u64], state: &[u64]) -> Rank {
    Rank::of_cost(budgets.iter().map(|budget| (!state[0] & budget) >> budget.trailing_zeros()).sum())
}
