//! The threads that a search may use.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Threads start when a search first grows large enough to need them.
pub(crate) struct Workers {
    wanted: Option<usize>,
    /// As many as are wanted, and one fewer for when the caller works too.
    pools: [OnceLock<Option<ThreadPool>>; 2],
}

/// More would only contend for memory.
const MOST_THREADS: usize = 256;

impl Workers {
    /// By default, one for each core.
    pub fn new(threads: Option<usize>) -> Self {
        Self { wanted: threads, pools: Default::default() }
    }

    pub fn count(&self) -> usize {
        self.wanted
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
            .clamp(1, MOST_THREADS)
    }

    /// `None` if there is only the calling thread.
    pub fn pool(&self) -> Option<&ThreadPool> {
        self.pool_less(0)
    }

    fn pool_less(&self, fewer: usize) -> Option<&ThreadPool> {
        let build = |count: usize| ThreadPoolBuilder::new().num_threads(count - fewer).build().ok();
        self.pools[fewer].get_or_init(|| Some(self.count()).filter(|count| *count > 1).and_then(build)).as_ref()
    }

    /// Does `work` on each item, on all the threads, the calling one among them. False, with nothing done, if that is
    /// the only one.
    pub fn share<T>(&self, items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) -> bool {
        let Some(pool) = self.pool_less(1) else { return false };
        let items = Mutex::new(items);
        let take_turns =
            || std::iter::from_fn(|| items.lock().unwrap_or_else(PoisonError::into_inner).next()).for_each(&work);
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| take_turns());
            take_turns();
        });
        true
    }
}
