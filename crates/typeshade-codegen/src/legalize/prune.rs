//! Cuts a module down to a scope.

use std::hash::Hash;

use rustc_hash::FxHashSet;
use typeshade_ir::{
    Entry, Expr, ExprKind, Extent, FunctionId, FunctionKind, GlobalId, GlobalKind, Length, Module, Node, OrderedMap,
    OrderedSet, Type,
};

use crate::Scope;

pub fn prune(module: &Module, scope: Scope) -> Module {
    match scope {
        Scope::Whole => {
            // A kernel function has passes in its place, but a helper may still call it.
            let plain =
                module.functions.iter().filter(|(_, it)| !it.is_kernel() && it.kind != FunctionKind::ArrayStart);
            let kept = with_callees(module, plain.map(|(&id, _)| id));
            let mut pruned = module.clone();
            pruned.functions.retain(|id, _| kept.contains(id));
            pruned
        }
        Scope::Function(root) => reached_from(module, [root].into_iter().filter(|&root| !module[root].is_kernel())),
    }
}

/// The module with only `roots`, and the functions and globals that they reach.
pub fn reached_from(module: &Module, roots: impl IntoIterator<Item = FunctionId>) -> Module {
    let functions = with_callees(module, roots);
    let mut globals: FxHashSet<GlobalId> = FxHashSet::default();
    for &id in &functions {
        module[id].walk(&mut |node| globals.extend(global_of(node)));
    }
    let entries: Vec<Entry> =
        module.entries.iter().filter(|entry| functions.contains(&entry.function)).cloned().collect();
    for extent in entries.iter().flat_map(|entry| entry.workgroup_size) {
        globals.extend(if let Extent::Override(id) = extent { Some(id) } else { None });
    }
    let mut pending: Vec<GlobalId> = globals.iter().copied().collect();
    while let Some(id) = pending.pop() {
        let mut reach = |id: GlobalId| pending.extend(globals.insert(id).then_some(id));
        if let GlobalKind::Constant(init) | GlobalKind::Private(Some(init)) = &module[id].kind {
            init.walk(&mut |node| global_of(node).into_iter().for_each(&mut reach));
        }
        if let Type::Array(array) = &module[id].ty
            && let Length::Override(length) = array.length
        {
            reach(length);
        }
    }
    Module {
        functions: picked(&module.functions, functions),
        globals: picked(&module.globals, globals),
        entries,
        exports: module.exports.clone(),
        enables: module.enables.clone(),
        ..*module
    }
}

fn with_callees(module: &Module, roots: impl IntoIterator<Item = FunctionId>) -> OrderedSet<FunctionId> {
    let mut functions: OrderedSet<FunctionId> = roots.into_iter().collect();
    let mut next = 0;
    while let Some(&id) = functions.get_index(next) {
        module[id].walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Call(callee, _), .. }) = node {
                functions.insert(*callee);
            }
        });
        next += 1;
    }
    functions
}

/// Some of a map's entries, in its order. It does not look at the others, which may be far more.
fn picked<K: Copy + Eq + Hash, V: Clone>(
    all: &OrderedMap<K, V>,
    keys: impl IntoIterator<Item = K>,
) -> OrderedMap<K, V> {
    let mut found: Vec<(usize, &K, &V)> = keys.into_iter().filter_map(|key| all.get_full(&key)).collect();
    found.sort_unstable_by_key(|&(position, ..)| position);
    found.into_iter().map(|(_, &key, value)| (key, value.clone())).collect()
}

fn global_of(node: Node<'_>) -> Option<GlobalId> {
    match node {
        Node::Expr(Expr { kind: ExprKind::Global(id), .. }) => Some(*id),
        _ => None,
    }
}
