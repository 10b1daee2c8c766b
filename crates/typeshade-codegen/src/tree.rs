//! Small walks that the passes share.

use std::sync::Arc;

use typeshade_ir::{Block, Child, Expr, ExprKind, Function, Module, Node, Stmt, StmtKind, Type};

pub fn any_node(function: &Function, test: impl Fn(Node<'_>) -> bool) -> bool {
    let mut found = false;
    function.walk(&mut |node| found = found || test(node));
    found
}

/// Hands `change` each function of the module without its body, and that body.
pub fn each_body(module: &mut Module, mut change: impl FnMut(&mut Function, &mut Block)) {
    for function in module.functions.values_mut().map(Arc::make_mut) {
        let mut body = std::mem::take(&mut function.body);
        change(function, &mut body);
        function.body = body;
    }
}

/// Replaces each statement, the inner ones first, by those that `change` pushes. No expression may hold a block.
pub fn expand(block: &mut Block, change: &mut impl FnMut(Stmt, &mut Block)) {
    for mut stmt in std::mem::take(block) {
        stmt.children_mut(|child| {
            if let Child::Block(inner) = child {
                expand(inner, change);
            }
        });
        change(stmt, block);
    }
}

/// Turns `target op= value` into `target = target op value`. Finding the target must have no effect.
pub fn spell_out_update(stmt: &mut Stmt) {
    if let StmtKind::Assign { target, op, value } = &mut stmt.kind
        && let Some(op) = op.take()
    {
        let kind = ExprKind::Binary(op, Box::new(target.clone()), Box::new(value.take()));
        *value = Expr::new(kind, target.ty.clone(), stmt.origin);
    }
}

/// A type's name, as a part of an identifier.
pub fn type_word(ty: &Type) -> String {
    let name = ty.to_string();
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}
