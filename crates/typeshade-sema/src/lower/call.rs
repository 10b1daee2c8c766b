//! Calls of the program's functions: arguments, defaults, and the copy that a function argument selects.

use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{self as ir, Block, Expr, ExprKind, Type};
use typeshade_syntax::ast::{self, ExprId};

use super::context::{Binding, Lowerer, after, evaluate, has_effects};
use super::key::{Callable, Code, FunctionRef, Key, Variable};
use super::result_type;
use crate::body::{Callee, Meaning, Qualifier};
use crate::{Instance, Ty, db, decl, scope};

/// Defaults may call functions with defaults, so their number can double at each level.
const MAX_INLINED_DEFAULTS: usize = 20_000;

/// A closure can wrap a copy of itself only by way of a cycle, unless a function parameter takes functions too.
const MAX_SELF_NESTING: usize = 2;

pub(super) enum Argument {
    Value(Expr),
    Function(Callable),
}

type Parameters<'a> = smallvec::SmallVec<[(&'a Ty, Qualifier); 6]>;

impl<'db> Lowerer<'db> {
    /// A call or a `new`.
    pub fn call_expr(&mut self, expr: ExprId, callee: &'db Callee) -> Expr {
        let (item, body) = (self.frame.item, self.frame.body);
        let (ty, origin) = (body.ty(expr), self.origin(expr));
        let (ast::ExprKind::Call { callee: function, args, .. } | ast::ExprKind::New { callee: function, args, .. }) =
            &item[expr].kind
        else {
            return self.invalid(origin);
        };
        let object = match item[item.bare(*function)].kind {
            ast::ExprKind::Member { object, .. } => Some(object),
            _ => None,
        };
        let declared = |instance: &Instance| Callable::new(instance.clone(), Code::Declared);
        let (callable, receiver) = match (callee, object) {
            (Callee::Function(instance), _) => (Some(declared(instance)), None),
            (Callee::Method(instance), Some(object)) => (Some(declared(instance)), Some(self.value(object))),
            (&Callee::Closure(function), _) => (self.closure(function), None),
            (Callee::New { class, constructor }, _) => return self.new_expr(class, constructor.as_ref(), args, origin),
            (Callee::Super(constructor), _) => return self.super_call(constructor.as_ref(), args, origin),
            _ if ty.is_error() => return self.invalid(origin),
            (&Callee::Parameter(parameter), _) => return self.parameter_call(parameter, args, ty, origin),
            (&Callee::ArrayMethod(method), Some(object)) => {
                let header = self.origin(*function);
                return self.array_method(method, object, args, ty, header, origin);
            }
            (&Callee::ArrayFunction(function), _) => return self.array_function(function, args, ty, origin),
            (&Callee::NewArray { fill, .. }, _) => return self.repeated(fill, ty, origin),
            (Callee::ArrayFrom, _) => return self.array_from(args[1], ty, origin),
            _ => return self.builtin_call(callee, *function, args, ty, origin),
        };
        let result = self.ty(ty);
        match callable {
            Some(callable) => self.written_call(callable, receiver, args, result, origin),
            None => self.invalid(origin),
        }
    }

