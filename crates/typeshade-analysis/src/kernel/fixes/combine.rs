//! Respells the writes that are a reduction or a scatter in all but form.

use typeshade_diagnostics::{Edit, Fix, Span};
use typeshade_ir::{BinaryOp, Expr, ExprKind, LocalId, Loop, Node, Root, Scalar, Stmt, StmtKind, Type, UnaryOp};

use super::mentions;
use crate::counted::mirror;
use crate::effects::UseKind;
use crate::kernel::accesses::{Access, Body};
use crate::kernel::text::has_comment;
use crate::kernel::{Combine, Context, combining, contains, is_same};

/// A statement that combines `operand` into `target`.
struct Rewrite<'a> {
    at: Span,
    variable: LocalId,
    target: &'a Expr,
    combine: Combine,
    operand: &'a Expr,
    is_negated: bool,
}

/// Rewrites `culprit`, and with it every other variable that a rewrite cures.
pub(super) fn fix<'a>(context: &Context<'a>, looped: &'a Loop, body: &Body<'a>, culprit: LocalId) -> Option<Fix> {
    let mut rewrites: Vec<(Rewrite<'a>, String)> = Vec::new();
    for stmt in &looped.body {
        stmt.walk(&mut |node| {
            if let Node::Stmt(stmt) = node
                && let Some(rewrite) = recognise(stmt).filter(|it| is_usable(context, body, it, culprit))
                && let Some(text) = spell(context, &rewrite)
            {
                rewrites.push((rewrite, text));
            }
        });
    }
    let mut cured: Vec<LocalId> = Vec::new();
    for (Rewrite { variable, combine, .. }, _) in &rewrites {
        let fits = |access: &Access<'_>| {
            let rewrite = rewrites.iter().find(|(it, _)| it.variable == *variable && contains(it.at, access.at));
            let is_measure = access.kind == UseKind::Measure;
            is_measure || rewrite.map(|(it, _)| it.combine).or(access.combine()) == Some(*combine)
        };
        if !cured.contains(variable) && body.uses(*variable).all(fits) {
            cured.push(*variable);
        }
    }
    rewrites.retain(|(rewrite, _)| cured.contains(&rewrite.variable));
    let mut statements = rewrites
        .iter()
        .filter(|_| cured.contains(&culprit))
        .map(|(_, text)| format!("`{}`", text.trim_end_matches(';').split_whitespace().collect::<Vec<_>>().join(" ")));
    let title = match (statements.next()?, statements.next(), statements.next()) {
        (only, None, _) => format!("Write {only}"),
        (first, Some(second), None) => format!("Write {first} and {second}"),
        (first, ..) => format!("Write {first}, and the others likewise"),
    };
    // Floats are then folded by the tree, and `min` and `max` treat a NaN in their own way.
    let is_safe = rewrites.iter().all(|(rewrite, _)| rewrite.target.ty.scalar().is_some_and(Scalar::is_integer))
        && body
            .accesses
            .iter()
            .all(|it| it.combine().is_none() || it.place.ty.scalar().is_some_and(Scalar::is_integer));
    Some(Fix { title, edits: rewrites.iter().map(|(rewrite, text)| Edit::new(rewrite.at, text)).collect(), is_safe })
}

fn recognise(stmt: &Stmt) -> Option<Rewrite<'_>> {
    let (target, combine, operand, is_negated) = match &stmt.kind {
        StmtKind::If { condition, then, otherwise } if otherwise.is_empty() => {
            let [Stmt { kind: StmtKind::Assign { target, op: None, value }, .. }] = &then[..] else { return None };
            (target, extreme(condition, value, target)?, value, false)
        }
        StmtKind::Assign { target, op: Some(BinaryOp::Subtract), value } => (target, Combine::Add, value, true),
        StmtKind::Assign { target, op: None, value } => match &value.kind {
            ExprKind::Binary(BinaryOp::Subtract, left, right) if is_same(left, target) => {
                (target, Combine::Add, &**right, true)
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let operand = if is_same(then, target) {
                    otherwise
                } else {
                    Some(then).filter(|_| is_same(otherwise, target))?
                };
                (target, extreme(condition, then, otherwise)?, &**operand, false)
            }
            ExprKind::Binary(..) if target.whole().is_some() => {
                combining(stmt).map(|it| (target, it.combine, it.operand, false))?
            }
            _ => return None,
        },
        _ => return None,
    };
    let Root::Local(variable) = target.root()? else { return None };
    Some(Rewrite { at: stmt.origin, variable, target, combine, operand, is_negated })
}

/// What `condition ? chosen : other` is, when the condition compares those two.
fn extreme(condition: &Expr, chosen: &Expr, other: &Expr) -> Option<Combine> {
    let ExprKind::Binary(op, left, right) = &condition.kind else { return None };
    let compares = |first: &Expr, second: &Expr| is_same(left, first) && is_same(right, second);
    match if compares(chosen, other) { *op } else { Some(mirror(*op)).filter(|_| compares(other, chosen))? } {
        BinaryOp::Less | BinaryOp::LessEqual => Some(Combine::Min),
        BinaryOp::Greater | BinaryOp::GreaterEqual => Some(Combine::Max),
        _ => None,
    }
}

fn is_usable(context: &Context<'_>, body: &Body<'_>, rewrite: &Rewrite<'_>, culprit: LocalId) -> bool {
    let Rewrite { variable, target, operand, .. } = *rewrite;
    let can_combine = match target.whole() {
        None => matches!(target.ty, Type::Scalar(_) | Type::Vector(..)),
        Some(array) => variable == culprit && array.ty.is_runtime_array() && matches!(target.ty, Type::I32 | Type::U32),
    };
    // The `return` of a `reduce` callback is an assignment with no target in the text.
    let is_written_out = target.origin != rewrite.at;
    can_combine
        && is_written_out
        && !body.is_inner(variable)
        && !mentions(Node::Expr(operand), variable)
        && !context.effects.is_observable(target)
        && (rewrite.is_negated || !context.effects.is_observable(operand))
        && !has_comment(context.text(rewrite.at))
}

fn spell(context: &Context<'_>, rewrite: &Rewrite<'_>) -> Option<String> {
    let (target, operand) = (context.text(rewrite.target.origin), rewrite.operand);
    let old = context.text(rewrite.at);
    let end = if old.contains(';') { ";" } else { "" };
    let symbol = rewrite.combine.symbol();
    if matches!(rewrite.combine, Combine::Min | Combine::Max) {
        let prefix = if context.is_taken(symbol) { "Math." } else { "" };
        return Some(format!("{target} = {prefix}{symbol}({target}, {}){end}", context.text(operand.origin)));
    }
    let value = match &operand.kind {
        _ if !rewrite.is_negated => context.text(operand.origin).to_owned(),
        ExprKind::Unary(UnaryOp::Negate, inner) => context.text(inner.origin).to_owned(),
        // `s--`
        _ if operand.origin == rewrite.at => (operand.ty != Type::U32).then(|| "-1".to_owned())?,
        _ if operand.ty.scalar() != Some(Scalar::U32) => format!("-{}", context.operand(operand)),
        // A `u32` has no negation, and a negative constant does not fit one.
        _ => context.constant(operand).is_none().then(|| format!("0 - {}", context.operand(operand)))?,
    };
    Some(format!("{target} {symbol}= {value}{end}"))
}
