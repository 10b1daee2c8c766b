//! `typeshade sync`.

use std::io;
use std::path::Path;

use serde_json::{Value as Json, json};
use typeshade_compiler::{BuildError, FileId, GeneratedCode, Origin};
use typeshade_diagnostics::count;
use typeshade_disk::{Decoded, write_generated};

use crate::args::Verdicts;
use crate::args::{DataFormat, SyncViews};
use crate::console::{self, Exit, Failure};
use crate::render::Place;
use crate::workspace::{Workspace, input_path};

pub fn run(args: &SyncViews) -> Result<Exit, Failure> {
    let has_none = || Workspace::new(&args.paths, Verdicts::default()).find().files.is_empty();
    if args.if_any && args.stdin_filename.is_none() && has_none() {
        return Ok(Exit::Done);
    }
    if let Some(path) = input_path(&args.paths, args.stdin_filename.as_deref())? {
        return print_view(args, path);
    }
    let workspace = Workspace::open(&args.paths, Verdicts::default())?;
    let views = workspace.project.map(&workspace.roots, |project, &root| project.host_view(root));
    let (mut exit, mut changed, mut errors) = (workspace.exit, 0, Vec::new());
    for (&root, view) in workspace.roots.iter().zip(views) {
        match view {
            Ok(view) => match update(&workspace, root, &view.text, args) {
                Ok(has_changed) => changed += usize::from(has_changed),
                Err(failure) => exit = exit.max(failure.report()),
            },
            Err(BuildError::Errors(found)) => errors.extend(found),
            Err(BuildError::Refused(reason)) => return Err(Failure::new(reason)),
        }
    }
    let errors = workspace.project.in_order(errors);
    workspace.tell(&errors);
    let verb = if args.check { "would change" } else { "changed" };
    console::note(format!("{changed} of {} {verb}", count(workspace.roots.len(), "view")));
    Ok(exit.max(Exit::findings_if(!errors.is_empty() || (args.check && changed > 0))))
}

/// Whether the saved view was missing or stale.
fn update(workspace: &Workspace, root: FileId, view: &str, args: &SyncViews) -> Result<bool, Failure> {
    let path = workspace.project.host_view_path(root);
    let saved = match Decoded::read(&path) {
        Ok(saved) => Some(saved.text.trim_start_matches('\u{feff}').replace("\r\n", "\n")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(workspace.failure("read", &path, &error)),
    };
    if saved.as_deref() == Some(view) {
        return Ok(false);
    }
    if args.check {
        let state = if saved.is_some() { "stale" } else { "missing" };
        console::write(format!("{}: {state}\n", console::one_line(&workspace.show(&path))).as_bytes())?;
    } else {
        write_generated(&path, view.as_bytes()).map_err(|error| workspace.failure("write", &path, &error))?;
    }
    Ok(true)
}

fn print_view(args: &SyncViews, path: &Path) -> Result<Exit, Failure> {
    if args.check {
        return Err(Failure::new("the view of standard input is printed, so it cannot go with `--check`"));
    }
    let workspace = Workspace::with_text(path, &console::read_input()?.text, Verdicts::default())?;
    match (workspace.project.host_view(workspace.roots[0]), args.format) {
        (Ok(view), DataFormat::Text) => console::write(view.text.as_bytes())?,
        (Ok(view), DataFormat::Json) => console::print_json(&describe(&workspace, &view))?,
        (Err(BuildError::Errors(errors)), _) => {
            workspace.tell(&errors);
            return Ok(Exit::Findings);
        }
        (Err(BuildError::Refused(reason)), _) => return Err(Failure::new(reason)),
    }
    Ok(Exit::Done)
}

fn describe(workspace: &Workspace, view: &GeneratedCode) -> Json {
    let units = |offset: u32| view.text[..offset as usize].encode_utf16().count();
    let names = view.mappings.iter().map(|it| {
        json!({ "start": units(it.generated.start), "end": units(it.generated.end), "source": Place::new(workspace, it.source) })
    });
    let files = workspace.project.import_closure(&workspace.roots).into_iter().map(|(file, _)| file);
    let files =
        files.filter(|&file| workspace.project.origin(file) != Origin::BuiltIn).map(|file| workspace.name(file));
    json!({ "text": view.text, "names": names.collect::<Json>(), "files": files.collect::<Json>() })
}
