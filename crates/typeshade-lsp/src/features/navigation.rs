//! Going from a name to other places: definitions, references and calls.

use tower_lsp::lsp_types::*;
use typeshade_compiler::{self as compiler, FileId, Snapshot};
use typeshade_ide::{self as ide, Calls, Navigation, Role, Target};

use super::structure::symbol_kind;
use crate::view::{Shader, View};

pub type Search = fn(&Snapshot, FileId, u32) -> Option<Navigation>;

pub fn go_to(shader: &Shader<'_>, position: Position, search: Search) -> Option<GotoDefinitionResponse> {
    let found = search(&shader.snapshot, shader.file, shader.offset(position))?;
    Some(shader.locations(found.targets.iter().map(name_of)).into())
}

pub fn name_of(target: &Target) -> compiler::Location {
    compiler::Location { file: target.file, range: target.name_range }
}

pub fn references(shader: &Shader<'_>, position: Position, context: ReferenceContext) -> Vec<Location> {
    let found = ide::references(&shader.snapshot, shader.file, shader.offset(position)).into_iter();
    shader.locations(found.filter(|it| context.include_declaration || it.role != Role::Declaration).map(|it| it.at))
}

pub fn highlights(shader: &Shader<'_>, position: Position) -> Vec<DocumentHighlight> {
    let convert = |reference: ide::Reference| DocumentHighlight {
        range: shader.range(reference.at.range),
        kind: Some(match reference.role {
            Role::Declaration | Role::Write => DocumentHighlightKind::WRITE,
            Role::Read | Role::Call => DocumentHighlightKind::READ,
            Role::Import => DocumentHighlightKind::TEXT,
        }),
    };
    ide::highlights(&shader.snapshot, shader.file, shader.offset(position)).into_iter().map(convert).collect()
}

pub fn call_items(shader: &Shader<'_>, position: Position) -> Option<Vec<CallHierarchyItem>> {
    let target = ide::call_item(&shader.snapshot, shader.file, shader.offset(position))?;
    Some(vec![call_item(shader, &target)?])
}

pub fn incoming_calls(view: &View<'_>, item: &CallHierarchyItem) -> Option<Vec<CallHierarchyIncomingCall>> {
    let file = view.file(&item.uri)?;
    let calls = ide::incoming_calls(&view.snapshot, file, view.offset_in(file, item.selection_range.start));
    let convert = |calls: &Calls| {
        let from_ranges = ranges(view, calls.other.file, calls);
        Some(CallHierarchyIncomingCall { from: call_item(view, &calls.other)?, from_ranges })
    };
    Some(calls.iter().filter_map(convert).collect())
}

pub fn outgoing_calls(view: &View<'_>, item: &CallHierarchyItem) -> Option<Vec<CallHierarchyOutgoingCall>> {
    let file = view.file(&item.uri)?;
    let calls = ide::outgoing_calls(&view.snapshot, file, view.offset_in(file, item.selection_range.start));
    let convert = |calls: &Calls| {
        Some(CallHierarchyOutgoingCall { to: call_item(view, &calls.other)?, from_ranges: ranges(view, file, calls) })
    };
    Some(calls.iter().filter_map(convert).collect())
}

fn ranges(view: &View<'_>, caller: FileId, calls: &Calls) -> Vec<Range> {
    calls.ranges.iter().map(|&range| view.range_in(caller, range)).collect()
}

fn call_item(view: &View<'_>, target: &Target) -> Option<CallHierarchyItem> {
    Some(CallHierarchyItem {
        name: target.name.to_string(),
        kind: symbol_kind(target.kind, true),
        tags: None,
        detail: target.container.as_ref().map(ToString::to_string),
        uri: view.uri_of(target.file)?,
        range: view.range_in(target.file, target.range),
        selection_range: view.range_in(target.file, target.name_range),
        data: None,
    })
}
