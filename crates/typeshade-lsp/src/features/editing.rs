//! Requests that change the text: code actions, formatting, renaming and file moves.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use typeshade_ide as ide;

use crate::diagnostics;
use crate::state::file_path;
use crate::view::{Shader, View};
use crate::worker::failure;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.typeshade");

pub fn code_actions(shader: &Shader<'_>, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let is_named = |kind: &CodeActionKind| {
        let covers = |asked: &CodeActionKind| format!("{}.", kind.as_str()).starts_with(&format!("{}.", asked.as_str()));
        params.context.only.as_ref().map(|only| only.iter().any(covers))
    };
    let mut actions = Vec::new();
    if is_named(&CodeActionKind::QUICKFIX).unwrap_or(true) {
        let fixes = ide::quick_fixes(&shader.snapshot, shader.file, shader.text_range(params.range));
        actions.extend(fixes.into_iter().map(|it| CodeAction {
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostics::convert(shader, &it.finding)]),
            edit: Some(shader.workspace_edit(&it.fix.edits)),
            is_preferred: Some(it.is_preferred),
            title: it.fix.title,
            ..CodeAction::default()
        }));
    }
    if is_named(&FIX_ALL).unwrap_or(false) {
        let edits = ide::safe_fixes(&shader.snapshot, shader.file);
        actions.extend((!edits.is_empty()).then(|| CodeAction {
            title: "Apply every fix that changes no result".to_owned(),
            kind: Some(FIX_ALL),
            edit: Some(shader.workspace_edit(&edits)),
            ..CodeAction::default()
        }));
    }
    actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
}

pub fn prepare_rename(shader: &Shader<'_>, position: Position) -> Result<Option<PrepareRenameResponse>> {
    let range = ide::prepare_rename(&shader.snapshot, shader.file, shader.offset(position)).map_err(|it| failure(it.0))?;
    Ok(Some(PrepareRenameResponse::Range(shader.range(range))))
}

pub fn rename(shader: &Shader<'_>, position: Position, new_name: &str) -> Result<Option<WorkspaceEdit>> {
    let edits = ide::rename(&shader.snapshot, shader.file, shader.offset(position), new_name);
    Ok(Some(shader.workspace_edit(&edits.map_err(|it| failure(it.0))?)))
}

pub fn imports_after_move(view: &View<'_>, files: &[FileRename]) -> Option<WorkspaceEdit> {
    let path = |uri: &str| Some(view.state.project.canonical_path(&file_path(&Url::parse(uri).ok()?)?));
    let moves: Vec<_> = files.iter().filter_map(|file| Some((path(&file.old_uri)?, path(&file.new_uri)?))).collect();
    let edits = ide::imports_after_move(&view.snapshot, &moves);
    (!edits.is_empty()).then(|| view.workspace_edit(&edits))
}
