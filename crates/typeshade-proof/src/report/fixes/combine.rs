//! Respells the writes that are a reduction or a scatter in all but form.

use typeshade_diagnostics::{Edit, Fix, Span};
use typeshade_ir::{
    BinaryOp, Expr, ExprKind, Literal, LocalId, Loop, Node, Root, Scalar, Stmt, StmtKind, Type, UnaryOp,
};

use super::mentions;
use crate::dialect::accesses::{Access, Body};
use crate::report::Text;
use crate::report::text::has_comment;
use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::counted::mirror;
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::kernel::combining;

/// A statement that combines `operand` into `target`.
struct Rewrite<'a> {
    at: Span,
    variable: LocalId,
    target: &'a Expr,
    combine: Combine,
    operand: &'a Expr,
    form: Form<'a>,
}

enum Form<'a> {
    Plain,
    Negated,
    /// It happens only under this condition.
    Guarded(&'a Expr),
    /// `target + operand + …`, which is this value, with these further operands.
    Chain(&'a Expr, Vec<&'a Expr>),
}

/// `if (x > best) { best = x; place = i; }`, which no one statement can replace.
pub(in crate::report) struct BestWithPlace<'a> {
    pub combine: Combine,
    /// The target and the value of each assignment.
    pub best: [&'a Expr; 2],
    pub place: [&'a Expr; 2],
}

/// The search for an extreme and its place that `write` is a part of.
pub(in crate::report) fn best_with_place<'a>(
    looped: &'a Loop,
    body: &Body<'_>,
    write: Span,
) -> Option<BestWithPlace<'a>> {
    let assignment = |stmt: &'a Stmt| match &stmt.kind {
        StmtKind::Assign { target, op: None, value } => {
            matches!(target.kind, ExprKind::Local(local) if !body.is_inner(local)).then_some([target, value])
        }
        _ => None,
    };
    let search = |stmt: &'a Stmt| {
        let StmtKind::If { condition, then, .. } = &stmt.kind else { return None };
        let assignments = || then.iter().filter_map(assignment);
        let (combine, best) = assignments().find_map(|it| Some((guarded_extreme(condition, it[1], it[0])?.0, it)))?;
        let is_index =
            |[target, _]: &[&Expr; 2]| !target.is_same(best[0]) && matches!(target.ty, Type::I32 | Type::U32);
        let place = assignments().find(is_index)?;
        stmt.origin.contains(write).then_some(BestWithPlace { combine, best, place })
    };
    let mut found = None;
    for stmt in &looped.body {
        stmt.walk(&mut |node| {
            if let (Node::Stmt(stmt), None) = (node, &found) {
                found = search(stmt);
            }
        });
    }
    found
}

