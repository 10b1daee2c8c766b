//! `typeshade.build`. It loads a fresh project as the command line does, so the two give the same bytes, and edits
//! neither wait for it nor cancel it.

mod layout;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Location, ProgressToken, Url};
use typeshade_compiler::{BuildOptions, CheckOptions, Encoding, FileId, Project, describe_io_error, threads};
use typeshade_disk::{Disk, write_output};

use self::layout::{Group, Layout, Source};
use super::{open_texts, path_of};
use crate::progress::Progress;
use crate::server::Server;
use crate::uri::{self, file_path};
use crate::view::{View, range_of_lines};
use crate::worker::{failure, internal_error};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Argument {
    uri: Option<Url>,
    target: String,
    out_dir: String,
    /// For the workspace folders that have another.
    #[serde(default)]
    out_dirs: HashMap<Url, String>,
}

struct Build {
    /// With `None`, the whole workspace.
    file: Option<PathBuf>,
    sources: Vec<Source>,
    open_texts: Vec<(PathBuf, String)>,
    options: BuildOptions,
    encoding: Encoding,
}

pub async fn build(server: &Server, argument: Argument, token: Option<ProgressToken>) -> Result<Json> {
    let build = server.worker.ask(|view| Build::new(view, argument)).await?;
    let progress = server.progress("Building shaders", token);
    let (reply, outcome) = oneshot::channel();
    let work = move || {
        let outcome = build.run(&progress, &|| reply.is_closed());
        drop(progress);
        _ = reply.send(outcome);
    };
    threads::spawn("build", work).map_err(failure)?;
    outcome.await.unwrap_or_else(|_| Err(internal_error()))
}

impl Build {
    fn new(view: &View<'_>, argument: Argument) -> Result<Self> {
        let target = argument.target.parse().map_err(Error::invalid_params)?;
        let source = |folder: &Path, out_dir: &str| {
            let by_uri = Url::parse(out_dir).ok().and_then(|uri| file_path(&uri));
            Source { folder: folder.to_owned(), out_dir: by_uri.unwrap_or_else(|| folder.join(out_dir)) }
        };
        let sources = view.state.folders.iter().map(|folder| {
            let own = argument.out_dirs.iter().find(|(uri, _)| file_path(uri).is_some_and(|path| path == folder.path));
            source(&folder.canonical, own.map_or(&argument.out_dir, |(_, out_dir)| out_dir))
        });
        let mut sources: Vec<Source> = sources.collect();
        let file = argument.uri.as_ref().map(|uri| path_of(view, uri)).transpose()?;
        match &file {
            None if sources.is_empty() => return Err(failure("no folder is open; build one file instead")),
            Some(file) if sources.iter().all(|it| !file.starts_with(&it.folder)) => {
                sources.push(source(file.parent().unwrap_or(file), &argument.out_dir));
            }
            _ => {}
        }
        Ok(Self {
            file,
            sources,
            open_texts: open_texts(view),
            options: BuildOptions { target, ..BuildOptions::default() },
            encoding: view.state.client.encoding,
        })
    }

    fn run(self, progress: &Progress, is_cancelled: &dyn Fn() -> bool) -> Result<Json> {
        let mut project = Project::new(Arc::new(Disk));
        for (path, text) in &self.open_texts {
            project.set_text(path, text.as_str());
        }
        let layout = Layout::find(&mut project, &self.sources, self.file.as_deref());
        if let Some((path, why)) = layout.unreadable.first() {
            return Err(cannot("search", path, why));
        }
        let groups = layout.groups(self.file.as_deref());
        let roots = groups.iter().map(|group| self.load(&mut project, group)).collect::<Result<Vec<_>>>()?;
        if roots.is_empty() {
            return Err(failure("found no `*.shade.ts` file in the workspace"));
        }
        let on_progress = |done, files| progress.report(done, files);
        project.check(&roots.concat(), &CheckOptions { on_progress: Some(&on_progress), ..CheckOptions::default() });
        let go_on = || if is_cancelled() { Err(Error::request_cancelled()) } else { Ok(()) };
        let (mut outcomes, mut errors) = (Vec::new(), Vec::new());
        for (Group { out_dir, base, .. }, roots) in groups.iter().zip(&roots) {
            go_on()?;
            let built = project.build_below(base, roots, &self.options).map_err(failure)?;
            go_on()?;
            for output in &built.outputs {
                let cannot_write = |error| cannot("write", &out_dir.join(&output.path), &describe_io_error(&error));
                outcomes.push(write_output(out_dir, output).map_err(cannot_write));
            }
            errors.extend(built.errors);
        }
        // A file that cannot be written holds back no other.
        let written = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
        let written: Json = written.iter().map(|path| path.to_string_lossy()).collect();
        let is_read = |path: &Path| project.import_closure(&roots.concat()).iter().any(|it| project.path(it.0) == path);
        let skipped: Json =
            layout.misnamed.iter().filter(|path| !is_read(path)).map(|it| it.to_string_lossy()).collect();
        let errors = project.in_order(errors).into_iter().map(|error| {
            let range = range_of_lines(project.lines(error.at.file), error.at.range, self.encoding);
            let uri = std::path::absolute(project.path(error.at.file)).ok().and_then(|it| uri::of_path(&it));
            json!({ "location": uri.map(|uri| Location::new(uri, range)), "message": error.message })
        });
        Ok(json!({ "written": written, "errors": errors.collect::<Json>(), "skipped": skipped }))
    }

    fn load(&self, project: &mut Project, group: &Group<'_>) -> Result<Vec<FileId>> {
        let load = |&path: &&Path| match project.file_at(path) {
            Some(file) if self.open_texts.iter().any(|(open, _)| open == path) => Ok(file),
            _ => project.load(path).map_err(|error| cannot("read", path, &describe_io_error(&error))),
        };
        let roots = group.files.iter().map(load).collect::<Result<Vec<FileId>>>()?;
        let files = project.import_closure(&roots).into_iter().map(|(file, _)| file);
        match project.config_errors(files).first() {
            Some(error) => Err(failure(error)),
            None => Ok(roots),
        }
    }
}

fn cannot(verb: &str, path: &Path, why: &str) -> Error {
    failure(format!("cannot {verb} `{}`: {why}", path.display()))
}
