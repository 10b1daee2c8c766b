//! The state of lowering one function, and its temporaries.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, Rule, Span, TextRange};
use typeshade_ir::{
    self as ir, Block, Builtin, BuiltinClass, Child, Expr, ExprKind, Literal, LocalKind, Stmt, StmtKind, Type,
};
use typeshade_syntax::ast::{self, ExprId, Item};

use super::array::Step;
use super::key::Callable;
use super::{Uses, lower_type};
use crate::body::{self, Body};
use crate::{Database, DefId, Instance, StructTy, Ty, db};

pub(super) struct Lowerer<'db> {
    pub db: &'db Database,
    pub frame: Frame<'db>,
    pub exit: Exit,
    pub locals: Vec<ir::Local>,
    /// For each of `locals`, whether it is a scalar that keeps its first value.
    is_fixed: Vec<bool>,
    pub uses: Uses,
    pub has_errors: bool,
    /// A kernel function's unsized arrays.
    pub kernel_arrays: Vec<ir::LocalId>,
    /// Whether a method of one of `kernel_arrays` would be a candidate loop here.
    pub is_top_level: bool,
    /// The headers of those loops.
    pub candidates: Vec<Span>,
    /// The variables that hold their results.
    pub accumulators: Vec<ir::Root>,
    /// The defaults that are being written in place, outermost first.
    pub inlining: Vec<(DefId, TextRange)>,
    pub inlined_defaults: usize,
    structs: FxHashMap<StructTy, Type>,
}

/// The body that is being read. It changes where a default, an initializer or a callback is written in place.
pub(super) struct Frame<'db> {
    pub instance: Instance,
    pub item: &'db Item,
    pub body: &'db Body,
    /// One for each of [`Body::locals`].
    pub bindings: Vec<Binding>,
    /// The local functions declared so far.
    pub local_functions: Vec<ast::FunctionId>,
}

#[derive(Clone)]
pub(super) enum Binding {
    Unbound,
    Variable(ir::LocalId),
    Function(Box<Callable>),
}

/// What a `return` does.
#[derive(Clone)]
pub(super) enum Exit {
    /// Leaves a function with this result.
    Function(Ty),
    /// Runs the initializers from this layer down, and gives the object.
    New { object: ir::LocalId, class: StructTy, next_layer: usize },
    /// Ends one trip of an array method: its value, of type `result`, goes to the step.
    Callback { result: Ty, step: Step },
}

impl<'db> Frame<'db> {
    pub fn new(db: &'db Database, instance: &Instance, body: &'db Body) -> Self {
        Self {
            instance: instance.clone(),
            item: db::item(db, instance.def.anchor),
            body,
            bindings: vec![Binding::Unbound; body.locals.len()],
            local_functions: Vec::new(),
        }
    }
}

impl<'db> Lowerer<'db> {
    pub fn new(db: &'db Database, instance: &Instance, body: &'db Body) -> Self {
        Self {
            db,
            frame: Frame::new(db, instance, body),
            exit: Exit::Function(Ty::Void),
            locals: Vec::with_capacity(body.locals.len()),
            is_fixed: Vec::with_capacity(body.locals.len()),
            uses: Uses::default(),
            has_errors: body.findings.has_errors,
            kernel_arrays: Vec::new(),
            is_top_level: false,
            candidates: Vec::new(),
            accumulators: Vec::new(),
            inlining: Vec::new(),
            inlined_defaults: 0,
            structs: FxHashMap::default(),
        }
    }

    /// Runs `lower` on the code of another instance.
    pub fn inside<T>(&mut self, instance: &Instance, lower: impl FnOnce(&mut Self) -> T) -> T {
        let body = body::body(self.db, instance);
        self.has_errors |= body.findings.has_errors;
        self.uses.inlined.insert(instance.clone());
        let outer = std::mem::replace(&mut self.frame, Frame::new(self.db, instance, body));
        let result = lower(self);
        self.frame = outer;
        result
    }

    pub fn span(&self, range: TextRange) -> Span {
        self.frame.instance.def.span(range)
    }

    pub fn origin(&self, expr: ExprId) -> Span {
        self.span(self.frame.item[expr].range)
    }

    pub fn ty(&mut self, ty: &Ty) -> Type {
        let Ty::Struct(strukt) = ty else { return lower_type(self.db, ty) };
        if let Some(lowered) = self.structs.get(strukt) {
            return lowered.clone();
        }
        self.structs.entry(strukt.clone()).or_insert(lower_type(self.db, ty)).clone()
    }

