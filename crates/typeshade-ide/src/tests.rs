//! Each feature on small projects with a cursor in them: see [`fixture`].

mod code_actions;
mod code_lenses;
mod completion;
pub(crate) mod fixture;
mod hover;
mod imports;
mod inlay_hints;
mod navigation;
mod programs;
mod references;
mod rename;
mod signature_help;
mod structure;
