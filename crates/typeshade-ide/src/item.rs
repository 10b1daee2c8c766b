//! One top-level item, seen by file offsets. Its nodes measure their ranges from its own start.

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{Anchor, FileId, TextRange};
use typeshade_sema::DefId;
use typeshade_sema::body::{Body, Local, body};
use typeshade_syntax::ast::{Decl, DeclId, DeclKind, ExprId, ImportedName, Item, Name};
use typeshade_syntax::{Token, tokens};

use crate::instances::shown_instance;

#[derive(Clone, Copy)]
pub struct ItemView<'a> {
    pub snapshot: &'a Snapshot,
    pub anchor: Anchor,
    pub item: &'a Item,
    pub range: TextRange,
    /// With what stands above it and has no node: comments, overload signatures and unreadable text. The last item
    /// also has the rest of the file.
    pub territory: TextRange,
}

impl<'a> ItemView<'a> {
    pub fn all(snapshot: &'a Snapshot, file: FileId) -> impl Iterator<Item = Self> {
        (0..snapshot.tree(file).items.len()).map(move |position| Self::nth(snapshot, file, position))
    }

    /// The item whose territory holds the offset.
    pub fn at(snapshot: &'a Snapshot, file: FileId, offset: u32) -> Option<Self> {
        let items = &snapshot.tree(file).items;
        let position = items.partition_point(|placed| placed.range.end < offset);
        Some(Self::nth(snapshot, file, position.min(items.len().checked_sub(1)?)))
    }

    pub fn of(snapshot: &'a Snapshot, anchor: Anchor) -> Option<Self> {
        let range = typeshade_sema::db::placed_item(snapshot.db(), anchor)?.range;
        let position = snapshot.tree(anchor.file).items.partition_point(|placed| placed.range < range);
        Some(Self::nth(snapshot, anchor.file, position))
    }

    pub fn declaring(snapshot: &'a Snapshot, def: DefId) -> Option<(Self, &'a Decl)> {
        Some((Self::of(snapshot, def.anchor)?, typeshade_sema::db::declaration(snapshot.db(), def)?.1))
    }

    fn nth(snapshot: &'a Snapshot, file: FileId, position: usize) -> Self {
        let tree = snapshot.tree(file);
        let placed = &tree.items[position];
        let start = position.checked_sub(1).map_or(0, |previous| tree.items[previous].range.end);
        let end = if position + 1 == tree.items.len() { tree.text.len() as u32 } else { placed.range.end };
        let (anchor, territory) = (Anchor { file, item: placed.key }, TextRange::new(start, end).cover(placed.range));
        Self { snapshot, anchor, item: &placed.item, range: placed.range, territory }
    }

    pub const fn file(self) -> FileId {
        self.anchor.file
    }

    pub const fn def(self, decl: DeclId) -> DefId {
        DefId { anchor: self.anchor, decl }
    }

    /// Where the range of a node is in the file.
    pub const fn place(self, range: TextRange) -> TextRange {
        range.shifted(self.range.start)
    }

