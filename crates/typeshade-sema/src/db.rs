//! The inputs of every query: parsed files, and where their imports lead.
//!
//! Each reader here watches the smallest [`Input`] that covers what it returns, and an edit touches only those that
//! it has changed.

mod changes;
mod groups;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_diagnostics::{Anchor, FileId, ItemKey, Location, Span, TextRange};
use typeshade_query::{Host, Observer, Store};
use typeshade_syntax::ast::{Decl, DeclId, Item, PlacedItem, SourceFile};

pub use self::groups::{Group, groups, item_position};
use crate::scope::FileScope;

/// A remembered function of a [`Database`].
pub type Query<K, V> = typeshade_query::Query<Database, K, V>;

/// For each specifier of a file, the shader file that it names, or the message that says why there is none.
pub type Imports = BTreeMap<SmolStr, Result<FileId, String>>;

/// A declaration: at the top level, in a namespace, or a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DefId {
    pub anchor: Anchor,
    pub decl: DeclId,
}

impl DefId {
    pub const fn file(self) -> FileId {
        self.anchor.file
    }

    /// Another declaration of the same item.
    pub const fn sibling(self, decl: DeclId) -> Self {
        Self { anchor: self.anchor, decl }
    }

    pub const fn span(self, range: TextRange) -> Span {
        self.anchor.span(range)
    }
}

/// A part of a file that a query can depend on.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Input<'a> {
    /// Changed by any edit.
    Tree(FileId),
    /// The text and syntax of one item, and whether it exists.
    Item(Anchor),
    /// Which items there are, in order.
    Items(FileId),
    /// Which items a [`Group`] has.
    Group(FileId, u32),
    /// Changed when two items that stay swap places.
    Order(FileId),
    /// What one name is bound to or exported as, in any namespace.
    Name(FileId, &'a str),
    /// Changed with any of them.
    Names(FileId),
    /// The `"enable …"` directives, the specifiers, and where those lead.
    Directives(FileId),
    /// Whether the dialect's own verdicts count.
    Portable(FileId),
}

#[derive(Clone)]
struct File {
    stem: SmolStr,
    tree: Arc<SourceFile>,
    imports: Arc<Imports>,
    is_portable: bool,
    /// Made on first use, and handed on by each edit that leaves it as it is.
    scope: Arc<OnceLock<FileScope>>,
}

/// Some files as they were at one moment.
pub struct Inputs(Arc<FxHashMap<FileId, File>>);

/// A clone is a snapshot for another thread. A change waits until every clone is dropped, and cancels their work.
#[derive(Clone, Default)]
pub struct Database {
    // Dropped before `store`, so that a change that has waited for `store` need not copy the table.
    files: Arc<FxHashMap<FileId, File>>,
    store: Store<Self>,
    records_references: bool,
}

impl Host for Database {
    fn store(&self) -> &Store<Self> {
        &self.store
    }

    fn with_stack(run: impl FnOnce()) {
        typeshade_syntax::on_big_stack(run);
    }
}

impl Database {
    /// A database that notes what each name refers to. `observer` lets tests see which queries run.
    pub fn for_editor(observer: Option<Observer>) -> Self {
        Self { files: Arc::default(), store: Store::new(observer), records_references: true }
    }

    /// A database that takes no changes.
    pub fn frozen(inputs: &Inputs) -> Self {
        Self { files: inputs.0.clone(), store: Store::frozen(), records_references: false }
    }

    /// `files` must hold all that they import.
    pub fn inputs(&self, files: impl IntoIterator<Item = FileId>) -> Inputs {
        Inputs(Arc::new(files.into_iter().map(|id| (id, self.files[&id].clone())).collect()))
    }

    /// Whether none of these files has changed since.
    pub fn still_has(&self, inputs: &Inputs) -> bool {
        let is_same = |then: &File, now: &File| {
            Arc::ptr_eq(&then.tree, &now.tree) && then.imports == now.imports && then.is_portable == now.is_portable
        };
        inputs.0.iter().all(|(id, then)| self.files.get(id).is_some_and(|now| is_same(then, now)))
    }

    pub const fn records_references(&self) -> bool {
        self.records_references
    }

    /// Adds a file with no imports yet. Ids count up from 0.
    pub fn add_file(&mut self, stem: SmolStr, tree: Arc<SourceFile>, is_portable: bool) -> FileId {
        let id = FileId(self.files.len() as u32);
        let file = File { stem, tree, imports: Arc::default(), is_portable, scope: Arc::default() };
        Arc::make_mut(&mut self.files).insert(id, file);
        id
    }

