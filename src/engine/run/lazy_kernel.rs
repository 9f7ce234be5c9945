//! Code that is compiled once the evaluator has spent about as long on it as compiling will take.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::kernel::{self, Kernel};
use super::{Case, EngineChoice};
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::graph::Batch;
use crate::engine::puzzle::{Allowance, Cause, Codings, Fallback, Refusal, Task};

/// This many moves or loop rounds in the evaluator take about as long as compiling a small spec.
const COMPILING_MOVES: u64 = 2_000;
/// The same for working out an expression in this many states.
const COMPILING_EXPRESSION: u64 = 1_000;
/// What is allowed whatever the work so far.
const LEAST_ALLOWANCE: Allowance = Allowance { nodes: 12_000, entries: 4_096 };
/// Beyond that, the evaluator must have done this much for each node, and fills this many entries for each unit.
const WORK_PER_NODE: u64 = 2;
const ENTRIES_PER_WORK: u64 = 8;

pub(super) struct Compiled {
    pub kernel: Kernel,
    /// What the codes of labels, or of a subject, stand for.
    pub codings: Codings,
}

#[derive(Default)]
pub(super) struct LazyKernel {
    work: AtomicU64,
    /// If the code was found too large for the work done, the work at which to try again.
    next_try: AtomicU64,
    compiled: OnceLock<Result<Compiled, String>>,
    /// Made when a state first bails out, if `--stats` is to say where.
    diagnosis: OnceLock<Option<(Kernel, Vec<Fallback>)>>,
}

impl LazyKernel {
    /// Counts what the evaluator has done, or is about to do.
    pub fn add_work(&self, work: u64) {
        if self.compiled.get().is_none() {
            self.work.fetch_add(work, Relaxed);
        }
    }

    /// Without compiling it.
    #[inline]
    pub fn get(&self) -> Option<&Compiled> {
        self.compiled.get()?.as_ref().ok()
    }

    /// `None` while the evaluator is to be used. The task must always be the same.
    #[inline]
    pub fn compiled(&self, case: &Case, task: Task<'_>) -> Result<Option<&Compiled>> {
        match self.get() {
            Some(compiled) => Ok(Some(compiled)),
            None => self.compile_if_due(case, task).map(|()| self.get()),
        }
    }

    fn compile_if_due(&self, case: &Case, task: Task<'_>) -> Result<()> {
        if self.compiled.get().is_none()
            && let Some(allowance) = self.allowance(case, task)
        {
            self.compile(case, task, allowance)?;
        }
        match self.compiled.get() {
            Some(Err(reason)) if case.settings.engine == EngineChoice::Native => {
                Err(Problem::new(Code::Usage, format!("there is no native code here: {reason}"))
                    .help("leave out `--engine native`"))
            }
            _ => Ok(()),
        }
    }

    /// `None` unless it is time to compile.
    fn allowance(&self, case: &Case, task: Task<'_>) -> Option<Allowance> {
        let work = self.work.load(Relaxed);
        let first_try = match task {
            Task::Moves(_) | Task::Condition(_) if case.tier.repays_compiling() => 0,
            Task::Moves(_) | Task::Labels(_) => COMPILING_MOVES,
            Task::Condition(_) | Task::Subject(_) => COMPILING_EXPRESSION,
        };
        match case.settings.engine {
            EngineChoice::Native => Some(Allowance::UNLIMITED),
            EngineChoice::Auto if work >= first_try.max(self.next_try.load(Relaxed)) => Some(Allowance {
                nodes: LEAST_ALLOWANCE.nodes.max((work / WORK_PER_NODE) as usize),
                entries: LEAST_ALLOWANCE.entries.max(work.saturating_mul(ENTRIES_PER_WORK)),
            }),
            EngineChoice::Auto | EngineChoice::Reference => None,
        }
    }

    fn compile(&self, case: &Case, task: Task<'_>, allowance: Allowance) -> Result<()> {
        let stats = &case.settings.stats;
        match stats.timed("compile", || case.instance.meter.compiling(|| kernel::compile(task, allowance))) {
            Ok((kernel, codings)) => {
                self.compiled.get_or_init(|| Ok(Compiled { kernel, codings }));
                stats.native.store(true, Relaxed);
                if self.next_try.load(Relaxed) > 0 {
                    stats.forget_postponement(task);
                }
            }
            Err(Refusal::Costly(fallback, needed)) => {
                self.next_try.store(work_for_next_try(allowance, needed), Relaxed);
                stats.forget_postponement(task);
                stats.note_fallback(task, fallback, 0);
            }
            Err(Refusal::Unavailable(reason)) => drop(self.compiled.set(Err(reason))),
            // Only now does the meter know how long compiling took, which its hint depends on.
            Err(Refusal::Interrupted(problem)) => return case.instance.meter.poll(None).and(Err(problem)),
        }
        Ok(())
    }

    /// Finds out for `--stats` why the code has handed `state` to the evaluator.
    pub fn note_bail(&self, case: &Case, task: Task<'_>, state: &[u64]) {
        let stats = &case.settings.stats;
        if !stats.is_reported {
            return;
        }
        let Some((kernel, fallbacks)) = self.diagnosis.get_or_init(|| kernel::compile_diagnosis(task).ok()) else {
            return;
        };
        let mut batch = Batch::default();
        let fallback = match kernel.expand(state, &mut batch) {
            Ok(1) if let Some(position) = batch.costs.first() => fallbacks[*position as usize],
            Ok(0) => Fallback { span: task.span(), cause: Cause::LongLoop },
            _ => return,
        };
        stats.note_fallback(task, fallback, 1);
    }
}

/// Each try may do several times as much as the last, so that the failed ones cost little in all.
fn work_for_next_try(allowed: Allowance, needed: Allowance) -> u64 {
    if needed.nodes > allowed.nodes {
        return 4 * allowed.nodes as u64 * WORK_PER_NODE;
    }
    needed.entries.max(allowed.entries.saturating_mul(3)).div_ceil(ENTRIES_PER_WORK)
}
