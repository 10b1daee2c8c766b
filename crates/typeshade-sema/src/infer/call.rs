//! Calls: what the callee is, its arguments, and the instance of a generic.

use typeshade_diagnostics::{Rule, TextRange, count};
use typeshade_ir::Builtin;
use typeshade_syntax::ast::{ExprId, ExprKind, Name, TypeId};

use super::assign::Write;
use super::coerce::is_open;
use super::name::Container;
use super::{
    Checker, MathMember, Mode, NO_HINT, Outcome, checked_math_member, checked_number_member, math_member, summary,
};
use crate::body::{Callee, LocalId, LocalKind, Meaning, Qualifier};
use crate::decl::{self, FunctionKind, Param, Signature};
use crate::resolve::{exceeds_argument_limits, function_habit, name_at, numeric_type, substitute, suggest};
use crate::scope::{DefKind, Space, Symbol};
use crate::{Instance, Ty};

/// A call or a `new`.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub expr: ExprId,
    pub callee: ExprId,
    pub type_args: &'a [TypeId],
    pub args: &'a [ExprId],
    pub hint: &'a Ty,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, call: Call<'_>) -> Ty {
        let callee = &self.item[self.item.bare(call.callee)];
        match &callee.kind {
            ExprKind::Name(name) => self.named_call(call, &name_at(name, callee.range)),
            ExprKind::Member { object, name, .. } => self.member_call(call, *object, name),
            ExprKind::Super => self.super_call(call),
            ExprKind::Missing => self.pass_over(call.args),
            _ => {
                self.refuse(
                    Rule::Unsupported,
                    call.callee,
                    "only a function with a name can be called",
                    "declare the function, and call it by its name",
                );
                self.pass_over(call.args)
            }
        }
    }

    pub(super) fn resolved(&mut self, call: Call<'_>, callee: Callee, result: Ty) -> Ty {
        self.mean(call.expr, Meaning::Call(Box::new(callee)));
        result
    }

    fn named_call(&mut self, call: Call<'_>, name: &Name) -> Ty {
        let text = name.text.as_str();
        if let Some(local) = self.find_local(text) {
            return self.local_call(call, local, name);
        }
        if let Some(symbol) = self.resolver.scope.lookup(Space::Value, text) {
            return self.symbol_call(call, &symbol, name);
        }
        if text == "array" {
            return self.array_constructor(call);
        }
        if let Some(ty) = numeric_type(text) {
            return self.constructor(call, text, ty);
        }
        if let Some(result) = self.array_function(call, name) {
            return result;
        }
        if let Some(builtin) = Builtin::named(text) {
            self.resolver.refer(name.range, crate::body::Target::Builtin(builtin));
            return self.builtin_call(call, builtin);
        }
        match (text, function_habit(text)) {
            ("structuredClone", _) => return self.structured_clone(call),
            ("discard", _) => {
                _ = self.refuse(
                    Rule::Unsupported,
                    call.expr,
                    "`discard` is a statement, and no function",
                    "write `discard;`",
                )
            }
            (_, Some(spelling)) => {
                let error = self.error_at(Rule::UnknownFunction, name.range, format!("`{text}` is not declared"));
                suggest(error, &spelling).help(format!("here it is spelt `{spelling}`"));
            }
            _ => {
                let builtins = Builtin::ALL.iter().map(|it| it.name()).filter(|name| Builtin::named(name).is_some());
                let known: Vec<&str> = builtins.chain(["vec2", "vec3", "vec4", "structuredClone"]).collect();
                self.unknown_value(Rule::UnknownFunction, name, &known);
            }
        }
        self.pass_over(call.args)
    }

    fn local_call(&mut self, call: Call<'_>, id: LocalId, name: &Name) -> Ty {
        self.variable(id).local.is_read = true;
        if !self.use_local(id, name.range) {
            return self.pass_over(call.args);
        }
        match (self.local(id).kind, self.local(id).ty.clone()) {
            (LocalKind::Function(function), _) => self.closure_call(call, function),
            (LocalKind::Math, _) => self.math_call(call, self.variables[id.0 as usize].math),
            (_, Ty::Function(ty)) => {
                let params: Vec<Param> = ty.params.iter().map(|ty| Param::plain("".into(), ty.clone())).collect();
                if !self.arguments(call, &params, &[]) {
                    return Ty::Error;
                }
                call.args.iter().for_each(|&arg| self.note_write_into(arg));
                self.resolved(call, Callee::Parameter(id), ty.result.clone())
            }
            (_, Ty::Error) => self.pass_over(call.args),
            _ => self.no_function(call, name),
        }
    }

    fn no_function(&mut self, call: Call<'_>, name: &Name) -> Ty {
        let error = self.error_at(Rule::UnknownFunction, name.range, format!("`{}` is no function", name.text));
        if Builtin::named(&name.text).is_some() || numeric_type(&name.text).is_some() || name.text == "array" {
            error.help("a declaration hides the built-in of that name: rename it");
        }
        self.pass_over(call.args)
    }

    fn symbol_call(&mut self, call: Call<'_>, symbol: &Symbol, name: &Name) -> Ty {
        self.resolver.refer_to_symbol(name.range, symbol);
        match symbol {
            Symbol::Def(def, DefKind::Function) => return self.function_call(call, Instance::of(*def), None),
            Symbol::Math(member) => return self.math_call(call, math_member(member)),
            Symbol::Refused => {}
            // An applied mixin is checked where a class extends it.
            Symbol::Def(_, DefKind::Mixin) => {
                return self.refuse(
                    Rule::Unsupported,
                    call.expr,
                    "a mixin gives a class, which is no value",
                    "use it after `extends`",
                );
            }
            Symbol::Def(_, DefKind::Struct(_)) => {
                let error = self.error_at(
                    Rule::ClassMember,
                    name.range,
                    format!("`{}` is a class, and no function", name.text),
                );
                error.help(format!("write `new {}(…)`", name.text));
            }
            Symbol::Def(def, DefKind::Variable) if decl::global_info(self.db, *def).ty.is_error() => {}
            _ => return self.no_function(call, name),
        }
        self.pass_over(call.args)
    }

    fn math_call(&mut self, call: Call<'_>, member: Option<MathMember>) -> Ty {
        match member {
            Some(MathMember::Function(builtin)) => return self.builtin_call(call, builtin),
            Some(MathMember::Fround) => return self.constructor(call, "f32", Ty::F32),
            Some(MathMember::Constant(_)) => {
                _ = self.error(Rule::UnknownFunction, call.callee, "this is a constant, and no function")
            }
            None => {}
        }
        self.pass_over(call.args)
    }

    fn member_call(&mut self, call: Call<'_>, object: ExprId, name: &Name) -> Ty {
        if name.text == "from" && self.is_free_name(object, "Array") {
            return self.array_from(call);
        }
        match self.container(object) {
            Some(Container::Names(names)) => {
                let symbol = self.exported(&names, name, Rule::UnknownFunction);
                self.symbol_call(call, &symbol, name)
            }
            Some(Container::Class(class)) => self.method_call(call, object, self.lookup(&class, true), name),
            Some(Container::Super) => {
                let owner = self.instance.owner.clone();
                match self.super_lookup(object, owner.as_ref()) {
                    Some(lookup) => self.method_call(call, object, lookup, name),
                    None => self.pass_over(call.args),
                }
            }
            Some(Container::Math) => {
                let member = checked_math_member(&mut self.resolver, name);
                self.math_call(call, member)
            }
            Some(Container::Number) => {
                let member = checked_number_member(&mut self.resolver, name);
                self.math_call(call, member)
            }
            Some(Container::Console) => self.console(call, name),
            Some(Container::Enum(_)) => self.no_function(call, name),
            None => match self.any(object, NO_HINT) {
                Ty::Struct(owner) => self.method_call(call, object, self.lookup(&owner, false), name),
                Ty::Array(array) => self.array_method(call, object, &array, name),
                Ty::Collection(collection) => self.collection_method(call, object, &collection, name),
                ty => {
                    self.refuse_method(object, ty, name);
                    self.pass_over(call.args)
                }
            },
        }
    }

    fn refuse_method(&mut self, object: ExprId, ty: Ty, name: &Name) {
        match self.usable(object, ty) {
            Ty::Error => {}
            _ if name.text.is_empty() => self.resolver.findings.has_errors = true,
            ty @ Ty::Optional(..) => self.mismatch(object, &ty, ty.payload()),
            ty => {
                let error = self.error_at(Rule::Unsupported, name.range, format!("{} has no methods", self.show(&ty)));
                if Builtin::named(&name.text).is_some() {
                    error.help(format!("write `{}(…)`, with this as its first argument", name.text));
                }
            }
        }
    }

    /// The callee as the author wrote it.
    pub(super) fn callee_name(&self, call: Call<'_>) -> &str {
        match &self.item[self.item.bare(call.callee)].kind {
            ExprKind::Name(name) | ExprKind::Member { name: Name { text: name, .. }, .. } => name,
            ExprKind::Super => "super",
            _ => "this",
        }
    }

    /// Whether the number of arguments is from `least` to `most`. If not, they are passed over.
    pub(super) fn takes(&mut self, call: Call<'_>, least: usize, most: usize) -> bool {
        let fits = self.check_count(call, least, most);
        if !fits {
            self.pass_over(call.args);
        }
        fits
    }

    pub(super) fn check_count(&mut self, call: Call<'_>, least: usize, most: usize) -> bool {
        let fits = (least..=most).contains(&call.args.len());
        if !fits {
            let takes = if least == most { count(most, "argument") } else { format!("{least} to {most} arguments") };
            self.error(
                Rule::ArgumentCount,
                call.expr,
                format!("`{}` takes {takes}, not {}", self.callee_name(call), call.args.len()),
            );
        }
        fits
    }

    /// Checks the arguments, some of whose types `checked` has already. False if their number is wrong.
    pub(super) fn arguments(&mut self, call: Call<'_>, params: &[Param], checked: &[Option<Ty>]) -> bool {
        let least = params.iter().rposition(|param| !param.can_omit).map_or(0, |last| last + 1);
        let fits = self.check_count(call, least, params.len());
        for (position, &arg) in call.args.iter().enumerate() {
            match (params.get(position).filter(|_| fits), checked.get(position).and_then(Option::as_ref)) {
                (None, Some(_)) => {}
                (None, None) => _ = self.pass_over(&[arg]),
                (Some(param), found) => {
                    let ty = self.import(&param.ty);
                    let takes_place = found.is_none() && (param.qualifier != Qualifier::None || ty.is_object());
                    let arg = if takes_place { self.without_ref(arg, &ty) } else { arg };
                    match found {
                        Some(found) => _ = self.coerce(arg, found, &ty),
                        None if param.qualifier == Qualifier::None => self.argument(arg, &ty),
                        None => self.reference_argument(arg, &ty, param.qualifier),
                    }
                    if ty.is_runtime_array() {
                        self.check_array_argument(arg);
                    }
                }
            }
        }
        fits
    }

    /// The place inside `ref(place)`, a withdrawn spelling that adds nothing to it.
    fn without_ref(&mut self, arg: ExprId, ty: &Ty) -> ExprId {
        let Some(place) = crate::body::ref_operand(self.item, arg) else { return arg };
        if self.find_local("ref").is_some() || self.resolver.scope.lookup(Space::Value, "ref").is_some() {
            return arg;
        }
        self.set_ty(arg, ty.clone());
        place
    }

    pub(super) fn argument(&mut self, arg: ExprId, ty: &Ty) {
        match ty {
            Ty::Function(function) => _ = self.callback(arg, &function.params, Some(&function.result), false),
            Ty::Error => _ = self.pass_over(&[arg]),
            _ => _ = self.check(arg, ty),
        }
    }

    fn reference_argument(&mut self, arg: ExprId, expected: &Ty, qualifier: Qualifier) {
        let place = self.item.bare(arg);
        self.value(arg, expected);
        let found = self.ty(place).clone();
        if found.is_error() || !self.check_writable(place, Write::Reference) {
            return self.discard(arg);
        }
        if !self.unify(&found, expected) {
            let mark = if qualifier == Qualifier::Out { "@out" } else { "@inout" };
            let message = format!(
                "an `{mark}` parameter takes a variable of exactly `{expected}`, but this is {}",
                self.show(&found)
            );
            self.error(Rule::Reference, arg, message);
            return self.discard(arg);
        }
        self.narrowed.remove(&place);
        self.note_declared(arg, &found, expected);
        self.note_write(place);
    }

    /// Whether the function can be called by another, which an entry and a kernel function cannot.
    pub(super) fn check_callable(&mut self, callee: ExprId, signature: &Signature) -> bool {
        match signature.kind {
            FunctionKind::Plain => true,
            FunctionKind::Kernel if signature.returns_array => {
                let message = "this kernel function returns an array with no size, so only the host can call it";
                self.refuse(Rule::Unsupported, callee, message, "let it write into an array that it takes");
                false
            }
            FunctionKind::Kernel => self.may_call_kernel(callee),
            FunctionKind::Entry => {
                let message = "this is an entry, which only the host can call";
                self.refuse(Rule::Unsupported, callee, message, "move the shared code into a plain function");
                false
            }
        }
    }

    /// Calls a module function or a method. `instance` has no type arguments yet.
    pub(super) fn function_call(&mut self, call: Call<'_>, mut instance: Instance, receiver: Option<ExprId>) -> Ty {
        let mut signature = decl::signature(self.db, &instance);
        if !self.check_callable(call.callee, signature) {
            return self.pass_over(call.args);
        }
        if self.context.is_in_default && !signature.has_written_result && signature.result.is_none() {
            let message = format!(
                "a default can only call a function whose result type is written, and that of `{}` is not",
                self.callee_name(call)
            );
            self.error(Rule::FunctionShape, call.expr, message);
            return self.pass_over(call.args);
        }
        let mut checked = Vec::new();
        let substituted;
        if !signature.type_params.is_empty() || !call.type_args.is_empty() {
            let placeholders = (0..signature.type_params.len() as u32).map(Ty::Variable).collect();
            let template = decl::signature(self.db, &Instance { type_args: placeholders, ..instance.clone() });
            let Some(args) = self.function_type_arguments(call, template, &mut checked) else {
                let unchecked = call
                    .args
                    .iter()
                    .enumerate()
                    .filter(|(position, _)| checked.get(*position).is_none_or(Option::is_none));
                return self.pass_over(&unchecked.map(|(_, arg)| *arg).collect::<Vec<_>>());
            };
            signature = if args.iter().any(is_open) {
                let params = template
                    .params
                    .iter()
                    .map(|param| Param { ty: substitute(&param.ty, &args), ..param.clone() })
                    .collect();
                substituted = Signature {
                    params,
                    result: template.result.as_ref().map(|ty| substitute(ty, &args)),
                    ..template.clone()
                };
                &substituted
            } else {
                decl::signature(self.db, &Instance { type_args: args.clone(), ..instance.clone() })
            };
            instance.type_args = args;
        }
        if !self.arguments(call, &signature.params, &checked) {
            return Ty::Error;
        }
        if signature.result.is_none() && instance.type_args.iter().any(is_open) {
            // The body decides the result, and it needs real types. The position is the best guess at them.
            let hint = if let Ty::Scalar(_) = call.hint { call.hint } else { &Ty::Error };
            for arg in &mut instance.type_args {
                self.unify(arg, hint);
                *arg = self.force(arg);
            }
        }
        self.note_call(&instance, receiver, call.args);
        let result = self.result_of(&instance, signature, Some(call.expr), self.range(call.expr));
        if result.is_error() && signature.result.is_none() && self.is_cyclic(&instance) {
            return result;
        }
        self.resolved(
            call,
            if receiver.is_some() { Callee::Method(instance) } else { Callee::Function(instance) },
            result,
        )
    }

    fn function_type_arguments(
        &mut self,
        call: Call<'_>,
        template: &Signature,
        checked: &mut Vec<Option<Ty>>,
    ) -> Option<Vec<Ty>> {
        let wanted = template.type_params.len();
        let args = if call.type_args.is_empty() {
            let least = template.params.iter().filter(|param| !param.can_omit).count();
            self.check_count(call, least, template.params.len()).then_some(())?;
            self.infer_type_arguments(&template.params, call.args, wanted, checked).or_else(|| {
                let (name, params) = (self.callee_name(call), template.type_params.join(", "));
                let (message, help) = (
                    format!("the arguments do not settle all of `{name}<{params}>`"),
                    format!("write the types, as in `{name}<f32>(…)`"),
                );
                self.refuse(Rule::UnknownType, call.expr, message, help);
                None
            })?
        } else if call.type_args.len() == wanted {
            call.type_args.iter().map(|&ty| self.resolver.resolve_value(ty)).collect()
        } else {
            let message = format!(
                "`{}` takes {}, not {}",
                self.callee_name(call),
                count(wanted, "type argument"),
                call.type_args.len()
            );
            self.error(Rule::UnknownType, call.expr, message);
            return None;
        };
        if exceeds_argument_limits(&args) {
            self.refuse(
                Rule::Limit,
                call.expr,
                "the type arguments of this call nest too deeply",
                "a generic may be instantiating itself without end",
            );
            return None;
        }
        (!args.iter().any(Ty::is_error)).then_some(args)
    }

    /// The type arguments that `args` give to `params`, in which they are `Variable`s by position.
    pub(super) fn infer_type_arguments(
        &mut self,
        params: &[Param],
        args: &[ExprId],
        count: usize,
        checked: &mut Vec<Option<Ty>>,
    ) -> Option<Vec<Ty>> {
        let mut found: Vec<Option<Ty>> = vec![None; count];
        for (param, &arg) in params.iter().zip(args) {
            let (held, is_element) = match param.ty.payload() {
                Ty::Array(array) => (&array.element, true),
                ty => (ty, false),
            };
            let Some(slot) = (if let Ty::Variable(position) = *held { found.get_mut(position as usize) } else { None })
                .filter(|slot| slot.is_none())
            else {
                checked.push(None);
                continue;
            };
            let ty = self.free_value(arg);
            *slot = match (if let Ty::Optional(..) = param.ty { ty.payload() } else { &ty }, is_element) {
                (Ty::Absent(_), _) => None,
                (Ty::Array(array), true) => Some(array.element.clone()),
                (ty, _) => Some(ty.clone()),
            };
            checked.push(Some(ty));
        }
        let is_refused = params.iter().any(|param| param.ty.is_error());
        found.into_iter().map(|ty| ty.map(|ty| self.known(&ty)).or(is_refused.then_some(Ty::Error))).collect()
    }

    fn outcome(&self, instance: &Instance) -> &Outcome {
        let probe = self.mode == Mode::Probe && instance.def.file() == self.instance.def.file();
        &summary(self.db, instance, probe).outcome
    }

    fn is_cyclic(&self, instance: &Instance) -> bool {
        *self.outcome(instance) == Outcome::Cyclic
    }

    /// What a use of a function gives. An open result is settled for `expr`, or else takes its default.
    pub(super) fn result_of(
        &mut self,
        instance: &Instance,
        signature: &Signature,
        expr: Option<ExprId>,
        range: TextRange,
    ) -> Ty {
        if let Some(result) = &signature.result {
            return self.import(result);
        }
        match (self.outcome(instance).clone(), expr) {
            (Outcome::Type(ty), _) => self.import(&ty),
            (Outcome::Open { bounds, absent }, Some(expr)) => {
                let variable = self.numbers.fresh(bounds);
                self.pending.open_calls.push((expr, variable, bounds));
                Ty::Variable(variable).with_absent(absent)
            }
            (Outcome::Open { bounds, absent }, None) => Ty::Scalar(bounds.scalar()).with_absent(absent),
            (Outcome::Cyclic, _) => {
                // No type comes out of the cycle, so later phases would not see this call. The one that points back reports it.
                if self.mode == Mode::Check
                    && crate::db::source_order(self.db, instance.def, self.instance.def).is_le()
                    && self.is_cyclic(&self.instance)
                {
                    let name = crate::scope::qualified_name(self.db, instance.def);
                    self.report_recursion(name, range);
                }
                self.resolver.findings.has_errors = true;
                Ty::Error
            }
        }
    }

    pub(super) fn report_recursion(&mut self, name: &str, range: TextRange) {
        self.error_at(Rule::Recursion, range, format!("`{name}` calls itself, directly or through other functions"))
            .help("a GPU has no call stack: write the recursion as a loop");
    }
}
