//! Finds the route that some labels spell. Several starts, and several moves of a state, may fit them, so it follows all,
//! and keeps the cheapest way to each state.

use std::collections::{BTreeMap, VecDeque};

use indexmap::IndexMap;

use super::{Model, PackedState, Route};
use crate::diagnostic::Result;
use crate::engine::query::total_cost;

/// Labels in some spelling. An offset is a place between two of them, from 0.
pub(crate) trait Labels {
    /// The offset after `label`, if that can be read at `offset`.
    fn read(&self, offset: usize, label: &str) -> Option<usize>;

    fn is_end(&self, offset: usize) -> bool;
}

pub(crate) struct Followed {
    /// As far as the labels could be read.
    pub offset: usize,
    /// Of the cheapest route that reads all the labels and ends at the goal, or else the cheapest that gets to `offset`.
    pub end: PackedState,
    pub moves: usize,
    pub cost: i64,
    pub at_goal: bool,
    /// Every state that a reading reaches at `offset`, cheapest first.
    pub candidates: Vec<PackedState>,
}

/// A way to reach a state.
#[derive(Clone, Copy)]
struct BestWay {
    cost: u128,
    moves: usize,
    link: usize,
}

/// The last step of a `BestWay`.
#[derive(Clone, Copy)]
enum Backlink {
    Start(usize),
    Move { after: usize, position: u32 },
}

type Reached = IndexMap<PackedState, BestWay, foldhash::fast::FixedState>;

struct Follower<'a> {
    model: Model<'a>,
    labels: &'a dyn Labels,
    /// By offset.
    waiting: BTreeMap<usize, Reached>,
    /// `None` if the route itself is not wanted: it takes memory for every move from every state that fits.
    links: Option<Vec<Backlink>>,
}

impl Model<'_> {
    pub fn follow(self, labels: &dyn Labels) -> Result<Followed> {
        Ok(Follower { model: self, labels, waiting: BTreeMap::new(), links: None }.run()?.0)
    }

    /// The same, with the route.
    pub fn follow_route(self, labels: &dyn Labels) -> Result<(Followed, Route)> {
        let links = Some((0..self.starts().len()).map(Backlink::Start).collect());
        let mut follower = Follower { model: self, labels, waiting: BTreeMap::new(), links };
        let (followed, link) = follower.run()?;
        let (start, moves) = trace(&follower.links.unwrap_or_default(), link);
        let route = Route { start: self.start(start)?, moves, cost: followed.cost };
        Ok((followed, route))
    }
}

/// The start and the moves of the way that ends with `link`.
fn trace(links: &[Backlink], mut link: usize) -> (usize, Vec<u32>) {
    let mut moves = Vec::new();
    loop {
        match links[link] {
            Backlink::Move { after, position } => {
                moves.push(position);
                link = after;
            }
            Backlink::Start(start) => {
                moves.reverse();
                return (start, moves);
            }
        }
    }
}

/// An available move whose label comes next.
struct Fit {
    position: u32,
    /// The offset after its label.
    end: usize,
    cost: i64,
    state: PackedState,
}

impl BestWay {
    fn rank(&self) -> (u128, usize) {
        (self.cost, self.moves)
    }
}

impl Follower<'_> {
    /// Also gives the last link of the route.
    fn run(&mut self) -> Result<(Followed, usize)> {
        self.model.start(0)?;
        let starts = self.model.starts().enumerate().map(|(link, start)| (start, BestWay { cost: 0, moves: 0, link }));
        let (mut offset, mut reached) = (0, starts.collect());
        loop {
            self.advance(offset, &mut reached)?;
            let Some(next) = self.waiting.pop_first() else { return self.finish(offset, reached) };
            (offset, reached) = next;
        }
    }

    /// Makes every move whose label stands at `offset`. A move with an empty label adds to `reached` itself.
    fn advance(&mut self, offset: usize, reached: &mut Reached) -> Result<()> {
        let meter = self.model.meter();
        let mut unexpanded = VecDeque::from_iter(0..reached.len());
        while let Some(index) = unexpanded.pop_front() {
            meter.poll(None)?;
            meter.check_states(reached.len() as u64)?;
            let (state, &before) = reached.get_index(index).expect("it was added");
            for Fit { position, end, cost, state } in self.fits(state, offset)? {
                let link = self.links.as_ref().map_or(0, Vec::len);
                let way = BestWay { cost: before.cost + cost as u128, moves: before.moves + 1, link };
                let table = if end == offset { &mut *reached } else { self.waiting.entry(end).or_default() };
                if table.get(&state).is_some_and(|known| known.rank() <= way.rank()) {
                    continue;
                }
                if let Some(links) = &mut self.links {
                    meter.grow(links, 1)?;
                    links.push(Backlink::Move { after: before.link, position });
                }
                let (index, _) = table.insert_full(state, way);
                if end == offset {
                    unexpanded.push_back(index);
                }
            }
        }
        Ok(())
    }

    fn fits(&self, state: &PackedState, offset: usize) -> Result<Vec<Fit>> {
        let mut fits = Vec::new();
        let mut position = 0;
        let tried = self.model.attempts(&self.model.unpack(state), |attempt| {
            if let Ok(moved) = attempt.outcome {
                if let Some(end) = self.labels.read(offset, &attempt.label) {
                    fits.push(Fit { position, end, cost: moved.cost, state: self.model.pack(moved.state) });
                }
                position += 1;
            }
        });
        match tried {
            Ok(()) => Ok(fits),
            // The route is over, and does not depend on the moves that might follow it.
            Err(problem) if !problem.code.is_limit() && self.labels.is_end(offset) => Ok(fits),
            Err(problem) => Err(self.model.explain(state, problem)),
        }
    }

    fn finish(&self, offset: usize, mut reached: Reached) -> Result<(Followed, usize)> {
        reached.sort_by(|_, a, _, b| a.rank().cmp(&b.rank()));
        let winner = if self.labels.is_end(offset) { self.first_goal(&reached)? } else { None };
        let (end, &BestWay { cost, moves, link }) = reached.get_index(winner.unwrap_or(0)).expect("there is a start");
        let (end, cost) = (end.clone(), total_cost(cost)?);
        let candidates = reached.into_keys().collect();
        Ok((Followed { offset, end, moves, cost, at_goal: winner.is_some(), candidates }, link))
    }

    fn first_goal(&self, reached: &Reached) -> Result<Option<usize>> {
        for (index, state) in reached.keys().enumerate() {
            if self.model.is_goal(state)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
