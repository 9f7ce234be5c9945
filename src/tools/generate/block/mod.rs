//! What the spec and `--fix` say about the input. In order: `outline`, `computed`, `distinct`, `fix`, `hints`.

mod computed;
mod distinct;
mod fix;
mod hints;
mod outline;

pub(super) use distinct::{Alias, Demand, DistinctRule, Key, KeyValue};
pub(super) use hints::{Hints, StartTiles};
pub(super) use outline::{DatumId, Fix, Lines, Outline, input_of, top_level_requires};
