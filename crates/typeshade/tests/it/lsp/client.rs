//! A small editor: it keeps its own copy of each document, and says yes to every request of the server.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::{Value as Json, json};
use typeshade_compiler::{Encoding, LineIndex, Position};

use crate::support::Sandbox;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub const REQUEST_FAILED: i64 = -32803;

pub struct Client {
    pub sandbox: Sandbox,
    /// The server's.
    pub capabilities: Json,
    /// The answer to `workspace/configuration`.
    pub settings: Json,
    server: Child,
    input: Option<ChildStdin>,
    output: Receiver<Json>,
    /// Messages that nothing has waited for yet.
    heard: Vec<Json>,
    last_id: i64,
    encoding: Encoding,
    /// By URI, with the version.
    documents: BTreeMap<String, (String, i32)>,
}

impl Client {
    /// A client that pulls diagnostics, with the files in its one workspace folder.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let actions = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } });
        let window = json!({ "showDocument": { "support": true } });
        Self::with(files, json!({ "textDocument": { "diagnostic": {}, "codeAction": actions }, "window": window }))
    }

    pub fn with(files: &[(&str, &str)], capabilities: Json) -> Self {
        let mut client = Self::uninitialized(files);
        let folders = json!([{ "uri": client.uri(""), "name": "project" }]);
        client.initialize(json!({ "capabilities": capabilities, "workspaceFolders": folders }));
        client
    }

    pub fn uninitialized(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::new(files);
        let log = std::fs::File::create(sandbox.path("server.log")).unwrap();
        let mut server = sandbox.command(&["lsp", "--stdio"]).stderr(log).spawn().unwrap();
        let (sender, output) = channel();
        let mut reader = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(
            move || while read_frame(&mut reader).is_some_and(|message| sender.send(message).is_ok()) {},
        );
        let (input, (capabilities, settings, heard, last_id, encoding, documents)) =
            (server.stdin.take(), <_>::default());
        Self { sandbox, capabilities, settings, server, input, output, heard, last_id, encoding, documents }
    }

    pub fn initialize(&mut self, params: Json) {
        self.capabilities = self.request("initialize", params)["capabilities"].take();
        self.encoding = if self.capabilities["positionEncoding"] == "utf-8" { Encoding::Utf8 } else { Encoding::Utf16 };
        self.notify("initialized", json!({}));
    }

    /// `name` is a path from the sandbox, or a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            return name.to_owned();
        }
        let path = self.sandbox.path(name).to_string_lossy().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub fn write_raw(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn write_frame(&mut self, body: &[u8]) {
        self.write_raw(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn notify(&mut self, method: &str, params: Json) {
        self.write_frame(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string().as_bytes());
    }

    /// Returns the id.
    pub fn send(&mut self, method: &str, params: Json) -> i64 {
        self.last_id += 1;
        let message = json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        self.write_frame(message.to_string().as_bytes());
        self.last_id
    }

    /// The result, or the error.
    #[track_caller]
    pub fn response(&mut self, id: i64) -> Result<Json, Json> {
        let mut response = self.wait_for(|message| message["id"] == id && message["method"].is_null());
        if response["error"].is_null() { Ok(response["result"].take()) } else { Err(response["error"].take()) }
    }

    #[track_caller]
    pub fn try_request(&mut self, method: &str, params: Json) -> Result<Json, Json> {
        let id = self.send(method, params);
        self.response(id)
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Json) -> Json {
        self.try_request(method, params).unwrap_or_else(|error| panic!("{method}: {error}\n{}", self.log()))
    }

    #[track_caller]
    pub fn execute(&mut self, command: &str, argument: Json) -> Result<Json, Json> {
        self.try_request("workspace/executeCommand", json!({ "command": command, "arguments": [argument] }))
    }

    /// Takes the first message that passes the test, heard already or yet to come.
    #[track_caller]
    pub fn wait_for(&mut self, test: impl Fn(&Json) -> bool) -> Json {
        if let Some(index) = self.heard.iter().position(&test) {
            return self.heard.remove(index);
        }
        loop {
            let Ok(message) = self.output.recv_timeout(PATIENCE) else {
                panic!("no such message came; heard {:#?}\n{}", self.heard, self.log())
            };
            if let (Some(method), Some(id)) = (message["method"].as_str(), message.get("id")) {
                let result = match method {
                    "workspace/configuration" => json!([self.settings]),
                    "window/showDocument" => json!({ "success": true }),
                    "workspace/applyEdit" => json!({ "applied": true }),
                    _ => Json::Null,
                };
                self.write_frame(json!({ "jsonrpc": "2.0", "id": id, "result": result }).to_string().as_bytes());
            }
            if test(&message) {
                return message;
            }
            self.heard.push(message);
        }
    }

    /// The parameters of the next request or notification with this method.
    #[track_caller]
    pub fn hear(&mut self, method: &str) -> Json {
        self.wait_for(|message| message["method"] == method)["params"].take()
    }

    /// Whether a message with this method has come, and nothing has taken it.
    pub fn has_heard(&self, method: &str) -> bool {
        self.heard.iter().any(|message| message["method"] == method)
    }

    /// Waits until the server pushes diagnostics of exactly these rules for a document.
    #[track_caller]
    pub fn expect_pushed(&mut self, name: &str, expected: &[&str]) {
        let uri = self.uri(name);
        let is_push = |it: &Json| it["method"] == "textDocument/publishDiagnostics" && it["params"]["uri"] == uri;
        while rules(&self.wait_for(is_push)["params"]["diagnostics"]) != expected {}
    }

    /// Opens a saved file.
    pub fn open(&mut self, name: &str) {
        self.open_as(name, "typescript", &self.sandbox.read(name));
    }

    pub fn open_as(&mut self, name: &str, language: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": language, "version": 1, "text": text });
        self.documents.insert(self.uri(name), (text.to_owned(), 1));
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", self.document(name));
    }

    /// Writes or removes a file, and tells the server.
    pub fn save(&mut self, name: &str, text: Option<&str>) {
        let kind = if text.is_none() { 3 } else { 1 + i32::from(self.sandbox.path(name).exists()) };
        match text {
            Some(text) => self.sandbox.write(name, text),
            None => std::fs::remove_file(self.sandbox.path(name)).unwrap(),
        }
        self.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": self.uri(name), "type": kind }] }));
    }

    pub fn text(&self, name: &str) -> &str {
        &self.documents[&self.uri(name)].0
    }

    /// An incremental edit of these bytes.
    pub fn edit(&mut self, name: &str, range: std::ops::Range<usize>, new: &str) {
        let uri = self.uri(name);
        let change = json!({ "range": self.range(name, range.clone()), "text": new });
        let (text, version) = self.documents.get_mut(&uri).unwrap();
        text.replace_range(range, new);
        *version += 1;
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
        self.notify("textDocument/didChange", params);
    }

    /// Edits the first `old` into `new`.
    #[track_caller]
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.find(name, old);
        self.edit(name, start..start + old.len(), new);
    }

    /// Applies a list of text edits.
    pub fn apply(&mut self, name: &str, edits: &Json) {
        let mut edits: Vec<_> = items(edits).iter().map(|it| (self.bytes(name, &it["range"]), it)).collect();
        edits.sort_by_key(|(range, _)| range.start);
        for (range, edit) in edits.into_iter().rev() {
            self.edit(name, range, edit["newText"].as_str().unwrap());
        }
    }

    #[track_caller]
    pub fn find(&self, name: &str, needle: &str) -> usize {
        self.text(name).find(needle).unwrap_or_else(|| panic!("no `{needle}` in:\n{}", self.text(name)))
    }

    pub fn range(&self, name: &str, range: std::ops::Range<usize>) -> Json {
        let lines = LineIndex::new(self.text(name).into());
        let [start, end] = [range.start, range.end].map(|offset| lines.position(offset as u32, self.encoding));
        let [start, end] = [start, end].map(|at| json!({ "line": at.line, "character": at.column }));
        json!({ "start": start, "end": end })
    }

    pub fn whole(&self, name: &str) -> Json {
        self.range(name, 0..self.text(name).len())
    }

    /// The text of a document under a range.
    pub fn under(&self, name: &str, range: &Json) -> &str {
        &self.text(name)[self.bytes(name, range)]
    }

    fn bytes(&self, name: &str, range: &Json) -> std::ops::Range<usize> {
        bytes(self.text(name), range, self.encoding)
    }

    pub fn document(&self, name: &str) -> Json {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// A `textDocument/` request, or a custom one, with `more` among its parameters.
    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, more: Json) -> Json {
        let method = if method.contains("typeshade/") { method.to_owned() } else { format!("textDocument/{method}") };
        self.request(&method, merged(self.document(name), more))
    }

    /// As [`Self::ask`], at the start of the first `needle`.
    #[track_caller]
    pub fn ask_at(&mut self, method: &str, name: &str, needle: &str, more: Json) -> Json {
        let offset = self.find(name, needle);
        self.ask(method, name, merged(json!({ "position": self.range(name, offset..offset)["start"] }), more))
    }

    #[track_caller]
    pub fn hover(&mut self, name: &str, needle: &str) -> String {
        self.ask_at("hover", name, needle, json!({}))["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn diagnostics(&mut self, name: &str) -> Json {
        self.ask("diagnostic", name, json!({}))["items"].take()
    }

    /// The rules of the errors and warnings, pulled.
    #[track_caller]
    pub fn rules(&mut self, name: &str) -> Vec<String> {
        rules(&self.diagnostics(name))
    }

    pub fn log(&self) -> String {
        self.sandbox.read("server.log")
    }

    /// Linux only.
    pub fn resident_kibibytes(&self) -> u64 {
        let status = std::fs::read_to_string(Path::new("/proc").join(self.server.id().to_string()).join("status"));
        let line = status.unwrap().lines().find(|line| line.starts_with("VmRSS:")).unwrap().to_owned();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    pub fn process_id(&self) -> u32 {
        self.server.id()
    }

    /// Waits until the server closes its output.
    pub fn wait_until_silent(&self) {
        assert_eq!(self.output.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.close_input();
        _ = self.server.wait();
        let log = self.log();
        assert!(std::thread::panicking() || !log.contains("panicked"), "{log}");
    }
}

pub fn read_frame(reader: &mut impl BufRead) -> Option<Json> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        reader.read_line(&mut header).ok().filter(|&count| count > 0)?;
    }
    let length = header.strip_prefix("Content-Length: ").expect("nothing but frames").trim().parse().unwrap();
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn bytes(text: &str, range: &Json, encoding: Encoding) -> std::ops::Range<usize> {
    let lines = LineIndex::new(text.into());
    let [start, end] = ["start", "end"].map(|end| {
        let [line, column] = ["line", "character"].map(|part| range[end][part].as_u64().expect("a range") as u32);
        lines.offset(Position { line, column }, encoding) as usize
    });
    start..end
}

#[track_caller]
pub fn items(list: &Json) -> &[Json] {
    list.as_array().unwrap_or_else(|| panic!("no list: {list}"))
}

/// One string of each item of a list, by a JSON pointer.
#[track_caller]
pub fn each<'a>(list: &'a Json, pointer: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| item.pointer(pointer).and_then(Json::as_str).unwrap_or_default()).collect()
}

pub fn merged(mut object: Json, more: Json) -> Json {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn rules(diagnostics: &Json) -> Vec<String> {
    let problems = items(diagnostics).iter().filter(|it| it["severity"].as_u64() <= Some(2));
    problems.map(|it| it["data"]["rule"].as_str().unwrap_or("settings").to_owned()).collect()
}
