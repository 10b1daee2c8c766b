//! `typeshade build`.

use std::io::IsTerminal;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use typeshade_compiler::{BuildOptions, Built, CheckOptions, Contents, Output, Severity, Target};
use typeshade_diagnostics::count;
use typeshade_disk::write_output;

use crate::args::{Build, SourceMapPlace};
use crate::console::{self, Exit, Failure};
use crate::workspace::Workspace;

const NOT_IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub fn run(args: &Build) -> Result<Exit, Failure> {
    let workspace = Workspace::open(&args.paths, args.verdicts)?;
    let (project, roots) = (&workspace.project, &workspace.roots);
    if args.out_dir.is_none() && roots.len() > 1 {
        return Err(Failure::new(format!("building {} needs `--out-dir`", count(roots.len(), "file"))));
    }
    if args.console && args.target != Target::Js {
        return Err(Failure::new("`--console` needs `--target js`, since the runtime prints the lines"));
    }
    let options =
        BuildOptions { target: args.target, fp64_flavor: args.emulation.fp64_flavor, records_console: args.console };
    let mut built = project.build_all(roots, &options).map_err(|error| Failure::new(error.to_string()))?;

    add_source_maps(&workspace, args, &mut built)?;
    let mut warnings = project.check(roots, &CheckOptions::default()).findings;
    warnings.extend(roots.iter().filter(|_| args.console).flat_map(|&root| project.unrecorded_calls(root)));
    warnings.retain(|finding| finding.severity == Severity::Warning);
    workspace.tell(&warnings);
    workspace.tell(&built.errors);

    let mut exit = workspace.exit.max(Exit::findings_if(!built.errors.is_empty()));
    let Some(folder) = &args.out_dir else { return print(&built.outputs).map(|()| exit) };
    let mut written = 0;
    for output in &built.outputs {
        match write_output(folder, output) {
            Ok(_) => written += 1,
            Err(error) => exit = workspace.failure("write", &folder.join(&output.path), &error).report(),
        }
    }
    console::note(format!("built {} in `{}`", count(written, "file"), folder.display()));
    Ok(exit)
}

fn add_source_maps(workspace: &Workspace, args: &Build, built: &mut Built) -> Result<(), Failure> {
    let place = match (args.source_map, &args.out_dir) {
        _ if args.target != Target::Js => return Ok(()),
        (Some(SourceMapPlace::File), None) => return Err(Failure::new("`--source-map file` needs `--out-dir`")),
        (Some(SourceMapPlace::None), _) | (None, None) => return Ok(()),
        (place, _) => place.unwrap_or(SourceMapPlace::File),
    };
    for (module, map) in std::mem::take(&mut built.outputs).into_iter().zip(&built.source_maps) {
        let (Output { path, contents: Contents::Text(code) }, project) = (module, &workspace.project) else { continue };
        // A module on standard output stands for its shader.
        let home =
            args.out_dir.as_ref().map_or(project.path(workspace.roots[0]).to_owned(), |folder| folder.join(&path));
        let json = map.to_json(&project.canonical_path(home.parent().unwrap_or(Path::new("."))));
        let beside = path.with_added_extension("map");
        let url = match place {
            SourceMapPlace::Inline => format!("data:application/json;base64,{}", BASE64_STANDARD.encode(&json)),
            _ => utf8_percent_encode(&beside.file_name().unwrap_or_default().to_string_lossy(), NOT_IN_URL).to_string(),
        };
        built.outputs.push(Output { path, contents: Contents::Text(format!("{code}//# sourceMappingURL={url}\n")) });
        if place == SourceMapPlace::File {
            built.outputs.push(Output { path: beside, contents: Contents::Text(json) });
        }
    }
    Ok(())
}

fn print(outputs: &[Output]) -> Result<(), Failure> {
    for (position, output) in outputs.iter().enumerate() {
        if matches!(output.contents, Contents::Binary(_)) && std::io::stdout().is_terminal() {
            return Err(Failure::new("the output is binary: redirect it to a file, or give `--out-dir`"));
        }
        console::write(if position > 0 { b"\n" } else { b"" })?;
        console::write(output.contents.as_bytes())?;
    }
    Ok(())
}
