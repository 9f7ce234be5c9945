//! Native code, where this build has it. There is none yet if it would have more than `worth` nodes.

pub(super) use available::{Kernel, of_condition, of_moves};

#[cfg(feature = "native")]
mod available {
    use std::sync::LazyLock;

    use crate::engine::lower::{lower_condition, lower_moves};
    pub(in crate::engine::run) use crate::engine::native::Kernel;
    use crate::engine::native::{Cache, Purpose};
    use crate::engine::puzzle::{Probe, Puzzle};

    /// For the whole process, since a tool may run one spec on many inputs.
    static CACHE: LazyLock<Cache> = LazyLock::new(Cache::default);

    pub(in crate::engine::run) fn of_moves(puzzle: &Puzzle, worth: usize) -> Option<Result<Kernel, String>> {
        Some(Kernel::new(
            lower_moves(puzzle, puzzle.layout()?, worth)?,
            Purpose::Moves,
            puzzle.instance.clone(),
            &CACHE,
        ))
    }

    pub(in crate::engine::run) fn of_condition(probe: Probe<'_>, worth: usize) -> Option<Result<Kernel, String>> {
        Some(Kernel::new(
            lower_condition(probe, probe.puzzle.layout()?, worth)?,
            Purpose::Condition,
            probe.puzzle.instance.clone(),
            &CACHE,
        ))
    }
}

#[cfg(not(feature = "native"))]
mod available {
    use crate::diagnostic::Result;
    use crate::engine::graph::{Batch, SieveForm, Sifter};
    use crate::engine::puzzle::{Probe, Puzzle};

    pub(in crate::engine::run) enum Kernel {}

    impl Kernel {
        pub fn expand(&self, _: &[u64], _: &mut Batch) -> Result<usize> {
            match *self {}
        }

        pub fn sifter(&self, _: SieveForm, _: usize, _: bool) -> Option<&dyn Sifter> {
            match *self {}
        }

        pub fn select(&self, _: &[u64], _: usize, _: &mut Vec<u32>) -> usize {
            match *self {}
        }
    }

    const ABSENT: &str = "it was built without the `native` feature";

    pub(in crate::engine::run) fn of_moves(_: &Puzzle, _: usize) -> Option<Result<Kernel, String>> {
        Some(Err(ABSENT.to_owned()))
    }

    pub(in crate::engine::run) fn of_condition(_: Probe<'_>, _: usize) -> Option<Result<Kernel, String>> {
        Some(Err(ABSENT.to_owned()))
    }
}
