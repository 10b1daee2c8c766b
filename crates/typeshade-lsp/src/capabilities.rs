//! What the client can do, and what the server offers it.

use serde_json::Value as Json;
use tower_lsp::lsp_types::*;
use typeshade_compiler::{CONFIG_FILE_NAME, Encoding};

use crate::commands;
use crate::features::{editing, semantic_tokens, typing};
use crate::markup::Format;

#[derive(Clone, Copy, Debug, Default)]
pub struct ClientSupport {
    pub encoding: Encoding,
    pub pulls_diagnostics: bool,
    /// Whether it takes pushed diagnostics, if only for the files that it does not pull for.
    pub takes_pushes: bool,
    pub watches_files: bool,
    pub gives_settings: bool,
    pub shows_progress: bool,
    pub expands_snippets: bool,
    /// Whether a completion may have one range for inserting and one for replacing.
    pub takes_two_ranges: bool,
    pub shows_label_details: bool,
    pub takes_label_offsets: bool,
    /// Whether a code action may hold its edit. If not, it must be a command.
    pub takes_action_literals: bool,
    pub applies_edits: bool,
    pub prepares_renames: bool,
    pub shows_documents: bool,
    pub formats: Formats,
    pub newer_kinds: NewerKinds,
    pub nests_symbols: bool,
    pub shows_lenses: bool,
    pub has_debugger: bool,
    /// Whether it has VS Code's command that opens signature help.
    pub shows_signatures_on_command: bool,
    pub refreshes: Refreshes,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Formats {
    pub hover: Format,
    pub completion: Format,
    pub signature: Format,
}

/// Where the client copes with kinds that the first version of the protocol lacked.
#[derive(Clone, Copy, Debug, Default)]
pub struct NewerKinds {
    pub completions: bool,
    pub document_symbols: bool,
    pub workspace_symbols: bool,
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
    /// `all` is the client's capabilities as it sent them. What the server does not know in them is ignored.
    pub fn read(client_name: &str, all: &Json) -> Self {
        let has = |path: &str| all.pointer(path).is_some_and(|value| value == true);
        let has_object = |path: &str| all.pointer(path).is_some_and(Json::is_object);
        let list = |path: &str| all.pointer(path).and_then(Json::as_array);
        // The client lists formats by preference.
        let format = |path: &str| {
            let preferred = list(path)?.iter().find(|it| *it == "markdown" || *it == "plaintext");
            Some(if preferred.is_some_and(|it| it == "markdown") { Format::Markdown } else { Format::PlainText })
        };
        let offers_utf8 = list("/general/positionEncodings").is_some_and(|offered| offered.contains(&"utf-8".into()));
        let pulls_diagnostics = has_object("/textDocument/diagnostic");
        let (item, signature) =
            ("/textDocument/completion/completionItem", "/textDocument/signatureHelp/signatureInformation");
        Self {
            encoding: if offers_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            pulls_diagnostics,
            takes_pushes: !pulls_diagnostics || has_object("/textDocument/publishDiagnostics"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            gives_settings: has("/workspace/configuration"),
            shows_progress: has("/window/workDoneProgress"),
            expands_snippets: has(&format!("{item}/snippetSupport")),
            takes_two_ranges: has(&format!("{item}/insertReplaceSupport")),
            shows_label_details: has(&format!("{item}/labelDetailsSupport")),
            takes_label_offsets: has(&format!("{signature}/parameterInformation/labelOffsetSupport")),
            takes_action_literals: has_object("/textDocument/codeAction/codeActionLiteralSupport"),
            applies_edits: has("/workspace/applyEdit"),
            prepares_renames: has("/textDocument/rename/prepareSupport"),
            // Helix opens documents on request, but does not declare it.
            shows_documents: has("/window/showDocument/support") || client_name == "helix",
            formats: Formats {
                // Before a client could choose, every hover was Markdown and all documentation was plain.
                hover: format("/textDocument/hover/contentFormat").unwrap_or(Format::Markdown),
                completion: format(&format!("{item}/documentationFormat")).unwrap_or(Format::PlainText),
                signature: format(&format!("{signature}/documentationFormat")).unwrap_or(Format::PlainText),
            },
            newer_kinds: NewerKinds {
                completions: list("/textDocument/completion/completionItemKind/valueSet").is_some(),
                document_symbols: list("/textDocument/documentSymbol/symbolKind/valueSet").is_some(),
                workspace_symbols: list("/workspace/symbol/symbolKind/valueSet").is_some(),
            },
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            shows_lenses: has_object("/textDocument/codeLens"),
            has_debugger: has("/experimental/debugCommand"),
            shows_signatures_on_command: has("/experimental/triggerParameterHints"),
            refreshes: Refreshes {
                // Clients that are built on `lsp-types` drop the `s`.
                diagnostics: has("/workspace/diagnostics/refreshSupport")
                    || has("/workspace/diagnostic/refreshSupport"),
                inlay_hints: has("/workspace/inlayHint/refreshSupport"),
                code_lenses: has("/workspace/codeLens/refreshSupport"),
                semantic_tokens: has("/workspace/semanticTokens/refreshSupport"),
            },
        }
    }
}

pub fn of_server(client: &ClientSupport) -> ServerCapabilities {
    let rename = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    let kinds = vec![CodeActionKind::QUICKFIX, editing::FIX_ALL];
    let actions = CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() };
    ServerCapabilities {
        position_encoding: Some(match client.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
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
        rename_provider: Some(if client.prepares_renames { OneOf::Right(rename) } else { OneOf::Left(true) }),
        document_formatting_provider: Some(OneOf::Left(typeshade_compiler::HAS_FORMATTER)),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        code_action_provider: Some(if client.takes_action_literals { actions.into() } else { true.into() }),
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
    let mut watchers: Vec<_> =
        ["*.ts", "package.json", "[tj]sconfig*.json", CONFIG_FILE_NAME].map(|glob| watch(glob, None)).into();
    // A folder that is moved or deleted is reported by its own name alone.
    watchers.push(watch("*", Some(WatchKind::Create | WatchKind::Delete)));
    Registration {
        id: "watchers".to_owned(),
        method: "workspace/didChangeWatchedFiles".to_owned(),
        register_options: serde_json::to_value(DidChangeWatchedFilesRegistrationOptions { watchers }).ok(),
    }
}
