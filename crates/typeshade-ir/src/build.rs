//! The one way to write core IR by hand. What it makes has no origin, until it is [located](Expr::located).

use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_diagnostics::Span;

use crate::{
    BinaryOp, Block, Builtin, Child, Expr, ExprKind, Field, Function, FunctionId, FunctionKind, Literal, LocalId,
    LocalKind, Loop, LoopForm, Param, Passing, Stmt, StmtKind, StructType, Swizzle, Type, UnaryOp,
};

/// An expression, or a `u32` literal.
pub trait Operand: Sized {
    fn expr(self) -> Expr;

    fn op(self, op: BinaryOp, right: impl Operand) -> Expr {
        self.expr().binary(op, right.expr())
    }

    /// Adding a literal 0 adds no code.
    fn plus(self, right: impl Operand) -> Expr {
        match (self.expr(), right.expr()) {
            (zero, other) | (other, zero) if is_literal(&zero, 0.0) => other,
            (left, right) => left.binary(BinaryOp::Add, right),
        }
    }

    fn minus(self, right: impl Operand) -> Expr {
        let right = right.expr();
        if is_literal(&right, 0.0) { self.expr() } else { self.op(BinaryOp::Subtract, right) }
    }

    fn times(self, right: impl Operand) -> Expr {
        let right = right.expr();
        if is_literal(&right, 1.0) { self.expr() } else { self.op(BinaryOp::Multiply, right) }
    }

    fn over(self, right: impl Operand) -> Expr {
        let right = right.expr();
        if is_literal(&right, 1.0) { self.expr() } else { self.op(BinaryOp::Divide, right) }
    }

    fn over_rounding_up(self, divisor: u32) -> Expr {
        self.plus(divisor - 1).over(divisor)
    }

    fn below(self, right: impl Operand) -> Expr {
        self.op(BinaryOp::Less, right)
    }

    fn above(self, right: impl Operand) -> Expr {
        self.op(BinaryOp::Greater, right)
    }

    fn equals(self, right: impl Operand) -> Expr {
        self.op(BinaryOp::Equal, right)
    }

    fn at_most(self, right: impl Operand) -> Expr {
        let left = self.expr();
        builtin(Builtin::Min, left.ty.clone(), [left, right.expr()])
    }

    fn at_least(self, right: impl Operand) -> Expr {
        let left = self.expr();
        builtin(Builtin::Max, left.ty.clone(), [left, right.expr()])
    }

    /// The same bits. A shader may not convert a negative literal.
    fn to_u32(self) -> Expr {
        let integer = self.expr();
        match integer.kind {
            ExprKind::Literal(literal) => (literal.as_integer().unwrap_or(0) as u32).expr(),
            _ => integer.convert(Type::U32),
        }
    }

    fn element(self, index: impl Operand) -> Expr {
        self.expr().at(index.expr())
    }

    fn component(self, lane: u8) -> Expr {
        swizzle(self.expr(), [lane]).located(Span::default())
    }

    /// `self ? then : otherwise`
    fn choose(self, then: impl Operand, otherwise: impl Operand) -> Expr {
        let then = then.expr();
        let ty = then.ty.clone();
        generated(ExprKind::Conditional(Box::new(self.expr()), Box::new(then), Box::new(otherwise.expr())), ty)
    }
}

impl Operand for Expr {
    fn expr(self) -> Expr {
        self
    }
}

impl Operand for &Expr {
    fn expr(self) -> Expr {
        self.clone()
    }
}

impl Operand for u32 {
    fn expr(self) -> Expr {
        word(self)
    }
}

fn is_literal(expr: &Expr, value: f64) -> bool {
    matches!(expr.kind, ExprKind::Literal(literal) if literal.as_f64() == value)
}

impl Expr {
    /// The same expression, as one that stands for `origin`. Its parts keep theirs.
    pub fn located(self, origin: Span) -> Self {
        Self { origin, ..self }
    }
}

impl Stmt {
    pub fn located(self, origin: Span) -> Self {
        Self { origin, ..self }
    }
}

pub fn generated(kind: ExprKind, ty: Type) -> Expr {
    Expr::new(kind, ty, Span::default())
}

pub fn literal(literal: Literal) -> Expr {
    Expr::literal(literal, Span::default())
}

pub fn word(value: u32) -> Expr {
    literal(Literal::U32(value))
}

pub fn builtin(builtin: Builtin, ty: Type, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    generated(ExprKind::Builtin(builtin, arguments.into_iter().collect()), ty)
}

pub fn construct(ty: Type, parts: impl IntoIterator<Item = Expr>) -> Expr {
    generated(ExprKind::Construct(parts.into_iter().collect()), ty)
}

/// `if (!condition) break`
pub fn break_unless(condition: Expr) -> Stmt {
    let origin = condition.origin;
    when(not(condition), [stmt(StmtKind::Break).located(origin)]).located(origin)
}

