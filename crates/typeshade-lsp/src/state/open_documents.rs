//! The life of an open document: edits reach the project when they are needed, and follow-up work waits for a pause.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ropey::Rope;
use tower_lsp::lsp_types::{Diagnostic, Url};
use typeshade_compiler::FileId;
use typeshade_disk::has_shader_name;
use typeshade_ide::LastGood;

use super::State;
use crate::diagnostics;
use crate::events::Event;
use crate::uri::{file_path, inner_path};
use crate::view::View;

/// Shorter than the time between two keys. A version that stays this long gets its whole analysis, for hover and lenses.
const PAUSE: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct Document {
    /// Canonical. A document that is no file has a path at which nothing is saved.
    pub path: PathBuf,
    pub version: i32,
    /// `None` while it is no shader.
    pub file: Option<FileId>,
    pub last_good: LastGood,
    /// Whether it shows a file of another time or place, as a diff view does. The files on disk are not its world.
    pub is_foreign: bool,
    /// By its name or its language, whatever it holds.
    is_declared_shader: bool,
    /// Whether it starts with the directive. When that changes, an import of any other file may resolve differently.
    is_importable: bool,
    text: Rope,
    /// Whether the project has yet to see `text`.
    is_edited: bool,
    /// Whether it was edited since it was opened.
    was_typed_in: bool,
    /// Whether `last_good` has yet to see the project as it is.
    needs_note: bool,
    /// When `last_good` saw it, until it has been prepared too.
    noted_at: Option<Instant>,
    /// Whether the client has been told about this state, which must then be noted before it passes.
    is_seen: bool,
    needs_publishing: bool,
    /// With no version, these are from when it was closed.
    published: Option<(Option<i32>, Vec<Diagnostic>)>,
}

impl Document {
    pub fn outdate(&mut self) {
        (self.needs_note, self.needs_publishing) = (true, true);
    }
}

impl State {
    pub fn open(&mut self, uri: Url, language: &str, version: i32, text: Rope) {
        self.close(&uri);
        self.doubts_disk = true;
        let path = file_path(&uri).unwrap_or_else(|| self.unsaved_path(&uri));
        let mut document = Document {
            path: self.project.canonical_path(&path),
            version,
            is_foreign: !matches!(uri.scheme(), "file" | "untitled"),
            is_declared_shader: language == "typeshade" || has_shader_name(Path::new(uri.path())),
            text,
            is_edited: true,
            ..Document::default()
        };
        match self.closed.shown.remove(&document.path) {
            Some((shown_as, errors)) if shown_as == uri && !self.client.pulls_diagnostics => {
                document.published = Some((None, errors));
            }
            // The client would show these beside the document's own.
            Some((shown_as, _)) => self.send(Event::Publish(shown_as, None, Vec::new())),
            None => {}
        }
        self.documents.insert(uri.clone(), document);
        self.mark_seen(&uri);
    }

    /// A path for a document that is no file, in the folder from which its imports start. It hides no saved file,
    /// and with no `.ts` at its end, no import can name it.
    fn unsaved_path(&mut self, uri: &Url) -> PathBuf {
        self.untitled_count += 1;
        let named = inner_path(uri);
        let workspace = self.folders.first().map_or(Path::new("."), |folder| &folder.canonical);
        let folder = named.as_deref().and_then(Path::parent).unwrap_or(workspace);
        folder.join(format!("untitled~{}", self.untitled_count))
    }

    /// Edits wait until something needs them, so that a burst of them costs one parse.
    pub fn edit(&mut self, uri: &Url, version: i32, text: Rope) {
        if self.documents.get(uri).is_some_and(|document| document.is_seen) {
            self.note(uri);
        }
        self.edit_count += 1;
        self.show_faults(Vec::new(), self.edit_count);
        if let Some(document) = self.documents.get_mut(uri) {
            (document.version, document.text, document.is_edited) = (version, text, true);
            document.was_typed_in = true;
            self.last_edited = Some(uri.clone());
        }
    }

