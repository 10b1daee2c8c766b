//! The child process in which the language server runs a function, or draws an entry.

use std::io;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use typeshade_compiler::{Analysis, Finding, Tier, describe_io_error};
use typeshade_exec::run::{ErrorKind, Outcome, Request, RunError, Runner, Written, run_checked, sample_arguments};
use typeshade_lsp::{Call, Drawing, Fault, JobAnswer, RunJob};

use super::run::{Printed, describe, faults_json, located};
use crate::args::Verdicts;
use crate::console::{self, Exit, Failure};
use crate::render::Place;
use crate::workspace::Workspace;

/// A call that suits a GPU may be far too long for the interpreter, so its check covers only its start.
const MOST_CHECKED_STEPS: u64 = 5_000_000;

pub fn run() -> Result<Exit, Failure> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(|error| Failure::io("cannot read the job", &error))?;
    let job: RunJob = serde_json::from_str(&line).map_err(|error| Failure::new(format!("a bad job: {error}")))?;
    std::thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(Exit::CouldNotRun as i32);
    });
    console::write(format!("\n{}\n", json!(answer(job))).as_bytes()).map(|()| Exit::Done)
}

fn answer(job: RunJob) -> JobAnswer {
    let (mut workspace, mut faults) = (Workspace::new(&[], Verdicts::default()), Vec::new());
    let outcome = load(&mut workspace, &job).and_then(|analysis| {
        let outcome = request(&analysis, &job).and_then(|request| match &job.drawing {
            Some(drawing) => draw(&analysis, &request, drawing),
            None => check_and_call(&workspace, &analysis, request, &job.call, &mut faults),
        });
        outcome.map_err(|error| describe(&workspace, &error))
    });
    JobAnswer { outcome, faults: faults.iter().map(|fault| Fault::new(&workspace.project, fault)).collect() }
}

fn load(workspace: &mut Workspace, job: &RunJob) -> Result<Arc<Analysis>, String> {
    for (path, text) in &job.open_texts {
        workspace.project.set_text(path, text.as_str());
    }
    let root = workspace.project.load(&job.path).or_else(|error| {
        let untitled = workspace.project.file_at(&job.path);
        untitled.ok_or_else(|| format!("cannot read `{}`: {}", workspace.show(&job.path), describe_io_error(&error)))
    })?;
    workspace.project.clean_analysis(root).map_err(|errors| {
        let first = errors.first().map(|error| format!(": {}: {}", Place::new(workspace, error.at), error.message));
        format!("the program has errors{}", first.unwrap_or_default())
    })
}

fn request(analysis: &Analysis, RunJob { call, step_limit, drawing, .. }: &RunJob) -> Result<Request, RunError> {
    let usage = |message| RunError::new(ErrorKind::Usage, message);
    let tier = |name: &String| [Tier::Cpu, Tier::WebGpu].into_iter().find(|tier| tier.name() == name);
    let workgroups = |counts: &Vec<u32>| (counts.len() <= 3).then(|| [0, 1, 2].map(|it| *counts.get(it).unwrap_or(&1)));
    Ok(Request {
        args: match call.args.clone() {
            None if drawing.is_none() => sample_arguments(analysis, &call.export)?,
            given => given.unwrap_or_default(),
        },
        export: call.export.clone(),
        tier: call
            .tier
            .as_ref()
            .map(|it| tier(it).ok_or_else(|| usage("`tier` must be `cpu` or `webgpu`")))
            .transpose()?,
        workgroups: (call.workgroups.as_ref())
            .map(|it| workgroups(it).ok_or_else(|| usage("`workgroups` has at most three numbers")))
            .transpose()?,
        constants: call.constants.clone().into_iter().flatten().collect(),
        step_limit: Some(*step_limit),
        ..Request::default()
    })
}

fn draw(analysis: &Analysis, request: &Request, Drawing { size, out }: &Drawing) -> Result<Json, RunError> {
    let picture = Runner::new().render(analysis, request, *size)?;
    super::render::write(&picture, out).map_err(|error| RunError::new(ErrorKind::Failed, describe_io_error(&error)))?;
    Ok(json!({ "path": out.to_string_lossy(), "tier": picture.tier.name() }))
}

fn check_and_call(
    workspace: &Workspace,
    analysis: &Analysis,
    request: Request,
    call: &Call,
    faults: &mut Vec<Finding>,
) -> Result<Json, RunError> {
    let step_limit = request.step_limit.min(Some(MOST_CHECKED_STEPS));
    *faults = located(workspace, run_checked(analysis, &Request { step_limit, ..request.clone() })?.faults);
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
    (json["args"], json["faults"]) = (request.args.into(), faults_json(workspace, faults));
    Ok(json)
}
