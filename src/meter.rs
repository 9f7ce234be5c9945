//! The limits that a user can set on states, memory and time, and progress towards them.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::diagnostic::{Code, Problem, Result};
use crate::platform::{MemoryUsage, Stopwatch, memory_allowance, memory_usage};

/// How far a call has got. See [`Options::on_progress`](crate::Options::on_progress).
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    states: u64,
    /// Whether `states` is fresh from a search, rather than the last figure that one gave.
    pub(crate) is_searching: bool,
}

impl Progress {
    /// About how many states the latest search has stored.
    pub fn states(&self) -> u64 {
        self.states
    }
}

/// Told of progress now and then. It cancels the work by breaking.
pub(crate) type Observer = Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Limits {
    /// For each search.
    pub states: Option<u64>,
    /// In bytes, for the whole process. By default, three quarters of what it may use.
    pub memory: Option<u64>,
    pub time: Option<Duration>,
    pub progress: Option<Observer>,
}

/// Limits whose clock is running.
pub(crate) struct Meter {
    limits: Limits,
    clock: Arc<Clock>,
}

/// Times are in microseconds of `stopwatch`.
struct Clock {
    stopwatch: Stopwatch,
    started: AtomicU64,
    next_poll: AtomicU64,
    cancelled: AtomicBool,
    interrupted: AtomicBool,
    /// What a search last said that it had stored.
    stored: AtomicU64,
}

impl Clock {
    fn now(&self) -> u64 {
        self.stopwatch.elapsed().as_micros() as u64
    }
}

/// Asking the system for the memory in use takes some microseconds.
const POLL_MICROSECONDS: u64 = 4_000;
/// Smaller allocations are left to the next poll.
const LARGE_ALLOCATION: usize = 1 << 20;

impl Meter {
    pub fn start(limits: Limits) -> Arc<Self> {
        let clock = Clock {
            stopwatch: Stopwatch::start(),
            started: 0.into(),
            next_poll: POLL_MICROSECONDS.into(),
            cancelled: false.into(),
            interrupted: false.into(),
            stored: 0.into(),
        };
        Arc::new(Self { limits, clock: clock.into() })
    }

    /// Gives the next piece of work the whole of the time limit.
    pub fn restart(&self) {
        let now = self.clock.now();
        self.clock.started.store(now, Relaxed);
        self.clock.next_poll.store(now + POLL_MICROSECONDS, Relaxed);
        self.clock.stored.store(0, Relaxed);
    }

    /// The same limits and clock, with at most `states` states a search.
    pub fn with_state_limit(&self, states: u64) -> Self {
        let limits = Limits { states: Some(self.limits.states.unwrap_or(states).min(states)), ..self.limits.clone() };
        Self { limits, clock: self.clock.clone() }
    }

    /// Ends every search at its next poll.
    pub fn cancel(&self) {
        self.clock.cancelled.store(true, Relaxed);
    }

    /// Whether it has stopped any work for a reason that might not recur: time, memory, or being cancelled.
    pub fn has_interrupted(&self) -> bool {
        self.clock.interrupted.load(Relaxed)
    }

    fn interrupt(&self, code: Code, message: impl Into<String>) -> Problem {
        self.clock.interrupted.store(true, Relaxed);
        Problem::new(code, message)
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
        let clock = &*self.clock;
        self.check_cancelled()?;
        let now = clock.now();
        let elapsed = Duration::from_micros(now.saturating_sub(clock.started.load(Relaxed)));
        if let Some(most) = self.limits.time.filter(|most| elapsed >= *most) {
            let message = format!("the time limit of {} s was reached", most.as_secs_f64());
            return Err(self.interrupt(Code::TimeLimit, message));
        }
        if let Some(stored) = stored {
            clock.stored.store(stored, Relaxed);
        }
        if now < clock.next_poll.load(Relaxed) {
            return Ok(());
        }
        clock.next_poll.store(now + POLL_MICROSECONDS, Relaxed);
        let progress = Progress { states: clock.stored.load(Relaxed), is_searching: stored.is_some() };
        if self.limits.progress.as_ref().is_some_and(|observe| observe(progress).is_break()) {
            self.cancel();
        }
        self.check_cancelled()?;
        self.check_memory(0)
    }

    fn check_cancelled(&self) -> Result<()> {
        if self.clock.cancelled.load(Relaxed) {
            return Err(self.interrupt(Code::TimeLimit, "the search was cancelled"));
        }
        Ok(())
    }

    /// Refuses an allocation that would pass the memory limit.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if bytes < LARGE_ALLOCATION { Ok(()) } else { self.check_memory(bytes as u64) }
    }

    /// Makes room for `more` elements, within the memory limit.
    pub fn grow<T>(&self, vector: &mut Vec<T>, more: usize) -> Result<()> {
        if vector.capacity() - vector.len() < more {
            self.reserve(vector.len().max(more).saturating_mul(size_of::<T>()))?;
            vector
                .try_reserve(more)
                .map_err(|_| self.interrupt(Code::MemoryLimit, "the system refused more memory"))?;
        }
        Ok(())
    }

    fn check_memory(&self, more: u64) -> Result<()> {
        let allowance = memory_allowance();
        let MemoryUsage { resident, mapped } = memory_usage();
        let memory = self.limits.memory.unwrap_or(allowance.memory / 4 * 3);
        let addresses = allowance.addresses / 8 * 7;
        let most = if resident.saturating_add(more) > memory {
            memory
        } else if mapped.saturating_add(more) > addresses {
            addresses
        } else {
            return Ok(());
        };
        Err(self.interrupt(Code::MemoryLimit, format!("the memory limit of {} MB was reached", most >> 20)))
    }
}
