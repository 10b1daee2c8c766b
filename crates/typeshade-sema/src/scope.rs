//! What a name means at the top level of a file, in a namespace, or as an export.

mod table;

use rustc_hash::FxHashSet;
use smol_str::{SmolStr, format_smolstr};
use typeshade_diagnostics::{Anchor, FileId};
use typeshade_syntax::ast::{DeclId, DeclKind, ExprId, Item, StructForm};

use self::table::{Binding, Names};
pub(crate) use self::table::{FileScope, file_scope};
use crate::db::{declaration, tree};
use crate::resolve::Resolver;
use crate::{Db, DefId};

/// What a name leads to, after any imports.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Def(DefId, DefKind),
    /// By its dotted path.
    Namespace(FileId, SmolStr),
    Module(FileId),
    /// A member of `Math`, under a short name.
    Math(SmolStr),
    /// Its declaration or import has been reported.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DefKind {
    Function,
    Mixin,
    Struct(StructForm),
    Alias,
    Enum,
    /// A constant, a module variable, a resource or an override.
    Variable,
}

/// Values and types have separate names. A class, an enum and a namespace are both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Type,
}

/// The names that one declaration can see.
#[derive(Clone)]
pub(crate) struct Scope<'db> {
    db: &'db dyn Db,
    file: FileId,
    pub(crate) table: &'db FileScope,
    /// Those of the enclosing namespaces, innermost first.
    nested: Vec<&'db Names>,
}

impl<'db> Scope<'db> {
    pub(crate) fn of(db: &'db dyn Db, item: &Item, def: DefId) -> Self {
        let table = file_scope(db, db.file(def.file()));
        let mut nested = Vec::new();
        for block in ancestors(item, def.decl).filter(|&it| matches!(item[it].kind, DeclKind::Namespace { .. })) {
            nested.extend(table.blocks.get(&def.sibling(block)));
            nested.extend(table.namespaces.get(&dotted_name(item, block)));
        }
        Self { db, file: def.file(), table, nested }
    }

    fn levels(&self) -> impl Iterator<Item = &'db Names> {
        self.nested.iter().copied().chain([&self.table.top])
    }

    pub(crate) fn lookup(&self, space: Space, name: &str) -> Option<Symbol> {
        let binding = self.levels().find_map(|names| names.get(name)?.binding(space))?;
        follow(self.db, self.file, binding, space, &mut Visited::default())
    }

    pub(crate) fn names(&self, space: Space) -> impl Iterator<Item = &'db str> {
        let entries = self.levels().flatten();
        entries.filter(move |(_, entry)| entry.binding(space).is_some()).map(|(name, _)| name.as_str())
    }
}

/// What `name` means in the declaration `within`, leaving aside locals, type parameters and built-ins.
pub fn lookup(db: &dyn Db, within: DefId, space: Space, name: &str) -> Option<Symbol> {
    Scope::of(db, declaration(db, within)?.0, within).lookup(space, name)
}

/// Every name that [`lookup`] finds, in alphabetical order. With no declaration, those of the top level.
pub fn visible(db: &dyn Db, file: FileId, within: Option<DefId>, space: Space) -> Vec<(SmolStr, Symbol)> {
    let scope = match within.and_then(|def| Some((def, declaration(db, def)?.0))) {
        Some((def, item)) => Scope::of(db, item, def),
        None => Scope { db, file, table: file_scope(db, db.file(file)), nested: Vec::new() },
    };
    let names: std::collections::BTreeSet<&str> = scope.names(space).collect();
    names.into_iter().filter_map(|name| Some((name.into(), scope.lookup(space, name)?))).collect()
}

/// What `name` means after `container.`, for a namespace or a module.
pub fn member(db: &dyn Db, container: &Symbol, space: Space, name: &str) -> Option<Symbol> {
    let visited = &mut Visited::default();
    match container {
        Symbol::Namespace(file, path) => {
            let binding = file_scope(db, db.file(*file)).namespaces.get(path)?.get(name)?.binding(space)?;
            follow(db, *file, binding, space, visited)
        }
        Symbol::Module(file) => exported(db, *file, name, space, visited),
        Symbol::Refused => Some(Symbol::Refused),
        Symbol::Def(..) | Symbol::Math(_) => None,
    }
}

/// Every name that [`member`] finds in either space.
pub fn members(db: &dyn Db, container: &Symbol) -> Vec<(SmolStr, Symbol)> {
    match container {
        Symbol::Module(file) => exports(db, *file),
        Symbol::Namespace(file, path) => {
            let mut names: Vec<_> =
                file_scope(db, db.file(*file)).namespaces.get(path).into_iter().flat_map(Names::keys).collect();
            names.sort();
            names
                .into_iter()
                .filter_map(|name| Some((name.clone(), member_of_any_space(db, container, name)?)))
                .collect()
        }
        _ => Vec::new(),
    }
}

