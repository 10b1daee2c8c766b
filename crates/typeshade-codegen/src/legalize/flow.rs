//! Control flow as shader compilers judge it, by its form alone.
//!
//! Unreachable statements go, every loop gets a way out that shows, and a function with a result gets a last `return`
//! where its form lets it reach the end, as after `while (true)` or a `switch` over every member of an enum.

use typeshade_ir::build;
use typeshade_ir::{Block, Child, Expr, Function, Literal, LocalKind, Module, Stmt, StmtKind, Type};

use crate::tree;

/// Shader compilers count each `else if` as a level of nesting, and Tint allows 127 in all.
const MAX_CHAIN: usize = 48;

/// Run it after [`super::order`].
pub fn tidy(module: &mut Module) {
    tree::each_body(module, |function, body| {
        cut_chains(function, body);
        if block(body).completes && function.result != Type::Void {
            let zero = Expr::zero(function.result.clone(), function.origin);
            body.push(Stmt::new(StmtKind::Return(Some(zero)), function.origin));
        }
    });
}

/// Cuts a long chain of `else if` into pieces, each of which runs if the one before fell through.
fn cut_chains(function: &mut Function, block: &mut Block) {
    let mut position = 0;
    while let Some(stmt) = block.get_mut(position) {
        let origin = stmt.origin;
        let Some(rest) = chain_end(stmt, MAX_CHAIN) else {
            stmt.children_mut(|child| {
                if let Child::Block(inner) = child {
                    cut_chains(function, inner);
                }
            });
            position += 1;
            continue;
        };
        let (mut declaration, truth) = (Block::new(), |value| Expr::literal(Literal::Bool(value), origin));
        let is_decided = build::hold(function, "is_decided", LocalKind::Let, truth(true), &mut declaration);
        let rest = std::mem::replace(rest, vec![build::assign(is_decided.clone(), truth(false)).located(origin)]);
        block.insert(position + 1, build::either(is_decided, [], rest).located(origin));
        block.splice(position..position, declaration);
    }
}

/// The `else` after `length` links of a chain, if the chain goes on there.
fn chain_end(stmt: &mut Stmt, length: usize) -> Option<&mut Block> {
    let StmtKind::If { otherwise, .. } = &mut stmt.kind else { return None };
    match otherwise.as_slice() {
        [Stmt { kind: StmtKind::If { .. }, .. }] if length == 0 => Some(otherwise),
        [Stmt { kind: StmtKind::If { .. }, .. }] => chain_end(&mut otherwise[0], length - 1),
        _ => None,
    }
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
