//! Finds the first route once A* has found its rank, by searching depth-first in the order of moves. It expands each
//! state at most once, and only those that A* might have.

use super::Quest;
use super::descent::{Descent, path_along};
use super::effort::Account;
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Heuristic, Numbering};
use crate::engine::query::Path;
use crate::engine::query::rank::Rank;
use crate::meter::Meter;

/// The states that A* has stored, with the least ranks of routes to them.
#[derive(Default)]
pub(super) struct Closed {
    states: Vec<u64>,
    /// Where each run of states of one rank ends, in words, and that rank.
    runs: Vec<(usize, Rank)>,
}

impl Closed {
    pub fn add(&mut self, states: &[u64], rank: Rank, meter: &Meter) -> Result<()> {
        meter.grow(&mut self.states, states.len())?;
        self.states.extend_from_slice(states);
        self.runs.pop_if(|(_, last)| *last == rank);
        meter.grow(&mut self.runs, 1)?;
        self.runs.push((self.states.len(), rank));
        Ok(())
    }
}

/// In place of the run of a state that has been expanded.
const TRIED: u32 = u32::MAX;

/// `rank` is the least of any route.
pub(super) fn first_route(
    quest: Quest<'_>,
    heuristic: &dyn Heuristic,
    Closed { states, runs }: Closed,
    rank: Rank,
    account: &mut Account<'_>,
) -> Result<Path> {
    let (shape, meter) = (quest.shape(), quest.resources.meter);
    let mut numbering = Numbering::new(shape);
    for block in states.chunks(BATCH_STATES * shape.words) {
        numbering.prefetch(block);
        numbering.insert_all(block, meter)?;
        meter.poll(Some(account.stored))?;
    }
    drop(states);
    let mut run_of = Vec::new();
    meter.grow(&mut run_of, numbering.len())?;
    for (run, (end, _)) in (0..).zip(&runs) {
        run_of.resize(end / shape.words, run);
    }

    // A state must be tried first on the earliest of its best routes. A block keeps to that only if they are equally long.
    let block = if shape.uniform { BATCH_STATES } else { 1 };
    let mut descent = Descent::from_starts(quest, heuristic, rank)?;
    let (before, mut next_poll) = (account.expanded, 0);
    loop {
        numbering.reserve(block, meter)?;
        meter.grow(&mut run_of, block)?;
        numbering.prefetch(descent.upcoming(block));
        let is_new = |state: &[u64], so_far: Rank| {
            let (number, is_new) = numbering.insert(state);
            if is_new {
                // A* stored every state whose total is less than `rank`, so no route to this one is better.
                run_of.push(TRIED);
                return true;
            }
            let run = &mut run_of[number as usize];
            let is_due = *run != TRIED && runs[*run as usize].1 == so_far;
            if is_due {
                *run = TRIED;
            }
            is_due
        };
        if !descent.advance(block, is_new)? {
            return path_along(quest, &descent.found.expect("there is a route of this rank"));
        }
        account.expanded = before + descent.expanded;
        if descent.expanded >= next_poll {
            next_poll = descent.expanded + BATCH_STATES as u64;
            meter.check_states(numbering.len() as u64)?;
            meter.poll(Some(numbering.len() as u64))?;
        }
    }
}
