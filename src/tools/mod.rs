//! What is built on the language and the engine's interface.

pub(crate) mod analyze;
pub(crate) mod format;
pub(crate) mod generate;
pub(crate) mod lsp;
pub(crate) mod play;
pub(crate) mod render;
pub(crate) mod stress;
