//! The back end that makes WebAssembly: a module of one function, which works on the interpreter's own memory.

mod graph;
mod locals;
mod structure;
#[cfg(test)]
pub(in crate::engine) mod tests;

use wasm_encoder::{
    CodeSection, EntityType, ExportKind, ExportSection, FunctionSection, ImportSection, MemoryType, Module,
    TypeSection, ValType,
};

use super::translate::{Version, translate};
use graph::FlowGraph;

#[cfg(browser)]
pub(super) fn compile(version: Version<'_>) -> Result<super::Executable, String> {
    super::Executable::new(&module(version)?).ok_or_else(|| "the browser refused it".to_owned())
}

fn module(version: Version<'_>) -> Result<Vec<u8>, String> {
    let mut graph = FlowGraph::default();
    translate(version, &mut graph);
    let function = structure::function(&graph)?;

    let mut types = TypeSection::new();
    types.ty().function([ValType::I32], [ValType::I64]);
    let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let mut module = Module::new();
    module.section(&types);
    module.section(ImportSection::new().import("host", "memory", EntityType::Memory(memory)));
    module.section(FunctionSection::new().function(0));
    module.section(ExportSection::new().export("run", ExportKind::Func, 0));
    module.section(CodeSection::new().function(&function));
    Ok(module.finish())
}
