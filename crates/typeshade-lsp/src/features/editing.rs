//! Requests that change the text: code actions, formatting, renaming and file moves.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use typeshade_compiler::TextRange;
use typeshade_diagnostics::Edit;
use typeshade_ide as ide;

use crate::commands::fix;
use crate::diagnostics;
use crate::features::insight;
use crate::uri::file_path;
use crate::view::{Shader, View};
use crate::worker::failure;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.typeshade");

pub fn code_actions(shader: &Shader<'_>, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let (client, only) = (shader.state.client, params.context.only.as_deref().unwrap_or_default());
    let is_named = |kind: CodeActionKind| only.iter().any(|asked| covers(asked, &kind));
    let mut fixes = Vec::new();
    if only.is_empty() || is_named(CodeActionKind::QUICKFIX) {
        fixes.extend(quick_fixes(shader, params.range));
    }
    if is_named(FIX_ALL) {
        fixes.extend(fix_all(shader));
    }
    let mut actions: Vec<CodeActionOrCommand> = Vec::new();
    if client.takes_action_literals {
        actions.extend(fixes.into_iter().map(Into::into));
    } else if client.applies_edits {
        actions.extend(fixes.into_iter().map(|action| fix::command(shader.uri, action).into()));
    }
    if !client.shows_lenses && (only.is_empty() || is_named(CodeActionKind::EMPTY)) {
        actions.extend(insight::lens_commands(shader, params.range).into_iter().map(Into::into));
    }
    actions
}

/// Kinds form a tree, whose root is the empty kind.
fn covers(asked: &CodeActionKind, kind: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(asked.as_str());
    asked.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub fn quick_fixes(shader: &Shader<'_>, range: Range) -> Vec<CodeAction> {
    let convert = |found: ide::QuickFix| CodeAction {
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostics::convert(shader, &found.finding)]),
        edit: Some(shader.workspace_edit(&found.fix.edits)),
        is_preferred: Some(found.is_preferred),
        title: found.fix.title,
        ..CodeAction::default()
    };
    let fixes = ide::quick_fixes(&shader.snapshot, shader.file, shader.text_range(range));
    fixes.into_iter().filter(|found| may_make(shader, &found.fix.edits)).map(convert).collect()
}

pub fn fix_all(shader: &Shader<'_>) -> Option<CodeAction> {
    let edits = ide::safe_fixes(&shader.snapshot, shader.file);
    (!edits.is_empty() && may_make(shader, &edits)).then(|| CodeAction {
        title: "Apply every fix that changes no result".to_owned(),
        kind: Some(FIX_ALL),
        edit: Some(shader.workspace_edit(&edits)),
        ..CodeAction::default()
    })
}

/// A foreign document may change only itself.
fn may_make(shader: &Shader<'_>, edits: &[Edit<typeshade_compiler::Location>]) -> bool {
    !shader.document.is_foreign || edits.iter().all(|edit| edit.at.file == shader.file)
}

pub fn prepare_rename(shader: &Shader<'_>, position: Position) -> Result<Option<PrepareRenameResponse>> {
    let range =
        ide::prepare_rename(&shader.snapshot, shader.file, shader.offset(position)).map_err(|it| failure(it.0))?;
    Ok(Some(PrepareRenameResponse::Range(shader.range(range))))
}

pub fn rename(shader: &Shader<'_>, position: Position, new_name: &str) -> Result<Option<WorkspaceEdit>> {
    let edits = ide::rename(&shader.snapshot, shader.file, shader.offset(position), new_name);
    let mut edits = edits.map_err(|it| failure(it.0))?;
    if !may_make(shader, &edits) {
        return Err(failure("other files use this name, and this document is no file; rename it in the file itself"));
    }
    // An old version in a diff view is read-only, and a client refuses the whole edit for one such document.
    edits.retain(|edit| edit.at.file == shader.file || !shader.is_foreign(edit.at.file));
    Ok(Some(shader.workspace_edit(&edits)))
}

pub fn imports_after_move(view: &View<'_>, files: &[FileRename]) -> Option<WorkspaceEdit> {
    let path = |uri: &str| Some(view.state.project.canonical_path(&file_path(&Url::parse(uri).ok()?)?));
    let moves: Vec<_> = files.iter().filter_map(|file| Some((path(&file.old_uri)?, path(&file.new_uri)?))).collect();
    let mut edits = ide::imports_after_move(&view.state.project, &moves);
    edits.retain(|edit| !view.is_foreign(edit.at.file));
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
    let formatted = match shader.snapshot.formatted(&**files, shader.file) {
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
