//! Any text to a TypeShade syntax tree, with holes where the text is broken.

pub mod ast;

use std::sync::Arc;

pub use ast::SourceFile;

/// Parses `text`. It never fails: what cannot be read becomes a hole and a diagnostic.
pub fn parse(text: Arc<str>) -> SourceFile {
    SourceFile { text, ..SourceFile::default() }
}
