//! Runs every pass over a module as lowered.

use rustc_hash::FxHashSet;
use typeshade_diagnostics::{Diagnostic, SourceText};
use typeshade_ir::{Module, Objects};

use crate::effects::Effects;
use crate::kernel::{self, Kernels};
use crate::memo::{Memo, Passes, Quoted};
use crate::{calls, cancellation, capabilities, checks, loop_bounds, objects, stages, uniformity};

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
///
/// A `memo` changes no result. It saves the work on functions that are as they were when it was last given.
pub fn analyze(mut module: Module, options: &Options, source: &dyn SourceText, memo: Option<&mut Memo>) -> Analysis {
    let (mut no_memo, source) = (Memo::default(), Quoted::new(source));
    let memo = memo.map_or(&mut no_memo, |memo| {
        memo.update(&module, *options);
        memo
    });
    let mut surveys = memo.surveys(&module);
    let mut passes = Passes { memo, source: &source, diagnostics: Vec::new() };
    checks::check_lowered(&module, &surveys, &mut passes);
    let reported = passes.diagnostics.len();
    let order = calls::order_surveyed(&mut module, &mut surveys, &mut passes.diagnostics);
    // Where a cycle is cut depends on the whole program.
    if passes.diagnostics.len() > reported {
        passes.memo.clear();
    }
    let effects = objects::make_strict(&mut module, &order, &surveys, options.objects, &mut passes);
    checks::check_strict(&module, &effects, &mut passes);
    cancellation::check(&module, &effects, &mut passes);
    // The copies of one function, such as a generic's instances, repeat its mistakes.
    let mut seen = FxHashSet::default();
    passes.diagnostics.retain(|diagnostic| seen.insert((diagnostic.rule, diagnostic.at)));
    stages::check(&module, &effects, &mut passes.diagnostics);
    uniformity::check(&module, &effects, &mut passes.diagnostics);
    // These two stay silent about code that has an error.
    let mut kernels = kernel::prove(&module, &effects, &mut passes);
    capabilities::check(&module, &effects, &mut passes.diagnostics);
    loop_bounds::stop_at_zero(&mut module, &effects, &mut kernels);
    Analysis { module, effects, kernels, diagnostics: passes.diagnostics }
}
