//! What the engine asks of the JavaScript that runs it, `web/src/engine/machine.ts`.
#![allow(unsafe_code)]

use std::time::Duration;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// In milliseconds. It never goes back.
    safe fn now() -> f64;
    /// Says whether the latest request for memory was refused, which explains a trap that follows.
    pub(super) safe fn note_refusal(is_refused: bool);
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
