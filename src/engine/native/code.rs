//! Machine code for one function, and the memory that holds it.

use std::sync::{Mutex, OnceLock};

use cranelift_codegen::ir::{self, AbiParam, types};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

pub(super) struct MachineCode {
    entry: usize,
    /// Touched only to be freed.
    module: Mutex<Option<JITModule>>,
}

#[derive(Clone, Copy)]
pub(super) enum Effort {
    /// For code that is already folded and scheduled, where optimising would only double the time.
    AsWritten,
    /// The same, with registers handed out in one pass, since doing it well takes quadratic time on crowded code.
    Hasty,
    Optimised,
}

fn host(effort: Effort) -> Result<OwnedTargetIsa, String> {
    static HOSTS: [OnceLock<Result<OwnedTargetIsa, String>>; 3] = [const { OnceLock::new() }; 3];
    let describe = || -> Result<OwnedTargetIsa, Box<dyn std::error::Error>> {
        let mut flags = settings::builder();
        flags.set("opt_level", if let Effort::Optimised = effort { "speed" } else { "none" })?;
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" })?;
        flags.set("regalloc_algorithm", if let Effort::Hasty = effort { "single_pass" } else { "backtracking" })?;
        flags.set("unwind_info", "false")?;
        flags.set("enable_probestack", "true")?;
        flags.set("probestack_strategy", "inline")?;
        Ok(cranelift_native::builder()?.finish(settings::Flags::new(flags))?)
    };
    HOSTS[effort as usize].get_or_init(|| describe().map_err(|error| error.to_string())).clone()
}

impl MachineCode {
    /// A function from this many words to a word, in the host's calling convention. Fails on a host that Cranelift does
    /// not support.
    pub fn compile<T>(
        parameters: usize,
        effort: Effort,
        write: impl FnOnce(&mut ir::Function, TargetFrontendConfig) -> T,
    ) -> Result<(Self, T), String> {
        let mut module = JITModule::new(JITBuilder::with_isa(host(effort)?, default_libcall_names()));
        let mut context = module.make_context();
        context.func.signature.params.extend(vec![AbiParam::new(types::I64); parameters]);
        context.func.signature.returns.push(AbiParam::new(types::I64));
        let written = write(&mut context.func, module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature).map_err(|error| error.to_string())?;
        module.define_function(id, &mut context).map_err(|error| format!("{error:?}"))?;
        module.finalize_definitions().map_err(|error| format!("{error:?}"))?;
        let entry = module.get_finalized_function(id).expose_provenance();
        Ok((Self { entry, module: Mutex::new(Some(module)) }, written))
    }

    /// It is valid as long as `self`.
    pub fn entry(&self) -> *const u8 {
        std::ptr::with_exposed_provenance(self.entry)
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code is reached only through `self`.
            unsafe { module.free_memory() };
        }
    }
}
