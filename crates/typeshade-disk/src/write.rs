//! Writes that leave either the old file or the new one, never a part of either.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use typeshade_compiler::Output;

use crate::Decoded;

/// Replaces or creates a file. A symbolic link stays a link, and a file keeps its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = fs::metadata(&path).ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.persist(&path)?;
    Ok(())
}

/// Changes the text of a source file from `before` to `after`, and keeps its encoding and byte order mark.
pub fn rewrite(path: &Path, before: &str, after: &str) -> io::Result<()> {
    let saved = Decoded::read(path)?;
    if saved.text != before {
        return Err(io::Error::other("it changed after it was read"));
    }
    write_atomically(path, &saved.encode(after)?)
}

/// Writes one output of a build below `folder`, and gives its path. A file that is up to date is left untouched.
pub fn write_output(folder: &Path, output: &Output) -> io::Result<PathBuf> {
    let path = folder.join(&output.path);
    let bytes = output.contents.as_bytes();
    if !fs::read(&path).is_ok_and(|saved| saved == bytes) {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        write_atomically(&path, bytes)?;
    }
    Ok(path)
}
