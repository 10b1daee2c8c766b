//! The names that a file declares, imports and exports. An edit inside a body leaves this table equal.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use typeshade_diagnostics::{Anchor, Diagnostic, ItemKey, Rule};
use typeshade_ir::OrderedMap;
use typeshade_syntax::ast::{DeclKind, ExprKind, Item, Name};

use super::{DefKind, Space, Symbol, dotted_name};
use crate::db::File;
use crate::{Db, DefId};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct FileScope {
    pub(super) top: Names,
    /// What each namespace exports, over all its blocks.
    pub(super) namespaces: FxHashMap<SmolStr, Names>,
    /// What each block of a namespace keeps to itself.
    pub(super) blocks: FxHashMap<DefId, Names>,
    pub(super) exports: OrderedMap<SmolStr, Binding>,
    /// The specifiers of `export *`.
    pub(super) stars: Vec<SmolStr>,
    listed_locals: FxHashSet<SmolStr>,
    order: FxHashMap<ItemKey, u32>,
    pub(crate) duplicates: Vec<Diagnostic>,
}

pub(super) type Names = FxHashMap<SmolStr, Entry>;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Entry {
    value: Option<Binding>,
    ty: Option<Binding>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Binding {
    Symbol(Symbol),
    /// An export of a top-level name.
    Local(SmolStr),
    Import {
        specifier: SmolStr,
        name: SmolStr,
    },
    Module(SmolStr),
}

impl Entry {
    pub(super) fn binding(&self, space: Space) -> Option<&Binding> {
        match space {
            Space::Value => self.value.as_ref(),
            Space::Type => self.ty.as_ref(),
        }
    }
}

const VALUE: &[Space] = &[Space::Value];
const TYPE: &[Space] = &[Space::Type];
const BOTH: &[Space] = &[Space::Value, Space::Type];

#[salsa::tracked]
pub(crate) fn file_scope(db: &dyn Db, file: File) -> FileScope {
    let items = &file.tree(db).items;
    let mut scope = FileScope::default();
    scope.top.reserve(items.len());
    scope.order.reserve(items.len());
    for (position, placed) in items.iter().enumerate() {
        scope.order.insert(placed.key, position as u32);
        let anchor = Anchor { file: file.id(db), item: placed.key };
        for &decl in &placed.item.roots {
            scope.declare(&placed.item, DefId { anchor, decl });
        }
    }
    scope
}

impl FileScope {
    /// Sorts the declarations of this file in source order.
    pub(crate) fn position(&self, def: DefId) -> (u32, u32) {
        (self.order.get(&def.anchor.item).copied().unwrap_or_default(), def.decl.into_raw().into_u32())
    }

    /// Whether the top-level name stands in an `export { … }`, under any name.
    pub(crate) fn lists_as_export(&self, name: &str) -> bool {
        self.listed_locals.contains(name)
    }

    pub(crate) fn declares(&self, name: &str) -> bool {
        self.top.contains_key(name)
    }

    fn declare(&mut self, item: &Item, def: DefId) {
        let decl = &item[def.decl];
        let of = |kind| Symbol::Def(def, kind);
        let specifier = || decl.name.text.clone();
        let (symbol, spaces) = match &decl.kind {
            DeclKind::Function { .. } => (of(DefKind::Function), VALUE),
            DeclKind::Mixin { .. } => (of(DefKind::Mixin), VALUE),
            DeclKind::Variable { .. } => (of(DefKind::Variable), VALUE),
            DeclKind::Struct(strukt) => {
                let is_class = strukt.form == typeshade_syntax::ast::StructForm::Class;
                (of(DefKind::Struct(strukt.form)), if is_class { BOTH } else { TYPE })
            }
            DeclKind::Alias { .. } => (of(DefKind::Alias), TYPE),
            DeclKind::Enum { .. } => (of(DefKind::Enum), BOTH),
            DeclKind::Namespace { members } => {
                let path = dotted_name(item, def.decl);
                self.namespaces.entry(path.clone()).or_default();
                members.iter().for_each(|&member| self.declare(item, def.sibling(member)));
                (Symbol::Namespace(def.file(), path), BOTH)
            }
            DeclKind::Destructured { source, key } => {
                let is_math = matches!(&item[item.bare(*source)].kind, ExprKind::Name(name) if name == "Math");
                let is_known = is_math && crate::infer::math_member(&key.text).is_some();
                (if is_known { Symbol::Math(key.text.clone()) } else { Symbol::Refused }, VALUE)
            }
            DeclKind::Refused => (Symbol::Refused, BOTH),
            DeclKind::Import { names, namespace } => {
                for name in names {
                    let binding = Binding::Import { specifier: specifier(), name: name.original.text.clone() };
                    self.bind(item, def, &name.alias, &binding, BOTH);
                }
                if let Some(name) = namespace {
                    self.bind(item, def, name, &Binding::Module(specifier()), BOTH);
                }
                return;
            }
            DeclKind::ExportList { names } => {
                for name in names {
                    let original = name.original.text.clone();
                    let binding = if decl.name.text.is_empty() {
                        self.listed_locals.insert(original.clone());
                        Binding::Local(original)
                    } else {
                        Binding::Import { specifier: specifier(), name: original }
                    };
                    self.export(def, &name.alias, binding);
                }
                return;
            }
            DeclKind::ExportAll { alias: Some(alias) } => return self.export(def, alias, Binding::Module(specifier())),
            DeclKind::ExportAll { alias: None } => return self.stars.push(specifier()),
            DeclKind::Enable | DeclKind::EnumMember { .. } | DeclKind::Field { .. } | DeclKind::Method { .. } => return,
        };
        self.bind(item, def, &decl.name, &Binding::Symbol(symbol), spaces);
        if decl.modifiers.is_exported && decl.parent.is_none() {
            self.export(def, &decl.name, Binding::Local(decl.name.text.clone()));
        }
    }

    fn export(&mut self, def: DefId, name: &Name, binding: Binding) {
        if *self.exports.entry(name.text.clone()).or_insert_with(|| binding.clone()) != binding {
            let message = format!("`{}` is exported twice", name.text);
            Diagnostic::push(&mut self.duplicates, Rule::DuplicateName, def.span(name.range), message);
        }
    }

    fn bind(&mut self, item: &Item, def: DefId, name: &Name, binding: &Binding, spaces: &[Space]) {
        if name.text.is_empty() {
            return;
        }
        let decl = &item[def.decl];
        let names = match decl.parent {
            None => &mut self.top,
            Some(block) if decl.modifiers.is_exported => self.namespaces.entry(dotted_name(item, block)).or_default(),
            Some(block) => self.blocks.entry(def.sibling(block)).or_default(),
        };
        let entry = names.entry(name.text.clone()).or_default();
        let refused = Binding::Symbol(Symbol::Refused);
        let mut clashes = false;
        for space in spaces {
            let slot = if *space == Space::Value { &mut entry.value } else { &mut entry.ty };
            match slot {
                Some(first) if *first != refused => {
                    let merges = first == binding && matches!(binding, Binding::Symbol(Symbol::Namespace(..)));
                    clashes |= !merges && *binding != refused;
                }
                _ => *slot = Some(binding.clone()),
            }
        }
        if clashes {
            let message = format!("`{}` is already declared in this scope", name.text);
            Diagnostic::push(&mut self.duplicates, Rule::DuplicateName, def.span(name.range), message)
                .help("rename one of the two");
        }
    }
}
