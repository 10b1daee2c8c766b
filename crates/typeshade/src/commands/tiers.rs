//! `typeshade tiers`.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use serde_json::{Value as Json, json};
use typeshade_compiler::{Kind, Tier, Verdicts, tiers_json};

use crate::args::{DataFormat, Tiers};
use crate::console::{self, Exit, Failure, one_line};
use crate::render::Place;
use crate::workspace::Workspace;

const HEADING: Style = Style::new().bold();
const YES: Style = AnsiColor::Green.on_default();
const NO: Style = AnsiColor::Yellow.on_default();

pub fn run(args: &Tiers) -> Result<Exit, Failure> {
    let workspace = Workspace::open(&args.paths, args.verdicts)?;
    let project = &workspace.project;
    let errors = project.errors(&workspace.roots);
    workspace.tell(&errors);
    let functions = workspace.roots.iter().flat_map(|&root| project.tiers(root));
    let mut rows: Vec<_> = functions.map(|it| (Place::new(&workspace, project.locate(it.origin)), it)).collect();
    // A function that is re-exported arrives once from each root.
    rows.sort_by(|(a, first), (b, second)| (a, &first.name).cmp(&(b, &second.name)));
    rows.dedup();
    match args.format {
        DataFormat::Text => console::print(&table(&rows))?,
        DataFormat::Json => {
            console::print_json(&json!({ "version": 1, "functions": rows.iter().map(to_json).collect::<Json>() }))?;
        }
    }
    Ok(workspace.exit.max(Exit::findings_if(!errors.is_empty())))
}

fn to_json((place, verdicts): &(Place, Verdicts)) -> Json {
    let tiers = tiers_json(verdicts);
    json!({ "file": place.file, "line": place.line, "name": verdicts.name, "kind": verdicts.kind.name(), "tiers": tiers })
}

fn table(rows: &[(Place, Verdicts)]) -> String {
    if rows.is_empty() {
        return "No exported function or entry.\n".to_owned();
    }
    let width = rows.iter().map(|(_, it)| it.name.chars().count()).fold("Function".len(), usize::max);
    let mut text = format!("{HEADING}{:width$}  Kind      WebGPU  WebGL2  CPU     Declared{HEADING:#}\n", "Function");
    for (place, verdicts) in rows {
        _ = write!(text, "{:width$}  {:8}  ", verdicts.name, verdicts.kind.name());
        for tier in Tier::ALL {
            let (style, word) = if verdicts.runs(tier) { (YES, "yes") } else { (NO, "no") };
            _ = write!(text, "{style}{word:8}{style:#}");
        }
        _ = writeln!(text, "{}:{}", one_line(&place.file), place.line);
        if is_only_called(verdicts) {
            continue;
        }
        let lost: Vec<_> =
            Tier::ALL.into_iter().filter_map(|tier| Some((tier, &verdicts.lost(tier)?.reason))).collect();
        for alike in lost.chunk_by(|a, b| a.1 == b.1) {
            let tiers: Vec<&str> = alike.iter().map(|(tier, _)| tier.title()).collect();
            let tiers = if tiers.len() == Tier::ALL.len() { "tier".to_owned() } else { tiers.join(" or ") };
            _ = writeln!(text, "  no {tiers}: {}", one_line(alike[0].1));
        }
    }
    let plain = rows.iter().find(|(_, verdicts)| is_only_called(verdicts));
    if let Some(lost) = plain.and_then(|(_, verdicts)| verdicts.lost(Tier::WebGpu)) {
        _ = writeln!(text, "\nnote: {}", lost.reason);
    }
    text
}

/// All such functions have the same reason, which the table gives once.
fn is_only_called(verdicts: &Verdicts) -> bool {
    verdicts.kind == Kind::Function && verdicts.runs(Tier::Cpu)
}
