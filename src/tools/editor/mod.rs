//! What an editor shows about a spec that is being typed. All that it knows comes from the checker that `maze check`
//! runs. It speaks no protocol, and every place is a byte offset.

#[cfg(feature = "playground")]
mod colours;
mod completion;
mod describe;
mod document;
mod keywords;
mod mend;
mod navigation;
mod rename;
mod reports;
mod resolve;
mod signature;
mod text;

#[cfg(feature = "playground")]
pub(crate) use colours::{Colour, colours};
pub(crate) use completion::{Suggestion, complete};
pub(crate) use describe::{Category, Description};
pub(crate) use document::Document;
pub(crate) use navigation::{DefinitionSite, definition, hover};
pub(crate) use rename::rename;
pub(crate) use reports::{reports, use_leading_to};
pub(crate) use signature::{Signature, signature_help};
