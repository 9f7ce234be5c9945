//! Collapses walks: the moves that change only one small field of a state, the walker's place. They are searched in a
//! small array, so that A* stores and estimates only the states after other moves. Any field gives the same answers.

use super::{Quest, push_state, with_words};
use crate::diagnostic::Result;
use crate::engine::graph::{Batch, Numbering, Shape, Walker};
use crate::engine::query::rank::Rank;
use crate::meter::Meter;

/// Walks from several states are searched together, in an array of this many places.
const PLACES: usize = 1 << 13;
const UNREACHED: u32 = u32::MAX;

/// The place of the walker in `state`.
#[inline]
fn place_in(walker: Walker, state: &[u64]) -> usize {
    (state[walker.word] >> walker.shift) as usize & ((1 << walker.bits) - 1)
}

#[inline]
fn is_walk(walker: Walker, source: &[u64], target: &[u64]) -> bool {
    let field = ((1 << walker.bits) - 1) << walker.shift;
    if let ([source], [target]) = (source, target) {
        return (source ^ target) & !field == 0;
    }
    let kept = |word: usize| if word == walker.word { !field } else { u64::MAX };
    (0..source.len()).all(|word| (source[word] ^ target[word]) & kept(word) == 0)
}

/// Whether so many of the moves of `states` are walks that it pays to collapse them. Only free ones count, unless they
/// `may_cost`.
pub(super) fn mostly_walk(quest: Quest<'_>, walker: Walker, states: &[u64], may_cost: bool) -> Result<bool> {
    let (shape, mut batch) = (quest.shape(), Batch::default());
    quest.space.expand(states, &mut batch)?;
    let mut walks = 0;
    for (position, state) in states.chunks(shape.words).enumerate() {
        walks += batch
            .moves(position, shape.words)
            .filter(|(target, cost)| (may_cost || *cost == 0) && is_walk(walker, state, target))
            .count();
    }
    Ok(4 * walks > 3 * shape.count(&batch.targets))
}

/// One thread's searches of walks.
#[derive(Default)]
pub(super) struct Walks {
    /// For each origin and place, the least cost of a walk so far.
    costs: Vec<u32>,
    reached: Vec<u32>,
    /// The states to expand, each with its position in `costs`, and those that come next.
    wave: Wave,
    next_wave: Wave,
    batch: Batch,
    hits: Vec<u32>,
    /// Where free walks led: for each area, its state and its places. See `Coverage`.
    areas: Vec<u64>,
    masks: Vec<u64>,
    pub expanded: u64,
    pub edges: u64,
}

#[derive(Default)]
struct Wave {
    states: Vec<u64>,
    slots: Vec<u32>,
}

impl Wave {
    fn clear(&mut self) {
        self.states.clear();
        self.slots.clear();
    }

    #[inline]
    fn push(&mut self, state: &[u64], slot: usize) {
        push_state(&mut self.states, state);
        self.slots.push(slot as u32);
    }
}

impl Walks {
    /// Adds to `exits`, but not to its `ends`, each walk from one of `origins` that is followed by another move or ends
    /// at the target. `estimate` is that of all the origins.
    pub fn expand(
        &mut self,
        quest: Quest<'_>,
        walker: Walker,
        origins: &[u64],
        estimate: u32,
        exits: &mut Batch,
    ) -> Result<()> {
        let (words, together) = (quest.shape().words, PLACES >> walker.bits);
        (self.expanded, self.edges) = (0, 0);
        self.areas.clear();
        self.masks.clear();
        self.costs.resize(PLACES, UNREACHED);
        for origins in origins.chunks(together * words) {
            for slot in self.reached.drain(..) {
                self.costs[slot as usize] = UNREACHED;
            }
            self.wave.clear();
            for (number, origin) in origins.chunks(words).enumerate() {
                let slot = number << walker.bits | place_in(walker, origin);
                self.costs[slot] = 0;
                self.reached.push(slot as u32);
                self.wave.push(origin, slot);
            }
            while !self.wave.slots.is_empty() {
                with_words(
                    quest.shape(),
                    #[inline(always)]
                    |words| self.advance(quest, walker, words, exits),
                )?;
                self.add_hits(quest, estimate, exits)?;
            }
            self.note_areas(walker, origins, words);
            quest.resources.meter.poll(None)?;
        }
        Ok(())
    }

    /// If walks differ in cost, a place may be reached again more cheaply, and is then expanded again.
    #[inline(always)]
    fn advance(&mut self, quest: Quest<'_>, walker: Walker, words: usize, exits: &mut Batch) -> Result<()> {
        let Self { costs, reached, wave, next_wave, batch, .. } = self;
        let shape = Shape { words, ..quest.shape() };
        batch.clear();
        quest.space.expand(&wave.states, batch)?;
        self.expanded += wave.slots.len() as u64;
        self.edges += shape.count(&batch.targets) as u64;
        next_wave.clear();
        let mut first = 0;
        for ((source, slot), end) in wave.states.chunks_exact(shape.words).zip(&wave.slots).zip(&batch.ends) {
            let (origin, walked) = (*slot as usize >> walker.bits << walker.bits, costs[*slot as usize]);
            for edge in std::mem::replace(&mut first, *end as usize)..*end as usize {
                let target = shape.state(&batch.targets, edge);
                // The sum is read as unsigned, in which it fits.
                let cost = batch.costs.get(edge).map_or(1, |cost| *cost as u64) + u64::from(walked);
                if !is_walk(walker, source, target) || cost >= UNREACHED.into() {
                    push_state(&mut exits.targets, target);
                    exits.costs.push(cost as i64);
                    continue;
                }
                let slot = origin | place_in(walker, target);
                if (cost as u32) < costs[slot] {
                    costs[slot] = cost as u32;
                    reached.push(slot as u32);
                    next_wave.push(target, slot);
                }
            }
        }
        std::mem::swap(wave, next_wave);
        Ok(())
    }

