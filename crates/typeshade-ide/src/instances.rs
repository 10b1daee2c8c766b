//! Which instances of a declaration an editor reads. Generic code has types only once it has type arguments.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use typeshade_compiler::Snapshot;
use typeshade_sema::body::{Callee, Meaning, body};
use typeshade_sema::db::declaration;
use typeshade_sema::scope::{self, DefKind, Space, Symbol};
use typeshade_sema::ty::StructName;
use typeshade_sema::{Database, DefId, Instance, StructTy, Ty, decl};
use typeshade_syntax::ast::{DeclKind, Item, TypeId, TypeKind, TypeParam};

use crate::item::ItemView;

/// Ends the search in a program whose generics instantiate themselves without end.
const MAX_INSTANCES: usize = 20_000;

/// The instance that stands for a declaration with code, whoever calls it. A type parameter is the struct that
/// constrains it, or `Error` if there is none.
pub fn shown_instance(snapshot: &Snapshot, def: DefId) -> Option<Instance> {
    decl::instance_to_show(snapshot.db(), def).and_then(|_| stand_in_instance(snapshot.db(), def))
}

/// As [`shown_instance`], also for a member without code, which has a signature but no body.
pub(crate) fn stand_in_instance(db: &Database, def: DefId) -> Option<Instance> {
    let (item, decl) = declaration(db, def)?;
    let mut type_args = Vec::new();
    if let Some(function) = decl.function().map(|function| &item[function]) {
        let constructed = function.this_constructs.map(|ty| &item[ty].kind);
        let is_this =
            |param: &&TypeParam| matches!(constructed, Some(TypeKind::Name { name, .. }) if *name == param.name.text);
        type_args.extend(function.type_params.iter().filter(|it| !is_this(it)).map(|it| stand_in(db, def, item, it)));
    }
    let class = decl.parent.filter(|&parent| matches!(item[parent].kind, DeclKind::Struct(_)));
    let owner = class.and_then(|class| match decl.modifiers.is_static {
        true => Some(decl::class_name(db, def.sibling(class))),
        false => shown_class(db, def.sibling(class)),
    });
    Some(Instance { type_args, owner, ..Instance::of(def) })
}

/// A class or an interface, with a stand-in for each type argument.
pub fn shown_class(db: &Database, class: DefId) -> Option<StructTy> {
    let (item, decl) = declaration(db, class)?;
    let (DeclKind::Struct(strukt), Ty::Struct(ty)) = (&decl.kind, decl::declared_type(db, class)) else { return None };
    let args = strukt.type_params.iter().map(|param| stand_in(db, class, item, param)).collect();
    Some(Arc::new(StructName { args, ..StructName::clone(&ty) }))
}

fn stand_in(db: &Database, within: DefId, item: &Item, param: &TypeParam) -> Ty {
    let constraint = param.constraint.and_then(|constraint| named_struct(db, within, item, constraint));
    constraint.map_or(Ty::Error, Ty::Struct)
}

/// The struct that a written type names, a contract included.
pub(crate) fn named_struct(db: &Database, within: DefId, item: &Item, ty: TypeId) -> Option<StructTy> {
    let symbol = match &item[ty].kind {
        TypeKind::Name { name, .. } => scope::lookup(db, within, Space::Type, name),
        TypeKind::Path { segments, .. } => {
            let (first, rest) = segments.split_first()?;
            let outermost = scope::lookup(db, within, Space::Type, &first.text)?;
            rest.iter().try_fold(outermost, |container, name| scope::member(db, &container, Space::Type, &name.text))
        }
        _ => None,
    };
    let Symbol::Def(def, DefKind::Struct(_) | DefKind::Alias) = symbol? else { return None };
    if let Ty::Struct(strukt) = decl::declared_type(db, def) { Some(strukt) } else { None }
}

/// Whether the types in a declaration depend on who uses it: it is generic, or in a generic class or a mixin.
pub(crate) fn is_open(view: ItemView<'_>, def: DefId) -> bool {
    let range = view.item[def.decl].range;
    view.type_params().any(|(_, scope)| {
        scope.contains(range) || view.item[def.decl].function().is_some_and(|it| view.item[it].range == scope)
    })
}

/// The instances of an [open](is_open) declaration that its file and the importers of that file really use.
pub(crate) fn used_instances(snapshot: &Snapshot, def: DefId) -> Vec<Instance> {
    let db = snapshot.db();
    let files: Vec<_> = std::iter::once(def.file()).chain(snapshot.importers(def.file())).collect();
    let mut pending: Vec<Instance> = files.iter().flat_map(|&file| decl::roots(db, file)).cloned().collect();
    for class in files.iter().flat_map(|&file| scope::declarations(db, file)).filter_map(|it| shown_class(db, it)) {
        let layers = decl::shape(db, &class).layers.iter().filter(|layer| layer.ty.def != class.def);
        if layers.flat_map(|layer| &layer.members).any(|member| member.def == def && !member.is_static) {
            pending.push(Instance::member(def, &class));
        }
    }
    let mut seen: FxHashSet<Instance> = pending.iter().cloned().collect();
    let mut found = Vec::new();
    while let Some(instance) = pending.pop().filter(|_| seen.len() < MAX_INSTANCES) {
        let Some(view) = ItemView::of(snapshot, instance.def.anchor) else { continue };
        let typed = body(db, &instance);
        for callee in view.exprs_of(instance.def.decl).flat_map(|expr| called_instances(typed.meaning(expr))) {
            if seen.insert(callee.clone()) {
                pending.push(callee.clone());
            }
        }
        if instance.def == def {
            found.push(instance);
        }
    }
    found
}

/// The code of the program that an expression runs or hands on.
pub(crate) fn called_instances(meaning: &Meaning) -> impl Iterator<Item = &Instance> {
    let (first, second) = match meaning {
        Meaning::Function(instance) => (Some(&**instance), None),
        Meaning::Accessor(accessor) => (accessor.get.as_ref(), accessor.set.as_ref()),
        Meaning::Call(callee) => match &**callee {
            Callee::Function(instance) | Callee::Method(instance) => (Some(instance), None),
            Callee::New { constructor, .. } | Callee::Super(constructor) => (constructor.as_ref(), None),
            _ => (None, None),
        },
        _ => (None, None),
    };
    first.into_iter().chain(second)
}
