//! What each name in the text stands for.
//!
//! The checker's references come first. The words that it never saw, as in an overload signature, a broken statement
//! or the rest of a failed expression, are then looked up in their scope, or in whatever stands before their dot.

mod words;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};
use typeshade_ir::StageValue;
use typeshade_sema::Ty;
use typeshade_sema::body::{Body, LocalKind, Target, body};
use typeshade_sema::scope::{self, Space, Symbol};
use typeshade_syntax::Token;
use typeshade_syntax::ast::{DeclId, DeclKind, ExprId, ExprKind, Name, PatternKind, Property, TypeKind};

pub use self::words::{is_name, is_reserved, lookup};
use crate::Definition;
use crate::instances::{is_open, used_instances};
use crate::item::{ItemView, given_names, imported_file, is_named, unquoted};
use crate::members::Receiver;
use crate::predeclared::{self, Owner};

#[derive(Clone, Debug, PartialEq)]
pub struct Occurrence {
    /// A quoted name's is without the quotes.
    pub range: TextRange,
    pub definition: Definition,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Declaration,
    /// In an import or an export list.
    Import,
    Read,
    /// It is assigned, or a part of it is.
    Write,
    /// It is called, or follows `new`.
    Call,
}

/// The name at an offset. Of the two meanings of a shorthand such as `{ x }`, this is the variable.
pub fn occurrence_at(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Occurrence> {
    occurrences_at(snapshot, file, offset).into_iter().next()
}

/// Every meaning of the name at an offset: a shorthand and a parameter property have two, and a member in generic
/// code has one for each type that it is used with.
pub fn occurrences_at(snapshot: &Snapshot, file: FileId, offset: u32) -> Vec<Occurrence> {
    let Some(view) = ItemView::at(snapshot, file, offset) else { return Vec::new() };
    let mut index = Index::new(view);
    if index.at(offset).is_empty() {
        index.add_uses(|range| range.touches(offset));
    }
    index.at(offset).to_vec()
}

/// The names of an item, in source order, without the members that only an instance of generic code has.
pub fn occurrences(view: ItemView<'_>) -> Vec<Occurrence> {
    Index::new(view).found.into_values().flatten().collect()
}

/// As [`occurrences`], with every meaning of the members that are spelled `name`.
pub(crate) fn occurrences_with_uses_of(view: ItemView<'_>, name: &str) -> Vec<Occurrence> {
    let mut index = Index::new(view);
    let text = view.snapshot.text(view.file());
    index.add_uses(|range| range.slice(text) == name);
    index.found.into_values().flatten().collect()
}

/// What stands before the dot of the member whose name starts at `offset`. In generic code, an instance may say.
pub(crate) fn receiver_at(view: ItemView<'_>, offset: u32) -> Option<Receiver> {
    let index = Index::new(view);
    index.receiver_of(index.code.iter().position(|token| token.range.start == offset)?).or_else(|| {
        let (decl, _) = view.body_at(offset).filter(|&(decl, _)| is_open(view, view.def(decl)))?;
        let instances = used_instances(view.snapshot, view.def(decl));
        let mut all = instances.iter().flat_map(|instance| accesses(view, decl, body(view.snapshot.db(), instance)));
        let (_, object) = all.find(|(name, object)| view.place(name.range).start == offset && !object.is_error())?;
        Some(Receiver::Value(object.clone()))
    })
}

struct Index<'a> {
    view: ItemView<'a>,
    text: &'a str,
    code: Vec<Token>,
    /// By where they start.
    found: BTreeMap<u32, Vec<Occurrence>>,
    /// For the start of a member's name, the type of its object.
    objects: FxHashMap<u32, &'a Ty>,
}

impl<'a> Index<'a> {
    fn new(view: ItemView<'a>) -> Self {
        let text = view.snapshot.text(view.file());
        let mut index = Self { view, text, code: view.code(), found: BTreeMap::new(), objects: FxHashMap::default() };
        let bodies: Vec<(DeclId, &Body)> =
            view.item.decls.iter().filter_map(|(decl, _)| Some((decl, view.body(decl)?))).collect();
        index.add_declarations();
        bodies.iter().for_each(|&(decl, body)| index.add_body(decl, body));
        index.add_attributes();
        index.add_words();
        for &(decl, body) in &bodies {
            for (name, receiver) in keys(view, decl, body) {
                index.add_member(name, receiver);
            }
        }
        index.assign_roles();
        index
    }

