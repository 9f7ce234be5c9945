//! What one thread makes of some states for A*: their successors, estimated and sorted by bucket.

use std::cmp::Reverse;

use super::open_list::{Groups, Key};
use super::walks::Walks;
use super::{Quest, total};
use crate::diagnostic::{Problem, Result};
use crate::engine::graph::{Batch, DEAD, Heuristic, VisitedSet, Walker};
use crate::engine::query::rank::Rank;

/// What a move adds to the rank of a route.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pricing {
    /// So only the estimate orders states.
    Nothing,
    Cost,
    CostThenFreeMoves,
}

/// What the threads of a round share.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub quest: Quest<'a>,
    pub heuristic: &'a dyn Heuristic,
    pub visited: &'a dyn VisitedSet,
    pub pricing: Pricing,
    /// Whether to put off the moves that raise the total, and open their source again instead. That expands a state
    /// several times, but stores no state that is never expanded.
    pub is_partial: bool,
    /// If walks are collapsed. Moves are then never put off.
    pub walker: Option<Walker>,
    pub stored: u64,
}

/// It has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Successors {
    pub groups: Groups,
    pub walks: Walks,
    pub expanded: u64,
    pub edges: u64,
    pub dead_ends: u64,
    pub has_free_moves: bool,
    pub error: Option<Problem>,
    batch: Batch,
    estimates: Vec<u32>,
}

impl Pricing {
    #[inline]
    fn of(self, cost: i64) -> Rank {
        match self {
            Self::Nothing => Rank::ZERO,
            Self::Cost => Rank::of_cost(cost as u64),
            Self::CostThenFreeMoves => Rank::of_move(cost),
        }
    }
}

impl Successors {
    /// `states` are from the bucket of `key`.
    pub fn fill(&mut self, round: Round<'_>, key: Key, states: &[u64]) {
        self.error = self.try_to_fill(round, key, states).err();
    }

    fn try_to_fill(&mut self, round: Round<'_>, key: Key, states: &[u64]) -> Result<()> {
        let Round { quest, heuristic, visited, .. } = round;
        self.batch.clear();
        if let Some(walker) = round.walker {
            let estimate = if key.is_revisit { 0 } else { (key.total.cost() - key.so_far.0.cost()) as u32 };
            self.walks.expand(quest, walker, states, estimate, &mut self.batch)?;
            (self.expanded, self.edges) = (self.walks.expanded, self.walks.edges);
        } else {
            quest.space.expand(states, &mut self.batch)?;
            (self.expanded, self.edges) =
                (self.batch.ends.len() as u64, quest.shape().count(&self.batch.targets) as u64);
        }
        self.has_free_moves = self.batch.costs.contains(&0);
        self.dead_ends = 0;
        self.estimates.clear();
        if round.is_partial {
            heuristic.estimate(&self.batch.targets, &mut self.estimates);
            self.sort_partly(round, key, states);
        } else {
            visited.drop_covered(&mut self.batch);
            heuristic.estimate(&self.batch.targets, &mut self.estimates);
            self.sort(round, key.so_far.0);
        }
        quest.resources.meter.poll(Some(round.stored))
    }

    fn sort(&mut self, round: Round<'_>, so_far: Rank) {
        // The group of each cost and estimate met lately, which saves working out most keys.
        let mut known = [(0, DEAD, 0); 32];
        let targets = self.batch.targets.chunks_exact(round.quest.shape().words);
        for (edge, (target, &estimate)) in targets.zip(&self.estimates).enumerate() {
            if estimate == DEAD {
                self.dead_ends += 1;
                continue;
            }
            let cost = self.batch.costs.get(edge).copied().unwrap_or(1);
            let entry = &mut known[(estimate as usize).wrapping_add((cost as usize).wrapping_mul(11)) % 32];
            if (entry.0, entry.1) != (cost, estimate) {
                let so_far = so_far + round.pricing.of(cost);
                let total = so_far + Rank::of_cost(estimate.into());
                *entry = (cost, estimate, self.groups.find(Key { total, so_far: Reverse(so_far), is_revisit: false }));
            }
            self.groups.push(entry.2, target);
        }
    }

    fn sort_partly(&mut self, round: Round<'_>, key: Key, states: &[u64]) {
        let words = round.quest.shape().words;
        let mut edge = 0;
        for (state, end) in states.chunks_exact(words).zip(&self.batch.ends) {
            let mut put_off = Rank::INFINITE;
            while edge < *end as usize {
                let so_far = key.so_far.0 + round.pricing.of(self.batch.costs.get(edge).copied().unwrap_or(1));
                match total(so_far, self.estimates[edge]) {
                    Some(total) if total == key.total => {
                        let group = self.groups.find(Key { total, so_far: Reverse(so_far), is_revisit: false });
                        self.groups.push(group, &self.batch.targets[edge * words..][..words]);
                    }
                    // A lower one was opened at an earlier visit.
                    Some(total) => put_off = put_off.min(if total > key.total { total } else { Rank::INFINITE }),
                    None => {}
                }
                edge += 1;
            }
            if put_off < Rank::INFINITE {
                let group = self.groups.find(Key { total: put_off, is_revisit: true, ..key });
                self.groups.push(group, state);
            }
        }
        if !key.is_revisit {
            self.dead_ends = self.estimates.iter().filter(|estimate| **estimate == DEAD).count() as u64;
        }
    }
}
