//! Answers a spec's queries.

pub(crate) mod graph;
#[cfg(feature = "native")]
mod lower;
#[cfg(feature = "native")]
mod native;
pub(crate) mod puzzle;
pub(crate) mod query;
pub(crate) mod run;
