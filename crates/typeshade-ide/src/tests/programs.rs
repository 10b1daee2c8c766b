//! What must hold for every valid program among the test fixtures.

use std::path::{Path, PathBuf};

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_syntax::ast::{ExprKind, TypeKind};

use super::fixture::with;
use crate::item::ItemView;
use crate::occurrences::{Occurrence, occurrences};
use crate::{Definition, Role, completions, prepare_rename, rename};

/// Each costs a check of the program, so only so many names of a program are tried.
const SAMPLES: usize = 4;

fn shaders(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { shaders(&path) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|it| it == "ts")).collect()
}

/// Asserts that `faults` finds none in any program that is valid by itself.
fn for_each_program(faults: fn(&Snapshot, FileId) -> Vec<(TextRange, String)>) {
    let (mut all, mut programs) = (Vec::new(), 0);
    for path in shaders(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test-fixtures")) {
        with("\n\"use typeshade\";", |fixture| {
            fixture.project.set_text("/main.shade.ts", std::fs::read_to_string(&path).unwrap());
            if fixture.errors().is_empty() {
                programs += 1;
                let (text, lines) = (fixture.project.text(fixture.file), fixture.project.lines(fixture.file));
                all.extend(faults(&fixture.project, fixture.file).into_iter().map(|(range, fault)| {
                    format!("{}:{}: `{}` {fault}", path.display(), lines.line_of(range.start) + 1, range.slice(text))
                }));
            }
        });
    }
    assert!(programs > 0);
    assert!(all.is_empty(), "{}", all.join("\n"));
}

fn sample(snapshot: &Snapshot, file: FileId, is_wanted: impl Fn(&Occurrence) -> bool) -> Vec<TextRange> {
    let all = ItemView::all(snapshot, file).flat_map(occurrences);
    let wanted: Vec<TextRange> = all.filter(is_wanted).map(|occurrence| occurrence.range).collect();
    wanted.iter().copied().step_by(wanted.len().div_ceil(SAMPLES).max(1)).collect()
}

/// Withdrawn spellings of types are understood, and not offered.
fn is_current_use(name: &Occurrence) -> bool {
    let is_withdrawn = matches!(&name.definition, Definition::BuiltinType(ty) if ty == "Ref");
    !is_withdrawn && !matches!(name.role, Role::Declaration | Role::Import)
}

#[test]
fn every_name_has_a_meaning() {
    for_each_program(|snapshot, file| {
        let mut faults = Vec::new();
        for view in ItemView::all(snapshot, file) {
            let values = view.item.exprs.values().filter_map(|expr| match &expr.kind {
                ExprKind::Name(name) if !matches!(name.as_str(), "undefined" | "_") => Some(expr.range),
                ExprKind::Member { name, .. } => Some(name.range),
                _ => None,
            });
            let is_keyword = |name: &str| matches!(name, "void" | "null" | "undefined" | "number" | "string");
            let types = view
                .item
                .types
                .values()
                .filter(|ty| matches!(&ty.kind, TypeKind::Name { name, .. } if !is_keyword(name)));
            let known = occurrences(view);
            let names = values.chain(types.map(|ty| ty.range)).map(|range| view.place(range));
            let unknown = names.filter(|range| {
                known.iter().all(|it| it.range.start != range.start)
                    && crate::occurrences::occurrence_at(snapshot, file, range.start).is_none()
            });
            faults.extend(unknown.map(|range| (range, "has no meaning".to_owned())));
        }
        faults
    });
}

/// A rename checks its own result, so it is refused if it misses a use.
#[test]
fn every_declaration_can_be_renamed() {
    for_each_program(|snapshot, file| {
        let names = sample(snapshot, file, |it| it.role == Role::Declaration).into_iter();
        let names = names.filter(|name| prepare_rename(snapshot, file, name.start).is_ok());
        let fresh = |name: TextRange| format!("{}Anew", name.slice(snapshot.text(file)));
        names.filter_map(|name| Some((name, rename(snapshot, file, name.start, &fresh(name)).err()?.0))).collect()
    });
}

#[test]
fn completion_offers_what_was_written() {
    for_each_program(|snapshot, file| {
        let names = sample(snapshot, file, is_current_use).into_iter();
        let is_offered = |name: &TextRange| {
            completions(snapshot, file, name.end).items.iter().any(|item| item.label == name.slice(snapshot.text(file)))
        };
        names.filter(|name| !is_offered(name)).map(|name| (name, "is not offered".to_owned())).collect()
    });
}

/// The line of a name, as it was before the author had typed past the name's first letter.
#[test]
fn completion_offers_what_is_about_to_be_written() {
    for_each_program(|snapshot, file| {
        let (text, lines) = (snapshot.text(file), snapshot.lines(file));
        let is_offered = |name: &TextRange| {
            let cursor = text.ceil_char_boundary(name.start as usize + 1);
            let line = lines.line_range(lines.line_of(name.start));
            let code = || typeshade_syntax::tokens(line.slice(text)).filter(|token| !token.is_comment());
            let count = |sign| code().filter(|token| token.range.slice(line.slice(text)) == sign).count();
            let is_statement = count("{") + count("}") == 0 && count("(") == count(")") && count(";") == 1;
            let typing = snapshot.with_texts(&[(file, [&text[..cursor], &text[line.end as usize..]].concat())]);
            let offered = completions(&typing, file, cursor as u32).items;
            let is_swizzle = name.slice(text).chars().all(|letter| "xyzwrgba".contains(letter));
            !is_statement || is_swizzle || offered.iter().any(|item| item.label == name.slice(text))
        };
        let names = sample(snapshot, file, is_current_use).into_iter();
        names.filter(|name| !is_offered(name)).map(|name| (name, "is not offered".to_owned())).collect()
    });
}
