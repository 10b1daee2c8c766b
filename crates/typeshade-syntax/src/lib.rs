//! Any text to a TypeShade syntax tree, with holes where the text is broken.
//!
//! A scanner cuts the file into chunks of top-level statements. Each is parsed alone by swc, repaired if that fails,
//! and converted to the tree of [`ast`]. An edit therefore costs one chunk, and an error spoils no other.

pub mod ast;
mod chunk;
mod convert;
mod draft;
mod file;
mod gauge;
pub mod limits;
mod recover;
mod scanner;
mod split;
mod stacks;
mod swc;
#[cfg(test)]
mod tests;

pub use ast::SourceFile;
pub use file::{parse, reparse};
pub use scanner::{Token, TokenKind, Tokens, doc_comment, has_directive, tokens};
pub use stacks::{memory_cap, on_big_stack, stack_size};
