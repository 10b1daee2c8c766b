//! `typeshade run`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value as Json, json};
use typeshade_diagnostics::Span;
use typeshade_disk::Decoded;
use typeshade_exec::run::{ConsoleLine, Outcome, Request, RunError, Runner, Times, Written};

use crate::args::{DataFormat, Run};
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
    if args.file.is_dir() {
        return Err(Failure::new(format!("`{}` is a folder; name the file to run", args.file.display())));
    }
    let workspace = Workspace::open(std::slice::from_ref(&args.file), args.verdicts)?;
    let analysis = match workspace.project.clean_analysis(workspace.roots[0]) {
        Ok(analysis) => analysis,
        Err(errors) => {
            workspace.tell(&errors);
            return Ok(Exit::Findings);
        }
    };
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

fn read_arguments(given: &str) -> Result<BTreeMap<String, Box<RawValue>>, Failure> {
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

fn report(workspace: &Workspace, error: &RunError) -> Exit {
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
    console::write_with(|output| {
        outcome.result.iter().try_for_each(|result| write_line(output, result))?;
        for (name, data) in &outcome.written {
            write!(output, "{name} = ")?;
            write_line(output, data)?;
        }
        Ok(())
    })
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
