//! Numbers as the operands of `&&` and `||`, which JavaScript takes. That is one mistake, however many they are.

use typeshade_diagnostics::{Diagnostic, Edit, Fix, Rule, TextRange};
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};

use crate::infer::Checker;

impl Checker<'_> {
    /// The expressions that `&&`, `||` and `!` join.
    fn tested_operands(&self, expr: ExprId, found: &mut Vec<ExprId>) {
        match self.item[expr].kind {
            ExprKind::Paren(operand) | ExprKind::Unary { op: UnaryOp::Not, operand } => {
                self.tested_operands(operand, found)
            }
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, right } => {
                self.tested_operands(left, found);
                self.tested_operands(right, found);
            }
            _ => found.push(expr),
        }
    }

    pub(in crate::infer) fn has_bad_operand(&self, expr: ExprId) -> bool {
        let mut operands = Vec::new();
        self.tested_operands(expr, &mut operands);
        operands.iter().any(|&operand| self.ty(operand).is_error())
    }

    /// Whether `error` says that an operand of `side` is no `bool`.
    fn refuses_operand(&self, error: &Diagnostic, side: ExprId) -> bool {
        let mut operands = Vec::new();
        self.tested_operands(side, &mut operands);
        error.rule == Rule::TypeMismatch
            && error.message.starts_with("expected `bool`")
            && operands.iter().any(|&operand| self.range(operand) == error.at.range)
    }

    /// Folds the error on `right` into that on `left`, fix and all. `reported` counts those from before `right`.
    pub(in crate::infer) fn merge_operand_errors(&mut self, left: ExprId, right: ExprId, reported: usize) {
        let [first, second] = &self.resolver.findings.diagnostics[reported.saturating_sub(1)..] else { return };
        if !self.refuses_operand(first, left) || !self.refuses_operand(second, right) {
            return;
        }
        let second = self.resolver.findings.diagnostics.remove(reported);
        let fixes = &mut self.resolver.findings.diagnostics[reported - 1].fixes;
        if let (Some(fix), Some(other)) = (fixes.first_mut(), second.fixes.into_iter().next()) {
            fix.edits.extend(other.edits);
        }
    }

    /// Words the last error for a `number || fallback` whose value is used, and so is meant to be a number.
    pub(in crate::infer) fn explain_default(&mut self, left: ExprId, right: ExprId) {
        let Some(error) = self.resolver.findings.diagnostics.last() else { return };
        // Only a number gets a fix, and only the merged one of both sides reaches into `right`.
        let is_in_right = |edit: &Edit| self.range(right).contains(edit.at.range);
        if !self.refuses_operand(error, left) || !error.fixes.iter().any(|fix| fix.edits.iter().any(is_in_right)) {
            return;
        }
        let is_plain =
            matches!(self.item[left].kind, ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. });
        let fix = (is_plain && self.can_repeat(left)).then(|| {
            let number = self.source(self.range(left));
            let operator = self.resolver.span(TextRange::new(self.range(left).end, self.range(right).start));
            let text = self.source(operator.range).replacen("||", &format!("!== 0 ? {number} :"), 1);
            Fix::suggestion(format!("Write `{number} !== 0 ? {number} : …`"), vec![Edit::new(operator, text)])
        });
        if let Some(error) = self.resolver.findings.diagnostics.last_mut() {
            error.help("`||` takes only `bool`: to replace a zero, write `x !== 0 ? x : fallback`");
            error.fixes = Vec::from_iter(fix);
        }
    }
}
