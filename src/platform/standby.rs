//! A helper that stays awake between jobs, for those that take less time than waking a thread does.
#![allow(unsafe_code)]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};
use std::time::Duration;

use rayon::ThreadPool;

use super::Stopwatch;

/// How long a thread waits for another before it goes to sleep.
const PATIENCE: Duration = Duration::from_micros(150);

/// It is told whether it runs on the helper.
type Job<'a> = &'a (dyn Fn(bool) + Sync);

#[derive(Default)]
pub(super) struct Standby {
    /// The helper holds it for reading while it works.
    job: RwLock<Option<Job<'static>>>,
    /// How many jobs there have been.
    posted: AtomicU64,
    is_awake: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// Takes the job down when it is dropped, once the helper is out of it.
struct Posting<'a>(&'a Standby);

impl Standby {
    /// Runs `job` on this thread, and also on one of `pool` if that gets to it in time. One caller at a time may do this.
    pub fn run(self: &Arc<Self>, pool: &ThreadPool, job: Job<'_>) {
        let posting = Posting(self);
        // SAFETY: the helper uses the job only under the lock. However this function ends, `posting` first takes that lock
        // and removes the job.
        let lasting = unsafe { std::mem::transmute::<Job<'_>, Job<'static>>(job) };
        self.post(Some(lasting));
        // One may be left from a job that panicked on both threads.
        self.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.posted.fetch_add(1, Release);
        if !self.is_awake.load(Relaxed) && !self.is_awake.swap(true, Relaxed) {
            let standby = self.clone();
            pool.spawn(move || standby.help());
        }
        job(false);
        drop(posting);
        if let Some(panic) = self.panic.lock().unwrap_or_else(PoisonError::into_inner).take() {
            resume_unwind(panic);
        }
    }

    fn post(&self, job: Option<Job<'static>>) {
        let mut slot = None;
        spin_until(|| {
            slot = match self.job.try_write() {
                Ok(slot) => Some(slot),
                Err(TryLockError::Poisoned(slot)) => Some(slot.into_inner()),
                Err(TryLockError::WouldBlock) => None,
            };
            slot.is_some()
        });
        *slot.unwrap_or_else(|| self.job.write().unwrap_or_else(PoisonError::into_inner)) = job;
    }

    fn help(&self) {
        let mut seen = 0;
        while spin_until(|| self.posted.load(Acquire) != seen) {
            seen = self.posted.load(Acquire);
            if let Ok(slot) = self.job.try_read()
                && let Some(job) = *slot
                && let Err(panic) = catch_unwind(AssertUnwindSafe(|| job(true)))
            {
                *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
            }
        }
        self.is_awake.store(false, Relaxed);
    }
}

impl Drop for Posting<'_> {
    fn drop(&mut self) {
        self.0.post(None);
    }
}

/// False if patience runs out first.
fn spin_until(mut is_ready: impl FnMut() -> bool) -> bool {
    let mut waiting = None;
    loop {
        for _ in 0..64 {
            if is_ready() {
                return true;
            }
            std::hint::spin_loop();
        }
        if waiting.get_or_insert_with(Stopwatch::start).elapsed() > PATIENCE {
            return false;
        }
    }
}
