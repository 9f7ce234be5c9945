//! Describe a grid puzzle in a dozen lines and get exact answers, fast.

mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod diagnostic;
mod eval;
mod graph;
mod input;
mod limits;
mod meter;
mod puzzle;
mod query;
mod run;
mod syntax;

pub use diagnostic::{Error, Report};
pub use {miette, petgraph};
