//! Room for recursion, so that deep specs overflow no stack.

#[cfg(not(target_arch = "wasm32"))]
use stacker::maybe_grow;

/// Runs `work`, on a fresh stack segment if little is left.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    maybe_grow(256 << 10, 4 << 20, work)
}

/// Runs `work` with at least this much stack left.
pub(crate) fn with_stack_of<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    maybe_grow(bytes, bytes * 2, work)
}

/// The stack of calls is the host's, and cannot grow. `limits` allows less depth instead.
#[cfg(target_arch = "wasm32")]
#[inline]
fn maybe_grow<T>(_least: usize, _size: usize, work: impl FnOnce() -> T) -> T {
    work()
}
