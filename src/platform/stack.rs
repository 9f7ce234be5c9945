//! Room for recursion, so that deep specs overflow no stack.

#[cfg(target_arch = "wasm32")]
use fixed::maybe_grow;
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

/// How many calls of `with_stack` are under way on a stack that cannot grow. 0 where it can.
#[inline]
pub(crate) fn stack_depth() -> usize {
    cfg_select! {
        target_arch = "wasm32" => fixed::DEPTH.get(),
        _ => 0,
    }
}

/// In WebAssembly the stack of calls is the host's. `limits` allows less depth instead.
#[cfg(target_arch = "wasm32")]
mod fixed {
    use std::cell::Cell;

    thread_local! {
        pub(super) static DEPTH: Cell<usize> = const { Cell::new(0) };
    }

    #[inline]
    pub(super) fn maybe_grow<T>(_least: usize, _size: usize, work: impl FnOnce() -> T) -> T {
        DEPTH.set(DEPTH.get() + 1);
        let result = work();
        DEPTH.set(DEPTH.get() - 1);
        result
    }
}
