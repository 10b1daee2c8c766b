//! The lenses above exported functions and entries.

use smol_str::SmolStr;
use typeshade_analysis::scene::Scene;
use typeshade_compiler::{Kind, Snapshot, Tier};
use typeshade_diagnostics::{FileId, TextRange};

use crate::function_tiers::has_wgsl;
use crate::{FunctionTiers, LastGood, function_tiers};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeLens {
    /// Of the function's name.
    pub range: TextRange,
    pub export: SmolStr,
    pub title: String,
    pub action: LensAction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LensAction {
    ShowTiers,
    ShowWgsl,
    Run,
    Preview,
    Debug,
}

pub fn code_lenses(snapshot: &Snapshot, file: FileId, last_good: &LastGood) -> Vec<CodeLens> {
    let mut functions = function_tiers(snapshot, file, last_good);
    // One function may be exported under several names.
    functions.dedup_by_key(|function| function.range);
    let mut lenses = Vec::new();
    for function in &functions {
        let has_picture = has_picture(snapshot, function, last_good);
        let offered = [
            Some((LensAction::ShowTiers, tiers_title(snapshot, function, last_good))),
            has_wgsl(&function.verdicts).then(|| (LensAction::ShowWgsl, "Show WGSL".to_owned())),
            function.is_runnable().then(|| (LensAction::Run, "Run".to_owned())),
            has_picture.then(|| (LensAction::Preview, "Preview".to_owned())),
            (function.is_runnable() || has_picture).then(|| (LensAction::Debug, "Debug".to_owned())),
        ];
        let lens =
            |(action, title)| CodeLens { range: function.range, export: function.verdicts.name.clone(), title, action };
        lenses.extend(offered.into_iter().flatten().map(lens));
    }
    lenses
}

fn has_picture(snapshot: &Snapshot, function: &FunctionTiers, last_good: &LastGood) -> bool {
    let facts = function.verdicts.function.and_then(|id| Some((id, last_good.function(snapshot, id)?.analysis)));
    facts
        .is_some_and(|(id, analysis)| analysis.module.entry(id).is_some_and(|entry| Scene::of(analysis, entry).is_ok()))
}

/// No host calls a plain function on a GPU, but crosses would make it look refused there.
fn tiers_title(snapshot: &Snapshot, function: &FunctionTiers, last_good: &LastGood) -> String {
    match (function.verdicts.kind, function.verdicts.function) {
        (Kind::Function, None) => "Runs where its callers do".to_owned(),
        (Kind::Function, Some(id)) if last_good.function(snapshot, id).is_some() => {
            let stale = if function.is_stale { " (stale)" } else { "" };
            format!("{} · GPU through its callers{stale}", function.mark(Tier::Cpu))
        }
        _ => function.summary(),
    }
}
