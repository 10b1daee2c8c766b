//! Helper functions that generated code calls, written with Rust's operators on top of `typeshade_ir::build`.

use std::cell::RefCell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};
use std::sync::Arc;

use typeshade_diagnostics::Span;
use typeshade_ir::build::{self, Builder};
use typeshade_ir::{
    BinaryOp, Block, Builtin, Expr, ExprKind, Function, FunctionId, Literal, LocalKind, Module, OrderedMap, Scalar,
    Stmt, StmtKind, Type, UnaryOp, fingerprint,
};

/// The helpers that one pass has asked for.
#[derive(Default)]
pub struct Helpers {
    done: RefCell<OrderedMap<FunctionId, Arc<Function>>>,
    /// Those being written, the innermost last.
    open: RefCell<Vec<Function>>,
    terms: RefCell<Vec<Expr>>,
}

/// An expression. Each use repeats it, so [`Term::named`] one that is used twice.
#[derive(Clone, Copy)]
pub struct Term<'h> {
    helpers: &'h Helpers,
    index: usize,
}

impl Helpers {
    /// Appends the helpers to a module.
    pub fn add_to(self, module: &mut Module) {
        module.functions.extend(self.done.into_inner());
    }

    pub fn term(&self, expr: Expr) -> Term<'_> {
        let mut terms = self.terms.borrow_mut();
        terms.push(expr);
        Term { helpers: self, index: terms.len() - 1 }
    }

    pub fn number(&self, scalar: Scalar, value: f64) -> Term<'_> {
        self.term(build::literal(Literal::of(scalar, value)))
    }

    pub fn construct(&self, ty: Type, parts: &[Term<'_>]) -> Term<'_> {
        self.term(build::construct(ty, parts.iter().map(|part| part.expr())))
    }

    pub fn builtin(&self, builtin: Builtin, args: &[Term<'_>], ty: Type) -> Term<'_> {
        self.term(build::builtin(builtin, ty, args.iter().map(|arg| arg.expr())))
    }

    /// A call of a helper, with each argument under the name of its parameter. `body` takes the parameters and gives
    /// the result. It runs once for each name and list of argument types, so those must decide what it writes.
    pub fn call<'h>(
        &'h self,
        name: &str,
        args: &[(&str, Term<'h>)],
        body: impl FnOnce(&[Term<'h>]) -> Term<'h>,
    ) -> Term<'h> {
        self.call_keyed(name, (), args, body)
    }

    /// As [`Self::call`], for a helper that also depends on `key`.
    pub fn call_keyed<'h>(
        &'h self,
        name: &str,
        key: impl std::hash::Hash,
        args: &[(&str, Term<'h>)],
        body: impl FnOnce(&[Term<'h>]) -> Term<'h>,
    ) -> Term<'h> {
        let types: Vec<Type> = args.iter().map(|(_, arg)| arg.ty()).collect();
        let id = FunctionId(fingerprint(&("helper", name, key, &types)));
        if !self.done.borrow().contains_key(&id) {
            let mut code = Builder::new(name, Type::Void);
            let params: Vec<Term<'h>> = args.iter().map(|(name, arg)| self.term(code.param(name, arg.ty()))).collect();
            self.open.borrow_mut().push(code.function);
            let result = body(&params).expr();
            let mut function = self.open.borrow_mut().pop().expect("it was pushed above");
            function.result = result.ty.clone();
            function.body.push(build::returning(result));
            self.done.borrow_mut().insert(id, Arc::new(function));
        }
        let result = self.done.borrow()[&id].result.clone();
        self.term(build::generated(ExprKind::Call(id, args.iter().map(|(_, arg)| arg.expr()).collect()), result))
    }

    fn with_function<R>(&self, change: impl FnOnce(&mut Function) -> R) -> R {
        change(self.open.borrow_mut().last_mut().expect("only the body of a helper has statements"))
    }

    fn push(&self, stmt: Stmt) {
        self.with_function(|function| function.body.push(stmt));
    }

    fn declare(&self, name: &str, ty: Type, kind: LocalKind, init: Option<Expr>) -> Term<'_> {
        let local = self.with_function(|function| function.add_local(name, ty.clone(), kind, Span::default()));
        self.push(build::stmt(StmtKind::Let { local, init }));
        self.term(build::generated(ExprKind::Local(local), ty))
    }

    fn block(&self, write: impl FnOnce()) -> Block {
        let outer = self.with_function(|function| std::mem::take(&mut function.body));
        write();
        self.with_function(|function| std::mem::replace(&mut function.body, outer))
    }

    /// Declares a variable that starts at zero.
    pub fn variable(&self, name: &str, ty: Type) -> Term<'_> {
        self.declare(name, ty, LocalKind::Let, None)
    }

    pub fn assign(&self, target: Term<'_>, value: Term<'_>) {
        self.push(build::assign(target.expr(), value.expr()));
    }

    pub fn evaluate(&self, effect: Term<'_>) {
        self.push(build::evaluate(effect.expr()));
    }

    pub fn when(&self, condition: Term<'_>, then: impl FnOnce()) {
        self.push(build::when(condition.expr(), self.block(then)));
    }

    pub fn return_if(&self, condition: Term<'_>, value: Term<'_>) {
        self.when(condition, || self.push(build::returning(value.expr())));
    }

    /// A loop whose `u32` counter runs from 0 up to `count`.
    pub fn repeat<'h>(&'h self, count: u32, body: impl FnOnce(Term<'h>)) {
        let mut counter = self.number(Scalar::U32, 0.0);
        let init = self.block(|| counter = self.declare("i", Type::U32, LocalKind::Let, Some(counter.expr())));
        let (condition, step) = (counter.less(count).expr(), build::update(counter.expr(), BinaryOp::Add, 1));
        self.push(build::looping(init, condition, vec![step], self.block(|| body(counter))));
    }
}

/// A term, or a number that takes the scalar type of the term beside it.
pub trait Operand {
    fn beside(self, scalar: Scalar) -> Expr;
}

impl Operand for Term<'_> {
    fn beside(self, _: Scalar) -> Expr {
        self.expr()
    }
}

impl Operand for u32 {
    fn beside(self, scalar: Scalar) -> Expr {
        f64::from(self).beside(scalar)
    }
}

impl Operand for f64 {
    fn beside(self, scalar: Scalar) -> Expr {
        build::literal(Literal::of(scalar, self))
    }
}

impl<'h> Term<'h> {
    pub fn expr(self) -> Expr {
        self.helpers.terms.borrow()[self.index].clone()
    }

    /// The expression, as one that stands for `origin`.
    pub fn located(self, origin: Span) -> Expr {
        self.expr().located(origin)
    }

    pub fn ty(self) -> Type {
        self.helpers.terms.borrow()[self.index].ty.clone()
    }

    pub const fn helpers(self) -> &'h Helpers {
        self.helpers
    }

    /// A scalar of this term's element type.
    pub fn like(self, value: f64) -> Self {
        self.helpers.number(self.scalar(), value)
    }

    fn map(self, change: impl FnOnce(Expr) -> Expr) -> Self {
        self.helpers.term(change(self.expr()))
    }

    fn scalar(self) -> Scalar {
        self.ty().scalar().unwrap_or(Scalar::U32)
    }

    /// Declares a constant with this value, and gives a read of it.
    pub fn named(self, name: &str) -> Self {
        self.helpers.declare(name, self.ty(), LocalKind::Const, Some(self.expr()))
    }

    pub fn field(self, index: u32) -> Self {
        self.map(|whole| whole.field(index))
    }

    pub fn at(self, index: impl Operand) -> Self {
        self.map(|whole| whole.at(index.beside(Scalar::U32)))
    }

    pub fn swizzle(self, lanes: impl IntoIterator<Item = u8>) -> Self {
        self.map(|vector| build::swizzle(vector, lanes))
    }

    pub fn convert(self, ty: Type) -> Self {
        self.map(|value| value.convert(ty))
    }

    pub fn bitcast(self, ty: Type) -> Self {
        self.helpers.builtin(Builtin::Bitcast, &[self], ty)
    }

    /// Calls a built-in that keeps the type of its one argument.
    pub fn apply(self, builtin: Builtin) -> Self {
        self.helpers.builtin(builtin, &[self], self.ty())
    }

    /// `then` if this holds, and else `otherwise`. Both are scalars or vectors, and both may be evaluated.
    pub fn choose(self, then: Self, otherwise: impl Operand) -> Self {
        let [yes, no] = [then.expr(), otherwise.beside(then.scalar())].map(Box::new);
        self.map(|condition| build::generated(ExprKind::Conditional(Box::new(condition), yes, no), then.ty()))
    }

    pub fn binary(self, op: BinaryOp, right: impl Operand) -> Self {
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let right = right.beside(if is_shift { Scalar::U32 } else { self.scalar() });
        self.map(|left| left.binary(op, right))
    }

    pub fn less(self, right: impl Operand) -> Self {
        self.binary(BinaryOp::Less, right)
    }

    pub fn greater(self, right: impl Operand) -> Self {
        self.binary(BinaryOp::Greater, right)
    }

    pub fn equals(self, right: impl Operand) -> Self {
        self.binary(BinaryOp::Equal, right)
    }

    pub fn differs(self, right: impl Operand) -> Self {
        self.binary(BinaryOp::NotEqual, right)
    }

    pub fn and(self, right: Self) -> Self {
        self.binary(BinaryOp::And, right)
    }

    pub fn or(self, right: Self) -> Self {
        self.binary(BinaryOp::Or, right)
    }

    fn unary(self, op: UnaryOp) -> Self {
        self.map(|operand| build::generated(ExprKind::Unary(op, Box::new(operand)), self.ty()))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident),*) => {$(
        impl<R: Operand> $operator<R> for Term<'_> {
            type Output = Self;

            fn $method(self, right: R) -> Self {
                self.binary(BinaryOp::$op, right)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
operators!(BitAnd bitand BitAnd, BitOr bitor BitOr, BitXor bitxor BitXor, Shl shl ShiftLeft, Shr shr ShiftRight);

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(UnaryOp::Negate)
    }
}

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(if self.scalar() == Scalar::Bool { UnaryOp::Not } else { UnaryOp::Complement })
    }
}