pub fn not(condition: Expr) -> Expr {
    match condition.kind {
        ExprKind::Unary(UnaryOp::Not, inner) => *inner,
        _ => {
            let (ty, origin) = (condition.ty.clone(), condition.origin);
            Expr::new(ExprKind::Unary(UnaryOp::Not, Box::new(condition)), ty, origin)
        }
    }
}

pub fn swizzle(vector: Expr, lanes: impl IntoIterator<Item = u8>) -> Expr {
    let (swizzle, origin) = (Swizzle::new(lanes), vector.origin);
    let ty = match (vector.ty.scalar(), swizzle.lanes().len()) {
        (Some(scalar), 1) => Type::Scalar(scalar),
        (Some(scalar), size) => Type::Vector(scalar, size as u8),
        (None, _) => Type::Invalid,
    };
    Expr::new(ExprKind::Swizzle(Box::new(vector), swizzle), ty, origin)
}

/// Declares a hidden local in `out`, and gives a read of it.
pub fn hold(function: &mut Function, name: impl Into<SmolStr>, kind: LocalKind, value: Expr, out: &mut Block) -> Expr {
    let origin = value.origin;
    let local = function.add_local(name, value.ty.clone(), kind, origin);
    out.push(Stmt::new(StmtKind::Let { local, init: Some(value) }, origin));
    function.read(local, origin)
}

pub fn struct_type(name: impl Into<SmolStr>, fields: impl IntoIterator<Item = (SmolStr, Type)>) -> Type {
    let mut unique: Vec<Field> = Vec::new();
    for (name, ty) in fields {
        let name = first_free(&name, |name| unique.iter().any(|field| field.name == name));
        unique.push(Field { name, ty });
    }
    Type::Struct(Arc::new(StructType::new(0, name.into(), unique, Span::default())))
}

/// `name`, or else `name_2`, `name_3` and so on.
pub fn first_free(name: &str, is_taken: impl Fn(&str) -> bool) -> SmolStr {
    let mut free = SmolStr::new(name);
    let mut number = 1;
    while is_taken(&free) {
        number += 1;
        free = format!("{name}_{number}").into();
    }
    free
}

/// `decay_loop` and `Args` give `DecayLoopArgs`.
pub fn type_name(owner: &str, noun: &str) -> String {
    let capitalized = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    owner.split('_').map(capitalized).collect::<String>() + noun
}

pub fn stmt(kind: StmtKind) -> Stmt {
    Stmt::new(kind, Span::default())
}

pub fn assign(target: impl Operand, value: impl Operand) -> Stmt {
    stmt(StmtKind::Assign { target: target.expr(), op: None, value: value.expr() })
}

pub fn update(target: impl Operand, op: BinaryOp, value: impl Operand) -> Stmt {
    stmt(StmtKind::Assign { target: target.expr(), op: Some(op), value: value.expr() })
}

pub fn evaluate(expr: Expr) -> Stmt {
    stmt(StmtKind::Evaluate(expr))
}

pub fn returning(value: impl Operand) -> Stmt {
    stmt(StmtKind::Return(Some(value.expr())))
}

pub fn when(condition: Expr, then: impl IntoIterator<Item = Stmt>) -> Stmt {
    either(condition, then, [])
}

pub fn either(condition: Expr, then: impl IntoIterator<Item = Stmt>, other: impl IntoIterator<Item = Stmt>) -> Stmt {
    stmt(StmtKind::If { condition, then: then.into_iter().collect(), otherwise: other.into_iter().collect() })
}

pub fn barrier(kind: Builtin) -> Stmt {
    evaluate(builtin(kind, Type::Void, []))
}

/// A function that can be called.
#[derive(Clone, Debug)]
pub struct Callee {
    pub id: FunctionId,
    pub result: Type,
}

impl Callee {
    pub fn call(&self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        generated(ExprKind::Call(self.id, arguments.into_iter().collect()), self.result.clone())
    }
}

/// A function that is being written.
pub struct Builder {
    pub function: Function,
}

impl Builder {
    pub fn new(name: impl Into<SmolStr>, result: Type) -> Self {
        let name = name.into();
        let function = Function {
            display_name: name.clone(),
            name,
            kind: FunctionKind::Plain,
            params: Vec::new(),
            result,
            locals: Vec::new(),
            body: Block::new(),
            origin: Span::default(),
            extent: Span::default(),
            has_errors: false,
        };
        Self { function }
    }

    /// With the locals of `source`, so that its statements can be moved in as they are.
    pub fn inside(source: &Function, name: impl Into<SmolStr>, result: Type) -> Self {
        let mut builder = Self::new(name, result);
        builder.function.locals.clone_from(&source.locals);
        builder
    }

