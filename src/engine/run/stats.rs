//! What `--stats` reports, added up over a run.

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

    pub fn timed<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let started = Stopwatch::start();
        let result = work();
        *self.notes().times.entry(stage).or_default() += started.elapsed();
        result
    }
}
