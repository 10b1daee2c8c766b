//! The kinds of expression, and those that need no file of their own.

use typeshade_diagnostics::{Rule, count, nearest_name};
use typeshade_ir::{Builtin, BuiltinClass};
use typeshade_syntax::ast::{ExprId, ExprKind};

use super::call::Call;
use super::coerce::is_open;
use super::member::Access;
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::{Callee, Meaning};
use crate::resolve::suggest;
use crate::ty::{Absent, Length};

impl<'db> Checker<'db> {
    /// The type of a value, once narrowed. `hint` is the type that the position declares, for the literals that need
    /// one: [`NO_HINT`] if there is none, and `Error` if it is unknown.
    pub(super) fn value(&mut self, expr: ExprId, hint: &Ty) -> Ty {
        let ty = self.any(expr, hint);
        self.usable(expr, ty)
    }

    /// Refuses what is no value that code can hold.
    pub(super) fn usable(&mut self, expr: ExprId, ty: Ty) -> Ty {
        let (rule, message, help) = match ty {
            Ty::Void => (self.rule_for_no_result(expr), "this call gives no value", "make it a statement of its own"),
            Ty::Atomic(_) => {
                (Rule::TypeMismatch, "an atomic cannot be read as a plain value", "read it with `atomicLoad(…)`")
            }
            Ty::Collection(_) => (
                Rule::CollectionUse,
                "a `Set` or a `Map` cannot be held, passed or iterated",
                "use `add`, `set`, `has`, `get` or `size` on the parameter",
            ),
            Ty::Function(_) => return self.function_as_value(expr),
            _ => return ty,
        };
        self.discard(expr);
        self.refuse(rule, expr, message, help)
    }

    fn rule_for_no_result(&self, call: ExprId) -> Rule {
        let Meaning::Call(callee) = self.meaning(self.item.bare(call)) else { return Rule::TypeMismatch };
        match **callee {
            Callee::Method(_) => Rule::ClassMember,
            Callee::Builtin(builtin) if builtin.class() == BuiltinClass::Barrier => Rule::BarrierPlacement,
            Callee::Builtin(Builtin::ArrayPush) => Rule::Unsupported,
            Callee::Builtin(builtin) if builtin.class() == BuiltinClass::Member => Rule::CollectionUse,
            _ => Rule::TypeMismatch,
        }
    }

    pub(super) fn function_as_value(&mut self, expr: ExprId) -> Ty {
        self.discard(expr);
        self.refuse(
            Rule::Unsupported,
            expr,
            "a function cannot be used as a value",
            "call it, or pass it to a parameter of a function type",
        )
    }

