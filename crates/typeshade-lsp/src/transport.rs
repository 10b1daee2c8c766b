//! Carries messages between the standard streams and tower-lsp's service.
//!
//! tower-lsp's own loop ends at the first bad frame, dies with a handler's panic, may start handlers out of order, and
//! outlives `exit`. This one takes its place.

pub mod frames;
mod spellings;

use std::io;
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use process_alive::Pid;
use serde_json::{Value as Json, json};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

use self::spellings::Spellings;
use crate::worker::internal_error;

/// How long the requests that are under way get to finish, once the client has left.
const GRACE: Duration = Duration::from_secs(2);

/// How often the server looks whether the client's process still runs.
const PULSE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AfterShutdown,
    /// The client left without asking for `shutdown`.
    Abrupt,
}

enum Message {
    Call(Request),
    Reply(Response),
    /// With the id to answer under.
    Unreadable(Id, Error),
}

pub async fn serve(mut service: LspService<impl LanguageServer>, socket: ClientSocket) -> io::Result<Ending> {
    let (inbox, mut incoming) = mpsc::unbounded_channel();
    std::thread::Builder::new().name("input".to_owned()).spawn(move || {
        let mut input = io::stdin().lock();
        while frames::read(&mut input).is_some_and(|body| inbox.send(body).is_ok()) {}
    })?;
    let (outgoing, mut replies) = socket.split();
    let spellings = Spellings::default();
    let writer = spellings.clone();
    tokio::spawn(async move { outgoing.for_each(async |request| writer.write(&request)).await });

    let mut under_way = JoinSet::new();
    let mut ending = Ending::Abrupt;
    let mut client_process = None;
    while let Some(body) = next_body(&mut incoming, client_process).await {
        while under_way.try_join_next().is_some() {}
        let request = match decode(&body, &spellings) {
            Message::Call(request) => request,
            Message::Reply(reply) => {
                _ = replies.send(reply).await;
                continue;
            }
            Message::Unreadable(id, error) => {
                tracing::warn!("a message cannot be read: {}", error.message);
                frames::write(&Response::from_error(id, error));
                continue;
            }
        };
        tracing::debug!(id = ?request.id(), "{}", request.method());
        match request.method() {
            "initialize" => client_process = client_process.or_else(|| process_to_follow(&request)),
            "exit" => break,
            "shutdown" => ending = Ending::AfterShutdown,
            _ => {}
        }
        if std::future::poll_fn(|context| service.poll_ready(context)).await.is_err() {
            break;
        }
        let id = request.id().cloned();
        let mut handler = Box::pin(respond(id, service.call(request), spellings.clone()));
        // Each handler runs up to its first wait before the next message is read, which keeps edits in order.
        if futures::poll!(&mut handler).is_pending() {
            under_way.spawn(handler);
        }
    }
    _ = tokio::time::timeout(GRACE, under_way.join_all()).await;
    Ok(ending)
}

/// `None` once the client has left. Its process may end while another one keeps the input open.
async fn next_body(incoming: &mut mpsc::UnboundedReceiver<Vec<u8>>, client_process: Option<u32>) -> Option<Vec<u8>> {
    let Some(process) = client_process else { return incoming.recv().await };
    loop {
        match tokio::time::timeout(PULSE, incoming.recv()).await {
            Ok(body) => return body,
            Err(_) if has_ended(process) => return None,
            Err(_) => {}
        }
    }
}

/// A process that cannot be seen from the start runs elsewhere, as when the server is in a container.
fn process_to_follow(initialize: &Request) -> Option<u32> {
    let process = u32::try_from(initialize.params()?["processId"].as_u64()?).ok()?;
    (!has_ended(process)).then_some(process)
}

fn has_ended(process: u32) -> bool {
    process_alive::state(Pid::from(process)) == process_alive::State::Dead
}

async fn respond<E>(id: Option<Id>, handler: impl Future<Output = Result<Option<Response>, E>>, spellings: Spellings) {
    let response = match AssertUnwindSafe(handler).catch_unwind().await {
        // tower-lsp drops a request for an unknown `$/` method, which the protocol wants answered.
        Ok(response) => response.ok().flatten().or_else(|| Some(Response::from_error(id?, Error::method_not_found()))),
        Err(_) => id.map(|id| Response::from_error(id, internal_error())),
    };
    if let Some(response) = response {
        spellings.write(&response);
    }
}

fn decode(body: &[u8], spellings: &Spellings) -> Message {
    let Some(mut message) = frames::parse(body) else { return Message::Unreadable(Id::Null, Error::parse_error()) };
    let id = message.get("id").and_then(|id| serde_json::from_value::<Id>(id.clone()).ok());
    let Some(method) = message.get("method").and_then(Json::as_str).map(str::to_owned) else {
        let invalid = |_| Message::Unreadable(id.unwrap_or(Id::Null), Error::invalid_request());
        return serde_json::from_value(message).map_or_else(invalid, Message::Reply);
    };
    let mut params = message["params"].take();
    spellings.read(&method, &mut params);
    let params = accepted_params(&method, params);
    let mut request = Request::build(method);
    if let Some(id) = id {
        request = request.id(id);
    }
    Message::Call(if params.is_null() { request } else { request.params(params) }.finish())
}

/// Valid parameters that tower-lsp would refuse or misread, in the form that it takes.
fn accepted_params(method: &str, params: Json) -> Json {
    match method {
        "shutdown" => Json::Null,
        "initialized" => json!({}),
        // tower-lsp refuses every value that is newer than itself. So it gets only the fields that the server reads,
        // with the capabilities in the one place that takes any JSON.
        "initialize" if params.is_object() => json!({
            "processId": params["processId"].as_u64().and_then(|id| u32::try_from(id).ok()),
            "clientInfo": params["clientInfo"]["name"].as_str().map(|name| json!({ "name": name })),
            "rootUri": params["rootUri"],
            "workspaceFolders": params["workspaceFolders"],
            "initializationOptions": params["initializationOptions"],
            "capabilities": { "experimental": params["capabilities"] },
        }),
        _ => params,
    }
}
