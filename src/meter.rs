//! The limits that a user can set on states, memory and time, and progress towards them.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::diagnostic::{Code, Problem, Result};
use crate::platform::{Stopwatch, memory_allowance, memory_usage};

/// How far a call has got. See [`Options::on_progress`](crate::Options::on_progress).
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    states: u64,
    /// What the running search has proved that any route costs.
    pub(crate) least_cost: u64,
    /// Whether `states` is fresh from a search, rather than the last figure that one gave.
    pub(crate) is_searching: bool,
}

impl Progress {
    /// About how many states the running search has stored: 0 if none is running.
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
    least_cost: AtomicU64,
    compiling: AtomicU64,
}

impl Clock {
    fn now(&self) -> u64 {
        self.stopwatch.elapsed().as_micros() as u64
    }

    /// A hint, unless it went into the states of a large search.
    fn where_time_went(&self, elapsed: Duration) -> Option<&'static str> {
        if 2 * Duration::from_micros(self.compiling.load(Relaxed)) > elapsed {
            return Some(
                "most of it went into compiling the moves: raise `--timeout`, give the moves fewer parameters and \
                 shorter loops, or if there are few states, try `--engine reference`",
            );
        }
        (self.stored.load(Relaxed) < LARGE_SEARCH).then_some(
            "no large search was running: raise `--timeout`, or loop over less in the spec's constants, prints and \
             moves; `--stats` shows how long the input and the searches took",
        )
    }
}

/// Asking the system for the memory in use takes some microseconds.
const POLL_MICROSECONDS: u64 = 4_000;
/// Smaller allocations are left to the next poll.
const LARGE_ALLOCATION: usize = 1 << 20;
/// With fewer states than this, it is not their number that takes the time.
const LARGE_SEARCH: u64 = 1_000;

impl Meter {
    pub fn start(limits: Limits) -> Arc<Self> {
        let clock = Clock {
            stopwatch: Stopwatch::start(),
            started: 0.into(),
            next_poll: POLL_MICROSECONDS.into(),
            cancelled: false.into(),
            interrupted: false.into(),
            stored: 0.into(),
            least_cost: 0.into(),
            compiling: 0.into(),
        };
        Arc::new(Self { limits, clock: clock.into() })
    }

    /// Gives the next piece of work the whole of the time limit.
    pub fn restart(&self) {
        let now = self.clock.now();
        self.clock.started.store(now, Relaxed);
        self.clock.next_poll.store(now + POLL_MICROSECONDS, Relaxed);
        self.clock.compiling.store(0, Relaxed);
        self.end_search();
    }

    pub fn end_search(&self) {
        self.clock.stored.store(0, Relaxed);
        self.note_least_cost(0);
    }

    /// For progress: no route costs less.
    #[inline]
    pub fn note_least_cost(&self, cost: u64) {
        self.clock.least_cost.store(cost, Relaxed);
    }

    /// Notes the time that `compile` takes, for the hint at the time limit.
    pub fn compiling<T>(&self, compile: impl FnOnce() -> T) -> T {
        let started = self.clock.now();
        let compiled = compile();
        self.clock.compiling.fetch_add(self.clock.now() - started, Relaxed);
        compiled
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

    #[inline]
    pub fn check_states(&self, stored: u64) -> Result<()> {
        match self.limits.states {
            Some(most) if stored > most => {
                Err(Problem::new(Code::StateLimit, format!("the search reached its limit of {most} states")))
            }
            _ => Ok(()),
        }
    }

    /// How many more states a search may store.
    pub fn states_left(&self, stored: u64) -> u64 {
        self.limits.states.unwrap_or(u64::MAX).saturating_sub(stored)
    }

    /// Checks the time and the memory. A search gives the number of states that it has stored.
    pub fn poll(&self, stored: Option<u64>) -> Result<()> {
        let clock = &*self.clock;
        self.check_cancelled()?;
        if let Some(stored) = stored {
            clock.stored.store(stored, Relaxed);
        }
        let now = clock.now();
        let elapsed = Duration::from_micros(now.saturating_sub(clock.started.load(Relaxed)));
        if let Some(most) = self.limits.time.filter(|most| elapsed >= *most) {
            let message = format!("the time limit of {} s was reached", most.as_secs_f64());
            return Err(self.interrupt(Code::TimeLimit, message).maybe_help(clock.where_time_went(elapsed)));
        }
        if now < clock.next_poll.load(Relaxed) {
            return Ok(());
        }
        clock.next_poll.store(now + POLL_MICROSECONDS, Relaxed);
        let progress = Progress {
            states: clock.stored.load(Relaxed),
            least_cost: clock.least_cost.load(Relaxed),
            is_searching: stored.is_some(),
        };
        if self.limits.progress.as_ref().is_some_and(|observe| observe(progress).is_break()) {
            self.cancel();
        }
        self.check_cancelled()?;
        // Compiled code leaves it to the evaluator to meet an error again, so the next poll must look too.
        self.check_memory(0).inspect_err(|_| clock.next_poll.store(0, Relaxed))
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
    #[inline]
    pub fn grow<T>(&self, vector: &mut Vec<T>, more: usize) -> Result<()> {
        if vector.capacity() - vector.len() < more { self.reallocate(vector, more) } else { Ok(()) }
    }

    #[cold]
    fn reallocate<T>(&self, vector: &mut Vec<T>, more: usize) -> Result<()> {
        self.reserve(vector.len().max(more).saturating_mul(size_of::<T>()))?;
        vector.try_reserve(more).map_err(|_| self.interrupt(Code::MemoryLimit, "the system refused more memory"))
    }

    /// Whether a table that only saves time would leave half of each memory limit free.
    pub fn has_room_for(&self, bytes: usize) -> bool {
        let fits = |(used, most): (u64, u64)| used.saturating_add(bytes as u64) <= most / 2;
        bytes < LARGE_ALLOCATION || self.memory_limits().into_iter().all(fits)
    }

    /// Whether most of the memory limit is still free.
    pub fn has_memory_to_spare(&self) -> bool {
        memory_usage().resident < self.most_resident() / 4
    }

    fn most_resident(&self) -> u64 {
        self.limits.memory.unwrap_or(memory_allowance().resident / 4 * 3)
    }

    /// Each with how much of it is used.
    fn memory_limits(&self) -> [(u64, u64); 3] {
        let (allowance, usage) = (memory_allowance(), memory_usage());
        [
            (usage.resident, self.most_resident()),
            (usage.data, allowance.data / 8 * 7),
            (usage.mapped, allowance.mapped / 8 * 7),
        ]
    }

    fn check_memory(&self, more: u64) -> Result<()> {
        for (used, most) in self.memory_limits() {
            if used.saturating_add(more) > most {
                let message = format!("the memory limit of {} MB was reached", most >> 20);
                return Err(self.interrupt(Code::MemoryLimit, message));
            }
        }
        Ok(())
    }
}
