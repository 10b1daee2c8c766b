//! The inputs of every query: parsed files, and where their imports lead.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use salsa::{Durability, Setter};
use smol_str::SmolStr;
use typeshade_diagnostics::{Anchor, FileId, ItemKey, Location, Span, TextRange};
use typeshade_syntax::ast::{DeclId, Item, PlacedItem, SourceFile};

/// For each specifier of a file, the shader file that it names, or the message that says why there is none.
pub type Imports = BTreeMap<SmolStr, Result<FileId, String>>;

#[salsa::input]
pub struct File {
    #[returns(copy)]
    pub id: FileId,
    /// The file's name without its ending, after its package's name if it has one. It tells apart equal names.
    pub stem: SmolStr,
    pub tree: Arc<SourceFile>,
    pub imports: Imports,
}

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

#[salsa::db]
pub trait Db: salsa::Database {
    fn file(&self, id: FileId) -> File;

    /// Whether checking notes what each name refers to. Only an editor needs that.
    fn records_references(&self) -> bool;

    /// Whether no input will ever change, so that queries which only shield others from edits are of no use.
    fn is_frozen(&self) -> bool;
}

/// A clone is a snapshot for another thread. A change waits until every clone is dropped, and cancels their work.
#[salsa::db]
#[derive(Clone, Default)]
pub struct Database {
    storage: salsa::Storage<Self>,
    files: Arc<FxHashMap<FileId, File>>,
    records_references: bool,
    is_frozen: bool,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn file(&self, id: FileId) -> File {
        self.files[&id]
    }

    fn records_references(&self) -> bool {
        self.records_references
    }

    fn is_frozen(&self) -> bool {
        self.is_frozen
    }
}

impl Database {
    /// A database for an editor. `on_event` lets tests see which queries run.
    pub fn for_editor(on_event: Option<Box<dyn Fn(salsa::Event) + Send + Sync>>) -> Self {
        Self {
            storage: salsa::Storage::new(on_event),
            files: Arc::default(),
            records_references: true,
            is_frozen: false,
        }
    }

    /// A database that takes no changes, and so tracks no dependencies. `files` must hold all that they import.
    pub fn frozen(&self, files: impl IntoIterator<Item = FileId>) -> Self {
        let mut frozen = Self { is_frozen: true, ..Self::default() };
        let copy = |id: FileId| {
            let file = self.file(id);
            let copy = File::builder(id, file.stem(self).clone(), file.tree(self).clone(), file.imports(self).clone());
            (id, copy.durability(Durability::NEVER_CHANGE).new(&frozen))
        };
        frozen.files = Arc::new(files.into_iter().map(copy).collect());
        frozen
    }

    /// Adds a file with no imports yet. Ids count up from 0.
    pub fn add_file(&mut self, stem: SmolStr, tree: Arc<SourceFile>) -> FileId {
        let id = FileId(self.files.len() as u32);
        let file = File::new(self, id, stem, tree, Imports::new());
        Arc::make_mut(&mut self.files).insert(id, file);
        id
    }

    pub fn set_tree(&mut self, id: FileId, tree: Arc<SourceFile>) {
        self.file(id).set_tree(self).to(tree);
    }

    pub fn set_imports(&mut self, id: FileId, imports: Imports) {
        let file = self.file(id);
        if *file.imports(self) != imports {
            file.set_imports(self).to(imports);
        }
    }
}

pub fn tree(db: &dyn Db, file: FileId) -> &SourceFile {
    db.file(file).tree(db)
}

/// An item with its position in the file. A query that calls this reruns after any edit of the file.
pub fn placed_item(db: &dyn Db, anchor: Anchor) -> Option<&PlacedItem> {
    tree(db, anchor.file).item(anchor.item)
}

/// The syntax of one item. A query that calls this reruns after an edit of that item only.
///
/// Salsa may revalidate a query about a declaration that an edit has removed, so the item may be empty:
/// see [`declaration`].
pub fn item(db: &dyn Db, anchor: Anchor) -> &Item {
    #[salsa::tracked]
    fn item_syntax(db: &dyn Db, file: FileId, item: ItemKey) -> Arc<Item> {
        placed_item(db, Anchor { file, item }).map(|placed| placed.item.clone()).unwrap_or_default()
    }
    if db.is_frozen()
        && let Some(placed) = placed_item(db, anchor)
    {
        return &placed.item;
    }
    item_syntax(db, anchor.file, anchor.item)
}

/// The syntax of a declaration, unless an edit has removed it.
pub fn declaration(db: &dyn Db, def: DefId) -> Option<(&Item, &typeshade_syntax::ast::Decl)> {
    let item = item(db, def.anchor);
    ((def.decl.into_raw().into_u32() as usize) < item.decls.len()).then(|| (item, &item[def.decl]))
}

/// Where a span is in its file now.
pub fn locate(db: &dyn Db, span: Span) -> Location {
    let start = placed_item(db, span.anchor).map_or(0, |placed| placed.range.start);
    Location { file: span.anchor.file, range: span.range.shifted(start) }
}
