//! Breadth-first search, in O(edges). A state's rank is its number of moves. If ties are kept, the states of one rank
//! come in the order of their first routes.

use super::Resources;
use super::frontier::{Algorithm, Frontier, Horizon, Sift, Ties};
use super::rank::Rank;
use crate::diagnostic::Result;
use crate::engine::graph::{Found, SearchError, Space};

pub(super) struct Bfs {
    ties: Ties,
    /// The states met so far that are one move beyond the frontier's level.
    next_level: Vec<u64>,
    /// Of `next_level`. `None` before the start states.
    rank: Option<Rank>,
}

impl Bfs {
    pub fn new(ties: Ties) -> Self {
        Self { ties, next_level: Vec::new(), rank: None }
    }

    fn descend(&mut self, space: &dyn Space, resources: Resources<'_>, frontier: &mut Frontier) -> Result<()> {
        frontier.start_level();
        std::mem::swap(&mut frontier.level, &mut self.next_level);
        if self.ties == Ties::Prune {
            frontier.visited.drop_evicted(&mut frontier.level);
            if frontier.level.len() > 4 * GROUPS && frontier.visited.rewards_order() {
                resources.meter.grow(&mut self.next_level, frontier.level.len())?;
                group_by_high_bits(&mut frontier.level, &mut self.next_level, space.shape().bits);
            }
        }
        Ok(())
    }

    fn expand(&mut self, space: &dyn Space, resources: Resources<'_>, frontier: &mut Frontier) -> Found<()> {
        frontier.expand_round(space, resources, Sift::WhenShared, |visited, batch, error| match error {
            Some(error) => Err(error),
            None => Ok(visited.admit(&batch.targets, &mut self.next_level, resources.meter)?),
        })
    }
}

impl Algorithm for Bfs {
    fn advance<'a>(
        &'a mut self,
        space: &dyn Space,
        resources: Resources<'_>,
        frontier: &'a mut Frontier,
        horizon: &mut Horizon,
    ) -> Found<Option<(Rank, &'a [u64])>> {
        if let Some(rank) = self.rank.filter(|_| frontier.is_expanded()) {
            let deeper = rank + Rank::of_cost(1);
            if self.next_level.is_empty() || !horizon.allows(rank, deeper) {
                return Ok(None);
            }
            self.descend(space, resources, frontier)?;
            self.rank = Some(deeper);
        }
        let known = self.next_level.len();
        let outcome = match self.rank {
            Some(_) => self.expand(space, resources, frontier),
            None => {
                frontier.visited.admit(space.starts(), &mut self.next_level, resources.meter).map_err(SearchError::from)
            }
        };
        let met = &self.next_level[known..];
        frontier.counts.stored += space.shape().count(met) as u64;
        outcome?;
        Ok(Some((*self.rank.get_or_insert(Rank::ZERO), met)))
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
