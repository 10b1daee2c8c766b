//! `typeshade.build`. It loads a fresh project as the command line does, so the two give the same bytes, and edits
//! neither wait for it nor cancel it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Location, ProgressToken, Url};
use typeshade_compiler::{BuildOptions, CheckOptions, Encoding, FileId, Project, describe_io_error, threads};
use typeshade_disk::{Disk, find_shaders, write_output};

use super::{open_texts, path_of};
use crate::progress::Progress;
use crate::server::Server;
use crate::state::file_path;
use crate::view::{View, range_of_lines};
use crate::worker::{failure, internal_error};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Argument {
    uri: Option<Url>,
    target: String,
    out_dir: String,
}

struct Build {
    /// One file, or the workspace folders.
    paths: Vec<PathBuf>,
    open_texts: Vec<(PathBuf, String)>,
    options: BuildOptions,
    out_dir: PathBuf,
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
        let folders = || view.state.folders.iter().map(|folder| folder.canonical.clone());
        let paths: Vec<PathBuf> = match &argument.uri {
            Some(uri) => vec![path_of(view, uri)?],
            None => folders().collect(),
        };
        let first = paths.first().ok_or_else(|| failure("no folder is open; build one file instead"))?;
        let base = folders().find(|folder| first.starts_with(folder)).or_else(|| Some(first.parent()?.to_owned()));
        let out_dir = Url::parse(&argument.out_dir).ok().and_then(|uri| file_path(&uri));
        Ok(Self {
            out_dir: out_dir.unwrap_or_else(|| base.unwrap_or_default().join(&argument.out_dir)),
            paths,
            open_texts: open_texts(view),
            options: BuildOptions { target, ..BuildOptions::default() },
            encoding: view.state.client.encoding,
        })
    }

    fn run(self, progress: &Progress, is_cancelled: &dyn Fn() -> bool) -> Result<Json> {
        let mut project = Project::new(Arc::new(Disk));
        let roots = self.load(&mut project)?;
        let on_progress = |done, files| progress.report(done, files);
        project.check(&roots, &CheckOptions { on_progress: Some(&on_progress), ..CheckOptions::default() });
        let go_on = || if is_cancelled() { Err(Error::request_cancelled()) } else { Ok(()) };
        go_on()?;
        let built = project.build_all(&roots, &self.options).map_err(failure)?;
        go_on()?;
        let mut written = Vec::new();
        for output in &built.outputs {
            let cannot_write = |error| cannot("write", &self.out_dir.join(&output.path), &describe_io_error(&error));
            written.push(write_output(&self.out_dir, output).map_err(cannot_write)?.to_string_lossy().into_owned());
        }
        let errors = built.errors.iter().map(|error| {
            let range = range_of_lines(project.lines(error.at.file), error.at.range, self.encoding);
            let uri = std::path::absolute(project.path(error.at.file)).ok().and_then(|it| Url::from_file_path(it).ok());
            json!({ "location": uri.map(|uri| Location::new(uri, range)), "message": error.message })
        });
        Ok(json!({ "written": written, "errors": errors.collect::<Json>() }))
    }

    fn load(&self, project: &mut Project) -> Result<Vec<FileId>> {
        for (path, text) in &self.open_texts {
            project.set_text(path, text.as_str());
        }
        let found = find_shaders(project, &self.paths);
        if let Some((path, why)) = found.unreadable.first() {
            return Err(cannot("search", path, why));
        }
        let load = |path: &PathBuf| match project.file_at(path) {
            Some(file) if self.open_texts.iter().any(|(open, _)| open == path) => Ok(file),
            _ => project.load(path).map_err(|error| cannot("read", path, &describe_io_error(&error))),
        };
        let mut roots = found.files.iter().map(load).collect::<Result<Vec<FileId>>>()?;
        roots.sort_unstable_by_key(|&root| project.path(root));
        roots.dedup();
        let files = project.import_closure(&roots).into_iter().map(|(file, _)| file);
        match project.config_errors(files).first() {
            Some(error) => Err(failure(error)),
            None if roots.is_empty() => Err(failure("found no `*.shade.ts` file in the workspace")),
            None => Ok(roots),
        }
    }
}

fn cannot(verb: &str, path: &Path, why: &str) -> Error {
    failure(format!("cannot {verb} `{}`: {why}", path.display()))
}
