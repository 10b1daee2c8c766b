//! What a name means at the top level of a file, in a namespace, or as an export.

mod table;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};
use typeshade_diagnostics::{Anchor, Diagnostic, FileId};
use typeshade_ir::{OrderedMap, OrderedSet};
use typeshade_syntax::ast::{DeclId, DeclKind, ExprId, Item, StructForm};

pub use self::table::Directives;
pub(crate) use self::table::FileScope;
use self::table::{Binding, Names};
use crate::db::{self, Input, declaration, tree};
use crate::resolve::Resolver;
use crate::{Database, DefId, Query};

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
    db: &'db Database,
    file: FileId,
    /// The blocks of the enclosing namespaces, each with its dotted name, innermost first.
    blocks: Vec<(DefId, SmolStr)>,
}

impl<'db> Scope<'db> {
    pub(crate) fn of(db: &'db Database, item: &Item, def: DefId) -> Self {
        Self::inside(db, item, def, ancestors(item, def.decl))
    }

    /// `around` are declarations of the item of `def`, innermost first.
    fn inside(db: &'db Database, item: &Item, def: DefId, around: impl Iterator<Item = DeclId>) -> Self {
        let blocks = around.filter(|&decl| matches!(item[decl].kind, DeclKind::Namespace { .. }));
        let blocks = blocks.map(|block| (def.sibling(block), dotted_name(item, block)));
        Self { db, file: def.file(), blocks: blocks.collect() }
    }

    fn levels(&self, table: &'db FileScope) -> impl Iterator<Item = &'db Names> {
        let nested = self.blocks.iter().flat_map(|(block, path)| [table.blocks.get(block), table.namespaces.get(path)]);
        nested.flatten().chain([&table.top])
    }

    pub(crate) fn lookup(&self, space: Space, name: &str) -> Option<Symbol> {
        let table = table_for(self.db, self.file, name);
        let binding = self.levels(table).find_map(|names| names.get(name)?.binding(space))?;
        follow(self.db, self.file, binding, space, &mut Visited::default())
    }

    pub(crate) fn names(&self, space: Space) -> impl Iterator<Item = &'db str> {
        let entries = self.levels(whole_table(self.db, self.file)).flatten();
        entries.filter(move |(_, entry)| entry.binding(space).is_some()).map(|(name, _)| name.as_str())
    }

    /// Whether the top level of the file has this name.
    pub(crate) fn declares(&self, name: &str) -> bool {
        declares(self.db, self.file, name)
    }

    /// Whether the top-level name stands in an `export { … }`, under any name.
    pub(crate) fn lists_as_export(&self, name: &str) -> bool {
        table_for(self.db, self.file, name).listed_locals.contains(name)
    }
}

/// The table of a file, for what it says of one name.
fn table_for<'db>(db: &'db Database, file: FileId, name: &str) -> &'db FileScope {
    db.scope(file, Input::Name(file, name))
}

fn whole_table(db: &Database, file: FileId) -> &FileScope {
    db.scope(file, Input::Names(file))
}

pub fn directives(db: &Database, file: FileId) -> &Directives {
    &db.scope(file, Input::Directives(file)).directives
}

/// The findings on the names that a file declares or exports twice.
pub fn duplicates(db: &Database, file: FileId) -> &[Diagnostic] {
    &whole_table(db, file).duplicates
}

/// Whether the top level of a file declares or imports a name.
pub(crate) fn declares(db: &Database, file: FileId, name: &str) -> bool {
    table_for(db, file, name).top.contains_key(name)
}

/// What `name` means in the declaration `within`, leaving aside locals, type parameters and built-ins.
pub fn lookup(db: &Database, within: DefId, space: Space, name: &str) -> Option<Symbol> {
    Scope::of(db, declaration(db, within)?.0, within).lookup(space, name)
}

/// Every name that [`lookup`] finds, in alphabetical order. With no declaration, those of the top level.
pub fn visible(db: &Database, file: FileId, within: Option<DefId>, space: Space) -> Vec<(SmolStr, Symbol)> {
    visible_in_block(db, file, within.and_then(|def| enclosing_block(db, def)), space)
}

/// The innermost block of a namespace around a declaration.
pub(crate) fn enclosing_block(db: &Database, def: DefId) -> Option<DefId> {
    let (item, _) = declaration(db, def)?;
    let block = ancestors(item, def.decl).find(|&decl| matches!(item[decl].kind, DeclKind::Namespace { .. }))?;
    Some(def.sibling(block))
}

/// What is [`visible`] to the members of the block of a namespace.
pub(crate) fn visible_in_block(
    db: &Database,
    file: FileId,
    block: Option<DefId>,
    space: Space,
) -> Vec<(SmolStr, Symbol)> {
    let scope = match block.and_then(|def| Some((def, declaration(db, def)?.0))) {
        Some((def, item)) => Scope::inside(db, item, def, std::iter::once(def.decl).chain(ancestors(item, def.decl))),
        None => Scope { db, file, blocks: Vec::new() },
    };
    let names: std::collections::BTreeSet<&str> = scope.names(space).collect();
    names.into_iter().filter_map(|name| Some((name.into(), scope.lookup(space, name)?))).collect()
}

