//! Keeps the project in step with the disk. A client's reports may come late or never, so the server also looks.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use tower_lsp::lsp_types::{FileChangeType, FileEvent, Url};
use typeshade_compiler::{CONFIG_FILE_NAME, FileId, steers_imports};
use typeshade_disk::{find_shaders, has_shader_name};

use super::State;
use crate::progress::Progress;
use crate::uri::file_path;
use crate::view::View;

/// How many files are read between two reports of progress.
const INDEX_BATCH: usize = 256;

/// The shaders of the workspace folders. Nothing waits for them to be loaded unless it needs them all.
#[derive(Default)]
pub struct Index {
    /// What the last search found and is yet to be loaded. `None` when the folders must be searched.
    unloaded: Option<Vec<PathBuf>>,
}

impl Index {
    pub fn search_again(&mut self) {
        self.unloaded = None;
    }
}

impl State {
    pub fn change_files(&mut self, changes: &[FileEvent]) {
        let mut paths = Vec::new();
        for (change, path) in changes.iter().filter_map(|change| Some((change, file_path(&change.uri)?))) {
            let is_new_shader = change.typ == FileChangeType::CREATED && (has_shader_name(&path) || path.is_dir());
            if is_new_shader {
                self.index.search_again();
            }
            // A build that writes thousands of other files must not cost a check each.
            let is_loaded = |file| self.project.path(file).starts_with(&path);
            let is_read = path.extension().is_none_or(|ending| ["ts", "json", "toml"].iter().any(|it| ending == *it));
            if is_read
                || is_new_shader
                || change.typ == FileChangeType::DELETED && self.project.file_ids().any(is_loaded)
            {
                paths.push(path);
            }
        }
        if !paths.is_empty() {
            self.refresh(paths);
        }
    }

    /// Reads again whatever has changed on disk. It costs a `stat` for each file that was ever read.
    pub fn catch_up(&mut self) {
        self.refresh(Vec::new());
    }

    /// As [`Self::catch_up`], if the document's imports or settings have changed. This is cheap enough for a keystroke.
    pub fn catch_up_with_imports(&mut self, uri: &Url) {
        self.apply_edits();
        let file = View::new(self).shader(uri).map(|shader| shader.file);
        if self.doubts_disk {
            self.catch_up();
        } else if let Some(file) = file {
            self.catch_up_with_file(file);
        }
    }

    pub(super) fn catch_up_with_file(&mut self, file: FileId) {
        let imported = self.project.import_closure(&[file]).into_iter().skip(1);
        let settings = self.project.config(file).path.as_deref();
        if self.disk.has_changed(imported.map(|(file, _)| self.project.path(file)).chain(settings)) {
            self.catch_up();
        }
    }

    /// Loads every shader of the workspace folders.
    pub fn index_all(&mut self, progress: &Progress) {
        let total = self.unloaded().len();
        let mut done = 0;
        while self.index_some(INDEX_BATCH) {
            done += INDEX_BATCH;
            progress.report(done.min(total), total);
        }
    }

    /// Loads up to `count` more shaders of the workspace folders. Returns whether there was one.
    pub(super) fn index_some(&mut self, count: usize) -> bool {
        let unloaded = self.unloaded();
        let batch: Vec<PathBuf> = unloaded.drain(..count.min(unloaded.len())).collect();
        self.project.load_all(&batch);
        !batch.is_empty()
    }

    fn unloaded(&mut self) -> &mut Vec<PathBuf> {
        self.index.unloaded.get_or_insert_with(|| {
            let folders: Vec<&Path> = self.folders.iter().map(|folder| folder.canonical.as_path()).collect();
            let found = find_shaders(&mut self.project, &folders).files;
            tracing::info!("found {} shaders", found.len());
            found
        })
    }

    /// Reads again the `reported` files and folders, and whatever else has changed.
    fn refresh(&mut self, reported: Vec<PathBuf>) {
        self.doubts_disk = false;
        let all = reported.into_iter().chain(self.disk.take_changed());
        let changed: FxHashSet<PathBuf> = all.map(|path| self.project.canonical_path(&path)).collect();
        if changed.is_empty() {
            return;
        }
        for path in self.project.file_ids().map(|file| self.project.path(file)) {
            if path.ancestors().any(|above| changed.contains(above)) {
                self.closed.note_change(path);
            }
        }
        for path in &changed {
            let is_settings = path.ends_with(CONFIG_FILE_NAME);
            if is_settings {
                self.index.search_again();
            }
            if is_settings || steers_imports(path) || has_shader_name(path) {
                self.closed.note_change(path);
            }
        }
        self.project.refresh(&Vec::from_iter(changed));
        self.outdate_all();
    }
}
