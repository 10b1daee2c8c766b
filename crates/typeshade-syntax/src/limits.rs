//! The sizes past which a file gets a `limit` diagnostic instead of a tree. All are far above real code.

/// The size of a file, in bytes.
pub const MAX_FILE_SIZE: usize = 8 << 20;

/// How many brackets may be open at once.
pub const MAX_NESTING: usize = 200;

/// How many operators, member accesses and `else` branches may chain in one statement.
pub const MAX_CHAIN: usize = 10_000;

/// The depth of the tree: no expression, statement or type has more ancestors.
pub const MAX_DEPTH: usize = 2_000;

/// How many top-level declarations may have syntax errors before the rest of the file is left unread.
pub const MAX_BROKEN_ITEMS: usize = 50;

/// A stack on which any tree within these limits can be parsed, walked recursively and dropped, in debug builds too.
pub const STACK_SIZE: usize = 256 << 20;

/// Runs `work` on a new thread with a stack of [`STACK_SIZE`], and waits for it. A panic passes through.
pub fn on_big_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        thread.expect("the system cannot start a thread").join().unwrap_or_else(|it| std::panic::resume_unwind(it))
    })
}
