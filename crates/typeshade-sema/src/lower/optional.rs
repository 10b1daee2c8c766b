//! Optional values, as structs of a value and one or two flags.

use typeshade_diagnostics::Span;
use typeshade_ir::{self as ir, Block, Builtin, Expr, Type};
use typeshade_syntax::ast::{BinaryOp, ExprId};

use super::context::{Lowerer, after, boolean, builtin, choose, construct, evaluate, has_effects, located, not};
use super::types::{IS_NULL, PRESENT, VALUE};
use crate::Ty;
use crate::ty::Absent;

impl Lowerer<'_> {
    /// `null` or `undefined`, as an optional of type `ty`.
    pub fn absent(&mut self, state: Absent, ty: &Ty, origin: Span) -> Expr {
        match ty {
            Ty::Optional(payload, Absent::BOTH) if state == Absent::NULL => {
                let value = Expr::zero(self.ty(payload), origin);
                self.optional(value, boolean(false, origin), boolean(true, origin), ty)
            }
            Ty::Optional(..) => Expr::zero(self.ty(ty), origin),
            _ => self.invalid(origin),
        }
    }

    fn optional(&mut self, value: Expr, is_present: Expr, is_null: Expr, ty: &Ty) -> Expr {
        let origin = value.origin;
        let mut parts = vec![value, is_present];
        parts.extend((ty.absent() == Absent::BOTH).then_some(is_null));
        construct(parts, self.ty(ty), origin)
    }

    /// The part of [`Self::convert`] where one side is an optional, `null` or `undefined`.
    pub fn convert_optional(&mut self, value: Expr, from: &Ty, to: &Ty) -> Expr {
        let origin = value.origin;
        match (from, to) {
            (Ty::Optional(..), Ty::Absent(_)) => value,
            (&Ty::Absent(state), _) => {
                let mut before = Block::new();
                evaluate(value, origin, &mut before);
                after(before, self.absent(state, to, origin))
            }
            (Ty::Optional(payload, states), Ty::Optional(wanted, _)) => {
                if value.ty == self.ty(to) {
                    return value;
                }
                let mut before = Block::new();
                let source = self.repeatable("optional", value, &mut before);
                let value = self.convert(source.clone().field(VALUE), payload, wanted);
                let is_null = is_in_state(&source, *states, Absent::NULL);
                after(before, self.optional(value, source.field(PRESENT), is_null, to))
            }
            (Ty::Optional(payload, _), _) => self.convert(value.field(VALUE), payload, to),
            _ => {
                let value = self.convert(value, from, to.payload());
                self.optional(value, boolean(true, origin), boolean(false, origin), to)
            }
        }
    }

    /// `left ?? right`
    pub fn coalesce(&mut self, left: ExprId, right: ExprId, ty: &Ty, origin: Span) -> Expr {
        let (value, left_ty) = self.typed(left);
        let payload = match left_ty {
            Ty::Optional(payload, _) => payload,
            Ty::Absent(_) => return self.value_as(right, ty),
            _ => return self.convert(value, left_ty, ty),
        };
        let mut before = Block::new();
        let source = self.repeatable("optional", value, &mut before);
        let present = self.convert(source.clone().field(VALUE), payload, ty);
        after(before, choose(source.field(PRESENT), present, self.value_as(right, ty), origin))
    }

    /// One of the four equality operators, with an optional, `null` or `undefined` on at least one side.
    pub fn compare_optionals(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: Type, origin: Span) -> Expr {
        let (item, body) = (self.frame.item, self.frame.body);
        let is_loose = matches!(op, BinaryOp::LooseEqual | BinaryOp::LooseNotEqual);
        let (left, right) = (item.unparenthesized(left), item.unparenthesized(right));
        let mut before = Block::new();
        let equal = match (body.ty(left), body.ty(right)) {
            (Ty::Absent(left), Ty::Absent(right)) => boolean(is_loose || left == right, origin),
            (&Ty::Absent(state), tested) | (tested, &Ty::Absent(state)) => {
                let state = if is_loose { Absent::BOTH } else { state };
                // The test reads the flags even where narrowing knows them, so that it is never taken for a constant.
                let value = self.raw(if matches!(body.ty(left), Ty::Absent(_)) { right } else { left });
                let states = tested.absent();
                if states.without(state) == states {
                    evaluate(value, origin, &mut before);
                    boolean(false, origin)
                } else if states == Absent::BOTH && state == Absent::UNDEFINED {
                    is_in_state(&self.repeatable("optional", value, &mut before), states, state)
                } else {
                    is_in_state(&value, states, state)
                }
            }
            _ => {
                let ((mut a, a_ty), (b, b_ty)) = (self.typed(left), self.typed(right));
                if a_ty.absent() == Absent::NONE && b_ty.absent() == Absent::NONE {
                    return super::expr::operation(op, a, b, ty, origin);
                }
                if has_effects(&b) {
                    a = self.snapshot("left", a, &mut before);
                }
                let a = self.repeatable("left", a, &mut before);
                let b = self.repeatable("right", b, &mut before);
                equals(a, a_ty.absent(), b, b_ty.absent(), is_loose)
            }
        };
        let is_negated = matches!(op, BinaryOp::NotEqual | BinaryOp::LooseNotEqual);
        let result = located(if is_negated { not(equal) } else { equal }, origin);
        after(before, if matches!(ty, Type::Vector(..)) { construct(vec![result], ty, origin) } else { result })
    }
}

/// Whether `optional`, which admits `states`, is in one of the `wanted` states. It may read `optional` twice.
fn is_in_state(optional: &Expr, states: Absent, wanted: Absent) -> Expr {
    let flag = |field| optional.clone().field(field);
    match states.without(wanted) {
        Absent::NONE => not(flag(PRESENT)),
        others if others == states => boolean(false, optional.origin),
        Absent::UNDEFINED => flag(IS_NULL),
        _ => not(flag(PRESENT).binary(ir::BinaryOp::Or, flag(IS_NULL))),
    }
}

/// `a === b` as one `bool`, for operands that may be read many times and that admit the given states.
pub(super) fn equals(a: Expr, a_states: Absent, b: Expr, b_states: Absent, is_loose: bool) -> Expr {
    use ir::BinaryOp::{And, Equal, Or};
    let sides = [(&a, a_states), (&b, b_states)];
    let [left, right] = sides.map(|(side, states)| match states {
        Absent::NONE => side.clone(),
        _ => side.clone().field(VALUE),
    });
    let mut equal = left.binary(Equal, right);
    if let Type::Vector(..) = equal.ty {
        equal = builtin(Builtin::All, vec![equal], Type::BOOL, a.origin);
    }
    for (side, _) in sides.into_iter().rev().filter(|(_, states)| *states != Absent::NONE) {
        equal = side.clone().field(PRESENT).binary(And, equal);
    }
    let groups: &[Absent] = if is_loose { &[Absent::BOTH] } else { &[Absent::UNDEFINED, Absent::NULL] };
    for &group in groups {
        if sides.iter().all(|(_, states)| states.without(group) != *states) {
            equal = equal.binary(Or, is_in_state(&a, a_states, group).binary(And, is_in_state(&b, b_states, group)));
        }
    }
    equal
}
