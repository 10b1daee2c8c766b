//! Moves the initializers that hold an infinity or a NaN into functions, since only running code can make one.

use std::sync::Arc;

use smol_str::format_smolstr;
use typeshade_diagnostics::Span;
use typeshade_ir::build;
use typeshade_ir::{
    Expr, ExprKind, Global, GlobalId, GlobalKind, Literal, Module, Node, OrderedMap, Stmt, Type, fingerprint,
};

use crate::helpers::Helpers;
use crate::tree;

/// Run it before [`super::constants`].
pub fn defer(module: &mut Module) {
    let helpers = Helpers::default();
    let constants = deferred(module, &helpers, &OrderedMap::default(), |kind| match kind {
        GlobalKind::Constant(init) => Some(init),
        _ => None,
    });
    let variables = deferred(module, &helpers, &constants, |kind| match kind {
        GlobalKind::Private(init) => init.as_ref(),
        _ => None,
    });
    for (id, value) in variables {
        start_on_first_use(module, id, value);
    }
    helpers.add_to(module);
    if constants.is_empty() {
        return;
    }
    module.globals.retain(|id, _| !constants.contains_key(id));
    tree::each_body(module, |_, body| {
        build::rewrite(body, |expr| {
            if let ExprKind::Global(id) = expr.kind
                && let Some(call) = constants.get(&id)
            {
                expr.kind = call.kind.clone();
            }
        });
    });
}

/// For each global whose initializer cannot stay, a call that gives its value. `earlier` are those already found.
fn deferred(
    module: &Module,
    helpers: &Helpers,
    earlier: &OrderedMap<GlobalId, Expr>,
    initializer: fn(&GlobalKind) -> Option<&Expr>,
) -> OrderedMap<GlobalId, Expr> {
    let mut calls = OrderedMap::default();
    for (&id, global) in &module.globals {
        let Some(init) = initializer(&global.kind) else { continue };
        let mut must_run = false;
        init.walk(&mut |node| {
            let Node::Expr(part) = node else { return };
            must_run |= match part.kind {
                ExprKind::Literal(literal) => !literal.as_f64().is_finite(),
                ExprKind::Global(read) => earlier.contains_key(&read) || calls.contains_key(&read),
                _ => false,
            };
        });
        if must_run {
            let name = format!("{}_value", global.name);
            calls.insert(id, helpers.call_keyed(&name, id, &[], |_| helpers.term(init.clone())).expr());
        }
    }
    calls
}

/// Whichever function first uses the variable sets it. No entry could, since the host may bring its own.
fn start_on_first_use(module: &mut Module, id: GlobalId, value: Expr) {
    let nowhere = Span::default();
    let global = Arc::make_mut(&mut module.globals[&id]);
    global.kind = GlobalKind::Private(None);
    let variable = Expr::new(ExprKind::Global(id), global.ty.clone(), nowhere);
    let name = format_smolstr!("{}_is_set", global.name);
    let flag_id = GlobalId(fingerprint(&("is set", id)));
    module.globals.insert(flag_id, Arc::new(Global::generated(name, Type::BOOL, GlobalKind::Private(None))));
    let flag = Expr::new(ExprKind::Global(flag_id), Type::BOOL, nowhere);
    let set = vec![
        build::assign(variable, value).located(nowhere),
        build::assign(flag.clone(), Expr::literal(Literal::Bool(true), nowhere)).located(nowhere),
    ];
    let start: Stmt = build::when(build::not(flag), set).located(nowhere);
    let is_use = |node: Node<'_>| matches!(node, Node::Expr(expr) if expr.kind == ExprKind::Global(id));
    for function in module.functions.values_mut().filter(|function| tree::any_node(function, is_use)) {
        Arc::make_mut(function).body.insert(0, start.clone());
    }
}
