//! When `--search-time` runs out.

use std::time::Duration;

use crate::platform::Stopwatch;

#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    started: Stopwatch,
    allowed: Duration,
}

impl Deadline {
    pub fn after(allowed: Duration) -> Self {
        Self { started: Stopwatch::start(), allowed }
    }

    /// The end of the first of `parts` equal shares of the time that is left.
    pub fn first_share(self, parts: u64) -> Self {
        Self::after(self.remaining() / u32::try_from(parts.max(1)).unwrap_or(u32::MAX))
    }

    pub(super) fn has_passed(self) -> bool {
        self.remaining().is_zero()
    }

    fn remaining(self) -> Duration {
        self.allowed.saturating_sub(self.started.elapsed())
    }
}
