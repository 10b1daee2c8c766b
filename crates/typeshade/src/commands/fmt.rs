//! `typeshade fmt`.

use std::path::Path;

use typeshade_compiler::{Encoding, FileId, HAS_FORMATTER, Refusal};
use typeshade_diagnostics::count;
use typeshade_disk::{Disk, rewrite};

use crate::args::Fmt;
use crate::args::Verdicts;
use crate::console::{self, Exit, Failure};
use crate::workspace::{Workspace, input_path};

pub fn run(args: &Fmt) -> Result<Exit, Failure> {
    if !HAS_FORMATTER {
        return Err(Failure::new("this typeshade was built without the feature `fmt`"));
    }
    if let Some(path) = input_path(&args.paths, args.stdin_filename.as_deref())? {
        return format_input(args, path);
    }
    let workspace = Workspace::open(&args.paths, Verdicts::default())?;
    let project = &workspace.project;
    let outcomes = project.map(&workspace.roots, |snapshot, &root| snapshot.formatted(&Disk, root));
    let (mut exit, mut changed) = (workspace.exit, 0);
    for (&root, outcome) in workspace.roots.iter().zip(outcomes) {
        let (path, before) = (project.path(root), project.text(root));
        let outcome = match outcome {
            Ok(after) if after == before => continue,
            Ok(_) if args.check => list(&workspace, root).map(|()| Exit::Findings),
            Ok(after) => {
                rewrite(path, before, &after).map(|()| Exit::Done).map_err(|it| workspace.failure("format", path, &it))
            }
            Err(refusal) => {
                exit = exit.max(refuse(&workspace, root, &refusal));
                continue;
            }
        };
        changed += usize::from(outcome.is_ok());
        exit = exit.max(outcome.unwrap_or_else(Failure::report));
    }
    let verb = if args.check { "would change" } else { "changed" };
    console::note(format!("{changed} of {} {verb}", count(workspace.roots.len(), "file")));
    Ok(exit)
}

fn format_input(args: &Fmt, path: &Path) -> Result<Exit, Failure> {
    let input = console::read_input()?;
    let workspace = Workspace::with_text(path, &input.text, Verdicts::default())?;
    let root = workspace.roots[0];
    match workspace.project.formatted(&Disk, root) {
        Ok(after) if args.check && after == input.text => Ok(Exit::Done),
        Ok(_) if args.check => list(&workspace, root).map(|()| Exit::Findings),
        Ok(after) => {
            let bytes = input.encode(&after).map_err(|error| Failure::io("cannot format standard input", &error))?;
            console::write(&bytes).map(|()| Exit::Done)
        }
        Err(refusal) => Ok(refuse(&workspace, root, &refusal)),
    }
}

fn list(workspace: &Workspace, file: FileId) -> Result<(), Failure> {
    console::write(format!("{}\n", console::one_line(&workspace.name(file))).as_bytes())
}

fn refuse(workspace: &Workspace, file: FileId, refusal: &Refusal) -> Exit {
    let at = workspace.project.lines(file).position(refusal.at, Encoding::Utf16);
    let name = workspace.name(file);
    console::error(format!("{name}:{}:{}: not formatted: {}", at.line + 1, at.column + 1, refusal.reason));
    Exit::Findings
}
