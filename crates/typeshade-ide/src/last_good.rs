//! What was known of a file before it broke.
//!
//! Half-typed code has no verdicts and no generated code. So that they do not flicker, an editor keeps the last
//! analysis in which they were sound, and shows its facts marked as stale.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_compiler::{Analysis, Finding, Snapshot};
use typeshade_diagnostics::{Anchor, FileId, ItemKey, Location, Span, TextRange};
use typeshade_ir::FunctionId;
use typeshade_sema::Db;
use typeshade_syntax::SourceFile;

/// The memory of one open file. [`Self::note`] must have seen the present state before a feature reads it.
#[derive(Default)]
pub struct LastGood {
    present: Option<Arc<Version>>,
    without_errors: Option<Arc<Version>>,
    /// For each function that is spoiled now, the last version in which it was not.
    before_spoiled: FxHashMap<FunctionId, Arc<Version>>,
}

struct Version {
    analysis: Arc<Analysis>,
    file: FileId,
    tree: Arc<SourceFile>,
    /// The functions that have an error, or call one that has.
    spoiled: FxHashSet<FunctionId>,
}

/// An analysis in which what was asked for is sound.
#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    pub analysis: &'a Analysis,
    pub is_stale: bool,
    version: &'a Version,
}

impl LastGood {
    pub fn note(&mut self, snapshot: &Snapshot, file: FileId) {
        let previous = self.present.take();
        let Some(analysis) = snapshot.analysis(file) else { return };
        // Checking each imported file as a whole would cost far more than this file's own edit. A syntax error there
        // is reported by that file alone, and may yet have spoiled what this one reaches.
        let has_syntax_error =
            |&(other, _): &(FileId, FileId)| snapshot.tree(other).diagnostics.iter().any(|it| it.is_error());
        let is_readable = !snapshot.import_closure(&[file]).iter().any(has_syntax_error);
        let errors = if is_readable { snapshot.program_errors(file) } else { snapshot.errors(&[file]) };
        let spoiled = if errors.is_empty() { FxHashSet::default() } else { spoiled(snapshot, &analysis, &errors) };
        self.before_spoiled.retain(|function, _| spoiled.contains(function));
        for version in previous.iter().chain(&self.without_errors) {
            for &function in spoiled.iter().filter(|&&function| version.is_sound(function)) {
                self.before_spoiled.entry(function).or_insert_with(|| version.clone());
            }
        }
        let tree = snapshot.db().file(file).tree(snapshot.db()).clone();
        let present = self.present.insert(Arc::new(Version { analysis, file, tree, spoiled }));
        if errors.is_empty() {
            self.without_errors = Some(present.clone());
        }
    }

    /// The last program that could be built and run.
    pub fn analysis_without_errors(&self) -> Option<&Analysis> {
        Some(self.program()?.analysis)
    }

    /// The program as it is, errors and all.
    pub(crate) fn present(&self) -> Option<&Analysis> {
        Some(&self.present.as_ref()?.analysis)
    }

    /// The last program with no error at all, which is what a back end needs.
    pub(crate) fn program(&self) -> Option<Facts<'_>> {
        Some(self.facts(self.without_errors.as_ref()?))
    }

    /// The last program in which a function of the present one had no error.
    pub(crate) fn function(&self, function: FunctionId) -> Option<Facts<'_>> {
        let present = self.present.as_ref().filter(|version| version.is_sound(function));
        Some(self.facts(present.or_else(|| self.before_spoiled.get(&function))?))
    }

    fn facts<'a>(&self, version: &'a Arc<Version>) -> Facts<'a> {
        let is_stale = !self.present.as_ref().is_some_and(|present| Arc::ptr_eq(present, version));
        Facts { analysis: &version.analysis, is_stale, version }
    }
}

impl Version {
    fn is_sound(&self, function: FunctionId) -> bool {
        self.analysis.module.functions.contains_key(&function) && !self.spoiled.contains(&function)
    }
}

fn spoiled(snapshot: &Snapshot, analysis: &Analysis, errors: &[Finding]) -> FxHashSet<FunctionId> {
    let mut starts: Vec<(FileId, u32)> = errors.iter().map(|error| (error.at.file, error.at.range.start)).collect();
    starts.sort_unstable();
    let holds_error = |Location { file, range }| {
        let first = starts.partition_point(|&start| start < (file, range.start));
        starts.get(first).is_some_and(|&start| start <= (file, range.end))
    };
    let mut spoiled = FxHashSet::default();
    for &id in analysis.effects.order() {
        let function = &analysis.module[id];
        if function.has_errors
            || !function.extent.is_generated() && holds_error(snapshot.locate(function.extent))
            || analysis.effects[id].callees.iter().any(|(callee, _)| spoiled.contains(callee))
        {
            spoiled.insert(id);
        }
    }
    spoiled
}

impl Facts<'_> {
    /// Where the text under a span of this analysis is now. `None` once its item is gone.
    pub fn locate(&self, snapshot: &Snapshot, span: Span) -> Option<Location> {
        let Anchor { file, item } = span.anchor;
        if !self.is_stale || item == ItemKey::FILE {
            return Some(snapshot.locate(span));
        }
        let now = typeshade_sema::db::placed_item(snapshot.db(), span.anchor)?;
        let then = self.version.tree.items.iter().find(|placed| placed.key == item && file == self.version.file);
        let range = match then.filter(|then| !Arc::ptr_eq(&then.item, &now.item)) {
            Some(then) => {
                follow(then.range.slice(&self.version.tree.text), now.range.slice(snapshot.text(file)), span.range)
            }
            None => span.range,
        };
        Some(Location { file, range: range.shifted(now.range.start) })
    }
}

/// Where a range of `old` is in `new`, taking all between their common ends as one edit. Inside that, it looks for
/// the same text.
fn follow(old: &str, new: &str, range: TextRange) -> TextRange {
    let prefix = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let suffix = old.bytes().skip(prefix).rev().zip(new.bytes().skip(prefix).rev()).take_while(|(a, b)| a == b).count();
    let (prefix, old_end, new_end) = (prefix as u32, (old.len() - suffix) as u32, (new.len() - suffix) as u32);
    let text = range.slice(old);
    if prefix <= range.start && range.start < old_end && !text.is_empty() {
        let earlier = old[..range.start as usize].matches(text).count();
        if let Some((start, _)) = new.match_indices(text).nth(earlier) {
            return TextRange::new(0, range.len()).shifted(start as u32);
        }
    }
    let moved = |offset: u32| offset.max(old_end) - old_end + new_end;
    let start = if range.start >= old_end { moved(range.start) } else { range.start.min(prefix) };
    let end = if range.end <= prefix { range.end } else { moved(range.end) };
    TextRange::new(start, end.max(start))
}
