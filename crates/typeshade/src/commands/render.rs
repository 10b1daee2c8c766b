//! `typeshade render`.

use std::io;
use std::path::Path;

use typeshade_exec::run::{Picture, Request, Runner};

use super::run::{load, read_arguments, report};
use crate::args::Render;
use crate::console::{self, Exit, Failure};

pub fn run(args: &Render) -> Result<Exit, Failure> {
    // So a slip of the hand cannot replace the shader with its picture.
    if !args.out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
        return Err(Failure::new("`--out` must end with `.png`"));
    }
    let request = Request {
        export: args.entry.clone(),
        unread_args: args.args.as_deref().map(read_arguments).transpose()?.unwrap_or_default(),
        tier: args.tier,
        constants: args.constants.clone(),
        fp64_flavor: args.emulation.fp64_flavor,
        ..Request::default()
    };
    let Some((workspace, analysis)) = load(&args.file, args.verdicts)? else { return Ok(Exit::Findings) };
    let picture = match Runner::new().render(&analysis, &request, args.size) {
        Ok(picture) => picture,
        Err(error) => return Ok(report(&workspace, &error)),
    };
    write(&picture, &args.out).map_err(|error| workspace.failure("write", &args.out, &error))?;
    picture.passed_over.iter().for_each(|reason| console::note(format!("not drawn on WebGPU: {reason}")));
    console::note(format!("drew `{}` on {}", args.out.display(), picture.tier.title()));
    Ok(Exit::Done)
}

pub fn write(picture: &Picture, path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    typeshade_disk::write_atomically(path, &picture.to_png()?)
}
