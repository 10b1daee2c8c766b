//! Findings and tier verdicts. Nothing here generates code.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};
use typeshade_analysis::Analysis;
use typeshade_codegen::verdicts::verdicts;
use typeshade_diagnostics::ignores::{self, Silenced};
use typeshade_diagnostics::{Diagnostic, FileId, Location, Rule, Severity, TextRange};
use typeshade_link::{self as link, Checked, NotableFunction, Program};
use typeshade_query::Cancelled;
use typeshade_sema::db::Inputs;
use typeshade_sema::{Database, spelling};

use crate::config::Portable;
use crate::{GpuTier, Origin, Snapshot, Tier, Verdicts, batches, copies, policy, source, threads};

/// A diagnostic with positions that count from the start of their files.
pub type Finding = Diagnostic<Location>;

#[derive(Clone, Copy, Default)]
pub struct CheckOptions<'a> {
    /// Overrides `require-tier` in `typeshade.toml`.
    pub require_tier: Option<GpuTier>,
    /// Called, from any thread, with how many files are done and how many there are.
    pub on_progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
    /// Keeps no result for later questions. On a large project that takes far less memory.
    pub keeps_nothing: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// The files that were checked, in the order of their paths.
    pub files: Vec<FileId>,
    /// In the order of their paths and positions.
    pub findings: Vec<Finding>,
    /// Why `portable` is on, if it is for one of the files.
    pub portable: Option<Portable>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }
}

/// Each tier by name, with whether the function runs there, and why not.
pub fn tiers_json(verdicts: &Verdicts) -> Json {
    let verdict = |tier| match verdicts.lost(tier) {
        None => json!({ "runs": true }),
        Some(lost) => json!({ "runs": false, "reason": lost.reason }),
    };
    Tier::ALL.into_iter().map(|tier| (tier.name(), verdict(tier))).collect()
}

/// A program as it was at one moment, which can still be analysed after the project has changed.
pub struct KeptProgram {
    inputs: Inputs,
    program: Program,
}

impl KeptProgram {
    /// As [`Snapshot::analysis`] was then. It takes the results of `now` if the program has not changed since.
    pub fn analysis(&self, now: &Snapshot) -> Option<Arc<Analysis>> {
        let of = |db: &Database| contained(self.program.root, || link::analysis(db, self.program).clone()).ok();
        if now.db().still_has(&self.inputs) { of(now.db()) } else { of(&Database::frozen(&self.inputs)) }
    }
}

/// Runs `work` on a big stack, and turns its panic into a finding on `file`. Cancellation goes on unwinding.
pub(crate) fn contained<R>(file: FileId, work: impl FnOnce() -> R) -> Result<R, Box<Finding>> {
    catch_unwind(AssertUnwindSafe(|| threads::on_big_stack(work))).map_err(|panic| {
        if panic.is::<Cancelled>() {
            resume_unwind(panic);
        }
        let at = Location { file, range: TextRange::default() };
        Box::new(source::internal_error(at, source::panic_message(&*panic)))
    })
}

