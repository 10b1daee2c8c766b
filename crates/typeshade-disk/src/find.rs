//! Finds the shaders under a folder.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, Error, WalkBuilder};
use typeshade_compiler::{Project, describe_io_error, has_directive};

use crate::Decoded;

/// Folders that a search enters only when it starts there.
pub const SKIPPED_FOLDERS: [&str; 3] = ["node_modules", "dist", ".git"];

/// Room for the comments before a directive.
const HEAD_BYTES: usize = 16 << 10;

#[derive(Debug, Default)]
pub struct Found {
    /// Sorted.
    pub files: Vec<PathBuf>,
    /// The folders that were searched.
    pub folders: Vec<PathBuf>,
    /// What could not be searched, and why.
    pub unreadable: Vec<(PathBuf, String)>,
    /// The other `.ts` files of those folders.
    pub scripts: Vec<PathBuf>,
}

impl Found {
    /// The scripts that start with the directive, sorted: shaders that a search leaves out for their names.
    pub fn misnamed(&self) -> Vec<PathBuf> {
        let starts_with_directive = |path: &&PathBuf| {
            let mut head = Vec::with_capacity(HEAD_BYTES);
            let read = File::open(path).and_then(|file| file.take(HEAD_BYTES as u64).read_to_end(&mut head));
            read.is_ok() && has_directive(&Decoded::new(&head).text)
        };
        // Opening a named pipe would wait for ever.
        let files = self.scripts.iter().filter(|path| path.is_file() && self.files.binary_search(path).is_err());
        files.filter(starts_with_directive).cloned().collect()
    }
}

pub fn has_shader_name(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".shade.ts")
}

/// Each of `paths` that is no folder, whatever its name, and each `*.shade.ts` under those that are.
///
/// A search leaves out what git ignores, [`SKIPPED_FOLDERS`] and what `typeshade.toml` excludes. As git does, it
/// takes a link to a file but enters no link to a folder, so it cannot go round in a loop.
pub fn find_shaders(project: &mut Project, paths: &[impl AsRef<Path>]) -> Found {
    let mut found = Found::default();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            search(project, path, &mut found);
        } else {
            found.files.push(path.to_owned());
        }
    }
    found.files.sort_unstable();
    found.files.dedup();
    found.scripts.sort_unstable();
    found.scripts.dedup();
    found.unreadable.sort_unstable();
    found
}

fn search(project: &mut Project, folder: &Path, found: &mut Found) {
    let folder = project.canonical_path(folder);
    let is_folder = |entry: &DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    let is_searched = move |entry: &DirEntry| match is_folder(entry) {
        true => !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name),
        false => entry.path().extension().is_some_and(|ending| ending == "ts"),
    };
    let mut is_included = |path: &Path| !project.config_at(path).excludes(path);
    // Inside a repository, ignore files above it have no say. A copy without `.git` still honours its own.
    let is_in_repository = folder.ancestors().any(|above| above.join(".git").exists());
    let mut walk = WalkBuilder::new(&folder);
    for entry in walk.hidden(false).ignore(false).require_git(is_in_repository).filter_entry(is_searched).build() {
        match entry {
            Ok(entry) if is_folder(&entry) => found.folders.push(entry.into_path()),
            Ok(entry) if !is_included(entry.path()) => {}
            Ok(entry) if has_shader_name(entry.path()) => found.files.push(entry.into_path()),
            Ok(entry) => found.scripts.push(entry.into_path()),
            Err(error) => {
                let path = if let Error::WithPath { path, .. } = &error { path } else { &folder };
                if let Some(cause) = error.io_error().filter(|_| is_included(path)) {
                    found.unreadable.push((path.clone(), describe_io_error(&cause.kind().into())));
                }
            }
        }
    }
}
