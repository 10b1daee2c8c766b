//! `typeshade.run`. The program runs in a child process, since a GPU driver may hang or crash.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::{MessageType, ProgressToken, Url};
use typeshade_compiler::{Tier, describe_io_error};

use super::{open_texts, path_of};
use crate::server::Server;
use crate::worker::failure;

/// The hidden command of the running executable that does a [`RunJob`]. It reads the job as one line of JSON, prints
/// a `Result<Outcome, String>` as JSON, and must end when its standard input closes.
pub const RUN_JOB_COMMAND: &str = "run-job";

/// A list in a message is cut short once its text is this long, so that the message fits a line.
const SHOWN_LENGTH: usize = 20;

#[derive(Debug, Serialize, Deserialize)]
pub struct RunJob {
    pub path: PathBuf,
    pub open_texts: Vec<(PathBuf, String)>,
    pub step_limit: u64,
    pub call: Call,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    pub export: String,
    /// With `None`, sample values.
    pub args: Option<Map<String, Json>>,
    pub tier: Option<String>,
    pub compare: Option<bool>,
    pub workgroups: Option<Vec<u32>>,
    pub constants: Option<Map<String, Json>>,
}

#[derive(Deserialize)]
pub struct Argument {
    uri: Url,
    show: Option<bool>,
    #[serde(flatten)]
    call: Call,
}

pub async fn run(server: &Server, argument: Argument, token: Option<ProgressToken>) -> jsonrpc::Result<Json> {
    let Argument { uri, show, call } = argument;
    let prepared = server.worker.ask(move |view| {
        let settings = view.state.settings;
        let job =
            RunJob { path: path_of(view, &uri)?, open_texts: open_texts(view), step_limit: settings.step_limit, call };
        Ok((job, settings.timeout_seconds))
    });
    let (job, seconds) = prepared.await?;
    let progress = server.progress("Running a shader", token);
    let outcome = match tokio::time::timeout(Duration::from_secs(seconds), in_child(&job)).await {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(error)) => Err(format!("cannot start a process: {}", describe_io_error(&error))),
        Err(_) => Err(format!(
            "`{}` was stopped after {seconds} s; `typeshade.run.timeoutSeconds` sets that",
            job.call.export
        )),
    };
    drop(progress);
    if let (Some(true), Ok(outcome)) = (show, &outcome) {
        server.client.show_message(MessageType::INFO, summary(&job.call.export, outcome)).await;
    }
    outcome.map_err(failure)
}

/// Dropping the future kills the child.
async fn in_child(job: &RunJob) -> io::Result<Result<Json, String>> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(RUN_JOB_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::inherit());
    let mut child = command.kill_on_drop(true).spawn()?;
    // It stays open until the end, so that the child notices when the server dies.
    let mut input = child.stdin.take().expect("the input is piped");
    input.write_all((serde_json::to_string(job)? + "\n").as_bytes()).await?;
    let output = child.wait_with_output().await?;
    // A driver may print too.
    let answer = output.stdout.rsplit(|&byte| byte == b'\n').find_map(|line| serde_json::from_slice(line).ok());
    Ok(answer.unwrap_or_else(|| Err(format!("the run crashed ({}); the server's log may say why", output.status))))
}

/// Such as "total(xs = [1, 2]) gave 3 on WebGPU in 1.20 ms".
fn summary(export: &str, outcome: &Json) -> String {
    let named = |values: &Json| {
        let pairs = values.as_object().into_iter().flatten().map(|(name, value)| format!("{name} = {}", shown(value)));
        pairs.collect::<Vec<_>>().join(", ")
    };
    let result = Some(&outcome["result"]).filter(|it| !it.is_null()).map(|it| format!("gave {}", shown(it)));
    let written = Some(named(&outcome["written"])).filter(|it| !it.is_empty()).map(|it| format!("wrote {it}"));
    let effects: Vec<String> = result.into_iter().chain(written).collect();
    let effects = if effects.is_empty() { "ran".to_owned() } else { effects.join(" and ") };
    let tier = Tier::ALL.into_iter().find(|tier| outcome["tier"] == tier.name()).unwrap_or(Tier::Cpu).title();
    let time = outcome["times"]["totalMs"].as_f64().unwrap_or_default();
    format!("{export}({}) {effects} on {tier} in {time:.2} ms", named(&outcome["args"]))
}

fn shown(value: &Json) -> String {
    match value {
        Json::Array(elements) => format!("[{}]", shortened(elements.iter().map(shown))),
        Json::Object(fields) => {
            format!("{{ {} }}", shortened(fields.iter().map(|(name, value)| format!("{name}: {}", shown(value)))))
        }
        // A double that an `f32` holds most likely is one, and needs only the digits of that.
        Json::Number(number) if let Some(double) = number.as_f64().filter(|_| number.is_f64()) => {
            let single = double as f32;
            let text = if f64::from(single) == double { format!("{single:?}") } else { format!("{double:?}") };
            text.trim_end_matches(".0").to_owned()
        }
        other => other.to_string(),
    }
}

fn shortened(mut parts: impl ExactSizeIterator<Item = String>) -> String {
    let mut text = parts.next().unwrap_or_default();
    while (text.len() < SHOWN_LENGTH || parts.len() == 1)
        && let Some(part) = parts.next()
    {
        text = format!("{text}, {part}");
    }
    if parts.len() == 0 { text } else { format!("{text}, … {} more", parts.len()) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_value_is_cut_at_an_element_and_has_no_more_digits_than_it_needs() {
        let thirds: Vec<f64> = (1..9u8).map(|it| f64::from(f32::from(it) / 3.0)).collect();
        assert_eq!(super::shown(&json!(thirds)), "[0.33333334, 0.6666667, … 6 more]");
        assert_eq!(super::shown(&json!({ "a": [2.0, 4_000_000_001u32], "b": 0.1 })), "{ a: [2, 4000000001], b: 0.1 }");
    }
}
