//! Statements.

use typeshade_diagnostics::{Rule, TextRange};
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind, PatternId, StmtId, StmtKind};

use super::flow::{Flow, Path};
use super::function::JumpTarget;
use super::numbers::Bounds;
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::{Callee, LocalKind, Meaning};
use crate::scope::Space;

impl Checker<'_> {
    /// The statements of a scope whose names start at `first`.
    pub(super) fn statements(&mut self, stmts: &[StmtId], scope: TextRange, first: usize) {
        self.predeclare_all(stmts.iter().copied(), scope, first);
        stmts.iter().for_each(|&stmt| self.statement(stmt));
        self.leave_scope(first);
    }

    /// The body of an `if` or a loop, with or without braces.
    fn nested(&mut self, stmt: StmtId) {
        self.statements(&[stmt], self.item[stmt].range, self.names.len());
    }

    pub(super) fn statement(&mut self, stmt: StmtId) {
        let item = self.item;
        let range = item[stmt].range;
        match &item[stmt].kind {
            StmtKind::Let { is_const, bindings } => {
                bindings.iter().for_each(|binding| self.binding(binding, *is_const))
            }
            &StmtKind::Function { pattern, function, is_hoisted } => {
                self.declare_function(pattern, function, is_hoisted)
            }
            &StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Block(stmts) => self.statements(stmts, range, self.names.len()),
            &StmtKind::If { condition, then, otherwise } => {
                self.branches(condition, [Some(then), otherwise], |it, arm| {
                    arm.into_iter().for_each(|arm| it.nested(arm))
                });
            }
            &StmtKind::While { condition, body } => self.looped(|it| it.trip(Some(condition), body, None)),
            &StmtKind::For { init, condition, update, body } => {
                let first = self.names.len();
                self.predeclare_all(init.into_iter(), range, first);
                init.into_iter().for_each(|init| self.statement(init));
                for position in first..self.names.len() {
                    let counter = self.local(self.names[position].1);
                    if let (&Ty::Variable(variable), LocalKind::Let) = (&counter.ty, counter.kind) {
                        self.numbers.demand(variable, Bounds { is_counter: true, ..Bounds::ANY });
                    }
                }
                self.looped(|it| it.trip(condition, body, update));
                self.leave_scope(first);
            }
            &StmtKind::ForOf { is_const, pattern, source, body } => self.for_of(is_const, pattern, source, body, range),
            StmtKind::Switch { selector, cases } => self.switch(*selector, cases, range),
            &StmtKind::Return(value) => self.leave(value, range, false),
            StmtKind::Break => self.jump(range, false),
            StmtKind::Continue => self.jump(range, true),
            StmtKind::Empty => {}
            StmtKind::Missing => {
                self.resolver.findings.has_errors = true;
                self.flow.is_reachable = false;
            }
        }
    }

    /// Runs `visit` as the inside of a loop or a `switch`, and gives the flows of its jumps.
    pub(super) fn with_target(&mut self, is_loop: bool, visit: impl FnOnce(&mut Self)) -> JumpTarget {
        let target = JumpTarget { is_loop, breaks: Flow::UNREACHABLE, continues: Flow::UNREACHABLE };
        self.frame.targets.push(target.clone());
        visit(self);
        self.frame.targets.pop().unwrap_or(target)
    }

    fn jump(&mut self, range: TextRange, is_continue: bool) {
        let flow = std::mem::replace(&mut self.flow, Flow::UNREACHABLE);
        match self.frame.targets.iter_mut().rev().find(|target| target.is_loop || !is_continue) {
            Some(target) if is_continue => target.continues.merge(flow),
            Some(target) => target.breaks.merge(flow),
            None if is_continue => _ = self.error_at(Rule::BreakOutside, range, "this `continue` is in no loop"),
            None => _ = self.error_at(Rule::BreakOutside, range, "this `break` is in no loop or `switch`"),
        }
    }

    fn trip(&mut self, condition: Option<ExprId>, body: StmtId, update: Option<ExprId>) {
        let [enters, mut exits] = match condition {
            Some(condition) => self.test(condition),
            None => [std::mem::take(&mut self.flow), Flow::UNREACHABLE],
        };
        if condition.is_some_and(|it| self.item[self.item.unparenthesized(it)].kind == ExprKind::Bool(true)) {
            exits = Flow::UNREACHABLE;
        }
        self.flow = enters;
        let jumps = self.with_target(true, |it| it.nested(body));
        self.flow.merge(jumps.continues);
        if let Some(update) = update {
            self.pending.whole_literal = self.step_amount(update);
            self.effect(update);
        }
        exits.merge(jumps.breaks);
        self.flow = exits;
    }

    /// The `c` of `i += c` or `i = i + c`.
    fn step_amount(&self, update: ExprId) -> Option<ExprId> {
        let ExprKind::Assign { op, value, .. } = self.item[update].kind else { return None };
        match self.item[value].kind {
            ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, left, right } if op.is_none() => {
                Some(if matches!(self.item[left].kind, ExprKind::Number(_)) { left } else { right })
            }
            _ => Some(value),
        }
    }

    fn for_of(&mut self, is_const: bool, pattern: PatternId, source: ExprId, body: StmtId, range: TextRange) {
        let is_list = matches!(self.item[self.item.bare(source)].kind, ExprKind::List(_));
        let ty = self.value(source, if is_list { &Ty::Error } else { NO_HINT });
        let element = match &ty {
            Ty::Array(array) if self.is_named(source) => self.usable(source, array.element.clone()),
            Ty::Error if !is_list => Ty::Error,
            Ty::Array(_) | Ty::Error => self.refuse(
                Rule::LoopBound,
                source,
                "`for…of` needs an array that has a name",
                "hold the array in a `const` first",
            ),
            _ => {
                let message = format!("`for…of` runs over an array, but this is {}", self.show(&ty));
                self.refuse(Rule::TypeMismatch, source, message, "count with an index")
            }
        };
        if element.is_error() {
            self.discard(source);
        }
        let first = self.names.len();
        self.predeclare(pattern, if is_const { LocalKind::Const } else { LocalKind::Let }, range, first);
        self.bind(pattern, element, self.place(source).map(Path::any_part));
        self.looped(|it| {
            let skipped = it.flow.clone();
            let jumps = it.with_target(true, |it| it.nested(body));
            [skipped, jumps.breaks, jumps.continues].into_iter().for_each(|flow| it.flow.merge(flow));
        });
        self.leave_scope(first);
    }

    /// Whether a checked expression is a name, or fields and indexes of one.
    pub(super) fn is_named(&self, expr: ExprId) -> bool {
        let expr = self.item.bare(expr);
        match (self.meaning(expr), &self.item[expr].kind) {
            (Meaning::Local(_) | Meaning::Global(_), _) => true,
            (Meaning::Accessor(_), _) => false,
            (_, ExprKind::Member { object, .. } | ExprKind::Index { object, .. }) => self.is_named(*object),
            _ => false,
        }
    }

    /// An expression whose value is not used.
    pub(super) fn effect(&mut self, written: ExprId) {
        let item = self.item;
        let expr = item.unparenthesized(written);
        match &item[expr].kind {
            &ExprKind::Assign { op, target, value } => self.assignment(expr, op, target, value),
            &ExprKind::Step { op, target } => self.step(op, target),
            ExprKind::Sequence(parts) => parts.iter().for_each(|&part| self.effect(part)),
            ExprKind::Name(_) if self.is_free_name(expr, "discard") => self.mean(expr, Meaning::Discard),
            _ => return self.dropped(written),
        }
        self.set_ty(expr, Ty::Void);
        self.set_ty(written, Ty::Void);
    }

    /// A value that stands alone, which only a call may.
    pub(super) fn dropped(&mut self, expr: ExprId) {
        let kind = &self.item[self.item.bare(expr)].kind;
        let is_call = matches!(kind, ExprKind::Call { .. });
        let ty = self.any(expr, if is_call { NO_HINT } else { &Ty::Error });
        let is_literal =
            matches!(kind, ExprKind::String(_) | ExprKind::List(_) | ExprKind::Object(_) | ExprKind::Function(_));
        let runs = matches!(self.meaning(self.item.bare(expr)), Meaning::Call(callee) if is_call && **callee != Callee::Construct);
        if is_literal || !(runs || ty.is_error()) {
            self.refuse(
                Rule::Unsupported,
                expr,
                "this value is not used",
                "only a call or an assignment can stand alone",
            );
            self.discard(expr);
        }
    }

    /// Whether `expr` is this name, and nothing declares it.
    pub(super) fn is_free_name(&self, expr: ExprId, name: &str) -> bool {
        matches!(&self.item[expr].kind, ExprKind::Name(written) if written == name)
            && self.find_local(name).is_none()
            && self.resolver.scope.lookup(Space::Value, name).is_none()
    }
}
