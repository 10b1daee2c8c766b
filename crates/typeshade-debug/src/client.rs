//! The other end: its messages, and its way to count lines and to spell paths.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use typeshade_compiler::{Encoding, FileId, Location, Origin, Project};
use typeshade_lsp::frames;

use crate::Answer;

#[derive(Deserialize)]
pub struct Message {
    seq: u64,
    pub command: String,
    #[serde(default)]
    pub arguments: Json,
}

impl Message {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, String> {
        T::deserialize(&self.arguments).map_err(|error| format!("the arguments of `{}`: {error}", self.command))
    }
}

pub struct Client {
    inbox: Receiver<Message>,
    sent: u64,
    pub first_line: u32,
    first_column: u32,
    /// By canonical path. An editor that opened a file through a link would open it again under its other name.
    spellings: FxHashMap<PathBuf, PathBuf>,
}

impl Client {
    pub fn connect() -> Self {
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = std::io::stdin().lock();
            let messages = std::iter::from_fn(|| frames::read(&mut input)).filter_map(|body| frames::parse(&body));
            let requests = messages.filter(|it| it["type"] == "request").filter_map(|it| Message::deserialize(it).ok());
            requests.map(|request| sender.send(request)).all(|sent| sent.is_ok())
        });
        Self { inbox, sent: 0, first_line: 1, first_column: 1, spellings: FxHashMap::default() }
    }

    /// `None` once the client has left. With `waits`, there is a request otherwise.
    pub fn next(&self, waits: bool) -> Option<Option<Message>> {
        match if waits { self.inbox.recv().map_err(TryRecvError::from) } else { self.inbox.try_recv() } {
            Ok(request) => Some(Some(request)),
            Err(TryRecvError::Empty) => Some(None),
            Err(TryRecvError::Disconnected) => None,
        }
    }

    pub fn initialize(&mut self, request: &Message, capabilities: Json) {
        let first = |name: &str| u32::from(request.arguments[name] != false);
        (self.first_line, self.first_column) = (first("linesStartAt1"), first("columnsStartAt1"));
        self.respond(request, Ok(capabilities));
        self.event("initialized", json!({}));
    }

    pub fn respond(&mut self, request: &Message, answer: Answer) {
        let mut response = json!({ "request_seq": request.seq, "command": request.command, "success": answer.is_ok() });
        match answer {
            Ok(Json::Null) => {}
            Ok(body) => response["body"] = body,
            Err(message) => response["message"] = message.into(),
        }
        self.send("response", response);
    }

    pub fn event(&mut self, name: &str, body: Json) {
        self.send("event", json!({ "event": name, "body": body }));
    }

    /// One line in the debug console.
    pub fn print(&mut self, category: &str, text: &str, at: Option<(&Project, Location)>) {
        let mut body = at.map_or(json!({}), |(project, at)| self.place(project, at));
        (body["category"], body["output"]) = (category.into(), format!("{text}\n").into());
        self.event("output", body);
    }

    fn send(&mut self, kind: &str, mut message: Json) {
        self.sent += 1;
        (message["seq"], message["type"]) = (self.sent.into(), kind.into());
        frames::write(&message);
    }

    pub fn note_spelling(&mut self, path: &Path, project: &Project) {
        if path.is_absolute() {
            self.spellings.insert(project.canonical_path(path), path.to_owned());
        }
    }

    /// An object with `source`, `line` and `column`.
    pub fn place(&self, project: &Project, at: Location) -> Json {
        let start = project.lines(at.file).position(at.range.start, Encoding::Utf16);
        let (line, column) = (start.line + self.first_line, start.column + self.first_column);
        json!({ "source": self.source(project, at.file), "line": line, "column": column })
    }

    /// A built-in module is on no disk, so the client asks for its text by number.
    fn source(&self, project: &Project, file: FileId) -> Json {
        let path = project.path(file);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match project.origin(file) {
            Origin::BuiltIn => json!({ "name": name, "sourceReference": file.0 + 1 }),
            _ => {
                json!({ "name": name, "path": self.spellings.get(path).map_or(path, PathBuf::as_path).to_string_lossy() })
            }
        }
    }
}
