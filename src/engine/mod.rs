//! Answers a spec's queries. What is exported here is all that the tools, the library and the command may use.

mod bounds;
mod graph;
#[cfg(kernels)]
mod lower;
#[cfg(kernels)]
mod native;
mod puzzle;
mod query;
mod run;

pub(crate) use bounds::PieceStep;
pub(crate) use query::{Comparison, Effort, Prospect, Technique};
pub(crate) use run::{
    Case, Cases, Detail, EngineChoice, Explored, Followed, Input, LabelNumbers, Labels, Model, PackedState, Place,
    Route, Settings, Solved, Spec, Stats, Strategy, Uncompiled,
};
