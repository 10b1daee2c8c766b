//! Edits that put a refused loop on the GPU.

pub mod combine;
pub mod flatten;
mod scratch;

use typeshade_diagnostics::{Edit, Fix, TextRange};
use typeshade_ir::{Expr, ExprKind, FunctionKind, LocalId, Loop, Node, Stmt, StmtKind};

use crate::dialect::accesses::Body;
use crate::dialect::judge::{Fault, Misfit};
use crate::report::Text;

/// `stmt` is the loop, at the top level of the function.
pub fn fixes<'a>(context: &Text<'a>, stmt: &'a Stmt, looped: &'a Loop, body: &Body<'a>, fault: Fault<'a>) -> Vec<Fix> {
    let may_be_proved = may_be_proved(context, body, &[]);
    let candidates = match fault {
        Fault::Overwrite(write) | Fault::TwoOperators(write, _) | Fault::RunningValue(_, write) => {
            vec![
                combine::fix(context, looped, body, write.variable).filter(|_| may_be_proved),
                scratch::fix(context, stmt, looped, body, write.variable),
            ]
        }
        Fault::Write(write, misfit) if may_be_proved => vec![
            combine::fix(context, looped, body, write.variable),
            constant_index(context, stmt, body, misfit),
            flatten::fix(context, stmt, looped, body).map(|flat| flat.fix),
        ],
        _ => Vec::new(),
    };
    // A callback or a closure that was written elsewhere may serve other callers too.
    let is_in_function = |fix: &Fix| fix.edits.iter().all(|edit| context.function.extent.contains(edit.at));
    candidates.into_iter().flatten().filter(is_in_function).collect()
}

/// A function that sets its workgroup size may not reduce, so proving such a loop would turn its warning into an error.
/// The variables that are `moved` into the loop do not count.
fn may_be_proved(context: &Text<'_>, body: &Body<'_>, moved: &[LocalId]) -> bool {
    let is_reduced = |variable: LocalId| context.resource(variable).is_none() && !moved.contains(&variable);
    let reduces = body.accesses.iter().any(|access| access.is_write() && is_reduced(access.variable));
    !reduces || !matches!(context.function.kind, FunctionKind::Kernel { workgroup_size: Some(_), .. })
}

/// The proof follows only a `const`.
fn constant_index(context: &Text<'_>, stmt: &Stmt, body: &Body<'_>, misfit: Misfit<'_>) -> Option<Fix> {
    let Misfit::Opaque(&Expr { kind: ExprKind::Local(local), .. }) = misfit else { return None };
    let declaration = sole_declaration(stmt, local).filter(|_| body.is_inner(local) && !context.is_written(local))?;
    let at = declaration.origin;
    let StmtKind::Let { init: Some(init), .. } = &declaration.kind else { return None };
    // A `const` that holds a bare number has no type of its own.
    let is_usable = context.text(at).starts_with("let") && !matches!(init.kind, ExprKind::Literal(_));
    let keyword = at.with_range(TextRange::new(at.range.start, at.range.start + 3));
    is_usable.then(|| {
        Fix::suggestion(format!("Declare `{}` with `const`", context.name(local)), vec![Edit::new(keyword, "const")])
    })
}

/// The statement within `scope` that declares `local`, unless it declares others too.
fn sole_declaration(scope: &Stmt, local: LocalId) -> Option<&Stmt> {
    let mut declarations = Vec::new();
    scope.walk(&mut |node| {
        if let Node::Stmt(stmt @ Stmt { kind: StmtKind::Let { local, .. }, .. }) = node {
            declarations.push((*local, stmt));
        }
    });
    let (_, found) = *declarations.iter().find(|(declared, _)| *declared == local)?;
    (declarations.iter().filter(|(_, stmt)| stmt.origin == found.origin).count() == 1).then_some(found)
}

fn mentions(node: Node<'_>, local: LocalId) -> bool {
    node.any(|node| matches!(node, Node::Expr(expr) if expr.kind == ExprKind::Local(local)))
}
