//! JavaScript's ways to make an array: `new Float32Array(n)`, `new Array(n).fill(v)` and `Array.from`.

use typeshade_diagnostics::Rule;
use typeshade_syntax::ast::{ExprId, ExprKind, Property};

use super::call::Call;
use super::open::ConstantUse;
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::{Callee, Meaning};
use crate::decl::{self, NewArray};
use crate::ty::Length;

impl Checker<'_> {
    /// `None` if `expr` makes no such array.
    pub(super) fn new_array(&mut self, expr: ExprId, hint: &Ty) -> Option<Ty> {
        let new = decl::new_array(self.item, expr).filter(|it| self.is_free_name(it.callee, it.class))?;
        let (&[length], None | Some(&[_])) = (new.args, new.fill) else {
            let help = "write `new Array(length).fill(value)`";
            self.refuse(Rule::ArgumentCount, expr, "this takes one length, and `fill` one value", help);
            return Some(self.pass_over(&[new.args, new.fill.unwrap_or_default()].concat()));
        };
        let fill = new.fill.map(|args| args[0]);
        let element = self.element_to_fill(expr, &new, hint);
        let is_output = self.made.is_some_and(|made| self.item.bare(made) == expr);
        let ty = match element {
            Ty::Error => self.pass_over(&[length]),
            Ty::Array(_) if !is_output => self.refuse_nested_array(expr),
            _ if is_output => self.made_length(length, element),
            _ => self.sized_by(length, element),
        };
        if !ty.is_error() {
            self.mean(expr, Meaning::Call(Box::new(Callee::NewArray { length, fill })));
        }
        Some(ty)
    }

    fn element_to_fill(&mut self, expr: ExprId, new: &NewArray<'_>, hint: &Ty) -> Ty {
        let declared = match (new.class, new.type_args, hint.payload()) {
            ("Float32Array", ..) => Some(Ty::F32),
            ("Array", &[written], _) => Some(self.resolver.resolve_value(written)),
            ("Array", _, Ty::Array(array)) => Some(array.element.clone()),
            ("Array", ..) => None,
            (class, ..) => {
                let scalar = match class {
                    "Int32Array" => "i32",
                    "Uint32Array" => "u32",
                    _ => "f64",
                };
                let help = format!("write `new Array(length).fill({scalar}(0))`");
                self.refuse(Rule::Unsupported, new.callee, format!("a shader cannot make a `{class}`"), help);
                return self.pass_over(new.fill.unwrap_or_default());
            }
        };
        match (new.fill, declared) {
            (Some(&[value]), Some(ty)) if self.check(value, &ty) => ty,
            (Some(_), Some(_)) => Ty::Error,
            (Some(&[value]), None) => {
                let ty = self.value(value, if hint.is_error() { hint } else { NO_HINT });
                self.usable_element(value, ty)
            }
            _ if new.class == "Float32Array" => Ty::F32,
            _ => self.refuse(
                Rule::Unsupported,
                expr,
                "`new Array(…)` alone has holes, which a GPU cannot hold",
                "give every element a value: `new Array(length).fill(0)`",
            ),
        }
    }

    /// The type of a kernel function's result.
    fn made_length(&mut self, length: ExprId, element: Ty) -> Ty {
        let ty = self.value(length, NO_HINT);
        if self.open_value(length).is_some() {
            self.unify(&ty, &Ty::U32);
        }
        match ty {
            Ty::Error => Ty::Error,
            Ty::U32 | Ty::I32 | Ty::F32 | Ty::Variable(_) => Ty::array(element, Length::Runtime),
            ty => self.refuse(
                Rule::TypeMismatch,
                length,
                format!("the length of an array cannot be {}", self.show(&ty)),
                "give a `u32`, an `i32` or an `f32`",
            ),
        }
    }

    fn sized_by(&mut self, length: ExprId, element: Ty) -> Ty {
        if self.value(length, NO_HINT).is_error() {
            return Ty::Error;
        }
        self.use_constant(length, ConstantUse::Cast);
        match self.constant(length).map(|it| it.integer()) {
            Some(Some(count @ 1..)) => {
                let (count, range) = (u32::try_from(count).unwrap_or(u32::MAX), self.range(length));
                let ty = self.resolver.sized_array(element, Length::Fixed(count), range);
                self.copied(length, ty)
            }
            Some(_) => self.refuse(
                Rule::UnknownType,
                length,
                "the length of an array is a whole number, and at least 1",
                "an array with a size cannot be empty",
            ),
            None => self.refuse(Rule::ReturnedArray, length, "this length is no constant", self.unsized_help()),
        }
    }

    /// `Array.from({ length: N }, (_, i) => …)`
    pub(super) fn array_from(&mut self, call: Call<'_>) -> Ty {
        let length = match call.args.first().map(|&source| &self.item[self.item.bare(source)].kind) {
            Some(ExprKind::Object(properties)) if call.args.len() == 2 => match &properties[..] {
                [Property::Named { key, value }] if key.text == "length" => Some(*value),
                _ => None,
            },
            _ => None,
        };
        let Some(length) = length else {
            let help = "write `Array.from({ length: N }, (_, i) => …)`; `[...xs]` copies an array";
            self.refuse(Rule::Unsupported, call.expr, "`Array.from` takes a length and a function", help);
            return self.pass_over(call.args.get(1..).unwrap_or_default());
        };
        let Ty::Array(counted) = self.sized_by(length, Ty::F32) else { return self.pass_over(&call.args[1..]) };
        let wanted = if let Ty::Array(array) = call.hint.payload() { Some(&array.element) } else { None };
        let element = self.callback(call.args[1], &[Ty::F32, Ty::I32], wanted, true);
        if !element.is_error() && self.reads_first_parameter(call.args[1]) {
            let message = "the first parameter is `undefined` for every element, so it cannot be used";
            return self.refuse(Rule::Unsupported, call.args[1], message, "take the index: `(_, i) => …`");
        }
        let ty = self.mapped(call, element, counted.length);
        self.resolved(call, Callee::ArrayFrom, ty)
    }

    fn reads_first_parameter(&self, callback: ExprId) -> bool {
        let params = match self.meaning(self.item.bare(callback)) {
            Meaning::Closure(function) => self.closures.get(function).map(|closure| &closure.params),
            Meaning::Function(instance) => {
                return decl::signature(self.db, instance).params.first().is_some_and(|it| !it.name.starts_with('_'));
            }
            _ => None,
        };
        params.and_then(|params| params.first()).is_some_and(|&first| self.local(first).is_read)
    }
}
