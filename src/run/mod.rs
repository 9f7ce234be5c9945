//! Cases, `print`, and the choice of engine.

mod answer;
mod case;
mod collect;
mod explain;
mod kernel;
mod spec;
mod stats;
mod tier;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use case::Case;
pub(crate) use spec::{Input, Spec};
pub(crate) use stats::Stats;
pub(crate) use tier::Condition;

use crate::graph::Workers;
use crate::meter::Limits;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EngineChoice {
    /// The tuned searches, on the reference evaluator at first and on native code once that pays.
    #[default]
    Auto,
    /// The tuned searches on native code from the start. It fails rather than fall back.
    Native,
    /// The reference evaluator and petgraph's algorithms, with no pruning.
    Reference,
}

/// How a spec is run. Only its limits can change what it answers.
#[derive(Clone)]
pub(crate) struct Settings {
    pub engine: EngineChoice,
    /// Whether states with less of a budget may be skipped.
    pub prune: bool,
    /// Lets input exceed the ranges of its ints and sizes.
    pub unchecked: bool,
    pub limits: Limits,
    pub workers: Arc<Workers>,
    pub stats: Arc<Stats>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: EngineChoice::Auto,
            prune: true,
            unchecked: false,
            limits: Limits::default(),
            workers: Arc::new(Workers::new(None)),
            stats: Arc::default(),
        }
    }
}

/// Does `work` on each case, several at a time, and shows `take` the results in order until it breaks.
pub(crate) fn for_each_case<T: Send, B>(
    cases: Vec<Case>,
    work: impl Fn(&Case) -> T + Sync,
    mut take: impl FnMut(T) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let threads = if let [first, _, ..] = &cases[..] { first.settings.workers.count().min(cases.len()) } else { 1 };
    if threads == 1 {
        return cases.into_iter().try_for_each(|case| take(work(&case)));
    }
    let meter = cases[0].world.meter.clone();
    let waiting = Mutex::new(cases.into_iter().enumerate());
    let (sender, results) = channel();
    std::thread::scope(|scope| {
        for _ in 0..threads {
            let (sender, waiting, work) = (sender.clone(), &waiting, &work);
            scope.spawn(move || {
                let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
                while let Some((position, case)) = next() {
                    if sender.send((position, work(&case))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let (mut early, mut wanted) = (BTreeMap::new(), 0);
        let outcome = results.into_iter().try_for_each(|(position, result)| {
            early.insert(position, result);
            while let Some(result) = early.remove(&wanted) {
                wanted += 1;
                take(result)?;
            }
            ControlFlow::Continue(())
        });
        // The later cases are no longer wanted, and one of them might run for hours.
        if outcome.is_break() {
            meter.cancel();
        }
        outcome
    })
}
