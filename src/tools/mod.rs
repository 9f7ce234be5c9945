//! What is built on the language and the engine's interface. Those that need no terminal build without `cli`.

pub(crate) mod analyze;
pub(crate) mod editor;
pub(crate) mod format;
#[cfg(feature = "cli")]
pub(crate) mod generate;
#[cfg(feature = "cli")]
pub(crate) mod lsp;
pub(crate) mod play;
pub(crate) mod render;
#[cfg(feature = "cli")]
pub(crate) mod stress;