    fn add_hits(&mut self, quest: Quest<'_>, estimate: u32, exits: &mut Batch) -> Result<()> {
        let Self { costs, wave, hits, .. } = self;
        if wave.slots.iter().all(|slot| costs[*slot as usize] < estimate) {
            return Ok(());
        }
        hits.clear();
        quest.target.select(&wave.states, hits).map_err(|(_, problem)| problem)?;
        for hit in hits.iter().map(|hit| *hit as usize) {
            exits.targets.extend_from_slice(quest.shape().state(&wave.states, hit));
            exits.costs.push(costs[wave.slots[hit] as usize].into());
        }
        Ok(())
    }

    fn note_areas(&mut self, walker: Walker, origins: &[u64], words: usize) {
        let area_bits = walker.bits.min(AREA_BITS);
        let mut masks = vec![0u64; PLACES >> area_bits];
        let mut free = 0;
        for slot in self.reached.iter().map(|slot| *slot as usize).filter(|slot| self.costs[*slot] == 0) {
            masks[slot >> area_bits] |= 1 << (slot % (1 << area_bits));
            free += 1;
        }
        if free * words == origins.len() {
            return;
        }
        for (area, mask) in masks.iter().enumerate().filter(|(_, mask)| **mask != 0) {
            let first = area << area_bits;
            let start = self.areas.len();
            self.areas.extend_from_slice(&origins[(first >> walker.bits) * words..][..words]);
            put(walker, &mut self.areas[start..], first % (1 << walker.bits));
            self.masks.push(*mask);
        }
    }
}

#[inline]
fn put(walker: Walker, state: &mut [u64], place: usize) {
    state[walker.word] ^= ((place_in(walker, state) ^ place) as u64) << walker.shift;
}

/// An area is the states that differ only in this many low bits of the walker's place. The first one stands for it.
const AREA_BITS: u32 = 6;

/// The states that free walks have passed. Nothing new comes of walking from one, unless it is reached more cheaply.
pub(super) struct Coverage {
    pub walker: Walker,
    shape: Shape,
    areas: Numbering,
    /// For each area, a bit for each state passed, and a cost at which they can all be reached.
    passed: Vec<(u64, u64)>,
    buffer: Vec<u64>,
}

impl Coverage {
    pub fn new(walker: Walker, shape: Shape) -> Self {
        Self { walker, shape, areas: Numbering::new(shape), passed: Vec::new(), buffer: Vec::new() }
    }

    /// Of walks from states that were reached at `rank`.
    pub fn add(&mut self, walks: &Walks, rank: Rank, meter: &Meter) -> Result<()> {
        let Ok(cost) = u64::try_from(rank.cost()) else { return Ok(()) };
        self.areas.reserve(walks.masks.len(), meter)?;
        meter.grow(&mut self.passed, walks.masks.len())?;
        self.areas.prefetch(&walks.areas);
        for (area, mask) in walks.areas.chunks(self.shape.words).zip(&walks.masks) {
            match self.areas.insert(area) {
                (_, true) => self.passed.push((*mask, cost)),
                (number, false) => {
                    let (places, most) = &mut self.passed[number as usize];
                    (*places, *most) = (*places | mask, cost.max(*most));
                }
            }
        }
        Ok(())
    }

    /// `states` are reached at `rank`.
    pub fn drop_passed(&mut self, states: &mut Vec<u64>, rank: Rank) {
        if self.passed.is_empty() {
            return;
        }
        let (walker, words) = (self.walker, self.shape.words);
        self.buffer.clone_from(states);
        for state in self.buffer.chunks_mut(words) {
            put(walker, state, place_in(walker, state) >> AREA_BITS << AREA_BITS);
        }
        let mut kept = 0;
        for (position, area) in self.buffer.chunks(words).enumerate() {
            if position % 64 == 0 {
                self.areas.prefetch(&self.buffer[position * words..self.buffer.len().min((position + 64) * words)]);
            }
            let bit = 1 << (place_in(walker, self.shape.state(states, position)) % 64);
            let known = self.areas.find(area).map(|number| self.passed[number as usize]);
            if !known.is_some_and(|(places, cost)| places & bit != 0 && u128::from(cost) <= rank.cost()) {
                states.copy_within(position * words..(position + 1) * words, kept);
                kept += words;
            }
        }
        states.truncate(kept);
    }
}
