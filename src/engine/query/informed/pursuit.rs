//! Carries A* on once the blind search is dropped, with stronger heuristics as its work pays for them. IDA* takes the
//! lead where few routes meet, or when memory runs out.

use super::astar::AStar;
use super::idastar::{IdaStar, Iteration};
use super::{Contest, Finding, Technique};
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::query::rank::Rank;
use crate::platform::release_free_memory;

/// IDA* is tried when A* has stored this many states, and again if that runs out of memory.
const IDASTAR_TRIAL: u64 = 1 << 20;
/// It begins at a total that took A* this share of its states, so that it fails early if it is to fail.
const TRIAL_SHARE: u64 = 32;
/// It may expand this many times the states of A* to prove as much. A state takes it about half as long.
const REPEATS: u64 = 2;
const REPEATS_WITHOUT_MEMORY: u64 = 24;
/// Beyond what A* has proved, one of its searches may expand this many times the states of all before it.
const MOST_GROWTH: u64 = 32;
/// So few states say nothing about repeats or growth.
const SMALLEST_SAMPLE: u64 = 1 << 12;
/// A* keeps one edge in this many, since only it can tell that there is no route round a cycle.
const IDASTAR_EDGES_AN_ASTAR_EDGE: u64 = 32;
/// If A* runs out of memory, IDA* may go on for this many times its edges.
const IDASTAR_EDGES_WITHOUT_MEMORY: u64 = 64;
/// The shares of the searches for any route.
const EDGES_A_DFS_EDGE: u64 = 48;
const EDGES_A_GREEDY_EDGE: u64 = 6;

struct Pursuit<'a, 'b> {
    contest: &'b mut Contest<'a>,
    astar: Option<AStar<'a>>,
    /// Why that had to stop.
    memory_limit: Option<Problem>,
    /// As of its last round.
    stored: u64,
    edges: u64,
    has_met_detours: bool,
    /// Some totals that it has finished with this heuristic, ascending, each with the states that it had stored by then.
    levels: Vec<(Rank, u64)>,
    idastar: Option<IdaStar<'a>>,
    has_tried_idastar: bool,
    /// The limit of each of its searches with this heuristic, and the states that it expanded.
    iterations: Vec<(Rank, u64)>,
    /// The edges followed in all, at which to ask for a stronger heuristic.
    next_upgrade: u64,
}

pub(super) fn pursue<'a>(contest: &mut Contest<'a>, astar: AStar<'a>) -> Result<Finding> {
    let is_forced = contest.quest.forced.is_some();
    let mut pursuit = Pursuit {
        next_upgrade: if is_forced { 0 } else { 2 * contest.blind_edges },
        contest,
        stored: astar.account.stored,
        edges: astar.account.edges,
        has_met_detours: false,
        astar: Some(astar),
        memory_limit: None,
        levels: Vec::new(),
        idastar: None,
        has_tried_idastar: false,
        iterations: Vec::new(),
    };
    loop {
        if let Some(finding) = pursuit.advance().map_err(|problem| problem.after_storing(pursuit.stored))? {
            return Ok(finding);
        }
    }
}

impl Pursuit<'_, '_> {
    fn advance(&mut self) -> Result<Option<Finding>> {
        let idastar_edges = self.idastar.as_ref().map_or(0, |search| search.account.edges);
        let edges = self.edges + idastar_edges;
        self.upgrade(self.contest.blind_edges + edges)?;
        let any_route = self.contest.look_for_any_route(edges / EDGES_A_DFS_EDGE, edges / EDGES_A_GREEDY_EDGE)?;
        if any_route.is_some() {
            return Ok(any_route);
        }
        if self.is_idastar_due() {
            self.start_idastar();
        }
        let share = if self.astar.is_some() { IDASTAR_EDGES_AN_ASTAR_EDGE } else { IDASTAR_EDGES_WITHOUT_MEMORY };
        if self.idastar.is_some() && idastar_edges / share <= self.edges {
            self.iterate()
        } else {
            self.advance_astar()
        }
    }

    fn upgrade(&mut self, work: u64) -> Result<()> {
        if work < self.next_upgrade {
            return Ok(());
        }
        self.next_upgrade = 2 * work;
        if let Some(heuristic) = self.contest.improve(work)? {
            self.iterations.clear();
            self.levels.clear();
            if let Some(search) = &mut self.astar
                && let Err(problem) = search.upgrade(heuristic)
            {
                self.stop_astar(problem)?;
            }
        }
        Ok(())
    }

