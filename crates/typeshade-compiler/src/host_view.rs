//! Host views: the declarations that `tsc` reads in place of a shader.

use std::path::PathBuf;

use typeshade_codegen::js;
use typeshade_diagnostics::{FileId, Span};
use typeshade_sema::db::declaration;
use typeshade_sema::{DefId, Ty, decl};
use typeshade_syntax::ast::DeclKind;
use typeshade_syntax::doc_comment;

use crate::{BuildError, GeneratedCode, Mapping, Snapshot, source};

impl Snapshot {
    /// The view of `root`. Its mappings lead from each declared name to the name in the source.
    pub fn host_view(&self, root: FileId) -> Result<GeneratedCode, BuildError> {
        self.generate(root, |snapshot, _| {
            let view = js::view(snapshot.host_analysis(root), &source::name(snapshot.path(root)), snapshot);
            let mappings =
                view.mappings.iter().map(|it| Mapping { generated: it.generated, source: snapshot.locate(it.source) });
            Ok(GeneratedCode { mappings: mappings.collect(), text: view.text })
        })
    }

    /// Where `"moduleSuffixes": [".typeshade", ""]` makes `tsc` look for the view of `root`.
    pub fn host_view_path(&self, root: FileId) -> PathBuf {
        self.path(root).with_extension("typeshade.ts")
    }
}

impl js::Declarations for Snapshot {
    /// The doc comment of the member called `name`, or else of the top-level statement that holds it.
    fn documentation(&self, name: Span) -> Option<String> {
        let tree = self.tree(name.anchor.file);
        let position = tree.items.iter().position(|placed| placed.key == name.anchor.item)?;
        let placed = &tree.items[position];
        let member = placed.item.decls.values().find(|it| it.name.range == name.range && it.parent.is_some());
        let declared = member.map_or(placed.range, |it| self.locate(name.anchor.span(it.range)).range);
        let start = position.checked_sub(1).map_or(0, |previous| tree.items[previous].range.end);
        doc_comment(tree.text.get(start as usize..)?, declared.start.checked_sub(start)?)
    }

    fn member(&self, owner: Span, member: &str) -> Option<Span> {
        let (db, anchor) = (self.db(), owner.anchor);
        let item = &self.tree(anchor.file).items.iter().find(|placed| placed.key == anchor.item)?.item;
        let (id, declared) = item.decls.iter().find(|(_, it)| it.name.range == owner.range)?;
        let owner = DefId { anchor, decl: id };
        let def = match (&declared.kind, decl::declared_type(db, owner)) {
            (DeclKind::Enum { members }, _) => {
                owner.sibling(*members.iter().find(|&&it| item[it].name.text == member)?)
            }
            (_, Ty::Struct(strukt)) => {
                decl::fields(db, &strukt).iter().find(|it| it.name.trim_start_matches('#') == member)?.def
            }
            _ => return None,
        };
        Some(def.span(declaration(db, def)?.1.name.range))
    }
}
