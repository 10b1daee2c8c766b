//! A set of files that changes: loading, unsaved text, and changes on disk.

use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use typeshade_diagnostics::FileId;
use typeshade_sema::{Database, Imports, db, stdlib};
use typeshade_syntax::SourceFile;

use crate::config::Configs;
use crate::file_system::{canonical_or_planned, describe_io_error, is_absent};
use crate::resolve::{Import, Resolver, Target};
use crate::snapshot::{File, Origin, Presence};
use crate::{Config, FileSystem, Snapshot, source, threads};

/// Files and what is known about them. Questions go to the [`Snapshot`] that it dereferences to.
///
/// A method that changes a file cancels the work of all snapshots, and waits until each is dropped.
pub struct Project {
    now: Snapshot,
    file_system: Arc<dyn FileSystem>,
    resolver: Resolver,
    configs: Configs,
    /// The files whose imports are kept resolved: the roots, and the shaders that they reach.
    followed: FxHashSet<FileId>,
}

impl Deref for Project {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.now
    }
}

impl Project {
    pub fn new(file_system: Arc<dyn FileSystem>) -> Self {
        Self::with_database(file_system, Database::default())
    }

    /// An editor passes [`Database::for_editor`]. `db` must hold no files yet.
    pub fn with_database(file_system: Arc<dyn FileSystem>, db: Database) -> Self {
        let (resolver, configs, followed) = Default::default();
        Self { now: Snapshot::new(db), file_system, resolver, configs, followed }
    }

    /// Turns `portable` on for every file, whatever its settings say.
    pub fn require_portable(&mut self) {
        self.configs.requires_portable = true;
        self.refresh(&[] as &[&Path]);
    }

    /// The present state, for another thread. It costs a few reference counts.
    pub fn snapshot(&self) -> Snapshot {
        self.now.clone()
    }

    pub fn file_system(&self) -> &Arc<dyn FileSystem> {
        &self.file_system
    }

    /// The path under which the project knows a file, or would once it exists.
    pub fn canonical_path(&self, path: &Path) -> PathBuf {
        match self.file_at(path) {
            Some(file) => self.path(file).to_owned(),
            None => canonical_or_planned(&*self.file_system, path),
        }
    }

    /// The settings for the file at a canonical path, which need not be loaded.
    pub fn config_at(&mut self, path: &Path) -> Arc<Config> {
        self.configs.for_file(&*self.file_system, path)
    }

    /// Whether `specifier` in `importer` would name a shader at a canonical path, if one were there.
    pub fn would_import(&self, importer: FileId, specifier: &str, path: &Path) -> bool {
        let is_shader = &|candidate: &Path| self.canonical_path(candidate) == path;
        let folder = self.path(importer).parent().unwrap_or(Path::new(""));
        let found = Resolver::default().resolve(Import { files: &*self.file_system, is_shader, folder, specifier });
        matches!(found, Ok(Target::Path(found)) if is_shader(&found))
    }

    /// Reads a file and all that it imports, unless they are loaded already.
    pub fn load(&mut self, path: impl AsRef<Path>) -> io::Result<FileId> {
        self.load_all(&[path.as_ref()]).remove(0)
    }

    /// As [`Self::load`], in parallel. There is one result for each path.
    pub fn load_all(&mut self, paths: &[impl AsRef<Path> + Sync]) -> Vec<io::Result<FileId>> {
        let roots = self.read_all(paths);
        let fresh = roots.iter().flatten().copied().filter(|&root| self.followed.insert(root)).collect();
        self.follow_imports(fresh);
        roots
    }

    /// Gives a file unsaved text, which hides the saved one until [`Self::close`]. The file need not exist.
    pub fn set_text(&mut self, path: impl AsRef<Path>, text: impl Into<Arc<str>>) -> FileId {
        let path = self.canonical_path(path.as_ref());
        let (file, affects_importers) = match self.files().by_path.get(&path).copied() {
            Some(file) => (file, self.replace_text(file, text.into(), Presence::Unsaved)),
            None => {
                let text = text.into();
                let tree = threads::on_big_stack(|| source::parse(text));
                (self.add(path, tree, Presence::Unsaved), true)
            }
        };
        let is_new_root = self.followed.insert(file);
        if affects_importers {
            self.follow_all_imports();
        } else if is_new_root || !self.has_resolved_specifiers(file) {
            self.follow_imports(vec![file]);
        }
        file
    }

