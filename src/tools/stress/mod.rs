//! Finds a smallest input on which a solution disagrees with the spec.

mod checker;
mod launch;
mod process;
mod referee;
mod route;
mod shrink;
mod signals;
mod tester;
mod words;

pub(crate) use referee::{Counterexample, Referee, Symptom};
pub(crate) use route::right_route;
pub(crate) use shrink::shrink;
pub(crate) use signals::{exit_as_interrupted, is_interrupted, watch_for_interrupts};
pub(crate) use tester::{TestResult, Tester};
pub(crate) use words::split_command;
