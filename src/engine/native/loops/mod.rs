//! Compiles the loops in which the evaluator spends long: those of constants, `print`s and the bodies of `fn`s.
//!
//! Ints, bools, characters, cells and tuples of those live in registers. Any other value stays with the evaluator, and
//! the code calls back to work on it. The code knows no errors: at anything unusual it *exits*, and the evaluator goes on
//! from the start of that statement. Expressions change nothing, so that is always right.

mod calls;
mod catalog;
mod cursor;
mod emit;
mod held;
mod kind;
mod machine;
mod resume;
mod unit;
mod view;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::engine::puzzle::{Cause, Fallback};
use crate::language::check::{Expr, Program};
use crate::language::eval::{Accelerator, Control, Evaluator, Outcome, Progress, Value};
use catalog::Loop;
use unit::Unit;

/// This many rounds in the evaluator take about as long as compiling their loop.
const HOT_ROUNDS: u64 = 4_000;
/// Fewer rounds than this would not repay the way into compiled code and back.
const WARM_UP: u64 = 24;
/// A loop is compiled for each way in which its values are kept, up to this many times.
const MOST_VERSIONS: usize = 12;
/// Code that exits by surprise more often than this is compiled again, with no guesses.
const MOST_SURPRISES: u64 = 16;

/// A call that is made more often than this, in one run of a loop, is worth telling of.
const MANY_CALLS: u64 = 100_000;

/// Where `--stats` hears of loops.
pub(crate) trait LoopLog: Send + Sync {
    fn wants_fallbacks(&self) -> bool;

    /// Must call `compile` once.
    fn compiling(&self, compile: &mut dyn FnMut());

    fn note_fallback(&self, fallback: Fallback, times: u64);
}

/// The compiled loops of one spec, which its cases share.
pub(crate) struct LoopCompiler {
    /// By the address of each loop's head. It borrows from `program`, which is dropped after it.
    loops: OnceLock<HashMap<usize, HotLoop>>,
    program: Arc<Program>,
    is_eager: bool,
    log: Arc<dyn LoopLog>,
}

struct HotLoop {
    code: Loop<'static>,
    is_too_large: bool,
    /// In the evaluator, over all cases.
    rounds: AtomicU64,
    versions: [OnceLock<Option<Box<Unit<'static>>>>; MOST_VERSIONS],
}

impl LoopCompiler {
    /// If it `is_eager`, a loop is compiled after its first round.
    pub fn new(program: Arc<Program>, is_eager: bool, log: Arc<dyn LoopLog>) -> Self {
        Self { loops: OnceLock::new(), program, is_eager, log }
    }

    fn find(&self, head: &Expr) -> Option<&HotLoop> {
        let all = self.loops.get_or_init(|| {
            // SAFETY: the program never moves or changes, and outlives `loops`, from which no reference escapes.
            let program: &'static Program = unsafe { &*Arc::as_ptr(&self.program) };
            let hot = |code: Loop<'static>| (std::ptr::from_ref(code.head()).addr(), HotLoop::new(code));
            catalog::loops_of(program).into_iter().filter(|code| !code.changes_state()).map(hot).collect()
        });
        all.get(&std::ptr::from_ref(head).addr())
    }

    /// For the values at hand. `None` on a host that Cranelift does not support.
    fn compile(
        &self,
        code: Loop<'static>,
        evaluator: &mut Evaluator<'_>,
        progress: &Progress<'_>,
        is_cautious: bool,
    ) -> Option<Box<Unit<'static>>> {
        let mut unit = None;
        self.log.compiling(&mut || match emit::compile(code, evaluator, progress, is_cautious) {
            Ok(compiled) => unit = Some(compiled.into()),
            Err(error) => debug_assert!(!error.contains("Verifier"), "{error}"),
        });
        unit
    }
}

impl Accelerator for LoopCompiler {
    fn warm_up(&self) -> u64 {
        if self.is_eager { 1 } else { WARM_UP }
    }

    fn run(
        &self,
        evaluator: &mut Evaluator<'_>,
        head: &Expr,
        mut progress: Progress<'_>,
        rounds: u64,
    ) -> Outcome<Control> {
        let Some(hot) = self.find(head) else { return Ok(Control::Next) };
        let is_hot = self.is_eager || hot.rounds.load(Relaxed) >= HOT_ROUNDS;
        if !is_hot && hot.rounds.fetch_add(rounds, Relaxed) + rounds < HOT_ROUNDS {
            return Ok(Control::Next);
        }
        let declined = |cause: Cause| {
            self.log.note_fallback(Fallback { span: head.span, cause }, 0);
            Ok(Control::Next)
        };
        if hot.is_too_large {
            return declined(Cause::LargeCode);
        }
        if evaluator.locals.iter().any(|local| matches!(local, Value::Failed(_))) {
            return declined(Cause::FailedLocal);
        }
        let mut is_cautious = false;
        for version in &hot.versions {
            let compile = || self.compile(hot.code, evaluator, &progress, is_cautious);
            let Some(unit) = version.get_or_init(compile) else { return Ok(Control::Next) };
            if !unit.is_cautious && unit.surprises.load(Relaxed) > MOST_SURPRISES {
                is_cautious = true;
            } else if let Some(outcome) = machine::run(unit, evaluator, &mut progress, &*self.log) {
                return outcome;
            }
        }
        declined(Cause::Unforeseen)
    }
}

impl HotLoop {
    fn new(code: Loop<'static>) -> Self {
        Self { code, is_too_large: code.is_too_large(), rounds: 0.into(), versions: Default::default() }
    }
}
