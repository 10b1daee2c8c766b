//! From the functions of the core IR to the findings and the analysis of a program.
//!
//! [`facts`] runs the passes over one function, which sees its callees through a [`view`]. [`reach`] sums up what lies
//! below each function, so that the [`linker`] can leave out all that has nothing to report. [`rules`] gathers the
//! findings of what it links, and adds those that take a whole program. Only [`assemble`] needs every function.

mod assemble;
mod facts;
mod items;
mod limits;
mod linker;
mod offers;
mod reach;
mod rules;
mod view;

pub use assemble::analysis;
pub use linker::{Linked, whole};
pub use rules::{Checked, NotableFunction, check};
use typeshade_diagnostics::FileId;
use typeshade_ir::Objects;

/// A root file and what it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub root: FileId,
    /// `None` while no `typeshade.toml` chooses.
    pub objects: Option<Objects>,
}