    fn parameter_types<'a>(&self, callable: &'a Callable) -> Parameters<'a>
    where
        'db: 'a,
    {
        let instance = &callable.instance;
        match &callable.code {
            Code::Closure(closure) => closure.ty.params.iter().map(|ty| (ty, Qualifier::None)).collect(),
            Code::New if instance.owner.as_ref().is_some_and(|class| class.def == instance.def) => Parameters::new(),
            _ => decl::signature(self.db, instance).params.iter().map(|it| (&it.ty, it.qualifier)).collect(),
        }
    }

    pub fn written_call(
        &mut self,
        callable: Callable,
        receiver: Option<Expr>,
        args: &[ExprId],
        result: Type,
        origin: Span,
    ) -> Expr {
        let params = self.parameter_types(&callable);
        if args.len() > params.len() {
            return self.invalid(origin);
        }
        let (item, body) = (self.frame.item, self.frame.body);
        let arguments = (args.iter().map(|&arg| body.without_ref(item, arg)).zip(params))
            .map(|(arg, (ty, qualifier))| match qualifier {
                Qualifier::None => self.argument(arg, ty),
                _ if self.frame.body.ty(arg) == ty => Argument::Value(self.raw(arg)),
                _ => Argument::Value(self.typed(arg).0),
            })
            .collect();
        self.call(callable, receiver, arguments, result, origin)
    }

    fn argument(&mut self, arg: ExprId, ty: &Ty) -> Argument {
        match ty {
            Ty::Function(_) => match self.callable(arg) {
                Some(callable) => Argument::Function(callable),
                None => Argument::Value(self.invalid(self.origin(arg))),
            },
            _ => Argument::Value(self.value(arg)),
        }
    }

    /// The function that an argument names or writes out.
    pub fn callable(&mut self, arg: ExprId) -> Option<Callable> {
        match self.frame.body.meaning(self.frame.item.bare(arg)) {
            Meaning::Function(instance) => Some(Callable::new(Instance::clone(instance), Code::Declared)),
            &Meaning::Closure(function) => self.closure(function),
            Meaning::Local(local) => match self.frame.bindings.get(local.0 as usize)? {
                Binding::Function(callable) => Some(Callable::clone(callable)),
                _ => None,
            },
            _ => None,
        }
    }

    fn parameter_call(&mut self, parameter: crate::body::LocalId, args: &[ExprId], result: &Ty, origin: Span) -> Expr {
        let (Binding::Function(callable), Ty::Function(declared)) =
            (self.frame.bindings[parameter.0 as usize].clone(), &self.frame.body[parameter].ty)
        else {
            return self.invalid(origin);
        };
        let arguments = args.iter().zip(&declared.params).map(|(&arg, ty)| (self.argument(arg, ty), ty)).collect();
        self.adapted_call(*callable, arguments, result, origin)
    }

    /// Calls a function that was handed over. It may take fewer arguments, and its types may need converting.
    pub fn adapted_call(
        &mut self,
        callable: Callable,
        mut offered: Vec<(Argument, &Ty)>,
        wanted: &Ty,
        origin: Span,
    ) -> Expr {
        let params = self.parameter_types(&callable);
        let dropped = offered.split_off(params.len().min(offered.len()));
        let dropped: Vec<Expr> = (dropped.into_iter())
            .filter_map(|(argument, _)| match argument {
                Argument::Value(value) if has_effects(&value) => Some(value),
                _ => None,
            })
            .collect();
        let mut before = Block::new();
        let arguments = (offered.into_iter().zip(params))
            .map(|((argument, ty), (param, _))| match argument {
                Argument::Value(value) => {
                    let value = self.convert(value, ty, param);
                    Argument::Value(if dropped.is_empty() {
                        value
                    } else {
                        self.snapshot("argument", value, &mut before)
                    })
                }
                function @ Argument::Function(_) => function,
            })
            .collect();
        dropped.into_iter().for_each(|value| evaluate(value, origin, &mut before));
        let result = match &callable.code {
            Code::Closure(closure) => closure.ty.result.clone(),
            _ => result_type(self.db, &callable.instance).clone(),
        };
        let lowered = self.ty(&result);
        let call = self.call(callable, None, arguments, lowered, origin);
        after(before, self.convert(call, &result, wanted))
    }

    /// Fills in the omitted arguments, and calls the copy of `callable` that is made for its function arguments.
    pub fn call(
        &mut self,
        callable: Callable,
        receiver: Option<Expr>,
        mut arguments: Vec<Argument>,
        result: Type,
        origin: Span,
    ) -> Expr {
        if let (Code::Declared, Some(class)) = (&callable.code, &callable.instance.owner)
            && let Some((_, member)) = db::declaration(self.db, callable.instance.def)
            && member.modifiers.is_abstract
        {
            // A concrete class that lacks the member has been reported.
            if decl::shape(self.db, class).is_abstract {
                let message =
                    format!("`{}` is abstract in `{}`, so this has no code to run", member.name.text, class.name);
                self.error(Rule::ClassMember, origin, message).help(format!(
                    "a GPU picks no method at run time: use a class that extends it, or a type parameter, `<T extends {}>`",
                    class.name
                ));
            }
            return self.invalid(origin);
        }
        let params = self.parameter_types(&callable);
        for (position, (ty, _)) in params.iter().enumerate().skip(arguments.len()) {
            arguments.push(self.omitted_argument(&callable, position, ty, origin));
        }
        let mut args = Vec::with_capacity(arguments.len() + 1);
        args.extend(receiver);
        let mut handed = Vec::new();
        for (argument, (ty, _)) in arguments.into_iter().zip(params) {
            match (argument, ty) {
                (Argument::Function(function), Ty::Function(_)) => handed.push(function),
                (Argument::Function(_), _) | (_, Ty::Function(_)) => return self.invalid(origin),
                (Argument::Value(value), _) => args.push(value),
            }
        }
        if handed.iter().any(|function| function.nesting_of(function) > MAX_SELF_NESTING) {
            let name = scope::qualified_name(self.db, callable.instance.def);
            self.error(Rule::Recursion, origin, format!("this call makes copies of `{name}` without end"))
                .help("each copy wraps its function argument in one more function; write the recursion as a loop");
            return Expr::invalid(origin);
        }
        let (function, variables) = self.copy_of(callable, handed);
        args.extend(variables.into_iter().map(|local| self.read(local, origin)));
        let id = function.id;
        self.uses.functions.entry(function).or_insert(origin);
        Expr::new(ExprKind::Call(id, args), result, origin)
    }

    /// The function that runs `callee` with these function arguments, and the locals that it captures.
    pub fn copy_of(
        &self,
        mut callee: Callable,
        mut handed: Vec<Callable>,
    ) -> (FunctionRef, ir::OrderedSet<ir::LocalId>) {
        let mut locals = ir::OrderedSet::default();
        for callable in std::iter::once(&mut callee).chain(&mut handed) {
            callable.renumber(&mut |local| locals.insert_full(ir::LocalId(local)).0 as u32);
        }
        let variables = (locals.iter().map(|local| &self.locals[local.0 as usize]))
            .map(|local| Variable { name: local.name.clone(), ty: local.ty.clone() })
            .collect();
        (FunctionRef::new(Key { callee, handed, variables }), locals)
    }

    fn omitted_argument(&mut self, callable: &Callable, position: usize, ty: &Ty, call: Span) -> Argument {
        let instance = &callable.instance;
        let default = db::declaration(self.db, instance.def).and_then(|(item, declaration)| {
            let function = match &callable.code {
                Code::Closure(closure) => closure.function,
                _ => declaration.function()?,
            };
            let default = item[function].params.get(position)?.default?;
            Some((default, item[default].range))
        });
        let Some((default, range)) = default else {
            return Argument::Value(self.absent(crate::ty::Absent::UNDEFINED, ty, call));
        };
        if self.inlining.contains(&(instance.def, range)) {
            let name = scope::qualified_name(self.db, instance.def);
            self.error(Rule::Recursion, call, format!("a default of `{name}` needs itself"))
                .label(instance.def.span(range), "this default is filled in at the call")
                .help("pass the argument in this call");
            return Argument::Value(Expr::invalid(call));
        }
        self.inlined_defaults += 1;
        if self.inlined_defaults > MAX_INLINED_DEFAULTS {
            if self.inlined_defaults == MAX_INLINED_DEFAULTS + 1 {
                let message = format!("one function fills in more than {MAX_INLINED_DEFAULTS} defaults");
                self.error(Rule::Limit, call, message).help("pass the arguments of the calls inside defaults");
            }
            return Argument::Value(Expr::invalid(call));
        }
        self.inlining.push((instance.def, range));
        let is_here = matches!(callable.code, Code::Closure(_)) && *instance == self.frame.instance;
        let argument =
            if is_here { self.argument(default, ty) } else { self.inside(instance, |it| it.argument(default, ty)) };
        self.inlining.pop();
        argument
    }
}
