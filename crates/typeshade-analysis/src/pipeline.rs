//! Runs every pass over a module as lowered.

use rustc_hash::FxHashSet;
use typeshade_diagnostics::{Diagnostic, SourceText};
use typeshade_ir::{Module, Objects};

use crate::effects::Effects;
use crate::kernel::{self, Kernels};
use crate::{calls, cancellation, capabilities, checks, objects, stages, uniformity};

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
    pub kernels: Kernels,
    /// What these passes found. Those of the checker are not among them.
    pub diagnostics: Vec<Diagnostic>,
}

/// Makes `module` strict, checks it, and proves its kernel functions. It may hold `Invalid` nodes and call cycles.
pub fn analyze(mut module: Module, options: &Options, source: &dyn SourceText) -> Analysis {
    let mut diagnostics = Vec::new();
    checks::check_lowered(&module, &mut diagnostics);
    let order = calls::order_and_cut(&mut module, &mut diagnostics);
    let effects = objects::make_strict(&mut module, &order, options.objects, source, &mut diagnostics);
    checks::check_strict(&module, &effects, &mut diagnostics);
    // The copies of one function, such as a generic's instances, repeat its mistakes.
    let mut seen = FxHashSet::default();
    diagnostics.retain(|diagnostic| seen.insert((diagnostic.rule, diagnostic.at)));
    stages::check(&module, &effects, &mut diagnostics);
    uniformity::check(&module, &effects, &mut diagnostics);
    cancellation::check(&module, &effects, &mut diagnostics);
    // These two stay silent about code that has an error.
    let kernels = kernel::prove(&module, &effects, source, &mut diagnostics);
    capabilities::check(&module, &effects, &mut diagnostics);
    Analysis { module, effects, kernels, diagnostics }
}
