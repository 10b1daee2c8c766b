//! `typeshade run`.

mod values;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};
use typeshade_compiler::{Analysis, Finding, Tier};
use typeshade_diagnostics::{Diagnostic, Span, count};
use typeshade_disk::Decoded;
use typeshade_exec::run::{Checked, ConsoleLine, Outcome, Request, RunError, Runner, Times, Written, run_checked};

use crate::args::{DataFormat, Run, Verdicts};
use crate::console::{self, Exit, Failure};
use crate::render::Place;
use crate::workspace::Workspace;

pub fn run(args: &Run) -> Result<Exit, Failure> {
    let request = Request {
        export: args.export.clone(),
        unread_args: args.args.as_deref().map(read_arguments).transpose()?.unwrap_or_default(),
        tier: args.tier,
        workgroups: args.workgroups,
        constants: args.constants.clone(),
        fp64_flavor: args.emulation.fp64_flavor,
        tolerance: args.tolerance.unwrap_or_default(),
        repeat: args.repeat,
        ..Request::default()
    };
    let Some((workspace, analysis)) = load(&args.file, args.verdicts)? else { return Ok(Exit::Findings) };
    if args.checked {
        return checked(&workspace, &analysis, &request, args.format);
    }
    let runner = Runner::new();
    if !args.compare {
        return match runner.run_for_data(&analysis, &request) {
            Ok(outcome) => {
                print(&workspace, &outcome, args.format, Printed::new(&workspace, &outcome)).map(|()| Exit::Done)
            }
            Err(error) => Ok(report(&workspace, &error)),
        };
    }
    let comparison = match runner.compare(&analysis, &request) {
        Ok(comparison) => comparison,
        Err(error) => return Ok(report(&workspace, &error)),
    };
    let compared = Compared {
        webgpu: Printed::new(&workspace, &comparison.webgpu),
        cpu: Printed::new(&workspace, &comparison.cpu),
        difference: comparison.difference.as_deref(),
    };
    print(&workspace, &comparison.webgpu, args.format, compared)?;
    match &comparison.difference {
        Some(difference) => {
            console::error(format!("the tiers differ at {difference}"));
            if args.tolerance.is_none() {
                console::note("drivers may round floats differently; `--tolerance 1e-5` allows for that");
            }
        }
        None => console::note("the CPU and WebGPU agree"),
    }
    Ok(Exit::findings_if(comparison.difference.is_some()))
}

/// `None` for a program with errors, which it has shown.
pub fn load(file: &Path, verdicts: Verdicts) -> Result<Option<(Workspace, Arc<Analysis>)>, Failure> {
    if file.is_dir() {
        return Err(Failure::new(format!("`{}` is a folder; name the file to run", file.display())));
    }
    let workspace = Workspace::open(&[file.to_owned()], verdicts)?;
    let analysis = workspace.project.clean_analysis(workspace.roots[0]).inspect_err(|errors| workspace.tell(errors));
    Ok(analysis.ok().map(|analysis| (workspace, analysis)))
}

fn checked(workspace: &Workspace, analysis: &Analysis, request: &Request, format: DataFormat) -> Result<Exit, Failure> {
    if request.tier == Some(Tier::WebGpu) {
        return Err(Failure::new("`--checked` runs on the CPU, so it cannot have `--tier webgpu`"));
    }
    let Checked { faults, outcome } = match run_checked(analysis, request) {
        Ok(checked) => checked,
        Err(error) => return Ok(report(workspace, &error)),
    };
    let found = located(workspace, faults);
    let faults = faults_json(workspace, &found);
    match &outcome {
        Ok(outcome) => print(workspace, outcome, format, WithFaults { run: Printed::new(workspace, outcome), faults })?,
        Err(_) if format == DataFormat::Json => console::print_json(&json!({ "faults": faults }))?,
        Err(_) => {}
    }
    if format == DataFormat::Text {
        workspace.tell(&found);
        console::note(if found.is_empty() {
            "found no fault".to_owned()
        } else {
            format!("found {}", count(found.len(), "fault"))
        });
    }
    Ok(outcome.map_or_else(|error| report(workspace, &error), |_| Exit::findings_if(!found.is_empty())))
}

pub fn located(workspace: &Workspace, faults: Vec<Diagnostic>) -> Vec<Finding> {
    faults.into_iter().map(|fault| fault.map(|span| workspace.project.locate(span))).collect()
}

pub fn faults_json(workspace: &Workspace, faults: &[Finding]) -> Json {
    let described = |at, message: &str| {
        let mut place = json!(Place::new(workspace, at));
        place["message"] = message.into();
        place
    };
    let fault = |fault: &Finding| {
        let mut json = described(fault.at, &fault.message);
        json["rule"] = fault.rule.name().into();
        json["related"] = fault.related.iter().map(|label| described(label.at, &label.message)).collect();
        json
    };
    faults.iter().map(fault).collect()
}

