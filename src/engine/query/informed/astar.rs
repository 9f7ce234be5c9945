//! A*, in O(edges of the states whose cost and estimate sum to less than the answer). Since the heuristic is consistent,
//! a state first leaves the open list at its least cost, so the visited set needs no costs.
//!
//! It works in rounds. One thread takes states and stores the new ones, all threads expand those, and one opens their
//! successors in order. So nothing depends on the number of threads.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::effort::Account;
use super::open_list::{Groups, Key, OpenList};
use super::retrace::{Closed, first_route};
use super::successors::{Pricing, Round, Successors};
use super::walks::{Coverage, mostly_walk};
use super::{Finding, Quest, Technique, Wanted, total};
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Heuristic, VisitedSet, new_visited_set};
use crate::engine::query::rank::Rank;

/// A round takes this share of the states stored so far, so that going down the last total wastes little.
const ROUND_SHARE: u64 = 128;
const LEAST_ROUND: u64 = 16;
const MOST_ROUND: u64 = 64 * BATCH_STATES as u64;
/// Fewer parts than this are expanded before a thread could wake.
const PARALLEL_PARTS: usize = 4;
/// A part has this many states if each stands for all its walks.
const WALKING_PART: usize = 32;
/// A round of this many states shows how many moves are walks.
const WALK_SAMPLE: usize = 32;
/// Walks that cost something are searched again from each state that they start at. That saves only memory, so it waits
/// for this many states, and is only for a walker with few places.
const COSTLY_WALKS_FROM: u64 = 1 << 24;
const COSTLY_WALKER_BITS: u32 = 8;
/// Moves are put off while the open list has more states than this, and this many times the stored ones.
const LONG_OPEN_LIST: usize = 1 << 20;
const OPEN_FOR_EACH_STORED: u64 = 4;

pub(super) struct AStar<'a> {
    quest: Quest<'a>,
    heuristic: Arc<dyn Heuristic>,
    pricing: Pricing,
    visited: Box<dyn VisitedSet>,
    open: OpenList,
    /// Kept if a route is wanted.
    closed: Option<Closed>,
    /// Kept if walks are collapsed.
    coverage: Option<Coverage>,
    /// How many states are to be stored before that is next decided.
    next_weighing: u64,
    /// The states of this round, and its parts, each of one bucket.
    states: Vec<u64>,
    parts: Vec<(Key, Range<usize>)>,
    successors: Vec<Successors>,
    /// The greatest total that the open list has had first.
    bound: Rank,
    has_free_moves: bool,
    /// Of the state that met the target.
    end: Option<Rank>,
    pub account: Account<'a>,
}

impl<'a> AStar<'a> {
    pub fn new(quest: Quest<'a>, heuristic: Arc<dyn Heuristic>) -> Result<Self> {
        let pricing = if quest.wanted == Wanted::FirstRoute { Pricing::CostThenFreeMoves } else { Pricing::Cost };
        Self::with_pricing(quest, heuristic, pricing, Technique::AStar)
    }

    /// It ignores what routes cost so far, and so finds any route.
    pub fn greedy(quest: Quest<'a>, heuristic: Arc<dyn Heuristic>) -> Result<Self> {
        Self::with_pricing(quest, heuristic, Pricing::Nothing, Technique::Greedy)
    }

    fn with_pricing(
        quest: Quest<'a>,
        heuristic: Arc<dyn Heuristic>,
        pricing: Pricing,
        technique: Technique,
    ) -> Result<Self> {
        let (shape, wants_route) = (quest.shape(), quest.wanted == Wanted::FirstRoute);
        let mut search = Self {
            quest,
            heuristic,
            pricing,
            // The first route may pass a state that another dominates.
            visited: new_visited_set(shape, if wants_route { &[] } else { quest.budgets }),
            open: OpenList::new(shape),
            closed: wants_route.then(Closed::default),
            coverage: None,
            next_weighing: 0,
            states: Vec::new(),
            parts: Vec::new(),
            successors: Vec::new(),
            bound: Rank::ZERO,
            has_free_moves: false,
            end: None,
            account: Account::new(technique, quest.resources.work),
        };
        let key = Key { total: Rank::ZERO, so_far: Reverse(Rank::ZERO), is_revisit: false };
        search.open_anew(quest.space.starts(), key)?;
        search.note_bound();
        Ok(search)
    }

