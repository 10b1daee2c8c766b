//! The built-in calls that no signature in the table describes: atomics, `bitcast`, `console` and their like.

use typeshade_diagnostics::Rule;
use typeshade_ir::{Access, Builtin, Scalar};
use typeshade_syntax::ast::{ExprKind, Name};

use super::call::Call;
use super::coerce::{shaped, size};
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::Callee;
use crate::decl::{self, GlobalKind};

const CONSOLE_METHODS: [&str; 6] = ["log", "info", "debug", "warn", "error", "table"];

impl Checker<'_> {
    pub(super) fn bitcast(&mut self, call: Call<'_>) -> Ty {
        if !self.takes(call, 1, 1) {
            return Ty::Error;
        }
        let to = match call.type_args {
            &[written] => self.resolver.resolve_value(written),
            _ => self.refuse(
                Rule::TypeMismatch,
                call.callee,
                "`bitcast` needs the type that it gives",
                "write `bitcast<u32>(…)` or `bitcast<f32>(…)`",
            ),
        };
        let from = match (size(&to), to.scalar()) {
            (Some(size), Some(Scalar::U32)) => shaped(Scalar::F32, size),
            (Some(size), Some(Scalar::F32)) => shaped(Scalar::U32, size),
            _ if to.is_error() => Ty::Error,
            _ => self.refuse(
                Rule::TypeMismatch,
                call.callee,
                format!("`bitcast` cannot give `{to}`"),
                "it is between `f32` and `u32`; `i32(…)` keeps the bits of a `u32`",
            ),
        };
        if self.check(call.args[0], &from) && !from.is_error() { to } else { Ty::Error }
    }

    pub(super) fn transpose(&mut self, call: Call<'_>) -> Ty {
        if !self.takes(call, 1, 1) {
            return Ty::Error;
        }
        match self.value(call.args[0], NO_HINT) {
            Ty::Matrix { scalar, columns, rows } => Ty::Matrix { scalar, columns: rows, rows: columns },
            Ty::Error => Ty::Error,
            ty => self.refuse(
                Rule::MathArgument,
                call.args[0],
                format!("`transpose` does not take {}", self.show(&ty)),
                "it takes a matrix",
            ),
        }
    }

    pub(super) fn uniform_load(&mut self, call: Call<'_>) -> Ty {
        if !self.takes(call, 1, 1) {
            return Ty::Error;
        }
        let place = call.args[0];
        let ty = self.value(place, NO_HINT);
        let is_workgroup =
            self.root_global(place).is_some_and(|def| decl::global_info(self.db, def).kind == GlobalKind::Workgroup);
        if ty.is_error() {
            ty
        } else if !is_workgroup || self.is_component(place) {
            self.refuse(
                Rule::TypeMismatch,
                place,
                "`workgroupUniformLoad` reads workgroup memory",
                "pass a `workgroup<…>` variable, or a field or an element of one",
            )
        } else {
            self.copied(place, ty)
        }
    }

    pub(super) fn atomic_call(&mut self, call: Call<'_>, builtin: Builtin) -> Ty {
        let count = match builtin {
            Builtin::AtomicLoad => 1,
            Builtin::AtomicCompareExchangeWeak => 3,
            _ => 2,
        };
        if !self.takes(call, count, count) {
            return Ty::Error;
        }
        let (place, values) = (call.args[0], &call.args[1..]);
        let scalar = match self.any(place, NO_HINT) {
            Ty::Atomic(scalar) => scalar,
            Ty::Error => return self.pass_over(values),
            ty => {
                let message = format!("`{}` takes an atomic, but this is {}", builtin.name(), self.show(&ty));
                self.refuse(Rule::TypeMismatch, place, message, "declare it as `atomic<u32>` or `atomic<i32>`");
                return self.pass_over(values);
            }
        };
        values.iter().for_each(|&value| _ = self.check(value, &Ty::Scalar(scalar)));
        if let Some(def) = self.root_global(place)
            && let GlobalKind::Storage(_, Some(Access::Read)) = decl::global_info(self.db, def).kind
        {
            self.refuse_read_only(call.expr, def, Rule::ReadOnlyWrite);
            return Ty::Error;
        }
        match builtin {
            Builtin::AtomicStore => Ty::Void,
            Builtin::AtomicCompareExchangeWeak => Ty::Exchange(scalar),
            _ => Ty::Scalar(scalar),
        }
    }

    pub(super) fn console(&mut self, call: Call<'_>, method: &Name) -> Ty {
        let item = self.item;
        let is_label = |arg| matches!(item[item.bare(arg)].kind, ExprKind::String(_));
        if !CONSOLE_METHODS.contains(&method.text.as_str()) {
            self.unknown_member(
                Rule::Unsupported,
                method,
                format!("`console.{}` is not available in a shader", method.text),
                CONSOLE_METHODS,
            );
            return self.pass_over(call.args);
        }
        if method.text == "table" && !matches!(*call.args, [arg] if !is_label(arg)) {
            self.error(Rule::Unsupported, call.expr, "`console.table` takes one value, which is not text");
            return self.pass_over(call.args);
        }
        for &arg in call.args.iter().filter(|&&arg| !is_label(arg)) {
            let mut parts = std::iter::successors(Some(arg), |&part| match item[item.bare(part)].kind {
                ExprKind::Binary { left, .. } => Some(left),
                _ => None,
            });
            let builds_text = parts.any(|part| matches!(item[item.bare(part)].kind, ExprKind::Binary { op: typeshade_syntax::ast::BinaryOp::Add, left, right } if is_label(left) || is_label(right)));
            if builds_text {
                self.refuse(
                    Rule::HostStatement,
                    arg,
                    "a shader cannot build text",
                    "pass the label and the value as two arguments",
                );
            } else {
                self.free_value(arg);
            }
        }
        self.resolved(call, Callee::Console, Ty::Void)
    }

    pub(super) fn structured_clone(&mut self, call: Call<'_>) -> Ty {
        if !self.takes(call, 1, 1) {
            return Ty::Error;
        }
        let ty = self.value(call.args[0], call.hint);
        if self.resolver.is_reporting && decl::facts(self.db, &self.solved(&ty)).has_behaviour {
            let message = format!(
                "{} holds a class with methods or `#` fields, which `structuredClone` would lose",
                self.show(&ty)
            );
            return self.refuse(Rule::Unsupported, call.expr, message, "build the copy with `new`");
        }
        let ty = self.usable_element(call.args[0], ty);
        let ty = self.copied(call.expr, ty);
        self.resolved(call, Callee::StructuredClone, ty)
    }
}
