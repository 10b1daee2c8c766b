//! The loops that may push to a grown array in the dialect. Its compiler must bound the pushes from the arguments, count
//! them in a run of their own, or stay on the CPU. Our plans count between two passes, so only `portable` needs this.

use typeshade_analysis::counted::{Counted, Step};
use typeshade_analysis::kernel::{Dialect, Role, unproved_elements};
use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{Builtin, Child, Expr, ExprKind, GlobalKind, LocalId, LocalKind, Loop, Node, Root, Stmt, StmtKind};

use super::gpu_form::Missing;
use crate::context::Context;

/// What the pushes of a function stand in. Each is the first of its kind.
#[derive(Default)]
struct Pushes {
    /// A loop that is not counted, or one under a `switch`.
    open: Option<Span>,
    unknown_inner_range: Option<Span>,
    under_branch: Option<Span>,
    refused: Option<(Span, &'static str)>,
}

/// What stands around a statement.
#[derive(Clone, Copy, Default)]
struct Around {
    loops: u32,
    is_in_branch: bool,
    is_in_switch: bool,
}

struct Walker<'a> {
    context: &'a Context<'a>,
    array: LocalId,
    unproved: Vec<&'a Expr>,
    found: Pushes,
}

/// Why the dialect keeps a function with a grown array on the CPU, or its error.
pub fn check(context: &Context<'_>, dialect: &Dialect) -> Result<Option<Missing>, Box<Diagnostic>> {
    let Some(array) = context.function.grown_array() else { return Ok(None) };
    let unproved = unproved_elements(context.module, context.effects, context.function, context.body);
    let mut walker = Walker { context, array, unproved, found: Pushes::default() };
    let mut above = context.function.body.iter().take_while(|stmt| !stmt.holds_loop());
    if let Some(early) = above.find(|stmt| Node::Stmt(stmt).any(|node| walker.is_element(node))) {
        walker.found.refused = Some((early.origin, "this uses an element above the first loop, where there is none"));
    }
    context.function.body.iter().for_each(|stmt| walker.statement(stmt, Around::default()));

    let is_counted = walker.can_run_twice(dialect);
    let Pushes { open, unknown_inner_range, under_branch, refused } = walker.found;
    let open = open.or(under_branch.filter(|_| !is_counted));
    let uncounted = unknown_inner_range.filter(|_| !is_counted && open.is_none());
    let uncounted = uncounted.map(|at| (at, "the pushes of this loop can be neither bounded nor counted beforehand"));
    if let Some((at, message)) = refused.or(uncounted) {
        let mut error = Diagnostic::new(Rule::ReturnedArray, at, message);
        error.help("take the array as a parameter, with the room that it needs");
        return Err(Box::new(error));
    }
    let reason = format!("the room that `{}` needs is not known before this loop runs", context.name(array));
    Ok(open.map(|at| Missing { reason, at, help: "push only in counted loops that no branch stands around" }))
}

impl<'a> Walker<'a> {
    fn is_element(&self, node: Node<'_>) -> bool {
        matches!(node, Node::Expr(Expr { kind: ExprKind::Index(whole, _), .. }) if whole.kind == ExprKind::Local(self.array))
    }

