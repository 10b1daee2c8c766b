//! Modules, names and types of TypeShade files, and their lowering to core IR.
