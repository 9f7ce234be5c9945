//! The states that a best-first search has met, in order and by level. A level is all the states of one rank.

use std::ops::Range;

use super::rank::Rank;
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::graph::{Numbering, Shape};
use crate::meter::Meter;

/// Some new states of a search.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    /// Of the first.
    pub rank: Rank,
    pub states: &'a [u64],
    /// Empty if they all have one rank. Otherwise they are whole levels of these sizes, each costing 1 more than the last.
    pub sizes: &'a [u32],
}

#[derive(Clone)]
pub(super) struct Level {
    pub rank: Rank,
    /// Of its states.
    pub positions: Range<usize>,
}

pub(super) struct History {
    shape: Shape,
    states: States,
    /// Of each level. None is empty.
    sizes: Vec<u32>,
    /// Of each level, or empty so long as each level's cost is its number.
    ranks: Vec<Rank>,
}

enum States {
    HalfWords(Vec<u32>),
    Words(Vec<u64>),
}

impl<'a> Run<'a> {
    pub fn of_one_rank(rank: Rank, states: &'a [u64]) -> Self {
        Self { rank, states, sizes: &[] }
    }
}

impl History {
    pub fn new(shape: Shape) -> Self {
        let states = if shape.bits <= 32 { States::HalfWords(Vec::new()) } else { States::Words(Vec::new()) };
        Self { shape, states, sizes: Vec::new(), ranks: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        let states = match &self.states {
            States::HalfWords(states) => size_of_val(&states[..]),
            States::Words(states) => size_of_val(&states[..]),
        };
        states + size_of_val(&self.sizes[..]) + size_of_val(&self.ranks[..])
    }

    pub fn add(&mut self, run: Run<'_>, meter: &Meter) -> Result<()> {
        if run.states.is_empty() {
            return Ok(());
        }
        meter.grow(&mut self.sizes, run.sizes.len() + 1)?;
        match run.sizes {
            [] => self.add_to_level(run.rank, self.shape.count(run.states), meter)?,
            // Only a breadth-first search makes these, so their ranks go without saying.
            [sizes @ .., 0] | sizes => self.sizes.extend_from_slice(sizes),
        }
        match &mut self.states {
            States::HalfWords(states) => {
                meter.grow(states, run.states.len())?;
                states.extend(run.states.iter().map(|state| *state as u32));
            }
            States::Words(states) => {
                meter.grow(states, run.states.len())?;
                states.extend_from_slice(run.states);
            }
        }
        Ok(())
    }

    fn add_to_level(&mut self, rank: Rank, count: usize, meter: &Meter) -> Result<()> {
        let levels = self.level_count();
        if levels == 0 || self.rank(levels - 1) != rank {
            if !self.ranks.is_empty() || rank != Rank::of_cost(levels as u64) {
                let known = self.ranks.len();
                meter.grow(&mut self.ranks, levels + 1 - known)?;
                self.ranks.extend((known..levels).map(|level| Rank::of_cost(level as u64)));
                self.ranks.push(rank);
            }
            self.sizes.push(0);
        }
        let size = self.sizes.last_mut().expect("there is a level");
        *size = u32::try_from(*size as usize + count)
            .map_err(|_| Problem::new(Code::StateLimit, "the search reached the most states that can be numbered"))?;
        Ok(())
    }

    pub fn level_count(&self) -> usize {
        self.sizes.len()
    }

    /// How many levels have at most this rank.
    pub fn levels_up_to(&self, rank: Rank) -> usize {
        if self.ranks.is_empty() {
            return (rank.cost() + 1).min(self.level_count() as u128) as usize;
        }
        self.ranks.partition_point(|other| *other <= rank)
    }

    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    #[inline]
    pub fn rank(&self, level: usize) -> Rank {
        self.ranks.get(level).copied().unwrap_or(Rank::of_cost(level as u64))
    }

    /// The position of the first state of a level.
    pub fn start_of(&self, level: usize) -> usize {
        self.sizes[..level].iter().map(|size| *size as usize).sum()
    }

    /// The states of at most this rank, in order, and their costs.
    pub fn numbered_up_to(&self, rank: Rank, meter: &Meter) -> Result<(Numbering, Vec<u128>)> {
        let (mut numbering, mut costs, mut buffer) = (Numbering::new(self.shape), Vec::new(), Vec::new());
        for (level, size) in self.sizes[..self.levels_up_to(rank)].iter().enumerate() {
            let positions = costs.len()..costs.len() + *size as usize;
            numbering.insert_all(self.states(positions, &mut buffer), meter)?;
            meter.grow(&mut costs, *size as usize)?;
            costs.resize(numbering.len(), self.rank(level).cost());
        }
        Ok((numbering, costs))
    }

    /// The states at some positions, for which it may use `buffer`.
    pub fn states<'a>(&'a self, positions: Range<usize>, buffer: &'a mut Vec<u64>) -> &'a [u64] {
        if let States::HalfWords(states) = &self.states {
            buffer.clear();
            buffer.extend(states[positions.clone()].iter().map(|state| u64::from(*state)));
        }
        self.held_states(positions, buffer)
    }

    /// What `states` last gave for these positions and this buffer.
    #[inline]
    pub fn held_states<'a>(&'a self, positions: Range<usize>, buffer: &'a [u64]) -> &'a [u64] {
        match &self.states {
            States::HalfWords(_) => buffer,
            States::Words(states) => &states[positions.start * self.shape.words..positions.end * self.shape.words],
        }
    }
}

/// Finds the levels of ascending positions among some states.
pub(super) struct LevelFinder<'a> {
    sizes: &'a [u32],
    level: usize,
    start: usize,
}

impl<'a> LevelFinder<'a> {
    pub fn new(sizes: &'a [u32]) -> Self {
        Self { sizes, level: 0, start: 0 }
    }

    /// The number of a position's level, and the positions of that.
    #[inline]
    pub fn find(&mut self, position: usize) -> (usize, Range<usize>) {
        while self.start + self.sizes[self.level] as usize <= position {
            self.start += self.sizes[self.level] as usize;
            self.level += 1;
        }
        (self.level, self.start..self.start + self.sizes[self.level] as usize)
    }
}
