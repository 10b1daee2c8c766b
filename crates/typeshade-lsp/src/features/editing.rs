//! Requests that change the text: code actions, formatting, renaming and file moves.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use typeshade_compiler::TextRange;
use typeshade_ide as ide;

use crate::diagnostics;
use crate::features::insight;
use crate::state::file_path;
use crate::view::{Shader, View};
use crate::worker::failure;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.typeshade");

pub fn code_actions(shader: &Shader<'_>, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let is_named = |kind: &CodeActionKind| {
        let covers =
            |asked: &CodeActionKind| format!("{}.", kind.as_str()).starts_with(&format!("{}.", asked.as_str()));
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
    let wants_lenses = !shader.state.client.shows_lenses && params.context.only.is_none();
    let lenses = if wants_lenses { insight::lens_commands(shader, params.range) } else { Vec::new() };
    actions
        .into_iter()
        .map(CodeActionOrCommand::from)
        .chain(lenses.into_iter().map(CodeActionOrCommand::from))
        .collect()
}

pub fn prepare_rename(shader: &Shader<'_>, position: Position) -> Result<Option<PrepareRenameResponse>> {
    let range =
        ide::prepare_rename(&shader.snapshot, shader.file, shader.offset(position)).map_err(|it| failure(it.0))?;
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

pub enum Formatted {
    Edits(Vec<TextEdit>),
    /// The first line with a syntax error, from 1.
    Unreadable {
        line: u32,
    },
}

/// The style is the project's, not the editor's, so that `typeshade fmt --check` agrees.
pub fn format(shader: &Shader<'_>) -> Result<Option<Formatted>> {
    let (tree, files) = (shader.snapshot.tree(shader.file), shader.state.project.file_system());
    let formatted = match typeshade_format::format_file(&shader.snapshot, &**files, shader.file) {
        Ok(formatted) => formatted,
        // No failure: saving half-typed code should raise no alarm.
        Err(_) if let Some(first) = tree.diagnostics.iter().map(|it| it.at.start).min() => {
            return Ok(Some(Formatted::Unreadable { line: shader.position(first).line + 1 }));
        }
        Err(refusal) => {
            let line = shader.position(refusal.at).line + 1;
            return Err(failure(format!("cannot format line {line}: {}", refusal.reason)));
        }
    };
    // The lines that stay at either end are left out, so that the cursor and the marks on them do not move.
    let prefix = common_length(tree.text.split_inclusive('\n'), formatted.split_inclusive('\n'));
    let (old, new) = (&tree.text[prefix..], &formatted[prefix..]);
    let suffix = common_length(old.split_inclusive('\n').rev(), new.split_inclusive('\n').rev());
    let range = TextRange::new(prefix as u32, (tree.text.len() - suffix) as u32);
    let edit = (old != new).then(|| TextEdit::new(shader.range(range), new[..new.len() - suffix].to_owned()));
    Ok(Some(Formatted::Edits(Vec::from_iter(edit))))
}

fn common_length<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}