    fn at(&self, offset: u32) -> &[Occurrence] {
        let nearest = self.found.range(..=offset).next_back().map(|(_, meanings)| &meanings[..]);
        nearest.filter(|meanings| meanings.iter().any(|it| it.range.touches(offset))).unwrap_or_default()
    }

    /// Notes a meaning of the name at a range of the file. A variable goes before a member.
    fn note(&mut self, range: TextRange, definition: Definition, role: Role) {
        let range = unquoted(self.text, range);
        if range.is_empty() {
            return;
        }
        let meanings = self.found.entry(range.start).or_default();
        if meanings.iter().all(|known| known.definition != definition) {
            meanings.push(Occurrence { range, definition, role });
            meanings.sort_by_key(|it| is_member(self.view.snapshot, &it.definition));
        }
    }

    fn add(&mut self, range: TextRange, definition: Definition, role: Role) {
        self.note(self.view.place(range), definition, role);
    }

    fn add_member(&mut self, name: &Name, object: &Ty) {
        if let Some(member) = Receiver::Value(object.clone()).member(self.view.snapshot, &name.text) {
            self.add(name.range, member, Role::Read);
        }
    }

    fn add_declarations(&mut self) {
        let (view, snapshot) = (self.view, self.view.snapshot);
        for (id, decl) in view.item.decls.iter() {
            if is_named(view.item, decl) {
                self.add(decl.name.range, Definition::of_declaration(snapshot, view.def(id)), Role::Declaration);
            }
            let source = imported_file(snapshot, view.file(), decl);
            let (names, module_name) = given_names(decl);
            if let Some((name, source)) = module_name.zip(source) {
                self.add(name.range, Definition::Module(source), Role::Import);
            }
            for name in names {
                let symbol_in = |space| match source {
                    Some(source) => scope::member(snapshot.db(), &Symbol::Module(source), space, &name.original.text),
                    None if decl.name.text.is_empty() => {
                        scope::lookup(snapshot.db(), view.def(id), space, &name.original.text)
                    }
                    None => None,
                };
                let symbols = [Space::Value, Space::Type].map(symbol_in);
                for definition in symbols.iter().flatten().filter_map(Definition::of_symbol) {
                    self.add(name.original.range, definition.clone(), Role::Import);
                    self.add(name.alias.range, definition, Role::Import);
                }
            }
        }
        for (name, _) in view.type_params() {
            self.add(name.range, Definition::TypeParameter(view.anchor.span(name.range)), Role::Declaration);
        }
    }

    fn add_body(&mut self, decl: DeclId, body: &'a Body) {
        let view = self.view;
        for local in body.locals.iter().filter(|local| local.kind != LocalKind::This) {
            self.add(local.range, Definition::Local(view.anchor.span(local.range)), Role::Declaration);
        }
        for reference in &body.findings.references {
            let definition = match &reference.target {
                Target::Def(def) => Definition::Def(*def),
                Target::Local(span) if view.type_params().any(|(name, _)| name.range == span.range) => {
                    Definition::TypeParameter(*span)
                }
                Target::Local(span) => Definition::Local(*span),
                Target::Namespace(file, path) => Definition::Namespace(*file, path.clone()),
                Target::Module(file) => Definition::Module(*file),
                Target::Builtin(builtin) => Definition::Builtin(*builtin),
            };
            if !matches!(view.text(reference.range), "this" | "super") {
                self.add(reference.range, definition, Role::Read);
            }
        }
        for (name, object) in accesses(view, decl, body) {
            self.objects.insert(view.place(name.range).start, object);
        }
    }

    /// Adds the meanings that the wanted members of generic code have in its instances.
    fn add_uses(&mut self, is_wanted: impl Fn(TextRange) -> bool) {
        let view = self.view;
        for (decl, shown) in view.item.decls.iter().filter_map(|(decl, _)| Some((decl, view.body(decl)?))) {
            let members = |body| accesses(view, decl, body).into_iter().chain(keys(view, decl, body));
            let is_unknown = |(name, _): (&Name, _)| {
                let range = view.place(name.range);
                let is_known = self.at(range.start).iter().any(|it| !matches!(it.definition, Definition::Local(_)));
                is_wanted(range) && !is_known
            };
            if is_open(view, view.def(decl)) && members(shown).any(is_unknown) {
                for instance in used_instances(view.snapshot, view.def(decl)) {
                    let wanted =
                        members(body(view.snapshot.db(), &instance)).filter(|it| is_wanted(view.place(it.0.range)));
                    wanted.for_each(|(name, object)| self.add_member(name, object));
                }
                self.assign_roles();
            }
        }
    }

