//! The states that a best-first search is expanding, and those that it has seen.

use std::ops::Range;

use super::Resources;
use super::history::Run;
use super::pace::Pace;
use super::rank::Rank;
use crate::diagnostic::Result;
use crate::engine::graph::{
    BATCH_STATES, Batch, Expansion, Found, NARROW_LEVEL, OnError, SearchError, Shape, Sifted, Space, VisitedSet,
    new_visited_set,
};

/// About how many edges are followed before the caller sees their targets. It does not depend on the threads, so nor
/// does any answer.
pub(super) const ROUND_EDGES: u64 = 1 << 18;
/// Fewer states than this are expanded before a thread could wake.
pub(super) const PARALLEL_STATES: usize = 16 * BATCH_STATES;
/// The same for edges, where one thread would sift them.
const PARALLEL_SIFTED_EDGES: u64 = 1 << 16;
/// A shorter round may still be shared with a helper that is awake, in parts of at least this many states.
const BRIEF_PART_STATES: usize = 48;
const BRIEF_PARTS: usize = 8;

pub(super) struct Frontier {
    pub shape: Shape,
    pub visited: Box<dyn VisitedSet>,
    /// The states of one rank.
    pub level: Vec<u64>,
    /// How many words of `level` have been expanded.
    done: usize,
    parts: Vec<Part>,
    pace: Pace,
    pub counts: Counts,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub stored: u64,
    pub expanded: u64,
    pub edges: u64,
    next_poll: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub stored: u64,
    pub expanded: u64,
}

/// Where the moves of a round go.
pub(super) trait Sink {
    /// Whether it looks each target up at once anyway, so that dropping visited ones first pays only on other threads.
    const LOOKS_UP: bool;

    /// Takes the moves of as many of `states` as compiled code can sift for it, which may be none.
    fn sift(&mut self, visited: &mut dyn VisitedSet, states: &[u64]) -> Result<Sifted>;

    /// Takes a batch of moves, and the gravest error in making them.
    fn absorb(&mut self, visited: &mut dyn VisitedSet, batch: &Batch, error: Option<SearchError>) -> Found<()>;
}

/// What one thread makes of up to `BATCH_STATES` states. It has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct Part {
    expansion: Expansion,
    /// Before any were dropped.
    edges: usize,
    error: Option<SearchError>,
}

impl Frontier {
    /// `budgets` are the masks of those to prune.
    pub fn new(space: &dyn Space, budgets: &[u64]) -> Self {
        let shape = space.shape();
        let visited = new_visited_set(shape, budgets);
        Self {
            shape,
            visited,
            level: Vec::new(),
            done: 0,
            parts: vec![Part::default()],
            pace: Pace::default(),
            counts: Counts::default(),
        }
    }

    pub fn is_expanded(&self) -> bool {
        self.done == self.level.len()
    }

    /// Empties the level, for the caller to fill.
    pub fn start_level(&mut self) {
        self.level.clear();
        self.done = 0;
    }

    #[inline]
    pub fn check_limits(&mut self, resources: Resources<'_>) -> Result<()> {
        resources.meter.check_states(self.counts.stored)?;
        if self.counts.expanded >= self.counts.next_poll {
            self.poll(resources)?;
        }
        Ok(())
    }

    fn poll(&mut self, resources: Resources<'_>) -> Result<()> {
        self.counts.next_poll = self.counts.expanded + BATCH_STATES as u64;
        resources.meter.poll(Some(self.counts.stored))?;
        if let Some(better) = self.visited.outgrown(resources.meter) {
            self.visited = better;
        }
        Ok(())
    }

    /// Expands the next states of the level into `sink`, in order.
    #[inline]
    pub fn expand_round(&mut self, space: &dyn Space, resources: Resources<'_>, sink: &mut impl Sink) -> Found<()> {
        let (first, left) = (self.done, self.shape.count(&self.level[self.done..]));
        let count = if left <= NARROW_LEVEL { left } else { left.min(self.counts.round_states()) };
        self.done += count * self.shape.words;
        self.counts.expanded += count as u64;
        let filled =
            if count < 2 * BRIEF_PART_STATES { 0 } else { self.try_sharing(space, resources, first..self.done) };
        if filled == 0 {
            return self.expand_alone(space, first..self.done, sink);
        }
        for part in &mut self.parts[..filled] {
            part.drain_into(sink, &mut *self.visited, &mut self.counts)?;
        }
        Ok(())
    }

