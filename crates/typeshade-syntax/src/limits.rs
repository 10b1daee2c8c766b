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
