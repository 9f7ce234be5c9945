//! Native code, where this build has it.

pub(super) use available::{Kernel, compile, compile_diagnosis};

#[cfg(kernels)]
mod available {
    use std::sync::LazyLock;

    use crate::engine::lower::ir::Scheduled;
    use crate::engine::lower::{lower, lower_diagnosis};
    pub(in crate::engine::run) use crate::engine::native::Kernel;
    use crate::engine::native::{Cache, Purpose};
    use crate::engine::puzzle::{Allowance, Codings, Fallback, Refusal, Task};

    /// For the whole process, since a tool may run one spec on many inputs.
    static CACHE: LazyLock<Cache> = LazyLock::new(Cache::default);

    /// With what the codes that it gives stand for.
    pub(in crate::engine::run) fn compile(task: Task<'_>, allowance: Allowance) -> Result<(Kernel, Codings), Refusal> {
        let (scheduled, codings) = lower(task, allowance)?;
        let purpose = match task {
            Task::Moves(_) | Task::Labels(_) | Task::Subject(_) => Purpose::Moves,
            Task::Condition(_) => Purpose::Condition,
        };
        Ok((kernel(scheduled, purpose, task)?, codings))
    }

    /// It gives a state on which `task` bails out one edge, whose cost is a position among the fallbacks.
    pub(in crate::engine::run) fn compile_diagnosis(task: Task<'_>) -> Result<(Kernel, Vec<Fallback>), Refusal> {
        let (scheduled, fallbacks) = lower_diagnosis(task)?;
        Ok((kernel(scheduled, Purpose::Moves, task)?, fallbacks))
    }

    fn kernel(scheduled: Scheduled, purpose: Purpose, task: Task<'_>) -> Result<Kernel, Refusal> {
        Kernel::new(scheduled, purpose, task.puzzle().instance.clone(), &CACHE).map_err(Refusal::Unavailable)
    }
}

#[cfg(not(kernels))]
mod available {
    use crate::diagnostic::Result;
    use crate::engine::graph::{Batch, SieveForm, Sifter};
    use crate::engine::puzzle::{Allowance, Codings, Fallback, Refusal, Task};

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

    pub(in crate::engine::run) fn compile(_: Task<'_>, _: Allowance) -> Result<(Kernel, Codings), Refusal> {
        Err(Refusal::Unavailable(ABSENT.to_owned()))
    }

    pub(in crate::engine::run) fn compile_diagnosis(_: Task<'_>) -> Result<(Kernel, Vec<Fallback>), Refusal> {
        Err(Refusal::Unavailable(ABSENT.to_owned()))
    }
}
