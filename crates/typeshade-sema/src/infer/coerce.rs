//! Whether a value fits a position, and what to say when it does not.

use typeshade_diagnostics::Rule;
use typeshade_ir::Scalar;
use typeshade_syntax::ast::{DeclKind, ExprId, ExprKind};

use super::numbers::{Bounds, Limit};
use super::{Checker, Mode};
use crate::decl::{self, MemberKind};
use crate::ty::Absent;
use crate::{StructTy, Ty};

impl Checker<'_> {
    /// Gives a variable to the unsettled part of a type that a query gave.
    pub(super) fn import(&mut self, ty: &Ty) -> Ty {
        match *ty {
            Ty::Unsettled(def) if def.file() != self.instance.def.file() => {
                Ty::Scalar(decl::settled(self.db, def).scalar())
            }
            Ty::Unsettled(def) => {
                if let Some(&(_, variable)) = self.shared.iter().find(|(known, _)| *known == def) {
                    return Ty::Variable(variable);
                }
                let mut bounds = Bounds::ANY;
                if self.mode != Mode::Probe {
                    let settled = decl::settled(self.db, def);
                    bounds = Bounds::exactly(settled.scalar()).meet(settled).unwrap_or(settled);
                    bounds.is_default = settled.is_f32_by_default();
                }
                let variable = self.numbers.fresh(bounds);
                self.shared.push((def, variable));
                Ty::Variable(variable)
            }
            Ty::Optional(ref payload, absent) if matches!(**payload, Ty::Unsettled(_) | Ty::Array(_)) => {
                self.import(payload).with_absent(absent)
            }
            Ty::Array(ref array) if matches!(array.element, Ty::Unsettled(_)) => {
                Ty::array(self.import(&array.element), array.length)
            }
            _ => ty.clone(),
        }
    }

    /// The type, or the scalar that a use has bound it to.
    pub(super) fn known(&self, ty: &Ty) -> Ty {
        match *ty {
            Ty::Variable(variable) => self.numbers.bounds(variable).bound.map_or(Ty::Variable(variable), Ty::Scalar),
            _ => ty.clone(),
        }
    }

    /// The type if nothing more were asked of its variables.
    pub(super) fn solved(&self, ty: &Ty) -> Ty {
        solve(&self.numbers, ty)
    }

    /// Gives the variables of a type their defaults now, because a query needs it.
    pub(super) fn force(&mut self, ty: &Ty) -> Ty {
        let solved = self.solved(ty);
        if self.mode != Mode::Probe {
            self.unify(ty, &solved);
        }
        solved
    }

    pub(super) fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        match (a, b) {
            (Ty::Error, _) | (_, Ty::Error) => true,
            (&Ty::Variable(a), &Ty::Variable(b)) => self.numbers.unite(a, b),
            (&Ty::Variable(variable), &Ty::Scalar(scalar)) | (&Ty::Scalar(scalar), &Ty::Variable(variable)) => {
                self.numbers.demand(variable, Bounds::exactly(scalar))
            }
            (Ty::Array(a), Ty::Array(b)) => a.length == b.length && self.unify(&a.element, &b.element),
            (Ty::Optional(a, one), Ty::Optional(b, other)) => one == other && self.unify(a, b),
            _ => a == b,
        }
    }

    /// Whether `ty` is a number of this kind, or can still be one.
    pub(super) fn limit(&mut self, ty: &Ty, bounds: Bounds) -> bool {
        match *ty {
            Ty::Error => true,
            Ty::Variable(variable) => self.numbers.demand(variable, bounds),
            Ty::Scalar(scalar) => Bounds::exactly(scalar).meet(bounds).is_some(),
            _ => false,
        }
    }

    /// Checks an expression in a position that declares its type.
    pub(super) fn check(&mut self, expr: ExprId, expected: &Ty) -> bool {
        let converts_arms = matches!(expected, Ty::Optional(..) | Ty::Struct(_) | &Ty::F64);
        let found = match self.item[expr].kind {
            ExprKind::Conditional { condition, then, otherwise } if converts_arms => {
                let mut fits = true;
                self.branches(condition, [then, otherwise], |it, arm| {
                    fits &= it.check(arm, if fits { expected } else { &Ty::Error })
                });
                self.set_ty(expr, if fits { expected.clone() } else { Ty::Error });
                return fits;
            }
            _ => self.value(expr, expected),
        };
        self.coerce(expr, &found, expected)
    }

    /// As [`Self::check`], where an integer may be written as a float with a whole value.
    pub(super) fn check_initial(&mut self, expr: ExprId, expected: &Ty) -> bool {
        if matches!(expected.payload(), &(Ty::I32 | Ty::U32)) {
            self.pending.whole_literal = Some(expr);
        }
        self.check(expr, expected)
    }

    /// Converts `expr`, whose type is `found`, or reports that it cannot be.
    pub(super) fn coerce(&mut self, expr: ExprId, found: &Ty, expected: &Ty) -> bool {
        if found == expected {
            return !found.is_error();
        }
        if self.convert(expr, found, expected) {
            self.note_declared(expr, found, expected.payload());
            return !found.is_error();
        }
        self.mismatch(expr, found, expected);
        self.discard(expr);
        false
    }

    pub(super) fn convert(&mut self, expr: ExprId, found: &Ty, expected: &Ty) -> bool {
        if self.unify(found, expected) {
            return true;
        }
        let converts = self.converts(found, expected);
        if converts {
            self.converted.insert(expr, expected.clone());
        }
        converts
    }

    /// Whether there is an implicit conversion between two different types.
    pub(super) fn converts(&mut self, found: &Ty, expected: &Ty) -> bool {
        match (&self.known(found), &self.known(expected)) {
            (Ty::Absent(state), Ty::Optional(_, admitted)) => admitted.admits(*state),
            (Ty::Optional(from, states), Ty::Optional(to, admitted)) => {
                admitted.admits(*states) && self.unify(from, to)
            }
            (_, Ty::Optional(payload, _)) => self.unify(found, payload) || self.converts(found, payload),
            (&Ty::F32, &Ty::F64) => true,
            (Ty::Struct(derived), Ty::Struct(base)) => {
                self.derives(derived, base) && self.overridden(derived, base).is_none()
            }
            _ => false,
        }
    }

    fn derives(&self, derived: &StructTy, base: &StructTy) -> bool {
        decl::shape(self.db, derived).layers.iter().any(|layer| layer.ty == *base)
    }

    /// A method of `base` that `derived` replaces, and that a copy of the base's fields would lose.
    fn overridden(&self, derived: &StructTy, base: &StructTy) -> Option<smol_str::SmolStr> {
        let (shape, base) = (decl::shape(self.db, derived), decl::shape(self.db, base));
        let functions = base.members().filter(|it| matches!(it.kind, MemberKind::Function(_)) && !it.is_static);
        let nearest = |shape: &decl::Shape, name: &str| shape.find(name, false).map(|(_, member)| member.def);
        functions.map(|member| &member.name).find(|name| nearest(shape, name) != nearest(base, name)).cloned()
    }

    /// Notes that a name is the whole value in a declared position, which tells the author its type.
    pub(super) fn note_declared(&mut self, expr: ExprId, found: &Ty, declared: &Ty) {
        let (&Ty::Variable(variable), &Ty::Scalar(scalar @ (Scalar::I32 | Scalar::U32))) = (found, declared) else {
            return;
        };
        let expr = self.item.bare(expr);
        match &self.item[expr].kind {
            ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. } if self.open_value(expr).is_none() => {
                self.numbers.demand(variable, Bounds { is_declared: true, ..Bounds::ANY });
            }
            ExprKind::Name(name) => {
                if let Some(local) =
                    self.find_local(name).filter(|it| !self.variables[it.0 as usize].asked.contains(&scalar))
                {
                    self.variable(local).asked.push(scalar);
                }
            }
            _ => {}
        }
    }

    /// The type of two values that meet, as the arms of `?:` do.
    pub(super) fn join(&mut self, a: &Ty, b: &Ty) -> Option<Ty> {
        let absent = a.absent().or(b.absent());
        let payload = match (a.payload(), b.payload()) {
            (Ty::Error, _) | (_, Ty::Error) => &Ty::Error,
            (Ty::Absent(_), other) | (other, Ty::Absent(_)) => other,
            (a @ Ty::Variable(_), b) => self.unify(a, b).then_some(b)?,
            (a, b) => self.unify(a, b).then_some(a)?,
        };
        Some(payload.with_absent(absent))
    }

    /// A type as a message names it.
    pub(super) fn show(&self, ty: &Ty) -> String {
        match self.known(ty) {
            Ty::Variable(variable) => match self.numbers.bounds(variable).limit {
                Limit::Any => "a number",
                Limit::Integer => "an integer",
                Limit::Float => "a float",
            }
            .to_owned(),
            known => format!("`{}`", self.solved(&known)),
        }
    }

    pub(super) fn mismatch_rule(&self) -> Rule {
        let is_module_variable = matches!(self.resolver.decl().kind, DeclKind::Variable { is_const: false, .. });
        if is_module_variable { Rule::ModuleVariable } else { Rule::TypeMismatch }
    }

    pub(super) fn mismatch(&mut self, expr: ExprId, found: &Ty, expected: &Ty) {
        let message = format!("expected {}, but this is {}", self.show(expected), self.show(found));
        self.error(self.mismatch_rule(), expr, message);
        self.explain_mismatch(expr, found, expected);
    }

    /// Adds to the last diagnostic how `expr` can become an `expected`.
    pub(super) fn explain_mismatch(&mut self, expr: ExprId, found: &Ty, expected: &Ty) {
        if !self.resolver.is_reporting {
            return;
        }
        let is_constant = self.open_value(expr).is_some();
        let is_inferred = |ty: &Ty| matches!(ty, Ty::Variable(_));
        let mut fix = None;
        let help = match (&self.solved(found), self.solved(expected).payload()) {
            (Ty::Optional(_, absent), _) if expected.absent() == Absent::NONE => {
                let state = if absent.undefined { "undefined" } else { "null" };
                format!("it may be `{absent}`: test it with `!== {state}` first, or give a default with `??`")
            }
            (Ty::Absent(absent), _) => format!("add `| {absent}` to the declared type"),
            (Ty::Struct(derived), Ty::Struct(base)) if self.derives(derived, base) => {
                let name = self.overridden(derived, base).unwrap_or_default();
                format!(
                    "`{derived}` overrides `{name}`, and a GPU has no dynamic dispatch; take a type parameter instead of `{base}`"
                )
            }
            (Ty::Scalar(from), Ty::Scalar(Scalar::Bool)) if *from != Scalar::Bool => {
                fix = self.comparison_fix(expr);
                "nothing but a `bool` is truthy: compare it, as in `x !== 0`".to_owned()
            }
            (Ty::Vector(Scalar::Bool, _), Ty::Scalar(Scalar::Bool)) => "write `all(…)` or `any(…)`".to_owned(),
            (Ty::Scalar(from), Ty::Scalar(to)) if is_constant && from.is_float() && to.is_integer() => {
                "a number written with a point or an exponent is a float; write a whole number".to_owned()
            }
            (from @ Ty::Scalar(_), to @ Ty::Scalar(_)) | (from @ Ty::Vector(..), to @ Ty::Vector(..))
                if size(from) == size(to) && from != to =>
            {
                let is_direct =
                    from.scalar().zip(to.scalar()).is_some_and(|(from, to)| super::construct::can_cast(from, to));
                fix = is_direct.then(|| self.cast_fix(expr, to)).flatten();
                let conversion = if is_direct { format!("`{to}(…)`") } else { format!("`{to}(f32(…))`") };
                if is_direct && self.loses_as_integer(expr, to) {
                    format!(
                        "there is no implicit conversion: write {conversion} around each operand, since on integers `/` truncates and an unsigned `-` wraps"
                    )
                } else if is_inferred(found) && !is_constant || is_inferred(expected) {
                    format!(
                        "an unannotated number takes one type from all its uses: annotate it, or convert with {conversion}"
                    )
                } else {
                    format!("there is no implicit conversion: write {conversion}")
                }
            }
            (Ty::Scalar(from), to @ Ty::Vector(element, _)) if from == element || is_inferred(found) => {
                fix = self.cast_fix(expr, to);
                format!("a scalar is not spread over a vector: write `{to}(…)`")
            }
            _ => return,
        };
        if let Some(error) = self.resolver.findings.diagnostics.last_mut() {
            error.help(help).fixes.extend(fix);
        }
    }
}

pub(super) fn solve(numbers: &super::Numbers, ty: &Ty) -> Ty {
    match ty {
        Ty::Variable(variable) => Ty::Scalar(numbers.bounds(*variable).scalar()),
        _ if is_open(ty) => ty.map_parts(&mut |part| solve(numbers, part)),
        _ => ty.clone(),
    }
}

pub(super) fn is_open(ty: &Ty) -> bool {
    match ty {
        Ty::Variable(_) => true,
        Ty::Array(array) => is_open(&array.element),
        Ty::Record(record) => is_open(&record.value),
        Ty::Optional(payload, _) => is_open(payload),
        Ty::Function(function) => function.params.iter().chain([&function.result]).any(is_open),
        _ => false,
    }
}

/// The number of components of a scalar or a vector.
pub(super) const fn size(ty: &Ty) -> Option<u8> {
    match ty {
        Ty::Scalar(_) | Ty::Variable(_) => Some(1),
        Ty::Vector(_, size) => Some(*size),
        _ => None,
    }
}

/// A scalar or a vector of this size.
pub(super) const fn shaped(scalar: Scalar, size: u8) -> Ty {
    if size == 1 { Ty::Scalar(scalar) } else { Ty::Vector(scalar, size) }
}
