//! Searches from the player's position.

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::engine::graph::{Batch, Shape, Space, Stop};
use crate::engine::query::{Bound, Context, Engine, Path, Tuned};
use crate::engine::run::Case;
use crate::language::check::{Query, QueryKind};
use crate::meter::{Limits, Meter};

/// Unless `--max-states` says otherwise. Nobody asked for this search, so it should not fill the machine.
const MOST_STATES: u64 = 30_000_000;

/// What a search from one position found.
pub(super) enum Advice {
    Route(Path),
    Lost,
    /// Why it stopped.
    Unknown(String),
}

/// A space with another start.
struct Resumed<'a> {
    space: &'a dyn Space,
    start: &'a [u64],
}

impl Space for Resumed<'_> {
    fn shape(&self) -> Shape {
        self.space.shape()
    }

    fn starts(&self) -> &[u64] {
        self.start
    }

    fn expand(&self, states: &[u64], batch: &mut Batch) -> Result<()> {
        self.space.expand(states, batch)
    }
}

pub(super) fn hint_meter(limits: &Limits) -> Arc<Meter> {
    Meter::start(Limits { states: limits.states.or(Some(MOST_STATES)), ..limits.clone() })
}

pub(super) fn advise(case: &Case, start: &[u64], meter: &Meter) -> Advice {
    let search = || {
        let (moves, settings) = (case.space()?, &case.settings);
        let space = Resumed { space: &moves, start };
        let context = Context { space: &space, meter, workers: &settings.workers, work: &settings.stats.work };
        case.ask(&Query::plain(QueryKind::Route), Bound::None, &[], |_, question| {
            // The way to an error is not shown here, so it need not be searched for.
            Tuned { context, suspended: None }
                .route(question)
                .map_err(|(Stop::Fault(_, problem) | Stop::Other(problem))| problem.into())
        })
    };
    search().map_or_else(
        |problem| Advice::Unknown(problem.message.clone()),
        |route| route.map_or(Advice::Lost, Advice::Route),
    )
}