    /// As [`Self::value`], but it may also be a place or a call that is no value.
    pub(super) fn any(&mut self, expr: ExprId, hint: &Ty) -> Ty {
        let item = self.item;
        let ty = match &item[expr].kind {
            ExprKind::Number(number) if !number.value.is_finite() => self.refuse(
                Rule::InvalidConstant,
                expr,
                "this constant is not a finite number",
                "if that is meant, write `Infinity`",
            ),
            ExprKind::Number(number) => {
                let is_whole = self.pending.whole_literal == Some(expr) && number.value.fract() == 0.0;
                self.open_constant(expr, number.value, number.is_float && !is_whole)
            }
            ExprKind::Bool(_) => Ty::BOOL,
            ExprKind::String(text) => self.key(expr, text, hint),
            ExprKind::Null => Ty::Absent(Absent::NULL),
            ExprKind::Name(name) => {
                let ty = self.name(expr, name);
                self.set_ty(expr, ty.clone());
                return self.narrow(expr, ty);
            }
            ExprKind::This => self.this_value(expr),
            ExprKind::Super => {
                self.refuse(Rule::ClassMember, expr, "`super` is no value", "call it, or one of its methods")
            }
            &(ExprKind::Paren(inner) | ExprKind::Claim { value: inner, ty: None }) => {
                let ty = self.any(inner, hint);
                if let Some(value) = self.open_value(inner) {
                    self.fold_into(expr, value, &[inner]);
                }
                ty
            }
            &ExprKind::Claim { value, ty: Some(written) } => {
                let ty = self.resolver.resolve_value(written);
                if self.check(value, &ty) { ty } else { Ty::Error }
            }
            &ExprKind::NonNull(inner) => match self.any(inner, hint) {
                Ty::Optional(..) | Ty::Absent(_) => self.refuse(
                    Rule::TypeMismatch,
                    expr,
                    "`!` does not take the value out of an optional",
                    "test it first, or give a default with `??`",
                ),
                ty => ty,
            },
            ExprKind::Member { .. } | ExprKind::Index { .. } => return self.access(expr, Access::Read),
            ExprKind::Call { .. } | ExprKind::New { .. } if let Some(ty) = self.new_array(expr, hint) => ty,
            ExprKind::Call { callee, type_args, args } => {
                self.call(Call { expr, callee: *callee, type_args, args, hint })
            }
            ExprKind::New { callee, type_args, args } => {
                self.new_object(Call { expr, callee: *callee, type_args, args, hint })
            }
            &ExprKind::Unary { op, operand } => self.unary(expr, op, operand),
            &ExprKind::Binary { op, left, right } => self.binary(expr, op, left, right, hint),
            &ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(expr, condition, [then, otherwise], hint)
            }
            &ExprKind::Step { op, target } => self.step_value(expr, op, target),
            ExprKind::Assign { .. } => {
                self.effect(expr);
                self.refuse(Rule::Unsupported, expr, "an assignment has no value", "make it a statement of its own")
            }
            ExprKind::Sequence(_) => self.refuse(
                Rule::Unsupported,
                expr,
                "the comma operator has no value",
                "write one statement for each part",
            ),
            ExprKind::List(elements) => self.list(expr, elements, hint),
            &ExprKind::SpreadList(source) => match self.value(source, NO_HINT) {
                Ty::Error => Ty::Error,
                Ty::Array(array) if matches!(array.length, Length::Fixed(_)) => self.copied(expr, Ty::Array(array)),
                ty => self.refuse(
                    Rule::HostStatement,
                    expr,
                    format!("{} cannot be spread into a list", self.show(&ty)),
                    "only a sized array can",
                ),
            },
            ExprKind::Object(properties) => self.object(expr, properties, hint),
            &ExprKind::Function(function) if hint.is_error() => self.unwanted_function(function),
            ExprKind::Function(_) => self.function_as_value(expr),
            ExprKind::Hole | ExprKind::Missing => {
                self.resolver.findings.has_errors = true;
                Ty::Error
            }
        };
        self.set_ty(expr, ty.clone());
        ty
    }

    /// The type of a new object that is a copy of a `ty`.
    pub(super) fn copied(&mut self, expr: ExprId, ty: Ty) -> Ty {
        match self
            .resolver
            .is_reporting
            .then(|| crate::decl::facts(self.db, &self.solved(&ty)).uncopyable_part())
            .flatten()
        {
            Some(part) => self.refuse(
                Rule::Unsupported,
                expr,
                format!("{} holds {part}, so it cannot be built or copied", self.show(&ty)),
                "use its parts one by one",
            ),
            None => ty,
        }
    }

    pub(super) fn key(&mut self, expr: ExprId, text: &str, hint: &Ty) -> Ty {
        let keys = match hint.payload() {
            Ty::Key(keys) => keys,
            Ty::Error => return Ty::Error,
            _ => {
                let help = "a string is only a key, of a declared type such as `\"left\" | \"right\"`, or a label for `console`";
                return self.refuse(Rule::Unsupported, expr, "a string cannot stand here", help);
            }
        };
        let Some(id) = keys.iter().position(|key| key == text) else {
            let error = self.error(Rule::TypeMismatch, expr, format!("{text:?} is not one of `{}`", hint.payload()));
            if let Some(nearest) = nearest_name(text, keys.iter().map(|key| key.as_str())) {
                suggest(error, &format!("{nearest:?}")).help(format!("did you mean {nearest:?}?"));
            }
            return Ty::Error;
        };
        self.mean(expr, Meaning::Number(id as f64));
        hint.payload().clone()
    }

    fn conditional(&mut self, expr: ExprId, condition: ExprId, arms: [ExprId; 2], hint: &Ty) -> Ty {
        let mut types = [Ty::Error, Ty::Error];
        self.branches(condition, [0, 1], |it, arm: usize| {
            let hint = if arm == 1 && (hint == NO_HINT || types[0].is_error()) { &types[0] } else { hint };
            types[arm] = it.value(arms[arm], hint);
        });
        let [then, otherwise] = &types;
        match self.join(then, otherwise) {
            Some(ty @ (Ty::Texture(_) | Ty::Sampler { .. })) => self.refuse(
                Rule::Unsupported,
                expr,
                format!("a `{ty}` cannot be chosen at run time"),
                "use each one in its own branch of an `if`",
            ),
            Some(ty) if ty.is_object() => self.copied(expr, ty),
            Some(Ty::Absent(_)) => {
                self.refuse(Rule::TypeMismatch, expr, "neither arm has a value", "declare the type of the result")
            }
            Some(ty) => ty,
            None if types.iter().all(|ty| matches!(self.known(ty), Ty::F32 | Ty::F64)) => Ty::F64,
            None => {
                let message = format!(
                    "the arms of `?:` must have one type, but are {} and {}",
                    self.show(then),
                    self.show(otherwise)
                );
                self.error(Rule::TypeMismatch, expr, message);
                self.explain_mismatch(arms[1], otherwise, then);
                Ty::Error
            }
        }
    }

    fn list(&mut self, expr: ExprId, elements: &[ExprId], hint: &Ty) -> Ty {
        if hint == NO_HINT && !elements.is_empty() {
            return match self.common_type(elements) {
                Ty::Array(_) => self.refuse_nested_array(expr),
                element => self.copied(expr, Ty::array(element, Length::Fixed(elements.len() as u32))),
            };
        }
        let Ty::Array(array) = hint.payload() else {
            self.pass_over(elements);
            return match hint {
                Ty::Error => Ty::Error,
                Ty::Void => self.refuse(
                    Rule::UnknownType,
                    expr,
                    "`[]` has no element to take a type from",
                    "for the result of a kernel function, write the type: `const out: f32[] = []`",
                ),
                Ty::Vector(..) => {
                    let message = format!("expected `{hint}`, but this is a list");
                    self.refuse(self.mismatch_rule(), expr, message, format!("write `{hint}(…)`"));
                    self.offer_call(expr, elements, &hint.to_string());
                    Ty::Error
                }
                _ => self.refuse(
                    self.mismatch_rule(),
                    expr,
                    format!("expected {}, but this is a list", self.show(hint)),
                    "a list builds an array or a tuple",
                ),
            };
        };
        self.array_of(expr, elements, &array.element, array.length)
    }

    /// An array that is built from `elements`.
    pub(super) fn array_of(&mut self, expr: ExprId, elements: &[ExprId], element: &Ty, length: Length) -> Ty {
        let is_list = matches!(self.item[expr].kind, ExprKind::List(_));
        let ty = Ty::array(element.clone(), length);
        match length {
            Length::Fixed(_) if matches!(element, Ty::Array(_)) => {
                self.refuse_nested_array(expr);
            }
            Length::Fixed(length)
                if length as usize == elements.len() || (elements.is_empty() && !is_list && *element != Ty::F64) =>
            {
                let fits = elements
                    .iter()
                    .filter(|&&it| if is_list { self.check_initial(it, element) } else { self.check(it, element) })
                    .count();
                return if fits == elements.len() { self.copied(expr, ty) } else { Ty::Error };
            }
            Length::Fixed(length) => {
                self.error(
                    Rule::ArgumentCount,
                    expr,
                    format!("{} takes {}, not {}", self.show(&ty), count(length as usize, "element"), elements.len()),
                );
            }
            _ => {
                _ = self.refuse(Rule::Unsupported, expr, "an array with no size cannot be built", "write `array<T, N>`")
            }
        }
        self.pass_over(elements)
    }

    pub(super) fn refuse_nested_array(&mut self, expr: ExprId) -> Ty {
        self.refuse(
            Rule::Unsupported,
            expr,
            "an array of arrays cannot be built",
            "use one flat array, or an array of structs",
        )
    }

    /// As [`Self::value`] with no hint, except that a list takes the type of its elements.
    pub(super) fn free_value(&mut self, expr: ExprId) -> Ty {
        match &self.item[expr].kind {
            ExprKind::List(elements) if !elements.is_empty() => {
                let ty = Ty::array(self.common_type(elements), Length::Fixed(elements.len() as u32));
                self.set_ty(expr, ty.clone());
                ty
            }
            _ => self.value(expr, NO_HINT),
        }
    }

    /// The one type of several values.
    pub(super) fn common_type(&mut self, elements: &[ExprId]) -> Ty {
        let mut common: Option<Ty> = None;
        for &element in elements {
            let found = match &common {
                Some(hint) => self.value(element, hint),
                None => self.free_value(element),
            };
            common = Some(match common {
                None => self.usable_element(element, found),
                Some(earlier) if self.coerce(element, &found, &earlier) => {
                    if is_open(&earlier) {
                        found
                    } else {
                        earlier
                    }
                }
                Some(_) => Ty::Error,
            });
        }
        common.unwrap_or(Ty::Error)
    }

    pub(super) fn usable_element(&mut self, expr: ExprId, ty: Ty) -> Ty {
        if ty.is_runtime_array() || matches!(ty, Ty::Void | Ty::Absent(_) | Ty::Texture(_) | Ty::Sampler { .. }) {
            return self.refuse(
                Rule::TypeMismatch,
                expr,
                format!("an array cannot hold `{ty}`"),
                "each element needs a value of a sized type",
            );
        }
        ty
    }
}