    pub fn set_tree(&mut self, id: FileId, tree: Arc<SourceFile>) {
        let mut edit = self.store.edit();
        if let Some(file) = Arc::make_mut(&mut self.files).get_mut(&id) {
            changes::replace_tree(id, file, tree, &mut |input| edit.touch(input));
        }
    }

    pub fn set_imports(&mut self, id: FileId, imports: Imports) {
        if *self.files[&id].imports == imports {
            return;
        }
        self.store.edit().touch(Input::Directives(id));
        if let Some(file) = Arc::make_mut(&mut self.files).get_mut(&id) {
            file.imports = Arc::new(imports);
        }
    }

    pub fn set_portable(&mut self, id: FileId, is_portable: bool) {
        if self.files[&id].is_portable == is_portable {
            return;
        }
        self.store.edit().touch(Input::Portable(id));
        if let Some(file) = Arc::make_mut(&mut self.files).get_mut(&id) {
            file.is_portable = is_portable;
        }
    }

    fn read(&self, file: FileId, input: Input<'_>) -> &File {
        self.store.watch(input);
        &self.files[&file]
    }

    /// The table of a file's names. The caller may rely on no more of it than `input` covers.
    pub(crate) fn scope(&self, id: FileId, input: Input<'_>) -> &FileScope {
        let file = self.read(id, input);
        file.scope.get_or_init(|| FileScope::of(id, &file.tree.items))
    }
}

/// The file's name without its ending, after its package's name if it has one. It tells apart equal names.
pub fn stem(db: &Database, file: FileId) -> &SmolStr {
    &db.files[&file].stem
}

pub fn imports(db: &Database, file: FileId) -> &Imports {
    &db.read(file, Input::Directives(file)).imports
}

/// Whether the file must also suit the reference compiler.
pub fn is_portable(db: &Database, file: FileId) -> bool {
    db.read(file, Input::Portable(file)).is_portable
}

/// A query that calls this reruns after any edit of the file.
pub fn tree(db: &Database, file: FileId) -> &Arc<SourceFile> {
    &db.read(file, Input::Tree(file)).tree
}

/// An item with its position in the file. A query that calls this reruns after any edit of the file.
pub fn placed_item(db: &Database, anchor: Anchor) -> Option<&PlacedItem> {
    tree(db, anchor.file).item(anchor.item)
}

/// The items of a file, in source order.
pub fn anchors(db: &Database, file: FileId) -> impl Iterator<Item = Anchor> {
    let items = &db.read(file, Input::Items(file)).tree.items;
    items.iter().map(move |placed| Anchor { file, item: placed.key })
}

/// The syntax of one item and its text, unless an edit has removed it.
pub fn item_and_text(db: &Database, anchor: Anchor) -> Option<(&Item, &str)> {
    let tree = &db.read(anchor.file, Input::Item(anchor)).tree;
    tree.item(anchor.item).map(|placed| (&*placed.item, placed.range.slice(&tree.text)))
}

/// The syntax of one item. It is empty once an edit has removed the item.
pub fn item(db: &Database, anchor: Anchor) -> &Item {
    static EMPTY: OnceLock<Item> = OnceLock::new();
    let placed = db.read(anchor.file, Input::Item(anchor)).tree.item(anchor.item);
    placed.map_or_else(|| EMPTY.get_or_init(Item::default), |placed| &placed.item)
}

/// The syntax of a declaration, unless an edit has removed it.
pub fn declaration(db: &Database, def: DefId) -> Option<(&Item, &Decl)> {
    let item = item(db, def.anchor);
    ((def.decl.into_raw().into_u32() as usize) < item.decls.len()).then(|| (item, &item[def.decl]))
}

/// The author's text under a span.
pub fn text(db: &Database, span: Span) -> &str {
    if span.anchor.item == ItemKey::FILE {
        return span.range.slice(&tree(db, span.anchor.file).text);
    }
    item_and_text(db, span.anchor).map_or("", |(_, text)| span.range.slice(text))
}

/// Which of two declarations comes first: by their files, and then in the source.
pub fn source_order(db: &Database, a: DefId, b: DefId) -> Ordering {
    if a.file() != b.file() || a.anchor == b.anchor {
        return a.cmp(&b);
    }
    let tree = &db.read(a.file(), Input::Order(a.file())).tree;
    // An item may also move by being cut, and pasted in a later edit.
    db.store.watch(Input::Item(a.anchor));
    db.store.watch(Input::Item(b.anchor));
    tree.position(a.anchor.item).cmp(&tree.position(b.anchor.item))
}

/// Where a span is in its file now. A query that calls this reruns after any edit of the file.
pub fn locate(db: &Database, span: Span) -> Location {
    let start = placed_item(db, span.anchor).map_or(0, |placed| placed.range.start);
    Location { file: span.anchor.file, range: span.range.shifted(start) }
}
