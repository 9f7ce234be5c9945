//! The command's last resort: if the system refuses memory that the memory limit did not foresee, it ends with the
//! status of a limit, where Rust would abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

static JSON: AtomicBool = AtomicBool::new(false);
static WAS_REFUSED: AtomicBool = AtomicBool::new(false);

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

/// Call it first: reading the arguments allocates, and the report must come after whatever else is done at exit, such as
/// giving the terminal back.
pub fn prepare_report(json: bool) {
    JSON.store(json, Ordering::Relaxed);
    // SAFETY: it is a safe function, which lives as long as the process.
    unsafe { libc::atexit(report) };
}

extern "C" fn report() {
    if WAS_REFUSED.load(Ordering::SeqCst) {
        let _ = std::io::stderr().write_all(if JSON.load(Ordering::Relaxed) { JSON_REPORT } else { REPORT }.as_bytes());
    }
}

#[cold]
fn refused() -> ! {
    if !WAS_REFUSED.swap(true, Ordering::SeqCst) {
        std::process::exit(3)
    }
    // The exit is under way, on another thread or on this one.
    std::thread::sleep(std::time::Duration::from_secs(1));
    report();
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(3) }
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
