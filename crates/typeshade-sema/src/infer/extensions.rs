//! The spellings and calls that this compiler accepts beyond the dialect. Each is an error under `portable`.

use typeshade_diagnostics::{Edit, Fix, Rule, TextRange};
use typeshade_ir::{Builtin, Scalar};
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind};

use super::Checker;
use crate::Ty;

impl Checker<'_> {
    /// `n++` or `--n`, whose value is used.
    pub(super) fn step_value(&mut self, expr: ExprId, op: BinaryOp, target: ExprId) -> Ty {
        self.step(op, target);
        let ty = self.ty(self.item.bare(target)).clone();
        let range = self.range(expr);
        self.resolver
            .not_portable(Rule::Unsupported, range, "an assignment, `++` or `--` has no value")
            .help("make it a statement of its own");
        if self.resolver.is_portable() { Ty::Error } else { ty }
    }

    /// The type of `left >>> right`, whose operands have been found to be integers.
    ///
    /// JavaScript gives an unsigned number. After a shift by at least one bit, that also fits the type of `left`.
    pub(super) fn logical_shift(&mut self, expr: ExprId, [left, right]: [ExprId; 2], left_ty: &Ty) -> Ty {
        let (range, operand) = (self.range(expr), self.range(left));
        let between = TextRange::new(operand.end, self.range(right).start);
        let mut tokens = typeshade_syntax::tokens(crate::db::text(self.db, self.resolver.span(between)));
        let at = between.start + tokens.next_code().map_or(0, |token| token.range.start);
        let edit = |start: u32, end: u32, text: &str| Edit::new(self.resolver.span(TextRange::new(start, end)), text);
        let operator = edit(at, at + 1, "");
        let unsigned =
            vec![edit(operand.start, operand.start, "u32("), edit(operand.end, operand.end, ")"), operator.clone()];
        let is_binary = matches!(self.item[expr].kind, ExprKind::Binary { .. });
        let report = self.resolver.not_portable(Rule::Unsupported, range, "`>>>` is not supported");
        report.help("write `>>`, which is logical on a `u32`");
        if is_binary {
            report.fix(Fix::suggestion("Write `u32(…) >>`, which is the same on any integer", unsigned));
            report.fix(Fix::suggestion("Write `>>`, which is the same on a `u32`", vec![operator]));
        }
        match (self.open_value(right), self.known(left_ty)) {
            _ if self.resolver.is_portable() => Ty::Error,
            (Some(amount), _) if amount % 32.0 != 0.0 => left_ty.clone(),
            (_, Ty::Vector(_, size)) => Ty::Vector(Scalar::U32, size),
            _ => Ty::U32,
        }
    }

    pub(super) fn note_float_test(&mut self, callee: ExprId, builtin: Builtin) {
        let help = match builtin {
            Builtin::IsNan => "test the bits: `(bitcast<u32>(x) & 0x7fffffff) > 0x7f800000`",
            Builtin::IsFinite => "test the bits: `(bitcast<u32>(x) & 0x7fffffff) < 0x7f800000`",
            _ => return,
        };
        let range = self.range(callee);
        self.resolver
            .not_portable(Rule::UnknownFunction, range, format!("the dialect has no `{}`", builtin.name()))
            .help(help);
    }

    /// Whether the code at hand may call a kernel function.
    pub(super) fn may_call_kernel(&mut self, callee: ExprId) -> bool {
        let help = "write its loop here, and share the loop's body as a function that takes elements; or call both from the host";
        if !self.context.takes_arrays {
            let message = "this is a kernel function, which only the host or a function that takes an array can call";
            self.refuse(Rule::Unsupported, callee, message, help);
            return false;
        }
        let range = self.range(callee);
        self.resolver
            .not_portable(Rule::Unsupported, range, "this is a kernel function, which only the host can call")
            .help(help);
        !self.resolver.is_portable()
    }

    /// A function's `array<T>` comes from the host, by way of a kernel function.
    pub(super) fn check_array_argument(&mut self, arg: ExprId) {
        if !self.is_kernel_array(arg) && self.ty(arg).is_runtime_array() {
            let message = "only a parameter can be passed as an array with no size";
            self.refuse(
                Rule::FunctionShape,
                arg,
                message,
                "name a storage binding directly in the function that uses it",
            );
        }
    }
}