    fn pushes(&self, stmt: &Stmt) -> bool {
        Node::Stmt(stmt).any(|node| match node {
            Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::ArrayPush, arguments), .. }) => {
                arguments[0].kind == ExprKind::Local(self.array)
            }
            _ => false,
        })
    }

    fn refuse(&mut self, at: Span, message: &'static str) {
        self.found.refused.get_or_insert((at, message));
    }

    fn statement(&mut self, stmt: &'a Stmt, around: Around) {
        let inner = match &stmt.kind {
            StmtKind::Loop(looped) => {
                if self.pushes(stmt) {
                    self.pushing_loop(looped, around);
                }
                // An inner loop and a loop under a branch are alike for the writes in them.
                Around { loops: around.loops + 1 + u32::from(around.is_in_branch), ..Around::default() }
            }
            StmtKind::If { condition, .. } => {
                if around.loops == 0 && self.pushes(stmt) && !self.is_known(condition) {
                    self.refuse(condition.origin, "the host must know this condition, since a loop under it pushes");
                }
                Around { is_in_branch: true, ..around }
            }
            StmtKind::Switch { .. } => Around { is_in_switch: true, ..around },
            StmtKind::Assign { target, .. } if around.loops > 1 => {
                if target.any_part(|part| self.unproved.iter().any(|&it| std::ptr::eq(it, part))) {
                    self.refuse(
                        target.origin,
                        "this index may be outside the array, so it cannot be written in this loop",
                    );
                }
                return;
            }
            _ => around,
        };
        stmt.children(|child| {
            if let Child::Block(block) = child {
                block.iter().for_each(|stmt| self.statement(stmt, inner));
            }
        });
    }

    fn pushing_loop(&mut self, looped: &'a Loop, around: Around) {
        let at = looped.header;
        let counted = self.context.counted(looped).ok().filter(|it| matches!(it.step, Step::Add(_)));
        let Some(Counted { start, bound, .. }) = counted.filter(|_| !around.is_in_switch) else {
            self.found.open.get_or_insert(at);
            return;
        };
        let is_known = self.is_known(start) && self.is_known(bound);
        if around.loops == 0 && !is_known {
            self.refuse(at, "the host must know the range of this loop, since it pushes");
        } else if !is_known {
            self.found.unknown_inner_range.get_or_insert(at);
        }
        if around.loops > 0 && around.is_in_branch {
            self.found.under_branch.get_or_insert(at);
        }
    }

    /// Whether the arguments' values and lengths decide it.
    fn is_known(&self, expr: &Expr) -> bool {
        let context = self.context;
        let mut is_known = match &expr.kind {
            ExprKind::Builtin(Builtin::ArrayLength, of) => {
                return of[0].root().and_then(Root::local).is_some_and(|it| !context.pushed_arrays().contains(&it));
            }
            &ExprKind::Local(local) if context.function[local].kind == LocalKind::Param => {
                !context.is_written(local) && context.resource(local).is_none()
            }
            &ExprKind::Local(local) => context.initializer(local).is_some_and(|init| self.is_known(init)),
            &ExprKind::Global(id) => matches!(context.module[id].kind, GlobalKind::Constant(_)),
            ExprKind::Builtin(builtin, _) => matches!(builtin, Builtin::Min | Builtin::Max),
            ExprKind::Call(..) | ExprKind::Block(..) | ExprKind::Index(..) => false,
            _ => true,
        };
        expr.children(|child| is_known = is_known && matches!(child, Child::Expr(part) if self.is_known(part)));
        is_known
    }

    /// Whether a first run that only counts is harmless.
    fn can_run_twice(&self, dialect: &Dialect) -> bool {
        let function = self.context.function;
        let only_pushes = dialect.loops.iter().all(|looped| {
            looped
                .proof()
                .is_some_and(|it| it.reductions.is_empty() && it.writes().all(|(array, _)| array == self.array))
        });
        let mut after = dialect.roles.iter().skip_while(|role| !matches!(role, Role::Loop(_)));
        only_pushes
            && after.all(|role| matches!(role, Role::Loop(_) | Role::Return))
            && function.body.iter().all(|stmt| !Node::Stmt(stmt).any(|node| self.is_element(node)))
            && dialect.loops.iter().all(|looped| self.reads_at_counters(looped.code(function)))
    }

    /// Whether each read is at the counter of `outer`, or at that of a loop up to the array's length.
    fn reads_at_counters(&self, outer: &'a Loop) -> bool {
        let Ok(top) = self.context.counted(outer) else { return false };
        let (mut headers, mut holds) = (Vec::new(), true);
        let mut visit = |node: Node<'a>| match node {
            Node::Stmt(Stmt { kind: StmtKind::Loop(looped), .. }) => headers.extend(self.context.counted(looped)),
            Node::Expr(Expr { kind: ExprKind::Index(whole, index), .. }) if whole.ty.is_runtime_array() => {
                let measures = |part: &Expr| matches!(&part.kind, ExprKind::Builtin(Builtin::ArrayLength, of) if of[0].kind == whole.kind);
                let is_counter = |it: &Counted<'_>| index.kind == ExprKind::Local(it.counter);
                holds &= is_counter(&top) || headers.iter().any(|it| is_counter(it) && measures(it.bound));
            }
            _ => {}
        };
        outer.body.iter().for_each(|stmt| stmt.walk(&mut visit));
        holds
    }
}