    /// No route has a lower rank.
    pub fn bound(&self) -> Rank {
        self.bound
    }

    /// Whether it has met free moves or walks, by which there are countless routes to a state.
    pub fn has_met_detours(&self) -> bool {
        self.coverage.is_some() || self.has_free_moves
    }

    /// The states already stored were reached at their least costs, whatever the heuristic, so they stay.
    pub fn upgrade(&mut self, heuristic: Arc<dyn Heuristic>) -> Result<()> {
        (self.heuristic, self.next_weighing) = (heuristic, 0);
        let mut old = std::mem::replace(&mut self.open, OpenList::new(self.quest.shape()));
        let mut states = Vec::new();
        while let Some(key) = old.take(MOST_ROUND as usize, &mut states) {
            self.open_anew(&states, key)?;
            self.quest.resources.meter.poll(Some(self.account.stored))?;
        }
        self.note_bound();
        Ok(())
    }

    /// Opens states at `key`, but with the totals that the heuristic gives them.
    fn open_anew(&mut self, states: &[u64], key: Key) -> Result<()> {
        let (mut estimates, mut groups) = (Vec::new(), Groups::default());
        self.heuristic.estimate(states, &mut estimates);
        for (state, estimate) in states.chunks(self.quest.shape().words).zip(estimates) {
            match total(key.so_far.0, estimate) {
                Some(total) => {
                    let group = groups.find(Key { total, ..key });
                    groups.push(group, state);
                }
                None => self.account.dead_ends += 1,
            }
        }
        groups.drain_into(&mut self.open, self.quest.resources.meter)
    }

    fn note_bound(&mut self) {
        if let Some(key) = self.open.least() {
            self.bound = self.bound.max(key.total);
            self.quest.note_proved(self.bound);
        }
    }

    /// Searches for one round. True if that ends the search, and `finding` is due.
    pub fn advance(&mut self) -> Result<bool> {
        let meter = self.quest.resources.meter;
        let Some(least) = self.open.least().filter(|key| !self.quest.is_beyond_bound(key.total)) else {
            return Ok(true);
        };
        self.take_round(least.total)?;
        if self.end.is_some() {
            return Ok(true);
        }
        meter.check_states(self.account.stored)?;
        self.weigh_walks()?;
        self.expand_round()?;
        self.note_bound();
        if let Some(better) = self.visited.outgrown(meter) {
            self.visited = better;
        }
        meter.poll(Some(self.account.stored))?;
        Ok(false)
    }

    /// Takes states of the least total, and stops at one that meets the target.
    fn take_round(&mut self, total: Rank) -> Result<()> {
        let (shape, meter) = (self.quest.shape(), self.quest.resources.meter);
        let mut room = (self.account.stored / ROUND_SHARE).clamp(LEAST_ROUND, MOST_ROUND) as usize;
        let mut taken = Vec::new();
        self.states.clear();
        self.parts.clear();
        while room > 0 && self.open.least().is_some_and(|key| key.total == total) {
            let key = self.open.take(room, &mut taken).expect("there is a least");
            room -= shape.count(&taken);
            let first = self.states.len();
            if key.is_revisit {
                self.states.extend_from_slice(&taken);
            } else {
                // The estimate is 0 wherever the target is met, and a walk that passed such a state has opened it.
                let may_end = key.so_far.0 == total;
                if let Some(coverage) = self.coverage.as_mut().filter(|_| !may_end) {
                    coverage.drop_passed(&mut taken, key.so_far.0);
                }
                self.visited.admit(&taken, &mut self.states, meter)?;
                let new = &self.states[first..];
                self.account.stored += shape.count(new) as u64;
                if let Some(closed) = &mut self.closed {
                    closed.add(new, key.so_far.0, meter)?;
                }
                if may_end && self.quest.first_hit(new)?.is_some() {
                    self.end = Some(total);
                    return Ok(());
                }
            }
            let (end, size) = (self.states.len(), self.part_states() * shape.words);
            self.parts.extend((first..end).step_by(size).map(|start| (key, start..end.min(start + size))));
        }
        Ok(())
    }

