//! What the engine asks of the JavaScript that runs it, `web/src/engine/machine.ts`.
#![allow(unsafe_code)]

use std::time::Duration;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// In milliseconds. It never goes back.
    safe fn now() -> f64;
    /// Says whether the latest request for memory was refused, which explains a trap that follows.
    pub(super) safe fn note_refusal(is_refused: bool);
    fn link(module: *const u8, length: usize) -> usize;
    fn unlink(slot: usize);
}

/// The one function of a module that shares this one's memory, as a place in the table of functions.
pub(crate) struct LinkedCode(usize);

impl LinkedCode {
    /// `None` if the host refuses it.
    pub fn new(module: &[u8]) -> Option<Self> {
        // SAFETY: the host only reads these bytes, and before it returns.
        let slot = unsafe { link(module.as_ptr(), module.len()) };
        (slot != 0).then(|| Self(slot))
    }

    /// A pointer to the function. It is valid as long as `self`.
    pub fn entry(&self) -> *const u8 {
        std::ptr::without_provenance(self.0)
    }
}

impl Drop for LinkedCode {
    fn drop(&mut self) {
        // SAFETY: the function is reached only through `self`.
        unsafe { unlink(self.0) }
    }
}

/// The standard library's panics here.
#[derive(Clone, Copy)]
pub(super) struct Instant(f64);

impl Instant {
    pub fn now() -> Self {
        Self(now())
    }

    pub fn elapsed(self) -> Duration {
        Duration::from_nanos(((now() - self.0) * 1e6) as u64)
    }
}
