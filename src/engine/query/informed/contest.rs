//! Gives other searches a turn each time that a blind one has doubled, until one answers or shows that it should take
//! over. Turns go by counts of states and edges, never by the clock, so that runs repeat.

use std::sync::Arc;

use super::astar::AStar;
use super::dfs::Dfs;
use super::pursuit::pursue;
use super::{Comparison, Effort, Finding, Quest, Technique, Wanted, optional};
use crate::diagnostic::Result;
use crate::engine::graph::{Heuristic, Heuristics, Shape, Walker};
use crate::engine::query::Bound;
use crate::engine::query::best_first::Rival;
use crate::engine::query::frontier::Counts;
use crate::engine::query::profile::Profile;

/// A blind search of this many states takes about as long as building the first heuristic.
const FIRST_TURN: u64 = 200_000;
/// With no more bits than this in a state, a blind search is over too soon to be worth beating.
const SMALL_STATE_BITS: u32 = 26;
/// A* takes over if the blind search needs this many times its states to prove as much.
const WORTHWHILE_SAVING: u64 = 3;
/// So few states say nothing about that.
const SMALLEST_SAMPLE: u64 = 1_024;
/// A search for any route may follow one edge for each of this many of the blind search's, which are several times as quick.
const BLIND_EDGES_A_SIDE_EDGE: u64 = 96;
/// The same for building a heuristic, after one that did not let A* take over.
const BLIND_EDGES_A_RETRY_EDGE: u64 = 16;
/// The same for A*, beside a dense search.
const DENSE_EDGES_AN_ASTAR_EDGE: u64 = 48;
/// Where the blind search is not by cost, A* is compared with one that is, and has this share of its states.
const BLIND_STATES_A_SAMPLED_STATE: u64 = 16;

pub(in crate::engine::query) struct Contest<'a> {
    pub(super) quest: Quest<'a>,
    heuristics: &'a dyn Heuristics,
    /// Whether the blind search meets states in order of cost, so that A* can be compared with it.
    is_by_cost: bool,
    /// How many states the blind search is to have stored by then.
    next_turn: u64,
    pub(super) blind_edges: u64,
    pub(super) heuristic: Option<Arc<dyn Heuristic>>,
    /// These two look for any route, on the side.
    dfs: Option<Dfs<'a>>,
    greedy: Option<AStar<'a>>,
    /// Runs beside a dense search, which is several times as quick for each state. Early savings say too little about
    /// later ones to drop that.
    astar: Option<AStar<'a>>,
    winner: Option<Winner<'a>>,
}

enum Winner<'a> {
    Answered(Finding),
    TakesOver(Box<AStar<'a>>),
}

impl<'a> Contest<'a> {
    /// `None` if only a blind search will do. That is to go on until it has stored `head_start` states, at least.
    pub fn new(quest: Quest<'a>, heuristics: &'a dyn Heuristics, is_by_cost: bool, head_start: u64) -> Option<Self> {
        let shape = quest.shape();
        let is_forced = quest.forced.is_some();
        let keeps_to_bound = quest.bound == Bound::None || shape.uniform;
        (keeps_to_bound && (is_forced || shape.bits > SMALL_STATE_BITS)).then(|| Self {
            quest,
            heuristics,
            is_by_cost,
            next_turn: if is_forced { 0 } else { FIRST_TURN.max(head_start) },
            blind_edges: 0,
            heuristic: None,
            dfs: None,
            greedy: None,
            astar: None,
            winner: None,
        })
    }

    pub fn has_winner(&self) -> bool {
        self.winner.is_some()
    }

