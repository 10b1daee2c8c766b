//! `typeshade.showCode` and `typeshade.showTiers`, for clients with no views of their own.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{MessageType, Position, ShowDocumentParams, Url};
use typeshade_compiler::{Target, Tier, describe_io_error};
use typeshade_ide::FunctionTiers;

use super::no_shader;
use crate::features::insight;
use crate::server::{Needs, Server};
use crate::worker::failure;

#[derive(Deserialize)]
pub struct CodeArgument {
    uri: Url,
    target: String,
    position: Option<Position>,
}

#[derive(Deserialize)]
pub struct TiersArgument {
    uri: Url,
    export: Option<String>,
}

pub async fn code(server: &Server, CodeArgument { uri, target, position }: CodeArgument) -> Result<Json> {
    let target = insight::target(&target)?;
    let written = server.on_shader(uri.clone(), Needs::LastGood, move |shader| {
        let shown = insight::shown_code(shader, target, position)?;
        let shown = shown.ok_or_else(|| failure("there is no code to show: mend the errors, or choose a function"))?;
        let name = shader.document.path.file_name().unwrap_or_default().to_string_lossy();
        let stem = name.trim_end_matches(".ts").trim_end_matches(".shade");
        let ending = if target == Target::Reflect { "json" } else { target.name() };
        // Files of one name from different folders must not share a copy.
        let path = PathBuf::from(shader.file.0.to_string()).join(format!("{stem}.{ending}"));
        let path = shader.state.scratch.write(&path, &shown.code.text);
        let path = path.map_err(|error| failure(format!("cannot write the code: {}", describe_io_error(&error))))?;
        Ok(crate::uri::of_path(&path).map(|uri| (uri, shown.is_stale)))
    });
    let (uri, is_stale) = written.await?.ok_or_else(|| no_shader(&uri))?;
    if is_stale {
        server.client.show_message(MessageType::WARNING, "The file has errors. This code is from before them.").await;
    }
    document(server, uri.clone(), "code");
    Ok(json!({ "uri": uri, "stale": is_stale }))
}

/// `what` is "code", which the editor opens itself, or "picture".
pub fn document(server: &Server, uri: Url, what: &'static str) {
    let (client, can_show) = (server.client.clone(), server.support().shows_documents);
    // tower-lsp panics on the reply to a request whose sender was cancelled, so the sender is a task of its own.
    tokio::spawn(async move {
        let external = (what == "picture").then_some(true);
        let params = ShowDocumentParams { uri: uri.clone(), external, take_focus: Some(true), selection: None };
        if !can_show || client.show_document(params).await != Ok(true) {
            client.show_message(MessageType::INFO, format!("The {what} is in {uri}")).await;
        }
    });
}

pub async fn tiers(server: &Server, TiersArgument { uri, export }: TiersArgument) -> Result<Json> {
    let lines = server.on_shader(uri.clone(), Needs::LastGood, move |shader| {
        let functions = typeshade_ide::function_tiers(&shader.snapshot, shader.file, &shader.document.last_good);
        let asked = functions.iter().filter(|it| export.as_ref().is_none_or(|name| it.verdicts.name == name));
        Ok(Some(asked.map(describe).collect::<Vec<_>>()))
    });
    let lines = lines.await?.ok_or_else(|| no_shader(&uri))?;
    let message = if lines.is_empty() { "No exported function or entry.".to_owned() } else { lines.join("\n") };
    server.client.show_message(MessageType::INFO, message).await;
    Ok(Json::Null)
}

fn describe(function: &FunctionTiers) -> String {
    let reason = |tier: Tier| Some(format!(" No {}: {}.", tier.title(), function.verdicts.lost(tier)?.reason));
    let reasons: String = Tier::ALL.into_iter().filter_map(reason).collect();
    format!("{}: {}.{reasons}", function.verdicts.name, function.summary())
}
