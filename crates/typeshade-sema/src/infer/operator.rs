//! Unary and binary operators.

use typeshade_diagnostics::Rule;
use typeshade_ir::Scalar;
use typeshade_syntax::ast::{BinaryOp, ExprId, ExprKind, UnaryOp};

use super::coerce::{shaped, size};
use super::numbers::Bounds;
use super::open::Deferred;
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::resolve::{fold, has_value};
use crate::ty::Absent;

/// A checked operand.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub expr: ExprId,
    pub ty: &'a Ty,
}

const fn is_equality(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::LooseEqual | BinaryOp::LooseNotEqual)
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, expr: ExprId, op: UnaryOp, operand: ExprId) -> Ty {
        let ty = self.value(operand, NO_HINT);
        if let (UnaryOp::Negate | UnaryOp::Plus, Some(value)) = (op, self.open_value(operand)) {
            self.fold_into(expr, if op == UnaryOp::Negate { -value } else { value }, &[operand]);
            return ty;
        }
        let scalar = size(&ty).and(ty.scalar());
        let (symbol, is_taken) = match op {
            _ if ty.is_error() => return ty,
            UnaryOp::Negate if matches!(ty, Ty::Variable(_)) => {
                self.refuse_later(expr, Scalar::U32, "-", Rule::TypeMismatch);
                return ty;
            }
            UnaryOp::Negate => ("-", matches!(scalar, Some(Scalar::I32 | Scalar::F32 | Scalar::F64))),
            UnaryOp::Plus => ("+", size(&ty).is_some() && scalar != Some(Scalar::Bool)),
            UnaryOp::Not => ("!", scalar == Some(Scalar::Bool)),
            UnaryOp::Complement => ("~", self.has_elements(&ty, Bounds::INTEGER)),
        };
        if is_taken {
            return ty;
        }
        self.error(Rule::TypeMismatch, expr, format!("`{symbol}` does not take {}", self.show(&ty)));
        match op {
            UnaryOp::Not => self.explain_mismatch(operand, &ty, &Ty::BOOL),
            _ => self.explain_mismatch(operand, &ty, &size(&ty).map_or(Ty::Void, |size| shaped(Scalar::I32, size))),
        }
        Ty::Error
    }

    /// Whether `ty` is a scalar or a vector of this kind of number.
    pub(super) fn has_elements(&mut self, ty: &Ty, bounds: Bounds) -> bool {
        match *ty {
            Ty::Vector(scalar, _) => self.limit(&Ty::Scalar(scalar), bounds),
            _ => self.limit(ty, bounds),
        }
    }

    pub(super) fn binary(&mut self, expr: ExprId, op: BinaryOp, left: ExprId, right: ExprId, hint: &Ty) -> Ty {
        if matches!(op, BinaryOp::And | BinaryOp::Or) {
            let [yes, no] = self.logical(op, left, right);
            self.flow = yes;
            self.flow.merge(no);
            if !self.has_bad_operand(expr) {
                return Ty::BOOL;
            }
            if op == BinaryOp::Or && *hint != Ty::BOOL {
                self.explain_default(left, right);
            }
            return Ty::Error;
        }
        if op == BinaryOp::Coalesce {
            return self.coalesce(expr, left, right, hint);
        }
        let is_string = |side| matches!(self.item[self.item.bare(side)].kind, ExprKind::String(_));
        let (left_ty, right_ty) = if is_string(left) && !is_string(right) {
            let right_ty = self.value(right, NO_HINT);
            (self.value(left, &right_ty), right_ty)
        } else {
            let left_ty = self.value(left, NO_HINT);
            let right_ty = if left_ty.is_error() { self.pass_over(&[right]) } else { self.value(right, &left_ty) };
            (left_ty, right_ty)
        };
        if let (Some(a), Some(b)) = (self.open_value(left), self.open_value(right))
            && let Some(value) = fold(op, a, b)
        {
            if !has_value(op, a, b) {
                let message = if b == 0.0 { "this divides by zero" } else { "this constant is not a finite number" };
                self.error(Rule::InvalidConstant, expr, message);
                [left, right].into_iter().for_each(|part| self.discard(part));
                return Ty::Error;
            }
            self.unify(&left_ty, &right_ty);
            self.fold_into(expr, value, &[left, right]);
            return left_ty;
        }
        self.operation(expr, op, Operand { expr: left, ty: &left_ty }, Operand { expr: right, ty: &right_ty })
    }

    /// The type of `left op right`, for any operator that evaluates both.
    pub(super) fn operation(&mut self, expr: ExprId, op: BinaryOp, left: Operand<'_>, right: Operand<'_>) -> Ty {
        use BinaryOp as Op;
        if left.ty.is_error() || right.ty.is_error() {
            return Ty::Error;
        }
        let result = match op {
            Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder => {
                self.arithmetic(expr, op, left, right)
            }
            Op::Power => {
                let is_float = self.has_elements(left.ty, Bounds::exactly(Scalar::F32));
                (is_float && self.unify(left.ty, right.ty)).then(|| self.known(left.ty))
            }
            Op::BitAnd | Op::BitOr | Op::BitXor => {
                let is_logical = op != Op::BitXor && size(left.ty).is_some() && left.ty.scalar() == Some(Scalar::Bool);
                let is_taken = is_logical || self.has_elements(left.ty, Bounds::INTEGER);
                (is_taken && self.unify(left.ty, right.ty)).then(|| concrete(left.ty, right.ty).clone())
            }
            Op::ShiftLeft | Op::ShiftRight | Op::LogicalShift => {
                let is_literal = self.open_value(right.expr).is_some();
                let amount = if is_literal { Bounds::exactly(Scalar::U32) } else { Bounds::INTEGER };
                let is_taken = size(left.ty) == size(right.ty)
                    && self.has_elements(left.ty, Bounds::INTEGER)
                    && self.has_elements(right.ty, amount);
                is_taken.then(|| match op {
                    Op::LogicalShift => self.logical_shift(expr, [left.expr, right.expr], left.ty),
                    _ => left.ty.clone(),
                })
            }
            _ => self.comparison(op, left, right),
        };
        result.unwrap_or_else(|| {
            self.refuse_operands(expr, op, left, right);
            Ty::Error
        })
    }

    /// The one number type of two scalars, with an `f32` widened beside an `f64`.
    fn balance(&mut self, left: Operand<'_>, right: Operand<'_>) -> Option<Ty> {
        for (double, other) in [(left, right), (right, left)] {
            if self.known(double.ty) == Ty::F64 {
                return self.beside_double(other).then_some(Ty::F64);
            }
        }
        (self.limit(left.ty, Bounds::ANY) && self.unify(left.ty, right.ty)).then(|| concrete(left.ty, right.ty).clone())
    }

    pub(super) fn beside_double(&mut self, operand: Operand<'_>) -> bool {
        if self.open_value(operand.expr).is_some() {
            return self.unify(operand.ty, &Ty::F64);
        }
        let is_float = self.limit(operand.ty, Bounds::FLOAT);
        if is_float && *operand.ty != Ty::F64 {
            self.converted.insert(operand.expr, Ty::F64);
        }
        is_float
    }

    fn beside_elements(&mut self, scalar: Scalar, operand: Operand<'_>) -> bool {
        if scalar == Scalar::F64 { self.beside_double(operand) } else { self.unify(operand.ty, &Ty::Scalar(scalar)) }
    }

    fn arithmetic(&mut self, expr: ExprId, op: BinaryOp, left: Operand<'_>, right: Operand<'_>) -> Option<Ty> {
        let result = match (left.ty, right.ty) {
            (Ty::Scalar(_) | Ty::Variable(_), Ty::Scalar(_) | Ty::Variable(_)) => self.balance(left, right)?,
            (Ty::Vector(..), Ty::Vector(..)) if left.ty == right.ty => left.ty.clone(),
            (&Ty::Vector(scalar, _), Ty::Scalar(_) | Ty::Variable(_)) => {
                self.beside_elements(scalar, right).then(|| left.ty.clone())?
            }
            (Ty::Scalar(_) | Ty::Variable(_), &Ty::Vector(scalar, _)) => {
                self.beside_elements(scalar, left).then(|| right.ty.clone())?
            }
            (Ty::Matrix { scalar: Scalar::F32, .. }, Ty::Matrix { .. })
                if matches!(op, BinaryOp::Add | BinaryOp::Subtract) && left.ty == right.ty =>
            {
                left.ty.clone()
            }
            _ if op == BinaryOp::Multiply => self.matrix_product(left.ty, right.ty)?,
            _ => return None,
        };
        match (op, &result) {
            (BinaryOp::Divide, &Ty::Variable(variable)) => {
                self.pending.checks.push(Deferred::Division { range: self.range(expr), variable })
            }
            (BinaryOp::Remainder, Ty::Variable(_)) => {
                self.refuse_later(left.expr, Scalar::F64, "%", Rule::TypeMismatch)
            }
            _ => {}
        }
        match result.scalar() {
            Some(Scalar::Bool) => None,
            Some(Scalar::F64) if op == BinaryOp::Remainder => None,
            _ => Some(result),
        }
    }

    fn matrix_product(&mut self, left: &Ty, right: &Ty) -> Option<Ty> {
        match (left, right) {
            (&Ty::Matrix { scalar, columns: inner, rows }, &Ty::Matrix { scalar: other, columns, rows: height }) => {
                (scalar == other && inner == height).then_some(Ty::Matrix { scalar, columns, rows })
            }
            (&Ty::Matrix { scalar, columns, rows }, Ty::Vector(..)) => {
                (*right == Ty::Vector(scalar, columns)).then_some(Ty::Vector(scalar, rows))
            }
            (Ty::Vector(..), &Ty::Matrix { scalar, columns, rows }) => {
                (*left == Ty::Vector(scalar, rows)).then_some(Ty::Vector(scalar, columns))
            }
            (matrix @ Ty::Matrix { scalar: Scalar::F32, .. }, factor)
            | (factor, matrix @ Ty::Matrix { scalar: Scalar::F32, .. }) => {
                self.unify(factor, &Ty::F32).then(|| matrix.clone())
            }
            _ => None,
        }
    }

    fn comparison(&mut self, op: BinaryOp, left: Operand<'_>, right: Operand<'_>) -> Option<Ty> {
        match (left.ty, right.ty) {
            (Ty::Absent(_), Ty::Absent(_)) => None,
            (Ty::Absent(_), _) | (_, Ty::Absent(_)) => {
                // A test of what is already narrowed is redundant, but valid.
                let may_be_absent =
                    |side: Operand<'_>| self.ty(self.item.unparenthesized(side.expr)).absent() != Absent::NONE;
                (is_equality(op) && may_be_absent(left) && may_be_absent(right)).then_some(Ty::BOOL)
            }
            (Ty::Optional(..), _) | (_, Ty::Optional(..)) => {
                let (a, b) = (left.ty.payload(), right.ty.payload());
                let is_comparable = matches!(a, Ty::Scalar(_) | Ty::Variable(_) | Ty::Key(_));
                (is_equality(op) && is_comparable && self.unify(a, b)).then_some(Ty::BOOL)
            }
            (Ty::Key(_) | &Ty::BOOL, _) => (is_equality(op) && left.ty == right.ty).then_some(Ty::BOOL),
            (&Ty::Vector(scalar, size), _) => {
                let is_taken = scalar != Scalar::F64 && (is_equality(op) || scalar != Scalar::Bool);
                (is_taken && left.ty == right.ty).then_some(Ty::Vector(Scalar::Bool, size))
            }
            _ => self.balance(left, right).map(|_| Ty::BOOL),
        }
    }

    fn refuse_operands(&mut self, expr: ExprId, op: BinaryOp, left: Operand<'_>, right: Operand<'_>) {
        let (a, b) = (self.show(left.ty), self.show(right.ty));
        let operands = if a == b { a } else { format!("{a} and {b}") };
        let is_same = self.solved(left.ty) == self.solved(right.ty);
        let error = self.error(Rule::TypeMismatch, expr, format!("`{}` does not take {operands}", op.symbol()));
        let has = |test: fn(&Ty) -> bool| test(left.ty) || test(right.ty);
        let is_bitwise = matches!(
            op,
            BinaryOp::BitAnd
                | BinaryOp::BitOr
                | BinaryOp::BitXor
                | BinaryOp::ShiftLeft
                | BinaryOp::ShiftRight
                | BinaryOp::LogicalShift
        );
        if has(|ty| matches!(ty, Ty::Absent(_))) {
            error.help("only an optional value can be `null` or `undefined`");
        } else if is_equality(op) && has(Ty::is_object) {
            error.help("a GPU cannot test the identity of objects: compare their fields");
        } else if has(|ty| matches!(ty, Ty::Optional(..))) {
            let side = if let Ty::Optional(..) = left.ty { left } else { right };
            self.explain_mismatch(side.expr, side.ty, side.ty.payload());
        } else if is_bitwise && has(|ty| ty.scalar().is_some_and(Scalar::is_float)) {
            error.help("it takes integers: convert with `u32(…)` or `i32(…)`");
        } else if op == BinaryOp::BitXor && is_same {
            error.help("on `bool`, write `!==`");
        } else if op == BinaryOp::Power && has(|ty| ty.scalar().is_some_and(Scalar::is_integer)) {
            error.help("it takes `f32`: convert with `f32(…)`, or use `<<` for a power of two");
        } else if !is_same {
            // Converting a scalar to a vector, or an integer to a float, loses the least.
            let rank = |ty: &Ty| (size(ty), self.solved(ty).scalar().filter(|it| it.is_float()));
            let (from, to) = if rank(left.ty) < rank(right.ty) { (left, right) } else { (right, left) };
            let wanted = match (from.ty, to.ty) {
                (&Ty::Scalar(scalar), &Ty::Vector(element, _)) if scalar != element => Ty::Scalar(element),
                (_, Ty::Variable(_)) if self.open_value(to.expr).is_some() => self.solved(to.ty),
                _ => to.ty.clone(),
            };
            self.explain_mismatch(from.expr, from.ty, &wanted);
            // Only the author knows which of two kinds of integer holds both values.
            let is_integer = |side: Operand<'_>| self.solved(side.ty).scalar().is_some_and(Scalar::is_integer);
            if is_integer(from)
                && is_integer(to)
                && size(from.ty) == size(to.ty)
                && matches!(self.item[expr].kind, ExprKind::Binary { .. })
            {
                self.offer(self.cast_fix(to.expr, &self.solved(from.ty)));
            }
        }
    }

    fn coalesce(&mut self, expr: ExprId, left: ExprId, right: ExprId, hint: &Ty) -> Ty {
        let tested = self.value(left, hint);
        let before = self.flow.clone();
        let fallback = self.value(right, if let Ty::Absent(_) = tested { hint } else { tested.payload() });
        self.flow.merge(before);
        let present = match tested.payload() {
            Ty::Absent(_) => {
                return self.refuse(Rule::TypeMismatch, left, "this is never present", "write the right side alone");
            }
            present => present,
        };
        let Some(joined) = self.join(present, &fallback) else {
            let message = format!(
                "the sides of `??` must hold one type, but hold {} and {}",
                self.show(present),
                self.show(fallback.payload())
            );
            self.error(Rule::TypeMismatch, expr, message);
            self.explain_mismatch(right, fallback.payload(), present);
            return Ty::Error;
        };
        if let Ty::Optional(..) = tested { joined } else { joined.payload().clone() }
    }
}

/// Of two types that have been unified, the one that is not open, if either is not.
const fn concrete<'a>(a: &'a Ty, b: &'a Ty) -> &'a Ty {
    if let Ty::Variable(_) = a { b } else { a }
}
