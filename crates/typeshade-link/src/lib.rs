//! From the functions of the core IR to the findings and the analysis of a program.
//!
//! [`facts`] runs the passes over one function, which sees its callees through a [`view`]. [`reach`] sums up what lies
//! below each function, so that the [`linker`] can leave out all that has nothing to report. [`rules`] gathers the
//! findings of what it links, and adds those that take a whole program. Only [`assemble`] needs every function.

mod as_written;
mod assemble;
mod classes;
mod derivatives;
mod facts;
mod items;
mod limits;
mod linker;
mod offers;
mod reach;
mod rules;
mod view;
mod writable;

pub use as_written::{AsWritten, as_written};
pub use assemble::{analysis, host_analysis};
pub use linker::{Linked, whole};
pub use rules::{Checked, NotableFunction, check};
use typeshade_diagnostics::FileId;
use typeshade_ir::Objects;

use self::writable::Writable;

/// A root file and what it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub root: FileId,
    setting: Setting,
    /// Whether it also holds all that a host can call on the exported classes. That code has no say in the findings.
    is_for_host: bool,
}

/// What the meaning of self-contained code depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Setting {
    objects: Option<Objects>,
    writable: Writable,
}

impl Program {
    /// `objects` is `None` while no `typeshade.toml` chooses.
    pub fn new(root: FileId, objects: Option<Objects>) -> Self {
        Self { root, setting: Setting { objects, writable: Writable::default() }, is_for_host: false }
    }
}

impl Setting {
    /// That of code which reaches no binding.
    fn without_bindings(self) -> Self {
        Self { writable: Writable::default(), ..self }
    }
}
