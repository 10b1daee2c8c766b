//! What was known of a file before it broke.
//!
//! Half-typed code has no verdicts and no generated code. So that they do not flicker, an editor keeps the last
//! analysis in which they were sound, and shows its facts marked as stale.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_compiler::{Analysis, Finding, KeptProgram, Snapshot};
use typeshade_diagnostics::{Anchor, FileId, ItemKey, Location, Span, TextRange, common_ends};
use typeshade_ir::FunctionId;
use typeshade_sema::db;
use typeshade_syntax::SourceFile;

/// The memory of one open file. [`Self::note`] must have seen the present state before a feature reads it.
#[derive(Default)]
pub struct LastGood {
    present: Option<Arc<Version>>,
    without_errors: Option<Arc<Version>>,
    /// For each function that is broken now, the versions in which it was not, latest first. They may lack it.
    before_broken: FxHashMap<FunctionId, Vec<Arc<Version>>>,
}

struct Version {
    program: KeptProgram,
    /// Made on first use, since it takes all functions and most versions are never looked at.
    analysis: OnceLock<Option<Arc<Analysis>>>,
    file: FileId,
    tree: Arc<SourceFile>,
    /// The functions that have an error, or call one that has.
    broken: FxHashSet<FunctionId>,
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
        // Checking each imported file as a whole would cost far more than this file's own edit. A syntax error there
        // is reported by that file alone, and may yet have broken what this one reaches.
        let has_syntax_error =
            |&(other, _): &(FileId, FileId)| snapshot.tree(other).diagnostics.iter().any(|it| it.is_error());
        let is_readable = !snapshot.import_closure(&[file]).iter().skip(1).any(has_syntax_error);
        let errors = if is_readable { snapshot.program_errors(file) } else { snapshot.errors(&[file]) };
        let broken = if errors.is_empty() { FxHashSet::default() } else { broken(snapshot, file, &errors) };
        self.before_broken.retain(|function, _| broken.contains(function));
        for &function in &broken {
            let earlier = previous.iter().chain(&self.without_errors).filter(|it| !it.broken.contains(&function));
            self.before_broken.entry(function).or_insert_with(|| earlier.cloned().collect());
        }
        let (program, tree) = (snapshot.keep_program(file), db::tree(snapshot.db(), file).clone());
        let present = self.present.insert(Arc::new(Version { program, analysis: OnceLock::new(), file, tree, broken }));
        if errors.is_empty() {
            self.without_errors = Some(present.clone());
        }
    }

    /// Analyses the present version. That is far cheaper now than once an edit has passed it.
    pub fn prepare(&self, snapshot: &Snapshot) {
        self.present(snapshot);
    }

    /// The last program that could be built and run.
    pub fn analysis_without_errors(&self, snapshot: &Snapshot) -> Option<&Analysis> {
        Some(self.program(snapshot)?.analysis)
    }

    /// The program as it is, if it can be built and run.
    pub fn present_without_errors(&self, snapshot: &Snapshot) -> Option<&Analysis> {
        Some(self.program(snapshot).filter(|facts| !facts.is_stale)?.analysis)
    }

    /// The program as it is, errors and all.
    pub(crate) fn present(&self, snapshot: &Snapshot) -> Option<&Analysis> {
        self.present.as_ref()?.analysis(snapshot)
    }

    /// The last program with no error at all, which is what a back end needs.
    pub(crate) fn program(&self, snapshot: &Snapshot) -> Option<Facts<'_>> {
        self.facts(snapshot, self.without_errors.as_ref()?)
    }

    /// The last program in which a function of the present one had no error.
    pub(crate) fn function(&self, snapshot: &Snapshot, function: FunctionId) -> Option<Facts<'_>> {
        let present = self.present.iter().filter(|version| !version.broken.contains(&function));
        let versions = present.chain(self.before_broken.get(&function).into_iter().flatten());
        let mut all = versions.filter_map(|version| self.facts(snapshot, version));
        all.find(|facts| facts.analysis.module.functions.contains_key(&function))
    }

    fn facts<'a>(&self, snapshot: &Snapshot, version: &'a Arc<Version>) -> Option<Facts<'a>> {
        let is_stale = !self.present.as_ref().is_some_and(|present| Arc::ptr_eq(present, version));
        Some(Facts { analysis: version.analysis(snapshot)?, is_stale, version })
    }
}

impl Version {
    fn analysis(&self, now: &Snapshot) -> Option<&Analysis> {
        self.analysis.get_or_init(|| self.program.analysis(now)).as_deref()
    }
}

fn broken(snapshot: &Snapshot, root: FileId, errors: &[Finding]) -> FxHashSet<FunctionId> {
    let mut starts: Vec<(FileId, u32)> = errors.iter().map(|error| (error.at.file, error.at.range.start)).collect();
    starts.sort_unstable();
    let holds_error = |Location { file, range }| {
        let first = starts.partition_point(|&start| start < (file, range.start));
        starts.get(first).is_some_and(|&start| start <= (file, range.end))
    };
    let mut broken = FxHashSet::default();
    for function in snapshot.notable_functions(root) {
        if function.has_errors
            || !function.extent.is_generated() && holds_error(snapshot.locate(function.extent))
            || function.callees.iter().any(|callee| broken.contains(callee))
        {
            broken.insert(function.id);
        }
    }
    broken
}

impl Facts<'_> {
    /// Where the text under a span of this analysis is now. `None` once its item is gone.
    pub fn locate(&self, snapshot: &Snapshot, span: Span) -> Option<Location> {
        let Anchor { file, item } = span.anchor;
        if !self.is_stale || item == ItemKey::FILE {
            return Some(snapshot.locate(span));
        }
        let now = db::placed_item(snapshot.db(), span.anchor)?;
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
    let (prefix, suffix) = common_ends(old.as_bytes(), new.as_bytes());
    let suffix = suffix.min(old.len().min(new.len()) - prefix);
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
