//! The names in scope, the built-in ones, and those that an import would bring.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use typeshade_compiler::Snapshot;
use typeshade_ir::StageValue;
use typeshade_sema::body::{Local, LocalKind};
use typeshade_sema::scope::{self, Space, Symbol};
use typeshade_sema::{TYPE_NAMES, Ty};
use typeshade_syntax::ast::{DeclKind, StmtKind};

use super::Completion;
use super::list::{List, Rank, Usage};
use crate::imports::{import_edit, is_usable, sources};
use crate::item::ItemView;
use crate::members::Receiver;
use crate::occurrences::lookup;
use crate::predeclared::{self, Owner};
use crate::symbols::match_distance;
use crate::{Definition, Kind, render};

/// More than this, and the editor asks again after the next letter.
const MAX_IMPORTS: usize = 50;

/// The names that are offered already, and so hide any other of their spelling.
type Taken = FxHashSet<SmolStr>;

pub(super) fn values(list: &mut List<'_>, view: ItemView<'_>) {
    let (snapshot, start) = (view.snapshot, list.cursor.range.start);
    let mut taken = Taken::default();
    for decl in view.decls_at(start).into_iter().map(|decl| &view.item[decl]) {
        let DeclKind::Enum { members } = &decl.kind else { continue };
        for &member in members.iter().filter(|&&member| view.place(view.item[member].range).end < start) {
            let (name, definition) = (&view.item[member].name.text, Definition::Def(view.def(member)));
            list.add_definition(snapshot, Rank::Near, name, &definition, Usage::Mention);
        }
    }
    let mut locals = view.locals_at(start);
    locals.retain(|local| taken.insert(local.name.clone()) && is_ready(view, local, start));
    locals.sort_by_key(|local| std::cmp::Reverse(local.range.start));
    for local in locals {
        list.add_definition(
            snapshot,
            Rank::Near,
            &local.name,
            &Definition::Local(view.anchor.span(local.range)),
            Usage::Value,
        );
    }
    if let Some(Ty::Key(keys)) = list.expected.clone().as_ref().map(Ty::payload) {
        for key in keys.iter() {
            list.add_typed(
                Rank::Near,
                Completion::new(format!("{:?}", key.as_str()), Kind::Key),
                Some(&Ty::Key(keys.clone())),
            );
        }
    }
    if view.class_at(start).is_some() {
        list.add(Rank::Near, Completion::new("this", Kind::Keyword));
        list.add(Rank::Rare, Completion::new("super", Kind::Keyword));
    }
    declared(list, view, &mut taken, Space::Value, Usage::Value, |_| true);
    for word in ["true", "false"] {
        list.add_typed(Rank::Literal, Completion::new(word, Kind::Keyword), Some(&Ty::BOOL));
    }
    let (expected, absent) = (list.expected.clone(), list.expected.as_ref().map(Ty::absent).unwrap_or_default());
    for (word, fits) in [("new", false), ("null", absent.null), ("undefined", absent.undefined)] {
        list.add_typed(Rank::Literal, Completion::new(word, Kind::Keyword), expected.as_ref().filter(|_| fits));
    }
    let types = TYPE_NAMES.iter().map(|&name| (name.into(), Definition::BuiltinType(name.into())));
    let constructors = types.filter(|(_, ty)| !render::signatures(snapshot, ty).is_empty());
    for (name, builtin) in constructors.chain(predeclared::all(Owner::Global)).filter(|(name, _)| !taken.contains(name))
    {
        if builtin.kind(snapshot) != Kind::Keyword {
            list.add_definition(snapshot, Rank::Builtin, &name, &builtin, Usage::Value);
        }
    }
    importable(list, &taken, Space::Value, Usage::Value, |_| true);
}

/// `Kind.Dust` and the others, if `name` is that of an enum.
pub(super) fn enum_members(list: &mut List<'_>, view: ItemView<'_>, name: &str) {
    let named = lookup(view, list.cursor.range.start, Space::Value, name);
    let Some(receiver @ Receiver::Enum(_)) = named.and_then(|it| Receiver::of(view.snapshot, &it)) else { return };
    for (member, definition) in receiver.members(view.snapshot) {
        list.add_definition(view.snapshot, Rank::Near, &format!("{name}.{member}"), &definition, Usage::Mention);
    }
}

/// Whether a local has its value at an offset.
fn is_ready(view: ItemView<'_>, local: &Local, offset: u32) -> bool {
    let is_initializing = view.item.stmts.values().any(|stmt| match &stmt.kind {
        StmtKind::Let { bindings, .. } => bindings.iter().any(|binding| {
            view.item[binding.pattern].range.contains(local.range)
                && binding.init.is_some_and(|init| view.place(view.item[init].range).touches(offset))
        }),
        StmtKind::ForOf { pattern, source, .. } => {
            view.item[*pattern].range.contains(local.range) && view.place(view.item[*source].range).touches(offset)
        }
        StmtKind::Function { pattern, .. } => {
            view.item[*pattern].range == local.range && view.place(stmt.range).touches(offset)
        }
        _ => false,
    });
    // A closure may run after a later declaration.
    let mut closures = view
        .item
        .functions
        .values()
        .filter(|function| local.scope.contains(function.range) && !function.range.contains(local.range));
    let is_deferred = closures.any(|function| view.place(function.range).touches(offset));
    !is_initializing
        && (view.place(local.range).end <= offset || is_deferred || matches!(local.kind, LocalKind::Function(_)))
}

