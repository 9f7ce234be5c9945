//! Starts on the reference evaluator, and switches to native code when that pays.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::kernel::{self, Kernel};
use super::{Case, EngineChoice, Model, Settings};
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::graph::{Batch, Shape, SieveForm, Sifter, Space, Target};
use crate::engine::puzzle::Probe;

/// This many moves or loop rounds in the evaluator take about as long as compiling a small spec.
const COMPILING: u64 = 2_000;
/// The same for testing a condition on this many states.
const COMPILING_CONDITION: u64 = 1_000;
/// Code of more nodes than this waits until the evaluator has done `WORK_PER_NODE` for each.
const SMALL_CODE: usize = 12_000;
const WORK_PER_NODE: u64 = 2;
/// Cases that have this many states on average are compiled from their start, since most will share their code.
const WORTH_SHARING: u64 = 40;
/// An average counts once this many states have been expanded.
const SAMPLE: u64 = 500;

/// What the cases of one input have needed so far.
#[derive(Default)]
pub(super) struct Workload {
    cases: AtomicU64,
    states: AtomicU64,
    pub loops: super::loops::SharedLoops,
}

impl Workload {
    fn repays_compiling(&self) -> bool {
        let (cases, states) = (self.cases.load(Relaxed), self.states.load(Relaxed));
        cases > 1 && states > SAMPLE.max(WORTH_SHARING * cases)
    }
}

/// Code that is compiled once the evaluator has worked enough.
#[derive(Default)]
struct LazyKernel {
    work: AtomicU64,
    /// If the code was found too large for the work done, the work at which to try again.
    next_try: AtomicU64,
    kernel: OnceLock<Result<Kernel, String>>,
}

pub(super) struct Tier {
    workload: Arc<Workload>,
    moves: LazyKernel,
    states: AtomicU64,
}

impl Tier {
    pub fn new(workload: Arc<Workload>) -> Self {
        Self { workload, moves: LazyKernel::default(), states: 0.into() }
    }
}

impl Drop for Tier {
    fn drop(&mut self) {
        self.workload.cases.fetch_add(1, Relaxed);
        // One large case says little about the rest.
        self.workload.states.fetch_add(SAMPLE.min(*self.states.get_mut()), Relaxed);
    }
}

impl LazyKernel {
    /// How large code may be, if it is time to compile. That takes as long as `cost` units of work.
    fn affordable_nodes(&self, case: &Case, cost: u64) -> Option<usize> {
        let work = self.work.load(Relaxed);
        let first_try = if case.tier.workload.repays_compiling() { 0 } else { cost };
        match case.settings.engine {
            EngineChoice::Native => Some(usize::MAX),
            EngineChoice::Auto if work >= first_try.max(self.next_try.load(Relaxed)) => {
                Some(SMALL_CODE.max((work / WORK_PER_NODE) as usize))
            }
            EngineChoice::Auto | EngineChoice::Reference => None,
        }
    }

    /// `None` while the evaluator is to be used. `compile` is told how many nodes the work so far would pay for.
    fn kernel(
        &self,
        case: &Case,
        cost: u64,
        compile: impl FnOnce(usize) -> Option<Result<Kernel, String>>,
    ) -> Result<Option<&Kernel>> {
        let Settings { engine, stats, .. } = &case.settings;
        if self.kernel.get().is_none() {
            let Some(worth) = self.affordable_nodes(case, cost) else { return Ok(None) };
            match stats.timed("compile", || case.instance.meter.compiling(|| compile(worth))) {
                Some(compiled) => {
                    stats.native.fetch_or(self.kernel.get_or_init(|| compiled).is_ok(), Relaxed);
                }
                None => self.next_try.store(4 * worth as u64 * WORK_PER_NODE, Relaxed),
            }
        }
        match self.kernel.get() {
            Some(Err(reason)) if *engine == EngineChoice::Native => {
                Err(Problem::new(Code::Usage, format!("there is no native code here: {reason}"))
                    .help("leave out `--engine native`"))
            }
            compiled => Ok(compiled.and_then(|compiled| compiled.as_ref().ok())),
        }
    }
}

/// A puzzle's state space, on the engine that the settings choose.
pub(super) struct TieredSpace<'a> {
    model: Model<'a>,
    starts: &'a [u64],
}

impl<'a> TieredSpace<'a> {
    pub fn new(model: Model<'a>, starts: &'a [u64]) -> Result<Self> {
        let space = Self { model, starts };
        space.kernel()?;
        Ok(space)
    }

    fn kernel(&self) -> Result<Option<&Kernel>> {
        let Model { case, puzzle } = self.model;
        case.tier.moves.kernel(case, COMPILING, |worth| kernel::of_moves(puzzle, worth))
    }
}

impl Space for TieredSpace<'_> {
    fn shape(&self) -> Shape {
        self.model.puzzle.shape()
    }

    fn starts(&self) -> &[u64] {
        self.starts
    }

    fn expand(&self, mut states: &[u64], batch: &mut Batch) -> Result<()> {
        let Model { case, puzzle } = self.model;
        let words = self.shape().words;
        if case.tier.states.load(Relaxed) < SAMPLE {
            case.tier.states.fetch_add((states.len() / words) as u64, Relaxed);
        }
        while !states.is_empty() {
            if let Some(kernel) = self.kernel()? {
                states = &states[kernel.expand(states, batch)? * words..];
                if states.is_empty() {
                    break;
                }
                case.settings.stats.callbacks.fetch_add(1, Relaxed);
            }
            let (now, later) = states.split_at(words);
            let work = puzzle.interpret(now, batch)?;
            case.tier.moves.work.fetch_add(work + 1, Relaxed);
            states = later;
        }
        Ok(())
    }

    fn sifter(&self, form: SieveForm, states: usize) -> Option<&dyn Sifter> {
        let Case { tier, settings, .. } = self.model.case;
        let sifter = self.kernel().ok()??.sifter(form, states, settings.engine == EngineChoice::Native)?;
        if tier.states.load(Relaxed) < SAMPLE {
            tier.states.fetch_add(states as u64, Relaxed);
        }
        Some(sifter)
    }
}

/// A condition on states, on the engine that the settings choose.
pub(super) struct TieredTarget<'a> {
    case: &'a Case,
    probe: Probe<'a>,
    code: LazyKernel,
}

impl<'a> TieredTarget<'a> {
    pub fn new(case: &'a Case, probe: Probe<'a>) -> Result<Self> {
        let condition = Self { case, probe, code: LazyKernel::default() };
        condition.kernel()?;
        Ok(condition)
    }

    fn kernel(&self) -> Result<Option<&Kernel>> {
        self.code.kernel(self.case, COMPILING_CONDITION, |worth| kernel::of_condition(self.probe, worth))
    }
}

impl Target for TieredTarget<'_> {
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        let words = self.probe.puzzle.shape().words;
        if self.code.kernel.get().is_none() {
            self.code.work.fetch_add((states.len() / words) as u64, Relaxed);
        }
        let Some(kernel) = self.kernel().map_err(|problem| (0, problem))? else {
            return self.probe.select(states, hits);
        };
        let mut position = 0;
        loop {
            position = kernel.select(states, position, hits);
            let Some(state) = states.get(position * words..(position + 1) * words) else { return Ok(()) };
            self.case.settings.stats.callbacks.fetch_add(1, Relaxed);
            let known = hits.len();
            self.case.instance.meter.poll(None).map_err(|limit| (position, limit))?;
            self.probe.select(state, hits).map_err(|(_, problem)| (position, problem))?;
            hits[known..].fill(position as u32);
            position += 1;
        }
    }
}
