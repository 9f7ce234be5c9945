//! Pattern databases: the least charge from each placing of a few tokens to the goal, by Dijkstra's algorithm run backward.
//! It takes time linear in the placings, times the steps that are listed for each.

use indexmap::IndexSet;
use itertools::Itertools;

use super::abstraction::{Abstraction, Ending, NO_SPOT, Spot, Tracked};
use super::projection::{Charging, Projection};
use crate::diagnostic::Result;
use crate::meter::Meter;

/// No goal can be reached from there.
pub(super) const UNREACHED: u16 = u16::MAX;
pub(super) const TOKENS_IN_TABLE: usize = 8;

pub(super) struct Table {
    /// For each token.
    pub strides: Vec<u32>,
    /// For each placing, one for each goal.
    pub entries: Vec<u16>,
}

/// What the tables of one heuristic have in common.
#[derive(Clone, Copy)]
pub(super) struct Builder<'a> {
    pub abstraction: &'a Abstraction,
    pub charging: Charging,
    /// Each is some ways to meet the goal, which get an entry of their own.
    pub goals: &'a [Vec<usize>],
    pub meter: &'a Meter,
}

type Placing = [Spot; TOKENS_IN_TABLE];

struct Search<'a> {
    projection: &'a Projection,
    strides: &'a [u32],
    /// The tokens before this one are not charged for.
    first_charged: Option<usize>,
    /// Entries stop here, so that their sum fits 16 bits. That keeps them consistent.
    ceiling: u32,
    distances: Vec<u16>,
    buckets: Vec<Vec<Placing>>,
    steps_since_poll: usize,
}

impl Builder<'_> {
    /// The shared tokens must come first in `pattern`.
    pub fn table(self, pattern: &[usize]) -> Result<Table> {
        let tokens = Vec::from_iter(pattern.iter().map(|token| &self.abstraction.tracked[*token]));
        let (mut strides, mut size) = (Vec::new(), 1);
        for token in &tokens {
            strides.push(size as u32);
            size *= token.places.len();
        }
        self.meter.reserve(size * (2 * self.goals.len() + 2 + size_of::<Placing>() / 2))?;
        let projection = Projection::new(self.abstraction, pattern, self.charging);
        let all_tokens: usize = self.abstraction.tracked.iter().map(|tracked| tracked.count).sum();
        let mut entries = Vec::new();
        for (position, endings) in self.goals.iter().enumerate() {
            let mut search = Search {
                projection: &projection,
                strides: &strides,
                first_charged: (self.charging == Charging::Shares).then_some(self.abstraction.shared),
                ceiling: u32::from(UNREACHED - 1) / if self.goals.len() > 1 { all_tokens as u32 } else { 1 },
                distances: vec![UNREACHED; size],
                buckets: vec![Vec::new()],
                steps_since_poll: 0,
            };
            search.seed(&tokens, endings);
            search.run(self.meter)?;
            if self.goals.len() == 1 {
                entries = search.distances;
            } else {
                entries.resize(size * self.goals.len(), UNREACHED);
                for (row, distance) in entries.chunks_mut(self.goals.len()).zip(search.distances) {
                    row[position] = distance;
                }
            }
        }
        Ok(Table { strides, entries })
    }
}

