//! The limits that a user can set on states, memory and time, and progress towards them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use crate::diagnostic::{Code, Problem, Result};
use crate::platform::{MemoryUsage, Stopwatch, memory_allowance, memory_usage};

/// Told, now and then, how many states the running search has stored.
pub(crate) type Progress = Arc<dyn Fn(u64) + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Limits {
    /// For each search.
    pub states: Option<u64>,
    /// In bytes, for the whole process. By default, three quarters of what it may use.
    pub memory: Option<u64>,
    pub time: Option<Duration>,
    pub progress: Option<Progress>,
}

/// Limits whose clock is running.
pub(crate) struct Meter {
    limits: Limits,
    started: Stopwatch,
    /// In microseconds since the start.
    next_poll: AtomicU64,
    cancelled: AtomicBool,
}

/// Asking the system for the memory in use takes some microseconds.
const POLL_MICROSECONDS: u64 = 4_000;
/// Smaller allocations are left to the next poll.
const LARGE_ALLOCATION: usize = 1 << 20;

impl Meter {
    pub fn start(limits: Limits) -> Arc<Self> {
        Arc::new(Self {
            limits,
            started: Stopwatch::start(),
            next_poll: POLL_MICROSECONDS.into(),
            cancelled: false.into(),
        })
    }

    /// The same limits and clock, with at most `states` states a search.
    pub fn with_state_limit(&self, states: u64) -> Self {
        let limits = Limits { states: Some(self.limits.states.unwrap_or(states).min(states)), ..self.limits.clone() };
        Self { limits, started: self.started, next_poll: 0.into(), cancelled: false.into() }
    }

    /// Ends every search at its next poll.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn check_states(&self, stored: u64) -> Result<()> {
        match self.limits.states {
            Some(most) if stored > most => {
                Err(Problem::new(Code::StateLimit, format!("the search reached its limit of {most} states")))
            }
            _ => Ok(()),
        }
    }

    /// Checks the time and the memory. A search gives the number of states that it has stored.
    pub fn poll(&self, stored: Option<u64>) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Problem::new(Code::TimeLimit, "the search was cancelled"));
        }
        let elapsed = self.started.elapsed();
        if let Some(most) = self.limits.time.filter(|most| elapsed > *most) {
            return Err(Problem::new(
                Code::TimeLimit,
                format!("the time limit of {} s was reached", most.as_secs_f64()),
            ));
        }
        let now = elapsed.as_micros() as u64;
        if now < self.next_poll.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.next_poll.store(now + POLL_MICROSECONDS, Ordering::Relaxed);
        if let (Some(progress), Some(stored)) = (&self.limits.progress, stored) {
            progress(stored);
        }
        self.check_memory(0)
    }

    /// Refuses an allocation that would pass the memory limit.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if bytes < LARGE_ALLOCATION { Ok(()) } else { self.check_memory(bytes as u64) }
    }

    /// Makes room for `more` elements, within the memory limit.
    pub fn grow<T>(&self, vector: &mut Vec<T>, more: usize) -> Result<()> {
        if vector.capacity() - vector.len() < more {
            self.reserve(vector.len().max(more).saturating_mul(size_of::<T>()))?;
            vector.try_reserve(more).map_err(|_| Problem::new(Code::MemoryLimit, "the system refused more memory"))?;
        }
        Ok(())
    }

    fn check_memory(&self, more: u64) -> Result<()> {
        let allowance = memory_allowance();
        let MemoryUsage { resident, mapped } = memory_usage();
        let memory = self.limits.memory.unwrap_or(allowance.memory / 4 * 3);
        let addresses = allowance.addresses / 8 * 7;
        let most = match () {
            () if resident.saturating_add(more) > memory => memory,
            () if mapped.saturating_add(more) > addresses => addresses,
            () => return Ok(()),
        };
        Err(Problem::new(Code::MemoryLimit, format!("the memory limit of {} MB was reached", most >> 20)))
    }
}