    /// Drops a file's unsaved text, and goes back to what is saved.
    pub fn close(&mut self, path: impl AsRef<Path>) {
        if let Some(file) = self.file_at(&self.canonical_path(path.as_ref())) {
            self.read_again(file);
            self.follow_all_imports();
        }
    }

    /// Takes note of files or folders that were changed, created or deleted, of whatever kind: shaders, packages,
    /// `tsconfig.json`, `typeshade.toml`. A new file is loaded only if an import names it.
    pub fn refresh(&mut self, paths: &[impl AsRef<Path>]) {
        let changed: FxHashSet<PathBuf> = paths.iter().map(|path| self.canonical_path(path.as_ref())).collect();
        self.resolver = Resolver::default();
        self.configs.forget();
        for id in (0..self.files().by_id.len() as u32).map(FileId) {
            let file = self.file(id).clone();
            if file.origin == Origin::BuiltIn {
                continue;
            }
            if file.presence != Presence::Unsaved && file.path.ancestors().any(|above| changed.contains(above)) {
                self.read_again(id);
            }
            let config = self.config_at(&file.path);
            self.now.db_mut().set_portable(id, config.portable().is_some());
            self.now.file_mut(id).config = config;
        }
        self.follow_all_imports();
    }

    /// Lets go of the saved files under a folder, but for those that another file imports.
    pub fn unload(&mut self, folder: &Path) {
        let is_inside = |&id: &FileId| self.file(id).presence == Presence::Saved && self.path(id).starts_with(folder);
        for file in self.file_ids().filter(is_inside).collect::<Vec<_>>() {
            self.replace_text(file, Arc::default(), Presence::Gone);
        }
        self.follow_all_imports();
    }

    /// Adds the files that are new, without following their imports.
    fn read_all(&mut self, paths: &[impl AsRef<Path> + Sync]) -> Vec<io::Result<FileId>> {
        let (file_system, known) = (&*self.file_system, self.files());
        let outcomes = threads::map_with((), paths, |(), path| {
            let path = file_system.canonicalize(path.as_ref())?;
            let is_loaded = known.present_at(&path).is_some();
            let tree = if is_loaded { None } else { Some(source::parse(file_system.read(&path)?.into())) };
            Ok((path, tree))
        });
        let mut register = |(path, tree): (PathBuf, Option<SourceFile>)| match self.files().by_path.get(&path) {
            None => self.add(path, tree.unwrap_or_default(), Presence::Saved),
            Some(&file) => {
                if let Some(tree) = tree.filter(|_| !self.exists(file)) {
                    self.replace_tree(file, tree, Presence::Saved);
                    self.followed.remove(&file);
                }
                file
            }
        };
        outcomes.into_iter().map(|outcome: io::Result<_>| outcome.map(&mut register)).collect()
    }

    fn add(&mut self, path: PathBuf, tree: SourceFile, presence: Presence) -> FileId {
        let package = self.resolver.package_name(&*self.file_system, &path);
        let (stem, origin) = match package {
            Some(package) => (format!("{package}_{}", source::stem(&path)).into(), Origin::Package),
            None => (source::stem(&path).into(), Origin::Project),
        };
        let config = self.config_at(&path);
        self.now.push(stem, tree, File { path, origin, presence, config, lines: OnceLock::new() })
    }

    fn built_in(&mut self, specifier: &str) -> FileId {
        let path = PathBuf::from(format!("{specifier}.shade.ts"));
        self.file_at(&path).unwrap_or_else(|| {
            let tree = threads::on_big_stack(|| source::parse(stdlib::source(specifier).unwrap_or_default().into()));
            let (origin, presence) = (Origin::BuiltIn, Presence::Saved);
            let file = File { path, origin, presence, config: Arc::default(), lines: OnceLock::new() };
            self.now.push(specifier.replace('/', "_").into(), tree, file)
        })
    }

    fn read_again(&mut self, file: FileId) {
        match self.file_system.read(self.path(file)) {
            Ok(text) => self.replace_text(file, text.into(), Presence::Saved),
            Err(_) => self.replace_text(file, Arc::default(), Presence::Gone),
        };
    }

    /// Returns whether imports of the file may now resolve differently.
    fn replace_text(&mut self, file: FileId, text: Arc<str>, presence: Presence) -> bool {
        let was = (self.exists(file), self.is_shader(file));
        let old = db::tree(self.db(), file).clone();
        if old.text == text {
            self.now.file_mut(file).presence = presence;
        } else {
            self.replace_tree(file, threads::on_big_stack(|| source::reparse(&old, text)), presence);
        }
        was != (self.exists(file), self.is_shader(file))
    }

