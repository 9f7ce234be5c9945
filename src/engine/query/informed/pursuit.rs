//! Carries A* on once the blind search is dropped, with stronger heuristics as its work pays for them. Where few routes
//! meet, IDA* takes the lead.

use super::astar::AStar;
use super::idastar::{IdaStar, Iteration};
use super::{Contest, Finding, Technique};
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::query::rank::Rank;
use crate::platform::release_free_memory;

/// IDA* is tried when A* has stored this many states, if it has not run out of memory before.
const IDASTAR_TRIAL: u64 = 1 << 17;
/// It takes the lead if it expands at most this many times the states of A* to prove as much, and keeps it up to the
/// second figure.
const FEW_REPEATS: u64 = 4;
const MANY_REPEATS: u64 = 12;
/// One of its searches may expand this many times the states of the last, and must expand half as many again.
const MOST_GROWTH: u64 = 64;
/// A* keeps one edge in this many, since only it can tell that there is no route round a cycle.
const IDASTAR_EDGES_AN_ASTAR_EDGE: u64 = 32;
/// If A* runs out of memory, IDA* may go on for this many times its edges.
const IDASTAR_EDGES_WITHOUT_MEMORY: u64 = 128;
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
    /// The last total that it finished with this heuristic, and the states that it had stored by then.
    level: Option<(Rank, u64)>,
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
        astar: Some(astar),
        memory_limit: None,
        level: None,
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
            return self.try_idastar();
        }
        let share = if self.astar.is_some() { IDASTAR_EDGES_AN_ASTAR_EDGE } else { IDASTAR_EDGES_WITHOUT_MEMORY };
        if self.idastar.is_some() && idastar_edges / share <= self.edges {
            let last = self.iterations.last().map_or(0, |(_, expanded)| *expanded);
            return self.iterate(MOST_GROWTH * last.max(self.stored).max(idastar_edges / MOST_GROWTH).max(1));
        }
        self.advance_astar()
    }

    fn upgrade(&mut self, work: u64) -> Result<()> {
        if work < self.next_upgrade {
            return Ok(());
        }
        self.next_upgrade = 2 * work;
        if let Some(heuristic) = self.contest.improve(work)? {
            self.iterations.clear();
            self.level = None;
            if let Some(search) = &mut self.astar
                && let Err(problem) = search.upgrade(heuristic)
            {
                self.stop_astar(problem)?;
            }
        }
        Ok(())
    }

    fn advance_astar(&mut self) -> Result<Option<Finding>> {
        let resources = self.contest.quest.resources;
        let Some(search) = &mut self.astar else { return Err(self.memory_limit.take().expect("A* has stopped")) };
        let before = search.bound();
        let outcome = search.advance();
        (self.stored, self.edges) = (search.account.stored, search.account.edges);
        match outcome {
            Ok(false) if search.bound() > before => self.finish_level(before),
            Ok(false) => {}
            Ok(true) => {
                let finding = self.astar.take().map(AStar::finding).transpose()?;
                resources.work.efforts.add_answer(Technique::AStar);
                return Ok(finding);
            }
            Err(problem) => self.stop_astar(problem)?,
        }
        Ok(None)
    }

    fn finish_level(&mut self, total: Rank) {
        self.level = Some((total, self.stored));
        let has_many_repeats =
            |(limit, expanded): &(Rank, u64)| *limit <= total && *expanded > MANY_REPEATS * self.stored;
        if self.iterations.iter().any(has_many_repeats) {
            self.idastar = None;
        }
    }

    /// IDA* may yet do without memory.
    fn stop_astar(&mut self, problem: Problem) -> Result<()> {
        if problem.code != Code::MemoryLimit {
            return Err(problem);
        }
        (self.astar, self.memory_limit) = (None, Some(problem));
        release_free_memory();
        Ok(())
    }

    fn is_idastar_due(&self) -> bool {
        let is_due = match (self.contest.quest.forced, &self.astar) {
            (Some(technique), _) => technique == Technique::IdaStar,
            (None, Some(search)) => {
                !search.has_met_detours() && self.level.is_some_and(|(_, stored)| stored >= IDASTAR_TRIAL)
            }
            (None, None) => self.level.is_some(),
        };
        is_due && !self.has_tried_idastar
    }

    /// Has it prove what A* last did.
    fn try_idastar(&mut self) -> Result<Option<Finding>> {
        self.has_tried_idastar = true;
        let (limit, stored) = self.level.unwrap_or((Rank::ZERO, IDASTAR_TRIAL / 64));
        self.idastar = Some(IdaStar::new(self.contest.quest, limit.without_free_moves()));
        self.iterate(FEW_REPEATS * stored)
    }

    fn iterate(&mut self, most: u64) -> Result<Option<Finding>> {
        let resources = self.contest.quest.resources;
        let (Some(search), Some(heuristic)) = (&mut self.idastar, &self.contest.heuristic) else { return Ok(None) };
        let limit = search.limit;
        match search.iterate(&**heuristic, most, self.stored)? {
            Iteration::Ended(finding) => {
                resources.work.efforts.add_answer(Technique::IdaStar);
                return Ok(Some(finding));
            }
            Iteration::Passed(expanded) => {
                if search.limit < Rank::INFINITE {
                    self.contest.quest.note_proved(search.limit);
                }
                // With so little growth, most of its work would go into searching the same states again.
                let is_slow = self.iterations.last().is_some_and(|(_, last)| expanded < last + last / 2);
                if is_slow && expanded > IDASTAR_TRIAL {
                    self.idastar = None;
                }
                self.iterations.push((limit, expanded));
            }
            Iteration::GaveUp => self.idastar = None,
        }
        Ok(None)
    }
}
