//! How much work compiling may do, and why it may stop short.

use super::Fallback;
use crate::diagnostic::Problem;

#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub nodes: usize,
    /// The entries of tables that the evaluator fills, and the loop rounds that those take.
    pub entries: u64,
}

impl Allowance {
    pub const UNLIMITED: Self = Self { nodes: usize::MAX, entries: u64::MAX };
}

#[cfg_attr(not(kernels), expect(dead_code))]
pub(crate) enum Refusal {
    /// It is over its allowance here, and needs at least this much.
    Costly(Fallback, Allowance),
    /// By the meter.
    Interrupted(Problem),
    /// There is no compiler for this machine, or in this build.
    Unavailable(String),
}