    fn replace_tree(&mut self, file: FileId, tree: SourceFile, presence: Presence) {
        let lines = self.file(file).lines.get().map(|lines| Arc::new(lines.edited(tree.text.clone())));
        self.now.db_mut().set_tree(file, Arc::new(tree));
        let file = self.now.file_mut(file);
        (file.presence, file.lines) = (presence, lines.map_or_else(OnceLock::new, OnceLock::from));
    }

    fn has_resolved_specifiers(&self, file: FileId) -> bool {
        source::specifiers(self.db(), file).iter().eq(self.imports(file).keys())
    }

    fn follow_all_imports(&mut self) {
        let mut files: Vec<FileId> = self.followed.iter().copied().collect();
        files.sort_unstable();
        self.follow_imports(files);
    }

    /// Resolves the imports of `wave`, then of the shaders that this brings in, and so on.
    fn follow_imports(&mut self, mut wave: Vec<FileId>) {
        while !wave.is_empty() {
            let specifiers = self.map(&wave, |snapshot, &file| source::specifiers(snapshot.db(), file));
            let targets: Vec<_> = wave.iter().zip(specifiers).map(|(&file, it)| self.targets(file, it)).collect();
            let mut unread: Vec<&Path> = (targets.iter().flatten())
                .filter_map(|(_, target)| target.as_deref().ok().filter(|path| self.file_at(path).is_none()))
                .collect();
            unread.sort_unstable();
            unread.dedup();
            let read = self.read_all(&unread);
            for (importer, targets) in std::mem::take(&mut wave).into_iter().zip(&targets) {
                let shader = |specifier: &str, path: &Path| {
                    let failure = unread.binary_search(&path).ok().and_then(|index| read[index].as_ref().err());
                    match self.file_at(path) {
                        Some(file) if self.is_shader(file) => Ok(file),
                        Some(_) => {
                            Err(format!("`{specifier}` is no shader: it does not start with `\"use typeshade\"`"))
                        }
                        None => Err(unreadable(specifier, path, failure)
                            + crate::resolve::guess(&*self.file_system, specifier, path).unwrap_or_default().as_str()),
                    }
                };
                let imports: Imports = (targets.iter())
                    .map(|(name, target)| (name.clone(), target.clone().and_then(|path| shader(name, &path))))
                    .collect();
                wave.extend(imports.values().flatten().filter(|&&file| self.followed.insert(file)));
                self.now.db_mut().set_imports(importer, imports);
            }
        }
    }

    /// The canonical path that each specifier of a file leads to.
    fn targets(&mut self, file: FileId, specifiers: Vec<SmolStr>) -> Vec<(SmolStr, Result<PathBuf, String>)> {
        let folder = self.path(file).parent().unwrap_or(Path::new("")).to_owned();
        let mut targets = Vec::new();
        for specifier in specifiers {
            let (files, now) = (&*self.file_system, &self.now);
            let is_shader = &|path: &Path| is_shader_at(files, now, path);
            let import = Import { files, is_shader, folder: &folder, specifier: &specifier };
            let path = self.resolver.resolve(import).map(|target| match target {
                Target::Path(path) => {
                    let path = self.canonical_path(&path);
                    self.resolver.first_copy(&*self.file_system, path)
                }
                Target::BuiltIn(name) => {
                    let module = self.built_in(name);
                    self.path(module).to_owned()
                }
            });
            targets.push((specifier, path));
        }
        targets
    }
}

/// It loads nothing, since a candidate that loses must not join the project.
fn is_shader_at(files: &dyn FileSystem, now: &Snapshot, path: &Path) -> bool {
    match now.file_at(path).or_else(|| now.file_at(&canonical_or_planned(files, path))) {
        Some(file) => now.is_shader(file),
        None => files.read(path).is_ok_and(|text| typeshade_syntax::has_directive(&text)),
    }
}

fn unreadable(specifier: &str, path: &Path, error: Option<&io::Error>) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match error.filter(|error| !is_absent(error)) {
        Some(error) => format!("cannot read `{specifier}`: {}", describe_io_error(error)),
        None if specifier.ends_with(&*name) => format!("cannot find `{specifier}`"),
        None => format!("cannot find `{specifier}`: there is no file `{name}`"),
    }
}
