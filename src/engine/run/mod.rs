//! Cases, `print`, and the choice of engine.

mod answer;
mod case;
mod collect;
mod explain;
mod kernel;
mod spec;
mod stats;
mod tier;

use std::ops::ControlFlow;
use std::sync::Arc;

pub(crate) use case::Case;
pub(crate) use spec::{Input, Spec};
pub(crate) use stats::Stats;
pub(crate) use tier::Condition;

use crate::meter::Limits;
use crate::platform::Workers;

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
    let Some(first) = cases.first() else { return ControlFlow::Continue(()) };
    let (workers, meter) = (first.settings.workers.clone(), first.instance.meter.clone());
    let take_or_cancel = |result: T| {
        let flow = take(result);
        // The later cases are no longer wanted, and one of them might run for hours.
        if flow.is_break() {
            meter.cancel();
        }
        flow
    };
    workers.stream(cases, |case| work(&case), take_or_cancel)
}
