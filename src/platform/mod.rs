//! All that the core asks of the machine: its clock, memory, threads and stack.

#[cfg(browser)]
mod allocator;
mod clock;
mod exit;
#[cfg(browser)]
pub(crate) mod host;
mod memory;
mod pages;
mod stack;
mod standby;
mod switch;
mod threads;

pub(crate) use clock::Stopwatch;
pub(crate) use exit::at_exit;
pub(crate) use memory::{memory_allowance, memory_usage};
pub(crate) use pages::{filled, keep_free_memory, prefetch, release_free_memory, spare_addresses, zeroed};
pub(crate) use stack::{stack_depth, with_stack, with_stack_of};
pub(crate) use switch::test_switch;
pub(crate) use threads::Workers;
