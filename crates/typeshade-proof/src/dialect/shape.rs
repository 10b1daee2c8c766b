//! Sorts the top-level statements of a kernel function, and proves its candidate loops.

use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{Expr, ExprKind, LocalId, Loop, LoopForm, Node, Root, Stmt, StmtKind};

use super::accesses::Body;
use super::judge::{Fault, judge};
use crate::context::{Context, Resource};
use typeshade_analysis::effects::{Use, UseKind};
use typeshade_analysis::kernel::{Dialect, KernelLoop, Refusal, Role, Verdict};

/// Why a top-level statement has no place in a dispatch.
#[derive(Clone, Copy)]
pub enum Stray {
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
pub struct Reduced {
    pub variable: LocalId,
    /// The loop that reduces it.
    pub header: Span,
}

/// A broken rule, as data for a report.
pub enum Breach<'a> {
    Fault(Fault<'a>),
    Stray(&'a Stmt, Stray),
    /// The loop uses this variable, here.
    ReducedRead(Reduced, Span),
}

/// What a report needs to know beside the verdicts.
#[derive(Default)]
pub struct Findings<'a> {
    /// For each loop, its statement, its accesses, and the rule that it breaks.
    pub loops: Vec<(&'a Stmt, &'a Loop, Body<'a>, Option<Breach<'a>>)>,
    /// A statement after the last loop.
    pub stray: Option<(&'a Stmt, Stray)>,
}

/// The verdicts of the loops. They have no witnesses yet, and the function has no obstacle.
pub fn judge_function<'a>(context: &Context<'a>) -> (Dialect, Findings<'a>) {
    let (function, pushed) = (context.function, context.pushed_arrays());
    let (mut dialect, mut findings) = (Dialect::default(), Findings::default());
    let last_loop = function.body.iter().rposition(|stmt| matches!(stmt.kind, StmtKind::Loop(_)));
    let mut reduced: Vec<Reduced> = Vec::new();
    let mut follows_device_read = false;
    for (position, stmt) in function.body.iter().enumerate() {
        let StmtKind::Loop(looped) = &stmt.kind else {
            let is_last = position + 1 == function.body.len();
            let role = role(context, stmt, last_loop.is_some_and(|last| position < last), is_last);
            if let Err(reason) = role {
                findings.stray.get_or_insert((stmt, reason));
            }
            dialect.roles.push(role.unwrap_or(Role::Other));
            follows_device_read |= reads_device(context, &pushed, Node::Stmt(stmt));
            follow_method_result(context, stmt, &mut reduced);
            continue;
        };

        let body = Body::of(context, looped);
        let judgement = judge(context, looped, &body);
        let verdict = match (judgement.verdict, findings.stray.take()) {
            (Err(fault), _) => Err(Breach::Fault(fault)),
            (_, Some((stmt, stray))) => Err(Breach::Stray(stmt, stray)),
            _ if let Some((earlier, at)) = reduced_use(context, stmt, &reduced) => {
                Err(Breach::ReducedRead(earlier, at))
            }
            (Ok(proof), None) => Ok(proof),
        };
        let (verdict, breach) = match verdict {
            Ok(proof) => {
                let header = looped.header;
                reduced.extend(proof.reductions.iter().map(|it| Reduced { variable: it.variable, header }));
                (Verdict::Proved(Box::new(proof)), None)
            }
            Err(breach) => {
                let rule = if let Breach::Fault(fault) = &breach { fault.rule() } else { Rule::KernelShape };
                (Verdict::Refused(Refusal { rule, witness: None }), Some(breach))
            }
        };
        let mut header = looped.init.iter().map(Node::Stmt).chain(looped.condition.iter().map(Node::Expr));
        let has_device_range = follows_device_read || header.any(|node| reads_device(context, &pushed, node));
        dialect.roles.push(Role::Loop(dialect.loops.len()));
        dialect.loops.push(KernelLoop {
            statement: position,
            header: looped.header,
            has_device_range,
            float_scatters: judgement.float_scatters,
            verdict,
        });
        findings.loops.push((stmt, looped, body, breach));
    }
    (dialect, findings)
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

pub fn find_use<'a>(context: &Context<'_>, node: Node<'a>, test: impl Fn(&Use<'a>) -> bool) -> Option<Use<'a>> {
    let mut found = None;
    context.effects.uses(node, &mut |used| {
        if found.is_none() && test(&used) {
            found = Some(used);
        }
    });
    found
}

pub fn resource_of(context: &Context<'_>, used: &Use<'_>) -> Option<(LocalId, Resource)> {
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

/// In `const top = xs.reduce(…)`, `top` is as much the reduced variable as the loop's own hidden one. Returns whether
/// `stmt` is such a statement.
pub fn follow_method_result(context: &Context<'_>, stmt: &Stmt, reduced: &mut Vec<Reduced>) -> bool {
    let is_own = |it: &&Reduced| stmt.origin.contains(it.header);
    let Some(header) = reduced.iter().rev().find(is_own).map(|it| it.header) else { return false };
    for root in defined_roots(context, stmt) {
        if let Root::Local(variable) = root {
            reduced.push(Reduced { variable, header });
        }
    }
    true
}

/// What a statement declares or writes.
pub fn defined_roots(context: &Context<'_>, stmt: &Stmt) -> Vec<Root> {
    let mut roots = Vec::new();
    if let StmtKind::Let { local, .. } = stmt.kind {
        roots.push(Root::Local(local));
    }
    context.effects.writes(Node::Stmt(stmt), &mut |write| roots.push(write.root));
    roots
}

/// The first use in `stmt` of one of `reduced`.
pub fn reduced_use(context: &Context<'_>, stmt: &Stmt, reduced: &[Reduced]) -> Option<(Reduced, Span)> {
    if reduced.is_empty() {
        return None;
    }
    let entry = |used: &Use<'_>| reduced.iter().find(|it| used.root == Root::Local(it.variable)).copied();
    let used = find_use(context, Node::Stmt(stmt), |used| entry(used).is_some())?;
    Some((entry(&used)?, used.site.via))
}
