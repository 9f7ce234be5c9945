//! The threads that a run may use.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::memory_allowance;
use super::standby::Standby;

/// More would only contend for memory. WebAssembly cannot start any.
const MOST_THREADS: usize = if cfg!(target_arch = "wasm32") { 1 } else { 256 };
/// Stacks count towards `ulimit -d` and `-v`, and should leave most of those to the work.
const BYTES_A_THREAD: u64 = 32 << 20;

/// The calling thread, and helpers that start when there is first work to share.
pub(crate) struct Workers {
    wanted: Option<usize>,
    /// Locked while it works for a caller.
    helpers: OnceLock<Option<Mutex<ThreadPool>>>,
    standby: Arc<Standby>,
    /// How many threads are working on the jobs of `stream`.
    streaming: AtomicUsize,
}

impl Workers {
    /// By default, one for each core.
    pub fn new(threads: Option<usize>) -> Self {
        Self { wanted: threads, helpers: OnceLock::new(), standby: Arc::default(), streaming: 0.into() }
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

    fn free_helpers(&self) -> Option<MutexGuard<'_, ThreadPool>> {
        match self.helpers.get_or_init(|| self.start_helpers()).as_ref()?.try_lock() {
            Ok(helpers) => Some(helpers),
            Err(TryLockError::Poisoned(helpers)) => Some(helpers.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    /// Does `work` on each item, on the calling thread and the helpers. False, with nothing done, if there are no
    /// helpers or they are busy: waiting for them would be slower than working alone.
    pub fn try_share<T>(&self, items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) -> bool {
        let Some(helpers) = self.free_helpers() else { return false };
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

    /// The same for work of some microseconds, of which more is to come, with one helper that stays awake for it. That
    /// takes a core, so it is refused while several cases are running. Each thread starts from its own end of the items,
    /// and so tends to get the data that it had before.
    pub fn try_share_briefly<T>(
        &self,
        items: impl DoubleEndedIterator<Item = T> + Send,
        work: impl Fn(T) + Sync,
    ) -> bool {
        if self.streaming.load(Relaxed) > 1 {
            return false;
        }
        let Some(helpers) = self.free_helpers() else { return false };
        let queue = Queue::new(items);
        self.standby.run(&helpers, &|is_helper| {
            while let Some(item) = if is_helper { queue.pop_last() } else { queue.pop() } {
                work(item);
            }
        });
        true
    }

    /// Does `work` on each item, with the helpers if they are free and otherwise alone.
    pub fn share<T>(&self, mut items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
        if !self.try_share(&mut items, &work) {
            for item in items {
                work(item);
            }
        }
    }

    /// The result of `work` on each job, in order.
    pub fn map<J: Send, T: Send>(&self, jobs: Vec<J>, work: impl Fn(J) -> T + Sync) -> Vec<T> {
        let mut results: Vec<Option<T>> = jobs.iter().map(|_| None).collect();
        self.share(jobs.into_iter().zip(&mut results), |(job, result)| *result = Some(work(job)));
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
                    self.streaming.fetch_add(1, Relaxed);
                    while let Some((position, job)) = queue.pop() {
                        if sender.send((position, work(job))).is_err() {
                            break;
                        }
                    }
                    self.streaming.fetch_sub(1, Relaxed);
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

    fn pop_last(&self) -> Option<I::Item>
    where
        I: DoubleEndedIterator,
    {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).next_back()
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
    fn brief_work_is_all_done_on_return_and_its_panic_reaches_the_caller() {
        let workers = Workers::new(Some(2));
        for round in 0..2_000 {
            let mut sums = [0; 8];
            assert!(
                workers.try_share_briefly(sums.iter_mut(), |sum| *sum +=
                    (0..round).map(std::hint::black_box).sum::<u64>())
            );
            assert_eq!(sums, [(0..round).sum::<u64>(); 8]);
        }
        let panicking = || workers.try_share_briefly(0..8, |item| assert!(item < 7));
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(panicking)).is_err());
        assert!(workers.try_share_briefly(0..8, |_| {}));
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
