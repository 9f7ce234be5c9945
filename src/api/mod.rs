//! The public face of the library. It wraps `run`, and lets none of the interpreter's own types out.

mod graph;
mod options;
mod puzzle;
pub mod rule;
mod spec;
mod state;
mod value;

pub use graph::StateGraph;
pub use options::{Engine, Options};
pub use puzzle::Puzzle;
pub use spec::{Loader, Spec};
pub use state::{Move, Route, State};
pub use value::{Cell, Direction, Value};
