//! Keeps imports right when files move.

use std::path::{Path, PathBuf};

use typeshade_compiler::{Origin, Snapshot};
use typeshade_diagnostics::{Edit, Location};

use crate::item::{ItemView, imported_file, specifier, unquoted};
use crate::specifiers::{ending, escaped, is_relative, relative};

/// The edits that keep imports right when files or folders move, each from a canonical path to another. Ask before
/// the move: the edits are for the files where they are now.
pub fn imports_after_move(snapshot: &Snapshot, moves: &[(PathBuf, PathBuf)]) -> Vec<Edit<Location>> {
    let moved = |path: &Path| {
        let moves = moves.iter().filter_map(|(from, to)| Some((path.strip_prefix(from).ok()?, to)));
        let nearest = moves.min_by_key(|(rest, _)| rest.as_os_str().len());
        nearest.map_or_else(|| path.to_owned(), |(rest, to)| to.components().chain(rest.components()).collect())
    };
    let edit = |view: ItemView<'_>, decl| {
        let (file, name) = (view.file(), specifier(decl).filter(|name| is_relative(&name.text))?);
        let (importer, target) = (snapshot.path(file), snapshot.path(imported_file(snapshot, file, decl)?));
        let written = relative(&moved(importer), &moved(target), ending(&name.text))?;
        let at = Location { file, range: unquoted(snapshot.text(file), view.place(name.range)) };
        let quote = view.text(name.range).chars().next()?;
        (written != relative(importer, target, ending(&name.text))?).then(|| Edit::new(at, escaped(&written, quote)))
    };
    let files = snapshot.file_ids().filter(|&file| snapshot.origin(file) == Origin::Project);
    let views = files.flat_map(|file| ItemView::all(snapshot, file));
    views.flat_map(|view| view.item.decls.values().filter_map(move |decl| edit(view, decl))).collect()
}
