//! Flattens a function to operations over two stacks, one of values and one of places.

mod symbols;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_analysis::effects::place_uses_of;
use typeshade_analysis::kernel::Kernel;
use typeshade_diagnostics::Span;
use typeshade_ir::value::Value;
use typeshade_ir::{
    BinaryOp, Builtin, BuiltinClass, Case, Console, Dimension, Expr, ExprKind, Function, FunctionId, GlobalKind, Local,
    LocalId, Loop, Module, Node, Passing, Stmt, StmtKind, Swizzle, Type, UnaryOp,
};

pub use self::symbols::{Counter, Home, Pause, Variable};
use super::checks::Check;
use super::memory::Cell;
use super::{Error, ErrorKind, Mode, sampling};

/// An index into [`Code::targets`].
pub type Label = usize;

pub enum Op<'a> {
    Push(Value),
    Pop,
    /// A cell of the running call: a local, or a temporary after the locals.
    Get(usize),
    Set(usize),

    PlaceOfLocal(usize),
    /// The place that the caller gave for the reference parameter with this number.
    PlaceOfReference(usize),
    PlaceOfGlobal(Cell),
    PlaceField(u32),
    PlaceIndex,
    PlaceSwizzle(Swizzle),
    CopyPlace,
    /// Replaces a place outside its array by this cell, which gets a zero of this type.
    SpareIfOutside(usize, &'a Type),
    Load(&'a Type),
    Store,

    Unary(UnaryOp),
    Binary(BinaryOp),
    Convert(&'a Type),
    Construct(&'a Type, usize),
    /// With the number of its arguments that are values.
    Builtin(Builtin, usize),
    /// A built-in whose first argument is a place, of this type.
    PlaceBuiltin(Builtin, usize, &'a Type),
    Console(&'a Console),

    Jump(Label),
    JumpIf(bool, Label),
    /// The first of a run of labels: one for each case, and one for the end of the `switch`.
    Switch(&'a [Case], Label),
    /// The jump back to the top of a loop, which counts as a step.
    Repeat(Label),
    Call(FunctionId),
    Return,
    Barrier(Builtin),
    /// Waits for the other pixels of the quad, and takes the derivative of the last value.
    Derivative(Builtin),
    Discard,
    /// Only in a checked run.
    Check(Check<'a>),
    /// Only under a debugger.
    Pause(Pause),
    Fail(Box<Error>),

    /// Marks a loop of the function that the host called, and its iterations: one that is traced, or one whose sums
    /// have the order of the tree.
    EnterLoop(&'a Loop),
    EnterIteration,
    LeaveIteration,
    LeaveLoop,
}

#[derive(Default)]
pub struct Code<'a> {
    pub ops: Vec<Op<'a>>,
    /// One for each operation.
    pub origins: Vec<Span>,
    pub targets: Vec<usize>,
    pub cell_count: usize,
    /// The cell of each parameter, and whether it is a reference.
    pub params: Vec<(usize, bool)>,
    /// `None` for an initializer.
    pub function: Option<FunctionId>,
    /// Under a debugger, in the order of their declarations.
    pub variables: Vec<Variable<'a>>,
    /// In a checked run, inner loops first.
    pub counters: Vec<Counter<'a>>,
}

/// A module, and the code of those of its functions that have been called.
pub struct Program<'a> {
    pub module: &'a Module,
    pub mode: Mode<'a>,
    /// The positions of the module variables among the globals.
    pub privates: Vec<usize>,
    codes: FxHashMap<FunctionId, Arc<Code<'a>>>,
}

impl<'a> Program<'a> {
    pub fn new(module: &'a Module) -> Self {
        let is_private = |&position: &usize| matches!(module.globals[position].kind, GlobalKind::Private(_));
        let privates = (0..module.globals.len()).filter(is_private).collect();
        Self { module, mode: Mode::default(), privates, codes: FxHashMap::default() }
    }

    pub fn private_count(&self) -> usize {
        self.privates.len()
    }

    pub fn code(&mut self, id: FunctionId) -> Arc<Code<'a>> {
        if let Some(code) = self.codes.get(&id) {
            return code.clone();
        }
        let code = Arc::new(self.marked_code(id, false, Vec::new()));
        self.codes.insert(id, code.clone());
        code
    }

    pub fn kernel_code(&self, id: FunctionId, kernel: &Kernel) -> Code<'a> {
        let headers = kernel.folds.iter().map(|fold| fold.header).chain(kernel.float_scatters.iter().map(|it| it.0));
        self.marked_code(id, false, headers.collect())
    }

    pub fn traced_code(&self, id: FunctionId, headers: &[Span]) -> Code<'a> {
        self.marked_code(id, true, headers.to_vec())
    }

    pub fn initializer_code(&self, init: &'a Expr) -> Code<'a> {
        let mut flattener = Flattener::new(self);
        flattener.value(init);
        flattener.emit(Op::Return, init.origin);
        flattener.code
    }

    fn marked_code(&self, id: FunctionId, is_traced: bool, marked: Vec<Span>) -> Code<'a> {
        Flattener { is_traced, marked, ..Flattener::new(self) }.function(id)
    }
}

/// A texture is a handle, so a callee's stores reach the caller's.
fn is_reference(function: &Function, position: usize) -> bool {
    let param = function.params[position];
    param.passing != Passing::Value || matches!(function[param.local].ty, Type::Texture(_))
}

struct Flattener<'p, 'a> {
    program: &'p Program<'a>,
    code: Code<'a>,
    locals: &'a [Local],
    references: Vec<LocalId>,
    breaks: Vec<Label>,
    continues: Vec<Label>,
    /// Whether every use of a local must go through a place, where the tracer sees it.
    is_traced: bool,
    /// The headers of the loops that get marks. None may stand in another.
    marked: Vec<Span>,
    symbols: symbols::Open<'a>,
}

impl<'p, 'a> Flattener<'p, 'a> {
    fn new(program: &'p Program<'a>) -> Self {
        let (code, references, breaks, continues, marked, symbols) = Default::default();
        Self { program, code, locals: &[], references, breaks, continues, is_traced: false, marked, symbols }
    }

    fn function(mut self, id: FunctionId) -> Code<'a> {
        let function = &self.program.module[id];
        (self.locals, self.code.function) = (&function.locals, Some(id));
        self.code.cell_count = function.locals.len();
        for (position, param) in function.params.iter().enumerate() {
            self.code.params.push((param.local.0 as usize, is_reference(function, position)));
            self.references.extend(is_reference(function, position).then_some(param.local));
        }
        self.open_function(id, function);
        self.statements(&function.body);
        self.close_function(function);
        self.emit(Op::Push(Value::Void), function.origin);
        self.emit(Op::Return, function.origin);
        self.code
    }

    fn emit(&mut self, op: Op<'a>, at: Span) {
        let [before, after] = if self.program.mode.is_checked { Check::around(&op) } else { [None, None] };
        for op in before.map(Op::Check).into_iter().chain([op]).chain(after.map(Op::Check)) {
            self.code.ops.push(op);
            self.code.origins.push(at);
        }
    }

    fn new_cell(&mut self) -> usize {
        self.code.cell_count += 1;
        self.code.cell_count - 1
    }

    fn fail(&mut self, error: Error) {
        let at = error.at;
        self.emit(Op::Fail(Box::new(error)), at);
    }

    fn label(&mut self) -> Label {
        self.code.targets.push(0);
        self.code.targets.len() - 1
    }

    fn land(&mut self, label: Label) {
        self.code.targets[label] = self.code.ops.len();
    }

    /// The cell of an expression that is a whole local with its own value.
    fn plain_cell(&self, expr: &Expr) -> Option<usize> {
        match expr.kind {
            ExprKind::Local(local) if !self.is_traced && !self.references.contains(&local) => Some(local.0 as usize),
            _ => None,
        }
    }

    fn block(&mut self, block: &'a [Stmt]) {
        let scope = self.code.variables.len();
        self.statements(block);
        self.close_scope(scope);
    }

    /// What they declare stays in scope.
    fn statements(&mut self, block: &'a [Stmt]) {
        for stmt in block {
            self.announce(stmt);
            self.stmt(stmt);
        }
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        let at = stmt.origin;
        match &stmt.kind {
            StmtKind::Let { local, init } => {
                match init {
                    Some(init) => self.value(init),
                    None => self.zero(&self.locals[local.0 as usize].ty, at),
                }
                self.emit(Op::Set(local.0 as usize), at);
                self.declare(*local);
            }
            StmtKind::Assign { target, op, value } => self.assign(target, *op, value),
            StmtKind::Evaluate(expr) => {
                self.value(expr);
                self.emit(Op::Pop, at);
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.branch(condition, |this| this.block(then), |this| this.block(otherwise));
            }
            StmtKind::Switch { selector, cases } => self.switch(selector, cases),
            StmtKind::Loop(looped) => self.looped(looped),
            StmtKind::Break | StmtKind::Continue => {
                match if stmt.kind == StmtKind::Break { self.breaks.last() } else { self.continues.last() } {
                    Some(&label) => self.emit(Op::Jump(label), at),
                    None => self.fail(has_error(at)),
                }
            }
            StmtKind::Return(result) => {
                match result {
                    Some(result) => self.value(result),
                    None => self.emit(Op::Push(Value::Void), at),
                }
                self.emit(Op::Return, at);
            }
            StmtKind::Discard if self.program.mode.draws => self.emit(Op::Discard, at),
            StmtKind::Discard => self.fail(needs_gpu("discard", at)),
            StmtKind::Invalid => self.fail(has_error(at)),
        }
    }

    fn assign(&mut self, target: &'a Expr, op: Option<BinaryOp>, value: &'a Expr) {
        let (at, cell) = (target.origin, self.plain_cell(target));
        if cell.is_none() {
            self.place(target);
        }
        match (op, cell) {
            (None, _) => {}
            (Some(_), Some(cell)) => self.emit(Op::Get(cell), at),
            (Some(_), None) => {
                self.emit(Op::CopyPlace, at);
                self.emit(Op::Load(&target.ty), at);
            }
        }
        self.value(value);
        if let Some(op) = op {
            self.emit(Op::Binary(op), at);
        }
        self.emit(cell.map_or(Op::Store, Op::Set), at);
    }

    fn branch(&mut self, condition: &'a Expr, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let (other, end) = (self.label(), self.label());
        self.value(condition);
        self.emit(Op::JumpIf(false, other), condition.origin);
        then(self);
        self.emit(Op::Jump(end), condition.origin);
        self.land(other);
        otherwise(self);
        self.land(end);
    }

    fn switch(&mut self, selector: &'a Expr, cases: &'a [Case]) {
        self.value(selector);
        let first = self.code.targets.len();
        self.code.targets.resize(first + cases.len(), 0);
        let end = self.label();
        self.emit(Op::Switch(cases, first), selector.origin);
        self.breaks.push(end);
        for (position, case) in cases.iter().enumerate() {
            self.land(first + position);
            self.block(&case.body);
            self.emit(Op::Jump(end), selector.origin);
        }
        self.breaks.pop();
        self.land(end);
    }

    fn looped(&mut self, looped: &'a Loop) {
        let (top, next, end, at) = (self.label(), self.label(), self.label(), looped.header);
        let is_marked = self.marked.contains(&at);
        let mark = |this: &mut Self, op: Op<'a>| is_marked.then(|| this.emit(op, at));
        let scope = self.code.variables.len();
        self.quietly(|this| this.statements(&looped.init));
        let counter = self.start_counter(looped);
        mark(self, Op::EnterLoop(looped));
        self.land(top);
        self.pause_at_header(looped);
        if let Some(condition) = &looped.condition {
            self.value(condition);
            self.emit(Op::JumpIf(false, end), at);
        }
        mark(self, Op::EnterIteration);
        self.breaks.push(end);
        self.continues.push(next);
        self.loop_body(looped);
        self.breaks.pop();
        self.continues.pop();
        self.land(next);
        mark(self, Op::LeaveIteration);
        self.quietly(|this| this.block(&looped.update));
        self.end_counter(counter, at);
        self.emit(Op::Repeat(top), at);
        self.land(end);
        mark(self, Op::LeaveLoop);
        self.close_scope(scope);
    }

    fn zero(&mut self, ty: &Type, at: Span) {
        match Value::zero(ty) {
            Some(zero) => self.emit(Op::Push(zero), at),
            None => self.fail(Error::too_large(at, ty)),
        }
    }

    fn values(&mut self, exprs: &'a [Expr]) {
        exprs.iter().for_each(|expr| self.value(expr));
    }

    fn value(&mut self, expr: &'a Expr) {
        let at = expr.origin;
        if let Some(cell) = self.plain_cell(expr) {
            return self.emit(Op::Get(cell), at);
        }
        match &expr.kind {
            ExprKind::Literal(literal) => self.emit(Op::Push(Value::Scalar(*literal)), at),
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Swizzle(..) => {
                self.place_to_read(expr);
                self.emit(Op::Load(&expr.ty), at);
            }
            ExprKind::Unary(op, operand) => {
                self.value(operand);
                self.emit(Op::Unary(*op), at);
            }
            ExprKind::Binary(BinaryOp::And, left, right) => {
                self.branch(left, |this| this.value(right), |this| this.emit(Op::Push(false.into()), at));
            }
            ExprKind::Binary(BinaryOp::Or, left, right) => {
                self.branch(left, |this| this.emit(Op::Push(true.into()), at), |this| this.value(right));
            }
            ExprKind::Binary(op, left, right) => {
                self.value(left);
                self.value(right);
                self.emit(Op::Binary(*op), at);
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                self.branch(condition, |this| this.value(then), |this| this.value(otherwise));
            }
            ExprKind::Convert(operand) => {
                self.value(operand);
                self.emit(Op::Convert(&expr.ty), at);
            }
            ExprKind::Construct(parts) if parts.is_empty() => self.zero(&expr.ty, at),
            ExprKind::Construct(parts) => {
                self.values(parts);
                self.emit(Op::Construct(&expr.ty, parts.len()), at);
            }
            ExprKind::Call(id, arguments) => self.call(*id, arguments, at),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, expr),
            ExprKind::Console(console) => {
                self.values(&console.values);
                self.emit(Op::Console(console), at);
            }
            ExprKind::Copy(_, value) => self.value(value),
            ExprKind::Block(block, value) => {
                self.quietly(|this| this.block(block));
                self.value(value);
            }
            ExprKind::Invalid => self.fail(has_error(at)),
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &'a [Expr], at: Span) {
        let callee = self.program.module.functions.get(&id).filter(|callee| callee.params.len() == arguments.len());
        let Some(callee) = callee else { return self.fail(has_error(at)) };
        for (position, argument) in arguments.iter().enumerate() {
            if !is_reference(callee, position) {
                self.value(argument);
                continue;
            }
            self.place(argument);
            let mut parts = std::iter::successors(Some(argument), |part| part.whole());
            if parts.any(|part| matches!(part.kind, ExprKind::Index(..))) {
                let spare = self.new_cell();
                self.emit(Op::SpareIfOutside(spare, &argument.ty), argument.origin);
            }
        }
        self.emit(Op::Call(id), at);
        self.pause_after_call(at);
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr], call: &'a Expr) {
        let at = call.origin;
        match (builtin.class(), arguments) {
            (BuiltinClass::Barrier, []) => {
                self.emit(Op::Barrier(builtin), at);
                self.emit(Op::Push(Value::Void), at);
            }
            (BuiltinClass::Barrier, [place, ..]) => {
                self.place(place);
                self.emit(Op::Barrier(builtin), at);
                self.emit(Op::Load(&call.ty), at);
                self.emit(Op::Barrier(builtin), at);
            }
            (BuiltinClass::Derivative, [operand]) if self.program.mode.draws => {
                self.value(operand);
                self.emit(Op::Derivative(builtin), at);
            }
            (BuiltinClass::Derivative, _) => self.fail(needs_gpu(builtin.name(), at)),
            (BuiltinClass::Texture, [texture, ..]) if !is_flat_texture(&texture.ty) => {
                self.fail(needs_gpu(builtin.name(), at));
            }
            _ if sampling::needs_gpu(builtin) => self.fail(needs_gpu(builtin.name(), at)),
            (class, [place, rest @ ..]) if class == BuiltinClass::Texture || !place_uses_of(builtin).is_empty() => {
                self.place(place);
                self.values(rest);
                self.emit(Op::PlaceBuiltin(builtin, rest.len(), &place.ty), at);
            }
            _ => {
                self.values(arguments);
                self.emit(Op::Builtin(builtin, arguments.len()), at);
            }
        }
    }

    /// As [`Self::place`], but a vector or a matrix is read before an index that may change it.
    fn place_to_read(&mut self, expr: &'a Expr) {
        let op = match &expr.kind {
            ExprKind::Index(whole, index) if !whole.ty.is_object() => {
                if runs_code(index) {
                    self.temporary(whole)
                } else {
                    self.place_to_read(whole)
                }
                self.value(index);
                Op::PlaceIndex
            }
            ExprKind::Swizzle(vector, swizzle) => {
                self.place_to_read(vector);
                Op::PlaceSwizzle(*swizzle)
            }
            _ => return self.place(expr),
        };
        self.emit(op, expr.origin);
    }

    /// The place of a new cell that holds the value.
    fn temporary(&mut self, expr: &'a Expr) {
        let cell = self.new_cell();
        self.value(expr);
        self.emit(Op::Set(cell), expr.origin);
        self.emit(Op::PlaceOfLocal(cell), expr.origin);
    }

    /// An expression that is no place gets a temporary.
    fn place(&mut self, expr: &'a Expr) {
        let op = match &expr.kind {
            ExprKind::Local(local) => match self.references.iter().position(|reference| reference == local) {
                Some(number) => Op::PlaceOfReference(number),
                None => Op::PlaceOfLocal(local.0 as usize),
            },
            ExprKind::Global(id) => match self.program.module.globals.get_index_of(id) {
                Some(position) => Op::PlaceOfGlobal(
                    self.program.privates.binary_search(&position).map_or(Cell::Shared(position), Cell::Own),
                ),
                None => return self.fail(has_error(expr.origin)),
            },
            ExprKind::Field(whole, field) => {
                self.place(whole);
                Op::PlaceField(*field)
            }
            ExprKind::Index(whole, index) => {
                self.place(whole);
                self.value(index);
                Op::PlaceIndex
            }
            ExprKind::Swizzle(vector, swizzle) => {
                self.place(vector);
                Op::PlaceSwizzle(*swizzle)
            }
            _ => return self.temporary(expr),
        };
        self.emit(op, expr.origin);
    }
}

fn runs_code(expr: &Expr) -> bool {
    Node::Expr(expr).any(|node| matches!(node, Node::Stmt(_) | Node::Expr(Expr { kind: ExprKind::Call(..), .. })))
}

fn is_flat_texture(ty: &Type) -> bool {
    let Type::Texture(ty) = ty else { return false };
    ty.dimension == Dimension::D2 && !ty.is_array && !ty.is_multisampled
}

pub fn has_error(at: Span) -> Error {
    Error::fault(at, "this code has an error")
}

fn needs_gpu(operation: &str, at: Span) -> Error {
    Error { kind: ErrorKind::NeedsGpu, message: format!("only a GPU can run this `{operation}`"), at }
}
