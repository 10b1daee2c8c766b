//! The one way in which the compiler sees files.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{PoisonError, RwLock};

/// Where a project's shaders, `package.json` and `typeshade.toml` files come from.
pub trait FileSystem: Send + Sync {
    /// The text of a file, without a byte order mark. A missing file is [`io::ErrorKind::NotFound`].
    fn read(&self, path: &Path) -> io::Result<String>;

    /// The one absolute path of an existing file or folder, with symbolic links followed.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;
}

/// Files held in memory. Relative paths start at `/`.
#[derive(Debug, Default)]
pub struct MemoryFiles {
    texts: RwLock<BTreeMap<PathBuf, String>>,
}

impl MemoryFiles {
    pub fn new<P: AsRef<Path>, T: Into<String>>(files: impl IntoIterator<Item = (P, T)>) -> Self {
        let texts = files.into_iter().map(|(path, text)| (rooted(path.as_ref()), text.into())).collect();
        Self { texts: RwLock::new(texts) }
    }

    /// Creates or replaces a file. A project sees that after [`crate::Project::refresh`].
    pub fn write(&self, path: impl AsRef<Path>, text: impl Into<String>) {
        self.texts.write().unwrap_or_else(PoisonError::into_inner).insert(rooted(path.as_ref()), text.into());
    }

    pub fn remove(&self, path: impl AsRef<Path>) {
        self.texts.write().unwrap_or_else(PoisonError::into_inner).remove(&rooted(path.as_ref()));
    }
}

impl FileSystem for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<String> {
        let texts = self.texts.read().unwrap_or_else(PoisonError::into_inner);
        texts.get(&rooted(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let path = rooted(path);
        let texts = self.texts.read().unwrap_or_else(PoisonError::into_inner);
        let exists = texts.range(path.clone()..).next().is_some_and(|(next, _)| next.starts_with(&path));
        if exists { Ok(path) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

fn rooted(path: &Path) -> PathBuf {
    normalize(&Path::new("/").join(path))
}

/// An absolute `path` without its `.` and `..` parts.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// The canonical path that a file has, or would have if it existed.
pub(crate) fn canonical_or_planned(files: &dyn FileSystem, path: &Path) -> PathBuf {
    let through = |existing: &Path| {
        let base = files.canonicalize(if existing.as_os_str().is_empty() { Path::new(".") } else { existing }).ok()?;
        Some(normalize(&base.join(path.strip_prefix(existing).ok()?)))
    };
    path.ancestors().find_map(through).unwrap_or_else(|| rooted(path))
}

/// Whether an error says that nothing is at the path.
pub(crate) fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// An error's text in lower case, without the system's error number.
pub fn describe_io_error(error: &io::Error) -> String {
    let text = error.to_string();
    let text = text.split(" (os error").next().unwrap_or_default();
    let mut letters = text.chars();
    letters.next().map(|first| first.to_lowercase().chain(letters).collect()).unwrap_or_default()
}
