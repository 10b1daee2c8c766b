//! What a question sees, and the conversions between the compiler's places and the protocol's.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;

use rustc_hash::FxHashMap;
use tower_lsp::lsp_types as lsp;
use tower_lsp::lsp_types::Url;
use typeshade_compiler::{Encoding, FileId, LineIndex, Location, Origin, Position, Snapshot, TextRange};
use typeshade_diagnostics::Edit;

use crate::state::{Document, State};
use crate::uri::{self, file_path};

pub struct View<'a> {
    pub state: &'a State,
    /// Its own, so that cancelling it touches no other question.
    pub snapshot: Snapshot,
    uris: RefCell<FxHashMap<FileId, Option<Url>>>,
}

/// A view of one open shader.
pub struct Shader<'a> {
    view: &'a View<'a>,
    pub uri: &'a Url,
    pub file: FileId,
    pub document: &'a Document,
}

impl<'a> Deref for Shader<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        self.view
    }
}

impl<'a> View<'a> {
    pub fn new(state: &'a State) -> Self {
        Self { state, snapshot: state.project.snapshot(), uris: RefCell::default() }
    }

    /// `None` for a document that is not open, or is no shader.
    pub fn shader(&self, uri: &Url) -> Option<Shader<'_>> {
        let (uri, document) = self.state.documents.get_key_value(uri).or_else(|| {
            let path = self.state.project.canonical_path(&file_path(uri)?);
            self.state.documents.iter().find(|(_, document)| document.path == path)
        })?;
        let file = document.file?;
        self.uris.borrow_mut().insert(file, Some(uri.clone()));
        Some(Shader { view: self, uri, file, document })
    }

    /// A loaded file, open or not.
    pub fn file(&self, uri: &Url) -> Option<FileId> {
        let saved = || self.snapshot.file_at(&self.state.project.canonical_path(&file_path(uri)?));
        self.shader(uri).map(|shader| shader.file).or_else(saved)
    }

    pub fn uri_of(&self, file: FileId) -> Option<Url> {
        let find = || match self.snapshot.origin(file) {
            Origin::BuiltIn => {
                let copy = self.state.scratch.write(self.snapshot.path(file), self.snapshot.text(file));
                uri::of_path(&copy.ok()?)
            }
            _ => self.uri_of_path(self.snapshot.path(file)),
        };
        self.uris.borrow_mut().entry(file).or_insert_with(find).clone()
    }

    /// A canonical path as the client would spell it, so that it does not open one file twice.
    pub fn uri_of_path(&self, path: &Path) -> Option<Url> {
        if let Some((uri, _)) = self.state.documents.iter().find(|(_, document)| document.path == path) {
            return Some(uri.clone());
        }
        let mut folders = self.state.folders.iter();
        let respelled = folders.find_map(|folder| Some(folder.path.join(path.strip_prefix(&folder.canonical).ok()?)));
        let known = self.state.folders.iter().map(|folder| &folder.uri).chain(self.state.documents.keys());
        uri::of_path_near(respelled.as_deref().unwrap_or(path), known)
    }

    /// Whether the file is that of a [foreign](Document::is_foreign) document.
    pub fn is_foreign(&self, file: FileId) -> bool {
        self.state.documents.values().any(|document| document.is_foreign && document.file == Some(file))
    }

    pub fn offset_in(&self, file: FileId, position: lsp::Position) -> u32 {
        let position = Position { line: position.line, column: position.character };
        self.snapshot.lines(file).offset(position, self.state.client.encoding)
    }

    pub fn range_in(&self, file: FileId, range: TextRange) -> lsp::Range {
        range_of_lines(self.snapshot.lines(file), range, self.state.client.encoding)
    }

    pub fn location(&self, at: Location) -> Option<lsp::Location> {
        Some(lsp::Location::new(self.uri_of(at.file)?, self.range_in(at.file, at.range)))
    }

    pub fn locations(&self, places: impl IntoIterator<Item = Location>) -> Vec<lsp::Location> {
        places.into_iter().filter_map(|at| self.location(at)).collect()
    }

    /// New lines end as the file's own do.
    pub fn text_edit(&self, edit: &Edit<Location>) -> lsp::TextEdit {
        let text = edit.text.replace("\r\n", "\n").replace('\n', self.snapshot.lines(edit.at.file).line_end());
        lsp::TextEdit::new(self.range_in(edit.at.file, edit.at.range), text)
    }

    pub fn workspace_edit(&self, edits: &[Edit<Location>]) -> lsp::WorkspaceEdit {
        let mut changes: HashMap<Url, Vec<lsp::TextEdit>> = HashMap::new();
        for edit in edits {
            if let Some(uri) = self.uri_of(edit.at.file) {
                changes.entry(uri).or_default().push(self.text_edit(edit));
            }
        }
        lsp::WorkspaceEdit::new(changes)
    }
}

impl Shader<'_> {
    pub fn offset(&self, position: lsp::Position) -> u32 {
        self.offset_in(self.file, position)
    }

    pub fn text_range(&self, range: lsp::Range) -> TextRange {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        TextRange::new(start.min(end), start.max(end))
    }

    pub fn range(&self, range: TextRange) -> lsp::Range {
        self.range_in(self.file, range)
    }

    pub fn position(&self, offset: u32) -> lsp::Position {
        self.range(TextRange::empty(offset)).start
    }
}

pub fn range_of_lines(lines: &LineIndex, range: TextRange, encoding: Encoding) -> lsp::Range {
    let [start, end] = [range.start, range.end].map(|offset| {
        let Position { line, column } = lines.position(offset, encoding);
        lsp::Position::new(line, column)
    });
    lsp::Range::new(start, end)
}
