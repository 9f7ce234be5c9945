//! All that the core asks of the machine: its clock, memory, threads and stack.

mod clock;
mod memory;
mod pages;
mod stack;
mod threads;

pub(crate) use clock::Stopwatch;
pub(crate) use memory::{MemoryUsage, memory_allowance, memory_usage};
pub(crate) use pages::{filled, prefetch, zeroed};
pub(crate) use stack::{with_stack, with_stack_of};
pub(crate) use threads::Workers;
