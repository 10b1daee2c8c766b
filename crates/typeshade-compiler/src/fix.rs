//! Applies the fixes that findings carry.

use std::collections::BTreeMap;

use typeshade_diagnostics::{Edit, FileId, Fix, Location, Rule, TextRange};

use crate::{CheckOptions, Finding, LineIndex, Origin, Project, Report};

/// Fixes that touch the same text wait for the next round.
const MAX_ROUNDS: usize = 10;

/// What [`Project::fix`] did.
#[derive(Clone, Debug, Default)]
pub struct Fixed {
    /// How many fixes each changed file took. Its new text is unsaved text of the project.
    pub counts: BTreeMap<FileId, usize>,
    /// What is left.
    pub report: Report,
}

impl Project {
    /// Applies every safe fix within `roots`, again and again until none is left. Installed packages stay as they are.
    pub fn fix(&mut self, roots: &[FileId], options: &CheckOptions<'_>) -> Fixed {
        let mut fixed = Fixed { report: self.check(roots, options), ..Fixed::default() };
        for _ in 0..MAX_ROUNDS {
            let by_file = fixed.report.findings.chunk_by(|a, b| a.at.file == b.at.file);
            let mut chosen: BTreeMap<_, _> = by_file.map(|it| (it[0].at.file, compatible_safe_fixes(it))).collect();
            chosen.retain(|&file, _| roots.contains(&file) && self.origin(file) == Origin::Project);
            let mut has_changed = false;
            for (file, fixes) in chosen {
                let count = self.apply_fixes(file, &fixes);
                if count > 0 {
                    *fixed.counts.entry(file).or_default() += count;
                    has_changed = true;
                }
            }
            if !has_changed {
                break;
            }
            fixed.report = self.check(roots, options);
        }
        fixed
    }

    /// Returns how many were applied. One that would give the file an error is left out.
    fn apply_fixes(&mut self, file: FileId, fixes: &[&Fix<Location>]) -> usize {
        if fixes.is_empty() {
            return 0;
        }
        let (path, before) = (self.path(file).to_owned(), self.lines(file).clone());
        let (syntax_errors, was_clean) = (self.syntax_errors(file), self.program_errors(file).is_empty());
        let mut try_fixes = |fixes: &[&Fix<Location>]| {
            self.set_text(&path, apply_edits(&before, fixes.iter().flat_map(|fix| &fix.edits)));
            self.syntax_errors(file) <= syntax_errors && (!was_clean || self.program_errors(file).is_empty())
        };
        let mut kept = fixes.to_vec();
        if !try_fixes(&kept) {
            kept.clear();
            for &fix in fixes {
                kept.push(fix);
                if !try_fixes(&kept) {
                    kept.pop();
                }
            }
            try_fixes(&kept);
        }
        if self.text(file) == before.text() { 0 } else { kept.len() }
    }

    fn syntax_errors(&self, file: FileId) -> usize {
        self.tree(file).diagnostics.iter().filter(|diagnostic| diagnostic.rule == Rule::Syntax).count()
    }
}

/// For the findings of one file, a safe fix of each, but for those that touch the text of an earlier one.
pub fn compatible_safe_fixes<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<&'a Fix<Location>> {
    let mut taken: BTreeMap<u32, u32> = BTreeMap::new();
    let mut chosen = Vec::new();
    for finding in findings {
        let is_usable = |fix: &&Fix<Location>| fix.is_safe && fix.edits.iter().all(|it| it.at.file == finding.at.file);
        let Some(fix) = finding.fixes.iter().find(is_usable) else { continue };
        let touches = |range: TextRange| taken.range(..=range.end).next_back().is_some_and(|it| *it.1 >= range.start);
        if !fix.edits.iter().any(|edit| touches(edit.at.range)) {
            taken.extend(fix.edits.iter().map(|edit| (edit.at.range.start, edit.at.range.end)));
            chosen.push(fix);
        }
    }
    chosen
}

/// The text after edits of it that do not overlap. New lines end as the file's own do.
pub fn apply_edits<'a>(lines: &LineIndex, edits: impl IntoIterator<Item = &'a Edit<Location>>) -> String {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.at.range);
    let text = lines.text();
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.push_str(TextRange::new(copied, edit.at.range.start).slice(text));
        result.push_str(&edit.text.replace("\r\n", "\n").replace('\n', lines.line_end()));
        copied = copied.max(edit.at.range.end);
    }
    result + TextRange::new(copied, text.len() as u32).slice(text)
}
