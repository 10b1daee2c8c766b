//! Where the functions of a file can run.

use typeshade_analysis::tiers::{Kind, Tier, Verdicts};
use typeshade_codegen::verdicts;
use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};

use crate::LastGood;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionTiers {
    pub verdicts: Verdicts,
    /// Of the name.
    pub range: TextRange,
    /// Whether the function has an error, and the verdicts are from before that.
    pub is_stale: bool,
}

/// Every exported function and entry that the file declares, in source order.
pub fn function_tiers(snapshot: &Snapshot, file: FileId, last_good: &LastGood) -> Vec<FunctionTiers> {
    let present = last_good.present(snapshot).map(verdicts::verdicts).unwrap_or_default();
    let declared_here = present.into_iter().filter(|verdicts| verdicts.origin.anchor.file == file);
    let mut all: Vec<_> = declared_here.map(|verdicts| FunctionTiers::new(snapshot, last_good, verdicts)).collect();
    all.sort_by_key(|function| function.range);
    all
}

/// A plain function becomes WGSL too, though no host calls it there.
pub(crate) fn has_wgsl(verdicts: &Verdicts) -> bool {
    verdicts.function.is_some() && (verdicts.kind == Kind::Function || verdicts.runs(Tier::WebGpu))
}

impl FunctionTiers {
    pub(crate) fn new(snapshot: &Snapshot, last_good: &LastGood, present: Verdicts) -> Self {
        let range = snapshot.locate(present.origin).range;
        let earlier = present.function.and_then(|function| {
            verdicts::verdicts_of(
                last_good.function(snapshot, function).filter(|facts| facts.is_stale)?.analysis,
                function,
            )
        });
        let is_stale = earlier.is_some();
        let mut verdicts = earlier.unwrap_or_else(|| present.clone());
        (verdicts.name, verdicts.origin) = (present.name, present.origin);
        Self { verdicts, range, is_stale }
    }

    /// Whether `run` takes it on some tier.
    pub fn is_runnable(&self) -> bool {
        !matches!(self.verdicts.kind, Kind::Vertex | Kind::Fragment)
            && self.verdicts.function.is_some()
            && [Tier::WebGpu, Tier::Cpu].into_iter().any(|tier| self.verdicts.runs(tier))
    }

    /// Such as `WebGPU ✓ · WebGL2 ✗ · CPU ✓`.
    pub fn summary(&self) -> String {
        Tier::ALL.map(|tier| self.mark(tier)).join(" · ") + if self.is_stale { " (stale)" } else { "" }
    }

    pub(crate) fn mark(&self, tier: Tier) -> String {
        format!("{} {}", tier.title(), if self.verdicts.runs(tier) { '✓' } else { '✗' })
    }
}
