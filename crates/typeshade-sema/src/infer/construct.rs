//! Casts, and the constructors of vectors, matrices and arrays.

use smallvec::SmallVec;
use typeshade_diagnostics::{Rule, count};
use typeshade_ir::Scalar;
use typeshade_syntax::ast::ExprId;

use super::call::Call;
use super::coerce::{shaped, size};
use super::numbers::Bounds;
use super::open::{ConstantUse, Deferred};
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::Callee;
use crate::ty::Length;

/// An `f64` converts only to and from `f32`.
pub(super) fn can_cast(from: Scalar, to: Scalar) -> bool {
    (from != Scalar::F64 && to != Scalar::F64) || (from.is_float() && to.is_float())
}

impl Checker<'_> {
    pub(super) fn constructor(&mut self, call: Call<'_>, name: &str, mut ty: Ty) -> Ty {
        if !call.type_args.is_empty() {
            ty = self
                .resolver
                .builtin_type(name, call.type_args, self.range(call.callee))
                .map_or(Ty::Error, |(ty, _)| ty);
        }
        let fits = match ty {
            Ty::Scalar(scalar) => self.cast(call, scalar),
            Ty::Vector(..) | Ty::Matrix { .. } => {
                let parts: SmallVec<[Ty; 4]> = call.args.iter().map(|&arg| self.value(arg, NO_HINT)).collect();
                !parts.iter().any(Ty::is_error) && self.check_parts(call, &ty, &parts)
            }
            _ => return self.pass_over(call.args),
        };
        if fits { self.resolved(call, Callee::Construct, ty) } else { Ty::Error }
    }

    fn cast(&mut self, call: Call<'_>, to: Scalar) -> bool {
        let &[argument] = call.args else { return self.takes(call, 0, 1) };
        match self.value(argument, NO_HINT) {
            Ty::Error => false,
            Ty::Scalar(from) => self.check_cast(argument, from, to),
            open @ Ty::Variable(_) => {
                if !matches!(to, Scalar::F32 | Scalar::Bool) {
                    self.limit(&open, Bounds::HELD);
                }
                self.use_constant(argument, ConstantUse::Cast);
                self.pending.checks.push(Deferred::Cast { call: call.expr, argument });
                true
            }
            ty => {
                self.error(
                    Rule::TypeMismatch,
                    argument,
                    format!("`{}(…)` converts one scalar, but this is {}", to.name(), self.show(&ty)),
                );
                self.explain_mismatch(
                    argument,
                    &ty,
                    &match ty {
                        Ty::Vector(_, size) => Ty::Vector(to, size),
                        _ => ty.payload().clone(),
                    },
                );
                false
            }
        }
    }

    pub(super) fn check_cast(&mut self, argument: ExprId, from: Scalar, to: Scalar) -> bool {
        if !can_cast(from, to) {
            let message = format!("`{}` does not convert to `{}`", from.name(), to.name());
            self.refuse(Rule::TypeMismatch, argument, message, format!("go by way of `f32`: `{}(f32(…))`", to.name()));
        }
        can_cast(from, to)
    }

    fn check_parts(&mut self, call: Call<'_>, ty: &Ty, parts: &[Ty]) -> bool {
        let (scalar, total, column) = match *ty {
            Ty::Vector(scalar, size) => (scalar, size, None),
            Ty::Matrix { scalar, columns, rows } => (scalar, columns * rows, Some(rows)),
            _ => return false,
        };
        match (ty, parts) {
            (_, []) if scalar == Scalar::F64 => {
                self.refuse(
                    Rule::TypeMismatch,
                    call.expr,
                    format!("`{ty}` needs its components"),
                    format!("write `{ty}(0)`"),
                );
                return false;
            }
            (_, []) => return true,
            (Ty::Vector(..), &[Ty::Vector(from, size)]) if size == total => {
                return self.check_cast(call.args[0], from, scalar);
            }
            (
                &Ty::Matrix { columns, rows, .. },
                [larger @ Ty::Matrix { scalar: from, columns: width, rows: height }],
            ) => {
                let fits = *from == scalar && *width >= columns && *height >= rows;
                if !fits {
                    self.refuse(
                        Rule::TypeMismatch,
                        call.args[0],
                        format!("`{larger}` cannot be cut down to `{ty}`"),
                        "build it from its columns",
                    );
                }
                return fits;
            }
            _ => {}
        }
        // A matrix takes columns, or else scalars.
        let part_size = column.map(|rows| if matches!(parts[0], Ty::Vector(..)) { rows } else { 1 });
        let sizes: Option<usize> =
            parts.iter().map(|part| size(part).map(|size| usize::from(part_size.unwrap_or(size)))).sum();
        if let Some(given) = sizes.filter(|&given| given != usize::from(total) && (given != 1 || column.is_some())) {
            let each = usize::from(part_size.unwrap_or(1));
            let takes = count(usize::from(total) / each, if each == 1 { "component" } else { "column" });
            self.error(Rule::ArgumentCount, call.expr, format!("`{ty}` takes {takes}, not {}", given / each));
            return false;
        }
        call.args
            .iter()
            .zip(parts)
            .all(|(&arg, part)| self.coerce(arg, part, &shaped(scalar, part_size.or(size(part)).unwrap_or(1))))
    }

    pub(super) fn array_constructor(&mut self, call: Call<'_>) -> Ty {
        let ty = match call.type_args {
            [] if call.args.is_empty() => {
                return self.refuse(
                    Rule::ArgumentCount,
                    call.expr,
                    "`array()` has no element to take a type from",
                    "write `array<T, N>()`",
                );
            }
            [] => {
                let element = match self.common_type(call.args) {
                    Ty::Array(_) => self.refuse_nested_array(call.expr),
                    open @ Ty::Variable(_) => {
                        self.unify(&open, &Ty::F32);
                        open
                    }
                    element => element,
                };
                Ty::array(self.known(&element), Length::Fixed(call.args.len() as u32))
            }
            written => match self.resolver.builtin_type("array", written, self.range(call.callee)) {
                Some((Ty::Array(array), _)) => self.array_of(call.expr, call.args, &array.element, array.length),
                _ => self.pass_over(call.args),
            },
        };
        if ty.is_error() { ty } else { self.resolved(call, Callee::Construct, ty) }
    }
}
