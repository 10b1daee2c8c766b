//! The outline of a file, and the search for a declaration by its name.

use typeshade_compiler::{Origin, Snapshot};
use typeshade_diagnostics::FileId;
use typeshade_sema::scope::qualified_name;
use typeshade_syntax::ast::{DeclId, DeclKind, MethodKind, StmtKind};

use crate::item::{ItemView, is_named};
use crate::{Definition, Kind, Target, render};

const MAX_WORKSPACE_SYMBOLS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentSymbol {
    pub target: Target,
    pub detail: Option<String>,
    pub children: Vec<DocumentSymbol>,
}

/// The declarations of a file, with their members and local functions, in source order.
pub fn document_symbols(snapshot: &Snapshot, file: FileId) -> Vec<DocumentSymbol> {
    ItemView::all(snapshot, file).flat_map(|view| symbols_of(view, &view.item.roots)).collect()
}

fn symbols_of(view: ItemView<'_>, decls: &[DeclId]) -> Vec<DocumentSymbol> {
    let named = decls.iter().filter(|&&id| is_named(view.item, &view.item[id]));
    let symbols = named.filter_map(|&id| {
        let definition = Definition::Def(view.def(id));
        let stage = view.item[id].decorators.iter().find(|_| view.item[id].is_entry());
        let detail = render::detail(view.snapshot, &definition);
        let detail =
            stage.map(|stage| format!("@{} {}", stage.name.text, detail.as_deref().unwrap_or_default())).or(detail);
        Some(DocumentSymbol { target: Target::of(view.snapshot, view.def(id))?, detail, children: children(view, id) })
    });
    let mut symbols: Vec<_> = symbols.collect();
    symbols.sort_by_key(|symbol| symbol.target.range.start);
    symbols
}

fn children(view: ItemView<'_>, id: DeclId) -> Vec<DocumentSymbol> {
    match &view.item[id].kind {
        DeclKind::Struct(strukt) => symbols_of(view, &strukt.members),
        DeclKind::Enum { members } | DeclKind::Namespace { members } => symbols_of(view, members),
        DeclKind::Mixin { class, .. } => children(view, *class),
        DeclKind::Function { .. } | DeclKind::Method { .. } => {
            let stmts = view.item.stmts.values().filter(|stmt| view.item[id].range.contains(stmt.range));
            let functions = stmts.filter_map(|stmt| {
                let StmtKind::Function { pattern, .. } = stmt.kind else { return None };
                let definition = Definition::Local(view.anchor.span(view.item[pattern].range));
                let target = Target { kind: Kind::Function, ..definition.targets(view.snapshot).pop()? };
                Some(DocumentSymbol {
                    target,
                    detail: render::detail(view.snapshot, &definition),
                    children: Vec::new(),
                })
            });
            let mut functions: Vec<_> = functions.filter(|it| !it.target.name.is_empty()).collect();
            functions.sort_by_key(|symbol| symbol.target.range.start);
            functions
        }
        _ => Vec::new(),
    }
}

/// The best matches for a query in all loaded files, best first. A query with a dot is matched against names such
/// as `Light.color`.
pub fn workspace_symbols(snapshot: &Snapshot, query: &str) -> Vec<Target> {
    let mut matches = Vec::new();
    for view in snapshot.file_ids().flat_map(|file| ItemView::all(snapshot, file)) {
        for (id, decl) in view.item.decls.iter().filter(|(_, decl)| is_named(view.item, decl)) {
            let name = if query.contains('.') { qualified_name(snapshot.db(), view.def(id)) } else { &decl.name.text };
            let is_constructor = matches!(decl.kind, DeclKind::Method { kind: MethodKind::Constructor, .. });
            if let Some(distance) = match_distance(query, name).filter(|_| !is_constructor) {
                let is_foreign = snapshot.origin(view.file()) != Origin::Project;
                let order = (distance, is_foreign, decl.parent.is_some(), name.len(), name, snapshot.path(view.file()));
                matches.push((order, view.def(id)));
            }
        }
    }
    matches.sort_by(|a, b| a.0.cmp(&b.0));
    matches.into_iter().take(MAX_WORKSPACE_SYMBOLS).filter_map(|(_, def)| Target::of(snapshot, def)).collect()
}

/// How loosely a name matches a query, from 0 for the very name. `None` unless it has the query's letters in order.
pub(crate) fn match_distance(query: &str, name: &str) -> Option<u8> {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    if !query.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted)) {
        return None;
    }
    let (lower_query, lower_name) = (query.to_lowercase(), name.to_lowercase());
    let tests = [
        name == query,
        lower_name == lower_query,
        lower_name.starts_with(&lower_query),
        lower_name.contains(&lower_query),
    ];
    Some(tests.iter().take_while(|&&passes| !passes).count() as u8)
}