    pub fn read(&self, local: LocalId) -> Expr {
        self.function.read(local, Span::default())
    }

    pub fn param(&mut self, name: &str, ty: Type) -> Expr {
        let local = self.function.add_local(name, ty, LocalKind::Param, Span::default());
        self.make_param(local)
    }

    pub fn make_param(&mut self, local: LocalId) -> Expr {
        self.function.locals[local.0 as usize].kind = LocalKind::Param;
        self.function.params.push(Param { local, passing: Passing::Value });
        self.read(local)
    }

    pub fn push(&mut self, stmt: Stmt) {
        self.function.body.push(stmt);
    }

    pub fn extend(&mut self, stmts: impl IntoIterator<Item = Stmt>) {
        self.function.body.extend(stmts);
    }

    /// Declares a local of the source, whatever it was there.
    pub fn redeclare(&mut self, local: LocalId, kind: LocalKind, init: Expr) {
        self.function.locals[local.0 as usize].kind = kind;
        self.push(stmt(StmtKind::Let { local, init: Some(init) }));
    }

    /// A new local, and its declaration for the caller to place.
    pub fn declaration(&mut self, name: &str, kind: LocalKind, init: impl Operand) -> (Expr, Stmt) {
        let init = init.expr();
        let local = self.function.add_local(name, init.ty.clone(), kind, Span::default());
        (self.read(local), stmt(StmtKind::Let { local, init: Some(init) }))
    }

    pub fn constant(&mut self, name: &str, init: impl Operand) -> Expr {
        let (local, declaration) = self.declaration(name, LocalKind::Const, init);
        self.push(declaration);
        local
    }

    /// An expression that costs nothing to repeat.
    pub fn unless_literal(&mut self, name: &str, value: &Expr) -> Expr {
        if matches!(value.kind, ExprKind::Literal(_)) { value.clone() } else { self.constant(name, value) }
    }

    pub fn variable(&mut self, name: &str, init: impl Operand) -> Expr {
        let (local, declaration) = self.declaration(name, LocalKind::Let, init);
        self.push(declaration);
        local
    }

    /// `for (let name = start; name < end; name op= step) body`
    pub fn count_up(
        &mut self,
        name: &str,
        (start, end): (impl Operand, impl Operand),
        (op, step): (BinaryOp, u32),
        body: impl FnOnce(&mut Self, &Expr) -> Block,
    ) -> Stmt {
        let (counter, declaration) = self.declaration(name, LocalKind::Let, start);
        let body = body(self, &counter);
        looping(vec![declaration], (&counter).below(end), vec![update(counter, op, step)], body)
    }

    /// Leaves out the locals that nothing declares.
    pub fn finish(self) -> Function {
        let mut function = self.function;
        let mut declared: Vec<LocalId> = function.params.iter().map(|param| param.local).collect();
        each_block(&mut function.body, &mut |block| {
            declared.extend(block.iter().filter_map(|stmt| match stmt.kind {
                StmtKind::Let { local, .. } => Some(local),
                _ => None,
            }));
        });
        declared.sort_unstable();
        declared.dedup();
        let renumber = |local: &mut LocalId| {
            *local = LocalId(declared.binary_search(local).expect("a pass uses only what it declares") as u32);
        };
        function.locals = declared.iter().map(|&local| function[local].clone()).collect();
        function.params.iter_mut().for_each(|param| renumber(&mut param.local));
        each_block(&mut function.body, &mut |block| {
            for stmt in block {
                if let StmtKind::Let { local, .. } = &mut stmt.kind {
                    renumber(local);
                }
            }
        });
        rewrite(&mut function.body, |expr| {
            if let ExprKind::Local(local) = &mut expr.kind {
                renumber(local);
            }
        });
        function
    }
}

pub fn looping(init: Block, condition: Expr, update: Block, body: Block) -> Stmt {
    let form = if init.is_empty() { LoopForm::While } else { LoopForm::For };
    let looped = Loop { form, init, condition: Some(condition), update, body, header: Span::default() };
    stmt(StmtKind::Loop(Box::new(looped)))
}

/// Changes every expression of a block, children first.
pub fn rewrite(block: &mut Block, mut change: impl FnMut(&mut Expr)) {
    block.iter_mut().for_each(|stmt| stmt.rewrite(&mut change));
}

/// Changes `block` and every block inside it, inner ones first.
pub fn each_block(block: &mut Block, change: &mut dyn FnMut(&mut Block)) {
    fn descend(child: Child<&mut Expr, &mut Block>, change: &mut dyn FnMut(&mut Block)) {
        match child {
            Child::Expr(expr) => expr.children_mut(|child| descend(child, change)),
            Child::Block(block) => each_block(block, change),
        }
    }
    for stmt in block.iter_mut() {
        stmt.children_mut(|child| descend(child, change));
    }
    change(block);
}