    /// The text of a node.
    pub fn text(self, range: TextRange) -> &'a str {
        self.place(range).slice(self.snapshot.text(self.file()))
    }

    /// The tokens of the territory, without comments.
    pub fn code(self) -> Vec<Token> {
        let all = tokens(self.territory.slice(self.snapshot.text(self.file())));
        let placed = |token: Token| Token { range: token.range.shifted(self.territory.start), ..token };
        all.filter(|token| !token.is_comment()).map(placed).collect()
    }

    /// The declarations around an offset, innermost first.
    pub fn decls_at(self, offset: u32) -> Vec<DeclId> {
        let around = self.item.decls.iter().filter(|(_, decl)| self.place(decl.range).touches(offset));
        let mut around: Vec<DeclId> = around.map(|(id, _)| id).collect();
        around.reverse();
        around.sort_by_key(|&id| self.item[id].range.len());
        around
    }

    /// The innermost class or interface around an offset.
    pub fn class_at(self, offset: u32) -> Option<DefId> {
        let is_class = |&id: &DeclId| matches!(self.item[id].kind, DeclKind::Struct(_));
        self.decls_at(offset).into_iter().find(is_class).map(|id| self.def(id))
    }

    /// The typed IR of a function, a member or an initializer, as [`shown_instance`] has it.
    pub fn body(self, decl: DeclId) -> Option<&'a Body> {
        shown_instance(self.snapshot, self.def(decl)).map(|instance| body(self.snapshot.db(), &instance))
    }

    pub fn body_at(self, offset: u32) -> Option<(DeclId, &'a Body)> {
        self.decls_at(offset).into_iter().find_map(|decl| Some((decl, self.body(decl)?)))
    }

    /// The innermost expression that touches an offset.
    pub fn expr_at(self, offset: u32) -> Option<ExprId> {
        let around = self.item.exprs.iter().filter(|(_, expr)| self.place(expr.range).touches(offset));
        around.min_by_key(|(_, expr)| expr.range.len()).map(|(id, _)| id)
    }

    /// The expressions inside a declaration.
    pub fn exprs_of(self, decl: DeclId) -> impl Iterator<Item = ExprId> + 'a {
        let run = &self.item[decl].exprs;
        self.item.exprs.iter().skip(run.start as usize).take(run.len()).map(|(id, _)| id)
    }

    /// The locals whose scope holds an offset, innermost first. Some may be declared further down.
    pub fn locals_at(self, offset: u32) -> Vec<&'a Local> {
        let locals = self.body_at(offset).into_iter().flat_map(|(_, body)| &body.locals);
        let mut locals: Vec<&Local> = locals.filter(|local| self.place(local.scope).touches(offset)).collect();
        locals.retain(|local| local.kind != typeshade_sema::body::LocalKind::This && !local.name.is_empty());
        locals.sort_by_key(|local| local.scope.len());
        locals
    }

    /// Every type parameter, with the range of what it belongs to. A mixin's base counts as one.
    pub fn type_params(self) -> impl Iterator<Item = (&'a Name, TextRange)> {
        let of_functions = (self.item.functions.values())
            .flat_map(|function| function.type_params.iter().map(|param| (&param.name, function.range)));
        let of_decls = self.item.decls.values().flat_map(|decl| {
            let (params, base) = match &decl.kind {
                DeclKind::Struct(strukt) => (&strukt.type_params[..], None),
                DeclKind::Alias { type_params, .. } => (&type_params[..], None),
                DeclKind::Mixin { base, .. } => (&[][..], base.as_ref()),
                _ => (&[][..], None),
            };
            params.iter().map(|param| &param.name).chain(base).map(|name| (name, decl.range))
        });
        of_functions.chain(of_decls)
    }

    /// The type parameters that can be named at an offset.
    pub fn type_params_at(self, offset: u32) -> impl Iterator<Item = &'a Name> {
        self.type_params().filter(move |&(_, scope)| self.place(scope).touches(offset)).map(|(name, _)| name)
    }
}

/// Whether a declaration gives its name to something, as an import, an export list or a directive does not.
pub fn is_named(item: &Item, decl: &Decl) -> bool {
    use DeclKind::{Enable, ExportAll, ExportList, Import, Mixin, Struct};
    let is_mixin_class =
        matches!((&decl.kind, decl.parent.map(|parent| &item[parent].kind)), (Struct(_), Some(Mixin { .. })));
    !matches!(decl.kind, Import { .. } | ExportList { .. } | ExportAll { .. } | Enable)
        && !is_mixin_class
        && !decl.name.text.is_empty()
}

/// The specifier of an import or a re-export. Its range has the quotes.
pub fn specifier(decl: &Decl) -> Option<&Name> {
    let is_link =
        matches!(decl.kind, DeclKind::Import { .. } | DeclKind::ExportList { .. } | DeclKind::ExportAll { .. });
    Some(&decl.name).filter(|name| is_link && !name.range.is_empty())
}

/// What an import or an export lists, and the name that it gives to a whole file.
pub(crate) fn given_names(decl: &Decl) -> (&[ImportedName], Option<&Name>) {
    match &decl.kind {
        DeclKind::Import { names, namespace } => (names, namespace.as_ref()),
        DeclKind::ExportList { names } => (names, None),
        DeclKind::ExportAll { alias } => (&[], alias.as_ref()),
        _ => (&[], None),
    }
}

/// The file that an import or a re-export names.
pub fn imported_file(snapshot: &Snapshot, importer: FileId, decl: &Decl) -> Option<FileId> {
    snapshot.imports(importer).get(&specifier(decl)?.text)?.as_ref().ok().copied()
}

/// The range of a string without its quotes. Any other range stays as it is.
pub fn unquoted(text: &str, range: TextRange) -> TextRange {
    let written = range.slice(text);
    let Some(quote) = written.chars().next().filter(|first| matches!(first, '"' | '\'' | '`')) else { return range };
    TextRange::new(range.start + 1, range.end - u32::from(written[1..].ends_with(quote)))
}
