//! The fix of `unsigned-wrap`: one expression, or one variable wherever it is used, becomes an `i32`.
//!
//! The arithmetic around it becomes signed with it, and so does the other side of a comparison. Where anything else
//! takes the result, it gets a `u32` as before.

use typeshade_diagnostics::{Edit, Fix, SourceText, Span, TextRange};
use typeshade_ir::{BinaryOp, Builtin, Child, Expr, ExprKind, Function, LocalId, Stmt, StmtKind, Type};

/// `None` when some part has no text of its own to edit.
pub(super) fn fix(
    function: &Function,
    source: &dyn SourceText,
    operand: &Expr,
    variable: Option<LocalId>,
) -> Option<Fix> {
    let mut rewriter = Rewriter { function, source, operand, variable, edits: Vec::new(), is_possible: true };
    rewriter.child(Child::Block(&function.body));
    let title = match variable {
        Some(local) => format!("Make `{}` an `i32`", function[local].name),
        None => "Make the arithmetic signed".to_owned(),
    };
    rewriter.is_possible.then(|| Fix::suggestion(title, rewriter.edits))
}

struct Rewriter<'a> {
    function: &'a Function,
    source: &'a dyn SourceText,
    operand: &'a Expr,
    variable: Option<LocalId>,
    edits: Vec<Edit>,
    is_possible: bool,
}

/// The operands of an operation that means the same on an `i32`, for numbers that both types hold.
fn arithmetic_operands(expr: &Expr) -> Vec<&Expr> {
    use BinaryOp::{Add, Divide, Multiply, Remainder, Subtract};
    match &expr.kind {
        _ if expr.ty != Type::U32 => Vec::new(),
        ExprKind::Binary(Add | Subtract | Multiply | Divide | Remainder, left, right) => vec![left, right],
        ExprKind::Builtin(Builtin::Min | Builtin::Max | Builtin::Clamp | Builtin::Abs, operands) => {
            operands.iter().collect()
        }
        _ => Vec::new(),
    }
}

impl Rewriter<'_> {
    fn is_variable(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(local) if Some(local) == self.variable)
    }

    fn becomes_signed(&self, expr: &Expr) -> bool {
        std::ptr::eq(expr, self.operand)
            || self.is_variable(expr)
            || arithmetic_operands(expr).into_iter().any(|operand| self.becomes_signed(operand))
    }

    fn child(&mut self, child: Child<&Expr, &Vec<Stmt>>) {
        match child {
            Child::Expr(expr) if self.becomes_signed(expr) => self.wrap("u32", expr.origin, |it| it.signed(expr)),
            Child::Expr(expr) => self.inside(expr),
            Child::Block(block) => block.iter().for_each(|stmt| self.stmt(stmt)),
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, init } if Some(*local) == self.variable => {
                self.annotation(*local, stmt.origin);
                init.iter().for_each(|value| self.signed(value));
            }
            StmtKind::Assign { target, op, value } if self.is_variable(target) => match op {
                Some(BinaryOp::ShiftLeft | BinaryOp::ShiftRight) => self.child(Child::Expr(value)),
                // The 1 of `k--` is not in the text.
                _ if matches!(value.kind, ExprKind::Literal(_)) && !self.source.text(stmt.origin).contains('=') => {}
                _ => self.signed(value),
            },
            _ => stmt.children(|child| self.child(child)),
        }
    }

    fn annotation(&mut self, local: LocalId, declaration: Span) {
        let name = self.function[local].origin;
        let after = name.with_range(TextRange::new(name.range.end, declaration.range.end.max(name.range.end)));
        let head = self.source.text(after).split('=').next().unwrap_or_default();
        match head.find("u32") {
            Some(offset) => {
                let start = after.range.start + offset as u32;
                self.edits.push(Edit::new(after.with_range(TextRange::new(start, start + 3)), "i32"));
            }
            None => self.is_possible &= !head.contains(':'),
        }
    }

    /// Edits the parts of an expression that keeps its own type.
    fn inside(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Binary(op, left, right)
                if op.is_comparison() && (self.becomes_signed(left) || self.becomes_signed(right)) =>
            {
                self.signed(left);
                self.signed(right);
            }
            ExprKind::Index(whole, index) if self.becomes_signed(index) => {
                self.inside(whole);
                self.signed(index);
            }
            ExprKind::Convert(inner) if self.becomes_signed(inner) && inner.origin != expr.origin => self.signed(inner),
            ExprKind::Call(_, arguments) => {
                // A closure takes the variables that it uses as arguments, and its own text is not edited here.
                let is_captured = |argument: &Expr| {
                    self.variable.is_some_and(|local| self.source.text(argument.origin) != self.function[local].name)
                };
                self.is_possible &= !arguments.iter().any(|it| self.is_variable(it) && is_captured(it));
                expr.children(|child| self.child(child));
            }
            _ => expr.children(|child| self.child(child)),
        }
    }

    /// Edits a `u32` expression into an `i32` one.
    fn signed(&mut self, expr: &Expr) {
        let operands = arithmetic_operands(expr);
        let text = self.source.text(expr.origin);
        let is_plain_number = matches!(expr.kind, ExprKind::Literal(_)) && text.parse::<i32>().is_ok();
        if !operands.is_empty() {
            operands.into_iter().for_each(|operand| self.signed(operand));
        } else if !self.is_variable(expr) && !is_plain_number {
            self.wrap("i32", expr.origin, |it| it.inside(expr));
        }
    }

    fn wrap(&mut self, conversion: &str, at: Span, edit_inside: impl FnOnce(&mut Self)) {
        self.is_possible &= !at.is_generated();
        self.insert(at.start(), &format!("{conversion}("));
        edit_inside(self);
        self.insert(at.end(), ")");
    }

    /// Editors disagree on the order of two insertions at one place, so they become one.
    fn insert(&mut self, at: Span, text: &str) {
        match self.edits.last_mut() {
            Some(last) if last.at == at => last.text.push_str(text),
            _ => self.edits.push(Edit::new(at, text)),
        }
    }
}
