//! Moves into the loop each outer variable that carries nothing from one iteration to the next.

use typeshade_diagnostics::{Edit, Fix, Span, TextRange, with_and};
use typeshade_ir::{Block, Child, ExprKind, LocalId, Loop, Node, OrderedSet, Stmt, StmtKind};

use super::mentions;
use crate::kernel::Context;
use crate::kernel::accesses::Body;
use crate::kernel::text::{has_comment, words};

pub(super) fn fix(context: &Context<'_>, stmt: &Stmt, looped: &Loop, body: &Body<'_>, culprit: LocalId) -> Option<Fix> {
    let (mut moved, mut edits) = (Vec::new(), Vec::new());
    let (mut seen, mut declarations) = (Vec::new(), OrderedSet::default());
    for write in body.accesses.iter().filter(|access| access.is_write()) {
        if !seen.contains(&write.variable) {
            seen.push(write.variable);
            if let Some((declaration, insertion)) = move_inside(context, stmt, looped, body, write.variable) {
                moved.push(write.variable);
                declarations.insert(declaration);
                edits.push(insertion);
            }
        }
    }
    for declaration in declarations {
        let kept = declarators(context, declaration)?.into_iter().filter(|(local, _)| !moved.contains(local));
        let kept: Vec<&str> = kept.map(|(_, text)| text).collect();
        let end = if context.text(declaration).ends_with(';') { ";" } else { "" };
        edits.push(match kept.is_empty() {
            true => Edit::new(context.with_leading_space(declaration), ""),
            false => Edit::new(declaration, format!("let {}{end}", kept.join(", "))),
        });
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

/// Each variable of a `let` statement, with its part of the text. `None` if the statement has a pattern.
fn declarators<'a>(context: &Context<'a>, declaration: Span) -> Option<Vec<(LocalId, &'a str)>> {
    let (mut found, mut end) = (Vec::new(), declaration.range.end);
    for stmt in context.function.body.iter().rev().filter(|it| it.origin == declaration) {
        let StmtKind::Let { local, .. } = stmt.kind else { return None };
        let start = context.function[local].origin.range.start;
        let range = (declaration.range.start < start && start < end).then(|| TextRange::new(start, end))?;
        let text = context.text(declaration.with_range(range)).trim_end();
        found.push((local, if found.is_empty() { text.trim_end_matches(';') } else { text.strip_suffix(',')? }));
        end = start;
    }
    found.reverse();
    let keyword = context.text(declaration.with_range(TextRange::new(declaration.range.start, end)));
    (keyword.trim_end() == "let").then_some(found)
}

/// The statement that declares `local` now, and the edit that declares it in the loop.
fn move_inside(
    context: &Context<'_>,
    stmt: &Stmt,
    looped: &Loop,
    body: &Body<'_>,
    local: LocalId,
) -> Option<(Span, Edit)> {
    let function = context.function;
    let (declaration, init) = function.body.iter().find_map(|it| match &it.kind {
        StmtKind::Let { local: declared, init } if *declared == local => Some((it, init.as_ref())),
        _ => None,
    })?;
    let others = function.body.iter().filter(|it| !std::ptr::eq(*it, stmt) && !std::ptr::eq(*it, declaration));
    let is_needed_outside = others.chain(&looped.init).any(|it| mentions(Node::Stmt(it), local));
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
    let (_, declarator) = declarators(context, declaration.origin)?.into_iter().find(|(it, _)| *it == local)?;
    let declared = declarator.split('=').next()?.trim();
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
    Some((declaration.origin, insertion))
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

fn names(context: &Context<'_>, locals: &[LocalId]) -> String {
    let names: Vec<String> = locals.iter().map(|&local| format!("`{}`", context.name(local))).collect();
    with_and(&names)
}
