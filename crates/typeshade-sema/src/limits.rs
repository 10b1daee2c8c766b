//! How large a type or a function may be. Each limit is far above real code, and keeps later phases quick.

/// How deep structs and arrays may nest.
pub const TYPE_DEPTH: u32 = 64;

/// How many fields a type may have, counting those of its fields at every depth, and an array's element once.
pub const TYPE_FIELDS: u64 = 1 << 16;

/// How many numbers a type may hold. At 4 bytes each, with padding, its size still fits in 32 bits.
pub const TYPE_SCALARS: u64 = 1 << 27;

/// How deep the type arguments of a generic may nest.
pub const ARGUMENT_DEPTH: u32 = 12;

/// How many names the type arguments of a generic may hold.
pub const ARGUMENT_NAMES: u32 = 256;

/// How many names one function may declare.
pub const LOCALS: usize = 10_000;

/// How many classes a chain of `extends` may hold. Each keeps a copy of its bases' members.
pub const BASES: usize = 64;

/// How many names are searched for the one that an unknown name was meant to be.
pub const SUGGESTIONS: usize = 600;
