//! Members after a dot, and the keys of an object.

use smol_str::SmolStr;
use typeshade_ir::Builtin;
use typeshade_sema::db::declaration;
use typeshade_sema::scope::{self, Space, Symbol};
use typeshade_sema::{Instance, Ty, decl};
use typeshade_syntax::ast::{DeclId, DeclKind, Visibility};

use super::list::{List, Rank, Usage, plain};
use super::{Completion, PLACEHOLDER};
use crate::imports::is_usable;
use crate::instances::shown_class;
use crate::item::ItemView;
use crate::members::Receiver;
use crate::occurrences::{is_name, lookup, receiver_at};
use crate::{Definition, Kind, render};

pub(super) fn after_dot(list: &mut List<'_>, view: ItemView<'_>, is_type: bool) {
    let (snapshot, start) = (view.snapshot, list.cursor.range.start);
    let Some(receiver) = receiver_at(view, start) else { return };
    if let Receiver::Container(container) = &receiver {
        let is_built =
            (1..).step_by(2).find(|&at| list.cursor.word(at) != ".").is_some_and(|at| list.cursor.word(at) == "new");
        let (space, usage) = match (is_type, is_built) {
            (true, _) => (Space::Type, Usage::Type),
            (_, true) => (Space::Type, Usage::Construction),
            _ => (Space::Value, Usage::Value),
        };
        for (name, _) in scope::members(snapshot.db(), container) {
            let symbol = scope::member(snapshot.db(), container, space, &name).filter(|it| is_usable(snapshot, it));
            if let Some(definition) = symbol.as_ref().and_then(Definition::of_symbol) {
                list.add_definition(snapshot, Rank::Near, &name, &definition, usage);
            }
        }
        return;
    }
    if let Receiver::Value(ty) = &receiver {
        swizzles(list, view, ty);
    }
    let mut members = receiver.members(snapshot);
    members.retain(|(_, member)| match (member, &receiver) {
        (Definition::Builtin(Builtin::ArrayPush), _) => can_push(list, view),
        (_, Receiver::Base { is_static: false, .. }) if member.kind(snapshot) == Kind::Field => false,
        _ => is_visible(view, start, member),
    });
    members.sort_by_key(|(_, member)| matches!(member.kind(snapshot), Kind::Method | Kind::Function));
    for (name, member) in members.iter().filter(|(name, _)| is_name(name)) {
        list.add_definition(snapshot, Rank::Near, name, member, Usage::Value);
    }
}

/// Only a kernel function grows an array: a parameter, or one that starts as `[]`.
fn can_push(list: &List<'_>, view: ItemView<'_>) -> bool {
    let (snapshot, cursor) = (view.snapshot, list.cursor);
    let array = lookup(view, cursor.range.start, Space::Value, cursor.word(2)).filter(|_| cursor.word(3) != ".");
    let is_kernel = |&decl: &DeclId| {
        matches!(view.item[decl].kind, DeclKind::Function { .. })
            && decl::signature(snapshot.db(), &Instance::of(view.def(decl))).kind == decl::FunctionKind::Kernel
    };
    let starts_empty = |array: &Definition| {
        let Definition::Local(name) = array else { return false };
        let code = view.code().into_iter().filter(|token| token.range.start >= view.place(name.range).end);
        let words = code.map(|token| token.range.slice(snapshot.text(view.file())));
        words.skip_while(|&word| word != "=").skip(1).take(2).eq(["[", "]"])
    };
    array.is_some_and(|it| it.kind(snapshot) == Kind::Parameter || starts_empty(&it))
        && view.decls_at(cursor.range.start).iter().any(is_kernel)
}

/// The usual swizzles, and each way to go on with the one that is being typed.
fn swizzles(list: &mut List<'_>, view: ItemView<'_>, ty: &Ty) {
    if !matches!(ty.payload(), Ty::Vector(..)) {
        return;
    }
    list.is_incomplete = true;
    let typed = list.cursor.prefix;
    let longer = "xyzwrgba".chars().map(|letter| format!("{typed}{letter}"));
    let usual = "x y z w xy xyz xz yz zw yx r g b a rgb rgba".split(' ').map(str::to_owned);
    let names: typeshade_ir::OrderedSet<String> =
        std::iter::once(typed.to_owned()).chain(usual).chain(longer).collect();
    for name in names.iter().filter(|name| name.starts_with(typed)) {
        if let Some(swizzle) = Receiver::Value(ty.clone()).member(view.snapshot, name) {
            list.add_definition(view.snapshot, Rank::Near, name, &swizzle, Usage::Value);
        }
    }
}

fn is_visible(view: ItemView<'_>, offset: u32, member: &Definition) -> bool {
    let db = view.snapshot.db();
    let &Definition::Def(def) = member else { return true };
    let Some((_, decl)) = declaration(db, def) else { return false };
    let (owner, inside) = (decl.parent.map(|parent| def.sibling(parent)), view.class_at(offset));
    match decl.modifiers.visibility {
        Visibility::Public => true,
        Visibility::Private => owner == inside,
        Visibility::Protected => (inside.and_then(|class| shown_class(db, class)))
            .is_some_and(|class| decl::shape(db, &class).layers.iter().any(|layer| Some(layer.ty.def) == owner)),
    }
}

/// The fields that an object literal or pattern has not named yet.
pub(super) fn keys(list: &mut List<'_>, view: ItemView<'_>, ty: &Ty, given: &[SmolStr]) {
    let (snapshot, start) = (view.snapshot, list.cursor.range.start);
    let is_pattern = view.item.patterns.values().any(|pattern| view.place(pattern.range).touches(start));
    if is_pattern {
        swizzles(list, view, ty);
    }
    let members = if ty.is_error() && !is_pattern {
        likely_fields(view, given)
    } else {
        Receiver::Value(ty.clone()).members(snapshot)
    };
    for (name, member) in members {
        let kind = member.kind(snapshot);
        let is_key = kind == Kind::Field || (is_pattern && kind == Kind::Accessor);
        if !is_key || given.contains(&name) || !is_visible(view, start, &member) {
            continue;
        }
        let label = if is_name(&name) { name.to_string() } else { format!("{:?}", name.as_str()) };
        let is_shorthand = is_pattern || view.locals_at(start).iter().any(|local| local.name == name);
        let needs_value = !is_shorthand && !list.cursor.after().trim_start().starts_with(':');
        let item = Completion {
            detail: render::detail(snapshot, &member),
            documentation: render::documentation(snapshot, &member),
            snippet: needs_value.then(|| format!("{}: $0", plain(&label))),
            ..Completion::new(label, kind)
        };
        list.add(Rank::Near, item);
    }
}

/// A literal that nothing gives a type builds the struct with its fields, so any that has those given so far may do.
fn likely_fields(view: ItemView<'_>, given: &[SmolStr]) -> Vec<(SmolStr, Definition)> {
    let db = view.snapshot.db();
    let structs =
        scope::visible(db, view.file(), None, Space::Type).into_iter().filter_map(|(_, symbol)| match symbol {
            Symbol::Def(def, _) => Some(Receiver::Value(Ty::Struct(shown_class(db, def)?)).members(view.snapshot)),
            _ => None,
        });
    let written = || given.iter().filter(|key| !key.contains(PLACEHOLDER));
    let fitting = structs.filter(|members| written().all(|key| members.iter().any(|(name, _)| name == key)));
    fitting.flatten().collect::<typeshade_ir::OrderedMap<_, _>>().into_iter().collect()
}
