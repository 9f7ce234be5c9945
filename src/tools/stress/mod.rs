//! Finds a smallest input on which a solution disagrees with the spec.

mod process;
mod referee;
mod route;
mod shrink;
mod tester;

pub(crate) use process::{INTERRUPTED_STATUS, is_interrupted, watch_for_interrupts};
pub(crate) use referee::{Counterexample, Referee, Symptom};
pub(crate) use route::right_route;
pub(crate) use tester::{Milestone, TestResult, Tester};
