//! The passing of time.

use std::time::Duration;
#[cfg(not(browser))]
use std::time::Instant;

#[cfg(browser)]
use super::host::Instant;

#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn elapsed(self) -> Duration {
        self.0.elapsed()
    }
}
