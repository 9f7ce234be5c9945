//! Finds the best routes among the states that a best-first search met, by expanding them again from the last rank to
//! the first. That takes at most as long as the search, and needs no parents.

use super::first_route::{Guide, Moves};
use super::rank::Rank;
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Expansion, Found, Numbering, OnError, Space};
use crate::meter::Meter;

/// The states that a search met, in order.
#[derive(Default)]
pub(super) struct History {
    states: Vec<u64>,
    /// Each rank, and where its words start.
    ranks: Vec<(Rank, usize)>,
}

/// Some states on best routes, among them all those of the first.
pub(super) struct Marked<'a> {
    space: &'a dyn Space,
    states: Numbering,
    to_go: Vec<Rank>,
    expansion: Expansion,
}

impl History {
    pub fn add(&mut self, rank: Rank, states: &[u64], meter: &Meter) -> Result<()> {
        if self.ranks.last().is_none_or(|last| last.0 != rank) {
            meter.grow(&mut self.ranks, 1)?;
            self.ranks.push((rank, self.states.len()));
        }
        meter.grow(&mut self.states, states.len())?;
        self.states.extend_from_slice(states);
        Ok(())
    }

    /// All but the last level, backwards, each with how far its rank is below the last.
    fn earlier_levels(&self) -> impl Iterator<Item = (Rank, &[u64])> {
        let last = self.ranks.last().map_or(Rank::ZERO, |last| last.0);
        self.ranks.windows(2).rev().map(move |pair| (last - pair[0].0, &self.states[pair[0].1..pair[1].1]))
    }

    /// After a breadth-first search, a state's parent on its first route is the first state that has a move to it. So
    /// this marks one state of each level.
    pub fn mark_parents<'a>(&self, space: &'a dyn Space, end: &[u64], meter: &Meter) -> Found<Marked<'a>> {
        let mut marked = Marked::new(space, end, meter)?;
        let mut child = end;
        for (to_go, level) in self.earlier_levels() {
            child = first_parent(space, level, child, &mut marked.expansion)?;
            marked.add(child, to_go, meter)?;
        }
        Ok(marked)
    }

    /// Marks every state that lies on a route of the least rank to one of `ends`.
    pub fn mark_best_routes<'a>(&self, space: &'a dyn Space, ends: &[u64], meter: &Meter) -> Found<Marked<'a>> {
        let shape = space.shape();
        let mut marked = Marked::new(space, ends, meter)?;
        let mut expansion = Expansion::default();
        for (to_go, level) in self.earlier_levels() {
            for states in level.chunks(BATCH_STATES * shape.words) {
                // The search met these errors too, and the route excused them.
                expansion.fill(space, states, OnError::GoOn);
                if let Some(error) = expansion.stopping_error(states, shape.words) {
                    return Err(error);
                }
                for (position, state) in states.chunks(shape.words).enumerate() {
                    let mut moves = expansion.batch.moves(position, shape.words);
                    if moves.any(|(target, cost)| marked.rank_through(target, cost) == Some(to_go)) {
                        marked.add(state, to_go, meter)?;
                    }
                }
                if shape.count(states) == BATCH_STATES {
                    meter.poll(None)?;
                }
            }
        }
        Ok(marked)
    }
}

fn first_parent<'a>(space: &dyn Space, level: &'a [u64], child: &[u64], expansion: &mut Expansion) -> Found<&'a [u64]> {
    let shape = space.shape();
    // The longest routes are corridors, where there is no choice.
    if shape.count(level) == 1 {
        return Ok(level);
    }
    for states in level.chunks(BATCH_STATES * shape.words) {
        expansion.fill(space, states, OnError::Stop);
        let leads_to_child =
            |position: &usize| expansion.batch.moves(*position, shape.words).any(|(target, _)| target == child);
        if let Some(position) = (0..expansion.len()).find(leads_to_child) {
            return Ok(shape.state(states, position));
        }
        if let Some(error) = expansion.stopping_error(states, shape.words) {
            return Err(error);
        }
    }
    unreachable!("a state was met through one of the level before")
}

impl<'a> Marked<'a> {
    fn new(space: &'a dyn Space, ends: &[u64], meter: &Meter) -> Result<Self> {
        let states = Numbering::of(space.shape(), ends, meter)?;
        Ok(Self { space, to_go: vec![Rank::ZERO; states.len()], states, expansion: Expansion::default() })
    }

    fn add(&mut self, state: &[u64], to_go: Rank, meter: &Meter) -> Result<()> {
        self.states.insert_all(state, meter)?;
        self.to_go.push(to_go);
        Ok(())
    }

    fn rank_through(&self, target: &[u64], cost: i64) -> Option<Rank> {
        Some(Rank::of_move(cost) + self.to_go[self.states.find(target)? as usize])
    }
}

impl Guide for Marked<'_> {
    type Node = u32;

    fn starts(&self) -> impl Iterator<Item = Option<u32>> {
        self.space.starts().chunks(self.space.shape().words).map(|start| self.states.find(start))
    }

    fn moves(&mut self, node: u32) -> Found<Moves<u32>> {
        let batch = &mut self.expansion.batch;
        batch.clear();
        self.space.expand(self.states.state(node as usize), batch)?;
        Ok(batch.moves(0, self.space.shape().words).map(|(target, cost)| (self.states.find(target), cost)).collect())
    }

    fn rank_to_go(&self, node: u32) -> Option<Rank> {
        Some(self.to_go[node as usize])
    }
}
