//! IDA*: depth-first searches under a rising limit on the total. It stores nothing, and so expands a state once for
//! each route to it. That pays only where those are few.
//!
//! Threads take the branches of a search in order, and only those up to the first that has a route count. So nothing
//! depends on the number of threads.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::descent::{Descent, Trail, path_along};
use super::effort::Account;
use super::{Finding, Quest, Technique, Wanted};
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Heuristic};
use crate::engine::query::rank::Rank;

/// Branches differ a lot in size, so threads need many.
const BRANCHES: usize = 512;
/// Each branch copies the route to it.
const DEEPEST_BRANCHING: usize = 32;
const BLOCKS_A_POLL: u64 = 16;

pub(super) struct IdaStar<'a> {
    quest: Quest<'a>,
    /// Of the next search. No route has a lower rank.
    pub limit: Rank,
    pub account: Account<'a>,
}

pub(super) enum Iteration {
    Ended(Finding),
    /// No route is within the limit, as it took this many states to show.
    Passed(u64),
    /// It would have expanded too many states, or it met moves of cost 0, round which it could go for ever.
    GaveUp,
}

/// What came of one branch. It may have been cut short, once it could no longer count.
struct Branch {
    found: Result<Option<Trail>>,
    next_limit: Rank,
    expanded: u64,
    edges: u64,
}

impl<'a> IdaStar<'a> {
    pub fn new(quest: Quest<'a>, limit: Rank) -> Self {
        Self { quest, limit, account: Account::new(Technique::IdaStar, quest.resources.work) }
    }

    /// Searches within the limit, expanding about `most` states at the most, and raises it. `stored` is for progress.
    pub fn iterate(&mut self, heuristic: &dyn Heuristic, most: u64, stored: u64) -> Result<Iteration> {
        if self.limit == Rank::INFINITE || self.quest.is_beyond_bound(self.limit) {
            return Ok(Iteration::Ended(Finding::NoRoute));
        }
        let mut trunk = Descent::from_starts(self.quest, heuristic, self.limit)?;
        while (1..BRANCHES).contains(&trunk.width()) && trunk.depth() < DEEPEST_BRANCHING {
            trunk.advance(BRANCHES, |_, _| true)?;
        }
        let branches = self.search_branches(&trunk, most.saturating_sub(trunk.expanded), stored);

        let (mut expanded, mut next_limit, mut found) = (trunk.expanded, trunk.next_limit, trunk.found);
        self.account.edges += trunk.edges;
        for branch in branches.into_iter().map_while(OnceLock::into_inner) {
            expanded += branch.expanded;
            if expanded > most {
                self.account.expanded += most;
                return Ok(Iteration::GaveUp);
            }
            self.account.edges += branch.edges;
            next_limit = next_limit.min(branch.next_limit);
            if let Some(trail) = branch.found.inspect_err(|_| self.account.expanded += expanded)? {
                found = Some(trail);
                break;
            }
        }
        self.account.expanded += expanded;
        Ok(match found {
            Some(trail) if self.quest.wanted == Wanted::FirstRoute => {
                Iteration::Ended(Finding::FirstRoute(path_along(self.quest, &trail)?))
            }
            Some(_) => Iteration::Ended(Finding::LeastCost(self.limit.cost())),
            None if next_limit < Rank::INFINITE && next_limit.has_free_moves() => Iteration::GaveUp,
            None => {
                self.limit = next_limit;
                Iteration::Passed(expanded)
            }
        })
    }

    /// Every branch up to the first that finds a route, fails, or takes the sum of their states above `most`, and maybe
    /// some more.
    fn search_branches(&self, trunk: &Descent<'_>, most: u64, stored: u64) -> Vec<OnceLock<Branch>> {
        let (meter, workers) = (self.quest.resources.meter, self.quest.resources.workers);
        let branches = Vec::from_iter((0..trunk.width()).map(|_| OnceLock::new()));
        let (last_needed, spent) = (AtomicUsize::new(usize::MAX), AtomicU64::new(0));
        let search = |(position, allowed): (usize, u64)| {
            let mut descent = trunk.branch(position);
            let mut run = || {
                let mut blocks = 0;
                while descent.expanded <= allowed
                    && position <= last_needed.load(Relaxed)
                    && descent.advance(BATCH_STATES, |_, _| true)?
                {
                    if blocks % BLOCKS_A_POLL == 0 {
                        meter.poll(Some(stored))?;
                    }
                    blocks += 1;
                }
                Ok(descent.found.take())
            };
            let found = run();
            let Descent { next_limit, expanded, edges, .. } = descent;
            if expanded > allowed || !matches!(found, Ok(None)) {
                last_needed.fetch_min(position, Relaxed);
            }
            spent.fetch_add(expanded, Relaxed);
            branches[position].get_or_init(|| Branch { found, next_limit, expanded, edges });
        };
        // When a branch is handed out, only earlier ones have added to `spent`.
        let needed = (0..branches.len()).take_while(|position| *position <= last_needed.load(Relaxed));
        workers.share(needed.map(|position| (position, most.saturating_sub(spent.load(Relaxed)))), search);
        branches
    }
}