    fn part_states(&self) -> usize {
        if self.coverage.is_some() { WALKING_PART } else { BATCH_STATES }
    }

    /// Finding the first route takes the rank of every state, so its walks are never collapsed.
    fn weigh_walks(&mut self) -> Result<()> {
        let (quest, is_forced) = (self.quest, self.quest.forced.is_some());
        if self.account.stored < self.next_weighing || (quest.shape().count(&self.states) < WALK_SAMPLE && !is_forced) {
            return Ok(());
        }
        let is_large = self.account.stored >= COSTLY_WALKS_FROM;
        self.next_weighing = if is_large { u64::MAX } else { COSTLY_WALKS_FROM };
        if let (Some(walker), None, None) = (self.heuristic.walker(), &self.coverage, &self.closed)
            && (is_forced || mostly_walk(quest, walker, &self.states, is_large && walker.bits <= COSTLY_WALKER_BITS)?)
        {
            self.coverage = Some(Coverage::new(walker, quest.shape()));
        }
        Ok(())
    }

    fn expand_round(&mut self) -> Result<()> {
        let is_brief = self.states.len() < PARALLEL_PARTS * self.part_states() * self.quest.shape().words;
        let Self { quest, open, coverage, states, parts, successors, account, .. } = self;
        let is_long = open.len() > LONG_OPEN_LIST.max((OPEN_FOR_EACH_STORED * account.stored) as usize);
        let round = Round {
            quest: *quest,
            heuristic: &*self.heuristic,
            visited: &*self.visited,
            pricing: self.pricing,
            is_partial: is_long && self.pricing != Pricing::Nothing && coverage.is_none(),
            walker: coverage.as_ref().map(|coverage| coverage.walker),
            stored: account.stored,
        };
        successors.resize_with(successors.len().max(parts.len()), Successors::default);
        let fill = |(own, (key, range)): (&mut Successors, &(Key, Range<usize>))| {
            own.fill(round, *key, &states[range.clone()]);
        };
        let mut jobs = successors.iter_mut().zip(&*parts);
        if is_brief || !quest.resources.workers.try_share(&mut jobs, fill) {
            for job in jobs {
                fill(job);
            }
        }
        for (own, (key, _)) in successors.iter_mut().zip(&*parts) {
            if let Some(problem) = own.error.take() {
                return Err(problem);
            }
            if let Some(coverage) = coverage {
                coverage.add(&own.walks, key.so_far.0, quest.resources.meter)?;
            }
            self.has_free_moves |= own.has_free_moves;
            account.expanded += own.expanded;
            account.edges += own.edges;
            account.dead_ends += own.dead_ends;
            own.groups.drain_into(open, quest.resources.meter)?;
        }
        Ok(())
    }

    pub fn finding(self) -> Result<Finding> {
        let Self { quest, heuristic, pricing, visited, open, closed, end, mut account, .. } = self;
        drop((visited, open));
        let finding = match (end, closed) {
            (None, _) => Finding::NoRoute,
            (Some(_), _) if pricing == Pricing::Nothing => Finding::SomeRoute,
            (Some(rank), None) => Finding::LeastCost(rank.cost()),
            (Some(rank), Some(closed)) => {
                Finding::FirstRoute(first_route(quest, &*heuristic, closed, rank, &mut account)?)
            }
        };
        account.answers = 1;
        Ok(finding)
    }
}
