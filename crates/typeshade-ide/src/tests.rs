//! Each feature on small projects with a cursor in them: see [`fixture`].

mod code_actions;
mod code_lenses;
pub(crate) mod fixture;
mod hover;
mod inlay_hints;
mod completion;
pub(crate) mod fixture;
mod imports;
mod navigation;
mod programs;
mod references;
mod rename;
mod signature_help;
mod structure;
