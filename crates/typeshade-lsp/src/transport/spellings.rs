//! Keeps the client's own spelling of a document's URI.
//!
//! tower-lsp parses each URI. That turns `file:/a` into `file:///a`, which a client may take for another document,
//! and one URI that does not parse makes it drop the whole message.

use std::sync::Arc;

use dashmap::DashMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::Value as Json;
use tower_lsp::lsp_types::Url;

use super::frames;

const URI_FIELDS: [&str; 2] = ["uri", "rootUri"];

/// The values of a run and the client's settings, where a field named `uri` is none of ours.
const FOREIGN_FIELDS: [&str; 5] = ["args", "constants", "written", "settings", "initializationOptions"];

/// The dots stay, so that a shader is still known by its name.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.');

/// From a parsed URI to what the client wrote, where the two differ.
#[derive(Clone, Default)]
pub struct Spellings(Arc<DashMap<String, String>>);

impl Spellings {
    /// Makes every URI in the parameters of a message one that parses.
    pub fn read(&self, method: &str, params: &mut Json) {
        if let ("textDocument/didOpen", Some(written)) = (method, params["textDocument"]["uri"].as_str()) {
            let parsed = parsed(written);
            if parsed == written {
                self.0.remove(&parsed);
            } else {
                self.0.insert(parsed, written.to_owned());
            }
        }
        change_uris(params, &|uri| *uri = parsed(uri));
    }

    /// Sends a message, with each document named as the client names it.
    pub fn write(&self, message: &impl Serialize) {
        if self.0.is_empty() {
            return frames::write(message);
        }
        let mut message = serde_json::json!(message);
        change_uris(&mut message, &|uri| {
            if let Some(written) = self.0.get(uri.as_str()) {
                uri.clone_from(&written);
            }
        });
        frames::write(&message);
    }
}

/// What does not parse gets a stand-in, which names no file.
fn parsed(written: &str) -> String {
    Url::parse(written).map_or_else(|_| format!("unparsed:{}", utf8_percent_encode(written, ESCAPED)), String::from)
}

fn change_uris(value: &mut Json, change: &impl Fn(&mut String)) {
    let fields = match value {
        Json::Object(fields) => fields,
        Json::Array(items) => return items.iter_mut().for_each(|item| change_uris(item, change)),
        _ => return,
    };
    for (name, value) in fields {
        match (name.as_str(), value) {
            (name, Json::String(uri)) if URI_FIELDS.contains(&name) => change(uri),
            (name, _) if FOREIGN_FIELDS.contains(&name) => {}
            // The keys of a workspace edit are URIs.
            ("changes", Json::Object(by_uri)) => {
                for (mut uri, edits) in std::mem::take(by_uri) {
                    change(&mut uri);
                    by_uri.insert(uri, edits);
                }
            }
            (_, value) => change_uris(value, change),
        }
    }
}
