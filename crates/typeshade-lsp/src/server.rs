//! The server as tower-lsp sees it, and the ways in which it puts a question to the worker.

mod routes;

use std::io;
use std::sync::{Arc, OnceLock};

use serde_json::Value as Json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, ClientSocket, LspService};

use crate::capabilities::ClientSupport;
use crate::documents::Documents;
use crate::events;
use crate::features::{insight, navigation, typing};
use crate::progress::Progress;
use crate::protocol::{FileTiers, GeneratedCode, Preview, Samples};
use crate::scratch::Scratch;
use crate::settings::{self, Settings};
use crate::state::State;
use crate::view::{Shader, View};
use crate::worker::Worker;

const INDEXING: &str = "Indexing shaders";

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
    /// The workspace, with the shaders that the client has yet to report: an edit must miss none.
    WorkspaceToEdit,
    /// The workspace, if a name of another file could be typed at this position.
    Imports(Position),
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
            .custom_method("typeshade/preview", Self::preview)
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
        self.worker.tell(move |state| state.catch_up_with_imports(&asked));
        let asked = uri.clone();
        match needs {
            Needs::Nothing => {}
            Needs::LastGood => self.worker.tell(move |state| state.note(&asked)),
            Needs::Workspace | Needs::WorkspaceToEdit => {
                self.index_if(needs, move |view| view.shader(&asked).is_some())
            }
            Needs::Imports(at) => self.index_if(needs, move |view| {
                view.shader(&asked).is_some_and(|shader| !typing::completes_member(&shader, at))
            }),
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

    /// As [`Self::about`], for a position.
    async fn at<R: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        needs: Needs,
        answer: impl FnOnce(&Shader<'_>, Position) -> Option<R> + Send + 'static,
    ) -> Result<Option<R>> {
        self.on_shader(at.text_document.uri, needs, move |shader| Ok(answer(shader, at.position))).await
    }

    async fn go_to(
        &self,
        params: GotoDefinitionParams,
        needs: Needs,
        search: navigation::Search,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.at(params.text_document_position_params, needs, move |it, at| navigation::go_to(it, at, search)).await
    }

    async fn on_workspace<R: Send + 'static>(
        &self,
        needs: Needs,
        answer: impl FnOnce(&View<'_>) -> R + Send + 'static,
    ) -> Result<R> {
        self.index_if(needs, |_| true);
        self.worker.ask(|view| Ok(answer(view))).await
    }

    fn index_if(&self, needs: Needs, is_needed: impl FnOnce(&View<'_>) -> bool + Send + 'static) {
        let progress = self.progress(INDEXING, None);
        let searches_again = match needs {
            Needs::WorkspaceToEdit => true,
            Needs::Workspace => !self.support().watches_files,
            Needs::Nothing | Needs::LastGood | Needs::Imports(_) => false,
        };
        self.worker.tell(move |state| {
            state.apply_edits();
            if !is_needed(&View::new(state)) {
                return;
            }
            state.catch_up();
            if searches_again {
                state.index.search_again();
            }
            state.index_all(&progress);
        });
    }

    pub fn progress(&self, title: &'static str, token: Option<ProgressToken>) -> Progress {
        match token.is_some() || self.support().shows_progress {
            true => Progress::start(self.client.clone(), title, token),
            false => Progress::silent(),
        }
    }

    pub fn support(&self) -> ClientSupport {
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

    async fn generated_code(&self, params: insight::GeneratedCodeParams) -> Result<Option<GeneratedCode>> {
        let uri = params.text_document.uri.clone();
        self.on_shader(uri, Needs::LastGood, move |shader| insight::generated_code(shader, &params)).await
    }

    async fn tiers(&self, params: insight::TiersParams) -> Result<Option<FileTiers>> {
        self.about(params.text_document, Needs::LastGood, insight::tiers).await
    }

    async fn preview(&self, params: insight::ExportParams) -> Result<Option<Preview>> {
        let answer = move |shader: &Shader<'_>| insight::preview(shader, &params.export);
        self.on_shader(params.text_document.uri, Needs::LastGood, answer).await
    }

    async fn sample_arguments(&self, params: insight::ExportParams) -> Result<Option<Samples>> {
        let answer = move |shader: &Shader<'_>| insight::sample_arguments(shader, &params.export);
        self.on_shader(params.text_document.uri, Needs::LastGood, answer).await
    }
}
