//! Sorts the top-level statements of a kernel function, and proves its candidate loops.

use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{Builtin, Expr, ExprKind, LocalId, LoopForm, Node, Root, Stmt, StmtKind};

use super::accesses::Body;
use super::explain::{Explanation, explain};
use super::fixes::{fixes, flatten};
use super::judge::judge;
use super::{Context, Kernel, KernelLoop, Obstacle, Refusal, Resource, Role, Verdict, contains};
use crate::effects::{Use, UseKind};

/// Why a top-level statement has no place in a dispatch.
#[derive(Clone, Copy)]
enum Stray {
    /// It writes an array, and a loop follows.
    EarlyStore(LocalId, Span),
    /// It writes this parameter in a way that is no plain store.
    Write(LocalId, Span),
    NestedLoop(Span),
    Return(Span),
    Call(Span),
}

/// A variable whose value comes out of a reduction.
#[derive(Clone, Copy)]
pub(super) struct Reduced {
    pub variable: LocalId,
    /// The loop that reduces it.
    pub header: Span,
}

pub(super) fn prove(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) -> Kernel {
    let function = context.function;
    let mut kernel = Kernel::default();
    let params = function.params.iter().map(|param| param.local);
    kernel.written = params.filter(|&it| context.resource(it).is_some() && context.is_written(it)).collect();
    if context.traits.has_push {
        kernel.pushed = pushed_arrays(context, &kernel.written);
    }

    let last_loop = function.body.iter().rposition(|stmt| matches!(stmt.kind, StmtKind::Loop(_)));
    let mut stray: Option<(&Stmt, Stray)> = None;
    let mut reduced: Vec<Reduced> = Vec::new();
    let mut follows_device_read = false;
    for (position, stmt) in function.body.iter().enumerate() {
        let StmtKind::Loop(looped) = &stmt.kind else {
            let is_last = position + 1 == function.body.len();
            let role = role(context, stmt, last_loop.is_some_and(|last| position < last), is_last);
            if let Err(reason) = role {
                stray.get_or_insert((stmt, reason));
            }
            kernel.roles.push(role.unwrap_or(Role::Other));
            follows_device_read |= reads_device(context, &kernel.pushed, Node::Stmt(stmt));
            follow_method_result(context, stmt, &mut reduced);
            continue;
        };

        let body = Body::of(context, looped);
        let judgement = judge(context, looped, &body);
        let stray = stray.take().map(|(stmt, stray)| explain_stray(context, stmt, stray));
        let verdict = match judgement.verdict {
            Err(fault) => {
                Err(explain(context, looped, &body, fault).fixed_by(fixes(context, stmt, looped, &body, fault)))
            }
            Ok(proof) => stray.or_else(|| explain_reduced_read(context, stmt, &reduced)).map_or(Ok(proof), Err),
        };
        let verdict = match verdict {
            Ok(proof) => {
                diagnostics.extend(flatten::hint(context, stmt, looped, &body, &proof));
                let header = looped.header;
                reduced.extend(proof.reductions.iter().map(|it| Reduced { variable: it.variable, header }));
                Verdict::Proved(Box::new(proof))
            }
            Err(explanation) => {
                let refusal = Refusal { rule: explanation.rule, witness: explanation.witness };
                let subject = match looped.form {
                    LoopForm::Method(name) => format!("this `{name}`"),
                    _ => "this loop".to_owned(),
                };
                report(&mut kernel, diagnostics, &subject, looped.header, explanation);
                Verdict::Refused(refusal)
            }
        };
        let mut header = looped.init.iter().map(Node::Stmt).chain(looped.condition.iter().map(Node::Expr));
        let has_device_range = follows_device_read || header.any(|node| reads_device(context, &kernel.pushed, node));
        kernel.roles.push(Role::Loop(kernel.loops.len()));
        kernel.loops.push(KernelLoop {
            statement: position,
            header: looped.header,
            has_device_range,
            float_scatters: judgement.float_scatters,
            verdict,
        });
    }
    if let Some((stmt, stray)) = stray {
        let subject = format!("`{}`", function.display_name);
        report(
            &mut kernel,
            diagnostics,
            &subject,
            first_line(context, stmt.origin),
            explain_stray(context, stmt, stray),
        );
    }
    kernel
}

