//! Progress of long work.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress as ProgressNotification;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

/// Work that is quicker than this is not announced, and reports are this far apart.
const INTERVAL: Duration = Duration::from_millis(150);

/// Any thread may report. The work ends when this is dropped.
pub struct Progress(watch::Sender<(usize, usize)>);

impl Progress {
    pub fn silent() -> Self {
        Self(watch::channel((0, 0)).0)
    }

    /// With no `token` from the client, the server makes one, unless the work ends first.
    pub fn start(client: Client, title: &'static str, token: Option<ProgressToken>) -> Self {
        let (sender, counts) = watch::channel((0, 0));
        tokio::spawn(show(client, title, token, counts));
        Self(sender)
    }

    pub fn report(&self, done: usize, files: usize) {
        self.0.send_replace((done, files));
    }
}

async fn show(client: Client, title: &str, token: Option<ProgressToken>, mut counts: watch::Receiver<(usize, usize)>) {
    static NEXT_TOKEN: AtomicU32 = AtomicU32::new(0);
    let token = match token {
        Some(token) => token,
        None => {
            let token = ProgressToken::String(format!("typeshade/{}", NEXT_TOKEN.fetch_add(1, Ordering::Relaxed)));
            let create = WorkDoneProgressCreateParams { token: token.clone() };
            if ends_soon(&mut counts).await || client.send_request::<WorkDoneProgressCreate>(create).await.is_err() {
                return;
            }
            token
        }
    };
    let send = |step| {
        let params = ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(step) };
        client.send_notification::<ProgressNotification>(params)
    };
    let begin = WorkDoneProgressBegin { title: title.to_owned(), percentage: Some(0), ..Default::default() };
    send(WorkDoneProgress::Begin(begin)).await;
    while !ends_soon(&mut counts).await {
        let (done, files) = *counts.borrow();
        if let Some(percentage) = (100 * done).checked_div(files) {
            let (message, percentage) = (Some(format!("{done} of {files} files")), Some(percentage as u32));
            send(WorkDoneProgress::Report(WorkDoneProgressReport { cancellable: None, message, percentage })).await;
        }
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}

async fn ends_soon(counts: &mut watch::Receiver<(usize, usize)>) -> bool {
    tokio::time::timeout(INTERVAL, async { while counts.changed().await.is_ok() {} }).await.is_ok()
}