impl Snapshot {
    /// Checks the roots and every file that they import, each once, in parallel.
    pub fn check(&self, roots: &[FileId], options: &CheckOptions<'_>) -> Report {
        let programs = self.programs(roots);
        let done = AtomicUsize::new(0);
        let check = |snapshot: &Self, &(file, root): &(FileId, FileId)| {
            let findings = snapshot.judged_findings(file, root, options);
            if let Some(on_progress) = options.on_progress {
                on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, programs.len());
            }
            findings
        };
        let mut files: Vec<FileId> = programs.iter().map(|&(file, _)| file).collect();
        let batches = if options.keeps_nothing { batches::split(self, &files) } else { Vec::new() };
        // Too few batches would leave threads idle.
        let lists = if batches.len() < 2 * threads::pool().current_num_threads() {
            self.map(&programs, check)
        } else {
            self.map(&batches, |snapshot, batch| {
                let frozen = snapshot.frozen(batch.needed.iter().copied());
                programs[batch.own.clone()].iter().flat_map(|program| check(&frozen, program)).collect()
            })
        };
        files.sort_unstable_by_key(|&file| self.path(file));
        let portable = files.iter().find_map(|&file| self.config(file).portable());
        Report { files, portable, findings: self.in_order(lists.into_iter().flatten().collect()) }
    }

    /// The part of [`Self::check`] that comes from the program of `root` alone: all findings in `root`, and those in
    /// what it reaches of other files, such as the error of a generic function that `root` instantiates.
    pub fn findings(&self, root: FileId, options: &CheckOptions<'_>) -> Vec<Finding> {
        self.in_order(self.judged_findings(root, root, options))
    }

    /// The findings of a file that its ignore comments hide.
    pub fn silenced(&self, file: FileId) -> Vec<Silenced> {
        if !self.text(file).contains(ignores::IGNORE) {
            return Vec::new();
        }
        let findings = contained(file, || self.all_findings(file, file, &CheckOptions::default())).unwrap_or_default();
        let own = findings.iter().filter(|finding| finding.at.file == file && !finding.is_error());
        own.filter_map(|finding| ignores::silencing(self.lines(file), finding)).collect()
    }

    /// The errors that keep `roots` from being built or run. Settings and ignore comments have no say in them.
    pub fn errors(&self, roots: &[FileId]) -> Vec<Finding> {
        let lists = self.map(&self.programs(roots), |snapshot, &(file, root)| snapshot.errors_in(file, root));
        self.in_order(lists.into_iter().flatten().collect())
    }

    /// The part of [`Self::errors`] that comes from the program of `root` alone. With none, its analysis is sound,
    /// whatever is wrong with the parts of other files that it does not reach.
    pub fn program_errors(&self, root: FileId) -> Vec<Finding> {
        self.errors_in(root, root)
    }

    /// The core IR of the program of `root` and the facts about it, kept until something that it read changes.
    /// The program may have errors. `None` if the compiler itself failed, which [`Self::check`] reports.
    pub fn analysis(&self, root: FileId) -> Option<Arc<Analysis>> {
        contained(root, || link::analysis(self.db(), self.program(root, root)).clone()).ok()
    }

    /// The analysis of a program that can be built and run, or its errors.
    pub fn clean_analysis(&self, root: FileId) -> Result<Arc<Analysis>, Vec<Finding>> {
        let errors = self.errors(&[root]);
        self.analysis(root).filter(|_| errors.is_empty()).ok_or(errors)
    }

    /// For a program with no errors. The compiler may fail on it.
    pub(crate) fn host_analysis(&self, root: FileId) -> &Analysis {
        link::host_analysis(self.db(), self.program(root, root))
    }

    /// What a debugger steps through, for a program with no errors.
    pub fn as_written(&self, root: FileId) -> link::AsWritten {
        threads::on_big_stack(|| link::as_written(self.db(), self.program(root, root)))
    }

    /// Where each exported function and entry of `root` can run.
    pub fn tiers(&self, root: FileId) -> Vec<Verdicts> {
        contained(root, || verdicts(link::analysis(self.db(), self.program(root, root)))).unwrap_or_default()
    }

    /// Costs no analysis until one is asked for.
    pub fn keep_program(&self, root: FileId) -> KeptProgram {
        let files = self.import_closure(&[root]).into_iter().map(|(file, _)| file);
        KeptProgram { inputs: self.db().inputs(files), program: self.program(root, root) }
    }

    /// Callees first, the functions of the program of `root` that may have an error, and their callers.
    pub fn notable_functions(&self, root: FileId) -> &[NotableFunction] {
        contained(root, || &self.checked(root, root).functions[..]).unwrap_or_default()
    }

    /// Each file to check, with the root whose `objects` setting covers it.
    fn programs(&self, roots: &[FileId]) -> Vec<(FileId, FileId)> {
        let mut programs = self.import_closure(roots);
        programs.retain(|&(file, _)| self.origin(file) != Origin::BuiltIn && self.exists(file));
        programs
    }

    fn program(&self, file: FileId, root: FileId) -> Program {
        Program::new(file, self.config(root).objects)
    }

    fn checked(&self, file: FileId, root: FileId) -> &Checked {
        link::check(self.db(), self.program(file, root))
    }

    fn errors_in(&self, file: FileId, root: FileId) -> Vec<Finding> {
        let errors = || {
            let mut errors = self.located(self.checked(file, root).diagnostics().filter(|it| it.is_error()));
            errors.extend(self.shared_objects(file, root).into_iter().filter(Finding::is_error));
            errors
        };
        contained(file, errors).unwrap_or_else(|failure| vec![*failure])
    }

    fn judged_findings(&self, file: FileId, root: FileId, options: &CheckOptions<'_>) -> Vec<Finding> {
        let judged = || {
            let mut findings = self.all_findings(file, root, options);
            findings.retain_mut(|finding| policy::admit(self, finding));
            findings
        };
        contained(file, judged).unwrap_or_else(|failure| vec![*failure])
    }

    /// Before severities and ignore comments have their say.
    fn all_findings(&self, file: FileId, root: FileId, options: &CheckOptions<'_>) -> Vec<Finding> {
        let checked = self.checked(file, root);
        let mut findings = self.located(checked.diagnostics().filter(|it| it.rule != Rule::SharedObject));
        findings.extend(self.shared_objects(file, root));
        if self.origin(file) == Origin::Project {
            let required = options.require_tier.or(self.config(file).require_tier);
            if let Some(tier) = required.filter(|_| !findings.iter().any(Finding::is_error)) {
                let analysis = link::analysis(self.db(), self.program(file, root));
                findings.extend(self.located(policy::lost_tier(analysis, tier).iter()));
            }
            findings.extend(self.hints(file, root));
        }
        findings
    }

    fn shared_objects(&self, file: FileId, root: FileId) -> Vec<Finding> {
        let notes: Vec<_> = self.checked(file, root).diagnostics().filter(|it| it.rule == Rule::SharedObject).collect();
        copies::findings(self, file, root, &notes)
    }

    fn hints(&self, file: FileId, root: FileId) -> impl Iterator<Item = Finding> {
        let needs_diagnostic_filter = self.checked(file, root).needs_diagnostic_filter;
        let context = spelling::Context { objects: self.config(root).objects, needs_diagnostic_filter };
        let hints = spelling::hints(self.db(), file, &context);
        hints.into_iter().map(move |hint| hint.map(|range| Location { file, range }))
    }

    fn located<'a>(&self, diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Vec<Finding> {
        diagnostics.map(|diagnostic| diagnostic.clone().map(|span| self.locate(span))).collect()
    }

    /// Sorts findings, and keeps one of those that several programs share.
    pub fn in_order(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        // A library's own note gives way to the error that an importer's program makes of it.
        let refused: FxHashSet<Location> =
            findings.iter().filter(|it| it.rule == Rule::WrittenForCopies).map(|it| it.at).collect();
        findings.retain(|it| it.rule != Rule::SharedObject || !refused.contains(&it.at));
        let mut seen = FxHashSet::default();
        let is_first: Vec<bool> = findings.iter().map(|it| seen.insert((it.at, it.rule, &it.message))).collect();
        let mut is_first = is_first.into_iter();
        findings.retain(|_| is_first.next() == Some(true));
        findings.sort_by(|a, b| {
            let key = |it: &Finding| (self.path(it.at.file), it.at.range, it.severity, it.rule);
            key(a).cmp(&key(b)).then_with(|| a.message.cmp(&b.message))
        });
        findings
    }
}
