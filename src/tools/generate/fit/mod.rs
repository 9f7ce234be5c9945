//! Makes any draft fit the `input` block: each value that fits is kept, the others are mended, and those that it lacks
//! are drawn. In order: `violation`, `distance`, `suggest`, `fitter`, `scalars`, `free_text`, `demand`, `dealing`,
//! `distinct_rounds`, `distinct_tiles`, `grids`, `walk`.

mod dealing;
mod demand;
mod distance;
mod distinct_rounds;
mod distinct_tiles;
mod fitter;
mod free_text;
mod grids;
mod scalars;
mod suggest;
mod violation;
mod walk;

pub(super) use distance::{MISSING, distance};
pub(super) use fitter::{Fitted, Fitter};
pub(super) use violation::{FAILED_REQUIRE, Repair, Suspect, Violation};
