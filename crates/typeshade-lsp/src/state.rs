//! What the worker owns: the project, and what it knows of each open document.

mod open_documents;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::{FileChangeType, FileEvent, Url};
use typeshade_compiler::{CONFIG_FILE_NAME, ConfigError, Database, Project};
use typeshade_disk::{Disk, find_shaders, has_shader_name};

pub use self::open_documents::Document;
use crate::capabilities::ClientSupport;
use crate::diagnostics;
use crate::events::Event;
use crate::progress::Progress;
use crate::scratch::Scratch;
use crate::settings::Settings;
use crate::view::View;

/// How many files are read between two reports of progress.
const INDEX_BATCH: usize = 256;

pub struct State {
    pub project: Project,
    pub documents: BTreeMap<Url, Document>,
    pub folders: Vec<Folder>,
    pub client: ClientSupport,
    pub settings: Settings,
    pub scratch: Arc<Scratch>,
    /// Whether every shader of the folders is loaded. Nothing waits for that unless it needs them all.
    is_indexed: bool,
    untitled_count: u32,
    /// Its diagnostics are pushed first.
    last_edited: Option<Url>,
    /// Since the project last started over.
    edit_count: usize,
    broken_settings: Vec<ConfigError>,
    events: UnboundedSender<Event>,
}

pub struct Folder {
    /// As the client spells it, which may be through a link.
    pub path: PathBuf,
    pub canonical: PathBuf,
}

impl State {
    pub fn new(events: UnboundedSender<Event>, scratch: Arc<Scratch>) -> Self {
        Self {
            project: Project::with_database(Arc::new(Disk), Database::for_editor(None)),
            documents: BTreeMap::new(),
            folders: Vec::new(),
            client: ClientSupport::default(),
            settings: Settings::default(),
            scratch,
            is_indexed: false,
            untitled_count: 0,
            last_edited: None,
            edit_count: 0,
            broken_settings: Vec::new(),
            events,
        }
    }

    pub fn change_folders(&mut self, added: &[Url], removed: &[Url]) {
        let is_removed = |folder: &mut Folder| removed.iter().filter_map(file_path).any(|path| path == folder.path);
        for folder in self.folders.extract_if(.., is_removed) {
            self.project.unload(&folder.canonical);
        }
        for path in added.iter().filter_map(file_path) {
            self.folders.push(Folder { canonical: self.project.canonical_path(&path), path });
        }
        self.is_indexed = false;
    }

    pub fn change_files(&mut self, changes: &[FileEvent]) {
        let mut paths = Vec::new();
        for (change, path) in changes.iter().filter_map(|change| Some((change, file_path(&change.uri)?))) {
            let is_new_shader = change.typ == FileChangeType::CREATED && (has_shader_name(&path) || path.is_dir());
            self.is_indexed &= !is_new_shader && !path.ends_with(CONFIG_FILE_NAME);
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
        if paths.is_empty() {
            return;
        }
        self.project.refresh(&paths);
        self.outdate_all();
    }

    pub fn change_settings(&mut self, settings: Settings) {
        if self.settings != settings {
            self.settings = settings;
            self.send(Event::Refresh);
        }
    }

    /// Loads every shader of the workspace folders.
    pub fn index(&mut self, progress: &Progress) {
        if std::mem::replace(&mut self.is_indexed, true) {
            return;
        }
        let folders: Vec<&Path> = self.folders.iter().map(|folder| folder.canonical.as_path()).collect();
        let found = find_shaders(&mut self.project, &folders).files;
        for (number, batch) in found.chunks(INDEX_BATCH).enumerate() {
            progress.report(number * INDEX_BATCH, found.len());
            self.project.load_all(batch);
        }
        tracing::info!("indexed {} files", found.len());
    }

    /// No client pulls for a `typeshade.toml`, so its fault is always pushed.
    fn publish_broken_settings(&mut self) {
        let open_files = self.documents.values().filter_map(|document| document.file);
        let broken: Vec<ConfigError> = self.project.config_errors(open_files).into_iter().cloned().collect();
        let before = std::mem::replace(&mut self.broken_settings, broken.clone());
        let view = View::new(self);
        let mended = before.iter().filter(|old| broken.iter().all(|new| new.path != old.path)).map(|old| (old, vec![]));
        let fresh =
            broken.iter().filter(|new| !before.contains(new)).map(|it| (it, vec![diagnostics::of_settings(it)]));
        for (error, diagnostics) in mended.chain(fresh) {
            if let Some(uri) = view.uri_of_path(&error.path) {
                self.send(Event::Publish(uri, None, diagnostics));
            }
        }
    }

    fn outdate_all(&mut self) {
        self.documents.values_mut().for_each(Document::outdate);
        self.publish_broken_settings();
        self.send(Event::Refresh);
    }

    fn send(&self, event: Event) {
        _ = self.events.send(event);
    }
}

pub fn file_path(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}
