//! Who calls a function, and what it calls. Handing a function to another counts as a call, and so does the use of an
//! accessor.

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_sema::DefId;
use typeshade_syntax::ast::{ExprKind, StmtKind};

use crate::instances::shown_class;
use crate::item::{ItemView, is_named};
use crate::occurrences::{Occurrence, occurrence_at, occurrences};
use crate::{Definition, Kind, Role, Target, members, search};

/// The calls between one function and another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Calls {
    /// The caller of incoming calls, or the callee of outgoing ones.
    pub other: Target,
    /// In the caller's file.
    pub ranges: Vec<TextRange>,
}

/// The function that is named at an offset. The start of its `name_range` is the offset for the other two requests.
pub fn call_item(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Target> {
    let definition = occurrence_at(snapshot, file, offset)?.definition;
    callable(snapshot, &definition)?.targets(snapshot).pop()
}

pub fn incoming_calls(snapshot: &Snapshot, file: FileId, offset: u32) -> Vec<Calls> {
    let Some(occurrence) = occurrence_at(snapshot, file, offset) else { return Vec::new() };
    let mut sites = Vec::new();
    match callable(snapshot, &occurrence.definition) {
        // `new` may name a class that only inherits the constructor, and `super` names none.
        Some(callee @ Definition::Def(def)) if matches!(callee.kind(snapshot), Kind::Constructor | Kind::Class) => {
            let files = std::iter::once(def.file()).chain(snapshot.importers(def.file()));
            for view in files.flat_map(|file| ItemView::all(snapshot, file)) {
                if view.item.exprs.values().any(|expr| matches!(expr.kind, ExprKind::New { .. } | ExprKind::Super)) {
                    let calls = calls_in(view).into_iter().filter(|(_, called)| *called == callee);
                    sites.extend(calls.map(|(range, _)| (view.file(), range)));
                }
            }
        }
        Some(_) => {
            let found = search::everywhere(snapshot, file, &occurrence);
            sites.extend(found.uses().filter(|&(_, role)| is_use(role)).map(|(at, _)| (at.file, at.range)));
        }
        None => {}
    }
    let caller = |file, range: TextRange| caller_at(ItemView::at(snapshot, file, range.start)?, range.start);
    grouped(snapshot, sites.into_iter().filter_map(|(file, range)| Some((range, caller(file, range)?))))
}

pub fn outgoing_calls(snapshot: &Snapshot, file: FileId, offset: u32) -> Vec<Calls> {
    let Some((view, occurrence)) = ItemView::at(snapshot, file, offset).zip(occurrence_at(snapshot, file, offset))
    else {
        return Vec::new();
    };
    let is_own = |range: &TextRange| caller_at(view, range.start).as_ref() == Some(&occurrence.definition);
    grouped(snapshot, calls_in(view).into_iter().filter(|(range, _)| is_own(range)))
}

/// A function itself, and for a class its constructor if it has one.
fn callable(snapshot: &Snapshot, definition: &Definition) -> Option<Definition> {
    match (definition, definition.kind(snapshot)) {
        (_, _) if definition.is_builtin() => None,
        (&Definition::Def(class), Kind::Class) => {
            Some(Definition::Def(constructor(snapshot, class, 0).unwrap_or(class)))
        }
        (_, Kind::Function | Kind::Method | Kind::Accessor | Kind::Constructor) => Some(definition.clone()),
        _ => None,
    }
}

fn constructor(snapshot: &Snapshot, class: DefId, skipped: usize) -> Option<DefId> {
    members::constructor(snapshot, &shown_class(snapshot.db(), class)?, skipped)
}

const fn is_use(role: Role) -> bool {
    !matches!(role, Role::Declaration | Role::Import)
}

fn calls_in(view: ItemView<'_>) -> Vec<(TextRange, Definition)> {
    let snapshot = view.snapshot;
    let is_call =
        |it: &Occurrence| it.role == Role::Call || (is_use(it.role) && it.definition.kind(snapshot) != Kind::Class);
    let named = occurrences(view).into_iter().filter(is_call);
    let mut calls: Vec<_> = named.filter_map(|it| Some((it.range, callable(snapshot, &it.definition)?))).collect();
    for expr in view.item.exprs.values() {
        if let ExprKind::Call { callee, .. } | ExprKind::New { callee, .. } = expr.kind
            && let keyword @ (ExprKind::Super | ExprKind::This) = &view.item[callee].kind
            && let range = view.place(view.item[callee].range)
            && let Some(class) = view.class_at(range.start)
        {
            let called = constructor(snapshot, class, usize::from(*keyword == ExprKind::Super));
            calls.extend(called.map(|def| (range, Definition::Def(def))));
        }
    }
    calls.sort_by_key(|(range, _)| *range);
    calls
}

/// The innermost function with a name around an offset, or else the declaration whose initializer holds it.
fn caller_at(view: ItemView<'_>, offset: u32) -> Option<Definition> {
    let locals = view.item.stmts.values().filter_map(|stmt| match stmt.kind {
        StmtKind::Function { pattern, .. } if view.place(stmt.range).touches(offset) => {
            Some((stmt.range.len(), pattern))
        }
        _ => None,
    });
    if let Some((_, pattern)) = locals.min() {
        return Some(Definition::Local(view.anchor.span(view.item[pattern].range)));
    }
    let decl = view.body_at(offset).map(|(decl, _)| decl);
    let decl = decl.or_else(|| view.decls_at(offset).into_iter().find(|&it| is_named(view.item, &view.item[it])))?;
    Some(Definition::Def(view.def(decl)))
}

fn grouped(snapshot: &Snapshot, calls: impl Iterator<Item = (TextRange, Definition)>) -> Vec<Calls> {
    let mut groups = typeshade_ir::OrderedMap::<Definition, Vec<TextRange>>::default();
    calls.for_each(|(range, other)| groups.entry(other).or_default().push(range));
    groups
        .into_iter()
        .filter_map(|(other, ranges)| Some(Calls { other: other.targets(snapshot).pop()?, ranges }))
        .collect()
}
