//! The errors of shaders that are not open: one that was closed, and those that a change reaches through imports.
//!
//! They are pushed, since a client pulls only for what it shows. The work waits for a pause, and then goes one file
//! at a time, so that no request waits long for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::{Diagnostic, Url};
use typeshade_compiler::{FileId, Origin};
use typeshade_disk::has_shader_name;

use super::State;
use crate::diagnostics;
use crate::events::Event;
use crate::view::View;

const PAUSE: Duration = Duration::from_millis(300);

/// How many files one step adds to the index.
const INDEX_STEP: usize = 16;

#[derive(Default)]
pub struct ClosedFiles {
    /// Canonical paths whose importers are yet to be found.
    changed: BTreeSet<PathBuf>,
    last_change: Option<Instant>,
    unchecked: BTreeSet<PathBuf>,
    /// What the client holds, and under which URI.
    pub(super) shown: BTreeMap<PathBuf, (Url, Vec<Diagnostic>)>,
}

impl ClosedFiles {
    pub fn note_change(&mut self, path: &Path) {
        self.changed.insert(path.to_owned());
        self.last_change = Some(Instant::now());
    }
}

impl State {
    /// As [`Self::do_one_chore`].
    pub(super) fn do_one_closed_chore(&mut self) -> Option<Duration> {
        if !self.client.takes_pushes || self.closed.changed.is_empty() && self.closed.unchecked.is_empty() {
            return None;
        }
        let wait = PAUSE.saturating_sub(self.closed.last_change?.elapsed());
        if !wait.is_zero() || self.index_some(INDEX_STEP) {
            return Some(wait);
        }
        if let Some(path) = self.closed.changed.pop_first() {
            let reached = self.reached_by(&path).into_iter().map(|file| self.project.path(file).to_owned());
            self.closed.unchecked.extend(reached);
            if self.closed.changed.is_empty() {
                // Any change may have mended these.
                self.closed.unchecked.extend(self.closed.shown.keys().cloned());
                self.catch_up();
            }
        } else if let Some(path) = self.closed.unchecked.pop_first() {
            self.publish_closed(path);
        }
        Some(Duration::ZERO)
    }

    /// Tells the client of a closed file's errors, unless it holds them already.
    pub(super) fn publish_closed(&mut self, path: PathBuf) {
        let shown = self.closed.shown.remove(&path);
        let view = View::new(self);
        let errors = self.reported_file(&path).map(|file| diagnostics::errors(&view, file)).unwrap_or_default();
        let Some((uri, before)) = shown.or_else(|| Some((view.uri_of_path(&path)?, Vec::new()))) else { return };
        if errors != before {
            self.send(Event::Publish(uri.clone(), None, errors.clone()));
        }
        if !errors.is_empty() {
            self.closed.shown.insert(path, (uri, errors));
        }
    }

    /// The files in which a change at `path` may have caused an error.
    fn reached_by(&self, path: &Path) -> Vec<FileId> {
        let project = &self.project;
        let file = project.file_at(path);
        let mut reached = Vec::from_iter(file);
        match file.filter(|&file| project.is_shader(file)) {
            Some(shader) => reached.extend(project.importers(shader)),
            // No import leads here now, so those that did are among the broken ones.
            None => reached.extend(project.file_ids().filter(|&it| project.imports(it).values().any(Result::is_err))),
        }
        reached
    }

    /// The file at `path`, if it is a closed shader of the workspace.
    fn reported_file(&self, path: &Path) -> Option<FileId> {
        let file = self.project.file_at(path).filter(|_| self.client.takes_pushes)?;
        let is_shader = has_shader_name(path) || self.project.is_shader(file);
        let is_closed = self.documents.values().all(|document| document.path != path);
        let is_in_workspace = self.folders.iter().any(|folder| path.starts_with(&folder.canonical))
            && self.project.origin(file) == Origin::Project
            && !self.project.config(file).excludes(path);
        (is_shader && is_closed && is_in_workspace).then_some(file)
    }
}
