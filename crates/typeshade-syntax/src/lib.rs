//! Any text to a TypeShade syntax tree, with holes where the text is broken.
