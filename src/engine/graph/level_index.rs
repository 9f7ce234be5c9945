//! Numbers the states of a breadth-first search within their levels.

use std::hint::select_unpredictable;

use super::numbering::DIRECT_BITS;
use super::table::{CACHED_BYTES, spread};
use super::{Numbering, Shape, VisitedSet, new_visited_set};
use crate::diagnostic::{Code, Problem, Result};
use crate::meter::Meter;
use crate::platform::{filled, prefetch};

const FEWEST_SLOTS: usize = 16;

pub(crate) struct LevelIndex {
    shape: Shape,
    /// The states of the last whole level.
    level: Vec<u64>,
    stored: usize,
    is_graded: bool,
    method: Method,
}

enum Method {
    /// Every state has a number, and those of the next level begin at `first`.
    Whole { numbering: Numbering, first: usize },
    /// For a large space of one word. Each move looks into a table of only the next level, which is far smaller than
    /// the whole, and only each state of that into the visited set.
    ByLevel { table: LevelTable, visited: Box<dyn VisitedSet>, unvisited: Vec<u64> },
}

/// Probed linearly, and at most half full.
struct LevelTable {
    /// A state and one more than its place, or 0.
    slots: Vec<Slot>,
    states: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Slot {
    state: u64,
    number: u32,
}

impl LevelIndex {
    /// `starts` are the first level.
    pub fn new(shape: Shape, starts: &[u64], meter: &Meter) -> Result<Self> {
        let stored = shape.count(starts);
        let method = if shape.words > 1 || shape.bits <= DIRECT_BITS {
            Method::Whole { numbering: Numbering::of(shape, starts, meter)?, first: stored }
        } else {
            let mut visited = new_visited_set(shape, &[]);
            visited.admit(starts, &mut Vec::new(), meter)?;
            let table = LevelTable { slots: vec![Slot::default(); FEWEST_SLOTS], states: Vec::new() };
            Method::ByLevel { table, visited, unvisited: Vec::new() }
        };
        Ok(Self { shape, level: starts.to_vec(), stored, is_graded: true, method })
    }

    pub fn level(&self) -> &[u64] {
        &self.level
    }

    /// Of all levels, the next included.
    pub fn stored(&self) -> usize {
        self.stored
    }

    /// Whether every move so far has led to the next level.
    pub fn is_graded(&self) -> bool {
        self.is_graded
    }

    /// Sets `places` to those of `targets` in the next level, and says how many places that now has. A state of an earlier
    /// level gets one beyond those, or else one that `descend` drops.
    pub fn place(&mut self, targets: &[u64], places: &mut Vec<u32>, meter: &Meter) -> Result<usize> {
        places.clear();
        match &mut self.method {
            Method::Whole { numbering, first } => {
                numbering.reserve(self.shape.count(targets), meter)?;
                numbering.prefetch(targets);
                let place = |target| numbering.insert(target).0.wrapping_sub(*first as u32);
                places.extend(targets.chunks_exact(self.shape.words).map(place));
                let count = numbering.len() - *first;
                self.is_graded &= places.iter().all(|place| (*place as usize) < count);
                self.stored = numbering.len();
                Ok(count)
            }
            Method::ByLevel { table, visited, unvisited } => {
                let (known, known_unvisited) = (table.states.len(), unvisited.len());
                table.place(targets, places, meter)?;
                visited.admit(&table.states[known..], unvisited, meter)?;
                self.is_graded &= unvisited.len() == table.states.len();
                self.stored += unvisited.len() - known_unvisited;
                Ok(table.states.len())
            }
        }
    }

    /// Goes on to the next level. `values` has one for each place, and is left with one for each state.
    pub fn descend<T>(&mut self, values: &mut Vec<T>, meter: &Meter) -> Result<()> {
        self.level.clear();
        match &mut self.method {
            Method::Whole { numbering, first } => {
                let states = &numbering.states()[*first * self.shape.words..];
                meter.grow(&mut self.level, states.len())?;
                self.level.extend_from_slice(states);
                *first = numbering.len();
            }
            Method::ByLevel { table, visited, unvisited } => {
                if unvisited.len() < table.states.len() {
                    let (mut placed, mut kept) = (table.states.iter(), unvisited.iter().peekable());
                    values.retain(|_| placed.next().is_some_and(|state| kept.next_if_eq(&state).is_some()));
                }
                std::mem::swap(&mut self.level, unvisited);
                table.clear();
                if let Some(better) = visited.outgrown(meter) {
                    *visited = better;
                }
            }
        }
        Ok(())
    }
}

impl LevelTable {
    /// The next level is likely to be about as large.
    fn clear(&mut self) {
        self.slots.truncate((4 * self.states.len()).next_power_of_two().max(FEWEST_SLOTS));
        self.slots.fill(Slot::default());
        self.states.clear();
    }

    fn place(&mut self, targets: &[u64], places: &mut Vec<u32>, meter: &Meter) -> Result<()> {
        self.reserve(targets.len(), meter)?;
        let mut count = self.states.len();
        self.states.resize(count + targets.len(), 0);
        let (slots, states) = (&mut self.slots[..], &mut self.states[..]);
        if size_of_val(slots) > CACHED_BYTES / 4 {
            for target in targets {
                prefetch(&slots[home(slots, *target)]);
            }
        }
        // Whether a state is new cannot be predicted, so there is no branch on it.
        places.extend(targets.iter().map(|target| {
            let slot = &mut slots[locate(slots, *target)];
            let is_new = slot.number == 0;
            states[count] = *target;
            count += usize::from(is_new);
            *slot = Slot { state: *target, number: select_unpredictable(is_new, count as u32, slot.number) };
            slot.number - 1
        }));
        self.states.truncate(count);
        Ok(())
    }

    fn reserve(&mut self, more: usize, meter: &Meter) -> Result<()> {
        let count = self.states.len() + more;
        if count >= u32::MAX as usize / 2 {
            return Err(Problem::new(Code::StateLimit, "the search reached the most states that can be numbered"));
        }
        if 2 * count > self.slots.len() {
            let slots = (2 * count).next_power_of_two();
            meter.reserve(slots * size_of::<Slot>())?;
            let old = std::mem::replace(&mut self.slots, filled(Slot::default(), slots));
            for slot in old.into_iter().filter(|slot| slot.number != 0) {
                let index = locate(&self.slots, slot.state);
                self.slots[index] = slot;
            }
        }
        meter.grow(&mut self.states, more)
    }
}

#[inline]
fn home(slots: &[Slot], state: u64) -> usize {
    (spread(state) >> (64 - slots.len().trailing_zeros())) as usize
}

/// The slot that holds `state`, or else the empty one where it belongs.
#[inline]
fn locate(slots: &[Slot], state: u64) -> usize {
    let mut index = home(slots, state);
    // Zero only for a match or an empty slot, so that there is one branch for both.
    while (slots[index].state ^ state).min(slots[index].number.into()) != 0 {
        index = (index + 1) & (slots.len() - 1);
    }
    index
}
