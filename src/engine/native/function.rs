//! One compiled function, and the memory that holds it.

use std::sync::{Mutex, OnceLock};

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::translate::translate;
use super::{Invocation, Purpose, Status};
use crate::engine::lower::ir::{Routine, Terminator};

type EntryPoint = unsafe extern "C" fn(*mut Invocation) -> Status;

pub(super) struct Function {
    entry: EntryPoint,
    pub purpose: Purpose,
    /// How many edges it may add after it last tested the limit.
    pub slack: usize,
    pub has_costs: bool,
    /// Touched only to be freed.
    module: Mutex<Option<JITModule>>,
}

fn host(is_crowded: bool) -> Result<OwnedTargetIsa, String> {
    static HOSTS: [OnceLock<Result<OwnedTargetIsa, String>>; 2] = [const { OnceLock::new() }; 2];
    let describe = || -> Result<OwnedTargetIsa, Box<dyn std::error::Error>> {
        let mut flags = settings::builder();
        // The IR is already folded and scheduled, so optimising it again would only double the time.
        flags.set("opt_level", "none")?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" })?;
        flags.set("regalloc_algorithm", if is_crowded { "single_pass" } else { "backtracking" })?;
        flags.set("unwind_info", "false")?;
        flags.set("enable_probestack", "true")?;
        flags.set("probestack_strategy", "inline")?;
        Ok(cranelift_native::builder()?.finish(settings::Flags::new(flags))?)
    };
    HOSTS[usize::from(is_crowded)].get_or_init(|| describe().map_err(|error| error.to_string())).clone()
}

impl Function {
    /// `fixed` has the value of each constant that is built in.
    pub fn compile(routine: &Routine, purpose: Purpose, fixed: &[Option<i64>]) -> Result<Self, String> {
        let mut module = JITModule::new(JITBuilder::with_isa(host(routine.is_crowded())?, default_libcall_names()));
        let mut context = module.make_context();
        context.func.signature.params.push(AbiParam::new(types::I64));
        context.func.signature.returns.push(AbiParam::new(types::I64));
        translate(routine, purpose, fixed, &mut context.func, module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature).map_err(|error| error.to_string())?;
        module.define_function(id, &mut context).map_err(|error| format!("{error:?}"))?;
        module.finalize_definitions().map_err(|error| format!("{error:?}"))?;
        // SAFETY: the function was declared with this signature and the host's calling convention, and returns a `Status`.
        let entry = unsafe { std::mem::transmute::<*const u8, EntryPoint>(module.get_finalized_function(id)) };
        let edges = routine.blocks.iter().filter(|block| matches!(block.end, Terminator::Emit { .. })).count();
        Ok(Self { entry, purpose, slack: edges + 1, has_costs: routine.has_costs, module: Mutex::new(Some(module)) })
    }

    /// # Safety
    ///
    /// The invocation's tables and constants must be those that the code was scheduled with, or like them, and its buffers
    /// must have the room that it describes.
    pub unsafe fn call(&self, invocation: &mut Invocation) -> Status {
        // SAFETY: the code lives as long as `self`, and the caller vouches for the invocation.
        unsafe { (self.entry)(invocation) }
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code is reached only through `self`.
            unsafe { module.free_memory() };
        }
    }
}