pub(super) fn types(list: &mut List<'_>, view: ItemView<'_>, takes_length: bool) {
    let mut taken = Taken::default();
    if takes_length {
        let is_constant = |kind| matches!(kind, Kind::Constant | Kind::Namespace | Kind::Module | Kind::Enum);
        declared(list, view, &mut taken, Space::Value, Usage::Mention, is_constant);
        return importable(list, &taken, Space::Value, Usage::Mention, is_constant);
    }
    for param in view.type_params_at(list.cursor.range.start).filter(|param| taken.insert(param.text.clone())) {
        list.add(Rank::Near, Completion::new(param.text.as_str(), Kind::TypeParameter));
    }
    declared(list, view, &mut taken, Space::Type, Usage::Type, |_| true);
    let cursor = list.cursor;
    let is_resource = [cursor.word(4), cursor.word(3), cursor.word(1)] == ["declare", "const", ":"];
    let stage_value =
        StageValue::named(cursor.word(4).trim_matches(['"', '\''])).filter(|_| cursor.word(6) == "builtin");
    let given = stage_value.and_then(|value| value.ty.as_ref()).map(ToString::to_string);
    for &name in TYPE_NAMES {
        let fits = is_resource && ["uniform", "storage", "texture", "sampler"].iter().any(|it| name.starts_with(it))
            || given.as_deref() == Some(name);
        list.add_definition(
            view.snapshot,
            if fits { Rank::Near } else { Rank::Builtin },
            name,
            &Definition::BuiltinType(name.into()),
            Usage::Type,
        );
    }
    if list.cursor.word(1) == "|" {
        ["undefined", "null"].into_iter().for_each(|word| list.add(Rank::Near, Completion::new(word, Kind::Keyword)));
    }
    importable(list, &taken, Space::Type, Usage::Type, |_| true);
}

pub(super) fn classes(list: &mut List<'_>, view: ItemView<'_>, is_built: bool) {
    let mut taken = Taken::default();
    let usage = if is_built { Usage::Construction } else { Usage::Mention };
    let is_wanted =
        |kind| matches!(kind, Kind::Class | Kind::Namespace | Kind::Module) || (!is_built && kind == Kind::Interface);
    declared(list, view, &mut taken, Space::Type, usage, is_wanted);
    importable(list, &taken, Space::Type, usage, is_wanted);
    for (name, class) in predeclared::all(Owner::Constructor).iter().filter(|it| is_built && !taken.contains(&it.0)) {
        list.add_definition(view.snapshot, Rank::Builtin, name, class, Usage::Value);
    }
}

fn declared(
    list: &mut List<'_>,
    view: ItemView<'_>,
    taken: &mut Taken,
    space: Space,
    usage: Usage,
    is_wanted: impl Fn(Kind) -> bool,
) {
    let snapshot = view.snapshot;
    let within = view.decls_at(list.cursor.range.start).first().map(|&decl| view.def(decl));
    for (name, symbol) in scope::visible(snapshot.db(), view.file(), within, space) {
        // Nothing can call itself, or hold itself.
        let definition = Definition::of_symbol(&symbol).filter(|it| Some(it) != within.map(Definition::Def).as_ref());
        if taken.insert(name.clone())
            && let Some(definition) =
                definition.filter(|it| is_usable(snapshot, &symbol) && is_wanted(it.kind(snapshot)))
            && (space == Space::Value || leads_to_type(snapshot, &symbol, &is_wanted))
        {
            list.add_definition(snapshot, Rank::Declared, &name, &definition, usage);
        }
    }
}

/// A namespace is of no use where a type is wanted, unless it holds one.
fn leads_to_type(snapshot: &Snapshot, symbol: &Symbol, is_wanted: &impl Fn(Kind) -> bool) -> bool {
    let db = snapshot.db();
    let (mut pending, mut seen) = (vec![symbol.clone()], FxHashSet::default());
    while let Some(symbol) = pending.pop() {
        match Definition::of_symbol(&symbol) {
            Some(container @ (Definition::Namespace(..) | Definition::Module(_))) => {
                let names = seen.insert(container).then(|| scope::members(db, &symbol)).into_iter().flatten();
                pending.extend(names.filter_map(|(name, _)| scope::member(db, &symbol, Space::Type, &name)));
            }
            Some(member) if is_wanted(member.kind(snapshot)) => return true,
            _ => {}
        }
    }
    false
}

/// Offers the exports of other files whose names match what has been typed.
fn importable(list: &mut List<'_>, taken: &Taken, space: Space, usage: Usage, is_wanted: impl Fn(Kind) -> bool) {
    let (snapshot, file, prefix) = (list.cursor.snapshot, list.cursor.file, list.cursor.prefix);
    let Some(first) = prefix.chars().next() else {
        list.is_incomplete = true;
        return;
    };
    let is_match = |name: &str| {
        name.chars().next().is_some_and(|it| it.to_lowercase().eq(first.to_lowercase()))
            && !taken.contains(name)
            && match_distance(prefix, name).is_some()
    };
    let (mut seen, mut count) = (FxHashSet::default(), 0);
    for source in sources(snapshot, file) {
        for export in source.exports(snapshot, is_match) {
            let is_repeat = export.definition.is_some_and(|definition| !seen.insert((export.name.clone(), definition)));
            if is_repeat || !export.spaces.contains(&space) || !is_wanted(export.kind) {
                continue;
            }
            let mut item = Completion {
                detail: export.detail,
                documentation: export.documentation,
                source: Some(source.specifier.clone()),
                edits: vec![import_edit(snapshot, file, &source, &export.name)],
                ..Completion::new(export.name, export.kind)
            };
            list.add_brackets(&mut item, usage);
            list.add(Rank::NotImported, item);
            count += 1;
        }
        if count >= MAX_IMPORTS {
            list.is_incomplete = true;
            return;
        }
    }
}
