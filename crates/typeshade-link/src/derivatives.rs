//! Checks the uniformity of a program, after moving the derivatives that can be moved out of their branches.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_analysis::effects::EffectLookup;
use typeshade_analysis::uniformity::{self, Lookups};
use typeshade_diagnostics::Diagnostic;
use typeshade_ir::{Definitions, DerivativeUniformity, Entry, Function, FunctionId, Global, GlobalId, OrderedMap};
use typeshade_strict::gradients::{self, Stuck};

use crate::view::View;

/// The functions that take the place of the strict ones.
pub type Rewritten = OrderedMap<FunctionId, Arc<Function>>;

/// `order` has callees first. Under a `@diagnostic` the code stays as it is written.
pub fn check(
    view: &View<'_>,
    entries: &[Entry],
    order: &[FunctionId],
    setting: DerivativeUniformity,
) -> (Vec<Diagnostic>, Rewritten) {
    let lookups = Lookups { code: view, effects: view, summaries: &|id| view.uniformity(id) };
    let mut found = Vec::new();
    uniformity::check(entries, setting, lookups, order, &mut found);
    if found.is_empty() || setting != DerivativeUniformity::Required {
        return (found, Rewritten::default());
    }

    let (refused, mut stuck) = (Vec::from_iter(found.iter().map(|it| it.at)), Vec::new());
    let involved = order.iter().filter(|&&id| view.get(id).is_some_and(uniformity::is_involved));
    let hoisted = involved.filter_map(|&id| {
        let entry = entries.iter().find(|entry| entry.function == id);
        Some((id, Arc::new(gradients::hoist(lookups, id, entry, &refused, &mut stuck)?)))
    });
    let code = Overlay { view, rewritten: hoisted.collect() };

    let lookups = Lookups { code: &code, effects: view, summaries: &|id| view.uniformity(id) };
    let summaries: FxHashMap<_, _> =
        code.rewritten.keys().map(|&id| (id, uniformity::summarize(lookups, id, None))).collect();
    let summaries = &|id| summaries.get(&id).unwrap_or_else(|| view.uniformity(id));
    found.clear();
    uniformity::check(entries, setting, Lookups { code: &code, effects: view, summaries }, order, &mut found);
    for finding in &mut found {
        if let Some(Stuck { because, reason, .. }) = stuck.iter().find(|it| it.call == finding.at) {
            finding.label(if because.is_generated() { finding.at } else { *because }, *reason);
        }
    }
    (found, code.rewritten)
}

struct Overlay<'a> {
    view: &'a View<'a>,
    rewritten: Rewritten,
}

impl Definitions for Overlay<'_> {
    fn function(&self, id: FunctionId) -> Option<&Function> {
        self.rewritten.get(&id).map(|function| &**function).or_else(|| self.view.function(id))
    }

    fn global(&self, id: GlobalId) -> Option<&Global> {
        self.view.global(id)
    }

    fn global_order(&self, a: GlobalId, b: GlobalId) -> Ordering {
        self.view.global_order(a, b)
    }
}
