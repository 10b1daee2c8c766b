//! The state of a project at one moment, which answers every question.

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use typeshade_diagnostics::{FileId, Location, Span};
use typeshade_query::{CancellationToken, Cancelled, Host};
use typeshade_sema::{Database, Imports, db};
use typeshade_syntax::SourceFile;

use crate::{Config, ConfigError, LineIndex, source, threads};

/// Whose file it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Project,
    /// Installed under a `node_modules`.
    Package,
    /// Its path, such as `typeshade/random.shade.ts`, is relative and names nothing on disk.
    BuiltIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Saved,
    Unsaved,
    /// Deleted since it was loaded. It keeps its id, and is empty.
    Gone,
}

#[derive(Clone)]
pub(crate) struct File {
    pub path: PathBuf,
    pub origin: Origin,
    pub presence: Presence,
    pub config: Arc<Config>,
    pub lines: OnceLock<Arc<LineIndex>>,
}

#[derive(Clone, Default)]
pub(crate) struct Files {
    pub by_id: Vec<File>,
    pub by_path: FxHashMap<PathBuf, FileId>,
}

impl Files {
    pub fn present_at(&self, path: &Path) -> Option<FileId> {
        self.by_path.get(path).copied().filter(|file| self.by_id[file.0 as usize].presence != Presence::Gone)
    }
}

/// A view of a project that another thread can own. Drop it when the work is done: a change waits for that.
#[derive(Clone)]
pub struct Snapshot {
    // Dropped before `db`, so that a change that has waited for `db` need not copy the table.
    files: Arc<Files>,
    db: Database,
}

impl Snapshot {
    /// For the queries of `typeshade_sema`. Call them on a big stack: see [`threads`].
    pub fn db(&self) -> &Database {
        &self.db
    }

    /// Runs `work`, unless a change to the project or the [token](Self::cancellation_token) cuts it short.
    pub fn cancellable<R>(&self, work: impl FnOnce(&Self) -> R) -> Result<R, Cancelled> {
        Cancelled::catch(AssertUnwindSafe(|| work(self)))
    }

    /// Cancels this snapshot's work, but not that of its clones.
    pub fn cancellation_token(&self) -> CancellationToken {
        self.db.store().cancellation_token()
    }

    /// The file at a [canonical path](crate::Project::canonical_path), if it is loaded and exists.
    pub fn file_at(&self, path: &Path) -> Option<FileId> {
        self.files.present_at(path)
    }

    /// Every loaded file that exists.
    pub fn file_ids(&self) -> impl Iterator<Item = FileId> {
        (0..self.files.by_id.len() as u32).map(FileId).filter(|&file| self.exists(file))
    }

    /// False once the file has been deleted.
    pub fn exists(&self, file: FileId) -> bool {
        self.file(file).presence != Presence::Gone
    }

    /// Whether the file starts with the directive.
    pub fn is_shader(&self, file: FileId) -> bool {
        source::is_shader(self.tree(file))
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.file(file).path
    }

    pub fn origin(&self, file: FileId) -> Origin {
        self.file(file).origin
    }

    pub fn tree(&self, file: FileId) -> &SourceFile {
        db::tree(&self.db, file)
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.tree(file).text
    }

    pub fn lines(&self, file: FileId) -> &Arc<LineIndex> {
        self.file(file).lines.get_or_init(|| Arc::new(LineIndex::new(self.tree(file).text.clone())))
    }

    /// Where a span is in its file now.
    pub fn locate(&self, span: Span) -> Location {
        db::locate(&self.db, span)
    }

    pub fn config(&self, file: FileId) -> &Config {
        &self.file(file).config
    }

    /// The faults of the `typeshade.toml` files that apply to `files`, each once.
    pub fn config_errors(&self, files: impl IntoIterator<Item = FileId>) -> Vec<&ConfigError> {
        let mut errors: Vec<_> = files.into_iter().filter_map(|file| self.config(file).error.as_ref()).collect();
        errors.sort_by_key(|error| &error.path);
        errors.dedup();
        errors
    }

