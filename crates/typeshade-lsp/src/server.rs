//! Routes each message. A handler queues its work before its first wait, and so in the order of the messages.

use std::io;
use std::sync::{Arc, OnceLock};

use serde_json::Value as Json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, ClientSocket, LanguageServer, LspService};

use crate::capabilities::{self, ClientSupport};
use crate::documents::Documents;
use crate::features::{editing, insight};
use crate::progress::Progress;
use crate::scratch::Scratch;
use crate::settings::{self, Settings};
use crate::state::State;
use crate::view::Shader;
use crate::worker::Worker;
use crate::{commands, diagnostics, events};

pub struct Server {
    pub client: Client,
    pub worker: Worker,
    documents: Documents,
    support: Arc<OnceLock<ClientSupport>>,
}

/// What a question needs to be ready, besides the document and its imports.
#[derive(Clone, Copy)]
pub enum Needs {
    Nothing,
    LastGood,
    Workspace,
}

impl Server {
    pub fn start(scratch: Arc<Scratch>) -> io::Result<(LspService<Self>, ClientSocket)> {
        let (sender, events) = tokio::sync::mpsc::unbounded_channel();
        let worker = Worker::start(State::new(sender, scratch))?;
        let service = LspService::build(|client| {
            let support = Arc::<OnceLock<ClientSupport>>::default();
            tokio::spawn(events::forward(events, client.clone(), support.clone()));
            Self { client, worker, documents: Documents::default(), support }
        });
        Ok(service
            .custom_method("typeshade/generatedCode", Self::generated_code)
            .custom_method("typeshade/tiers", Self::tiers)
            .custom_method("typeshade/sampleArguments", Self::sample_arguments)
            .finish())
    }

    /// `None` for a document that is no open shader.
    pub async fn on_shader<R: Send + 'static>(
        &self,
        uri: Url,
        needs: Needs,
        answer: impl FnOnce(&Shader<'_>) -> Result<Option<R>> + Send + 'static,
    ) -> Result<Option<R>> {
        let asked = uri.clone();
        match needs {
            Needs::Nothing => {}
            Needs::LastGood => self.worker.tell(move |state| state.note(&asked)),
            Needs::Workspace => {
                let progress = self.progress(INDEXING, None);
                self.worker.tell(move |state| state.index_for(&asked, &progress));
            }
        }
        self.worker.ask(move |view| view.shader(&uri).map_or(Ok(None), |shader| answer(&shader))).await
    }

    /// As [`Self::on_shader`], for an answer that cannot fail.
    async fn about<R: Send + 'static>(
        &self,
        document: TextDocumentIdentifier,
        needs: Needs,
        answer: impl FnOnce(&Shader<'_>) -> R + Send + 'static,
    ) -> Result<Option<R>> {
        self.on_shader(document.uri, needs, |shader| Ok(Some(answer(shader)))).await
    }

    pub fn progress(&self, title: &'static str, token: Option<ProgressToken>) -> Progress {
        match token.is_some() || self.support().shows_progress {
            true => Progress::start(self.client.clone(), title, token),
            false => Progress::silent(),
        }
    }

    fn support(&self) -> ClientSupport {
        self.support.get().copied().unwrap_or_default()
    }

    fn change_settings(worker: &Worker, section: &Json) {
        // A client that knows no such section says so with nothing, which must not undo the initial options.
        if section.as_object().is_some_and(|section| !section.is_empty()) {
            let settings = Settings::read(section);
            worker.tell(move |state| state.change_settings(settings));
        }
    }

    fn fetch_settings(&self) {
        if !self.support().gives_settings {
            return;
        }
        let (client, worker) = (self.client.clone(), self.worker.clone());
        tokio::spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some(settings::SECTION.to_owned()) };
            for section in client.configuration(vec![item]).await.unwrap_or_default() {
                Self::change_settings(&worker, &section);
            }
        });
    }

    async fn generated_code(&self, params: insight::GeneratedCodeParams) -> Result<Option<insight::GeneratedCode>> {
        let uri = params.text_document.uri.clone();
        self.on_shader(uri, Needs::LastGood, move |shader| insight::generated_code(shader, &params)).await
    }

    async fn tiers(&self, params: insight::TiersParams) -> Result<Option<Json>> {
        self.about(params.text_document, Needs::LastGood, insight::tiers).await
    }

    async fn sample_arguments(&self, params: insight::SampleArgumentsParams) -> Result<Option<Json>> {
        let answer = move |shader: &Shader<'_>| insight::sample_arguments(shader, &params.export);
        self.on_shader(params.text_document.uri, Needs::LastGood, answer).await
    }
}

const INDEXING: &str = "Indexing shaders";

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let support = *self.support.get_or_init(|| ClientSupport::read(&params.capabilities));
        let folders = params.workspace_folders.map(|folders| folders.into_iter().map(|folder| folder.uri).collect());
        let folders: Vec<Url> = folders.unwrap_or_else(|| params.root_uri.into_iter().collect());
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

    async fn did_save(&self, _: DidSaveTextDocumentParams) {}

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
        self.about(params.text_document.clone(), needs, move |shader| editing::code_actions(shader, &params)).await
    }
}