    fn add_attributes(&mut self) {
        let item = self.view.item;
        let of_params = item.functions.values().flat_map(|function| &function.params).flat_map(|it| &it.decorators);
        let mut stage_values = Vec::new();
        for decorator in item.decls.values().flat_map(|decl| &decl.decorators).chain(of_params) {
            if let Some(known) = predeclared::find(Owner::Decorator, &decorator.name.text) {
                self.add(decorator.name.range, known, Role::Read);
            }
            if let ("builtin", Some(&[arg])) = (decorator.name.text.as_str(), decorator.args.as_deref())
                && let ExprKind::String(name) = &item[arg].kind
            {
                stage_values.push((name, item[arg].range));
            }
        }
        for ty in item.types.values() {
            if let TypeKind::Name { name, args } = &ty.kind
                && let ("builtin", Some(arg)) = (name.as_str(), args.first().map(|&arg| &item[arg]))
                && let TypeKind::String(name) = &arg.kind
            {
                stage_values.push((name, arg.range));
            }
        }
        for (name, range) in stage_values {
            if let Some(value) = StageValue::named(name) {
                self.add(range, Definition::StageValue(value.name), Role::Read);
            }
        }
    }

    fn assign_roles(&mut self) {
        let item = self.view.item;
        for expr in item.exprs.values() {
            match expr.kind {
                ExprKind::Call { callee, .. } | ExprKind::New { callee, .. } => self.assign_role(callee, Role::Call),
                ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } => {
                    self.assign_role(target, Role::Write)
                }
                _ => {}
            }
        }
    }

    fn assign_role(&mut self, expr: ExprId, role: Role) {
        let item = self.view.item;
        let expr = &item[item.bare(expr)];
        let (name, inner): (_, &[ExprId]) = match &expr.kind {
            ExprKind::Name(_) => (Some(expr.range), &[]),
            ExprKind::Member { name, object, .. } => (Some(name.range), std::slice::from_ref(object)),
            ExprKind::Index { object, .. } => (None, std::slice::from_ref(object)),
            ExprKind::List(targets) => (None, targets),
            _ => return,
        };
        if let Some(meanings) = name.and_then(|name| self.found.get_mut(&self.view.place(name).start)) {
            meanings.iter_mut().for_each(|occurrence| occurrence.role = role);
        }
        if role == Role::Write {
            inner.iter().for_each(|&inner| self.assign_role(inner, role));
        }
    }
}

/// Whether it belongs to a class, an interface, a vector or a record.
pub(crate) fn is_member(snapshot: &Snapshot, definition: &Definition) -> bool {
    match definition {
        Definition::Def(def) => typeshade_sema::db::declaration(snapshot.db(), *def)
            .is_some_and(|(_, decl)| matches!(decl.kind, DeclKind::Field { .. } | DeclKind::Method { .. })),
        other => matches!(other, Definition::Swizzle(_) | Definition::RecordElement(_)),
    }
}

/// The name of each `object.name` in a declaration, with the type of the object.
fn accesses<'a>(view: ItemView<'a>, decl: DeclId, body: &'a Body) -> Vec<(&'a Name, &'a Ty)> {
    let access = |expr: ExprId| match &view.item[expr].kind {
        ExprKind::Member { object, name, .. } => Some((name, body.ty(*object))),
        _ => None,
    };
    view.exprs_of(decl).filter_map(access).collect()
}

/// The keys of the object literals and patterns in a declaration, with the types that they belong to.
fn keys<'a>(view: ItemView<'a>, decl: DeclId, body: &'a Body) -> Vec<(&'a Name, &'a Ty)> {
    let mut keys = Vec::new();
    for expr in view.exprs_of(decl) {
        if let ExprKind::Object(properties) = &view.item[expr].kind {
            keys.extend(properties.iter().filter_map(|property| match property {
                Property::Named { key, .. } => Some((key, body.ty(expr))),
                _ => None,
            }));
        }
    }
    for (&pattern, info) in &body.patterns {
        if let PatternKind::Object(entries) = &view.item[pattern].kind {
            keys.extend(entries.iter().map(|(key, _)| (key, &info.ty)));
        }
    }
    keys
}
