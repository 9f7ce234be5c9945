//! The public face of the library. It wraps the engine's interface, and lets none of the interpreter's own types out.

mod graph;
mod options;
mod puzzle;
mod route;
pub mod rule;
mod session;
mod spec;
mod state;
mod value;

pub use crate::meter::Progress;
pub use graph::StateGraph;
pub use options::{Engine, Options};
pub use puzzle::Puzzle;
pub use route::{Move, Route};
pub use spec::{Loader, Spec};
pub use state::State;
pub use value::{Cell, Direction, Value};
