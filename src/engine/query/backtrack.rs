//! Finds the first route among the states that a best-first search met, by expanding them again from the last rank to
//! the first. That takes at most as long as the search, and needs no parents.

use std::ops::Range;

use super::Path;
use super::first_route::{Guide, Moves, first_route};
use super::history::History;
use super::rank::Rank;
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Expansion, Found, Numbering, OnError, Space};
use crate::meter::Meter;

/// Expands the states of a history, some at a time.
struct Window<'a> {
    space: &'a dyn Space,
    history: &'a History,
    meter: &'a Meter,
    /// Of the states that are expanded.
    positions: Range<usize>,
    expansion: Expansion,
    buffer: Vec<u64>,
    unpolled: usize,
}

impl<'a> Window<'a> {
    fn new(space: &'a dyn Space, history: &'a History, meter: &'a Meter) -> Self {
        Self {
            space,
            history,
            meter,
            positions: 0..0,
            expansion: Expansion::default(),
            buffer: Vec::new(),
            unpolled: 0,
        }
    }

    fn move_to(&mut self, positions: Range<usize>) -> Found<()> {
        self.unpolled += positions.len();
        if self.unpolled >= BATCH_STATES {
            self.unpolled = 0;
            self.meter.poll(None)?;
        }
        let states = self.history.states(positions.clone(), &mut self.buffer);
        self.positions = positions;
        // A state with an error is on no best route, or the error would have stood.
        self.expansion.fill(self.space, states, OnError::GoOn);
        self.expansion.stopping_error(states, self.space.shape().words).map_or(Ok(()), Err)
    }

    fn states(&self) -> &[u64] {
        self.history.held_states(self.positions.clone(), &self.buffer)
    }

    /// Among the states at `positions`, which are in the window, the first that has a move to `child`, and that move.
    #[inline]
    fn first_move_to(&self, positions: Range<usize>, child: &[u64]) -> Option<(usize, u32)> {
        let (ends, targets) = (&self.expansion.batch.ends, &self.expansion.batch.targets);
        let (first, end) = (positions.start - self.positions.start, positions.end - self.positions.start);
        let edges_before = |state: usize| state.checked_sub(1).map_or(0, |previous| ends[previous]);
        let targets = &targets[edges_before(first) as usize * child.len()..edges_before(end) as usize * child.len()];
        let edge = edges_before(first) + position_of(child, targets)? as u32;
        let parent = first + ends[first..end].iter().filter(|end| **end <= edge).count();
        Some((parent, edge - edges_before(parent)))
    }

    /// The same among the states of a level. Narrow levels are expanded together with those before them.
    #[inline]
    fn first_parent(&mut self, level: Range<usize>, child: &[u64]) -> Found<(usize, u32)> {
        if level.len() <= BATCH_STATES / 4 {
            if level.start < self.positions.start || level.end > self.positions.end {
                self.move_to(level.end.saturating_sub(BATCH_STATES)..level.end)?;
            }
            return Ok(self.first_move_to(level, child).expect("a state was met through one of the level before"));
        }
        for first in level.clone().step_by(BATCH_STATES / 2) {
            self.move_to(first..level.end.min(first + BATCH_STATES / 2))?;
            if let Some(found) = self.first_move_to(self.positions.clone(), child) {
                return Ok(found);
            }
        }
        unreachable!("a state was met through one of the level before")
    }
}

#[inline]
fn position_of(state: &[u64], states: &[u64]) -> Option<usize> {
    match state {
        // Of these, only `contains` compares several at a time.
        [word] if states.len() > 64 && !states.contains(word) => None,
        [word] => states.iter().position(|other| other == word),
        _ => states.chunks_exact(state.len()).position(|other| other.iter().eq(state)),
    }
}

/// After a breadth-first search, a state's parent on its first route is the first state that has a move to it. `end` is
/// `moves` moves from a start.
pub(super) fn route_by_parents(
    space: &dyn Space,
    history: &History,
    end: &[u64],
    moves: usize,
    meter: &Meter,
) -> Found<Path> {
    let shape = space.shape();
    let mut window = Window::new(space, history, meter);
    let mut path = Path { start: 0, moves: Vec::new(), cost: moves as i64 };
    meter.grow(&mut path.moves, moves)?;
    let mut child = end.to_vec();
    let mut level_end = history.start_of(moves);
    for size in history.sizes()[..moves].iter().rev() {
        let level = level_end - *size as usize..level_end;
        level_end = level.start;
        let (parent, position) = window.first_parent(level, &child)?;
        path.moves.push(position);
        match (&mut child[..], shape.state(window.states(), parent)) {
            ([word], [parent]) => *word = *parent,
            (child, parent) => child.copy_from_slice(parent),
        }
    }
    path.moves.reverse();
    path.start = position_of(&child, space.starts()).expect("the first level is the starts");
    Ok(path)
}

/// For any order: marks every state that lies on a route to one of `ends`, which have the least rank, and follows those.
pub(super) fn route_by_marks(
    space: &dyn Space,
    history: &History,
    ends: &[u64],
    rank: Rank,
    meter: &Meter,
) -> Found<Option<Path>> {
    let shape = space.shape();
    let mut window = Window::new(space, history, meter);
    let mut marked = Marked::new(space, ends, meter)?;
    let levels = history.levels_up_to(rank) - 1;
    let mut position = history.start_of(levels);
    for level in (0..levels).rev() {
        let to_go = rank - history.rank(level);
        for _ in 0..history.sizes()[level] {
            position -= 1;
            if !window.positions.contains(&position) {
                window.move_to((position + 1).saturating_sub(BATCH_STATES)..position + 1)?;
            }
            let own = position - window.positions.start;
            let mut moves = window.expansion.batch.moves(own, shape.words);
            if moves.any(|(target, cost)| marked.rank_through(target, cost) == Some(to_go)) {
                marked.add(shape.state(window.states(), own), to_go, meter)?;
            }
        }
    }
    first_route(&mut marked)
}

/// The states on best routes.
struct Marked<'a> {
    space: &'a dyn Space,
    states: Numbering,
    to_go: Vec<Rank>,
    expansion: Expansion,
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
