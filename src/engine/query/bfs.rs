//! Breadth-first search, in O(edges). A state's rank is its number of moves. If ties are kept, the states of one rank
//! come in the order of their first routes.

use super::Resources;
use super::frontier::{Algorithm, Frontier, Horizon, Sink, Tally, Ties};
use super::history::Run;
use super::rank::Rank;
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Batch, Found, NARROW_LEVEL, SearchError, Sifted, Space, VisitedSet};
use crate::meter::Meter;

/// Narrow levels are searched this many at a time: few at first, since those beyond the target are wasted.
const FEWEST_LEVELS_AHEAD: u64 = 8;
const MOST_LEVELS_AHEAD: u64 = 256;

pub(super) struct Bfs {
    ties: Ties,
    /// Whether a state may be dropped between being met and being expanded.
    evicts: bool,
    /// The states met so far that are one move beyond the frontier's level, in `targets`.
    next_level: Batch,
    /// How many words of those the caller has seen.
    shown: usize,
    /// Of `next_level`. `None` before the start states.
    rank: Option<Rank>,
    ahead: RunAhead,
}

/// The narrow levels that were last searched in one go.
#[derive(Default)]
struct RunAhead {
    /// The level that it started from, and then the others.
    queue: Batch,
    /// Where the others begin, and their sizes.
    first: usize,
    sizes: Vec<u32>,
    /// Of the first of those.
    rank: Rank,
    /// With the level that it started from stored and expanded.
    before: Tally,
}

/// Stores the targets of moves in the next level.
struct Admission<'a> {
    space: &'a dyn Space,
    meter: &'a Meter,
    next_level: &'a mut Batch,
}

impl Sink for Admission<'_> {
    const LOOKS_UP: bool = true;

    /// The moves of an unfinished state may stay: they come first anyway, and if it has an error the search ends.
    #[inline]
    fn sift(&mut self, visited: &mut dyn VisitedSet, states: &[u64]) -> Result<Sifted> {
        // A set that is far larger than the cache gains more from prefetching a batch.
        if !visited.rewards_order()
            && let Some(sieve) = visited.sieve()
            && let Some(sifter) = self.space.sifter(sieve.form(), states.len().min(BATCH_STATES))
        {
            return sifter.sift(states, sieve, self.next_level);
        }
        Ok(Sifted::default())
    }

    fn absorb(&mut self, visited: &mut dyn VisitedSet, batch: &Batch, error: Option<SearchError>) -> Found<()> {
        match error {
            Some(error) => Err(error),
            None => Ok(visited.admit(&batch.targets, &mut self.next_level.targets, self.meter)?),
        }
    }
}

impl Bfs {
    /// `budgets` are the masks of those that are pruned.
    pub fn new(ties: Ties, budgets: &[u64]) -> Self {
        let evicts = ties == Ties::Prune && !budgets.is_empty();
        Self { ties, evicts, next_level: Batch::default(), shown: 0, rank: None, ahead: RunAhead::default() }
    }

    fn descend(&mut self, resources: Resources<'_>, frontier: &mut Frontier) -> Result<()> {
        let spare = &mut self.next_level.targets;
        frontier.start_level();
        std::mem::swap(&mut frontier.level, spare);
        self.shown = 0;
        if self.evicts {
            frontier.visited.drop_evicted(&mut frontier.level);
        }
        if self.ties == Ties::Prune && frontier.level.len() > 4 * GROUPS && frontier.visited.rewards_order() {
            resources.meter.grow(spare, frontier.level.len())?;
            group_by_high_bits(&mut frontier.level, spare, frontier.shape.bits);
        }
        Ok(())
    }

