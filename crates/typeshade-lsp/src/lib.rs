//! The TypeShade language server: protocol, open documents and scheduling.
