//! Stores, and references to what JavaScript passes by value.

use typeshade_analysis::kernel::combining;
use typeshade_ir::{BinaryOp, Expr, ExprKind, Function, Param, Passing, Root, Stmt, Type};

use super::Printer;
use super::expr::{field_name, is_inside};
use super::helpers::Operand;
use super::text::{Js, quote, unblocked};

/// Whether the parameter is an object with a `value`. A struct or an array is its own reference.
pub fn is_boxed(function: &Function, param: &Param) -> bool {
    param.passing != Passing::Value && function[param.local].ty.scalar().is_some()
}

/// Whether the place is a part of a vector or a matrix, so that a store makes a new one.
fn is_lane(place: &Expr) -> bool {
    place.whole().is_some_and(|whole| !whole.ty.is_object())
}

impl Printer<'_> {
    /// An assignment, as an expression.
    pub(super) fn assignment(&mut self, stmt: &Stmt, target: &Expr, op: Option<BinaryOp>, value: &Expr) -> String {
        if let Some(sum) = combining(stmt).and_then(|it| self.scattered_sum(it.target, it.operand)) {
            return sum;
        }
        if target.ty.is_object() {
            return match target.kind {
                ExprKind::Local(local) if !self.scope.references.contains(&local) => {
                    format!("{} = {}", self.local(local), self.owned(value))
                }
                _ => {
                    let (object, value) = (self.value(target), self.value(value));
                    self.overwrite(object, value, &target.ty)
                }
            };
        }
        let can_repeat_target =
            !(self.effects.is_observable(target) || (is_lane(target) && self.effects.may_write(value)));
        let operand = self.operand(value);
        match op {
            Some(op) if can_repeat_target => {
                let old = self.operand(target);
                let new = self.binary(op, old, operand);
                self.store(target, new)
            }
            Some(op) => {
                let new = self.binary(op, Operand { js: Js::word("$old"), ty: target.ty.clone() }, operand);
                format!("$.update({}, ($old) => {})", self.reference(target), unblocked(new))
            }
            None if can_repeat_target || !is_lane(target) => self.store(target, operand.js),
            None => format!("{} = {}", self.reference(target).member("value"), operand.js),
        }
    }

    fn scattered_sum(&mut self, target: &Expr, operand: &Expr) -> Option<String> {
        let ExprKind::Index(array, index) = &target.kind else { return None };
        let ExprKind::Local(array) = array.kind else { return None };
        let sums = self.scope.scattered.contains(&array).then(|| self.tree_of(array))?;
        Some(sums.method("add", [self.value(index), self.value(operand)]).to_string())
    }

    pub(super) fn store(&mut self, target: &Expr, value: Js) -> String {
        let (whole, changed) = match &target.kind {
            ExprKind::Index(whole, index) if whole.ty.is_object() => {
                let (array, position) = (self.value(whole), self.value(index));
                // A typed array drops a store outside it by itself.
                let is_typed = whole.ty.is_runtime_array() && matches!(target.ty, Type::Scalar(_) | Type::Atomic(_));
                return match is_typed || is_inside(whole, index) {
                    true => format!("{} = {value}", array.at(position)),
                    false => Js::call("$.store", [array, position, value]).to_string(),
                };
            }
            ExprKind::Index(whole, index) => {
                (whole, Js::call("$.withPart", [self.value(whole), self.value(index), value]))
            }
            ExprKind::Swizzle(whole, swizzle) => match swizzle.lanes() {
                [lane] => (whole, Js::call("$.withPart", [self.value(whole), Js::word(lane), value])),
                lanes => (whole, Js::call("$.withLanes", [self.value(whole), Js::list(lanes), value])),
            },
            _ => return format!("{} = {value}", self.value(target)),
        };
        self.store(whole, changed)
    }

    /// An object whose `value` is the place. Its indexes are evaluated now.
    pub(super) fn reference(&mut self, place: &Expr) -> Js {
        match &place.kind {
            ExprKind::Local(local) if self.scope.boxed.contains(local) => self.local(*local),
            ExprKind::Local(_) | ExprKind::Global(_) => {
                let name = self.value(place);
                Js::tight(format!("$.variable(() => {name}, ($new) => ({name} = $new))"))
            }
            ExprKind::Field(whole, field) => {
                Js::call("$.field", [self.value(whole), Js::word(quote(field_name(whole, *field)))])
            }
            ExprKind::Index(whole, index) if whole.ty.is_object() => {
                Js::call("$.element", [self.value(whole), self.value(index), self.zero(&place.ty)])
            }
            ExprKind::Index(whole, index) => {
                Js::call("$.part", [self.reference(whole), self.value(index), self.zero(&place.ty)])
            }
            ExprKind::Swizzle(whole, swizzle) => match swizzle.lanes() {
                [lane] => Js::call("$.part", [self.reference(whole), Js::word(lane), self.zero(&place.ty)]),
                lanes => Js::call("$.lanes", [self.reference(whole), Js::list(lanes)]),
            },
            _ => Js::object([("value", self.value(place))]),
        }
    }

    /// Whether it is a place that nothing changes while the running function lasts.
    pub(super) fn is_steady(&self, expr: &Expr) -> bool {
        match expr.root() {
            Some(Root::Local(local)) => self.scope.is_steady(local),
            Some(Root::Global(global)) => !self.module[global].is_writable(),
            None => false,
        }
    }
}
