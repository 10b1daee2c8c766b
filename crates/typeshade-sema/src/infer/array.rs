//! Array methods, and the free functions over sized arrays.

use typeshade_diagnostics::Rule;
use typeshade_ir::{Builtin, Scalar};
use typeshade_syntax::ast::{ExprId, Name};

use super::assign::Write;
use super::call::Call;
use super::coerce::size;
use super::{Checker, NO_HINT};
use crate::Ty;
use crate::body::{ArrayFunction, ArrayMethod, Callee};
use crate::ty::{ArrayTy, Length};

impl Checker<'_> {
    pub(super) fn array_method(&mut self, call: Call<'_>, object: ExprId, array: &ArrayTy, name: &Name) -> Ty {
        if name.text == "push" {
            return self.push(call, object, array, name);
        }
        let is_sized = matches!(array.length, Length::Fixed(_));
        let Some(&(_, method)) = ArrayMethod::ALL.iter().find(|(known, _)| *known == name.text) else {
            let known = ArrayMethod::ALL.map(|(name, _)| name);
            self.unknown_member(
                Rule::Unsupported,
                name,
                format!("an array has no method `{}` in a shader", name.text),
                known,
            );
            return self.pass_over(call.args);
        };
        if !is_sized && matches!(method, ArrayMethod::Map | ArrayMethod::Slice) {
            self.error_at(
                Rule::Unsupported,
                name.range,
                format!("`{}` makes a new array, so it needs one with a size", name.text),
            )
            .help("write into another array with a loop");
            return self.pass_over(call.args);
        }
        let (least, most) = match method {
            ArrayMethod::Slice => (0, 0),
            ArrayMethod::Reduce => (if is_sized { 1 } else { 2 }, 2),
            _ => (1, 1),
        };
        if !self.takes(call, least, most) {
            return Ty::Error;
        }
        let element = match self.usable(object, array.element.clone()) {
            Ty::Error => return self.pass_over(call.args),
            element => element,
        };
        let whole = Ty::array(element.clone(), array.length);
        let mut offered = vec![element.clone(), Ty::I32];
        offered.extend(is_sized.then(|| whole.clone()));
        let result = match method {
            ArrayMethod::Slice => self.copied(call.expr, whole),
            // Only a kernel function's `return` can take an array with no size.
            ArrayMethod::Fill if !is_sized && !call.hint.is_runtime_array() => {
                self.fill_array(object, call.args[0], &element, Ty::Void)
            }
            ArrayMethod::Fill => self.fill_array(object, call.args[0], &element, whole),
            ArrayMethod::IndexOf | ArrayMethod::LastIndexOf => self.sought(call.args[0], &element, Ty::I32),
            ArrayMethod::Includes => self.sought(call.args[0], &element, Ty::BOOL),
            ArrayMethod::Reduce => self.reduce(call, object, offered, is_sized),
            ArrayMethod::Map => {
                let mapped = self.each(call.args[0], object, &offered, None, is_sized);
                self.mapped(call, mapped, array.length)
            }
            ArrayMethod::ForEach => self.each(call.args[0], object, &offered, Some(&Ty::Void), is_sized),
            ArrayMethod::Some | ArrayMethod::Every => {
                self.each(call.args[0], object, &offered, Some(&Ty::BOOL), is_sized)
            }
            ArrayMethod::FindIndex | ArrayMethod::FindLastIndex => {
                match self.each(call.args[0], object, &offered, Some(&Ty::BOOL), is_sized) {
                    Ty::Error => Ty::Error,
                    _ => Ty::I32,
                }
            }
        };
        self.resolved(call, Callee::ArrayMethod(method), result)
    }

    /// Checks a callback that runs for each element of `array`.
    fn each(&mut self, callback: ExprId, array: ExprId, offered: &[Ty], wanted: Option<&Ty>, is_sized: bool) -> Ty {
        if !is_sized && self.declared_params(callback).len() == offered.len() + 1 {
            self.refuse(
                Rule::Unsupported,
                callback,
                "an array with no size cannot be passed to its callback",
                "name the array itself in the callback",
            );
            return Ty::Error;
        }
        let was_in_loop = std::mem::replace(&mut self.context.is_in_loop, true);
        let result = self.callback(callback, offered, wanted, true);
        self.context.is_in_loop = was_in_loop;
        self.note_write_into(array);
        result
    }

    pub(super) fn mapped(&mut self, call: Call<'_>, element: Ty, length: Length) -> Ty {
        match self.usable_element(call.args[call.args.len() - 1], element) {
            Ty::Array(_) => self.refuse_nested_array(call.expr),
            element => Ty::array(element, length),
        }
    }

    fn fill_array(&mut self, array: ExprId, value: ExprId, element: &Ty, result: Ty) -> Ty {
        if !self.check(value, element) || !self.check_writable(array, Write::Into) {
            return Ty::Error;
        }
        self.note_write_into(array);
        result
    }

    fn sought(&mut self, value: ExprId, element: &Ty, result: Ty) -> Ty {
        if !matches!(element, Ty::Scalar(_) | Ty::Variable(_) | Ty::Key(_)) {
            self.pass_over(&[value]);
            return self.refuse(
                Rule::TypeMismatch,
                value,
                format!("`===` cannot find {} in an array", self.show(element)),
                "use `findIndex` or `some`, with a test of your own",
            );
        }
        if self.check(value, element) { result } else { Ty::Error }
    }

    fn reduce(&mut self, call: Call<'_>, array: ExprId, mut offered: Vec<Ty>, is_sized: bool) -> Ty {
        let written = self.declared_params(call.args[0]).into_iter().next().flatten();
        let running = match (call.args.get(1), written) {
            (None, _) => offered[0].clone(),
            (Some(&start), Some(ty)) => {
                if self.check(start, &ty) {
                    ty
                } else {
                    Ty::Error
                }
            }
            (Some(&start), None) => match self.value(start, call.hint) {
                absent @ Ty::Absent(_) => self.held(absent, start),
                ty => ty,
            },
        };
        offered.insert(0, running.clone());
        let result = self.each(call.args[0], array, &offered, Some(&running), is_sized);
        self.known(&result)
    }

    /// `None` if the call is of no such function.
    pub(super) fn array_function(&mut self, call: Call<'_>, name: &Name) -> Option<Ty> {
        let (function, count) = match name.text.as_str() {
            "arrayLength" => return Some(self.array_length(call)),
            "fill" => (ArrayFunction::Fill, 1),
            "sum" => (ArrayFunction::Sum, 1),
            "any" if call.args.len() == 2 => (ArrayFunction::Any, 2),
            "all" if call.args.len() == 2 => (ArrayFunction::All, 2),
            "none" => (ArrayFunction::None, 2),
            "zip" => (ArrayFunction::Zip, 3),
            _ => return None,
        };
        if !self.takes(call, count, count) {
            return Some(Ty::Error);
        }
        let result =
            if function == ArrayFunction::Fill { self.filled(call) } else { self.over_elements(call, function) };
        Some(self.resolved(call, Callee::ArrayFunction(function), result))
    }

    fn array_length(&mut self, call: Call<'_>) -> Ty {
        if !self.takes(call, 1, 1) {
            return Ty::Error;
        }
        match self.value(call.args[0], NO_HINT) {
            Ty::Error => Ty::Error,
            ty if !ty.is_runtime_array() => self.refuse(
                Rule::TypeMismatch,
                call.args[0],
                format!("`arrayLength` takes an array with no size, but this is {}", self.show(&ty)),
                "write `.length`",
            ),
            _ if !self.check_unsized_length(call.args[0]) => Ty::Error,
            _ => self.resolved(call, Callee::Builtin(Builtin::ArrayLength), Ty::U32),
        }
    }

    fn filled(&mut self, call: Call<'_>) -> Ty {
        let ty = match (call.type_args, call.hint.payload()) {
            ([_, _], _) => self.resolver.array_type(call.type_args, self.range(call.callee), false),
            ([], hint @ Ty::Array(array)) if matches!(array.length, Length::Fixed(_)) => hint.clone(),
            _ => self.refuse(
                Rule::UnknownType,
                call.callee,
                "`fill` needs the type and the number of its elements",
                "write `fill<f32, 4>(…)`",
            ),
        };
        match &ty {
            Ty::Array(array) if matches!(array.element, Ty::Array(_)) => self.refuse_nested_array(call.expr),
            Ty::Array(array) => {
                if self.check(call.args[0], &array.element) {
                    self.copied(call.expr, ty)
                } else {
                    Ty::Error
                }
            }
            _ => self.pass_over(call.args),
        }
    }

    fn over_elements(&mut self, call: Call<'_>, function: ArrayFunction) -> Ty {
        let (arrays, rest) = call.args.split_at(if function == ArrayFunction::Zip { 2 } else { 1 });
        let (mut elements, mut length) = (Vec::new(), None);
        for &arg in arrays {
            elements.push(match self.value(arg, NO_HINT) {
                Ty::Array(array)
                    if matches!(array.length, Length::Fixed(_))
                        && *length.get_or_insert(array.length) == array.length =>
                {
                    self.usable(arg, array.element.clone())
                }
                Ty::Error => Ty::Error,
                ty => {
                    let takes =
                        if function == ArrayFunction::Zip { "two arrays of one size" } else { "an array with a size" };
                    self.error(
                        Rule::TypeMismatch,
                        arg,
                        format!("`{}` takes {takes}, but this is {}", self.callee_name(call), self.show(&ty)),
                    );
                    Ty::Error
                }
            });
        }
        let Some(length) = length.filter(|_| !elements.iter().any(Ty::is_error)) else { return self.pass_over(rest) };
        match function {
            ArrayFunction::Sum if size(&elements[0]).is_some() && elements[0].scalar() != Some(Scalar::Bool) => {
                elements.remove(0)
            }
            ArrayFunction::Sum => self.refuse(
                Rule::TypeMismatch,
                arrays[0],
                format!("`sum` cannot add {}", self.show(&elements[0])),
                "use `reduce`",
            ),
            ArrayFunction::Zip => {
                let zipped = self.each(rest[0], arrays[0], &elements, None, true);
                self.mapped(call, zipped, length)
            }
            _ => self.each(rest[0], arrays[0], &elements, Some(&Ty::BOOL), true),
        }
    }
}
