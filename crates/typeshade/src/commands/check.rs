//! `typeshade check`.

use std::path::Path;

use rustc_hash::FxHashMap;
use typeshade_compiler::{CheckOptions, Report, Severity};
use typeshade_diagnostics::count;
use typeshade_disk::rewrite;

use super::watch;
use crate::args::{Check, Format};
use crate::console::{self, Exit, Failure, Progress};
use crate::render;
use crate::workspace::{Workspace, input_path};

pub fn run(args: &Check) -> Result<Exit, Failure> {
    if let Some(path) = input_path(&args.paths, args.stdin_filename.as_deref())? {
        if args.watch {
            return Err(Failure::new("standard input is read once, so it cannot go with `--watch`"));
        }
        return check_input(args, path);
    }
    if args.watch {
        return watch::run(args);
    }
    let mut workspace = Workspace::open(&args.paths, args.verdicts)?;
    let report = if args.fix { fix_files(&mut workspace, args) } else { check(&workspace, args) };
    print(&workspace, &report, args)
}

pub fn check(workspace: &Workspace, args: &Check) -> Report {
    with_options(args, |options| workspace.project.check(&workspace.roots, options))
}

pub fn print(workspace: &Workspace, report: &Report, args: &Check) -> Result<Exit, Failure> {
    let text = render::report(workspace, report, args.format, console::is_output_coloured());
    if args.format == Format::Text {
        console::print(&text)?
    } else {
        console::write(text.as_bytes())?
    }
    if matches!(args.format, Format::Short | Format::Github) {
        console::tell(&render::text::summary(report));
    }
    Ok(verdict(report, args).max(workspace.exit))
}

fn with_options<R>(args: &Check, work: impl FnOnce(&CheckOptions<'_>) -> R) -> R {
    let progress = Progress::start();
    work(&CheckOptions {
        require_tier: args.require_tier,
        on_progress: Some(&|done, all| progress.update(done, all)),
        keeps_nothing: !args.watch && !args.fix,
    })
}

fn verdict(report: &Report, args: &Check) -> Exit {
    Exit::findings_if(report.has_errors() || (args.deny_warnings && report.count(Severity::Warning) > 0))
}

fn fix_files(workspace: &mut Workspace, args: &Check) -> Report {
    let project = &mut *workspace.project;
    let saved: FxHashMap<_, _> = workspace.roots.iter().map(|&root| (root, project.tree(root).text.clone())).collect();
    let fixed = with_options(args, |options| project.fix(&workspace.roots, options));
    let mut written = Vec::new();
    for (&file, &fixes) in &fixed.counts {
        let path = workspace.project.path(file).to_owned();
        match rewrite(&path, &saved[&file], workspace.project.text(file)) {
            Ok(()) => written.push(fixes),
            Err(error) => {
                workspace.exit = workspace.failure("fix", &path, &error).report();
                workspace.project.close(&path);
            }
        }
    }
    if !written.is_empty() {
        console::note(format!("fixed {} in {}", count(written.iter().sum(), "finding"), count(written.len(), "file")));
    }
    if written.len() == fixed.counts.len() { fixed.report } else { check(workspace, args) }
}

/// With `--fix`, the source goes to standard output, and the findings to standard error.
fn check_input(args: &Check, path: &Path) -> Result<Exit, Failure> {
    let input = console::read_input()?;
    let mut workspace = Workspace::with_text(path, &input.text, args.verdicts)?;
    if !args.fix {
        return print(&workspace, &check(&workspace, args), args);
    }
    let report = with_options(args, |options| workspace.project.fix(&workspace.roots, options)).report;
    let fixed = input.encode(workspace.project.text(workspace.roots[0]));
    console::write(&fixed.map_err(|error| Failure::io("cannot fix standard input", &error))?)?;
    console::tell(&render::report(&workspace, &report, args.format, true));
    Ok(verdict(&report, args))
}
