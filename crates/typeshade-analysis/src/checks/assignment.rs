//! Definite assignment, by TypeScript's flow rule: of a local with no initializer, and of an `@out` parameter.

use typeshade_diagnostics::{Diagnostic, Rule, Span};
use typeshade_ir::{
    BinaryOp, Child, Expr, ExprKind, Function, FunctionId, Literal, LocalId, LocalKind, Loop, Param, Passing, Stmt,
    StmtKind, UnaryOp,
};

use crate::survey::Traits;

/// The variables that some path to here has not assigned.
type Unassigned = smallvec::SmallVec<[LocalId; 8]>;

/// Gives the parameters of a callee, as it was lowered.
pub type Params<'f, 'a> = &'f dyn Fn(FunctionId) -> Option<&'a [Param]>;

pub fn check(params: Params<'_, '_>, function: &Function, traits: Traits, diagnostics: &mut Vec<Diagnostic>) {
    let outs: Unassigned = function.params.iter().filter(|it| it.passing == Passing::Out).map(|it| it.local).collect();
    if traits.has_bare_declaration || !outs.is_empty() {
        let mut checker = Checker {
            params,
            function,
            diagnostics,
            unassigned: Some(outs),
            breaks: None,
            continues: None,
            reported: Unassigned::new(),
        };
        checker.block(&function.body);
        checker.leave(None);
    }
}

/// `None` where nothing can be reached.
type State = Option<Unassigned>;

fn join(state: &mut State, other: State) {
    match (state.as_mut(), other) {
        (Some(own), Some(other)) => {
            for local in other {
                if !own.contains(&local) {
                    own.push(local);
                }
            }
        }
        (None, other) => *state = other,
        (Some(_), None) => {}
    }
}

struct Checker<'a, 'p> {
    params: Params<'a, 'p>,
    function: &'a Function,
    diagnostics: &'a mut Vec<Diagnostic>,
    unassigned: State,
    breaks: State,
    continues: State,
    reported: Unassigned,
}

