//! Gives the cases of an input one compiler for their hot loops, where this build has one.

use std::sync::{Arc, OnceLock};

use super::Settings;
use crate::language::check::Program;
use crate::language::eval::Accelerator;

#[derive(Default)]
pub(super) struct SharedLoops(OnceLock<Option<Arc<dyn Accelerator>>>);

impl SharedLoops {
    pub fn accelerator(&self, program: &Arc<Program>, settings: &Settings) -> Option<Arc<dyn Accelerator>> {
        self.0.get_or_init(|| compiler(program, settings)).clone()
    }
}

#[cfg(feature = "native")]
fn compiler(program: &Arc<Program>, settings: &Settings) -> Option<Arc<dyn Accelerator>> {
    use super::EngineChoice;
    use crate::engine::native::LoopCompiler;

    let is_eager = match settings.engine {
        EngineChoice::Auto => false,
        EngineChoice::Native => true,
        EngineChoice::Reference => return None,
    };
    Some(Arc::new(LoopCompiler::new(program.clone(), is_eager)))
}

#[cfg(not(feature = "native"))]
fn compiler(_: &Arc<Program>, _: &Settings) -> Option<Arc<dyn Accelerator>> {
    None
}
