//! The labels that every solution has.
//!
//! They all lie on any one solution. Each of those is tested by a search that avoids it and heads straight for the
//! goal, and a solution that is found rules out every label that it lacks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};

use super::edge_labels::EdgeLabels;
use crate::diagnostic::Result;
use crate::engine::Solved;
use crate::meter::Meter;

/// The edges that the searches may follow in all.
const MOST_WORK: usize = 10_000_000;

#[derive(Clone, Default)]
pub(crate) struct Needed {
    /// In the order that the first optimal route has them.
    pub labels: Vec<String>,
    /// If not, the tests took too long, and there may be more.
    pub complete: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Among {
    Solutions,
    OptimalSolutions,
}

enum Detour {
    /// With its labels.
    Found(HashSet<u32>),
    None,
    GaveUp,
}

pub(super) struct Detours<'a, 'b> {
    pub solved: &'a Solved<'a>,
    pub labels: &'b mut EdgeLabels<'a>,
    pub meter: &'a Meter,
    pub among: Among,
}

impl Detours<'_, '_> {
    /// Those of `candidates` that are needed, and those that it could not tell of.
    pub fn sift(&mut self, candidates: &[u32]) -> Result<[Vec<u32>; 2]> {
        let mut waiting = Vec::from_iter(candidates.iter().rev().copied());
        let (mut needed, mut open, mut work) = (Vec::new(), Vec::new(), 0);
        while let Some(label) = waiting.pop() {
            match self.avoiding(label, &mut work)? {
                Detour::Found(used) => {
                    waiting.retain(|other| used.contains(other));
                    open.retain(|other| used.contains(other));
                }
                Detour::None => needed.push(label),
                Detour::GaveUp => open.push(label),
            }
        }
        Ok([needed, open])
    }

    fn avoiding(&mut self, avoided: u32, work: &mut usize) -> Result<Detour> {
        let (solved, is_optimal) = (self.solved, self.among == Among::OptimalSolutions);
        if *work > MOST_WORK {
            return Ok(Detour::GaveUp);
        }
        // The node and label by which each was reached.
        let mut parents: HashMap<u32, Option<(u32, u32)>> = HashMap::default();
        let mut waiting = BinaryHeap::new();
        let starts: Vec<u32> =
            if is_optimal { solved.best_starts().collect() } else { solved.explored.starts().collect() };
        *work += starts.len();
        for start in starts {
            parents.insert(start, None);
            waiting.extend(solved.to_goal(start).map(|cost| Reverse((cost, start))));
        }
        let mut moves = Vec::new();
        while let Some(Reverse((_, node))) = waiting.pop() {
            if solved.is_goal(node) {
                let way = std::iter::successors(parents[&node], |(parent, _)| parents[parent]);
                return Ok(Detour::Found(way.map(|(_, label)| label).collect()));
            }
            let before = *work;
            *work += 1 + solved.explored.moves(node).len();
            if before >> 14 != *work >> 14 {
                self.meter.poll(None)?;
            }
            let Some(labels) = self.labels.of(node)?.filter(|_| *work <= MOST_WORK) else { return Ok(Detour::GaveUp) };
            if is_optimal {
                moves.extend(solved.best_moves(node));
            } else {
                moves.extend((0..).zip(solved.explored.moves(node).map(|(next, _)| next)));
            }
            for (position, next) in moves.drain(..) {
                let label = labels[position as usize];
                if let Some(cost) = solved.to_goal(next).filter(|_| label != avoided && !parents.contains_key(&next)) {
                    parents.insert(next, Some((node, label)));
                    waiting.push(Reverse((cost, next)));
                }
            }
        }
        Ok(Detour::None)
    }
}
