//! What `--stats` reports, added up over a run.

use std::hash::Hash;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use crate::diagnostic::{Sources, Span, shorten};
use crate::engine::bounds::Report;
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
    pub stages: Laps<&'static str>,
    /// The constants and top-level statements, with the searches that they ask for.
    pub statements: Laps<Span>,
    pub places: HashMap<Span, Place>,
    /// A budget's name, and why it was not pruned if it was not.
    pub budgets: IndexSet<(String, Option<String>)>,
    /// By the name of the task.
    pub uncompiled: IndexMap<(&'static str, Fallback), Uncompiled>,
    /// Which lower bounds a search had, or why it had none and the code at fault.
    pub bounds: IndexSet<(String, Option<Place>)>,
}

/// Each moment counts once, for the part that began last of those under way. So the times never sum past the whole,
/// though parts nest and threads overlap.
pub(crate) struct Laps<Part> {
    pub times: IndexMap<Part, Duration>,
    under_way: Vec<Part>,
    /// Since a part last began or ended.
    lap: Option<Stopwatch>,
}

/// Some code of the spec.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub file: String,
    pub line: usize,
    pub quote: String,
}

/// A place that kept code in the evaluator.
pub(crate) struct Uncompiled {
    pub task: &'static str,
    pub place: Place,
    pub reason: &'static str,
    /// How many states native code handed back there, or how often a compiled loop did so. 0 if there was no such code.
    pub times: u64,
}

impl Uncompiled {
    /// The task of one in a loop outside the moves.
    pub const LOOP: &str = "loop";
}

impl<Part> Default for Laps<Part> {
    fn default() -> Self {
        Self { times: IndexMap::new(), under_way: Vec::new(), lap: None }
    }
}

impl<Part: Copy + Eq + Hash> Laps<Part> {
    fn begin(&mut self, part: Part) {
        self.end_lap();
        self.under_way.push(part);
    }

    pub(super) fn end(&mut self, part: Part) {
        self.end_lap();
        if let Some(position) = self.under_way.iter().rposition(|other| *other == part) {
            self.under_way.remove(position);
        }
    }

    fn end_lap(&mut self) {
        if let Some((part, lap)) = self.under_way.last().zip(self.lap) {
            *self.times.entry(*part).or_default() += lap.elapsed();
        }
        self.lap = Some(Stopwatch::start());
    }
}

impl Place {
    fn new(sources: &Sources, span: Span) -> Self {
        Self {
            file: sources.get(span.file).map(|source| source.name.clone()).unwrap_or_default(),
            line: sources.line(span),
            quote: shorten(sources.text(span).lines().next().unwrap_or_default(), 40).to_string(),
        }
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
        for (technique, effort) in part.work.efforts.all() {
            self.work.efforts.add(technique, effort);
        }
        self.callbacks.fetch_add(part.callbacks.load(Relaxed), Relaxed);
        self.native.fetch_or(part.native.load(Relaxed), Relaxed);
    }

    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn note_fallback(&self, task: Task<'_>, fallback: Fallback, states: u64) {
        self.note_uncompiled(task.name(), &task.puzzle().instance.program.sources, fallback, states);
    }

    #[cfg(feature = "native")]
    pub(super) fn note_loop_fallback(&self, sources: &Sources, fallback: Fallback, times: u64) {
        self.note_uncompiled(Uncompiled::LOOP, sources, fallback, times);
    }

    fn note_uncompiled(&self, task: &'static str, sources: &Sources, fallback: Fallback, times: u64) {
        if self.is_reported {
            let (span, reason) = (fallback.span, fallback.cause.description());
            let describe = || Uncompiled { task, place: Place::new(sources, span), reason, times: 0 };
            self.notes().uncompiled.entry((task, fallback)).or_insert_with(describe).times += times;
        }
    }

    pub(super) fn note_bounds(&self, sources: &Sources, report: Report) {
        if self.is_reported {
            self.notes().bounds.insert(match report {
                Report::Built(tables) => (tables, None),
                Report::Prevented(obstacle, span) => {
                    (obstacle.description().to_owned(), Some(Place::new(sources, span)))
                }
            });
        }
    }

    pub(super) fn begin_statement(&self, sources: &Sources, statement: Span) {
        let mut notes = self.notes();
        notes.places.entry(statement).or_insert_with(|| Place::new(sources, statement));
        notes.statements.begin(statement);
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
        self.notes().stages.begin(stage);
        let result = work();
        self.notes().stages.end(stage);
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
        let sum: Duration = stats.notes().stages.times.values().sum();
        assert!(Duration::ZERO < sum && sum <= whole.elapsed());
    }
}
