//! The one way to get a stack that holds deep input. A page of a stack costs memory only once it is used, but a cap
//! such as `ulimit -d` or `ulimit -v` counts all of it.

use std::sync::LazyLock;

/// Any tree within the limits can be parsed, walked recursively and dropped on it, in debug builds too.
const FULL_STACK: usize = 256 << 20;

/// The bytes that this process may reserve, if the system caps them.
pub fn memory_cap() -> Option<usize> {
    #[cfg(unix)]
    let caps = [rlimit::Resource::DATA, rlimit::Resource::AS].map(|resource| resource.get_soft().ok());
    #[cfg(unix)]
    return caps.into_iter().flatten().filter(|&cap| cap != rlimit::INFINITY).min()?.try_into().ok();
    #[cfg(not(unix))]
    None
}

/// The size of a stack for the deepest tree allowed. Under a small cap it is an eighth of the cap.
pub fn stack_size() -> usize {
    static SIZE: LazyLock<usize> = LazyLock::new(|| memory_cap().map_or(FULL_STACK, |cap| FULL_STACK.min(cap / 8)));
    *SIZE
}

/// Runs `work` where at least a quarter of [`stack_size`] is left, which holds any one declaration. If this stack has
/// less, it moves to a new one of the full size, on the same thread. Recursion that has no bound, as along a chain of
/// declarations, calls this at each step.
pub fn on_big_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(stack_size() / 4, stack_size(), work)
}
