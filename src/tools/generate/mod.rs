//! Makes inputs from a spec's `input` block.
//!
//! A case is a `Draft` of values. `fit` walks the block and bends any draft to fit it, so drawing a fresh case,
//! repairing one, searching among its neighbours and shrinking it are all edits followed by the same walk. Every
//! choice follows from the seed: work is bounded by counting states, and by the clock only under `--search-time`.
//!
//! Each module uses only those above it, and each folder's own doc gives the order inside it.
//!
//! | module | job |
//! |---|---|
//! | `random`, `sets`, `deadline`, `style` | Random numbers, and how large a case is to be. |
//! | `deal` | Values that differ. |
//! | `block` | What the spec and `--fix` say about the input. |
//! | `grid`, `draft` | The values of a case. |
//! | `sketch` | What `--from` leaves no choice about. |
//! | `likeness` | What the spec's examples have in common. |
//! | `guide` | Those two, for one case. |
//! | `fit` | Bends a draft to the block, and says what it still violates. |
//! | `mutate`, `write` | Changes a draft a little, and lays it out as text. |
//! | `generator` | What holds for the whole command. |
//! | `case` | Finds one case that the spec answers. |
//! | `sample`, `inputs`, `reduce` | Whole inputs: checked, made, and made smaller. |

mod block;
mod case;
mod deadline;
mod deal;
mod draft;
mod fit;
mod generator;
mod grid;
mod guide;
mod inputs;
mod likeness;
mod mutate;
mod random;
mod reduce;
mod sample;
mod sets;
mod sketch;
mod style;
mod write;

pub(crate) use case::is_fatal;
pub(crate) use deadline::Deadline;
pub(crate) use generator::{Generator, GeneratorOptions};
pub(crate) use reduce::{Pass, Reduction};
pub(crate) use sample::Sample;
pub(crate) use sketch::SketchText;
pub(crate) use style::SizeClass;
pub(crate) use write::Format;
