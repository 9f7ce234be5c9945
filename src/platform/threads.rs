//! The threads that a run may use.

use std::collections::BTreeMap;
use std::sync::mpsc::channel;
use std::sync::{Mutex, OnceLock, PoisonError, TryLockError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::memory_allowance;

/// More would only contend for memory.
const MOST_THREADS: usize = 256;
/// Stacks count towards `ulimit -d` and `-v`, and should leave most of those to the work.
const BYTES_A_THREAD: u64 = 32 << 20;

/// The calling thread, and helpers that start when there is first work to share.
pub(crate) struct Workers {
    wanted: Option<usize>,
    /// Locked while it works for a caller.
    helpers: OnceLock<Option<Mutex<ThreadPool>>>,
}

impl Workers {
    /// By default, one for each core.
    pub fn new(threads: Option<usize>) -> Self {
        Self { wanted: threads, helpers: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let allowance = memory_allowance();
        let affordable = (allowance.data.min(allowance.mapped) / BYTES_A_THREAD).min(MOST_THREADS as u64);
        self.wanted.unwrap_or_else(cores).min(affordable as usize).max(1)
    }

    fn start_helpers(&self) -> Option<Mutex<ThreadPool>> {
        match self.count() {
            1 => None,
            threads => ThreadPoolBuilder::new().num_threads(threads - 1).build().ok().map(Mutex::new),
        }
    }

    /// Does `work` on each item, on the calling thread and the helpers. False, with nothing done, if there are no
    /// helpers or they are busy: waiting for them would be slower than working alone.
    pub fn try_share<T>(&self, items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) -> bool {
        let Some(helpers) = self.helpers.get_or_init(|| self.start_helpers()) else { return false };
        let helpers = match helpers.try_lock() {
            Ok(helpers) => helpers,
            Err(TryLockError::Poisoned(helpers)) => helpers.into_inner(),
            Err(TryLockError::WouldBlock) => return false,
        };
        let queue = Queue::new(items);
        let take_turns = || {
            while let Some(item) = queue.pop() {
                work(item);
            }
        };
        helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| take_turns());
            take_turns();
        });
        true
    }

    /// The result of `work` on each job, in order.
    pub fn map<J: Send, T: Send>(&self, jobs: Vec<J>, work: impl Fn(J) -> T + Sync) -> Vec<T> {
        let mut results: Vec<Option<T>> = jobs.iter().map(|_| None).collect();
        let mut pairs = jobs.into_iter().zip(&mut results);
        if !self.try_share(&mut pairs, |(job, result)| *result = Some(work(job))) {
            for (job, result) in pairs {
                *result = Some(work(job));
            }
        }
        results.into_iter().flatten().collect()
    }

    /// Shows `take` the result of `work` on each job, in order and as soon as it is there, until it fails. The jobs
    /// get threads of their own, which leaves the helpers free for the one job that turns out large.
    pub fn stream<J: Send, T: Send, E>(
        &self,
        jobs: Vec<J>,
        work: impl Fn(J) -> T + Sync,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let threads = if jobs.len() > 1 { self.count().min(jobs.len()) } else { 1 };
        if threads == 1 {
            for job in jobs {
                take(work(job))?;
            }
            return Ok(());
        }
        let queue = Queue::new(jobs.into_iter().enumerate());
        let (sender, results) = channel();
        std::thread::scope(|scope| {
            for _ in 0..threads {
                let (sender, queue, work) = (sender.clone(), &queue, &work);
                scope.spawn(move || {
                    while let Some((position, job)) = queue.pop() {
                        if sender.send((position, work(job))).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            let (mut early, mut wanted) = (BTreeMap::new(), 0);
            for (position, result) in results {
                early.insert(position, result);
                while let Some(result) = early.remove(&wanted) {
                    wanted += 1;
                    take(result)?;
                }
            }
            Ok(())
        })
    }
}

/// Hands out items to several threads.
struct Queue<I>(Mutex<I>);

impl<I: Iterator> Queue<I> {
    fn new(items: I) -> Self {
        Self(Mutex::new(items))
    }

    fn pop(&self) -> Option<I::Item> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_even_when_work_is_nested() {
        for threads in [1, 3] {
            let workers = Workers::new(Some(threads));
            let sums = workers.map((0..50).collect(), |n| workers.map((0..=n).collect(), |k| k).iter().sum::<u32>());
            assert_eq!(sums, (0..50).map(|n| n * (n + 1) / 2).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_stream_ends_at_the_first_error_in_order() {
        let mut taken = Vec::new();
        let take = |square| {
            taken.push(square);
            if square > 10 { Err(square) } else { Ok(()) }
        };
        assert_eq!(Workers::new(Some(3)).stream((0..100).collect(), |n| n * n, take), Err(16));
        assert_eq!(taken, [0, 1, 4, 9, 16]);
    }
}
