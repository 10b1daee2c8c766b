//! A debugger's side of the adapter's streams.

use std::collections::VecDeque;
use std::io::{BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::lsp::client::{items, merged, read_frame};
use crate::support::{MAIN, Sandbox};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Debugger {
    pub sandbox: Sandbox,
    child: Child,
    messages: Receiver<Json>,
    events: VecDeque<Json>,
    sent: u64,
    /// The thread of the last stop.
    pub thread: Json,
    /// The text of the `output` events so far.
    pub printed: String,
}

impl Debugger {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::new(files);
        let mut child = sandbox.command(&["dap"]).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || std::iter::from_fn(|| read_frame(&mut output)).try_for_each(|it| sender.send(it)));
        let (events, thread, printed) = Default::default();
        let mut debugger = Self { sandbox, child, messages, events, sent: 0, thread, printed };
        debugger.ask("initialize", json!({ "adapterID": "typeshade", "supportsVariablePaging": true }));
        debugger
    }

    /// Starts `export` of `source`. Each breakpoint names its line by a comment there.
    pub fn start(source: &str, launch: Json, breakpoints: &[(&str, Json)]) -> Self {
        let mut debugger = Self::new(&[(MAIN, source)]);
        debugger.launch(launch).unwrap();
        debugger.set_breakpoints(MAIN, breakpoints);
        debugger.ask("configurationDone", json!({}));
        debugger
    }

    pub fn launch(&mut self, arguments: Json) -> Result<Json, String> {
        self.try_ask("launch", merged(json!({ "program": self.sandbox.path(MAIN) }), arguments))
    }

    pub fn set_breakpoints(&mut self, file: &str, breakpoints: &[(&str, Json)]) -> Json {
        let text = self.sandbox.read(file);
        let line = |needle: &str| text.lines().position(|line| line.contains(needle)).unwrap() + 1;
        let list =
            Json::from_iter(breakpoints.iter().map(|(at, rest)| merged(json!({ "line": line(at) }), rest.clone())));
        self.ask("setBreakpoints", json!({ "source": { "path": self.sandbox.path(file) }, "breakpoints": list }))
    }

    fn receive(&mut self) -> Json {
        let message =
            self.messages.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("silence after:\n{}", self.printed));
        if message["event"] == "output" {
            self.printed += message["body"]["output"].as_str().unwrap();
        }
        message
    }

    pub fn try_ask(&mut self, command: &str, arguments: Json) -> Result<Json, String> {
        self.sent += 1;
        let body =
            json!({ "seq": self.sent, "type": "request", "command": command, "arguments": arguments }).to_string();
        write!(self.child.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        loop {
            let mut message = self.receive();
            match (message["request_seq"] == self.sent, message["success"] == true) {
                (true, true) => return Ok(message["body"].take()),
                (true, false) => return Err(message["message"].as_str().unwrap().to_owned()),
                (false, _) => self.events.push_back(message),
            }
        }
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Json) -> Json {
        self.try_ask(command, arguments).unwrap_or_else(|error| panic!("{command}: {error}"))
    }

    /// The body of the next `stopped` or `exited` event.
    pub fn wait(&mut self) -> Json {
        loop {
            let mut event = self.events.pop_front().unwrap_or_else(|| self.receive());
            if event["event"] == "stopped" || event["event"] == "exited" {
                self.thread = event["body"]["threadId"].clone();
                return event["body"].take();
            }
        }
    }

    pub fn resume(&mut self, command: &str) -> Json {
        self.ask(command, json!({ "threadId": self.thread }));
        self.wait()
    }

    fn frames(&mut self) -> Json {
        self.ask("stackTrace", json!({ "threadId": self.thread }))["stackFrames"].take()
    }

    /// Each call as `name: the text of its line`, the innermost first.
    pub fn stack(&mut self) -> Vec<String> {
        let describe = |frame: &Json| {
            let text = std::fs::read_to_string(frame["source"]["path"].as_str().unwrap()).unwrap();
            let line = text.lines().nth(frame["line"].as_u64().unwrap() as usize - 1).unwrap();
            format!("{}: {}", frame["name"].as_str().unwrap(), line.trim())
        };
        items(&self.frames()).iter().map(describe).collect()
    }

    pub fn scope(&mut self, name: &str) -> Json {
        let frame = self.frames()[0]["id"].take();
        let scopes = self.ask("scopes", json!({ "frameId": frame }));
        let scope = items(&scopes["scopes"]).iter().find(|it| it["name"] == name).expect("no such scope");
        self.children(scope, json!({}))
    }

    pub fn children(&mut self, parent: &Json, page: Json) -> Json {
        let arguments = merged(json!({ "variablesReference": parent["variablesReference"] }), page);
        self.ask("variables", arguments)["variables"].take()
    }

    pub fn evaluate(&mut self, expression: &str) -> Result<String, String> {
        let frame = self.frames()[0]["id"].take();
        let answer = self.try_ask("evaluate", json!({ "expression": expression, "frameId": frame }))?;
        Ok(answer["result"].as_str().unwrap().to_owned())
    }

    #[track_caller]
    pub fn value(&mut self, expression: &str) -> String {
        self.evaluate(expression).unwrap_or_else(|error| panic!("{expression}: {error}"))
    }
}

impl Drop for Debugger {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Each variable as `name = value`.
pub fn shown(variables: &Json) -> Vec<String> {
    items(variables)
        .iter()
        .map(|it| format!("{} = {}", it["name"].as_str().unwrap(), it["value"].as_str().unwrap()))
        .collect()
}
