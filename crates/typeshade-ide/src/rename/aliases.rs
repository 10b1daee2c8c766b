//! Follows a name through imports and exports to the `as` that gave it, if one did.

use rustc_hash::FxHashSet;
use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, Location};
use typeshade_sema::db::declaration;
use typeshade_syntax::ast::{Decl, DeclKind, ImportedName, Name};

use crate::Definition;
use crate::item::{ItemView, given_names, imported_file};
use crate::occurrences::occurrence_at;

/// The name after the `as` from which the name at `at` has its spelling. `None` if that is the declaration's own.
pub(super) fn alias_behind(snapshot: &Snapshot, at: Location, definition: &Definition) -> Option<Location> {
    let is_top_level = match definition {
        Definition::Def(def) => declaration(snapshot.db(), *def)?.1.parent.is_none(),
        Definition::Namespace(_, path) => !path.contains('.'),
        other => matches!(other, Definition::Module(_)),
    };
    let view = ItemView::at(snapshot, at.file, at.range.start).filter(|_| is_top_level)?;
    let name = at.range.slice(snapshot.text(at.file));
    let mut walk = Walk { snapshot, seen: FxHashSet::default() };
    let is_here = |name: &Name| view.place(name.range).contains(at.range);
    for decl in view.item.decls.values() {
        let (names, module) = given_names(decl);
        if let Some(listed) = names.iter().find(|it| is_here(&it.original)) {
            return walk.original(view, decl, listed)?;
        }
        if let Some(alias) = names.iter().map(|it| &it.alias).chain(module).find(|it| is_here(it)) {
            return Some(place(view, alias));
        }
    }
    let code = view.code();
    let before = &code[..code.partition_point(|token| token.range.start < at.range.start)];
    if let [.., object, dot] = before
        && dot.range.slice(snapshot.text(at.file)) == "."
        && let Definition::Module(module) = occurrence_at(snapshot, at.file, object.range.start)?.definition
    {
        return walk.exported(module, name)?;
    }
    walk.top_level(at.file, name)
}

fn place(view: ItemView<'_>, name: &Name) -> Location {
    Location { file: view.file(), range: view.place(name.range) }
}

/// `None` if the name was not found, and otherwise its alias, if it has one.
type Outcome = Option<Option<Location>>;

struct Walk<'a> {
    snapshot: &'a Snapshot,
    /// Files may re-export each other in a circle.
    seen: FxHashSet<FileId>,
}

impl<'a> Walk<'a> {
    fn roots(&self, file: FileId) -> impl Iterator<Item = (ItemView<'a>, &'a Decl)> + use<'a> {
        let views = ItemView::all(self.snapshot, file);
        views.flat_map(|view| view.item.roots.iter().map(move |&root| (view, &view.item[root])))
    }

    fn top_level(&mut self, file: FileId, name: &str) -> Option<Location> {
        let mut imports = self.roots(file).filter(|(_, decl)| matches!(decl.kind, DeclKind::Import { .. }));
        imports.find_map(|(view, decl)| self.given(view, decl, name))?
    }

    fn exported(&mut self, file: FileId, name: &str) -> Outcome {
        if !self.seen.insert(file) {
            return None;
        }
        let own = self.roots(file).find_map(|(view, decl)| match decl.kind {
            DeclKind::ExportList { .. } | DeclKind::ExportAll { .. } => self.given(view, decl, name),
            _ => (decl.modifiers.is_exported && decl.name.text == name).then_some(None),
        });
        own.or_else(|| {
            let mut stars = self.roots(file).filter(|(_, decl)| decl.kind == DeclKind::ExportAll { alias: None });
            stars.find_map(|(_, decl)| self.exported(imported_file(self.snapshot, file, decl)?, name))
        })
    }

    /// Follows the name that an import or an export list gives.
    fn given(&mut self, view: ItemView<'_>, decl: &Decl, name: &str) -> Outcome {
        let (names, module) = given_names(decl);
        match names.iter().find(|it| it.alias.text == name) {
            Some(listed) if listed.alias.range == listed.original.range => self.original(view, decl, listed),
            Some(listed) => Some(Some(place(view, &listed.alias))),
            None => module.filter(|it| it.text == name).map(|it| Some(place(view, it))),
        }
    }

    fn original(&mut self, view: ItemView<'_>, decl: &Decl, listed: &ImportedName) -> Outcome {
        match imported_file(self.snapshot, view.file(), decl) {
            Some(source) => self.exported(source, &listed.original.text),
            None if decl.name.text.is_empty() && matches!(decl.kind, DeclKind::ExportList { .. }) => {
                Some(self.top_level(view.file(), &listed.original.text))
            }
            None => None,
        }
    }
}
