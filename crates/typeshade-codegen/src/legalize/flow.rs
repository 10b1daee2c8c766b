//! Control flow as shader compilers judge it, by its form alone.
//!
//! Unreachable statements go, every loop gets a way out that shows, and a function with a result gets a last `return`
//! where its form lets it reach the end, as after `while (true)` or a `switch` over every member of an enum.

use typeshade_ir::{Block, Child, Expr, Literal, Module, Stmt, StmtKind, Type};

use crate::tree;

/// Run it after [`super::order`].
pub fn tidy(module: &mut Module) {
    tree::each_body(module, |function, body| {
        if block(body).completes && function.result != Type::Void {
            let zero = Expr::zero(function.result.clone(), function.origin);
            body.push(Stmt::new(StmtKind::Return(Some(zero)), function.origin));
        }
    });
}

/// How a statement may end.
#[derive(Clone, Copy, Default)]
struct Exits {
    completes: bool,
    breaks: bool,
}

fn block(block: &mut Block) -> Exits {
    let mut exits = Exits { completes: true, breaks: false };
    block.retain_mut(|inner| {
        let is_reached = exits.completes;
        if is_reached {
            let next = stmt(inner);
            exits = Exits { completes: next.completes, breaks: exits.breaks || next.breaks };
        }
        is_reached
    });
    exits
}

fn stmt(stmt: &mut Stmt) -> Exits {
    let mut inner = Exits::default();
    stmt.children_mut(|child| {
        if let Child::Block(child) = child {
            let exits = block(child);
            inner = Exits { completes: inner.completes || exits.completes, breaks: inner.breaks || exits.breaks };
        }
    });
    let completes = match &mut stmt.kind {
        StmtKind::Block(_) | StmtKind::If { .. } => return inner,
        StmtKind::Break => return Exits { completes: false, breaks: true },
        StmtKind::Continue | StmtKind::Return(_) => false,
        StmtKind::Switch { cases, .. } => {
            inner.completes || inner.breaks || cases.iter().all(|case| !case.labels.is_empty())
        }
        StmtKind::Loop(looped) => {
            if !inner.breaks {
                looped.condition.get_or_insert(Expr::literal(Literal::Bool(true), looped.header));
            }
            true
        }
        _ => true,
    };
    Exits { completes, breaks: false }
}
