//! What the worker owns: the project, and what it knows of each open document.

mod closed_files;
mod open_documents;
mod saved_files;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::Url;
use typeshade_compiler::{ConfigError, Database, Project};
use typeshade_disk::TrackedDisk;

use self::closed_files::ClosedFiles;
pub use self::open_documents::Document;
use self::saved_files::Index;
use crate::capabilities::ClientSupport;
use crate::diagnostics::{self, Fault};
use crate::events::Event;
use crate::scratch::Scratch;
use crate::settings::Settings;
use crate::uri::file_path;
use crate::view::View;

pub struct State {
    pub project: Project,
    pub documents: BTreeMap<Url, Document>,
    pub folders: Vec<Folder>,
    pub client: ClientSupport,
    pub settings: Settings,
    pub scratch: Arc<Scratch>,
    pub index: Index,
    /// Those of the last run, until the next edit.
    pub faults: Vec<Fault>,
    /// It tells whether a run has seen the text that is there now.
    pub edit_count: u64,
    /// What the project reads through.
    disk: Arc<TrackedDisk>,
    /// Whether a document was opened since the last look at all files. A burst of them costs one look.
    doubts_disk: bool,
    closed: ClosedFiles,
    untitled_count: u32,
    /// Its diagnostics are pushed first.
    last_edited: Option<Url>,
    /// Since the project last started over.
    broken_settings: Vec<ConfigError>,
    events: UnboundedSender<Event>,
}

pub struct Folder {
    pub uri: Url,
    /// As the client spells it, which may be through a link.
    pub path: PathBuf,
    pub canonical: PathBuf,
}

impl State {
    pub fn new(events: UnboundedSender<Event>, scratch: Arc<Scratch>) -> Self {
        let disk = Arc::new(TrackedDisk::default());
        Self {
            project: Project::with_database(disk.clone(), Database::for_editor(None)),
            documents: BTreeMap::new(),
            folders: Vec::new(),
            client: ClientSupport::default(),
            settings: Settings::default(),
            scratch,
            index: Index::default(),
            faults: Vec::new(),
            edit_count: 0,
            disk,
            doubts_disk: false,
            closed: ClosedFiles::default(),
            untitled_count: 0,
            last_edited: None,
            broken_settings: Vec::new(),
            events,
        }
    }

    pub fn change_folders(&mut self, added: &[Url], removed: &[Url]) {
        let is_removed = |folder: &mut Folder| removed.iter().filter_map(file_path).any(|path| path == folder.path);
        for folder in self.folders.extract_if(.., is_removed) {
            self.project.unload(&folder.canonical);
            self.closed.note_change(&folder.canonical);
        }
        for (uri, path) in added.iter().filter_map(|uri| Some((uri.clone(), file_path(uri)?))) {
            self.folders.push(Folder { uri, canonical: self.project.canonical_path(&path), path });
        }
        self.index.search_again();
    }

    pub fn change_settings(&mut self, settings: Settings) {
        if self.settings != settings {
            self.settings = settings;
            self.send(Event::Refresh);
        }
    }

    /// `edit_count` is from when the run started.
    pub fn show_faults(&mut self, faults: Vec<Fault>, edit_count: u64) {
        if edit_count == self.edit_count && self.faults != faults {
            self.faults = faults;
            self.outdate_all();
        }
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
