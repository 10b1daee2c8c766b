//! What the client can do, and what the server offers it.

use tower_lsp::lsp_types::*;
use typeshade_compiler::{CONFIG_FILE_NAME, Encoding};

use crate::commands;
use crate::features::{editing, semantic_tokens, typing};

#[derive(Clone, Copy, Debug, Default)]
pub struct ClientSupport {
    pub encoding: Encoding,
    pub pulls_diagnostics: bool,
    pub watches_files: bool,
    pub gives_settings: bool,
    pub shows_progress: bool,
    pub expands_snippets: bool,
    pub nests_symbols: bool,
    pub shows_lenses: bool,
    /// Whether it has VS Code's command that opens signature help.
    pub shows_signatures_on_command: bool,
    pub refreshes: Refreshes,
}

/// What the client asks for again when it is told to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Refreshes {
    pub diagnostics: bool,
    pub inlay_hints: bool,
    pub code_lenses: bool,
    pub semantic_tokens: bool,
}

impl ClientSupport {
    pub fn read(capabilities: &ClientCapabilities) -> Self {
        let all = serde_json::to_value(capabilities).unwrap_or_default();
        let has = |path: &str| all.pointer(path).is_some_and(|value| value == true);
        let encodings = capabilities.general.as_ref().and_then(|general| general.position_encodings.as_ref());
        let offers_utf8 = encodings.is_some_and(|offered| offered.contains(&PositionEncodingKind::UTF8));
        Self {
            encoding: if offers_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            pulls_diagnostics: all.pointer("/textDocument/diagnostic").is_some(),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            gives_settings: has("/workspace/configuration"),
            shows_progress: has("/window/workDoneProgress"),
            expands_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            shows_lenses: all.pointer("/textDocument/codeLens").is_some(),
            shows_signatures_on_command: has("/experimental/triggerParameterHints"),
            refreshes: Refreshes {
                diagnostics: has("/workspace/diagnostic/refreshSupport"),
                inlay_hints: has("/workspace/inlayHint/refreshSupport"),
                code_lenses: has("/workspace/codeLens/refreshSupport"),
                semantic_tokens: has("/workspace/semanticTokens/refreshSupport"),
            },
        }
    }
}

pub fn of_server(client: &ClientSupport) -> ServerCapabilities {
    ServerCapabilities {
        position_encoding: Some(match client.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        })),
        diagnostic_provider: client.pulls_diagnostics.then(|| {
            DiagnosticServerCapabilities::Options(DiagnosticOptions {
                identifier: Some("typeshade".to_owned()),
                inter_file_dependencies: true,
                ..Default::default()
            })
        }),
        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(typing::COMPLETION_TRIGGERS.map(str::to_owned).into()),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(typing::SIGNATURE_TRIGGERS.map(str::to_owned).into()),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        type_definition_provider: Some(true.into()),
        implementation_provider: Some(true.into()),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        call_hierarchy_provider: Some(true.into()),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        semantic_tokens_provider: Some(SemanticTokensServerCapabilities::SemanticTokensOptions(
            SemanticTokensOptions {
                legend: semantic_tokens::legend(),
                range: Some(true),
                full: Some(SemanticTokensFullOptions::Bool(true)),
                ..Default::default()
            },
        )),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: WorkDoneProgressOptions::default(),
        })),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, editing::FIX_ALL]),
            ..Default::default()
        })),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands::ALL.map(str::to_owned).into(),
            work_done_progress_options: WorkDoneProgressOptions { work_done_progress: Some(true) },
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            file_operations: Some(WorkspaceFileOperationsServerCapabilities {
                will_rename: Some(moves_of_sources()),
                did_rename: Some(moves_of_sources()),
                ..Default::default()
            }),
        }),
        ..Default::default()
    }
}

fn moves_of_sources() -> FileOperationRegistrationOptions {
    let filter = |(glob, kind): (&str, _)| FileOperationFilter {
        scheme: Some("file".to_owned()),
        pattern: FileOperationPattern { glob: glob.to_owned(), matches: Some(kind), options: None },
    };
    let patterns = [("**/*.ts", FileOperationPatternKind::File), ("**", FileOperationPatternKind::Folder)];
    FileOperationRegistrationOptions { filters: patterns.map(filter).into() }
}

/// Asks the client to report the files on which a check depends.
pub fn watchers() -> Registration {
    let watch = |glob: &str, kind| FileSystemWatcher { glob_pattern: GlobPattern::String(format!("**/{glob}")), kind };
    let mut watchers: Vec<_> = ["*.ts", "package.json", CONFIG_FILE_NAME].map(|glob| watch(glob, None)).into();
    // A folder that is moved or deleted is reported by its own name alone.
    watchers.push(watch("*", Some(WatchKind::Create | WatchKind::Delete)));
    Registration {
        id: "watchers".to_owned(),
        method: "workspace/didChangeWatchedFiles".to_owned(),
        register_options: serde_json::to_value(DidChangeWatchedFilesRegistrationOptions { watchers }).ok(),
    }
}
