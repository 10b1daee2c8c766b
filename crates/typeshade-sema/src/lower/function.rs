//! A function's parameters, its body, and the ways out of it.

use std::sync::{Arc, LazyLock};

use typeshade_diagnostics::Span;
use typeshade_ir::{self as ir, Block, LocalKind, Passing, Stmt, StmtKind, Type};
use typeshade_syntax::ast::{self, ExprId, FunctionBody};

use super::context::{Binding, Exit, Lowerer};
use super::key::{Callable, Captured, Code, FunctionRef, Key, Variable};
use super::{Lowered, Uses, names};
use crate::body::{self, Body, Qualifier};
use crate::decl::FunctionKind;
use crate::ty::Absent;
use crate::{Database, Ty, db, surface};

/// What is lowered where a class has no constructor.
static NO_BODY: LazyLock<Body> = LazyLock::new(Body::empty);

/// The parts of a declared function, a local one or an arrow that lowering reads.
#[derive(Clone, Copy)]
pub(super) struct Source<'db> {
    pub syntax: &'db ast::Function,
    pub params: &'db [body::LocalId],
    pub result: &'db Ty,
    pub falls_off: bool,
}

pub(super) fn lower(db: &Database, key: &Key) -> Lowered {
    let Callable { instance, code, .. } = &key.callee;
    if *code == Code::ArrayStart
        && let kernel = super::lowered(db, &FunctionRef::plain(instance.clone(), Code::Declared))
        && let Some(function) = kernel.start.clone()
    {
        let uses = Uses { globals: kernel.uses.globals.clone(), ..Uses::default() };
        return Lowered { function, uses, start: None };
    }
    let declaration = db::declaration(db, instance.def).map(|(_, declaration)| declaration);
    let has_body = *code != Code::New || declaration.is_some_and(|it| it.function().is_some());
    let mut lowerer = Lowerer::new(db, instance, if has_body { body::body(db, instance) } else { &NO_BODY });
    let (name, display_name) = names::function_names(db, key);
    let mut function = ir::Function {
        name,
        display_name,
        kind: ir::FunctionKind::Plain,
        params: Vec::new(),
        result: Type::Invalid,
        locals: Vec::new(),
        body: Block::new(),
        origin: declaration.map_or_else(Span::default, |it| lowerer.span(it.name.range)),
        extent: declaration.map_or_else(Span::default, |it| lowerer.span(it.range)),
        has_errors: false,
    };
    if declaration.and_then(|it| lowerer.function(key, it, &mut function)).is_none() {
        function.body.push(lowerer.invalid_stmt(function.origin));
    }
    lowerer.reach_local_functions();
    function.locals = std::mem::take(&mut lowerer.locals);
    let start = lowerer.finish_output(&mut function).map(Arc::new);
    function.has_errors = lowerer.has_errors;
    Lowered { function: Arc::new(function), uses: lowerer.uses, start }
}

impl<'db> Lowerer<'db> {
    fn function(&mut self, key: &Key, declaration: &ast::Decl, function: &mut ir::Function) -> Option<()> {
        let Callable { instance, code, .. } = &key.callee;
        let body = self.frame.body;
        let declared = declaration.function().map(|it| self.declared_source(it));
        let source = match code {
            Code::Declared => declared?,
            Code::ArrayStart => return None,
            Code::New => {
                function.kind = ir::FunctionKind::Constructor;
                self.parameters(key, None, &body.params, &[], function);
                self.new_object(instance.owner.as_ref()?, declared, function);
                return Some(());
            }
            &Code::Default(position) => {
                let value = self.value(declared?.syntax.params.get(position)?.default?);
                (function.result, function.origin, function.extent) = (value.ty.clone(), value.origin, value.origin);
                function.body.push(Stmt::new(StmtKind::Return(Some(value)), function.origin));
                return Some(());
            }
            Code::Closure(closure) => self.closure_source(closure.function)?,
        };
        if let Code::Closure(closure) = code {
            function.extent = self.span(source.syntax.range);
            let name = body.locals.iter().find(|local| local.kind == body::LocalKind::Function(closure.function));
            function.origin = self.span(name.map_or(source.syntax.params_range, |local| local.range));
            self.parameters(key, None, source.params, &body.closures[&closure.function].captures, function);
        } else {
            function.kind = match body.signature.kind {
                FunctionKind::Plain => ir::FunctionKind::Plain,
                FunctionKind::Entry => ir::FunctionKind::Entry,
                FunctionKind::Kernel => {
                    let workgroup_size = surface::kernel_workgroup_size(self.db, instance.def);
                    ir::FunctionKind::Kernel { workgroup_size, output: None }
                }
            };
            self.parameters(key, body.this, source.params, &[], function);
        }
        // A kernel function's array goes back as a parameter does.
        let result = if function.is_kernel() && source.result.is_runtime_array() { &Ty::Void } else { source.result };
        let source = Source { result, ..source };
        function.result = self.ty(result);
        self.exit = Exit::Function(result.clone());
        if function.is_kernel() {
            self.kernel_body(source, function);
        } else {
            if *code == Code::Declared && is_constructor(declaration) {
                self.start_constructor(&mut function.body);
            }
            self.function_body(source, &mut function.body);
        }
        Some(())
    }

