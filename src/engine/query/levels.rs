//! Measures routes level by level during one breadth-first search, in O(edges) time and with no edges stored.

use super::frontier::{PARALLEL_STATES, ROUND_EDGES};
use super::measure::Measure;
use super::plan::Levels;
use super::{Resources, Scope};
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Batch, Expansion, Found, LevelIndex, OnError, Selection};

pub(super) enum Leveled<T> {
    Measured {
        /// `None` if there is no route.
        total: Option<T>,
        /// How many there are, if the search met them all.
        states: Option<u64>,
    },
    /// Two routes to one state have different numbers of moves.
    Ungraded,
}

pub(super) fn measure_levels<M: Measure>(
    scope: Scope<'_>,
    resources: Resources<'_>,
    levels: Levels,
    measure: &M,
) -> Found<Leveled<M::Of>> {
    let index = LevelIndex::new(scope.shape(), scope.space.starts(), resources.meter)?;
    let mut search = LevelSearch {
        scope,
        resources,
        levels,
        measure,
        level: vec![Some(measure.start()); index.stored()],
        index,
        next: Vec::new(),
        expanded: 0,
        edges: 0,
        next_poll: 0,
        places: Vec::new(),
    };
    let outcome = search.run();
    // The search that takes over will store the same states again.
    let stored = if matches!(outcome, Ok(Leveled::Ungraded)) { 0 } else { search.index.stored() };
    resources.work.add(stored, search.expanded);
    outcome
}

struct LevelSearch<'a, M: Measure> {
    scope: Scope<'a>,
    resources: Resources<'a>,
    levels: Levels,
    measure: &'a M,
    index: LevelIndex,
    /// For each state of the last level, its routes.
    level: Vec<Option<M::Of>>,
    /// The same for each place of the next.
    next: Vec<Option<M::Of>>,
    /// The states of the levels before the last, and the moves so far.
    expanded: usize,
    edges: u64,
    /// In edges and stored states together.
    next_poll: u64,
    places: Vec<u32>,
}

impl<M: Measure> LevelSearch<'_, M> {
    fn run(&mut self) -> Found<Leveled<M::Of>> {
        let words = self.scope.shape().words;
        let mut selection = Selection::default();
        let mut parts = vec![Expansion::default()];
        let mut total = None;
        for moves in 0.. {
            selection.fill(self.scope.target, self.index.level(), words);
            if let Some(error) = selection.first_error(self.index.level(), words) {
                return Err(error);
            }
            for measured in selection.hits.iter().filter_map(|hit| self.level[*hit as usize].as_ref()) {
                self.measure.merge(&mut total, measured);
            }
            let is_settled = self.levels == Levels::Shortest && total.is_some();
            if self.level.is_empty() || self.scope.bound.most() == Some(moves) || is_settled {
                break;
            }
            if !self.descend(&mut parts)? {
                return Ok(Leveled::Ungraded);
            }
        }
        Ok(Leveled::Measured { total, states: self.level.is_empty().then_some(self.index.stored() as u64) })
    }

    /// Goes on to the next level. False if a move leads back to an earlier one, and such routes count.
    fn descend(&mut self, parts: &mut Vec<Expansion>) -> Found<bool> {
        let words = self.scope.shape().words;
        // How many of `parts` other threads have filled, and how many of those have been used.
        let (mut filled, mut used) = (0, 0);
        for first in (0..self.level.len()).step_by(BATCH_STATES) {
            if used == filled {
                (filled, used) = (self.try_sharing(first, parts), 0);
            }
            let sources = first * words..self.level.len().min(first + BATCH_STATES) * words;
            if filled == 0 {
                parts[0].fill(self.scope.space, &self.index.level()[sources.clone()], OnError::Stop);
                filled = 1;
            }
            let part = &parts[used];
            used += 1;
            let stored = self.index.stored() as u64;
            self.extend_routes(first, &part.batch).map_err(|limit| limit.after_storing(stored))?;
            if self.levels == Levels::All && !self.index.is_graded() {
                return Ok(false);
            }
            if let Some(error) = part.stopping_error(&self.index.level()[sources], words) {
                return Err(error);
            }
        }
        self.index.descend(&mut self.next, self.resources.meter)?;
        self.expanded += self.level.len();
        std::mem::swap(&mut self.level, &mut self.next);
        self.next.clear();
        Ok(true)
    }

    /// Has all threads expand some batches of the level from `first` on, if there are enough. Says how many they did.
    fn try_sharing(&self, first: usize, parts: &mut Vec<Expansion>) -> usize {
        if self.level.len() - first < PARALLEL_STATES {
            return 0;
        }
        let (space, words) = (self.scope.space, self.scope.shape().words);
        let done = self.expanded + first;
        let most = ((ROUND_EDGES / (self.edges / (done as u64 + 1) + 1)) as usize).min(done) / BATCH_STATES;
        let batches = self.index.level()[first * words..].chunks(BATCH_STATES * words).take(most);
        let count = batches.len();
        parts.resize_with(parts.len().max(count), Expansion::default);
        let fill = |(part, states): (&mut Expansion, _)| part.fill(space, states, OnError::Stop);
        if count > 1 && self.resources.workers.try_share(parts.iter_mut().zip(batches), fill) { count } else { 0 }
    }

    /// `batch` has the moves of the level's states from `first` on.
    fn extend_routes(&mut self, first: usize, batch: &Batch) -> Result<()> {
        let (meter, stored) = (self.resources.meter, self.index.stored() as u64);
        meter.check_states(stored)?;
        self.edges += self.scope.shape().count(&batch.targets) as u64;
        if self.edges + stored >= self.next_poll {
            self.next_poll = self.edges + stored + BATCH_STATES as u64;
            meter.poll(Some(stored))?;
        }
        let count = self.index.place(&batch.targets, &mut self.places, meter)?;
        let added = count - self.next.len();
        meter.grow(&mut self.next, added)?;
        self.next.resize_with(count, || None);
        let mut start = 0;
        for (before, end) in self.level[first..].iter().zip(&batch.ends) {
            for edge in start..*end as usize {
                if let (Some(all), Some(before)) = (self.next.get_mut(self.places[edge] as usize), before) {
                    self.measure.extend(all, before, batch.costs.get(edge).copied().unwrap_or(1));
                }
            }
            start = *end as usize;
        }
        Ok(())
    }
}
