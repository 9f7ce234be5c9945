//! Gives the evaluator a compiler for its hot loops, where this build has one, and a timer for `--stats`.

use std::sync::Arc;

use super::{Settings, Stats};
use crate::diagnostic::Span;
use crate::language::check::Program;
use crate::language::eval::{Accelerator, Aids, Timer};

/// For all the cases of one input.
pub(super) fn aids_for(program: &Arc<Program>, settings: &Settings) -> Aids {
    let log = Arc::new(Log { program: program.clone(), stats: settings.stats.clone() });
    Aids { accelerator: accelerator(&log, settings), timer: settings.stats.is_reported.then_some(log) }
}

struct Log {
    program: Arc<Program>,
    stats: Arc<Stats>,
}

impl Timer for Log {
    fn begin(&self, statement: Span) {
        self.stats.begin_statement(&self.program.sources, statement);
    }

    fn end(&self, statement: Span) {
        self.stats.notes().statements.end(statement);
    }
}

#[cfg(feature = "native")]
impl crate::engine::native::LoopLog for Log {
    fn wants_fallbacks(&self) -> bool {
        self.stats.is_reported
    }

    fn compiling(&self, compile: &mut dyn FnMut()) {
        self.stats.timed("compile", compile);
        self.stats.native.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    fn note_fallback(&self, fallback: crate::engine::puzzle::Fallback, times: u64) {
        self.stats.note_loop_fallback(&self.program.sources, fallback, times);
    }
}

#[cfg(feature = "native")]
fn accelerator(log: &Arc<Log>, settings: &Settings) -> Option<Arc<dyn Accelerator>> {
    let is_eager = match settings.engine {
        super::EngineChoice::Auto => false,
        super::EngineChoice::Native => true,
        super::EngineChoice::Reference => return None,
    };
    Some(Arc::new(crate::engine::native::LoopCompiler::new(log.program.clone(), is_eager, log.clone())))
}

#[cfg(not(feature = "native"))]
fn accelerator(_: &Arc<Log>, _: &Settings) -> Option<Arc<dyn Accelerator>> {
    None
}