    /// Carries the winner on to its end. `None` if there is none, or if it met an error of the spec. Only a blind search
    /// can tell whether that stands, and which comes first.
    pub fn finish(mut self) -> Result<Option<Finding>> {
        let outcome = match self.winner.take() {
            None => return Ok(None),
            Some(Winner::Answered(finding)) => Ok(finding),
            Some(Winner::TakesOver(search)) => pursue(&mut self, *search),
        };
        match outcome {
            Err(problem) if !problem.code.is_limit() => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// A stronger heuristic, if `work` pays for one.
    pub(super) fn improve(&mut self, work: u64) -> Result<Option<Arc<dyn Heuristic>>> {
        let work = if self.quest.forced.is_some() { u64::MAX } else { work };
        let Some(heuristic) = optional(self.heuristics.improved(work))?.flatten() else { return Ok(None) };
        self.heuristic = Some(heuristic.clone());
        if self.takes_any_route() {
            self.greedy = upgraded(self.greedy.take(), &heuristic, || AStar::greedy(self.quest, heuristic.clone()))?;
        }
        Ok(Some(heuristic))
    }

    fn takes_any_route(&self) -> bool {
        self.quest.wanted == Wanted::Any && self.quest.bound == Bound::None
    }

    /// Lets each search for any route go on, until it has followed the given number of edges in all.
    pub(super) fn look_for_any_route(&mut self, dfs_edges: u64, greedy_edges: u64) -> Result<Option<Finding>> {
        if let Some(search) = &mut self.dfs {
            match optional(search.run(dfs_edges, self.heuristic.as_deref()))? {
                Some(Some(finding)) => {
                    search.account.answers = 1;
                    return Ok(Some(finding));
                }
                Some(None) => {}
                None => self.dfs = None,
            }
        }
        run_beside(&mut self.greedy, greedy_edges)
    }

    /// Of a search by cost with no heuristic.
    fn sample_profile(&self, states: u64) -> Result<Profile> {
        let (mut profile, mut search) =
            (Profile::default(), AStar::new(self.quest, Arc::new(NoEstimate(self.quest.shape())))?);
        while search.account.stored < states {
            let cost = search.bound().cost();
            if search.advance()? {
                break;
            }
            profile.note(cost, search.account.stored);
        }
        Ok(profile)
    }

    /// Runs A* until it has proved more than the blind search, unless it is seen to save too little.
    fn try_astar(&self, heuristic: Arc<dyn Heuristic>, blind: &Profile) -> Result<Option<Winner<'a>>> {
        let mut search = AStar::new(self.quest, heuristic)?;
        if self.quest.forced.is_some() {
            return Ok(Some(Winner::TakesOver(search.into())));
        }
        let efforts = &self.quest.resources.work.efforts;
        loop {
            let (cost, informed) = (search.bound().cost().min(blind.cost()), search.account.stored);
            let rival = blind.stored_up_to(cost);
            let pays = informed <= SMALLEST_SAMPLE.max(rival / WORTHWHILE_SAVING);
            if !pays || search.bound().cost() > blind.cost() {
                let bound = u64::try_from(cost + 1).unwrap_or(u64::MAX);
                let comparison = Some(Comparison { blind: rival, informed, bound, pays });
                efforts.add(Technique::AStar, Effort { comparison, ..Effort::default() });
                return Ok(pays.then(|| Winner::TakesOver(search.into())));
            }
            if search.advance()? {
                return Ok(Some(Winner::Answered(search.finding()?)));
            }
        }
    }
}

impl Rival for Contest<'_> {
    fn next_turn(&self) -> u64 {
        self.next_turn
    }

    fn takes_over(&mut self, blind: &Profile, counts: Counts, is_dense: bool) -> Result<bool> {
        if self.blind_edges == 0 && self.dfs.is_none() && self.takes_any_route() {
            self.dfs = Some(Dfs::new(self.quest));
        }
        (self.next_turn, self.blind_edges) = (2 * counts.stored, counts.edges.max(counts.stored));
        let is_disappointed = self.heuristic.is_some();
        let improved = self.improve(self.blind_edges / if is_disappointed { BLIND_EDGES_A_RETRY_EDGE } else { 1 })?;
        let share = self.blind_edges / BLIND_EDGES_A_SIDE_EDGE;
        let (dfs_edges, greedy_edges) = match self.quest.forced {
            None => (share, share),
            Some(Technique::DepthFirst) => (u64::MAX, 0),
            Some(Technique::Greedy) => (0, u64::MAX),
            Some(Technique::AStar | Technique::IdaStar) => (0, 0),
        };
        self.winner = self.look_for_any_route(dfs_edges, greedy_edges)?.map(Winner::Answered);
        if self.has_winner() {
            return Ok(true);
        }
        // With budgets, a search by cost may be far larger than one that is not.
        if let Some(heuristic) = improved.filter(|_| self.is_by_cost || self.quest.budgets.is_empty()) {
            if self.astar.is_some() || (is_dense && self.quest.forced.is_none()) {
                self.astar = upgraded(self.astar.take(), &heuristic, || AStar::new(self.quest, heuristic.clone()))?;
            } else if self.is_by_cost {
                self.winner = optional(self.try_astar(heuristic, blind))?.flatten();
            } else {
                let sample = self.sample_profile(counts.stored / BLIND_STATES_A_SAMPLED_STATE);
                self.winner = optional(sample.and_then(|sample| self.try_astar(heuristic, &sample)))?.flatten();
            }
        }
        if let Some(finding) = run_beside(&mut self.astar, self.blind_edges / DENSE_EDGES_AN_ASTAR_EDGE)? {
            self.winner = Some(Winner::Answered(finding));
        }
        Ok(self.has_winner())
    }
}

/// `search` with a new heuristic, or else a new search. `None` if that fails.
fn upgraded<'a>(
    search: Option<AStar<'a>>,
    heuristic: &Arc<dyn Heuristic>,
    start: impl FnOnce() -> Result<AStar<'a>>,
) -> Result<Option<AStar<'a>>> {
    optional(match search {
        Some(mut search) => search.upgrade(heuristic.clone()).map(|()| search),
        None => start(),
    })
}

/// Lets a search go on until it has followed `edges` in all. It is dropped if it fails.
fn run_beside(place: &mut Option<AStar<'_>>, edges: u64) -> Result<Option<Finding>> {
    while let Some(mut search) = place.take_if(|search| search.account.edges < edges) {
        match optional(search.advance())? {
            Some(true) => return optional(search.finding()),
            Some(false) => *place = Some(search),
            None => {}
        }
    }
    Ok(None)
}

struct NoEstimate(Shape);

impl Heuristic for NoEstimate {
    fn estimate(&self, states: &[u64], estimates: &mut Vec<u32>) {
        estimates.resize(estimates.len() + self.0.count(states), 0);
    }

    fn walker(&self) -> Option<Walker> {
        None
    }
}
