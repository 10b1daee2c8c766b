//! `typeshade.run`.

use serde::Deserialize;
use serde_json::Value as Json;
use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::{MessageType, ProgressToken, Url};
use typeshade_compiler::Tier;
use typeshade_exec::text::brief;

use super::job::{self, Call};
use crate::server::Server;

#[derive(Deserialize)]
pub struct Argument {
    uri: Url,
    show: Option<bool>,
    #[serde(flatten)]
    call: Call,
}

pub async fn run(server: &Server, argument: Argument, token: Option<ProgressToken>) -> jsonrpc::Result<Json> {
    let Argument { uri, show, call } = argument;
    let export = call.export.clone();
    let outcome = job::perform(server, (uri, call, None), token).await?;
    if show == Some(true) {
        server.client.show_message(MessageType::INFO, summary(&export, &outcome)).await;
    }
    Ok(outcome)
}

/// Such as "total(xs = [1, 2]) gave 3 on WebGPU in 1.20 ms".
fn summary(export: &str, outcome: &Json) -> String {
    let named = |values: &Json| {
        let pairs = values.as_object().into_iter().flatten().map(|(name, value)| format!("{name} = {}", brief(value)));
        pairs.collect::<Vec<_>>().join(", ")
    };
    let result = Some(&outcome["result"]).filter(|it| !it.is_null()).map(|it| format!("gave {}", brief(it)));
    let written = Some(named(&outcome["written"])).filter(|it| !it.is_empty()).map(|it| format!("wrote {it}"));
    let effects: Vec<String> = result.into_iter().chain(written).collect();
    let effects = if effects.is_empty() { "ran".to_owned() } else { effects.join(" and ") };
    let tier = Tier::ALL.into_iter().find(|tier| outcome["tier"] == tier.name()).unwrap_or(Tier::Cpu).title();
    let time = outcome["times"]["totalMs"].as_f64().unwrap_or_default();
    let fault = outcome["faults"][0]["message"].as_str().map(|it| format!(", but {it}")).unwrap_or_default();
    format!("{export}({}) {effects} on {tier} in {time:.2} ms{fault}", named(&outcome["args"]))
}
