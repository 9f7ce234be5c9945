//! Hints about memory, to the processor and to the system. They change no value.
#![allow(unsafe_code)]

/// Where the system can, it maps blocks of this size as one page.
const HUGE_PAGE: usize = 2 << 20;

#[inline]
pub(crate) fn prefetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch is only a hint.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(place).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

/// A vector that will be read all over. Huge pages save most of its page faults and misses in the address cache.
pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Vec<T> {
    let mut vector = Vec::with_capacity(len);
    prefer_huge_pages(&vector);
    vector.resize(len, value);
    vector
}

/// The same, for zeros, whose pages the system makes only when they are touched.
pub(crate) fn zeroed<T: Clone + Default>(len: usize) -> Vec<T> {
    let vector = vec![T::default(); len];
    prefer_huge_pages(&vector);
    vector
}

#[allow(clippy::ptr_arg, reason = "the spare capacity counts too")]
fn prefer_huge_pages<T>(vector: &Vec<T>) {
    let skipped = vector.as_ptr().cast::<u8>().align_offset(HUGE_PAGE);
    let bytes = (vector.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        #[cfg(target_os = "linux")]
        // SAFETY: the range is inside the vector's allocation, and this advice changes no contents.
        unsafe {
            libc::madvise(
                vector.as_ptr().cast::<u8>().wrapping_add(skipped).cast_mut().cast(),
                bytes,
                libc::MADV_HUGEPAGE,
            );
        }
    }
}

/// Has the allocator give the system back what it holds free, so that it no longer counts as in use.
pub(crate) fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// glibc gives the system back what each small case frees, and the next one pays for the pages again. But it keeps twice
/// the largest block that has been freed. Setting that with `mallopt` would stop it from adapting to larger ones.
pub(crate) fn keep_free_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 20)));
}

/// glibc sets 64 MB of addresses aside for each thread's allocations. Where addresses are limited, this has threads share.
/// It is for the whole process, so only the command calls it.
pub(crate) fn spare_addresses() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the first call writes only `limit`, and the second only tunes the allocator.
        unsafe {
            if libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) == 0 && limit.rlim_cur != libc::RLIM_INFINITY {
                libc::mallopt(libc::M_ARENA_MAX, (limit.rlim_cur >> 30).clamp(1, 64) as i32);
            }
        }
    }
}
