//! Each feature on small projects with a cursor in them: see [`fixture`].

mod code_actions;
mod code_lenses;
pub(crate) mod fixture;
mod hover;
mod inlay_hints;