    /// Searches on from a narrow level, whose moves lead to `rank`, in one call of compiled code. False if that completed
    /// no level.
    fn run_ahead(
        &mut self,
        space: &dyn Space,
        meter: &Meter,
        frontier: &mut Frontier,
        rank: Rank,
        horizon: &Horizon,
    ) -> Result<bool> {
        let Frontier { visited, level, counts, .. } = frontier;
        let Some(sieve) = visited.sieve() else { return Ok(false) };
        let Some(sifter) = space.sifter(sieve.form(), level.len()) else { return Ok(false) };
        let within_limit = meter.states_left(counts.stored) / NARROW_LEVEL as u64;
        let further = (counts.expanded / 64).clamp(FEWEST_LEVELS_AHEAD, MOST_LEVELS_AHEAD).min(within_limit);
        let levels = 1 + (horizon.most_cost - rank.cost()).min(further.into()) as usize;

        (self.ahead.first, self.ahead.rank) = (level.len(), rank);
        self.ahead.before = Tally { stored: counts.stored, expanded: counts.expanded + level.len() as u64 };
        let RunAhead { queue, sizes, .. } = &mut self.ahead;
        queue.targets.clone_from(level);
        let sifted = sifter.sift_levels(queue, sieve, levels, sizes)?;
        let met: usize = sizes.iter().map(|size| *size as usize).sum();
        let (whole_levels, unfinished_level) = queue.targets.split_at(level.len() + met);
        counts.stored += met as u64;
        counts.expanded += sifted.states as u64;
        counts.edges += sifted.edges;

        // What it stopped at is the rest of the level being expanded if it bailed out, and else a whole new level.
        let waiting = &whole_levels[sifted.states..];
        level.clear();
        if sifted.has_bailed {
            level.extend_from_slice(waiting);
            self.next_level.targets.extend_from_slice(unfinished_level);
            self.rank = Some(rank + Rank::of_cost(sizes.len() as u64));
        } else {
            self.next_level.targets.extend_from_slice(waiting);
            self.shown = waiting.len();
            self.rank = Some(rank + Rank::of_cost(sizes.len() as u64 - 1));
        }
        Ok(!sizes.is_empty())
    }
}

impl RunAhead {
    fn run(&self) -> Run<'_> {
        let met: usize = self.sizes.iter().map(|size| *size as usize).sum();
        Run { rank: self.rank, states: &self.queue.targets[self.first..][..met], sizes: &self.sizes }
    }
}

impl Algorithm for Bfs {
    fn advance<'a>(
        &'a mut self,
        space: &dyn Space,
        resources: Resources<'_>,
        frontier: &'a mut Frontier,
        horizon: &mut Horizon,
    ) -> Found<Option<Run<'a>>> {
        let meter = resources.meter;
        if let Some(rank) = self.rank {
            let next = if frontier.is_expanded() { rank + Rank::of_cost(1) } else { rank };
            if !horizon.allows(next) || (frontier.is_expanded() && self.next_level.targets.is_empty()) {
                return Ok(None);
            }
            if frontier.is_expanded() {
                self.descend(resources, frontier)?;
                self.rank = Some(next);
                let is_narrow = frontier.level.len() <= NARROW_LEVEL && !self.evicts;
                if is_narrow && self.run_ahead(space, meter, frontier, next, horizon)? {
                    return Ok(Some(self.ahead.run()));
                }
            }
        }
        let next_level = &mut self.next_level;
        let outcome = match self.rank {
            Some(_) => frontier.expand_round(space, resources, &mut Admission { space, meter, next_level }),
            None => frontier.visited.admit(space.starts(), &mut next_level.targets, meter).map_err(SearchError::from),
        };
        let met = &self.next_level.targets[self.shown..];
        self.shown += met.len();
        frontier.counts.stored += frontier.shape.count(met) as u64;
        outcome?;
        Ok(Some(Run::of_one_rank(*self.rank.get_or_insert(Rank::ZERO), met)))
    }

    fn tally_before_running_ahead(&self, cost: u128) -> Option<Tally> {
        let RunAhead { sizes, rank, before, .. } = &self.ahead;
        let Some(further) = cost.checked_sub(rank.cost()) else { return Some(Tally { expanded: 0, ..*before }) };
        let last = *sizes.get(usize::try_from(further).ok()?)?;
        let earlier: u64 = sizes[..further as usize].iter().map(|size| u64::from(*size)).sum();
        Some(Tally { stored: before.stored + earlier + u64::from(last), expanded: before.expanded + earlier })
    }
}

const GROUPS: usize = 1 << 12;

/// One pass of a counting sort on states of one word, so that their lookups fall near one another. Leaves `spare` empty.
fn group_by_high_bits(states: &mut Vec<u64>, spare: &mut Vec<u64>, bits: u32) {
    let group = |state: u64| (state >> bits.saturating_sub(GROUPS.ilog2())) as usize % GROUPS;
    let mut places = vec![0; GROUPS];
    for state in states.iter() {
        places[group(*state)] += 1;
    }
    let mut total = 0;
    for place in &mut places {
        let count = *place;
        *place = total;
        total += count;
    }
    spare.resize(states.len(), 0);
    for state in states.drain(..) {
        spare[places[group(state)]] = state;
        places[group(state)] += 1;
    }
    std::mem::swap(states, spare);
}
