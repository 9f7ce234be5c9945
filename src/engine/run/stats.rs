//! What `--stats` reports, added up over a run.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};

use crate::diagnostic::shorten;
use crate::engine::puzzle::{Cause, Fallback, Task};
use crate::engine::query::Work;
use crate::platform::Stopwatch;

#[derive(Default)]
pub(crate) struct Stats {
    /// Whether anyone will look at it. If not, what takes time to find out is left out.
    pub is_reported: bool,
    pub work: Work,
    /// Whether native code ran.
    pub native: AtomicBool,
    /// States that native code handed back to the evaluator.
    pub callbacks: AtomicU64,
    notes: Arc<Mutex<Notes>>,
}

#[derive(Default)]
pub(crate) struct Notes {
    /// Each moment counts once, for the stage that began last of those under way. So the parts never sum past the whole,
    /// though stages nest and threads overlap.
    pub times: IndexMap<&'static str, Duration>,
    /// A budget's name, and why it was not pruned if it was not.
    pub budgets: IndexSet<(String, Option<String>)>,
    /// By the name of the task.
    pub uncompiled: IndexMap<(&'static str, Fallback), Uncompiled>,
    under_way: Vec<&'static str>,
    /// Since a stage last began or ended.
    lap: Option<Stopwatch>,
}

/// A place in the spec that kept code in the evaluator.
pub(crate) struct Uncompiled {
    pub task: &'static str,
    pub file: String,
    pub line: usize,
    pub quote: String,
    pub reason: &'static str,
    /// How many native code handed back there. 0 if there was no native code.
    pub states: u64,
}

impl Notes {
    fn end_lap(&mut self) {
        if let Some((stage, lap)) = self.under_way.last().zip(self.lap) {
            *self.times.entry(stage).or_default() += lap.elapsed();
        }
        self.lap = Some(Stopwatch::start());
    }
}

impl Stats {
    pub fn reported() -> Self {
        Self { is_reported: true, ..Self::default() }
    }

    /// For a part of this run that needs counts of its own, which `add` takes in at its end.
    pub fn part(&self) -> Self {
        Self { is_reported: self.is_reported, notes: self.notes.clone(), ..Self::default() }
    }

    pub fn add(&self, part: &Self) {
        self.work.add(part.work.stored.load(Relaxed) as usize, part.work.expanded.load(Relaxed) as usize);
        self.callbacks.fetch_add(part.callbacks.load(Relaxed), Relaxed);
        self.native.fetch_or(part.native.load(Relaxed), Relaxed);
    }

    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn note_fallback(&self, task: Task<'_>, fallback: Fallback, states: u64) {
        if !self.is_reported {
            return;
        }
        let (sources, span) = (&task.puzzle().instance.program.sources, fallback.span);
        let describe = || Uncompiled {
            task: task.name(),
            file: sources.get(span.file).map(|source| source.name.clone()).unwrap_or_default(),
            line: sources.line(span),
            quote: shorten(sources.text(span).lines().next().unwrap_or_default(), 40).to_string(),
            reason: fallback.cause.description(),
            states: 0,
        };
        self.notes().uncompiled.entry((task.name(), fallback)).or_insert_with(describe).states += states;
    }

    /// Forgets that compiling `task` was put off.
    pub(super) fn forget_postponement(&self, task: Task<'_>) {
        if self.is_reported {
            self.notes()
                .uncompiled
                .retain(|(name, fallback), _| (*name, fallback.cause) != (task.name(), Cause::Costly));
        }
    }

    pub fn timed<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        if !self.is_reported {
            return work();
        }
        {
            let mut notes = self.notes();
            notes.end_lap();
            notes.under_way.push(stage);
        }
        let result = work();
        let mut notes = self.notes();
        notes.end_lap();
        if let Some(position) = notes.under_way.iter().rposition(|other| *other == stage) {
            notes.under_way.remove(position);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_and_overlapping_stages_count_each_moment_once() {
        let stats = Stats::reported();
        let whole = Stopwatch::start();
        let nested =
            || stats.timed("search", || stats.timed("compile", || std::thread::sleep(Duration::from_millis(5))));
        std::thread::scope(|scope| {
            scope.spawn(nested);
            stats.timed("search", nested);
        });
        let sum: Duration = stats.notes().times.values().sum();
        assert!(Duration::ZERO < sum && sum <= whole.elapsed());
    }
}
