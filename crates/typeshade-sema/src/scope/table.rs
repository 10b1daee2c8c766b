//! The names that a file declares, imports and exports. An edit inside a body leaves this table as it is.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use typeshade_diagnostics::{Anchor, Diagnostic, FileId, Rule, Span};
use typeshade_syntax::ast::{DeclKind, ExprKind, Item, Name, PlacedItem};

use super::{DefKind, Space, Symbol, dotted_name};
use crate::DefId;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FileScope {
    pub(super) top: Names,
    /// What each namespace exports, over all its blocks.
    pub(super) namespaces: FxHashMap<SmolStr, Names>,
    /// What each block of a namespace keeps to itself.
    pub(super) blocks: FxHashMap<DefId, Names>,
    pub(super) exports: FxHashMap<SmolStr, Export>,
    pub(super) listed_locals: FxHashSet<SmolStr>,
    pub(super) directives: Directives,
    pub(super) duplicates: Vec<Diagnostic>,
    /// The names that are bound or exported more than once, rightly or not.
    repeated: FxHashSet<SmolStr>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Export {
    pub binding: Binding,
    /// What exports it first, and the position of the name there.
    pub by: (DefId, usize),
}

/// What a file says beside its names, in source order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directives {
    /// Of each import and re-export.
    pub specifiers: Vec<SmolStr>,
    /// The specifiers of `export *`.
    pub stars: Vec<SmolStr>,
    /// What each `"enable …"` names.
    pub enables: Vec<(SmolStr, Span)>,
}

pub(super) type Names = FxHashMap<SmolStr, Entry>;

#[derive(Clone, Debug, Default, PartialEq)]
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

impl FileScope {
    pub(crate) fn of<'a>(file: FileId, items: impl IntoIterator<Item = &'a PlacedItem>) -> Self {
        let items = items.into_iter();
        let mut scope = Self::default();
        scope.top.reserve(items.size_hint().0);
        for placed in items {
            let anchor = Anchor { file, item: placed.key };
            for &decl in &placed.item.roots {
                scope.declare(&placed.item, DefId { anchor, decl });
            }
        }
        scope
    }

    /// Exchanges the names of one item for those of another, each given as a table of its own. Returns false, and
    /// leaves this table unfit for use, unless they are plain names that no other item has.
    pub(crate) fn exchange(&mut self, before: &Self, after: &Self) -> bool {
        let is_plain = |item: &Self| {
            item.namespaces.is_empty()
                && item.listed_locals.is_empty()
                && item.repeated.is_empty()
                && !item.has_directives()
        };
        if !is_plain(before) || !is_plain(after) || before.all_names().any(|name| self.repeated.contains(name)) {
            return false;
        }
        before.top.keys().for_each(|name| _ = self.top.remove(name));
        before.exports.keys().for_each(|name| _ = self.exports.remove(name));
        after.top.iter().all(|(name, entry)| self.top.insert(name.clone(), entry.clone()).is_none())
            && after.exports.iter().all(|(name, export)| self.exports.insert(name.clone(), export.clone()).is_none())
    }

    /// Every name that the table knows anything of, some of them twice.
    pub(crate) fn all_names(&self) -> impl Iterator<Item = &SmolStr> {
        let levels = self.namespaces.values().chain(self.blocks.values()).chain([&self.top]);
        levels.flat_map(Names::keys).chain(self.exports.keys()).chain(&self.listed_locals)
    }

    pub(crate) fn has_directives(&self) -> bool {
        self.directives != Directives::default()
    }

    pub(crate) const fn has_duplicates(&self) -> bool {
        !self.duplicates.is_empty()
    }

    fn declare(&mut self, item: &Item, def: DefId) {
        let decl = &item[def.decl];
        let of = |kind| Symbol::Def(def, kind);
        let specifier = || decl.name.text.clone();
        let has_specifier = match decl.kind {
            DeclKind::Import { .. } | DeclKind::ExportAll { .. } => true,
            DeclKind::ExportList { .. } => !decl.name.text.is_empty(),
            _ => false,
        };
        if has_specifier {
            self.directives.specifiers.push(specifier());
        }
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
                for (position, name) in names.iter().enumerate() {
                    let original = name.original.text.clone();
                    let binding = if decl.name.text.is_empty() {
                        self.listed_locals.insert(original.clone());
                        Binding::Local(original)
                    } else {
                        Binding::Import { specifier: specifier(), name: original }
                    };
                    self.export((def, position), &name.alias, binding);
                }
                return;
            }
            DeclKind::ExportAll { alias: Some(alias) } => {
                return self.export((def, 0), alias, Binding::Module(specifier()));
            }
            DeclKind::ExportAll { alias: None } => return self.directives.stars.push(specifier()),
            DeclKind::Enable => return self.directives.enables.push((specifier(), def.span(decl.name.range))),
            DeclKind::EnumMember { .. } | DeclKind::Field { .. } | DeclKind::Method { .. } => return,
        };
        self.bind(item, def, &decl.name, &Binding::Symbol(symbol), spaces);
        if decl.modifiers.is_exported && decl.parent.is_none() {
            self.export((def, 0), &decl.name, Binding::Local(decl.name.text.clone()));
        }
    }

    fn export(&mut self, by: (DefId, usize), name: &Name, binding: Binding) {
        let Some(first) = self.exports.get(&name.text) else {
            self.exports.insert(name.text.clone(), Export { binding, by });
            return;
        };
        self.repeated.insert(name.text.clone());
        if first.binding != binding {
            let message = format!("`{}` is exported twice", name.text);
            Diagnostic::push(&mut self.duplicates, Rule::DuplicateName, by.0.span(name.range), message);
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
        if *entry != Entry::default() {
            self.repeated.insert(name.text.clone());
        }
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
