//! Measures routes level by level during one breadth-first search, in O(edges) time and with no edges stored.

use super::measure::Measure;
use super::plan::Levels;
use super::{Resources, Scope};
use crate::diagnostic::Result;
use crate::engine::graph::{BATCH_STATES, Expansion, Found, Numbering, OnError, Selection};
use crate::meter::Meter;

pub(super) enum Leveled<T> {
    /// `None` if there is no route.
    Measured(Option<T>),
    /// Two routes to one state have different numbers of moves.
    Ungraded,
}

pub(super) fn measure_levels<M: Measure>(
    scope: Scope<'_>,
    resources: Resources<'_>,
    levels: Levels,
    measure: &M,
) -> Found<Leveled<M::Of>> {
    let states = Numbering::of(scope.shape(), scope.space.starts(), resources.meter)?;
    let level = vec![Some(measure.start()); states.len()];
    let mut search = LevelSearch { scope, levels, measure, states, level, first: 0, expansion: Expansion::default() };
    let outcome = search.run(resources.meter);
    // The search that takes over will store the same states again.
    let stored = if matches!(outcome, Ok(Leveled::Ungraded)) { 0 } else { search.states.len() };
    resources.work.add(stored, search.first);
    outcome
}

struct LevelSearch<'a, M: Measure> {
    scope: Scope<'a>,
    levels: Levels,
    measure: &'a M,
    states: Numbering,
    /// For each state of the last level, its routes.
    level: Vec<Option<M::Of>>,
    /// The number of the first of those.
    first: usize,
    expansion: Expansion,
}

impl<M: Measure> LevelSearch<'_, M> {
    fn run(&mut self, meter: &Meter) -> Found<Leveled<M::Of>> {
        let words = self.scope.shape().words;
        let mut selection = Selection::default();
        let mut total = None;
        for moves in 0.. {
            let sources = &self.states.states()[self.first * words..];
            selection.fill(self.scope.target, sources, words);
            if let Some(error) = selection.first_error(sources, words) {
                return Err(error);
            }
            for measured in selection.hits.iter().filter_map(|hit| self.level[*hit as usize].as_ref()) {
                self.measure.merge(&mut total, measured);
            }
            let is_settled = self.levels == Levels::Shortest && total.is_some();
            if self.level.is_empty() || self.scope.bound.most() == Some(moves) || is_settled {
                break;
            }
            if !self.descend(meter)? {
                return Ok(Leveled::Ungraded);
            }
        }
        Ok(Leveled::Measured(total))
    }

    /// Goes on to the next level. False if a move leads back to an earlier one, and such routes count.
    fn descend(&mut self, meter: &Meter) -> Found<bool> {
        let words = self.scope.shape().words;
        let (first, next_first) = (self.first, self.states.len());
        let mut next = Vec::new();
        for done in (0..self.level.len()).step_by(BATCH_STATES) {
            let sources = (first + done) * words..next_first.min(first + done + BATCH_STATES) * words;
            self.expansion.fill(self.scope.space, &self.states.states()[sources.clone()], OnError::Stop);
            let stored = self.states.len() as u64;
            meter.check_states(stored).map_err(|limit| limit.after_storing(stored))?;
            self.make_room(&mut next, meter).map_err(|limit| limit.after_storing(stored))?;
            self.states.prefetch(&self.expansion.batch.targets);
            for (position, before) in self.level[done..][..self.expansion.len()].iter().enumerate() {
                for (target, cost) in self.expansion.batch.moves(position, words) {
                    let (number, is_new) = self.states.insert(target);
                    if is_new {
                        next.push(None);
                    }
                    match ((number as usize).checked_sub(next_first), before) {
                        (Some(place), Some(before)) => self.measure.extend(&mut next[place], before, cost),
                        _ if self.levels == Levels::All => return Ok(false),
                        _ => {}
                    }
                }
            }
            if let Some(error) = self.expansion.stopping_error(&self.states.states()[sources], words) {
                return Err(error);
            }
        }
        self.level = next;
        self.first = next_first;
        Ok(true)
    }

    fn make_room(&mut self, next: &mut Vec<Option<M::Of>>, meter: &Meter) -> Result<()> {
        let more = self.scope.shape().count(&self.expansion.batch.targets);
        self.states.reserve(more, meter)?;
        meter.grow(next, more)?;
        meter.poll(Some(self.states.len() as u64))
    }
}
