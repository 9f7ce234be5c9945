//! What is built on the language and the engine's interface. Those that need no terminal build without `cli`.

#[cfg(feature = "cli")]
pub(crate) mod analyze;
pub(crate) mod editor;
pub(crate) mod format;
#[cfg(feature = "cli")]
pub(crate) mod generate;
#[cfg(feature = "cli")]
pub(crate) mod lsp;
#[cfg(feature = "cli")]
pub(crate) mod play;
#[cfg(feature = "cli")]
pub(crate) mod render;
#[cfg(feature = "cli")]
pub(crate) mod stress;
