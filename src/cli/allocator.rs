//! The command's last resort: if the system refuses memory that the memory limit did not foresee, it ends with the
//! status of a limit, where Rust would abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

/// Set beforehand, since reading the arguments allocates.
pub static JSON: AtomicBool = AtomicBool::new(false);

const REPORT: &str = "maze::memory_limit\n\n  × the system refused more memory\n  \
    help: raise the system's limit, or make the state smaller\n";
const JSON_REPORT: &str = concat!(
    r#"{"severity":"error","code":"maze::memory_limit","message":"the system refused more memory","#,
    r#""file":null,"line":null,"column":null,"help":"raise the system's limit, or make the state smaller"}"#,
    "\n"
);

pub struct ExitWhenRefused;

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { refused() } else { block }
}

#[cold]
fn refused() -> ! {
    // Holding the lock keeps another thread from reporting too.
    let mut errors = std::io::stderr().lock();
    let _ = errors.write_all(if JSON.load(Ordering::Relaxed) { JSON_REPORT } else { REPORT }.as_bytes());

    std::process::exit(3)
}

// SAFETY: every call goes to `System` unchanged, and none unwinds.
unsafe impl GlobalAlloc for ExitWhenRefused {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}
