//! The standard messages of the protocol. A handler queues its work before its first wait, and so in the order of
//! the messages.

use serde_json::Value as Json;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::{Needs, Server};
use crate::capabilities::{self, ClientSupport};
use crate::features::{editing, insight, navigation, semantic_tokens, structure, typing};
use crate::settings::{self, Settings};
use crate::state::State;
use crate::view::Shader;
use crate::{commands, diagnostics};

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        // The transport has put all of the capabilities there.
        let offered = params.capabilities.experimental.unwrap_or_default();
        let name = params.client_info.map(|client| client.name).unwrap_or_default();
        let support = *self.support.get_or_init(|| ClientSupport::read(&name, &offered));
        let mut folders: Vec<Url> = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).collect();
        if folders.is_empty() {
            folders.extend(params.root_uri);
        }
        let settings = Settings::read(&params.initialization_options.unwrap_or_default());
        self.worker.tell(move |state| {
            (state.client, state.settings) = (support, settings);
            state.change_folders(&folders, &[]);
        });
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        Ok(InitializeResult {
            capabilities: capabilities::of_server(&support),
            server_info: Some(ServerInfo { name: "typeshade".to_owned(), version }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.fetch_settings();
        if self.support().watches_files {
            let client = self.client.clone();
            tokio::spawn(async move { client.register_capability(vec![capabilities::watchers()]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, language_id, version, text } = params.text_document;
        let text = self.documents.open(uri.clone(), &text);
        self.worker.tell(move |state| state.open(uri, &language_id, version, text));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        match self.documents.change(&uri, &params.content_changes, self.support().encoding) {
            Some(text) => self.worker.tell(move |state| state.edit(&uri, version, text)),
            None => tracing::warn!("an edit to {uri}, which is not open"),
        }
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.worker.tell(State::catch_up);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.documents.close(&params.text_document.uri);
        self.worker.tell(move |state| state.close(&params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.worker.tell(move |state| state.change_files(&params.changes));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        let [added, removed] = [added, removed].map(|all| all.into_iter().map(|it| it.uri).collect::<Vec<_>>());
        self.worker.tell(move |state| state.change_folders(&added, &removed));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        Self::change_settings(&self.worker, &params.settings[settings::SECTION]);
        self.fetch_settings();
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Json>> {
        commands::execute(self, params).await.map(Some)
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let uri = params.text_document.uri.clone();
        self.worker.tell(move |state| state.mark_seen(&uri));
        let items = self.about(params.text_document, Needs::Nothing, diagnostics::of).await?.unwrap_or_default();
        let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: None, items };
        let report = RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.about(params.text_document, Needs::LastGood, insight::code_lenses).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        // Only an unknown name can have an import as its fix.
        let has_error = params.context.diagnostics.iter().any(|it| it.severity == Some(DiagnosticSeverity::ERROR));
        let needs = if has_error { Needs::Workspace } else { Needs::Nothing };
        if !self.support().shows_lenses {
            let uri = params.text_document.uri.clone();
            self.worker.tell(move |state| state.note(&uri));
        }
        self.about(params.text_document.clone(), needs, move |shader| editing::code_actions(shader, &params)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.at(params.text_document_position_params, Needs::LastGood, insight::hover).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.about(params.text_document, Needs::LastGood, move |it| insight::inlay_hints(it, params.range)).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let needs = Needs::Imports(params.text_document_position.position);
        self.at(params.text_document_position, needs, |shader, at| Some(typing::completions(shader, at))).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.at(params.text_document_position_params, Needs::Nothing, typing::signature_help).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.go_to(params, Needs::Nothing, typeshade_ide::definitions).await
    }

    async fn goto_type_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.go_to(params, Needs::Nothing, typeshade_ide::type_definitions).await
    }

    async fn goto_implementation(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.go_to(params, Needs::Workspace, typeshade_ide::implementations).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let answer = move |shader: &Shader<'_>, at| Some(navigation::references(shader, at, params.context));
        self.at(params.text_document_position, Needs::Workspace, answer).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        self.at(params.text_document_position_params, Needs::Nothing, |it, at| Some(navigation::highlights(it, at)))
            .await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        self.at(params.text_document_position_params, Needs::Nothing, navigation::call_items).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        self.on_workspace(Needs::Workspace, move |view| navigation::incoming_calls(view, &params.item)).await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        self.worker.tell(State::catch_up);
        self.worker.ask(move |view| Ok(navigation::outgoing_calls(view, &params.item))).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.about(params.text_document, Needs::Nothing, structure::document_symbols).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.on_workspace(Needs::Workspace, move |view| Some(structure::workspace_symbols(view, &params.query))).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.about(params.text_document, Needs::Nothing, structure::folding_ranges).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        self.about(params.text_document, Needs::Nothing, move |it| structure::selection_ranges(it, &params.positions))
            .await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.about(params.text_document, Needs::Nothing, |shader| semantic_tokens::tokens(shader, None).into()).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let answer = move |shader: &Shader<'_>| semantic_tokens::tokens(shader, Some(params.range)).into();
        self.about(params.text_document, Needs::Nothing, answer).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        // The style may come from a file that is new.
        self.worker.tell(State::catch_up);
        match self.on_shader(params.text_document.uri, Needs::Nothing, editing::format).await? {
            Some(editing::Formatted::Edits(edits)) => return Ok(Some(edits)),
            Some(editing::Formatted::Unreadable { line }) => {
                self.client.show_message(MessageType::INFO, format!("Not formatted: line {line} has an error.")).await;
            }
            None => {}
        }
        Ok(None)
    }

    async fn prepare_rename(&self, at: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.on_shader(at.text_document.uri, Needs::Nothing, move |it| editing::prepare_rename(it, at.position)).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let RenameParams { text_document_position: at, new_name, .. } = params;
        self.on_shader(at.text_document.uri, Needs::WorkspaceToEdit, move |it| {
            editing::rename(it, at.position, &new_name)
        })
        .await
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        self.on_workspace(Needs::WorkspaceToEdit, move |view| editing::imports_after_move(view, &params.files)).await
    }

    async fn did_rename_files(&self, params: RenameFilesParams) {
        let ends = params
            .files
            .iter()
            .flat_map(|it| [(&it.old_uri, FileChangeType::DELETED), (&it.new_uri, FileChangeType::CREATED)]);
        let changes = ends.filter_map(|(uri, kind)| Some(FileEvent::new(Url::parse(uri).ok()?, kind))).collect();
        self.did_change_watched_files(DidChangeWatchedFilesParams { changes }).await;
    }
}