    pub fn error(&mut self, rule: Rule, at: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.has_errors = true;
        Diagnostic::push(&mut self.uses.diagnostics, rule, at, message)
    }

    /// Stands for code that has an error.
    /// Reports what only this compiler accepts: by the dialect's `rule` under `portable`, and else by a hint.
    pub fn not_portable(&mut self, rule: Rule, at: Span, message: impl Into<String>) -> &mut Diagnostic {
        if crate::db::is_portable(self.db, at.anchor.file) {
            return self.error(rule, at, message);
        }
        let message = format!("the reference compiler would refuse this: {}", message.into());
        Diagnostic::push(&mut self.uses.diagnostics, Rule::NotPortable, at, message)
    }

    pub fn invalid(&mut self, origin: Span) -> Expr {
        if !self.has_errors {
            self.has_errors = true;
            self.uses.unexplained = Some(origin);
        }
        Expr::invalid(origin)
    }

    pub fn invalid_stmt(&mut self, origin: Span) -> Stmt {
        self.invalid(origin);
        Stmt::new(StmtKind::Invalid, origin)
    }

    pub fn add_local(&mut self, local: ir::Local, is_fixed: bool) -> ir::LocalId {
        self.locals.push(local);
        self.is_fixed.push(is_fixed);
        ir::LocalId(self.locals.len() as u32 - 1)
    }

    /// Makes the core IR's local for one of the author's. The caller declares it.
    pub fn variable(&mut self, id: body::LocalId, kind: LocalKind) -> ir::LocalId {
        let local = &self.frame.body[id];
        let is_plain = matches!(local.kind, body::LocalKind::Const | body::LocalKind::Param(body::Qualifier::None));
        let is_fixed = is_plain && !local.is_reassigned && matches!(local.ty, Ty::Scalar(_) | Ty::Key(_));
        let name = if local.kind == body::LocalKind::This { SmolStr::new_static("this") } else { local.name.clone() };
        let local = ir::Local { name, ty: self.ty(&local.ty), kind, is_hidden: false, origin: self.span(local.range) };
        let variable = self.add_local(local, is_fixed);
        self.bind(id, Binding::Variable(variable));
        variable
    }

    pub fn bind(&mut self, id: body::LocalId, binding: Binding) {
        self.frame.bindings[id.0 as usize] = binding;
    }

    pub fn read(&self, local: ir::LocalId, origin: Span) -> Expr {
        Expr::new(ExprKind::Local(local), self.locals[local.0 as usize].ty.clone(), origin)
    }

    /// Reads one of the author's variables.
    pub fn read_variable(&mut self, id: body::LocalId, origin: Span) -> Expr {
        match self.frame.bindings.get(id.0 as usize) {
            Some(&Binding::Variable(local)) => self.read(local, origin),
            _ => self.invalid(origin),
        }
    }

    /// Declares a hidden local, and reads it.
    pub fn temporary(&mut self, name: &str, kind: LocalKind, init: Expr, out: &mut Block) -> Expr {
        let origin = init.origin;
        let is_fixed = kind == LocalKind::Const && matches!(init.ty, Type::Scalar(_));
        let local = ir::Local { name: name.into(), ty: init.ty.clone(), kind, is_hidden: true, origin };
        let local = self.add_local(local, is_fixed);
        out.push(Stmt::new(StmtKind::Let { local, init: Some(init) }, origin));
        self.read(local, origin)
    }

    /// Whether the expression has one value whatever runs before it.
    fn is_fixed(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Literal(_) => true,
            ExprKind::Local(local) => self.is_fixed[local.0 as usize],
            _ => false,
        }
    }

    /// Evaluates `expr` now. The result reads that value, any number of times.
    pub fn snapshot(&mut self, name: &str, expr: Expr, out: &mut Block) -> Expr {
        if self.is_fixed(&expr) { expr } else { self.temporary(name, LocalKind::Const, expr, out) }
    }

    /// Finds the place now, or evaluates what is no place. The result stands for the same place whatever runs later.
    pub fn pinned(&mut self, name: &str, expr: Expr, out: &mut Block) -> Expr {
        if expr.root().is_none() {
            return self.snapshot(name, expr, out);
        }
        let moves = |part: &Expr| matches!(&part.kind, ExprKind::Index(_, index) if !self.is_fixed(index));
        let moves = std::iter::successors(Some(&expr), |part| part.whole()).any(moves);
        if moves { self.temporary(name, LocalKind::Place, expr, out) } else { expr }
    }

    /// As [`Self::pinned`], for an array that the author's code may replace between the trips of a loop.
    pub fn walked(&mut self, name: &str, array: Expr, out: &mut Block) -> Expr {
        if array.root().is_some() && array.ty.is_object() && !array.ty.is_runtime_array() {
            self.temporary(name, LocalKind::Walked, array, out)
        } else {
            self.pinned(name, array, out)
        }
    }

    /// As [`Self::pinned`], for uses that follow each other with no effect between them.
    pub fn repeatable(&mut self, name: &str, expr: Expr, out: &mut Block) -> Expr {
        if expr.root().is_some() && !has_effects(&expr) { expr } else { self.pinned(name, expr, out) }
    }
}