impl Checker<'_, '_> {
    fn block(&mut self, block: &[Stmt]) {
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, init: None } if !self.function[*local].is_hidden => {
                self.unassigned.iter_mut().for_each(|unassigned| unassigned.push(*local));
            }
            StmtKind::Assign { target, op: None, value } => {
                if target.whole().is_some() {
                    self.expr(target);
                }
                self.expr(value);
                self.assign(target);
            }
            StmtKind::If { condition, then, otherwise } => {
                let when_false = self.condition(condition);
                self.block(then);
                let after_then = std::mem::replace(&mut self.unassigned, when_false);
                self.block(otherwise);
                join(&mut self.unassigned, after_then);
            }
            StmtKind::Switch { selector, cases } => {
                self.expr(selector);
                let (before, outer) = (self.unassigned.take(), self.breaks.take());
                for case in cases {
                    self.unassigned = before.clone();
                    self.block(&case.body);
                    join(&mut self.breaks, self.unassigned.take());
                }
                self.unassigned = std::mem::replace(&mut self.breaks, outer);
                if cases.iter().all(|case| !case.labels.is_empty()) {
                    join(&mut self.unassigned, before);
                }
            }
            StmtKind::Loop(looped) => self.repeat(looped),
            StmtKind::Break => join(&mut self.breaks, self.unassigned.take()),
            StmtKind::Continue => join(&mut self.continues, self.unassigned.take()),
            StmtKind::Return(value) => {
                value.iter().for_each(|value| self.expr(value));
                self.leave(Some(stmt.origin));
            }
            StmtKind::Invalid => self.assign_all(),
            _ => stmt.children(|child| self.child(child)),
        }
    }

    /// One pass is enough, since a later trip has assigned all that the first one has.
    fn repeat(&mut self, looped: &Loop) {
        self.block(&looped.init);
        let when_false = looped.condition.as_ref().and_then(|condition| self.condition(condition));
        let outer = (std::mem::replace(&mut self.breaks, when_false), self.continues.take());
        self.block(&looped.body);
        join(&mut self.unassigned, self.continues.take());
        self.block(&looped.update);
        self.unassigned = self.breaks.take();
        (self.breaks, self.continues) = outer;
    }

    /// Goes on where `condition` is true, and gives the state where it is false.
    fn condition(&mut self, condition: &Expr) -> State {
        match &condition.kind {
            ExprKind::Literal(Literal::Bool(true)) => None,
            ExprKind::Literal(Literal::Bool(false)) => self.unassigned.take(),
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let when_false = self.condition(operand);
                std::mem::replace(&mut self.unassigned, when_false)
            }
            ExprKind::Binary(BinaryOp::And, left, right) => {
                let mut when_false = self.condition(left);
                join(&mut when_false, self.condition(right));
                when_false
            }
            ExprKind::Binary(BinaryOp::Or, left, right) => {
                let left_false = self.condition(left);
                let left_true = std::mem::replace(&mut self.unassigned, left_false);
                let when_false = self.condition(right);
                join(&mut self.unassigned, left_true);
                when_false
            }
            _ => {
                self.expr(condition);
                self.unassigned.clone()
            }
        }
    }

    fn child(&mut self, child: Child<&Expr, &Vec<Stmt>>) {
        match child {
            Child::Expr(expr) => self.expr(expr),
            Child::Block(block) => self.block(block),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Local(local) => self.read(*local, expr.origin),
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => {
                let when_false = self.condition(expr);
                join(&mut self.unassigned, when_false);
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let when_false = self.condition(condition);
                self.expr(then);
                let after_then = std::mem::replace(&mut self.unassigned, when_false);
                self.expr(otherwise);
                join(&mut self.unassigned, after_then);
            }
            ExprKind::Call(id, arguments) if let Some(params) = (self.params)(*id) => {
                let passed = || arguments.iter().zip(params);
                for (argument, param) in passed() {
                    if !matches!(param.passing, Passing::Capture | Passing::Out) || argument.whole().is_some() {
                        self.expr(argument);
                    }
                }
                for (argument, _) in passed().filter(|(_, param)| param.passing == Passing::Out) {
                    self.assign(argument);
                }
            }
            // It may have been a call with an `@out` argument, or a target.
            ExprKind::Invalid => self.assign_all(),
            _ => expr.children(|child| self.child(child)),
        }
    }

    fn assign(&mut self, target: &Expr) {
        match (&target.kind, &mut self.unassigned) {
            (ExprKind::Local(local), Some(unassigned)) => unassigned.retain(|other| other != local),
            (ExprKind::Invalid, _) => self.assign_all(),
            _ => {}
        }
    }

    fn assign_all(&mut self) {
        self.unassigned.iter_mut().for_each(Unassigned::clear);
    }

    /// Whether `local` may be unassigned here, and that has not been reported yet.
    fn is_new_mistake(&mut self, local: LocalId) -> bool {
        let is_new = self.unassigned.as_ref().is_some_and(|it| it.contains(&local)) && !self.reported.contains(&local);
        if is_new {
            self.reported.push(local);
        }
        is_new
    }

    fn read(&mut self, local: LocalId, at: Span) {
        if self.is_new_mistake(local) {
            let declared = &self.function[local];
            let help = match declared.kind {
                LocalKind::Param => "assign it whole first, or mark it `@inout` to use the caller's value",
                _ => "give it a value where it is declared, or assign it whole on every path",
            };
            let message = format!("`{}` may be used here before it is assigned", declared.name);
            Diagnostic::push(self.diagnostics, Rule::UnassignedRead, at, message)
                .label(declared.origin, "declared here with no value")
                .help(help);
        }
    }

    fn leave(&mut self, at: Option<Span>) {
        for param in self.function.params.iter().filter(|param| param.passing == Passing::Out) {
            if self.is_new_mistake(param.local) {
                let declared = &self.function[param.local];
                let message =
                    format!("`{}` may return without assigning `{}`", self.function.display_name, declared.name);
                Diagnostic::push(self.diagnostics, Rule::UnassignedRead, at.unwrap_or(declared.origin), message)
                    .help("assign an `@out` parameter on every path, or mark it `@inout`");
            }
        }
        self.unassigned = None;
    }
}
