//! How a spec is run.

use std::fmt::{self, Debug};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::Progress;
use crate::engine::{EngineChoice, Settings};
use crate::platform::Workers;

/// Which engine answers. All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Compiles the moves to machine code once that pays, where it can.
    #[default]
    Auto,
    /// Compiles the moves at once, and fails rather than fall back. It needs the `native` feature.
    Native,
    /// The plain evaluator and petgraph's algorithms, with no pruning.
    Reference,
}

/// How a spec is run. Only the limits can change what it answers.
///
/// Clones share their threads, which start when a search first needs them.
///
/// ```
/// use std::time::Duration;
/// use mazelang::{Options, Spec};
///
/// let spec = Spec::from_text("var n: 0..999_999 = 0; move add { require n < 999_999; n += 1 }; print states()")?;
/// let options = Options::new().max_states(1_000).timeout(Duration::from_secs(60));
/// assert!(spec.run("", &options).unwrap_err().is_limit());
/// # Ok::<(), mazelang::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options(Settings);

impl Options {
    /// The defaults of the `maze` command.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the engine.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.0.engine = match engine {
            Engine::Auto => EngineChoice::Auto,
            Engine::Native => EngineChoice::Native,
            Engine::Reference => EngineChoice::Reference,
        };
        self
    }

    /// Whether a search may skip a state that has less of a budget than one it has seen, or that a lower bound on the cost
    /// rules out. By default it may.
    pub fn prune(mut self, prune: bool) -> Self {
        self.0.prune = prune;
        self
    }

    /// How many threads a search may use; 0 counts as 1. By default, one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.workers = Arc::new(Workers::new(Some(threads)));
        self
    }

    /// Whether input may exceed the ranges of its ints and sizes. By default it may not.
    pub fn unchecked(mut self, unchecked: bool) -> Self {
        self.0.unchecked = unchecked;
        self
    }

    /// Stops a search that stores more states than this.
    pub fn max_states(mut self, states: u64) -> Self {
        self.0.limits.states = Some(states);
        self
    }

    /// Stops when the whole process, the host included, holds more bytes than this. By default, three quarters of what
    /// it may use.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.0.limits.memory = Some(bytes);
        self
    }

    /// Stops a call that takes longer than this. Each call of a method of [`Spec`](crate::Spec) or
    /// [`Puzzle`](crate::Puzzle) has the whole time.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.0.limits.time = Some(time);
        self
    }

    /// Has `observe` called whenever a call checks its time limit, at most every few milliseconds, from any of the call's
    /// threads. By breaking, it cancels that call, which soon ends with an error that
    /// [`is_limit`](crate::Error::is_limit). Other calls are not affected, and one that is quick may never be observed.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use mazelang::{Options, Spec};
    ///
    /// let spec = Spec::from_text("var n: 0..999_999_999_999 = 0; move add { n += 1 }; goal n < 0")?;
    /// let options = Options::new().on_progress(|progress| {
    ///     if progress.states() > 1_000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    /// });
    /// assert!(spec.run("", &options).unwrap_err().is_limit());
    /// # Ok::<(), mazelang::Error>(())
    /// ```
    pub fn on_progress(mut self, observe: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        self.0.limits.progress = Some(Arc::new(observe));
        self
    }

    pub(super) fn settings(&self) -> Settings {
        Settings { stats: Arc::default(), ..self.0.clone() }
    }
}

impl Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { engine, prune, unchecked, limits, workers, .. } = &self.0;
        formatter
            .debug_struct("Options")
            .field("engine", engine)
            .field("prune", prune)
            .field("threads", &workers.count())
            .field("unchecked", unchecked)
            .field("max_states", &limits.states)
            .field("max_memory", &limits.memory)
            .field("timeout", &limits.time)
            .finish()
    }
}
