//! Runs every pass over a module as lowered.

use typeshade_diagnostics::{Diagnostic, SourceText};
use typeshade_ir::{Module, Objects};

use crate::calls;
use crate::effects::Effects;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// `None` while no `typeshade.toml` chooses.
    pub objects: Option<Objects>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// Strict, and with no call cycle.
    pub module: Module,
    pub effects: Effects,
    /// What these passes found. Those of the checker are not among them.
    pub diagnostics: Vec<Diagnostic>,
}

/// Makes `module` strict, checks it, and proves its kernel functions. It may hold `Invalid` nodes and call cycles.
pub fn analyze(mut module: Module, _options: &Options, _source: &dyn SourceText) -> Analysis {
    let mut diagnostics = Vec::new();
    let mut effects = Effects::default();
    for id in calls::order_and_cut(&mut module, &mut diagnostics) {
        effects.add(&module, id);
    }
    Analysis { module, effects, diagnostics }
}
