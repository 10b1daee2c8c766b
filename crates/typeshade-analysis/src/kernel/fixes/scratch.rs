//! Moves into the loop each outer variable that carries nothing from one iteration to the next.

use typeshade_diagnostics::{Edit, Fix, TextRange};
use typeshade_ir::{Block, Child, ExprKind, LocalId, Loop, Node, Stmt, StmtKind};

use super::mentions;
use crate::kernel::Context;
use crate::kernel::accesses::Body;
use crate::kernel::text::{has_comment, words};

pub(super) fn fix(context: &Context<'_>, stmt: &Stmt, looped: &Loop, body: &Body<'_>, culprit: LocalId) -> Option<Fix> {
    let (mut moved, mut edits) = (Vec::new(), Vec::new());
    let mut seen = Vec::new();
    for write in body.accesses.iter().filter(|access| access.is_write()) {
        if !seen.contains(&write.variable) {
            seen.push(write.variable);
            if let Some(pair) = move_inside(context, stmt, looped, body, write.variable) {
                moved.push(write.variable);
                edits.extend(pair);
            }
        }
    }
    // The float sums of the loop would change to the order of the tree.
    let is_safe = body.accesses.iter().all(|it| {
        it.combine().is_none() || moved.contains(&it.variable) || it.place.ty.scalar().is_some_and(|it| !it.is_float())
    });
    moved.contains(&culprit).then(|| Fix {
        title: format!("Declare {} inside the loop", names(context, &moved)),
        edits,
        is_safe,
    })
}

fn move_inside(
    context: &Context<'_>,
    stmt: &Stmt,
    looped: &Loop,
    body: &Body<'_>,
    local: LocalId,
) -> Option<[Edit; 2]> {
    let function = context.function;
    let (declaration, init) = function.body.iter().find_map(|it| match &it.kind {
        StmtKind::Let { local: declared, init } if *declared == local => Some((it, init.as_ref())),
        _ => None,
    })?;
    let others = function.body.iter().filter(|it| !std::ptr::eq(*it, stmt) && !std::ptr::eq(*it, declaration));
    let is_needed_outside =
        others.chain(&looped.init).any(|it| it.origin == declaration.origin || mentions(Node::Stmt(it), local));
    let first = looped.body.iter().find(|it| mentions(Node::Stmt(it), local))?;
    let text = context.text(declaration.origin);
    // A closure leaves no statement in the IR, so only the text shows that one captures the variable.
    let around = [
        context.between(declaration.origin, stmt.origin),
        context.between(function.origin, declaration.origin),
        context.between(stmt.origin, function.extent.end()),
    ];
    let is_captured = around.into_iter().flat_map(words).any(|word| word == context.name(local));
    // An object may have a second name, and a body without braces has no room for a declaration.
    if is_needed_outside
        || is_captured
        || function[local].ty.is_object()
        || has_comment(text)
        || init.is_some_and(|init| context.effects.is_observable(init))
        || !context.between(looped.header, first.origin).contains('{')
        || !reads_only_its_own(&looped.body, local, &mut false)
    {
        return None;
    }
    let declared = text.strip_prefix("let")?.split(['=', ';']).next()?.trim();
    let is_open = !declared.contains(':')
        && init.is_some_and(|it| {
            matches!(it.kind, ExprKind::Literal(_))
                && context.text(it.origin).starts_with(|c: char| c.is_ascii_digit() || c == '-')
        });
    // A number takes its type from its uses, of which the initializer was one.
    let declared = if is_open { format!("{declared}: {}", function[local].ty) } else { declared.to_owned() };
    let insertion = match &first.kind {
        StmtKind::Assign { target, op: None, .. } if target.origin.start() == first.origin.start() => {
            let keyword = if body.writes(local).count() == 1 { "const" } else { "let" };
            Edit::new(target.origin, format!("{keyword} {declared}"))
        }
        _ if declared.contains(':') => {
            let end = if text.ends_with(';') { ";" } else { "" };
            let at = first.origin.with_range(TextRange::empty(first.origin.range.start));
            Edit::new(at, format!("let {declared}{end}\n{}", context.indentation(first.origin)))
        }
        _ => return None,
    };
    Some([Edit::new(context.with_leading_space(declaration.origin), ""), insertion])
}

/// Whether every read of `local` in `block` follows an assignment to it on every path.
fn reads_only_its_own(block: &Block, local: LocalId, is_assigned: &mut bool) -> bool {
    block.iter().all(|stmt| {
        if *is_assigned {
            return true;
        }
        match &stmt.kind {
            StmtKind::Assign { target, op: None, value } if target.kind == ExprKind::Local(local) => {
                *is_assigned = true;
                !mentions(Node::Expr(value), local)
            }
            StmtKind::Block(inner) => reads_only_its_own(inner, local, is_assigned),
            StmtKind::If { condition, then, otherwise } => {
                let (mut in_then, mut in_otherwise) = (false, false);
                let holds = reads_only_its_own(then, local, &mut in_then)
                    && reads_only_its_own(otherwise, local, &mut in_otherwise);
                *is_assigned = in_then && in_otherwise;
                holds && !mentions(Node::Expr(condition), local)
            }
            StmtKind::Loop(inner)
                if !inner.init.is_empty() && reads_only_its_own(&inner.init, local, is_assigned) && *is_assigned =>
            {
                true
            }
            _ => {
                let mut holds = true;
                stmt.children(|child| {
                    holds &= match child {
                        Child::Expr(expr) => !mentions(Node::Expr(expr), local),
                        Child::Block(inner) => reads_only_its_own(inner, local, &mut false),
                    };
                });
                holds
            }
        }
    })
}

/// "`a`", "`a` and `b`", "`a`, `b` and `c`".
fn names(context: &Context<'_>, locals: &[LocalId]) -> String {
    let names: Vec<String> = locals.iter().map(|&local| format!("`{}`", context.name(local))).collect();
    match &names[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}
