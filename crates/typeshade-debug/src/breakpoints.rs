//! What the client wants to stop at, and the operations that this comes to.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use typeshade_diagnostics::{Rule, Span};
use typeshade_exec::interpret::{Point, Statement};
use typeshade_ir::FunctionId;

use crate::Answer;
use crate::client::{Client, Message};
use crate::program::Program;

pub const FAULTS: [Rule; 3] = [Rule::OutOfRange, Rule::NotFinite, Rule::Race];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Breakpoint {
    /// As the client counts.
    line: u32,
    pub condition: Option<String>,
    pub hit_condition: Option<String>,
    pub log_message: Option<String>,
    #[serde(skip)]
    pub id: u32,
    #[serde(skip)]
    pub hits: u64,
    #[serde(skip)]
    path: PathBuf,
}

#[derive(Deserialize)]
struct Arguments {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Breakpoint>,
}

#[derive(Deserialize)]
struct Source {
    #[serde(default)]
    path: PathBuf,
}

#[derive(Default)]
pub struct Breakpoints {
    pub all: Vec<Breakpoint>,
    /// For an operation, the id of its breakpoint.
    pub bound: FxHashMap<Point, u32>,
    pub faults: Vec<Rule>,
    /// Whether the run is of a pixel.
    pub draws: bool,
    last_id: u32,
}

impl Breakpoints {
    pub fn set_faults(&mut self, request: &Message) -> Answer {
        let filters = request.arguments["filters"].as_array().cloned().unwrap_or_default();
        self.faults = FAULTS.into_iter().filter(|rule| filters.contains(&rule.name().into())).collect();
        Ok(json!({ "breakpoints": Json::from_iter(filters.iter().map(|_| json!({ "verified": true }))) }))
    }

    /// The file itself tells where its breakpoints will be.
    pub fn set_before_launch(&mut self, client: &mut Client, request: &Message) -> Answer {
        let program = Program::load(&request.read::<Arguments>()?.source.path).ok();
        self.set(client, request, program.as_ref())
    }

    pub fn set(&mut self, client: &mut Client, request: &Message, program: Option<&Program>) -> Answer {
        let Arguments { source: Source { path }, breakpoints } = request.read()?;
        self.all.retain(|breakpoint| breakpoint.path != path);
        for breakpoint in breakpoints {
            self.last_id += 1;
            self.all.push(Breakpoint { id: self.last_id, path: path.clone(), ..breakpoint });
        }
        let all = &self.all;
        self.bound.retain(|_, id| all.iter().any(|breakpoint| breakpoint.id == *id));
        Ok(json!({ "breakpoints": self.bind(client, &path, program) }))
    }

    /// Tells the client where the breakpoints from before the launch are in this program.
    pub fn bind_all(&mut self, client: &mut Client, program: &Program) {
        self.bound.clear();
        let mut paths: Vec<PathBuf> = self.all.iter().map(|breakpoint| breakpoint.path.clone()).collect();
        paths.dedup();
        for path in paths {
            for breakpoint in self.bind(client, &path, Some(program)) {
                client.event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
            }
        }
    }

    /// Gives the breakpoints of a file as the protocol has them.
    fn bind(&mut self, client: &mut Client, path: &Path, program: Option<&Program>) -> Vec<Json> {
        let file = program.and_then(|it| Some((it, it.project.file_at(&it.project.canonical_path(path))?)));
        let statements = file.map(|(program, file)| program.statements(file, self.draws)).unwrap_or_default();
        program.iter().for_each(|program| client.note_spelling(path, &program.project));
        let mut described = Vec::new();
        for Breakpoint { id, line, .. } in self.all.iter().filter(|breakpoint| breakpoint.path == path) {
            let found = program.and_then(|it| targets(it, &statements, line.saturating_sub(client.first_line)));
            described.push(match found {
                Some((line, targets)) => {
                    self.bound.extend(targets.iter().map(|statement| (statement.point, *id)));
                    json!({ "id": id, "verified": true, "line": line + client.first_line })
                }
                None => json!({ "id": id, "verified": false, "line": line, "message": "The program has no statement here." }),
            });
        }
        described
    }
}

/// The first line from `wanted` on that has a statement in a function around it, and one such statement for each
/// function. Of a loop on one line that is the body, so that each iteration stops once.
fn targets(program: &Program, statements: &[Statement], wanted: u32) -> Option<(u32, Vec<Statement>)> {
    let line_of = |span: Span| program.line(span).map(|(_, line)| line);
    let is_around = |statement: &&Statement| {
        let extent = program.written.module[statement.point.function].extent;
        line_of(statement.at) == Some(wanted) || line_of(extent).is_some_and(|start| start <= wanted)
    };
    let line =
        statements.iter().filter(is_around).filter_map(|it| line_of(it.at)).filter(|&line| line >= wanted).min()?;
    let mut chosen: FxHashMap<FunctionId, Statement> = FxHashMap::default();
    let rank = |statement: &Statement| (Reverse(statement.loop_depth), statement.point.position);
    for statement in statements.iter().filter(|statement| line_of(statement.at) == Some(line)) {
        let best = chosen.entry(statement.point.function).or_insert(*statement);
        *best = std::cmp::min_by_key(*best, *statement, rank);
    }
    Some((line, chosen.into_values().collect()))
}