fn report(kernel: &mut Kernel, diagnostics: &mut Vec<Diagnostic>, subject: &str, at: Span, explanation: Explanation) {
    let Explanation { rule, reason, mut labels, help, fixes, .. } = explanation;
    labels.retain(|label| label.at != at && !label.at.is_generated());
    let warning = Diagnostic::push(diagnostics, rule, at, format!("{subject} runs on the CPU: {reason}"));
    (warning.related, warning.help, warning.fixes) = (labels, Some(help), fixes);
    let reason = if rule == Rule::KernelShape { reason } else { format!("a loop is not proved, because {reason}") };
    kernel.obstacle.get_or_insert(Obstacle { rule, reason, at });
}

fn first_line(context: &Context<'_>, mut span: Span) -> Span {
    let line = context.source.text(span).lines().next().unwrap_or_default();
    span.range.end =
        span.range.start + line.split("//").next().unwrap_or(line).trim_end_matches(['{', ' ', '\t']).len() as u32;
    span
}

fn role(context: &Context<'_>, stmt: &Stmt, precedes_loop: bool, is_last: bool) -> Result<Role, Stray> {
    let mut stray = None;
    stmt.walk(&mut |node| {
        let Node::Stmt(inner) = node else { return };
        let found = match &inner.kind {
            StmtKind::Loop(looped) if !matches!(looped.form, LoopForm::Method(_)) => Stray::NestedLoop(looped.header),
            StmtKind::Return(_) if !(is_last && std::ptr::eq(inner, stmt)) => Stray::Return(inner.origin),
            _ => return,
        };
        stray.get_or_insert(found);
    });
    if let Some(stray) = stray {
        return Err(stray);
    }
    if let Some((parameter, at)) = parameter_write(context, Node::Stmt(stmt)) {
        return match (is_store(context, stmt), precedes_loop) {
            (true, false) => Ok(Role::Store),
            (true, true) => Err(Stray::EarlyStore(parameter, at)),
            (false, _) => Err(Stray::Write(parameter, at)),
        };
    }
    let mut observable = None;
    context.effects.specials(Node::Stmt(stmt), &mut |special, site| {
        observable = observable.or(special.is_observable().then_some(site.via));
    });
    match &stmt.kind {
        StmtKind::Return(_) => Ok(Role::Return),
        StmtKind::Evaluate(Expr { kind: ExprKind::Call(..), origin, .. }) => Err(Stray::Call(*origin)),
        StmtKind::Let { .. } | StmtKind::Assign { .. } => Ok(Role::Value),
        _ => observable.map_or(Ok(Role::Value), |at| Err(Stray::Call(at))),
    }
}

/// Whether every write to a parameter in `stmt` is an unconditional assignment to an element.
fn is_store(context: &Context<'_>, stmt: &Stmt) -> bool {
    let is_quiet = |node: Node<'_>| parameter_write(context, node).is_none();
    match &stmt.kind {
        StmtKind::Block(block) => block.iter().all(|inner| is_store(context, inner)),
        StmtKind::Assign { target, value, .. } => is_quiet(Node::Expr(target)) && is_quiet(Node::Expr(value)),
        _ => is_quiet(Node::Stmt(stmt)),
    }
}

pub(super) fn find_use<'a>(context: &Context<'_>, node: Node<'a>, test: impl Fn(&Use<'a>) -> bool) -> Option<Use<'a>> {
    let mut found = None;
    context.effects.uses(node, &mut |used| {
        if found.is_none() && test(&used) {
            found = Some(used);
        }
    });
    found
}

pub(super) fn resource_of(context: &Context<'_>, used: &Use<'_>) -> Option<(LocalId, Resource)> {
    let Root::Local(local) = used.root else { return None };
    Some((local, context.resource(local)?))
}

fn parameter_write(context: &Context<'_>, node: Node<'_>) -> Option<(LocalId, Span)> {
    let write = find_use(context, node, |used| used.kind == UseKind::Write && resource_of(context, used).is_some())?;
    Some((resource_of(context, &write)?.0, write.site.via))
}

/// Whether `node` reads an element, or the length of a pushed array.
fn reads_device(context: &Context<'_>, pushed: &[LocalId], node: Node<'_>) -> bool {
    let is_on_device = |used: &Use<'_>| match resource_of(context, used) {
        Some((array, Resource::Array)) => {
            used.kind == UseKind::Read || (used.kind == UseKind::Measure && pushed.contains(&array))
        }
        _ => false,
    };
    find_use(context, node, is_on_device).is_some()
}

