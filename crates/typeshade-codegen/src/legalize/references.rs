//! Reference arguments that a target cannot pass: the callee is copied, and the copy names the place itself.
//!
//! `bump(cells[i].count)` becomes `bump_cells_count(i)`. For a part of a local, the copy takes the whole local by
//! reference. A function that only works on places which no caller gives it, such as an unsized array, is dropped.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};
use typeshade_analysis::calls::callees_first;
use typeshade_ir::build;
use typeshade_ir::{
    Expr, ExprKind, Function, FunctionId, Length, LocalKind, Module, OrderedMap, Param, Passing, Root, TextureClass,
    TextureType, Type, fingerprint,
};

/// Tells whether the target can pass an argument as it is. Those that it cannot must be places.
pub type CanPass<'a> = &'a dyn Fn(Passing, &Expr) -> bool;

/// Run it after [`super::order`].
pub fn substitute(module: &mut Module, can_pass: CanPass<'_>) {
    let order = callees_first(module);
    let mut pass = Pass { module, can_pass, copies: FxHashMap::default(), called: FxHashSet::default() };
    let mut done: FxHashMap<FunctionId, Vec<(FunctionId, Arc<Function>)>> = FxHashMap::default();
    for &id in order.iter().rev() {
        let mut versions: Vec<(FunctionId, Function)> = pass.copies.remove(&id).into_iter().flatten().collect();
        let original = &module[id];
        let is_usable = || original.params.iter().all(|param| !original[param.local].ty.contains(&needs_place));
        if pass.called.contains(&id) || (versions.is_empty() && is_usable()) {
            versions.insert(0, (id, original.clone()));
        }
        if let [(_, only)] = versions.as_mut_slice() {
            only.name = original.name.clone();
        }
        for (_, function) in &mut versions {
            let mut body = std::mem::take(&mut function.body);
            build::rewrite(&mut body, |expr| pass.call(function, expr));
            function.body = body;
        }
        done.insert(id, versions.into_iter().map(|(id, function)| (id, Arc::new(function))).collect());
    }
    module.functions = module.functions.keys().filter_map(|id| done.remove(id)).flatten().collect();
}

fn needs_place(ty: &Type) -> bool {
    match ty {
        Type::Array(array) => !matches!(array.length, Length::Fixed(_)),
        _ => matches!(ty, Type::Atomic(_) | Type::Collection(_)) || is_storage_texture(ty),
    }
}

pub fn is_storage_texture(ty: &Type) -> bool {
    matches!(ty, Type::Texture(TextureType { class: TextureClass::Storage(..), .. }))
}

struct Pass<'a> {
    module: &'a Module,
    can_pass: CanPass<'a>,
    /// The copies that callers have asked for, by their original.
    copies: FxHashMap<FunctionId, OrderedMap<FunctionId, Function>>,
    /// The functions that are called as they are.
    called: FxHashSet<FunctionId>,
}

impl Pass<'_> {
    fn call(&mut self, caller: &Function, expr: &mut Expr) {
        let ExprKind::Call(id, arguments) = &mut expr.kind else { return };
        let callee = &self.module[*id];
        let is_substituted: Vec<bool> = callee
            .params
            .iter()
            .zip(&*arguments)
            .map(|(param, argument)| !(self.can_pass)(param.passing, argument))
            .collect();
        if !is_substituted.contains(&true) {
            self.called.insert(*id);
            return;
        }
        let shapes: Vec<_> =
            arguments.iter().zip(&is_substituted).map(|(place, is)| is.then(|| shape(place))).collect();
        let copy_id = FunctionId(fingerprint(&(*id, shapes)));
        self.copies.entry(*id).or_default().entry(copy_id).or_insert_with(|| {
            let mut copy = Function { params: Vec::new(), ..callee.clone() };
            for ((&param, argument), &is_substituted) in callee.params.iter().zip(&*arguments).zip(&is_substituted) {
                if is_substituted {
                    copy.name = format_smolstr!("{}_{}", copy.name, path_name(self.module, argument));
                    replace_param(&mut copy, param, argument.clone(), caller);
                } else {
                    copy.params.push(param);
                }
            }
            copy
        });
        *id = copy_id;
        for (mut argument, is_substituted) in std::mem::take(arguments).into_iter().zip(is_substituted) {
            if !is_substituted {
                arguments.push(argument);
                continue;
            }
            if let Some(Root::Local(_)) = argument.root() {
                arguments.push(argument.base_mut().clone());
            }
            arguments.extend(argument.place_operands().into_iter().map(Expr::take));
        }
    }
}

/// Gives `copy` the parameters from which it finds `place`, and has it use that in place of `param`.
fn replace_param(copy: &mut Function, param: Param, mut place: Expr, caller: &Function) {
    let (name, origin) = (copy[param.local].name.clone(), copy[param.local].origin);
    let mut add = |name: SmolStr, part: &mut Expr, passing: Passing| {
        let local = copy.add_local(name, part.ty.clone(), LocalKind::Param, origin);
        copy.params.push(Param { local, passing });
        *part = copy.read(local, origin);
    };
    if let Some(Root::Local(local)) = place.root() {
        let passing = if param.passing == Passing::Out { Passing::InOut } else { param.passing };
        add(caller[local].name.clone(), place.base_mut(), passing);
    }
    for index in place.place_operands() {
        add(format_smolstr!("{}_index", name.trim_end_matches('_')), index, Passing::Value);
    }
    build::rewrite(&mut copy.body, |expr| {
        if expr.kind == ExprKind::Local(param.local) {
            *expr = Expr { origin: expr.origin, ..place.clone() };
        }
    });
}

fn spine(place: &Expr) -> impl Iterator<Item = &Expr> {
    std::iter::successors(Some(place), |part| part.whole())
}

/// What tells two places apart, other than the values of their indexes and which local they start from.
fn shape(place: &Expr) -> Vec<u64> {
    let step = |part: &Expr| match &part.kind {
        ExprKind::Global(id) => fingerprint(&("global", id)),
        ExprKind::Field(_, field) => fingerprint(&("field", field)),
        ExprKind::Swizzle(_, swizzle) => fingerprint(&("swizzle", swizzle)),
        ExprKind::Index(_, index) => fingerprint(&("index", &index.ty)),
        _ => fingerprint(&("local", &part.ty)),
    };
    spine(place).map(step).collect()
}

fn path_name(module: &Module, place: &Expr) -> String {
    let name = |part: &Expr| match (&part.kind, part.whole().map(|whole| &whole.ty)) {
        (ExprKind::Global(id), _) => Some(module[*id].name.to_string()),
        (ExprKind::Field(_, field), Some(Type::Struct(strukt))) => {
            Some(strukt.fields[*field as usize].name.to_string())
        }
        _ => None,
    };
    let mut names: Vec<String> = spine(place).filter_map(name).collect();
    names.reverse();
    if names.is_empty() { "element".to_owned() } else { names.join("_") }
}
