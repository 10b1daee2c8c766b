//! What the worker tells the client unasked.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;
use tower_lsp::Client;
use tower_lsp::lsp_types::{Diagnostic, Url};

use crate::capabilities::ClientSupport;

/// A refresh makes the client ask again about every document, so it waits for a pause in the typing.
const PAUSE: Duration = Duration::from_millis(150);

pub enum Event {
    Publish(Url, Option<i32>, Vec<Diagnostic>),
    /// Answers about a document have changed, though it was not edited.
    Refresh,
}

pub async fn forward(mut events: UnboundedReceiver<Event>, client: Client, support: Arc<OnceLock<ClientSupport>>) {
    let outdated = Arc::new(Notify::new());
    tokio::spawn(refresh(outdated.clone(), client.clone(), support));
    while let Some(event) = events.recv().await {
        match event {
            Event::Publish(uri, version, diagnostics) => client.publish_diagnostics(uri, diagnostics, version).await,
            Event::Refresh => outdated.notify_one(),
        }
    }
}

async fn refresh(outdated: Arc<Notify>, client: Client, support: Arc<OnceLock<ClientSupport>>) {
    loop {
        outdated.notified().await;
        while tokio::time::timeout(PAUSE, outdated.notified()).await.is_ok() {}
        let Some(refreshes) = support.get().map(|support| support.refreshes) else { continue };
        let client = client.clone();
        tokio::spawn(async move {
            tokio::join!(
                when(refreshes.diagnostics, client.workspace_diagnostic_refresh()),
                when(refreshes.inlay_hints, client.inlay_hint_refresh()),
                when(refreshes.code_lenses, client.code_lens_refresh()),
                when(refreshes.semantic_tokens, client.semantic_tokens_refresh()),
            )
        });
    }
}

async fn when(is_supported: bool, request: impl Future) {
    if is_supported {
        request.await;
    }
}
