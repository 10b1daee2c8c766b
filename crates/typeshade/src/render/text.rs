//! The default format: the source, with labels.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use rustc_hash::FxHashMap;
use typeshade_compiler::{FileId, Finding, LineIndex, Location, Report, Rule, Severity, Snapshot, TextRange};
use typeshade_diagnostics::count;

use crate::console::one_line;
use crate::workspace::Workspace;

type Names = FxHashMap<FileId, String>;

pub fn findings(workspace: &Workspace, findings: &[Finding], is_coloured: bool) -> String {
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    let mut names = Names::default();
    for file in findings.iter().flat_map(files_of) {
        names.entry(file).or_insert_with(|| one_line(&workspace.name(file)));
    }
    let render = |snapshot: &Snapshot, finding: &Finding| renderer.render(&[group(snapshot, &names, finding)]) + "\n\n";
    workspace.project.map(findings, render).concat()
}

pub fn summary(report: &Report) -> String {
    let nouns = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Info, "note"),
        (Severity::Hint, "hint"),
    ];
    let counted = nouns.into_iter().map(|(severity, noun)| (report.count(severity), noun));
    let counts: Vec<String> = counted.filter(|(n, _)| *n > 0).map(|(n, noun)| count(n, noun)).collect();
    let counts = if counts.is_empty() { "no problems".to_owned() } else { counts.join(", ") };
    let mut text = format!("Checked {}: {counts}.\n", count(report.files.len(), "file"));
    text.extend(report.portable.map(|why| format!("{why}\n")));
    let fixable = report.findings.iter().filter(|finding| finding.fixes.iter().any(|fix| fix.is_safe)).count();
    if fixable > 0 {
        text += &format!("`--fix` can fix {}.\n", count(fixable, "finding"));
    }
    if let Some(first) = report.findings.iter().min_by_key(|finding| finding.severity) {
        text += &format!("To read about a rule: `typeshade explain {}`\n", first.rule.name());
    }
    text
}

/// The code and the name, or the name alone when it is the code.
pub fn label(rule: Rule) -> String {
    if rule.code() == rule.name() { rule.name().to_owned() } else { format!("{} {}", rule.code(), rule.name()) }
}

fn files_of(finding: &Finding) -> impl Iterator<Item = FileId> {
    std::iter::once(finding.at.file).chain(finding.related.iter().map(|label| label.at.file))
}

fn group<'a>(snapshot: &'a Snapshot, names: &'a Names, finding: &'a Finding) -> Group<'a> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let mut group = Group::with_title(level.primary_title(&finding.message).id(label(finding.rule)));
    let mut files: Vec<FileId> = Vec::new();
    for file in files_of(finding) {
        if !files.contains(&file) {
            files.push(file);
            group = group.element(excerpt(snapshot, finding, file).path(&names[&file]));
        }
    }
    let help = finding.help.as_ref().or(finding.fixes.first().map(|fix| &fix.title));
    group.elements(help.map(|help| Level::HELP.message(help.replace(|it: char| it.is_control() && it != '\n', " "))))
}

/// The lines of `file` that the finding points at.
fn excerpt<'a>(
    snapshot: &'a Snapshot,
    finding: &'a Finding,
    file: FileId,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let lines = snapshot.lines(file);
    let in_file = |at: Location| (at.file == file).then(|| first_line(lines, at.range));
    let own_label = finding.related.iter().find(|label| label.at == finding.at).map(|label| label.message.as_str());
    let primary = in_file(finding.at).map(|range| (AnnotationKind::Primary, range, own_label));
    let others = finding.related.iter().filter(|label| label.at != finding.at || Some(&*label.message) != own_label);
    let others = others.filter_map(|it| Some((AnnotationKind::Context, in_file(it.at)?, Some(it.message.as_str()))));
    let marks: Vec<_> = primary.into_iter().chain(others).collect();

    let marked = marks.iter().map(|mark| mark.1).reduce(TextRange::cover).unwrap_or_default();
    let first = lines.line_of(marked.start);
    let shown = lines.line_range(first).cover(lines.line_range(lines.line_of(marked.end))).cover(marked);
    let annotations = marks.into_iter().map(|(kind, range, label)| {
        kind.span((range.start - shown.start) as usize..(range.end - shown.start) as usize).label(label)
    });
    // The renderer ends lines at LF and CRLF only.
    let source = shown.slice(lines.text());
    Snippet::source(if lines.line_end() == "\r" { source.replace('\r', "\n") } else { source.to_owned() })
        .line_start(first as usize + 1)
        .annotations(annotations)
}

/// A mark under many lines would hide the labels inside them.
fn first_line(lines: &LineIndex, range: TextRange) -> TextRange {
    let line = lines.line_range(lines.line_of(range.start));
    let clamp = |offset: u32| lines.text().floor_char_boundary(offset.min(line.end) as usize) as u32;
    TextRange::new(clamp(range.start), clamp(range.end.max(range.start)))
}
