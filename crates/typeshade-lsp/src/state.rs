//! What the worker owns: the project, and what it knows of each open document.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::{Diagnostic, FileChangeType, FileEvent, Url};
use typeshade_compiler::{CONFIG_FILE_NAME, ConfigError, Database, FileId, Project};
use typeshade_disk::{Disk, find_shaders, has_shader_name};
use typeshade_ide::LastGood;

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
    broken_settings: Vec<ConfigError>,
    events: UnboundedSender<Event>,
}

pub struct Folder {
    /// As the client spells it, which may be through a link.
    pub path: PathBuf,
    pub canonical: PathBuf,
}

#[derive(Default)]
pub struct Document {
    /// Canonical. A document that is no file has a path at which nothing is saved.
    pub path: PathBuf,
    pub version: i32,
    /// `None` while it is no shader.
    pub file: Option<FileId>,
    pub last_good: LastGood,
    /// By its name or its language, whatever it holds.
    is_declared_shader: bool,
    /// Whether it starts with the directive. When that changes, an import of any other file may resolve differently.
    is_importable: bool,
    text: Rope,
    /// Whether the project has yet to see `text`.
    is_edited: bool,
    /// Whether `last_good` has yet to see the project as it is.
    needs_note: bool,
    /// Whether the client has been told about this state, which must then be noted before it passes.
    is_seen: bool,
    needs_publishing: bool,
    published: Option<(i32, Vec<Diagnostic>)>,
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
            broken_settings: Vec::new(),
            events,
        }
    }

    pub fn open(&mut self, uri: Url, language: &str, version: i32, text: Rope) {
        self.close(&uri);
        let path = file_path(&uri).unwrap_or_else(|| {
            self.untitled_count += 1;
            let folder = self.folders.first().map_or(Path::new("."), |folder| &folder.canonical);
            folder.join(format!("untitled~{}.ts", self.untitled_count))
        });
        let is_declared_shader = language == "typeshade" || has_shader_name(Path::new(uri.path()));
        let path = self.project.canonical_path(&path);
        let document = Document { path, version, is_declared_shader, text, is_edited: true, ..Document::default() };
        self.documents.insert(uri.clone(), document);
        self.mark_seen(&uri);
    }

    /// Edits wait until something needs them, so that a burst of them costs one parse.
    pub fn edit(&mut self, uri: &Url, version: i32, text: Rope) {
        if self.documents.get(uri).is_some_and(|document| document.is_seen) {
            self.note(uri);
        }
        if let Some(document) = self.documents.get_mut(uri) {
            (document.version, document.text, document.is_edited) = (version, text, true);
        }
    }

    pub fn close(&mut self, uri: &Url) {
        let Some(closed) = self.documents.remove(uri) else { return };
        if closed.published.is_some_and(|(_, diagnostics)| !diagnostics.is_empty()) {
            self.send(Event::Publish(uri.clone(), None, Vec::new()));
        }
        if let Some(twin) = self.documents.values_mut().find(|document| document.path == closed.path) {
            twin.is_edited = true;
        } else if self.project.file_at(&closed.path).is_some() {
            self.project.close(&closed.path);
            self.outdate_all();
        }
    }

    pub fn change_folders(&mut self, added: &[Url], removed: &[Url]) {
        self.folders.retain(|folder| !removed.iter().filter_map(file_path).any(|path| path == folder.path));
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

    /// Shows the project the text of each edited document. Returns whether there was one.
    pub fn apply_edits(&mut self) -> bool {
        let (mut changed, mut has_new_file) = (Vec::new(), false);
        for document in self.documents.values_mut().filter(|document| document.is_edited) {
            document.is_edited = false;
            let text = String::from(&document.text);
            let is_shader = document.is_declared_shader || typeshade_syntax::has_directive(&text);
            let is_known = self.project.file_at(&document.path).is_some();
            if is_shader || is_known {
                let file = self.project.set_text(&document.path, text);
                let was_importable = document.is_importable;
                (document.file, document.is_importable) = (is_shader.then_some(file), self.project.is_shader(file));
                has_new_file |= was_importable != document.is_importable;
                changed.push(file);
            }
        }
        let importers = |&file: &FileId| if self.documents.len() > 1 { self.project.importers(file) } else { vec![] };
        let importers: Vec<FileId> = changed.iter().flat_map(importers).collect();
        let mut affects_others = false;
        for document in self.documents.values_mut() {
            let file = self.project.file_at(&document.path);
            let is_changed = file.is_some_and(|file| changed.contains(&file));
            let is_affected =
                document.file.is_some_and(|file| has_new_file && !is_changed || importers.contains(&file));
            affects_others |= is_affected;
            if is_changed || is_affected {
                document.outdate();
            }
        }
        if affects_others {
            self.send(Event::Refresh);
        }
        if has_new_file {
            self.publish_broken_settings();
        }
        !changed.is_empty()
    }

    /// Notes that the client is about to be told of the document as it is now.
    pub fn mark_seen(&mut self, uri: &Url) {
        if let Some(document) = self.documents.get_mut(uri) {
            document.is_seen = true;
        }
    }

    /// Brings a document's last good facts up to date.
    pub fn note(&mut self, uri: &Url) {
        self.apply_edits();
        let Some(document) = self.documents.get_mut(uri) else { return };
        document.is_seen = false;
        if let (true, Some(file)) = (std::mem::take(&mut document.needs_note), document.file) {
            document.last_good.note(&self.project, file);
        }
    }

    /// Does a small piece of the work that no request waits for. Returns whether there was any.
    pub fn do_one_chore(&mut self) -> bool {
        if self.apply_edits() {
            return true;
        }
        let first =
            |is_due: fn(&Document) -> bool| self.documents.iter().find(|it| is_due(it.1)).map(|it| it.0.clone());
        if let Some(uri) = first(|document| document.needs_publishing).filter(|_| !self.client.pulls_diagnostics) {
            self.publish(uri);
        } else if let Some(uri) = first(|document| document.needs_note) {
            self.note(&uri);
        } else {
            return false;
        }
        true
    }

    fn publish(&mut self, uri: Url) {
        let Some(document) = self.documents.get_mut(&uri) else { return };
        (document.needs_publishing, document.is_seen) = (false, true);
        let version = document.version;
        let found = View::new(self).shader(&uri).map(|shader| diagnostics::of(&shader)).unwrap_or_default();
        let Some(document) = self.documents.get_mut(&uri) else { return };
        let news = (version, found);
        if document.published.as_ref().map_or(document.file.is_some(), |published| *published != news) {
            document.published = Some(news.clone());
            self.send(Event::Publish(uri, Some(version), news.1));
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

impl Document {
    fn outdate(&mut self) {
        (self.needs_note, self.needs_publishing) = (true, true);
    }
}

pub fn file_path(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}
