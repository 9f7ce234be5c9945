//! Counts the memory in use. A WebAssembly memory never shrinks, so its size would hold one large search against all
//! later ones.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::host::note_refusal;

/// About what the system's allocator adds to each block.
const OVERHEAD: usize = 8;

#[global_allocator]
static ALLOCATOR: Counting = Counting { bytes: AtomicUsize::new(0), was_refused: AtomicBool::new(false) };

struct Counting {
    bytes: AtomicUsize,
    was_refused: AtomicBool,
}

pub(super) fn bytes_in_use() -> usize {
    ALLOCATOR.bytes.load(Relaxed)
}

impl Counting {
    /// `change` wraps if the block has shrunk.
    #[inline]
    fn count(&self, block: *mut u8, change: usize) -> *mut u8 {
        let is_refused = block.is_null();
        if is_refused != self.was_refused.load(Relaxed) {
            self.was_refused.store(is_refused, Relaxed);
            note_refusal(is_refused);
        }
        if !is_refused {
            self.bytes.fetch_add(change, Relaxed);
        }
        block
    }
}

// SAFETY: every call goes to `System` unchanged, and none unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        self.count(unsafe { System.alloc(layout) }, layout.size() + OVERHEAD)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        self.count(unsafe { System.alloc_zeroed(layout) }, layout.size() + OVERHEAD)
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        self.count(unsafe { System.realloc(block, layout, size) }, size.wrapping_sub(layout.size()))
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.bytes.fetch_sub(layout.size() + OVERHEAD, Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}