/// Rewrites `culprit`, and with it every other variable that a rewrite cures.
pub fn fix<'a>(context: &Text<'a>, looped: &'a Loop, body: &Body<'a>, culprit: LocalId) -> Option<Fix> {
    let mut rewrites: Vec<(Rewrite<'a>, String)> = Vec::new();
    for stmt in &looped.body {
        stmt.walk(&mut |node| {
            if let Node::Stmt(stmt) = node
                && !rewrites.iter().any(|(outer, _)| outer.at.contains(stmt.origin))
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
            let rewrite = rewrites.iter().find(|(it, _)| it.variable == *variable && it.at.contains(access.at));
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
    let is_exact = |place: &Expr| place.ty.scalar().is_some_and(|scalar| !scalar.is_float());
    let is_safe = rewrites.iter().all(|(rewrite, _)| is_exact(rewrite.target))
        && body.accesses.iter().all(|it| it.combine().is_none() || is_exact(it.place));
    let edits = rewrites.iter().map(|(rewrite, text)| Edit::new(rewrite.at, text)).collect();
    Some(Fix { is_safe, ..Fix::suggestion(title, edits) })
}

fn recognise(stmt: &Stmt) -> Option<Rewrite<'_>> {
    let (target, combine, operand, form) = match &stmt.kind {
        StmtKind::If { condition, then, otherwise } if otherwise.is_empty() => {
            let [Stmt { kind: StmtKind::Assign { target, op: None, value }, .. }] = &then[..] else { return None };
            match value.kind {
                ExprKind::Literal(Literal::Bool(true)) => (target, Combine::Or, condition, Form::Plain),
                ExprKind::Literal(Literal::Bool(false)) => (target, Combine::And, condition, Form::Negated),
                _ => {
                    let (combine, guard) = guarded_extreme(condition, value, target)?;
                    (target, combine, value, guard.map_or(Form::Plain, Form::Guarded))
                }
            }
        }
        StmtKind::Assign { target, op: Some(BinaryOp::Subtract), value } => {
            (target, Combine::Add, value, Form::Negated)
        }
        StmtKind::Assign { target, op: None, value } => match &value.kind {
            ExprKind::Binary(BinaryOp::Subtract, left, right) if left.is_same(target) => {
                (target, Combine::Add, &**right, Form::Negated)
            }
            &ExprKind::Literal(Literal::Bool(is_set)) => {
                (target, if is_set { Combine::Or } else { Combine::And }, value, Form::Plain)
            }
            ExprKind::Binary(op @ (BinaryOp::Or | BinaryOp::And), left, right) => {
                let operand =
                    if left.is_same(target) { right } else { Some(left).filter(|_| right.is_same(target))? };
                (target, if *op == BinaryOp::Or { Combine::Or } else { Combine::And }, &**operand, Form::Plain)
            }
            ExprKind::Binary(..) if let Some((combine, operand, more)) = chain(value, target) => {
                (target, combine, operand, Form::Chain(value, more))
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let operand =
                    if then.is_same(target) { otherwise } else { Some(then).filter(|_| otherwise.is_same(target))? };
                (target, extreme(condition, then, otherwise)?, &**operand, Form::Plain)
            }
            ExprKind::Binary(..) if target.whole().is_some() => {
                combining(stmt).map(|it| (target, it.combine, it.operand, Form::Plain))?
            }
            _ => return None,
        },
        _ => return None,
    };
    let Root::Local(variable) = target.root()? else { return None };
    Some(Rewrite { at: stmt.origin, variable, target, combine, operand, form })
}

/// Takes apart `target + a + b`, with two operands or more: the operator, the first operand and the others.
fn chain<'a>(value: &'a Expr, target: &Expr) -> Option<(Combine, &'a Expr, Vec<&'a Expr>)> {
    let (mut links, mut rest) = (Vec::new(), value);
    while let ExprKind::Binary(op, left, right) = &rest.kind {
        links.push((*op, &**right));
        rest = left;
    }
    let (first, operand) = links.pop().filter(|_| rest.is_same(target))?;
    let regroups = |&(op, _): &(BinaryOp, _)| op == first || (first, op) == (BinaryOp::Add, BinaryOp::Subtract);
    let combine = Combine::of_operator(first).filter(|_| !links.is_empty() && links.iter().all(regroups))?;
    // Apart from the target, two constants would be folded as JavaScript does, and two `f32` would not be widened.
    let takes_its_type = |part: &Expr| match part.kind {
        ExprKind::Literal(_) => true,
        ExprKind::Convert(_) => part.ty.scalar() == Some(Scalar::F64),
        _ => false,
    };
    if takes_its_type(operand) && links.last().is_some_and(|(_, second)| takes_its_type(second)) {
        return None;
    }
    Some((combine, operand, links.into_iter().map(|(_, operand)| operand).collect()))
}

/// As [`extreme`], for a condition that may also have a guard on either side of an `&&`.
fn guarded_extreme<'a>(condition: &'a Expr, chosen: &Expr, other: &Expr) -> Option<(Combine, Option<&'a Expr>)> {
    let ExprKind::Binary(BinaryOp::And, left, right) = &condition.kind else {
        return Some((extreme(condition, chosen, other)?, None));
    };
    [(left, right), (right, left)]
        .into_iter()
        .find_map(|(guard, test)| Some((extreme(test, chosen, other)?, Some(&**guard))))
}

/// What `condition ? chosen : other` is, when the condition compares those two.
fn extreme(condition: &Expr, chosen: &Expr, other: &Expr) -> Option<Combine> {
    let ExprKind::Binary(op, left, right) = &condition.kind else { return None };
    let compares = |first: &Expr, second: &Expr| left.is_same(first) && right.is_same(second);
    match if compares(chosen, other) { *op } else { Some(mirror(*op)).filter(|_| compares(other, chosen))? } {
        BinaryOp::Less | BinaryOp::LessEqual => Some(Combine::Min),
        BinaryOp::Greater | BinaryOp::GreaterEqual => Some(Combine::Max),
        _ => None,
    }
}

fn is_usable(context: &Text<'_>, body: &Body<'_>, rewrite: &Rewrite<'_>, culprit: LocalId) -> bool {
    let Rewrite { variable, target, operand, .. } = *rewrite;
    let can_combine = match target.whole() {
        None => matches!(target.ty, Type::Scalar(_) | Type::Vector(..)),
        Some(array) => variable == culprit && array.ty.is_runtime_array() && matches!(target.ty, Type::I32 | Type::U32),
    };
    // The `return` of a `reduce` callback is an assignment with no target in the text.
    let is_written_out = target.origin != rewrite.at;
    let others = match &rewrite.form {
        Form::Guarded(guard) => std::slice::from_ref(guard),
        Form::Chain(_, more) => &more[..],
        Form::Plain | Form::Negated => &[],
    };
    let is_matrix = |expr: &Expr| matches!(expr.ty, Type::Matrix { .. });
    can_combine
        && !is_matrix(operand)
        && others.iter().all(|&other| {
            !is_matrix(other) && !mentions(Node::Expr(other), variable) && !context.effects.is_observable(other)
        })
        && is_written_out
        && !body.is_inner(variable)
        && !mentions(Node::Expr(operand), variable)
        && !context.effects.is_observable(target)
        && (matches!(rewrite.form, Form::Negated) || !context.effects.is_observable(operand))
        && !has_comment(context.text(rewrite.at))
}

fn spell(context: &Text<'_>, rewrite: &Rewrite<'_>) -> Option<String> {
    let (target, operand) = (context.text(rewrite.target.origin), rewrite.operand);
    let old = context.text(rewrite.at);
    // What followed a closing brace must not run on into the new statement.
    let after = context.after(rewrite.at);
    let is_open = after.lines().next().is_some_and(|rest| !rest.trim().is_empty())
        || after.trim_start().starts_with(['(', '[', '+', '-']);
    let end = if old.contains(';') || (old.ends_with('}') && is_open) { ";" } else { "" };
    let symbol = rewrite.combine.symbol();
    if matches!(rewrite.combine, Combine::Min | Combine::Max) {
        let function = context.math_function(symbol)?;
        let guard = match rewrite.form {
            Form::Guarded(guard) => format!("if ({}) ", context.text(guard.origin)),
            _ => String::new(),
        };
        return Some(format!("{guard}{target} = {function}({target}, {}){end}", context.text(operand.origin)));
    }
    if let Form::Chain(whole, _) = rewrite.form {
        // The text keeps the parentheses that the spans of the operands leave out.
        let operands = context.text(whole.origin).strip_prefix(target)?.trim_start().strip_prefix(symbol)?;
        return Some(format!("{target} {symbol}= {}{end}", operands.trim_start()));
    }
    let is_negated = matches!(rewrite.form, Form::Negated);
    if rewrite.target.ty == Type::BOOL {
        let not = if is_negated { "!" } else { "" };
        return Some(format!("{target} = {target} {symbol} {not}{}{end}", context.operand(operand)));
    }
    let value = match &operand.kind {
        _ if !is_negated => context.text(operand.origin).to_owned(),
        ExprKind::Unary(UnaryOp::Negate, inner) => context.text(inner.origin).to_owned(),
        _ if context.constant(operand) == Some(i32::MIN.into()) => return None,
        // `s--`
        _ if operand.origin == rewrite.at => (operand.ty != Type::U32).then(|| "-1".to_owned())?,
        _ if operand.ty.scalar() != Some(Scalar::U32) => format!("-{}", context.operand(operand)),
        // A `u32` has no negation, and a negative constant does not fit one.
        _ => context.constant(operand).is_none().then(|| format!("0 - {}", context.operand(operand)))?,
    };
    Some(format!("{target} {symbol}= {value}{end}"))
}