/// Whether evaluating `expr` twice, or not at all, might show.
pub(super) fn has_effects(expr: &Expr) -> bool {
    let mut found = match &expr.kind {
        ExprKind::Call(..) | ExprKind::Block(..) | ExprKind::Console(_) => true,
        ExprKind::Builtin(builtin, _) => {
            expr.ty == Type::Void || matches!(builtin.class(), BuiltinClass::Atomic | BuiltinClass::Barrier)
        }
        _ => false,
    };
    expr.children(|child| found = found || matches!(child, Child::Expr(part) if has_effects(part)));
    found
}

/// `value`, after the statements.
pub(super) fn after(stmts: Block, value: Expr) -> Expr {
    if stmts.is_empty() {
        return value;
    }
    let (ty, origin) = (value.ty.clone(), value.origin);
    Expr::new(ExprKind::Block(stmts, Box::new(value)), ty, origin)
}

/// Runs `expr` for its effects.
pub(super) fn evaluate(expr: Expr, origin: Span, out: &mut Block) {
    match expr.kind {
        ExprKind::Block(stmts, value) => {
            out.extend(stmts);
            evaluate(*value, origin, out);
        }
        ExprKind::Invalid => out.push(Stmt::new(StmtKind::Invalid, origin)),
        ExprKind::Builtin(..) => out.push(Stmt::new(StmtKind::Evaluate(expr), origin)),
        _ if has_effects(&expr) => out.push(Stmt::new(StmtKind::Evaluate(expr), origin)),
        _ => {}
    }
}

pub(super) fn assign(target: Expr, op: Option<ir::BinaryOp>, value: Expr, origin: Span) -> Stmt {
    Stmt::new(StmtKind::Assign { target, op, value }, origin)
}

pub(super) const fn boolean(value: bool, origin: Span) -> Expr {
    Expr::literal(Literal::Bool(value), origin)
}

pub(super) const fn integer(value: i32, origin: Span) -> Expr {
    Expr::literal(Literal::I32(value), origin)
}

pub(super) fn not(operand: Expr) -> Expr {
    let (ty, origin) = (operand.ty.clone(), operand.origin);
    match operand.kind {
        ExprKind::Unary(ir::UnaryOp::Not, inner) => *inner,
        ExprKind::Literal(Literal::Bool(value)) => boolean(!value, origin),
        _ => Expr::new(ExprKind::Unary(ir::UnaryOp::Not, Box::new(operand)), ty, origin),
    }
}

pub(super) fn choose(condition: Expr, then: Expr, otherwise: Expr, origin: Span) -> Expr {
    let ty = then.ty.clone();
    Expr::new(ExprKind::Conditional(Box::new(condition), Box::new(then), Box::new(otherwise)), ty, origin)
}

pub(super) const fn construct(parts: Vec<Expr>, ty: Type, origin: Span) -> Expr {
    Expr::new(ExprKind::Construct(parts), ty, origin)
}

pub(super) const fn builtin(function: Builtin, args: Vec<Expr>, ty: Type, origin: Span) -> Expr {
    Expr::new(ExprKind::Builtin(function, args), ty, origin)
}

pub(super) fn copy(depth: ir::CopyDepth, value: Expr, origin: Span) -> Expr {
    let ty = value.ty.clone();
    if ty.is_object() { Expr::new(ExprKind::Copy(depth, Box::new(value)), ty, origin) } else { value }
}

/// `expr`, said to come from `origin`.
pub(super) const fn located(mut expr: Expr, origin: Span) -> Expr {
    expr.origin = origin;
    expr
}
