//! Files for the client to open that the user has not written: built-in modules, and generated code.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::TempDir;

/// A temporary folder, made when it is first needed.
#[derive(Default)]
pub struct Scratch(Mutex<Option<TempDir>>);

impl Scratch {
    /// Returns the file's absolute path.
    pub fn write(&self, path: &Path, text: &str) -> io::Result<PathBuf> {
        let path = self.reserve(path)?;
        typeshade_disk::write_atomically(&path, text.as_bytes())?;
        Ok(path)
    }

    /// The absolute path of a file that is yet to be written.
    pub fn reserve(&self, path: &Path) -> io::Result<PathBuf> {
        let mut folder = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = match &mut *folder {
            Some(folder) => folder,
            absent => absent.insert(TempDir::with_prefix("typeshade-")?),
        };
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        Ok(path)
    }

    pub fn remove(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}
