//! What `--stats` reports, added up over a run.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};

use crate::engine::query::Work;
use crate::platform::Stopwatch;

#[derive(Default)]
pub(crate) struct Stats {
    pub work: Work,
    /// Whether native code ran.
    pub native: AtomicBool,
    /// States that native code handed back to the evaluator.
    pub callbacks: AtomicU64,
    notes: Mutex<Notes>,
}

#[derive(Default)]
pub(crate) struct Notes {
    pub times: IndexMap<&'static str, Duration>,
    /// A budget's name, and why it was not pruned if it was not.
    pub budgets: IndexSet<(String, Option<String>)>,
}

impl Stats {
    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in the figures of another run.
    pub fn add(&self, other: &Self) {
        self.work.add(other.work.stored.load(Relaxed) as usize, other.work.expanded.load(Relaxed) as usize);
        self.callbacks.fetch_add(other.callbacks.load(Relaxed), Relaxed);
        self.native.fetch_or(other.native.load(Relaxed), Relaxed);
        let (theirs, mut ours) = (other.notes(), self.notes());
        for (stage, time) in &theirs.times {
            *ours.times.entry(stage).or_default() += *time;
        }
        ours.budgets.extend(theirs.budgets.iter().cloned());
    }

    pub fn timed<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let started = Stopwatch::start();
        let result = work();
        *self.notes().times.entry(stage).or_default() += started.elapsed();
        result
    }
}
