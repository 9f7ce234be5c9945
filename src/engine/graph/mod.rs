//! The state graph: a small trait for a state space, sets of states, and petgraph over them.
//!
//! A state is a fixed number of 64-bit words, and a slice of words holds states one after another.

mod dominance;
mod expansion;
mod heuristic;
mod level_index;
mod numbering;
mod pareto;
mod selection;
mod sieve;
mod space;
mod stored;
mod table;
mod visited;

pub(crate) use expansion::{BATCH_STATES, Expansion, OnError};
pub(crate) use heuristic::{DEAD, Heuristic, Heuristics, Walker};
pub(crate) use level_index::LevelIndex;
pub(crate) use numbering::Numbering;
pub(crate) use selection::Selection;
pub(crate) use sieve::{NARROW_LEVEL, Sieve, SieveForm, SieveKind, Sifted, Sifter, UNSIFTED_COST};
pub(crate) use space::{Batch, Found, SearchError, Shape, Space, Target};
pub(crate) use stored::{Edges, StateGraph};
pub(crate) use visited::{VisitedSet, new_visited_set};
