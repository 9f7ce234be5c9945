//! The end of the process.
#![allow(unsafe_code)]

/// Has `clean_up` called even if the process ends without unwinding, as it does when memory is refused. Those registered
/// later are called first.
pub(crate) fn at_exit(clean_up: extern "C" fn()) {
    #[cfg(any(unix, windows))]
    // SAFETY: it is a safe function, which lives as long as the process.
    unsafe {
        libc::atexit(clean_up);
    }
    #[cfg(not(any(unix, windows)))]
    let _ = clean_up;
}