pub(crate) fn member_of_any_space(db: &dyn Db, container: &Symbol, name: &str) -> Option<Symbol> {
    member(db, container, Space::Value, name).or_else(|| member(db, container, Space::Type, name))
}

/// What `a` or `a.b.c` means as a value in the declaration `within`, which holds the expression.
pub fn lookup_path(db: &dyn Db, within: DefId, path: ExprId) -> Option<Symbol> {
    Resolver::quiet(db, within)?.path_symbol(path)
}

/// Everything that a file exports, in source order, with what arrives by `export *` last.
pub fn exports(db: &dyn Db, file: FileId) -> Vec<(SmolStr, Symbol)> {
    let mut files = vec![file];
    let mut names = typeshade_ir::OrderedSet::default();
    let mut next = 0;
    while let Some(&current) = files.get(next) {
        let table = file_scope(db, db.file(current));
        names.extend(table.exports.keys());
        for starred in table.stars.iter().filter_map(|specifier| imported_file(db, current, specifier)) {
            if !files.contains(&starred) {
                files.push(starred);
            }
        }
        next += 1;
    }
    let module = Symbol::Module(file);
    names.into_iter().filter_map(|name| Some((name.clone(), member_of_any_space(db, &module, name)?))).collect()
}

/// Every declaration of a file, in source order, with those inside namespaces, classes and enums.
pub fn declarations(db: &dyn Db, file: FileId) -> Vec<DefId> {
    let mut all = Vec::new();
    for placed in &tree(db, file).items {
        let anchor = Anchor { file, item: placed.key };
        let first = all.len();
        all.extend(placed.item.decls.iter().map(|(decl, _)| DefId { anchor, decl }));
        all[first..].sort_by_key(|def| {
            let range = placed.item[def.decl].range;
            (range.start, std::cmp::Reverse(range.end))
        });
    }
    all
}

/// The name of a declaration after those of its namespaces and class: `Grid.Cell.index`.
pub fn qualified_name(db: &dyn Db, def: DefId) -> &SmolStr {
    #[salsa::tracked]
    fn qualified(db: &dyn Db, anchor: Anchor, decl: DeclId) -> SmolStr {
        declaration(db, DefId { anchor, decl }).map(|(item, _)| dotted_name(item, decl)).unwrap_or_default()
    }
    match db.is_frozen().then(|| declaration(db, def)).flatten() {
        Some((_, decl)) if decl.parent.is_none() => &decl.name.text,
        _ => qualified(db, def.anchor, def.decl),
    }
}

/// The declarations around one, innermost first.
pub(crate) fn ancestors(item: &Item, decl: DeclId) -> impl Iterator<Item = DeclId> {
    std::iter::successors(item[decl].parent, |&parent| item[parent].parent)
}

pub(crate) fn dotted_name(item: &Item, decl: DeclId) -> SmolStr {
    ancestors(item, decl)
        .filter(|&parent| !matches!(item[parent].kind, DeclKind::Mixin { .. }))
        .fold(item[decl].name.text.clone(), |name, parent| format_smolstr!("{}.{name}", item[parent].name.text))
}

pub(crate) fn imported_file(db: &dyn Db, importer: FileId, specifier: &str) -> Option<FileId> {
    db.file(importer).imports(db).get(specifier)?.as_ref().ok().copied()
}

/// Files may re-export each other's names in a circle.
type Visited = FxHashSet<(FileId, SmolStr, Space)>;

fn follow(db: &dyn Db, file: FileId, binding: &Binding, space: Space, visited: &mut Visited) -> Option<Symbol> {
    match binding {
        Binding::Symbol(symbol) => Some(symbol.clone()),
        Binding::Local(name) => {
            let Some(entry) = file_scope(db, db.file(file)).top.get(name) else { return Some(Symbol::Refused) };
            follow(db, file, entry.binding(space)?, space, visited)
        }
        Binding::Module(specifier) => Some(imported_file(db, file, specifier).map_or(Symbol::Refused, Symbol::Module)),
        Binding::Import { specifier, name } => {
            let Some(source) = imported_file(db, file, specifier) else { return Some(Symbol::Refused) };
            let other = if space == Space::Value { Space::Type } else { Space::Value };
            exported(db, source, name, space, visited)
                .or_else(|| exported(db, source, name, other, visited).is_none().then_some(Symbol::Refused))
        }
    }
}

fn exported(db: &dyn Db, file: FileId, name: &str, space: Space, visited: &mut Visited) -> Option<Symbol> {
    let table = file_scope(db, db.file(file));
    let binding = table.exports.get(name);
    if let Some(Binding::Local(local)) = binding
        && let Some(Binding::Symbol(symbol)) = table.top.get(local).and_then(|entry| entry.binding(space))
    {
        return Some(symbol.clone());
    }
    if !visited.insert((file, name.into(), space)) {
        return None;
    }
    match binding {
        Some(binding) => follow(db, file, binding, space, visited),
        None => table
            .stars
            .iter()
            .find_map(|specifier| exported(db, imported_file(db, file, specifier)?, name, space, visited)),
    }
}
