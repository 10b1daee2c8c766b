//! The one integration test binary, so that the whole compiler is linked once.

mod cli;
mod codegen;
mod fixtures;
mod format;
mod fuzz;
mod generated;
mod glsl;
mod gpu;
mod host;
mod incremental;
mod interpreter;
mod kernels;
mod limits;
mod lowering;
mod lsp;
mod objects;
mod programs;
mod project;
mod quick_fixes;
mod recovery;
mod rule_pages;
mod spelling;
mod support;
mod surface;
mod typing;
