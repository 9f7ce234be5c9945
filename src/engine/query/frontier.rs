//! The states that a best-first search is expanding, and those that it has seen.

use super::Resources;
use super::rank::Rank;
use crate::diagnostic::Result;
use crate::engine::graph::{
    BATCH_STATES, Batch, Expansion, Found, OnError, SearchError, Space, VisitedSet, new_visited_set,
};

/// About how many edges are followed before the caller sees their targets. It does not depend on the threads, so nor
/// does any answer.
const ROUND_EDGES: u64 = 1 << 18;
/// Fewer states than this are expanded before a thread could wake.
const PARALLEL_STATES: usize = 16 * BATCH_STATES;

pub(super) struct Frontier {
    pub visited: Box<dyn VisitedSet>,
    /// The states of one rank.
    pub level: Vec<u64>,
    /// How many words of `level` have been expanded.
    done: usize,
    parts: Vec<Part>,
    pub counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub stored: u64,
    pub expanded: u64,
    edges: u64,
    next_poll: u64,
}

/// When the moves to visited states are dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sift {
    Always,
    /// For a search that looks each target up at once anyway, unless other threads can do that for it.
    WhenShared,
}

/// What one thread makes of up to `BATCH_STATES` states.
#[derive(Default)]
struct Part {
    expansion: Expansion,
    /// Before any were dropped.
    edges: usize,
    error: Option<SearchError>,
}

impl Frontier {
    /// `budgets` are the masks of those to prune.
    pub fn new(space: &dyn Space, budgets: &[u64]) -> Self {
        let visited = new_visited_set(space.shape(), budgets);
        Self { visited, level: Vec::new(), done: 0, parts: vec![Part::default()], counts: Counts::default() }
    }

    pub fn is_expanded(&self) -> bool {
        self.done == self.level.len()
    }

    /// Empties the level, for the caller to fill.
    pub fn start_level(&mut self) {
        self.level.clear();
        self.done = 0;
    }

    pub fn check_limits(&mut self, resources: Resources<'_>) -> Result<()> {
        resources.meter.check_states(self.counts.stored)?;
        if self.counts.expanded >= self.counts.next_poll {
            self.counts.next_poll = self.counts.expanded + BATCH_STATES as u64;
            resources.meter.poll(Some(self.counts.stored))?;
            if let Some(better) = self.visited.outgrown(resources.meter) {
                self.visited = better;
            }
        }
        Ok(())
    }

    /// Expands the next states of the level, and hands `absorb` their moves and their gravest error, batch by batch.
    /// Threads only read the visited set, and this one then adds to it in order.
    pub fn expand_round(
        &mut self,
        space: &dyn Space,
        resources: Resources<'_>,
        sift: Sift,
        mut absorb: impl FnMut(&mut dyn VisitedSet, &Batch, Option<SearchError>) -> Found<()>,
    ) -> Found<()> {
        let Self { visited, level, done, parts, counts } = self;
        let words = space.shape().words;
        let round = &level[*done..level.len().min(*done + counts.round_states() * words)];
        *done += round.len();
        counts.expanded += (round.len() / words) as u64;

        let batches = round.chunks(BATCH_STATES * words);
        let is_shared = round.len() >= PARALLEL_STATES * words && {
            parts.resize_with(parts.len().max(batches.len()), Part::default);
            let jobs = parts.iter_mut().zip(batches.clone());
            resources.workers.try_share(jobs, |(part, states)| part.fill(space, states, Some(&**visited)))
        };
        for (position, states) in batches.enumerate() {
            let part = &mut parts[if is_shared { position } else { 0 }];
            if !is_shared {
                part.fill(space, states, (sift == Sift::Always).then_some(&**visited));
            }
            counts.edges += part.edges as u64;
            absorb(&mut **visited, &part.expansion.batch, part.error.take())?;
        }
        Ok(())
    }
}

impl Counts {
    /// Rounds start small, and grow to about `ROUND_EDGES`.
    fn round_states(&self) -> usize {
        let states = ROUND_EDGES * (self.expanded + 1) / (self.edges + 1);
        states.min(self.expanded + BATCH_STATES as u64).clamp(16, ROUND_EDGES) as usize
    }
}

impl Part {
    fn fill(&mut self, space: &dyn Space, states: &[u64], visited: Option<&dyn VisitedSet>) {
        let shape = space.shape();
        // Without free moves, no route can turn up that excuses an error.
        self.expansion.fill(space, states, if shape.uniform { OnError::Stop } else { OnError::GoOn });
        self.error = self.expansion.gravest_error(states, shape.words);
        self.edges = shape.count(&self.expansion.batch.targets);
        if let Some(visited) = visited {
            visited.drop_covered(&mut self.expansion.batch);
        }
    }
}

/// How far a search goes on.
pub(super) struct Horizon {
    /// No state of a greater cost is met.
    pub most_cost: Option<u128>,
    /// An error at the current cost. It stands unless the caller is satisfied before the cost rises.
    pub deferred: Option<SearchError>,
}

impl Horizon {
    pub fn defer(&mut self, error: SearchError) {
        self.deferred.get_or_insert(error);
    }

    pub fn allows(&self, now: Rank, next: Rank) -> bool {
        let most = if self.deferred.is_some() { Some(now.cost()) } else { self.most_cost };
        most.is_none_or(|most| next.cost() <= most)
    }
}

/// Whether a state is skipped when a later one of its own rank dominates it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ties {
    Prune,
    /// Skipping such a state can change which route is first.
    Keep,
}

/// An order in which to fill a frontier.
pub(super) trait Algorithm: Send {
    /// Some new states, and their rank, which never falls. `None` at the horizon, or when there are no more.
    fn advance<'a>(
        &'a mut self,
        space: &dyn Space,
        resources: Resources<'_>,
        frontier: &'a mut Frontier,
        horizon: &mut Horizon,
    ) -> Found<Option<(Rank, &'a [u64])>>;
}