    /// Where each specifier of the file leads.
    pub fn imports(&self, file: FileId) -> &Imports {
        db::imports(&self.db, file)
    }

    /// The roots and all that they import, directly or not, each once, with the first root that reaches it.
    pub fn import_closure(&self, roots: &[FileId]) -> Vec<(FileId, FileId)> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<_> = roots.iter().filter(|&&root| seen.insert(root)).map(|&root| (root, root)).collect();
        let mut next = 0;
        while let Some(&(file, root)) = found.get(next) {
            found.extend(self.imports(file).values().flatten().filter(|&&it| seen.insert(it)).map(|&it| (it, root)));
            next += 1;
        }
        found
    }

    /// The loaded files that import `file`, directly or not.
    pub fn importers(&self, file: FileId) -> Vec<FileId> {
        let mut direct: FxHashMap<FileId, Vec<FileId>> = FxHashMap::default();
        for importer in self.file_ids() {
            for &imported in self.imports(importer).values().flatten() {
                direct.entry(imported).or_default().push(importer);
            }
        }
        let mut found = Vec::new();
        let mut pending = vec![file];
        while let Some(imported) = pending.pop() {
            let importers = direct.remove(&imported).unwrap_or_default();
            found.extend(importers.iter().filter(|&&importer| importer != file));
            pending.extend(importers);
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// A copy in which some files have other text, to try out an edit. Imports lead where they did. It shares no
    /// results with this snapshot, and a change to the project does not cancel its work.
    pub fn with_texts(&self, texts: &[(FileId, String)]) -> Self {
        let mut copy = Self { files: self.files.clone(), db: Database::for_editor(None) };
        for id in (0..self.files.by_id.len() as u32).map(FileId) {
            let mut tree = db::tree(&self.db, id).clone();
            if let Some((_, text)) = texts.iter().find(|(changed, _)| *changed == id) {
                tree = Arc::new(threads::on_big_stack(|| source::reparse(&tree, text.as_str().into())));
                copy.file_mut(id).lines = OnceLock::new();
            }
            copy.db.add_file(db::stem(&self.db, id).clone(), tree, db::is_portable(&self.db, id));
            copy.db.set_imports(id, self.imports(id).clone());
        }
        copy
    }

    /// A copy that knows only `files`, shares no results with this snapshot, and can never change.
    pub(crate) fn frozen(&self, files: impl IntoIterator<Item = FileId>) -> Self {
        Self { files: self.files.clone(), db: Database::frozen(&self.db.inputs(files)) }
    }

    pub(crate) fn new(db: Database) -> Self {
        Self { files: Arc::default(), db }
    }

    /// `work` for each item, in parallel. The results keep their order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&Self, &T) -> R + Sync + Send) -> Vec<R> {
        match items {
            [item] => vec![threads::on_big_stack(|| work(self, item))],
            _ => threads::map_with(self.clone(), items, work),
        }
    }

    pub(crate) fn files(&self) -> &Files {
        &self.files
    }

    pub(crate) fn file(&self, file: FileId) -> &File {
        &self.files.by_id[file.0 as usize]
    }

    pub(crate) fn file_mut(&mut self, file: FileId) -> &mut File {
        &mut Arc::make_mut(&mut self.files).by_id[file.0 as usize]
    }

    pub(crate) fn db_mut(&mut self) -> &mut Database {
        &mut self.db
    }

    pub(crate) fn push(&mut self, stem: SmolStr, tree: SourceFile, file: File) -> FileId {
        let id = self.db.add_file(stem, Arc::new(tree), file.config.portable().is_some());
        let files = Arc::make_mut(&mut self.files);
        files.by_path.insert(file.path.clone(), id);
        files.by_id.push(file);
        id
    }
}
