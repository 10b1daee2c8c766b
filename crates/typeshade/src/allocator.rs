//! mimalloc, by its plain entry points where they suffice. Its Rust wrapper always takes the aligned ones, which cost
//! about three times the instructions.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout};

use libmimalloc_sys::{mi_free, mi_malloc, mi_malloc_aligned, mi_realloc, mi_realloc_aligned, mi_zalloc_aligned};

pub struct Allocator;

/// mimalloc reserves a gibibyte at its first allocation, which under a memory cap would leave no room for stacks.
/// Rust allocates before `main`, so the loader calls this.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static RESERVE_LITTLE_UNDER_A_CAP: extern "C" fn() = {
    use std::ffi::{c_int, c_long};

    const OPTION_ARENA_RESERVE: c_int = 23;
    const KIBIBYTES: c_long = 32 << 10;
    unsafe extern "C" {
        safe fn mi_option_set(option: c_int, value: c_long);
    }
    extern "C" fn configure() {
        if typeshade_compiler::threads::memory_cap().is_some() {
            mi_option_set(OPTION_ARENA_RESERVE, KIBIBYTES);
        }
    }
    configure
};

/// Every block of mimalloc is aligned to a word.
const fn is_aligned_anyway(align: usize) -> bool {
    align <= size_of::<usize>()
}

// SAFETY: each method hands its arguments to the mimalloc function with the same contract.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (size, align) = (layout.size(), layout.align());
        unsafe { if is_aligned_anyway(align) { mi_malloc(size) } else { mi_malloc_aligned(size, align) } }.cast()
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { mi_zalloc_aligned(layout.size(), layout.align()) }.cast()
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let (block, align) = (block.cast(), layout.align());
        unsafe {
            if is_aligned_anyway(align) { mi_realloc(block, size) } else { mi_realloc_aligned(block, size, align) }
        }
        .cast()
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { mi_free(block.cast()) }
    }
}
