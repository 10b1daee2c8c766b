//! Where something is used: in the project, or in one file to highlight it.

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, Location, TextRange};
use typeshade_syntax::ast::{Stmt, StmtKind};

use crate::item::ItemView;
use crate::occurrences::occurrence_at;
use crate::{Kind, Role, incoming_calls, search};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub at: Location,
    pub role: Role,
}

/// The uses, in all loaded files, of what is named at an offset. Its declarations are among them.
pub fn references(snapshot: &Snapshot, file: FileId, offset: u32) -> Vec<Reference> {
    let Some(occurrence) = occurrence_at(snapshot, file, offset) else { return Vec::new() };
    if occurrence.definition.kind(snapshot) == Kind::Constructor {
        let calls = incoming_calls(snapshot, file, offset).into_iter().flat_map(|calls| {
            let file = calls.other.file;
            calls.ranges.into_iter().map(move |range| Reference { at: Location { file, range }, role: Role::Call })
        });
        let declaration = Reference { at: Location { file, range: occurrence.range }, role: occurrence.role };
        return std::iter::once(declaration).chain(calls).collect();
    }
    search::everywhere(snapshot, file, &occurrence).uses().map(|(at, role)| Reference { at, role }).collect()
}

/// The uses in one file. On a `return`, the other ways out of its function; on a loop, a `break` or a `continue`,
/// the loop and its jumps.
pub fn highlights(snapshot: &Snapshot, file: FileId, offset: u32) -> Vec<Reference> {
    let Some(occurrence) = occurrence_at(snapshot, file, offset) else {
        let keywords = ItemView::at(snapshot, file, offset).and_then(|view| related_keywords(view, offset));
        let reference = |range| Reference { at: Location { file, range }, role: Role::Read };
        return keywords.into_iter().flatten().map(reference).collect();
    };
    let found =
        search::in_files(snapshot, &[file], occurrence.range.slice(snapshot.text(file)), &occurrence.definition);
    found.uses().map(|(at, role)| Reference { at, role }).collect()
}

fn related_keywords(view: ItemView<'_>, offset: u32) -> Option<Vec<TextRange>> {
    let keyword = |stmt: &Stmt| {
        let length = view.text(stmt.range).bytes().take_while(u8::is_ascii_lowercase).count() as u32;
        view.place(TextRange::new(stmt.range.start, stmt.range.start + length))
    };
    let stmts = || view.item.stmts.values();
    let (_, wanted) = stmts().find_map(|stmt| keyword(stmt).touches(offset).then_some(()).zip(left_by(view, stmt)))?;
    let mut keywords: Vec<_> = stmts().filter(|stmt| left_by(view, stmt) == Some(wanted)).map(keyword).collect();
    keywords.sort();
    Some(keywords)
}

/// The range of the function, loop or `switch` that a jump leaves or continues. A loop or a `switch` gives its own.
fn left_by(view: ItemView<'_>, stmt: &Stmt) -> Option<TextRange> {
    let is_loop = |it: &Stmt| matches!(it.kind, StmtKind::While { .. } | StmtKind::For { .. } | StmtKind::ForOf { .. });
    let is_breakable = |it: &Stmt| is_loop(it) || matches!(it.kind, StmtKind::Switch { .. });
    let stmts = view.item.stmts.values();
    let candidates: Vec<TextRange> = match stmt.kind {
        StmtKind::Return(_) => view.item.functions.values().map(|function| function.range).collect(),
        StmtKind::Break => stmts.filter(|it| is_breakable(it)).map(|it| it.range).collect(),
        StmtKind::Continue => stmts.filter(|it| is_loop(it)).map(|it| it.range).collect(),
        _ => return is_breakable(stmt).then_some(stmt.range),
    };
    candidates.into_iter().filter(|range| range.contains(stmt.range)).min_by_key(|range| range.len())
}
