//! Writes that leave either the old file or the new one, never a part of either.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Decoded;

/// Replaces or creates a file. A symbolic link stays a link, and a file keeps its permissions, owner and other names.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = behind_links(path)?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let can_replace = old.as_ref().is_none_or(|old| take_identity(draft.as_file(), old));
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    if !can_replace {
        return overwrite(&path, bytes, draft);
    }
    draft.persist(&path)?;
    Ok(())
}

/// The file that `path` leads to, which need not exist.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    match dunce::canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => behind_links(&path.with_file_name("").join(target)),
            Err(_) => std::path::absolute(path),
        },
        outcome => outcome,
    }
}

/// Gives `draft` the owner of `old`. False when it cannot stand in for it: `old` has other names, or the owner is not
/// ours to give.
#[cfg(unix)]
fn take_identity(draft: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(draft, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn take_identity(_: &File, _: &Metadata) -> bool {
    true
}

/// Writes into the file itself. That can fail halfway, so the finished `draft` stays until it has not.
fn overwrite(path: &Path, bytes: &[u8], draft: NamedTempFile) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    if let Err(error) = file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64)) {
        let (_, kept) = draft.keep()?;
        return Err(io::Error::other(format!("{error}; its whole new text is in `{}`", kept.display())));
    }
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
