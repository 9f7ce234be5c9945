//! The least that a route can cost, as far as the searches for one query have proved.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::engine::graph::SearchError;
use crate::meter::Meter;

#[derive(Default)]
pub(super) struct Floor(AtomicU64);

impl Floor {
    /// The meter shows it as progress.
    #[inline]
    pub fn raise(&self, cost: u128, meter: &Meter) {
        let cost = u64::try_from(cost).unwrap_or(u64::MAX).max(self.0.load(Relaxed));
        self.0.store(cost, Relaxed);
        meter.note_least_cost(cost);
    }

    /// Adds it to the message of a limit.
    pub fn told_in(&self, error: SearchError) -> SearchError {
        match self.0.load(Relaxed) {
            cost @ 1.. if error.problem().code.is_limit() => {
                error.into_problem().adding(&format!("; any route costs at least {cost}")).into()
            }
            _ => error,
        }
    }
}