    pub fn close(&mut self, uri: &Url) {
        // A document that is closed at once has not reached the project yet, and its errors would be missed.
        if self.documents.get(uri).is_some_and(|document| document.is_edited && document.file.is_none()) {
            self.apply_edits();
        }
        let Some(closed) = self.documents.remove(uri) else { return };
        let pushed = closed.published.map(|(_, diagnostics)| diagnostics).unwrap_or_default();
        if let Some(twin) = self.documents.values_mut().find(|document| document.path == closed.path) {
            twin.is_edited = true;
        } else if let Some(file) = self.project.file_at(&closed.path) {
            let last_text = self.project.tree(file).text.clone();
            self.project.close(&closed.path);
            if self.project.tree(file).text != last_text && file_path(uri).is_some() {
                self.closed.note_change(&closed.path);
            }
            self.outdate_all();
        }
        self.apply_edits();
        if let Some(file) = closed.file {
            self.catch_up_with_file(file);
        }
        self.closed.shown.insert(closed.path.clone(), (uri.clone(), pushed));
        self.publish_closed(closed.path);
    }

    /// Shows the project the text of each edited document. Returns whether there was one.
    pub fn apply_edits(&mut self) -> bool {
        let (mut changed, mut has_new_file) = (Vec::new(), false);
        for document in self.documents.values_mut().filter(|document| document.is_edited) {
            document.is_edited = false;
            let text = String::from(&document.text);
            let is_shader = document.is_declared_shader || typeshade_syntax::has_directive(&text);
            let known = self.project.file_at(&document.path);
            if is_shader || known.is_some() {
                if known.map_or(document.was_typed_in, |file| self.project.text(file) != text) {
                    self.closed.note_change(&document.path);
                }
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
            document.noted_at = Some(Instant::now());
        }
    }

    /// Does a small piece of the work that no request waits for. Returns how soon the next piece is due, or `None`
    /// when there was none.
    pub fn do_one_chore(&mut self) -> Option<Duration> {
        if self.apply_edits() {
            return Some(Duration::ZERO);
        }
        let first = |is_due: fn(&Document) -> bool| {
            let edited = self.last_edited.as_ref().and_then(|uri| self.documents.get_key_value(uri));
            edited.into_iter().chain(&self.documents).find(|(_, document)| is_due(document)).map(|(uri, _)| uri.clone())
        };
        if let Some(uri) = first(|document| document.needs_publishing).filter(|_| !self.client.pulls_diagnostics) {
            self.publish(uri);
        } else if let Some(uri) = first(|document| document.needs_note) {
            self.note(&uri);
        } else if let Some(uri) = first(|document| document.noted_at.is_some()) {
            return self.prepare_after_pause(&uri);
        } else {
            return self.do_one_closed_chore();
        }
        Some(Duration::ZERO)
    }

    fn prepare_after_pause(&mut self, uri: &Url) -> Option<Duration> {
        let document = self.documents.get_mut(uri)?;
        let wait = PAUSE.saturating_sub(document.noted_at?.elapsed());
        if wait.is_zero() {
            document.noted_at = None;
            document.last_good.prepare(&self.project);
        }
        Some(wait)
    }

    fn publish(&mut self, uri: Url) {
        self.catch_up_with_imports(&uri);
        let Some(document) = self.documents.get_mut(&uri) else { return };
        (document.needs_publishing, document.is_seen) = (false, true);
        let version = Some(document.version);
        let found = View::new(self).shader(&uri).map(|shader| diagnostics::of(&shader)).unwrap_or_default();
        let Some(document) = self.documents.get_mut(&uri) else { return };
        let news = (version, found);
        if document.published.as_ref().map_or(document.file.is_some(), |published| *published != news) {
            document.published = Some(news.clone());
            self.send(Event::Publish(uri, version, news.1));
        }
    }
}