    fn advance_astar(&mut self) -> Result<Option<Finding>> {
        let Some(search) = &mut self.astar else { return Err(self.memory_limit.take().expect("A* has stopped")) };
        let before = search.bound();
        let outcome = search.advance();
        (self.stored, self.edges) = (search.account.stored, search.account.edges);
        self.has_met_detours = search.has_met_detours();
        match outcome {
            Ok(false) if search.bound() > before => self.finish_level(before),
            Ok(false) => {}
            Ok(true) => return self.astar.take().map(AStar::finding).transpose(),
            Err(problem) => self.stop_astar(problem)?,
        }
        Ok(None)
    }

    fn finish_level(&mut self, total: Rank) {
        if self.levels.last().is_none_or(|(_, stored)| self.stored > stored + stored / 16) {
            self.levels.push((total, self.stored));
        }
        // Repeats grow more common with depth, but going back to A* loses what IDA* has done.
        let has_many_repeats =
            |(limit, expanded): &(Rank, u64)| *limit <= total && *expanded > 2 * self.most_expanded(self.stored);
        if self.iterations.iter().any(has_many_repeats) {
            self.idastar = None;
        }
    }

    /// What IDA* may expand to prove what took A* `stored` states.
    fn most_expanded(&self, stored: u64) -> u64 {
        stored.max(SMALLEST_SAMPLE) * if self.astar.is_some() { REPEATS } else { REPEATS_WITHOUT_MEMORY }
    }

    /// IDA* may yet do without memory.
    fn stop_astar(&mut self, problem: Problem) -> Result<()> {
        if problem.code != Code::MemoryLimit {
            return Err(problem);
        }
        (self.astar, self.memory_limit) = (None, Some(problem));
        self.has_tried_idastar = self.idastar.is_some();
        release_free_memory();
        Ok(())
    }

    fn is_idastar_due(&self) -> bool {
        let is_due = match self.contest.quest.forced {
            Some(technique) => technique == Technique::IdaStar,
            None => {
                // What was stored before the heuristic came would hide the repeats.
                let is_measurable =
                    |(_, first): &(Rank, u64)| self.stored >= IDASTAR_TRIAL.max(TRIAL_SHARE / 2 * first);
                let has_cause = self.levels.first().is_some_and(|first| is_measurable(first) || self.astar.is_none());
                has_cause && !self.has_met_detours
            }
        };
        is_due && !self.has_tried_idastar
    }

    fn start_idastar(&mut self) {
        let early = self.levels.partition_point(|(_, stored)| *stored <= self.stored / TRIAL_SHARE);
        let limit = self.levels.get(early.saturating_sub(1)).map_or(Rank::ZERO, |(total, _)| *total);
        self.idastar = Some(IdaStar::new(self.contest.quest, limit.without_free_moves()));
        self.iterations.clear();
        self.has_tried_idastar = true;
    }

    fn iterate(&mut self) -> Result<Option<Finding>> {
        let (Some(mut search), Some(heuristic)) = (self.idastar.take(), &self.contest.heuristic) else {
            return Ok(None);
        };
        let limit = search.limit;
        let most = match self.levels.iter().find(|(total, _)| *total >= limit) {
            Some((_, stored)) => self.most_expanded(*stored),
            None => MOST_GROWTH * search.account.expanded.max(self.stored).max(SMALLEST_SAMPLE / 64),
        };
        match search.iterate(&**heuristic, most, self.stored)? {
            Iteration::Ended(finding) => {
                search.account.answers = 1;
                return Ok(Some(finding));
            }
            Iteration::Passed(expanded) => {
                if search.limit < Rank::INFINITE {
                    self.contest.quest.note_proved(search.limit);
                }
                // With so little growth, most of its work would go into searching the same states again.
                let is_slow = self.iterations.last().is_some_and(|(_, last)| expanded < last + last / 2);
                self.idastar = (!is_slow || expanded <= SMALLEST_SAMPLE).then_some(search);
                self.iterations.push((limit, expanded));
            }
            Iteration::GaveUp => {}
        }
        Ok(None)
    }
}