impl Search<'_> {
    fn seed(&mut self, tokens: &[&Tracked], endings: &[usize]) {
        let seen_by_tokens = |ending: &usize| Vec::from_iter(tokens.iter().map(|token| &token.endings[*ending]));
        let distinct = IndexSet::<Vec<&Ending>>::from_iter(endings.iter().map(seen_by_tokens));
        let placings = |own: &Vec<&Ending>| own.iter().map(|ending| ending.allowed.len()).product::<usize>();
        if distinct.iter().map(placings).sum::<usize>() <= 8 * self.distances.len() {
            for own in &distinct {
                self.seed_ending(tokens, own, &mut [0; TOKENS_IN_TABLE], 0);
            }
            return;
        }
        // Taking each token by itself can only add goals.
        let merged = Vec::from_iter((0..tokens.len()).map(|token| Ending {
            allowed: distinct.iter().flat_map(|own| &own[token].allowed).copied().unique().collect(),
            required: Vec::new(),
        }));
        self.seed_ending(tokens, &Vec::from_iter(&merged), &mut [0; TOKENS_IN_TABLE], 0);
    }

    /// The tokens before `next` are placed.
    fn seed_ending(&mut self, tokens: &[&Tracked], endings: &[&Ending], placing: &mut Placing, next: usize) {
        let Some(token) = tokens.get(next) else {
            if std::mem::replace(&mut self.distances[index(self.strides, placing)], 0) != 0 {
                self.buckets[0].push(*placing);
            }
            return;
        };
        let Ending { allowed, required } = endings[next];
        for &spot in allowed {
            placing[next] = spot;
            let place = |other: usize| tokens[other].places[usize::from(placing[other])];
            let overlaps =
                spot != 0 && (0..next).any(|other| tokens[other].family == token.family && place(other) == place(next));
            // The hidden tokens of the kind must be enough for the required places that these leave.
            let idle =
                (0..=next).filter(|other| tokens[*other].kind == token.kind && !required.contains(&placing[*other]));
            if !overlaps && idle.count() + required.len() <= token.count {
                self.seed_ending(tokens, endings, placing, next + 1);
            }
        }
    }

    fn run(&mut self, meter: &Meter) -> Result<()> {
        let mut distance = 0;
        meter.poll(None)?;
        while distance < self.buckets.len() {
            let bucket = std::mem::take(&mut self.buckets[distance]);
            if bucket.is_empty() {
                distance += 1;
            }
            for placing in &bucket {
                match self.strides.len() {
                    1 => self.expand::<1>(placing, distance as u32),
                    2 => self.expand::<2>(placing, distance as u32),
                    3 => self.expand::<3>(placing, distance as u32),
                    4 => self.expand::<4>(placing, distance as u32),
                    5 => self.expand::<5>(placing, distance as u32),
                    6 => self.expand::<6>(placing, distance as u32),
                    7 => self.expand::<7>(placing, distance as u32),
                    _ => self.expand::<TOKENS_IN_TABLE>(placing, distance as u32),
                }
                if self.steps_since_poll > 1 << 16 {
                    self.steps_since_poll = 0;
                    meter.poll(None)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn expand<const TOKENS: usize>(&mut self, placing: &Placing, distance: u32) {
        let (projection, strides) = (self.projection, &self.strides[..TOKENS]);
        if u32::from(self.distances[index(strides, placing)]) < distance {
            return;
        }
        for token in 0..TOKENS {
            let steps = &projection.steps_to[token][usize::from(placing[token])];
            self.steps_since_poll += 1 + steps.len();
            for &step in steps {
                let undos = &projection.undos[step as usize * TOKENS..][..TOKENS];
                let (mut earlier, mut is_possible, mut moved) = (*placing, true, 0);
                for (position, undo) in undos.iter().enumerate() {
                    earlier[position] = projection.undo(*undo, placing[position]);
                    is_possible &= earlier[position] != NO_SPOT;
                    let is_charged = self.first_charged.is_some_and(|first| position >= first);
                    moved += u32::from(is_charged & (earlier[position] != placing[position]));
                }
                if is_possible {
                    let times = if self.first_charged.is_some() { moved } else { 1 };
                    let further = self.ceiling.min(distance + projection.charges[step as usize] * times);
                    self.relax(index(strides, &earlier), earlier, further as u16);
                }
            }
        }
    }

    #[inline]
    fn relax(&mut self, index: usize, placing: Placing, distance: u16) {
        if distance < self.distances[index] {
            self.distances[index] = distance;
            if self.buckets.len() <= usize::from(distance) {
                self.buckets.resize(usize::from(distance) + 1, Vec::new());
            }
            self.buckets[usize::from(distance)].push(placing);
        }
    }
}

#[inline]
fn index(strides: &[u32], placing: &Placing) -> usize {
    strides.iter().zip(placing).map(|(stride, spot)| stride * u32::from(*spot)).sum::<u32>() as usize
}