    /// Has several threads fill parts for some words of the level, if that pays, and says how many. They only read the
    /// visited set.
    fn try_sharing(&mut self, space: &dyn Space, resources: Resources<'_>, round: Range<usize>) -> usize {
        let Self { visited, level, parts, pace, counts, shape, .. } = self;
        let count = shape.count(&level[round.clone()]);
        let has_many_edges = || count as u64 * (counts.edges / counts.expanded + 1) >= PARALLEL_SIFTED_EDGES;
        let is_long =
            count >= PARALLEL_STATES && (has_many_edges() || visited.rewards_order() || visited.sieve().is_none());
        if !is_long && !pace.shares(counts.expanded) {
            return 0;
        }
        // An even number of parts, so that two threads end together.
        let part_count = (count / BRIEF_PART_STATES).min(BRIEF_PARTS) & !1;
        let size = if is_long { BATCH_STATES } else { count.div_ceil(part_count).min(BATCH_STATES) };
        let batches = level[round].chunks(size * shape.words);
        let filled = batches.len();
        parts.resize_with(parts.len().max(filled), Part::default);
        let jobs = parts[..filled].iter_mut().zip(batches);
        let fill = |(part, states): (&mut Part, _)| part.fill(space, states, Some(&**visited));
        let is_filled = if is_long {
            resources.workers.try_share(jobs, fill)
        } else {
            // Which error is the gravest depends on where batches end, so one thread must look again.
            resources.workers.try_share_briefly(jobs, fill) && parts[..filled].iter().all(|part| part.error.is_none())
        };
        if is_filled { filled } else { 0 }
    }

    #[inline]
    fn expand_alone<S: Sink>(&mut self, space: &dyn Space, round: Range<usize>, sink: &mut S) -> Found<()> {
        let Self { visited, level, parts, counts, shape, .. } = self;
        let (round, batch_words) = (&level[round], BATCH_STATES * shape.words);
        let mut done = 0;
        while done < round.len() {
            let sifted = sink.sift(&mut **visited, &round[done..])?;
            counts.edges += sifted.edges;
            done += sifted.states * shape.words;
            if done < round.len() {
                // Batches end where they do on other threads, so that the same error is the gravest.
                let end = if done < batch_words { batch_words } else { (done + 1).next_multiple_of(batch_words) };
                parts[0].fill(space, &round[done..round.len().min(end)], (!S::LOOKS_UP).then_some(&**visited));
                parts[0].drain_into(sink, &mut **visited, counts)?;
                done = end;
            }
        }
        Ok(())
    }
}

impl Counts {
    /// Rounds start small, and grow to about `ROUND_EDGES`.
    fn round_states(&self) -> usize {
        let states = ROUND_EDGES * (self.expanded + 1) / (self.edges + 1);
        states.min(self.expanded + BATCH_STATES as u64).clamp(NARROW_LEVEL as u64, ROUND_EDGES) as usize
    }
}

impl Part {
    #[inline]
    fn drain_into(&mut self, sink: &mut impl Sink, visited: &mut dyn VisitedSet, counts: &mut Counts) -> Found<()> {
        counts.edges += self.edges as u64;
        sink.absorb(visited, &self.expansion.batch, self.error.take())
    }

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
    pub most_cost: u128,
    /// An error at the current cost. It stands unless the caller is satisfied before the cost rises.
    pub deferred: Option<SearchError>,
}

impl Horizon {
    pub fn new(most_cost: Option<u64>) -> Self {
        Self { most_cost: most_cost.map_or(u128::MAX, u128::from), deferred: None }
    }

    pub fn defer(&mut self, error: SearchError, now: Rank) {
        self.deferred.get_or_insert(error);
        self.most_cost = self.most_cost.min(now.cost());
    }

    #[inline]
    pub fn allows(&self, rank: Rank) -> bool {
        rank.cost() <= self.most_cost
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
    /// Some new states, whose ranks never fall. `None` at the horizon, or when there are no more.
    fn advance<'a>(
        &'a mut self,
        space: &dyn Space,
        resources: Resources<'_>,
        frontier: &'a mut Frontier,
        horizon: &mut Horizon,
    ) -> Found<Option<Run<'a>>>;

    /// If it has run ahead of the states of this cost, what it would have done by stopping there.
    fn tally_before_running_ahead(&self, _cost: u128) -> Option<Tally> {
        None
    }
}
