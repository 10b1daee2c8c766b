//! Keeps imports right when files move.

use std::path::{Path, PathBuf};

use typeshade_compiler::{Origin, Project, Snapshot};
use typeshade_diagnostics::{Edit, FileId, Location};

use crate::item::{ItemView, imported_file, specifier, unquoted};
use crate::specifiers::{ending, escaped, is_relative, relative, without_ending};

/// The edits that keep imports right when files or folders move, each from a canonical path to another. Ask before
/// the move: the edits are for the files where they are now.
pub fn imports_after_move(project: &Project, moves: &[(PathBuf, PathBuf)]) -> Vec<Edit<Location>> {
    let snapshot: &Snapshot = project;
    let moved = |path: &Path| {
        let moves = moves.iter().filter_map(|(from, to)| Some((path.strip_prefix(from).ok()?, to)));
        let nearest = moves.min_by_key(|(rest, _)| rest.as_os_str().len());
        nearest.map_or_else(|| path.to_owned(), |(rest, to)| to.components().chain(rest.components()).collect())
    };
    let edit = |view: ItemView<'_>, decl| {
        let (file, name) = (view.file(), specifier(decl)?);
        let (importer, target) = (snapshot.path(file), snapshot.path(imported_file(snapshot, file, decl)?));
        let (new_target, ending) = (moved(target), ending(&name.text));
        let by_path = || relative(&moved(importer), &new_target, ending);
        let written = if is_relative(&name.text) {
            by_path().filter(|written| relative(importer, target, ending).as_ref() != Some(written))?
        } else if new_target == target {
            return None;
        } else {
            // A whole folder may take along the `tsconfig.json` or the `package.json` that makes the alias right.
            let moves_alone = moves.iter().any(|(from, _)| from == target);
            alias_after_move(project, file, &name.text, [target, &new_target])
                .or_else(|| by_path().filter(|_| moves_alone))?
        };
        let at = Location { file, range: unquoted(snapshot.text(file), view.place(name.range)) };
        Some(Edit::new(at, escaped(&written, view.text(name.range).chars().next()?)))
    };
    let files = snapshot.file_ids().filter(|&file| snapshot.origin(file) == Origin::Project);
    let views = files.flat_map(|file| ItemView::all(snapshot, file));
    views.flat_map(|view| view.item.decls.values().filter_map(move |decl| edit(view, decl))).collect()
}

/// The same alias with the changed part of the path, such as `@/b/fog.shade` for `@/a/fog.shade`, if it leads there.
fn alias_after_move(project: &Project, importer: FileId, specifier: &str, [old, new]: [&Path; 2]) -> Option<String> {
    let shared = old.ancestors().find(|folder| new.starts_with(folder))?;
    let changed_part = |path: &Path| {
        let parts: Option<Vec<&str>> = path.strip_prefix(shared).ok()?.iter().map(|part| part.to_str()).collect();
        Some(parts?.join("/").trim_end_matches(".ts").trim_end_matches(".shade").to_owned())
    };
    let stem = without_ending(specifier).trim_end_matches(".shade");
    let written = [stem.strip_suffix(&changed_part(old)?)?, &changed_part(new)?, &specifier[stem.len()..]].concat();
    project.would_import(importer, &written, new).then_some(written)
}
