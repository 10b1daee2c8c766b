//! A run or a drawing in a child process, since a GPU driver may hang or crash.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::{ProgressToken, Url};
use typeshade_compiler::describe_io_error;

use super::{open_texts, path_of};
use crate::diagnostics::Fault;
use crate::server::Server;
use crate::worker::failure;

/// The hidden command of the running executable that does a [`RunJob`]. It reads the job as one line of JSON, prints
/// a [`JobAnswer`] as JSON, and must end when its standard input closes.
pub const RUN_JOB_COMMAND: &str = "run-job";

#[derive(Debug, Serialize, Deserialize)]
pub struct RunJob {
    pub path: PathBuf,
    pub open_texts: Vec<(PathBuf, String)>,
    pub step_limit: u64,
    pub call: Call,
    /// With this, the export is a fragment entry.
    pub drawing: Option<Drawing>,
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

#[derive(Debug, Serialize, Deserialize)]
pub struct Drawing {
    pub size: [u32; 2],
    pub out: PathBuf,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct JobAnswer {
    pub outcome: Result<Json, String>,
    /// A run that fails may have some too.
    pub faults: Vec<Fault>,
}

/// The faults of a run become diagnostics.
pub async fn perform(
    server: &Server,
    (uri, call, drawing): (Url, Call, Option<Drawing>),
    token: Option<ProgressToken>,
) -> jsonrpc::Result<Json> {
    let prepared = server.worker.ask(move |view| {
        let (settings, path) = (view.state.settings, path_of(view, &uri)?);
        let job = RunJob { path, open_texts: open_texts(view), step_limit: settings.step_limit, call, drawing };
        Ok((job, settings.timeout_seconds, view.state.edit_count))
    });
    let (job, seconds, edit_count) = prepared.await?;
    let _progress = server.progress("Running a shader", token);
    let answer = tokio::time::timeout(Duration::from_secs(seconds), in_child(&job)).await.map_err(|_| {
        failure(format!(
            "`{}` was stopped after {seconds} s; `typeshade.run.timeoutSeconds` sets that",
            job.call.export
        ))
    })?;
    let JobAnswer { outcome, faults } =
        answer.map_err(|error| failure(format!("cannot start a process: {}", describe_io_error(&error))))?;
    if job.drawing.is_none() {
        server.worker.tell(move |state| state.show_faults(faults, edit_count));
    }
    outcome.map_err(failure)
}

/// Dropping the future kills the child.
async fn in_child(job: &RunJob) -> io::Result<JobAnswer> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(RUN_JOB_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::inherit());
    let mut child = command.kill_on_drop(true).spawn()?;
    // It stays open until the end, so that the child notices when the server dies.
    let mut input = child.stdin.take().expect("the input is piped");
    input.write_all((serde_json::to_string(job)? + "\n").as_bytes()).await?;
    let output = child.wait_with_output().await?;
    // A driver may print too.
    let answer = output.stdout.rsplit(|&byte| byte == b'\n').find_map(|line| serde_json::from_slice(line).ok());
    let crash = format!("the run crashed ({}); the server's log may say why", output.status);
    Ok(answer.unwrap_or(JobAnswer { outcome: Err(crash), faults: Vec::new() }))
}
