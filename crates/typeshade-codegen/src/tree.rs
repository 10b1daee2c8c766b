//! Small builders and walks that the passes share.

use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_diagnostics::Span;
use typeshade_ir::{
    Block, Builtin, Child, Expr, ExprKind, Function, Literal, LocalKind, Module, Node, Stmt, StmtKind, Swizzle, Type,
    UnaryOp,
};

pub fn assign(target: Expr, value: Expr, origin: Span) -> Stmt {
    Stmt::new(StmtKind::Assign { target, op: None, value }, origin)
}

pub fn branch(condition: Expr, then: Block, otherwise: Block, origin: Span) -> Stmt {
    Stmt::new(StmtKind::If { condition, then, otherwise }, origin)
}

/// `if (!condition) break`
pub fn break_unless(condition: Expr) -> Stmt {
    let origin = condition.origin;
    branch(not(condition), vec![Stmt::new(StmtKind::Break, origin)], Block::new(), origin)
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

pub fn word(value: u32, origin: Span) -> Expr {
    Expr::literal(Literal::U32(value), origin)
}

pub fn construct(parts: Vec<Expr>, ty: Type, origin: Span) -> Expr {
    Expr::new(ExprKind::Construct(parts), ty, origin)
}

pub fn builtin(builtin: Builtin, args: Vec<Expr>, ty: Type, origin: Span) -> Expr {
    Expr::new(ExprKind::Builtin(builtin, args), ty, origin)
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

/// The indexes of a place in evaluation order, after its base when that is no variable.
pub fn place_operands(place: &mut Expr) -> Vec<&mut Expr> {
    if place.whole().is_none() {
        return if place.root().is_some() { Vec::new() } else { vec![place] };
    }
    match &mut place.kind {
        ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => place_operands(whole),
        ExprKind::Index(whole, index) => {
            let mut operands = place_operands(whole);
            operands.push(index);
            operands
        }
        _ => Vec::new(),
    }
}

/// What `place` is a part of, at the deepest.
pub fn base_mut(place: &mut Expr) -> &mut Expr {
    if place.whole().is_none() {
        return place;
    }
    match &mut place.kind {
        ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _) => base_mut(whole),
        _ => unreachable!("only those have a whole"),
    }
}

pub fn any_node(function: &Function, test: impl Fn(Node<'_>) -> bool) -> bool {
    let mut found = false;
    function.walk(&mut |node| found = found || test(node));
    found
}

/// Hands `change` each function of the module without its body, and that body.
pub fn each_body(module: &mut Module, mut change: impl FnMut(&mut Function, &mut Block)) {
    for function in module.functions.values_mut().map(Arc::make_mut) {
        let mut body = std::mem::take(&mut function.body);
        change(function, &mut body);
        function.body = body;
    }
}

/// Changes every expression, children first.
pub fn rewrite(block: &mut Block, mut change: impl FnMut(&mut Expr)) {
    block.iter_mut().for_each(|stmt| stmt.rewrite(&mut change));
}

/// Replaces each statement, the inner ones first, by those that `change` pushes. No expression may hold a block.
pub fn expand(block: &mut Block, change: &mut impl FnMut(Stmt, &mut Block)) {
    for mut stmt in std::mem::take(block) {
        stmt.children_mut(|child| {
            if let Child::Block(inner) = child {
                expand(inner, change);
            }
        });
        change(stmt, block);
    }
}

/// Turns `target op= value` into `target = target op value`. Finding the target must have no effect.
pub fn spell_out_update(stmt: &mut Stmt) {
    if let StmtKind::Assign { target, op, value } = &mut stmt.kind
        && let Some(op) = op.take()
    {
        let kind = ExprKind::Binary(op, Box::new(target.clone()), Box::new(value.take()));
        *value = Expr::new(kind, target.ty.clone(), stmt.origin);
    }
}

/// A type's name, as a part of an identifier.
pub fn type_word(ty: &Type) -> String {
    let name = ty.to_string();
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}
