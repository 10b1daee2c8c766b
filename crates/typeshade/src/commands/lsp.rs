//! `typeshade lsp`, and the child process in which the server runs a function.

use std::io;

use serde_json::{Value as Json, json};
use tracing::level_filters::LevelFilter;
use typeshade_compiler::{Analysis, Tier, describe_io_error};
use typeshade_exec::run::{ErrorKind, Outcome, Request, RunError, Runner, Written, sample_arguments};
use typeshade_lsp::{Call, Ending, RunJob};

use super::run::{Printed, describe};
use crate::args::Verdicts;
use crate::console::{self, Exit, Failure};
use crate::render::Place;
use crate::workspace::Workspace;

pub fn serve() -> Result<Exit, Failure> {
    let level = std::env::var("TYPESHADE_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::WARN);
    tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).log_internal_errors(false).init();
    let ending = typeshade_lsp::serve().map_err(|error| Failure::io("cannot start the server", &error))?;
    // The protocol asks for 1 when there was no `shutdown`.
    Ok(Exit::findings_if(ending == Ending::Abrupt))
}

pub fn run_job() -> Result<Exit, Failure> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(|error| Failure::io("cannot read the job", &error))?;
    let job: RunJob = serde_json::from_str(&line).map_err(|error| Failure::new(format!("a bad job: {error}")))?;
    std::thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(Exit::CouldNotRun as i32);
    });
    console::write(format!("\n{}\n", json!(answer(job))).as_bytes()).map(|()| Exit::Done)
}

fn answer(job: RunJob) -> Result<Json, String> {
    let mut workspace = Workspace::new(&[], Verdicts::default());
    for (path, text) in job.open_texts {
        workspace.project.set_text(path, text);
    }
    let root = workspace.project.load(&job.path).or_else(|error| {
        let untitled = workspace.project.file_at(&job.path);
        untitled.ok_or_else(|| format!("cannot read `{}`: {}", workspace.show(&job.path), describe_io_error(&error)))
    })?;
    let analysis = workspace.project.clean_analysis(root).map_err(|errors| {
        let first = errors.first().map(|error| format!(": {}: {}", Place::new(&workspace, error.at), error.message));
        format!("the program has errors{}", first.unwrap_or_default())
    })?;
    run(&workspace, &analysis, job.call, job.step_limit).map_err(|error| describe(&workspace, &error))
}

fn run(workspace: &Workspace, analysis: &Analysis, call: Call, step_limit: u64) -> Result<Json, RunError> {
    let usage = |message| RunError::new(ErrorKind::Usage, message);
    let tier = |name: String| [Tier::Cpu, Tier::WebGpu].into_iter().find(|tier| tier.name() == name);
    let workgroups = |counts: Vec<u32>| (counts.len() <= 3).then(|| [0, 1, 2].map(|it| *counts.get(it).unwrap_or(&1)));
    let request = Request {
        args: call.args.map_or_else(|| sample_arguments(analysis, &call.export), Ok)?,
        export: call.export,
        tier: call.tier.map(|it| tier(it).ok_or_else(|| usage("`tier` must be `cpu` or `webgpu`"))).transpose()?,
        workgroups: (call.workgroups)
            .map(|it| workgroups(it).ok_or_else(|| usage("`workgroups` has at most three numbers")))
            .transpose()?,
        constants: call.constants.into_iter().flatten().collect(),
        step_limit: Some(step_limit),
        ..Request::default()
    };
    let timed = |outcome: Outcome<Written>| json!(Printed::new(workspace, &outcome));
    let runner = Runner::new();
    let mut json = match call.compare.unwrap_or_default().then(|| runner.compare(analysis, &request)) {
        None => timed(runner.run_for_data(analysis, &request)?),
        Some(Ok(comparison)) => {
            let is_within_rounding = comparison.is_within_rounding(&request.args);
            let mut json = timed(comparison.webgpu);
            json["withinRounding"] = is_within_rounding.into();
            (json["cpu"], json["difference"]) = (timed(comparison.cpu), json!(comparison.difference));
            json
        }
        Some(Err(error)) if matches!(error.kind, ErrorKind::Unavailable | ErrorKind::Unsupported) => {
            let on_cpu = runner.run_for_data(analysis, &Request { tier: Some(Tier::Cpu), ..request.clone() })?;
            timed(Outcome { passed_over: vec![(Tier::WebGpu, error.message)], ..on_cpu })
        }
        Some(Err(error)) => return Err(error),
    };
    json["args"] = request.args.into();
    Ok(json)
}
