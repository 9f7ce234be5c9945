//! Room for recursion, so that deep specs overflow no stack.

/// Runs `work`, on a fresh stack segment if little is left.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

/// Runs `work` with at least this much stack left.
pub(crate) fn with_stack_of<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(bytes, bytes * 2, work)
}
