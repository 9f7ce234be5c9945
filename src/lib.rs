//! Describe a grid puzzle in a dozen lines and get exact answers, fast.

mod check;
mod diagnostic;
mod limits;
mod syntax;

pub use diagnostic::{Error, Report};
pub use {miette, petgraph};
