//! The locals that must outlive a pause.

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_ir::build::assign;
use typeshade_ir::{
    Child, Expr, ExprKind, Function, FunctionId, GlobalId, LocalId, Module, Node, OrderedSet, Stmt, StmtKind,
    fingerprint,
};

use crate::glsl::memory::add_variable;

/// Turns each local that is now used outside the block that declares it into a module variable. Every pause ends a
/// block, so these are the locals that live across one.
pub fn keep_across_pauses(module: &mut Module, id: FunctionId, function: &mut Function) {
    let mut visible: FxHashSet<LocalId> = function.params.iter().map(|param| param.local).collect();
    let mut escaped = OrderedSet::default();
    find_escaped(&function.body, &mut visible, &mut escaped);
    let variables: FxHashMap<LocalId, Expr> = (escaped.into_iter())
        .map(|local| {
            let name = format!("{}_{}", function.name, function[local].name);
            (local, add_variable(module, GlobalId(fingerprint(&(id, local))), &name, function[local].ty.clone()))
        })
        .collect();
    function.body.iter_mut().for_each(|stmt| move_to_module(stmt, &variables));
}

fn find_escaped(block: &[Stmt], visible: &mut FxHashSet<LocalId>, escaped: &mut OrderedSet<LocalId>) {
    fn enter(stmt: &Stmt, visible: &mut FxHashSet<LocalId>, escaped: &mut OrderedSet<LocalId>) {
        // What a loop's header declares is seen by the rest of the loop.
        if let StmtKind::Loop(looped) = &stmt.kind {
            visible.extend(looped.init.iter().filter_map(declared));
        }
        stmt.children(|child| match child {
            Child::Block(inner) if matches!(&stmt.kind, StmtKind::Loop(it) if std::ptr::eq(inner, &it.init)) => {
                inner.iter().for_each(|stmt| enter(stmt, visible, escaped));
            }
            Child::Block(inner) => find_escaped(inner, visible, escaped),
            Child::Expr(expr) => expr.walk(&mut |node| {
                if let Node::Expr(&Expr { kind: ExprKind::Local(local), .. }) = node
                    && !visible.contains(&local)
                {
                    escaped.insert(local);
                }
            }),
        });
        visible.extend(declared(stmt));
    }
    fn declared(stmt: &Stmt) -> Option<LocalId> {
        if let StmtKind::Let { local, .. } = stmt.kind { Some(local) } else { None }
    }
    block.iter().for_each(|stmt| enter(stmt, visible, escaped));
    block.iter().filter_map(declared).for_each(|local| _ = visible.remove(&local));
}

fn move_to_module(stmt: &mut Stmt, variables: &FxHashMap<LocalId, Expr>) {
    if let StmtKind::Let { local, init } = &mut stmt.kind
        && let Some(variable) = variables.get(local)
    {
        let value = init.take().unwrap_or_else(|| Expr::zero(variable.ty.clone(), stmt.origin));
        stmt.kind = assign(variable.clone(), value).kind;
    }
    stmt.children_mut(|child| match child {
        Child::Block(block) => block.iter_mut().for_each(|inner| move_to_module(inner, variables)),
        Child::Expr(expr) => expr.rewrite(&mut |expr| {
            if let ExprKind::Local(local) = expr.kind
                && let Some(variable) = variables.get(&local)
            {
                expr.kind = variable.kind.clone();
            }
        }),
    });
}