    pub fn declared_source(&self, function: ast::FunctionId) -> Source<'db> {
        let (item, body) = (self.frame.item, self.frame.body);
        Source { syntax: &item[function], params: &body.params, result: &body.result, falls_off: body.falls_off }
    }

    pub fn closure_source(&self, function: ast::FunctionId) -> Option<Source<'db>> {
        let closure = self.frame.body.closures.get(&function)?;
        let syntax = &self.frame.item[function];
        Some(Source { syntax, params: &closure.params, result: &closure.result, falls_off: closure.falls_off })
    }

    /// Declares the receiver, the written parameters and the captured variables, in that order.
    fn parameters(
        &mut self,
        key: &Key,
        this: Option<body::LocalId>,
        params: &[body::LocalId],
        captures: &[body::LocalId],
        function: &mut ir::Function,
    ) {
        let body = self.frame.body;
        let mut function_params = Vec::new();
        for &param in this.iter().chain(params) {
            if matches!(body[param].ty, Ty::Function(_)) {
                function_params.push(param);
            } else {
                let passing = passing(&body[param], function.is_kernel());
                function.params.push(ir::Param { local: self.variable(param, LocalKind::Param), passing });
            }
        }
        let mut variables = Vec::new();
        for Variable { name, ty } in key.variables.iter().cloned() {
            let local = ir::Local { name, ty, kind: LocalKind::Param, is_hidden: false, origin: function.origin };
            let local = self.add_local(local, false);
            variables.push(local);
            function.params.push(ir::Param { local, passing: Passing::Capture });
        }
        let binding = |callable: &Callable| {
            let mut callable = callable.clone();
            callable.renumber(&mut |variable| variables[variable as usize].0);
            Binding::Function(Box::new(callable))
        };
        for (&param, handed) in function_params.iter().zip(&key.handed) {
            self.bind(param, binding(handed));
        }
        for (&outer, captured) in captures.iter().zip(&key.callee.captures) {
            match captured {
                &Captured::Variable(variable) => {
                    let local = variables[variable as usize];
                    self.locals[local.0 as usize].origin = self.span(body[outer].range);
                    self.bind(outer, Binding::Variable(local));
                }
                Captured::Function(callable) => self.bind(outer, binding(callable)),
            }
        }
    }

    /// The statements of a body, and then what happens where its end is reached.
    pub fn function_body(&mut self, source: Source<'db>, out: &mut Block) {
        match source.syntax.body {
            FunctionBody::Block(block) => {
                self.statement_list(block, out);
                self.fall_off(source, out);
            }
            FunctionBody::Expr(value) => self.leave(Some(value), self.origin(value), out),
            FunctionBody::None => out.push(self.invalid_stmt(self.span(source.syntax.range))),
        }
    }

    pub fn fall_off(&mut self, source: Source<'db>, out: &mut Block) {
        let is_new = matches!(self.exit, Exit::New { .. });
        if source.falls_off && (is_new || *source.result != Ty::Void) {
            self.leave(None, self.span(source.syntax.range).end(), out);
        }
    }

    /// Lowers a `return`.
    pub fn leave(&mut self, value: Option<ExprId>, origin: Span, out: &mut Block) {
        let exit = self.exit.clone();
        let result = match &exit {
            Exit::Function(result) | Exit::Callback { result, .. } => result,
            Exit::New { .. } => &Ty::Void,
        };
        let value = match (value, result) {
            (Some(value), Ty::Void) => {
                self.effect(value, self.origin(value), out);
                None
            }
            (None, Ty::Void) => None,
            (Some(value), _) => Some(self.value(value)),
            (None, Ty::Optional(_, admitted)) => {
                let state = if admitted.undefined { Absent::UNDEFINED } else { Absent::NULL };
                Some(self.absent(state, result, origin))
            }
            (None, _) => Some(self.invalid(origin)),
        };
        match &exit {
            Exit::Function(_) => out.push(Stmt::new(StmtKind::Return(value), origin)),
            &Exit::New { object, ref class, next_layer } => {
                self.initialize_layers(object, class, next_layer..usize::MAX, out);
                out.push(Stmt::new(StmtKind::Return(Some(self.read(object, origin))), origin));
            }
            Exit::Callback { result, step } => {
                if let Some(value) = value {
                    self.apply(step, value, result, origin, out);
                }
                out.push(Stmt::new(StmtKind::Continue, origin));
            }
        }
    }
}

fn is_constructor(declaration: &ast::Decl) -> bool {
    matches!(declaration.kind, ast::DeclKind::Method { kind: ast::MethodKind::Constructor, .. })
}

fn passing(param: &body::Local, is_kernel: bool) -> Passing {
    match param.kind {
        body::LocalKind::This => Passing::Receiver,
        _ if param.is_readonly => Passing::ReadOnly,
        _ if param.ty.is_runtime_array() || (is_kernel && matches!(param.ty, Ty::Collection(_))) => Passing::InOut,
        body::LocalKind::Param(Qualifier::InOut) => Passing::InOut,
        body::LocalKind::Param(Qualifier::Out) => Passing::Out,
        _ if param.ty.is_object() => Passing::Shared,
        _ => Passing::Value,
    }
}
