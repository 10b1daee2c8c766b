//! `typeshade build`.

use std::io::IsTerminal;

use typeshade_compiler::{BuildOptions, CheckOptions, Contents, Output, Severity, Target};
use typeshade_diagnostics::count;
use typeshade_disk::write_output;

use crate::args::Build;
use crate::console::{self, Exit, Failure};
use crate::workspace::Workspace;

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
    let built = project.build_all(roots, &options).map_err(|error| Failure::new(error.to_string()))?;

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