fn pushed_arrays(context: &Context<'_>, written: &[LocalId]) -> Vec<LocalId> {
    let mut roots = Vec::new();
    context.function.walk(&mut |node| {
        if let Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::ArrayPush, arguments), .. }) = node {
            roots.extend(arguments.first().and_then(Expr::root));
        }
    });
    written.iter().copied().filter(|&array| roots.contains(&Root::Local(array))).collect()
}

/// In `const top = xs.reduce(…)`, `top` is as much the reduced variable as the loop's own hidden one. Returns whether
/// `stmt` is such a statement.
pub(super) fn follow_method_result(context: &Context<'_>, stmt: &Stmt, reduced: &mut Vec<Reduced>) -> bool {
    let is_own = |it: &&Reduced| contains(stmt.origin, it.header);
    let Some(header) = reduced.iter().rev().find(is_own).map(|it| it.header) else { return false };
    for root in defined_roots(context, stmt) {
        if let Root::Local(variable) = root {
            reduced.push(Reduced { variable, header });
        }
    }
    true
}

/// What a statement declares or writes.
pub(super) fn defined_roots(context: &Context<'_>, stmt: &Stmt) -> Vec<Root> {
    let mut roots = Vec::new();
    if let StmtKind::Let { local, .. } = stmt.kind {
        roots.push(Root::Local(local));
    }
    context.effects.writes(Node::Stmt(stmt), &mut |write| roots.push(write.root));
    roots
}

/// The first use in `stmt` of one of `reduced`.
pub(super) fn reduced_use(context: &Context<'_>, stmt: &Stmt, reduced: &[Reduced]) -> Option<(Reduced, Span)> {
    if reduced.is_empty() {
        return None;
    }
    let entry = |used: &Use<'_>| reduced.iter().find(|it| used.root == Root::Local(it.variable)).copied();
    let used = find_use(context, Node::Stmt(stmt), |used| entry(used).is_some())?;
    Some((entry(&used)?, used.site.via))
}

fn explain_reduced_read(context: &Context<'_>, stmt: &Stmt, reduced: &[Reduced]) -> Option<Explanation> {
    let (earlier, at) = reduced_use(context, stmt, reduced)?;
    let name = context.variable(earlier.variable);
    let is_reduced_again = defined_roots(context, stmt).contains(&Root::Local(earlier.variable));
    let help = if is_reduced_again {
        "reduce into a variable of its own here, and combine the two after the loops".to_owned()
    } else {
        format!("split the function in two: return {name} from the first, and pass it to the second as a parameter")
    };
    let reason = format!("it needs {name}, which an earlier loop reduces and which is known only when the call ends");
    Some(Explanation::new(Rule::KernelShape, reason, help).label(at, "read here").label(earlier.header, "reduced here"))
}

fn explain_stray(context: &Context<'_>, stmt: &Stmt, stray: Stray) -> Explanation {
    let explanation = |reason: String, help: &str| Explanation::new(Rule::KernelShape, reason, help);
    match stray {
        Stray::EarlyStore(array, at) => explanation(
            format!("`{}` is written before the last loop, and a GPU stores only after it", context.name(array)),
            "move the store below the last loop, or make it a case inside a loop",
        )
        .label(at, "written here, outside any loop"),
        Stray::Write(parameter, at) => {
            let help = match (context.resource(parameter), &stmt.kind) {
                (Some(Resource::Texture), _) => "store texels in a loop, at `vec2u(i % w, i / w)`",
                (_, StmtKind::If { .. }) => {
                    "store without the `if`, after the last loop: `a[k] = condition ? e : a[k]`"
                }
                _ => "outside the loops, write an element only as `a[k] = e` or `a[k] op= e`, after the last loop",
            };
            let name = context.name(parameter);
            explanation(format!("`{name}` is written outside the loops, by a statement that is no plain store"), help)
                .label(at, "written here")
        }
        Stray::NestedLoop(header) => explanation(
            "a loop stands inside another statement, and only a loop directly in the body is dispatched".to_owned(),
            "move the loop to the top level, and put the condition inside it or into its bound",
        )
        .label(header, "this loop is not at the top level"),
        Stray::Return(at) => explanation(
            "the function can return before its end, and a GPU runs every step of it".to_owned(),
            "keep one `return`, as the last statement; a loop with no iteration needs no guard",
        )
        .label(at, "returns here"),
        Stray::Call(at) => explanation(
            format!("{} stands outside the loops, and is neither a declaration nor an assignment", context.quote(at)),
            "around the loops, keep only declarations, assignments and the final `return`; leave the call to the host",
        )
        .label(at, "called here"),
    }
}
