//! What the searches that skip states have done, for `--stats`.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::engine::query::Work;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Technique {
    DepthFirst,
    /// Best-first by the estimate alone.
    Greedy,
    AStar,
    IdaStar,
}

/// Of one technique, over any number of queries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effort {
    pub answers: u64,
    pub expanded: u64,
    /// The moves that it did not follow, since no route goes on from their targets.
    pub dead_ends: u64,
    /// The largest of its comparisons with the blind search.
    pub comparison: Option<Comparison>,
}

/// How many states two searches stored to prove that a route costs at least `bound`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Comparison {
    pub blind: u64,
    pub informed: u64,
    pub bound: u64,
    /// Whether the difference was enough to drop the blind search.
    pub pays: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Efforts(Mutex<BTreeMap<Technique, Effort>>);

impl Efforts {
    pub fn add(&self, technique: Technique, more: Effort) {
        let mut all = self.locked();
        let effort = all.entry(technique).or_default();
        effort.answers += more.answers;
        effort.expanded += more.expanded;
        effort.dead_ends += more.dead_ends;
        effort.comparison = effort.comparison.max(more.comparison);
    }

    pub fn all(&self) -> BTreeMap<Technique, Effort> {
        self.locked().clone()
    }

    fn locked(&self) -> MutexGuard<'_, BTreeMap<Technique, Effort>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What one search has done. It joins the run's work when the search is dropped, however that ended.
pub(super) struct Account<'a> {
    technique: Technique,
    work: &'a Work,
    pub answers: u64,
    pub stored: u64,
    pub expanded: u64,
    pub edges: u64,
    pub dead_ends: u64,
}

impl<'a> Account<'a> {
    pub fn new(technique: Technique, work: &'a Work) -> Self {
        Self { technique, work, answers: 0, stored: 0, expanded: 0, edges: 0, dead_ends: 0 }
    }
}

impl Drop for Account<'_> {
    fn drop(&mut self) {
        self.work.add(self.stored as usize, self.expanded as usize);
        let effort =
            Effort { answers: self.answers, expanded: self.expanded, dead_ends: self.dead_ends, comparison: None };
        self.work.efforts.add(self.technique, effort);
    }
}
