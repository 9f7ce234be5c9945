//! Cases, the choice of engine, and the interface on which the tools stand.

mod aids;
mod answer;
mod bounds;
mod case;
mod cases;
mod collect;
mod explain;
mod explore;
mod follow;
mod forecast;
mod kernel;
mod labeller;
mod lazy_kernel;
mod least_costs;
mod memo;
mod model;
mod opponent;
mod replay;
mod search;
mod shared_moves;
mod spec;
mod starts;
mod stats;
mod subject;
mod tier;

use std::sync::Arc;

pub(crate) use case::Case;
pub(crate) use cases::Cases;
pub(crate) use explore::{Explored, Solved};
pub(crate) use follow::{Followed, Labels};
pub(crate) use labeller::LabelNumbers;
pub(crate) use model::{Model, PackedState, Route};
pub(crate) use opponent::Strategy;
pub(crate) use replay::Detail;
pub(crate) use spec::{Input, Spec};
pub(crate) use stats::{Place, Stats, Uncompiled};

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
    /// Whether states may be skipped, by their budgets or by lower bounds.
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
