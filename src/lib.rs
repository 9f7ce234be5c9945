//! Describe a grid puzzle in a dozen lines and get exact answers, fast.
//!
//! Load a [`Spec`], bind it to input to get a [`Puzzle`], and ask that for answers, a [`Route`] or the whole
//! [`StateGraph`]. Nothing here prints, exits or panics on a bad spec or input: every [`Error`] is a
//! [`miette::Diagnostic`] that points at its place. The module [`rule`] adds movement rules written in Rust.
//!
//! ```
//! use mazelang::{Cell, Options, Spec, Value};
//!
//! let spec = Spec::from_text(r##"
//!     input { board of "SG.#" }
//!     wall "#"
//!     piece robot at "S"
//!     move glide(d in orthogonal) { slide(robot, d) }
//!     goal robot on "G"
//! "##)?;
//! let puzzle = spec.puzzle("S..#\n..G.", &Options::new())?;
//! let route = puzzle.route()?.expect("there is a route");
//! assert_eq!(route.moves()[0].label(), "glide(right)");
//! assert_eq!(route.states()[1].get("robot"), Some(Value::Cell(Cell::new(1, 3))));
//! # Ok::<(), mazelang::Error>(())
//! ```
//!
//! | feature | adds |
//! |---|---|
//! | `native` (default) | Compiling moves to machine code, with Cranelift. Without it, answers are the same and come slower. |
//! | `cli` (default) | The `maze` command, as the module `cli`. |

// Some of the core serves only the command or the compiler. The full build still finds what serves nothing.
#![cfg_attr(not(all(feature = "cli", feature = "native")), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "cli")]
pub mod cli;
mod diagnostic;
mod engine;
mod language;
mod limits;
mod meter;
mod platform;
#[cfg(feature = "playground")]
mod playground;
mod tools;

pub use api::{
    Cell, Direction, Engine, Loader, Move, Options, Progress, Puzzle, Route, Spec, State, StateGraph, Value, rule,
};
pub use diagnostic::{Error, Report};
pub use {miette, petgraph};

/// Runs the Rust snippets of the manual.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/extending.md")]
struct Manual;
