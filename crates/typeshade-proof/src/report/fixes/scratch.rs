//! Moves into the loop each outer variable that carries nothing from one iteration to the next.

use typeshade_diagnostics::{Edit, Fix, Span, TextRange, with_and};
use typeshade_ir::{Block, Child, Expr, ExprKind, LocalId, LocalKind, Loop, Node, OrderedSet, Scalar, Stmt, StmtKind};

use super::{may_be_proved, mentions};
use crate::dialect::accesses::Body;
use crate::report::Text;
use crate::report::text::{has_comment, words};

pub fn fix(context: &Text<'_>, stmt: &Stmt, looped: &Loop, body: &Body<'_>, culprit: LocalId) -> Option<Fix> {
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
    if !moved.contains(&culprit) || !may_be_proved(context, body, &moved) {
        return None;
    }
    // The float sums of the loop would change to the order of the tree.
    let keeps_order = body.accesses.iter().all(|it| {
        it.combine().is_none() || moved.contains(&it.variable) || it.place.ty.scalar().is_some_and(|it| !it.is_float())
    });
    let title = format!("Declare {} inside the loop", names(context, &moved));
    Some(Fix { is_safe: keeps_order, ..Fix::suggestion(title, edits) })
}

/// Each variable of a `let` statement, with its part of the text. `None` if the statement has a pattern.
fn declarators<'a>(context: &Text<'a>, declaration: Span) -> Option<Vec<(LocalId, &'a str)>> {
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
    context: &Text<'_>,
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
        context.after(stmt.origin),
    ];
    let is_captured = around.into_iter().flat_map(words).any(|word| word == context.name(local));
    // An object may have a second name, and a body without braces has no room for a declaration.
    if is_needed_outside
        || is_captured
        || function[local].ty.is_object()
        || has_comment(text)
        || init.is_some_and(|init| context.effects.is_observable(init))
        || init.is_some_and(|init| may_settle_a_type(context, init))
        || !stands_in_braces(context, looped, first.origin)
        || !reads_only_its_own(&looped.body, local, &mut false)
    {
        return None;
    }
    let (_, declarator) = declarators(context, declaration.origin)?.into_iter().find(|(it, _)| *it == local)?;
    let declared = declarator.split('=').next()?.trim();
    // The initializer, which goes, had a say in its type.
    let declared = match declared.contains(':') {
        true => declared.to_owned(),
        false if is_given_a_named_number(context, body, local) => return None,
        false => format!("{declared}: {}", context.source.annotation(function[local].origin)?),
    };
    let insertion = match &first.kind {
        StmtKind::Assign { target, op: None, value } if target.origin.start() == first.origin.start() => {
            // A constant is checked at compile time, where it may be an index out of range or a zero divisor.
            let is_const = body.writes(local).count() == 1 && varies(context, value, FOLLOWED_CONSTANTS);
            Edit::new(target.origin, format!("{} {declared}", if is_const { "const" } else { "let" }))
        }
        _ => {
            let needs_end = text.ends_with(';') || context.text(first.origin).starts_with(['(', '[', '+', '-']);
            let end = if needs_end { ";" } else { "" };
            Edit::new(first.origin.start(), format!("let {declared}{end}\n{}", context.indentation(first.origin)))
        }
    };
    Some((declaration.origin, insertion))
}

/// Whether `stmt` is a whole statement of a body in braces, and no part of `a = 1, b = 2`.
fn stands_in_braces(context: &Text<'_>, looped: &Loop, stmt: Span) -> bool {
    let before = context.between(looped.header, stmt);
    before.contains('{')
        && !before.trim_end().ends_with([',', '(', '>'])
        && !context.after(stmt).trim_start().starts_with([',', ')'])
}

/// Whether `init` names a number that takes its type from its uses, of which `init` is one.
fn may_settle_a_type(context: &Text<'_>, init: &Expr) -> bool {
    let locals = &context.function.locals;
    let is_param = |word: &str| locals.iter().any(|it| it.kind == LocalKind::Param && it.name == word);
    let is_float = init.ty.scalar() == Some(Scalar::F32);
    // An `f32` is what a number with no use is anyway.
    !is_float
        && words(context.text(init.origin)).any(|word| !word.is_empty() && !is_param(word) && context.is_taken(word))
}

/// Whether the loop assigns it an integer `const N = 4`, all of whose reads an annotation would turn into integers.
fn is_given_a_named_number(context: &Text<'_>, body: &Body<'_>, local: LocalId) -> bool {
    body.writes(local).filter_map(|write| write.statement()).any(|stmt| {
        let StmtKind::Assign { value, .. } = &stmt.kind else { return false };
        let is_named = context.text(value.origin).starts_with(|it: char| !it.is_ascii_digit() && it != '-');
        is_named && matches!(value.kind, ExprKind::Literal(it) if it.as_integer().is_some())
    })
}

/// How many `const`s deep [`varies`] looks.
const FOLLOWED_CONSTANTS: u32 = 3;

/// Whether the value is surely not known at compile time.
fn varies(context: &Text<'_>, value: &Expr, depth: u32) -> bool {
    let mut found = false;
    value.walk(&mut |node| {
        if let Node::Expr(Expr { kind: ExprKind::Local(local), .. }) = node {
            found =
                found || context.initializer(*local).is_none_or(|init| depth > 0 && varies(context, init, depth - 1));
        }
    });
    found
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

fn names(context: &Text<'_>, locals: &[LocalId]) -> String {
    let names: Vec<String> = locals.iter().map(|&local| format!("`{}`", context.name(local))).collect();
    with_and(&names)
}