pub fn read_arguments(given: &str) -> Result<BTreeMap<String, Box<RawValue>>, Failure> {
    let cannot_read = |error| Failure::io(format_args!("cannot read `{}`", &given[1..]), &error);
    let (text, source) = match given.strip_prefix('@') {
        Some("-") => (console::read_input()?.text, "standard input".to_owned()),
        Some(path) => (Decoded::new(&std::fs::read(path).map_err(cannot_read)?).text, format!("`{path}`")),
        None => (given.to_owned(), "`--args`".to_owned()),
    };
    match serde_json::from_str(&text) {
        Ok(arguments) => Ok(arguments),
        Err(error) if error.is_data() => {
            Err(Failure::new(format!(r#"{source} must hold an object of values by name, such as `{{"xs": [1, 2]}}`"#)))
        }
        Err(error) => Err(Failure::new(format!("{source} is not valid JSON: {error}"))),
    }
}

pub fn report(workspace: &Workspace, error: &RunError) -> Exit {
    console::error(describe(workspace, error));
    if error.exit_code() == Exit::Findings as u8 { Exit::Findings } else { Exit::CouldNotRun }
}

pub fn describe(workspace: &Workspace, error: &RunError) -> String {
    let place = error.origin.and_then(|origin| place(workspace, origin));
    place.map_or_else(|| error.message.clone(), |place| format!("{place}: {error}"))
}

fn place(workspace: &Workspace, span: Span) -> Option<Place> {
    (!span.is_generated()).then(|| Place::new(workspace, workspace.project.locate(span)))
}

fn print(
    workspace: &Workspace,
    outcome: &Outcome<Written>,
    format: DataFormat,
    json: impl Serialize,
) -> Result<(), Failure> {
    for (tier, reason) in &outcome.passed_over {
        console::note(format!("not run on {}: {reason}", tier.title()));
    }
    if format == DataFormat::Json {
        return console::write_with(|output| write_line(output, &json));
    }
    for line in &outcome.console {
        console::note(console_line(workspace, line));
    }
    let adapter = outcome.adapter.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
    let dispatches = match outcome.dispatches {
        0 => String::new(),
        1 => ", in 1 dispatch".to_owned(),
        many => format!(", in {many} dispatches"),
    };
    let width = if outcome.width > 0 { format!(" of width {}", outcome.width) } else { String::new() };
    console::note(format!("ran on {}{adapter}{dispatches}{width}", outcome.tier.title()));
    let Milliseconds { total_ms, gpu_ms } = outcome.times.into();
    let on_gpu = gpu_ms.map(|time| format!(", with {time:.3} ms on the GPU")).unwrap_or_default();
    console::note(format!("it took {total_ms:.3} ms{on_gpu}"));
    values::print(outcome)
}

fn write_line(output: &mut impl Write, json: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *output, json)?;
    writeln!(output)
}

fn console_line(workspace: &Workspace, line: &ConsoleLine) -> String {
    let mut words: Vec<String> = place(workspace, line.origin).map(|place| format!("{place}:")).into_iter().collect();
    words.extend(line.invocation.map(|id| format!("{id:?}")));
    words.extend(line.args.iter().map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
    words.join(" ")
}

/// An outcome as `--format json` has it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Printed<'a> {
    tier: &'static str,
    adapter: Option<&'a str>,
    dispatches: u32,
    width: u64,
    times: Milliseconds,
    result: Option<&'a Json>,
    #[serde(serialize_with = "by_name")]
    written: &'a Written,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pushed: &'a BTreeMap<String, u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    passed_over: Vec<Json>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    console: Vec<Json>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Milliseconds {
    total_ms: f64,
    gpu_ms: Option<f64>,
}

impl From<Times> for Milliseconds {
    fn from(times: Times) -> Self {
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        Self { total_ms: milliseconds(times.total), gpu_ms: times.gpu.map(milliseconds) }
    }
}

#[derive(Serialize)]
struct WithFaults<'a> {
    #[serde(flatten)]
    run: Printed<'a>,
    faults: Json,
}

#[derive(Serialize)]
struct Compared<'a> {
    #[serde(flatten)]
    webgpu: Printed<'a>,
    cpu: Printed<'a>,
    difference: Option<&'a str>,
}

fn by_name<S: Serializer>(written: &Written, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(written.iter().map(|(name, data)| (name, data)))
}

impl<'a> Printed<'a> {
    pub fn new(workspace: &Workspace, outcome: &'a Outcome<Written>) -> Self {
        let skipped = outcome.passed_over.iter().map(|(tier, reason)| json!({ "tier": tier.name(), "reason": reason }));
        let lines = outcome.console.iter().map(|line| {
            let at = place(workspace, line.origin);
            json!({ "method": line.method, "args": line.args, "invocation": line.invocation, "at": at })
        });
        Self {
            tier: outcome.tier.name(),
            adapter: outcome.adapter.as_deref(),
            dispatches: outcome.dispatches,
            width: outcome.width,
            times: outcome.times.into(),
            result: outcome.result.as_ref(),
            written: &outcome.written,
            pushed: &outcome.pushed,
            passed_over: skipped.collect(),
            console: lines.collect(),
        }
    }
}
