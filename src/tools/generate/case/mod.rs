//! Finds one case that the spec answers. In order: `candidate`, `maker`, `anneal`, `draw`.

mod anneal;
mod candidate;
mod draw;
mod maker;

pub(super) use anneal::Annealer;
pub(super) use candidate::{AnsweredCase, Candidate};
pub(super) use maker::CaseMaker;
pub(crate) use maker::is_fatal;