/// What `name` means after `container.`, for a namespace or a module.
pub fn member(db: &Database, container: &Symbol, space: Space, name: &str) -> Option<Symbol> {
    let visited = &mut Visited::default();
    match container {
        Symbol::Namespace(file, path) => {
            let binding = table_for(db, *file, name).namespaces.get(path)?.get(name)?.binding(space)?;
            follow(db, *file, binding, space, visited)
        }
        Symbol::Module(file) => exported(db, *file, name, space, visited),
        Symbol::Refused => Some(Symbol::Refused),
        Symbol::Def(..) | Symbol::Math(_) => None,
    }
}

/// Every name that [`member`] finds in either space.
pub fn members(db: &Database, container: &Symbol) -> Vec<(SmolStr, Symbol)> {
    match container {
        Symbol::Module(file) => exports(db, *file),
        Symbol::Namespace(file, path) => {
            let mut names: Vec<_> =
                whole_table(db, *file).namespaces.get(path).into_iter().flat_map(Names::keys).collect();
            names.sort();
            names
                .into_iter()
                .filter_map(|name| Some((name.clone(), member_of_any_space(db, container, name)?)))
                .collect()
        }
        _ => Vec::new(),
    }
}

pub fn member_of_any_space(db: &Database, container: &Symbol, name: &str) -> Option<Symbol> {
    member(db, container, Space::Value, name).or_else(|| member(db, container, Space::Type, name))
}

/// What `a` or `a.b.c` means as a value in the declaration `within`, which holds the expression.
pub fn lookup_path(db: &Database, within: DefId, path: ExprId) -> Option<Symbol> {
    Resolver::quiet(db, within)?.path_symbol(path)
}

/// Everything that a file exports, in source order, with what arrives by `export *` last.
pub fn exports(db: &Database, file: FileId) -> Vec<(SmolStr, Symbol)> {
    let mut files = OrderedSet::from_iter([file]);
    // A name that only one of the files has is looked up there, which saves the way down from `file`.
    let mut sources: OrderedMap<&SmolStr, FileId> = OrderedMap::default();
    let mut next = 0;
    while let Some(&current) = files.get_index(next) {
        let mut own: Vec<_> = whole_table(db, current).exports.iter().collect();
        own.sort_by_cached_key(|(_, export)| (db::item_position(db, export.by.0.anchor), export.by));
        for (name, _) in own {
            sources.entry(name).and_modify(|source| *source = file).or_insert(current);
        }
        files.extend(starred_files(db, current));
        next += 1;
    }
    let resolved = |(name, source): (&SmolStr, FileId)| {
        Some((name.clone(), member_of_any_space(db, &Symbol::Module(source), name)?))
    };
    sources.into_iter().filter_map(resolved).collect()
}

/// The files that a file passes on with `export *`.
fn starred_files(db: &Database, file: FileId) -> impl Iterator<Item = FileId> {
    directives(db, file).stars.iter().filter_map(move |specifier| imported_file(db, file, specifier))
}

/// Every declaration of a file, in source order, with those inside namespaces, classes and enums.
pub fn declarations(db: &Database, file: FileId) -> Vec<DefId> {
    let items = tree(db, file).items.iter();
    items.flat_map(|placed| item_declarations(Anchor { file, item: placed.key }, &placed.item)).collect()
}

/// The part of [`declarations`] that is in one item.
pub fn item_declarations(anchor: Anchor, item: &Item) -> SmallVec<[DefId; 4]> {
    let mut all: SmallVec<[DefId; 4]> = item.decls.iter().map(|(decl, _)| DefId { anchor, decl }).collect();
    all.sort_by_key(|def| {
        let range = item[def.decl].range;
        (range.start, std::cmp::Reverse(range.end))
    });
    all
}

/// The name of a declaration after those of its namespaces and class: `Grid.Cell.index`.
pub fn qualified_name(db: &Database, def: DefId) -> &SmolStr {
    static QUALIFIED: Query<DefId, SmolStr> = Query::new("qualified_name", |db, &def| {
        declaration(db, def).map(|(item, _)| dotted_name(item, def.decl)).unwrap_or_default()
    });
    QUALIFIED.get(db, &def)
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

pub fn imported_file(db: &Database, importer: FileId, specifier: &str) -> Option<FileId> {
    db::imports(db, importer).get(specifier)?.as_ref().ok().copied()
}

/// Files may re-export each other's names in a circle.
type Visited = FxHashSet<(FileId, SmolStr, Space)>;

fn follow(db: &Database, file: FileId, binding: &Binding, space: Space, visited: &mut Visited) -> Option<Symbol> {
    match binding {
        Binding::Symbol(symbol) => Some(symbol.clone()),
        Binding::Local(name) => {
            let Some(entry) = table_for(db, file, name).top.get(name) else { return Some(Symbol::Refused) };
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

fn exported(db: &Database, file: FileId, name: &str, space: Space, visited: &mut Visited) -> Option<Symbol> {
    let binding = table_for(db, file, name).exports.get(name).map(|export| &export.binding);
    if let Some(Binding::Local(local)) = binding
        && let Some(Binding::Symbol(symbol)) =
            table_for(db, file, local).top.get(local).and_then(|entry| entry.binding(space))
    {
        return Some(symbol.clone());
    }
    if !visited.insert((file, name.into(), space)) {
        return None;
    }
    match binding {
        Some(binding) => follow(db, file, binding, space, visited),
        None => starred_files(db, file).find_map(|starred| exported(db, starred, name, space, visited)),
    }
}
