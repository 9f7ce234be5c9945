//! Starts on the reference evaluator, and switches to native code when that pays.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::forecast::Outlook;
use super::kernel::Kernel;
use super::lazy_kernel::LazyKernel;
use super::shared_moves::{MoveCode, SharedMoves};
use super::{Case, EngineChoice, Model};
use crate::diagnostic::{Problem, Result};
use crate::engine::graph::{Batch, Shape, SieveForm, Sifter, Space, Target};
use crate::engine::puzzle::{Probe, Puzzle, Task};
use crate::language::check::Program;

/// Cases that have this many states on average are compiled from their start, since most will share their code.
const WORTH_SHARING: u64 = 40;
/// An average counts once this many states have been expanded.
const SAMPLE: u64 = 500;

/// What the cases of one input have needed so far.
#[derive(Default)]
pub(super) struct Workload {
    cases: AtomicU64,
    states: AtomicU64,
    moves: SharedMoves,
    outlook: OnceLock<Outlook>,
}

pub(super) struct Tier {
    workload: Arc<Workload>,
    code: OnceLock<Arc<MoveCode>>,
    states: AtomicU64,
}

impl Tier {
    pub fn new(workload: Arc<Workload>) -> Self {
        Self { workload, code: OnceLock::new(), states: 0.into() }
    }

    /// `puzzle` must be the case's own.
    #[inline]
    pub fn code(&self, puzzle: &Puzzle) -> &MoveCode {
        self.code.get_or_init(|| self.workload.moves.code_for(puzzle))
    }

    /// `program` must be the case's own.
    pub fn outlook(&self, program: &Program) -> &Outlook {
        self.workload.outlook.get_or_init(|| Outlook::new(program))
    }

    pub fn repays_compiling(&self) -> bool {
        let (cases, states) = (self.workload.cases.load(Relaxed), self.workload.states.load(Relaxed));
        cases > 1 && states > SAMPLE.max(WORTH_SHARING * cases)
    }
}

impl Drop for Tier {
    fn drop(&mut self) {
        self.workload.cases.fetch_add(1, Relaxed);
        // One large case says little about the rest.
        self.workload.states.fetch_add(SAMPLE.min(*self.states.get_mut()), Relaxed);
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
        Ok(case.tier.code(puzzle).moves.compiled(case, Task::Moves(puzzle))?.map(|compiled| &compiled.kernel))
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
                case.tier.code(puzzle).moves.note_bail(case, Task::Moves(puzzle), &states[..words]);
            }
            let (now, later) = states.split_at(words);
            let work = puzzle.interpret(now, batch)?;
            case.tier.code(puzzle).moves.add_work(work + 1);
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
        Ok(self.code.compiled(self.case, Task::Condition(self.probe))?.map(|compiled| &compiled.kernel))
    }
}

impl Target for TieredTarget<'_> {
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        let words = self.probe.puzzle.shape().words;
        self.code.add_work((states.len() / words) as u64);
        let Some(kernel) = self.kernel().map_err(|problem| (0, problem))? else {
            return self.probe.select(states, hits);
        };
        let mut position = 0;
        loop {
            position = kernel.select(states, position, hits);
            let Some(state) = states.get(position * words..(position + 1) * words) else { return Ok(()) };
            self.case.settings.stats.callbacks.fetch_add(1, Relaxed);
            self.code.note_bail(self.case, Task::Condition(self.probe), state);
            let known = hits.len();
            self.case.instance.meter.poll(None).map_err(|limit| (position, limit))?;
            self.probe.select(state, hits).map_err(|(_, problem)| (position, problem))?;
            hits[known..].fill(position as u32);
            position += 1;
        }
    }
}
