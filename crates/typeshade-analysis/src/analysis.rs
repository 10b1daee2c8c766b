//! A linked program with the facts about it, as back ends take it.

use typeshade_diagnostics::Diagnostic;
use typeshade_ir::Module;

use crate::effects::Effects;
use crate::kernel::Kernels;

#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// Strict, and with no call cycle.
    pub module: Module,
    pub effects: Effects,
    pub kernels: Kernels,
    /// What the passes over core IR found. Those of the checker are not among them.
    pub diagnostics: Vec<Diagnostic>,
}
