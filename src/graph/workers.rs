//! The threads that a search may use.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Threads start when a search first grows large enough to need them.
pub(crate) struct Workers {
    wanted: Option<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

/// More would only contend for memory.
const MOST_THREADS: usize = 256;

impl Workers {
    /// By default, one for each core.
    pub fn new(threads: Option<usize>) -> Self {
        Self { wanted: threads, pool: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        self.wanted
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
            .clamp(1, MOST_THREADS)
    }

    /// `None` if there is only the calling thread.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let build = || {
            Some(self.count())
                .filter(|count| *count > 1)
                .and_then(|count| ThreadPoolBuilder::new().num_threads(count).build().ok())
        };
        self.pool.get_or_init(build).as_ref()
    }
}
