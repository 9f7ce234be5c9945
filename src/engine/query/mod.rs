//! Generic graph algorithms. They know nothing of boards or of any puzzle.
//!
//! A `Plan` says what is asked and which algorithm serves it. `tuned` carries it out, and `reference` answers the same
//! question with petgraph alone.

mod backtrack;
mod backward_dijkstra;
mod bellman_ford;
mod best_first;
mod bfs;
mod bucket_queue;
mod dijkstra;
mod first_route;
mod floor;
mod frontier;
mod history;
mod informed;
mod layered;
mod layers;
mod levels;
mod measure;
mod minimax;
mod multisets;
mod offers;
mod pace;
mod plan;
mod priced;
mod profile;
mod question;
mod radix_heap;
mod rank;
pub(super) mod reference;
mod retrograde;
mod shelf;
mod toposort;
pub(super) mod tuned;

pub(crate) use backward_dijkstra::RanksToGo;
pub(crate) use informed::{Comparison, Effort, Guidance, Technique};
pub(crate) use minimax::{Prospect, Strategy};
pub(crate) use plan::{Facts, Plan, QueryArguments, Unpruned};
pub(crate) use question::{
    Answer, Bound, Everything, Labeller, Nothing, OneState, Path, Resources, Scope, Visit, Work,
};
pub(crate) use rank::total_cost;
pub(crate) use shelf::{Forecast, Reuse, Shelf};
