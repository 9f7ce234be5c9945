//! Gives other searches a turn each time that a blind one has doubled, until one answers or shows that it should take
//! over. Turns go by counts of states and edges, never by the clock, so that runs repeat.

use std::sync::Arc;

use super::astar::AStar;
use super::dfs::Dfs;
use super::pursuit::pursue;
use super::{Comparison, Effort, Finding, Quest, Technique, Wanted, optional};
use crate::diagnostic::Result;
use crate::engine::graph::{Heuristic, Heuristics};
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
            self.greedy = match self.greedy.take() {
                Some(mut search) => optional(search.upgrade(heuristic.clone()))?.map(|()| search),
                None => optional(AStar::greedy(self.quest, heuristic.clone()))?,
            };
        }
        Ok(Some(heuristic))
    }

    fn takes_any_route(&self) -> bool {
        self.quest.wanted == Wanted::Any && self.quest.bound == Bound::None
    }

    /// Lets each search for any route go on, until it has followed the given number of edges in all.
    pub(super) fn look_for_any_route(&mut self, dfs_edges: u64, greedy_edges: u64) -> Result<Option<Finding>> {
        let efforts = &self.quest.resources.work.efforts;
        if let Some(search) = &mut self.dfs {
            match optional(search.run(dfs_edges, self.heuristic.as_deref()))? {
                Some(Some(finding)) => {
                    efforts.add_answer(Technique::DepthFirst);
                    return Ok(Some(finding));
                }
                Some(None) => {}
                None => self.dfs = None,
            }
        }
        while let Some(mut search) = self.greedy.take_if(|search| search.account.edges < greedy_edges) {
            match optional(search.advance())? {
                Some(true) => {
                    efforts.add_answer(Technique::Greedy);
                    return search.finding().map(Some);
                }
                Some(false) => self.greedy = Some(search),
                None => {}
            }
        }
        Ok(None)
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
                let finding = search.finding()?;
                efforts.add_answer(Technique::AStar);
                return Ok(Some(Winner::Answered(finding)));
            }
        }
    }
}

impl Rival for Contest<'_> {
    fn next_turn(&self) -> u64 {
        self.next_turn
    }

    fn takes_over(&mut self, blind: &Profile, counts: Counts) -> Result<bool> {
        if self.blind_edges == 0 && self.dfs.is_none() && self.takes_any_route() {
            self.dfs = Some(Dfs::new(self.quest));
        }
        (self.next_turn, self.blind_edges) = (2 * counts.stored, counts.edges.max(counts.stored));
        let improved = self.improve(self.blind_edges)?;
        let share = self.blind_edges / BLIND_EDGES_A_SIDE_EDGE;
        let (dfs_edges, greedy_edges) = match self.quest.forced {
            None => (share, share),
            Some(Technique::DepthFirst) => (u64::MAX, 0),
            Some(Technique::Greedy) => (0, u64::MAX),
            Some(Technique::AStar | Technique::IdaStar) => (0, 0),
        };
        self.winner = self.look_for_any_route(dfs_edges, greedy_edges)?.map(Winner::Answered);
        if let Some(heuristic) = improved.filter(|_| self.winner.is_none() && self.is_by_cost) {
            self.winner = optional(self.try_astar(heuristic, blind))?.flatten();
        }
        Ok(self.has_winner())
    }
}
