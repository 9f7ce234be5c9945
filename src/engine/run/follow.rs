//! Finds the route that some labels spell. Several starts, and several moves of a state, may fit them, so it follows all,
//! and keeps the cheapest way to each state.

use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexMap;

use super::{Model, PackedState, Route};
use crate::diagnostic::{Code, Problem, Result};

/// Labels in some spelling. An offset is a place between two of them, from 0.
pub(crate) trait Labels {
    /// The offset after `label`, if that can be read at `offset`.
    fn read(&self, offset: usize, label: &str) -> Option<usize>;

    fn is_end(&self, offset: usize) -> bool;
}

pub(crate) struct Followed {
    /// As far as the labels could be read.
    pub offset: usize,
    /// The cheapest that reads all the labels and ends at the goal, or else the cheapest that gets to `offset`.
    pub route: Route,
    pub end: PackedState,
    pub at_goal: bool,
    /// Every state that a reading reaches at `offset`, cheapest first.
    pub candidates: Vec<PackedState>,
}

/// A way to reach a state.
#[derive(Clone, Copy)]
struct Arrival {
    cost: i64,
    moves: usize,
    link: usize,
}

/// The last step of an `Arrival`.
#[derive(Clone, Copy)]
enum Backlink {
    Start(usize),
    Move { after: usize, position: u32 },
}

type Reached = IndexMap<PackedState, Arrival, foldhash::fast::FixedState>;

struct Follower<'a> {
    model: Model<'a>,
    labels: &'a dyn Labels,
    /// By offset.
    waiting: BTreeMap<usize, Reached>,
    links: Vec<Backlink>,
}

impl Model<'_> {
    pub fn follow(self, labels: &dyn Labels) -> Result<Followed> {
        self.start(0)?;
        let starts = self.starts().enumerate().map(|(link, start)| (start, Arrival { cost: 0, moves: 0, link }));
        let links = (0..self.starts().len()).map(Backlink::Start).collect();
        let mut follower = Follower { model: self, labels, waiting: BTreeMap::new(), links };
        let (mut offset, mut reached) = (0, starts.collect());
        loop {
            follower.advance(offset, &mut reached)?;
            let Some(next) = follower.waiting.pop_first() else { return follower.finish(offset, reached) };
            (offset, reached) = next;
        }
    }
}

impl Arrival {
    fn rank(&self) -> (i64, usize) {
        (self.cost, self.moves)
    }
}

impl Follower<'_> {
    /// Makes every move whose label stands at `offset`. A move with an empty label adds to `reached` itself.
    fn advance(&mut self, offset: usize, reached: &mut Reached) -> Result<()> {
        let meter = self.model.meter();
        let mut unexpanded = VecDeque::from_iter(0..reached.len());
        while let Some(index) = unexpanded.pop_front() {
            meter.poll(None)?;
            meter.check_states(reached.len() as u64)?;
            let (state, &before) = reached.get_index(index).expect("it was added");
            let successors = match self.model.successors(state) {
                Ok(successors) => successors,
                // The route is over, and does not depend on the moves that might follow it.
                Err(problem) if !problem.code.is_limit() && self.labels.is_end(offset) => continue,
                Err(problem) => return Err(self.model.explain(state, problem)),
            };
            for (position, successor) in (0..).zip(successors) {
                let Some(end) = self.labels.read(offset, &successor.label) else { continue };
                let overflow = || Problem::new(Code::Arithmetic, "the total cost of the route overflows 64 bits");
                let cost = before.cost.checked_add(successor.cost).ok_or_else(overflow)?;
                let arrival = Arrival { cost, moves: before.moves + 1, link: self.links.len() };
                let state = self.model.pack(&successor.state);
                let table = if end == offset { &mut *reached } else { self.waiting.entry(end).or_default() };
                if table.get(&state).is_some_and(|known| known.rank() <= arrival.rank()) {
                    continue;
                }
                self.links.push(Backlink::Move { after: before.link, position });
                let (index, _) = table.insert_full(state, arrival);
                if end == offset {
                    unexpanded.push_back(index);
                }
            }
        }
        Ok(())
    }

    fn finish(&self, offset: usize, mut reached: Reached) -> Result<Followed> {
        reached.sort_by(|_, a, _, b| a.rank().cmp(&b.rank()));
        let winner = if self.labels.is_end(offset) { self.first_goal(&reached)? } else { None };
        let (end, arrival) = reached.get_index(winner.unwrap_or(0)).expect("there is a start");
        let (end, route) = (end.clone(), self.route(arrival));
        Ok(Followed { offset, route, end, at_goal: winner.is_some(), candidates: reached.into_keys().collect() })
    }

    fn first_goal(&self, reached: &Reached) -> Result<Option<usize>> {
        for (index, state) in reached.keys().enumerate() {
            if self.model.is_goal(state)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn route(&self, arrival: &Arrival) -> Route {
        let mut moves = Vec::with_capacity(arrival.moves);
        let mut link = arrival.link;
        loop {
            match self.links[link] {
                Backlink::Move { after, position } => {
                    moves.push(position);
                    link = after;
                }
                Backlink::Start(start) => {
                    moves.reverse();
                    let start = self.model.start(start).expect("it was numbered among the starts");
                    return Route { start, moves, cost: arrival.cost };
                }
            }
        }
    }
}
