//! Walks over statements and expressions, in evaluation order.

use crate::{Block, Expr, ExprKind, Function, LocalId, Stmt, StmtKind};

/// A direct child of a statement or an expression.
pub enum Child<E, B> {
    Expr(E),
    Block(B),
}

macro_rules! children {
    ($name:ident, $iter:ident $(, $mut:tt)?) => {
        impl Expr {
            /// Calls `visit` on each direct child, in evaluation order.
            pub fn $name<'a>(&'a $($mut)? self, mut visit: impl FnMut(Child<&'a $($mut)? Expr, &'a $($mut)? Block>)) {
                match &$($mut)? self.kind {
                    ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Invalid => {}
                    ExprKind::Field(inner, _)
                    | ExprKind::Swizzle(inner, _)
                    | ExprKind::Unary(_, inner)
                    | ExprKind::Convert(inner)
                    | ExprKind::Copy(_, inner) => visit(Child::Expr(inner)),
                    ExprKind::Index(left, right) | ExprKind::Binary(_, left, right) => {
                        visit(Child::Expr(left));
                        visit(Child::Expr(right));
                    }
                    ExprKind::Conditional(condition, then, otherwise) => {
                        visit(Child::Expr(condition));
                        visit(Child::Expr(then));
                        visit(Child::Expr(otherwise));
                    }
                    ExprKind::Construct(parts) | ExprKind::Call(_, parts) | ExprKind::Builtin(_, parts) => {
                        parts.$iter().for_each(|part| visit(Child::Expr(part)));
                    }
                    ExprKind::Console(console) => console.values.$iter().for_each(|value| visit(Child::Expr(value))),
                    ExprKind::Block(block, value) => {
                        visit(Child::Block(block));
                        visit(Child::Expr(value));
                    }
                }
            }
        }

        impl Stmt {
            /// Calls `visit` on each direct child, in evaluation order.
            pub fn $name<'a>(&'a $($mut)? self, mut visit: impl FnMut(Child<&'a $($mut)? Expr, &'a $($mut)? Block>)) {
                match &$($mut)? self.kind {
                    StmtKind::Let { init: Some(expr), .. } | StmtKind::Return(Some(expr)) | StmtKind::Evaluate(expr) => {
                        visit(Child::Expr(expr));
                    }
                    StmtKind::Assign { target, value, .. } => {
                        visit(Child::Expr(target));
                        visit(Child::Expr(value));
                    }
                    StmtKind::Block(block) => visit(Child::Block(block)),
                    StmtKind::If { condition, then, otherwise } => {
                        visit(Child::Expr(condition));
                        visit(Child::Block(then));
                        visit(Child::Block(otherwise));
                    }
                    StmtKind::Switch { selector, cases } => {
                        visit(Child::Expr(selector));
                        cases.$iter().for_each(|case| visit(Child::Block(&$($mut)? case.body)));
                    }
                    StmtKind::Loop(looped) => {
                        visit(Child::Block(&$($mut)? looped.init));
                        if let Some(condition) = &$($mut)? looped.condition {
                            visit(Child::Expr(condition));
                        }
                        visit(Child::Block(&$($mut)? looped.body));
                        visit(Child::Block(&$($mut)? looped.update));
                    }
                    StmtKind::Let { init: None, .. }
                    | StmtKind::Return(None)
                    | StmtKind::Break
                    | StmtKind::Continue
                    | StmtKind::Discard
                    | StmtKind::Invalid => {}
                }
            }
        }
    };
}

children!(children, iter);
children!(children_mut, iter_mut, mut);

/// A statement or an expression, at any depth.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

impl<'a> Node<'a> {
    /// Visits this node and everything inside it, parents first.
    pub fn walk(self, visit: &mut impl FnMut(Self)) {
        match self {
            Self::Stmt(stmt) => stmt.walk(visit),
            Self::Expr(expr) => expr.walk(visit),
        }
    }

    /// Whether this node, or one inside it, passes `test`.
    pub fn any(self, test: impl Fn(Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found = found || test(node));
        found
    }
}

fn walk_child<'a>(child: Child<&'a Expr, &'a Block>, visit: &mut impl FnMut(Node<'a>)) {
    match child {
        Child::Expr(expr) => expr.walk(visit),
        Child::Block(block) => block.iter().for_each(|stmt| stmt.walk(visit)),
    }
}

fn rewrite_child(child: Child<&mut Expr, &mut Block>, change: &mut impl FnMut(&mut Expr)) {
    match child {
        Child::Expr(expr) => expr.rewrite(change),
        Child::Block(block) => block.iter_mut().for_each(|stmt| stmt.rewrite(change)),
    }
}

impl Expr {
    /// Visits this expression and everything inside it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        visit(Node::Expr(self));
        self.children(|child| walk_child(child, visit));
    }

    /// Whether this expression, or one inside it, passes `test`.
    pub fn any_part(&self, test: impl Fn(&Self) -> bool) -> bool {
        Node::Expr(self).any(|node| matches!(node, Node::Expr(part) if test(part)))
    }

    /// Whether it names `local` anywhere.
    pub fn mentions(&self, local: LocalId) -> bool {
        self.any_part(|part| part.kind == ExprKind::Local(local))
    }

    /// Whether a block with statements is inside it.
    pub fn holds_statements(&self) -> bool {
        Node::Expr(self).any(|node| matches!(node, Node::Stmt(_)))
    }

    /// Changes this expression and every one inside it, children first.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Expr)) {
        self.children_mut(|child| rewrite_child(child, change));
        change(self);
    }
}

impl Stmt {
    /// Visits this statement and everything inside it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        visit(Node::Stmt(self));
        self.children(|child| walk_child(child, visit));
    }

    /// Whether it is a loop, or holds one.
    pub fn holds_loop(&self) -> bool {
        Node::Stmt(self).any(|node| matches!(node, Node::Stmt(Self { kind: StmtKind::Loop(_), .. })))
    }

    /// Whether a `break` or a `continue` in it may leave it, where that jump is among `jumps`; or a `return` may.
    pub fn may_leave(&self, jumps: &[StmtKind]) -> bool {
        let inner: Vec<StmtKind> = match self.kind {
            StmtKind::Return(_) => return true,
            StmtKind::Break | StmtKind::Continue => return jumps.contains(&self.kind),
            StmtKind::Loop(_) => Vec::new(),
            StmtKind::Switch { .. } => jumps.iter().filter(|jump| **jump != StmtKind::Break).cloned().collect(),
            _ => jumps.to_vec(),
        };
        let mut found = false;
        self.children(|child| {
            found |= matches!(child, Child::Block(block) if block.iter().any(|it| it.may_leave(&inner)));
        });
        found
    }

    /// Changes every expression inside this statement, children first.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Expr)) {
        self.children_mut(|child| rewrite_child(child, change));
    }
}

impl Function {
    /// Visits everything in the body, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(Node<'a>)) {
        self.body.iter().for_each(|stmt| stmt.walk(visit));
    }
}

impl Expr {
    /// The indexes of a place in evaluation order, after its base when that is no variable.
    pub fn place_operands(&mut self) -> Vec<&mut Expr> {
        if self.whole().is_none() {
            return if self.root().is_some() { Vec::new() } else { vec![self] };
        }
        match &mut self.kind {
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => whole.place_operands(),
            ExprKind::Index(whole, index) => {
                let mut operands = whole.place_operands();
                operands.push(index);
                operands
            }
            _ => Vec::new(),
        }
    }

    /// What a place is a part of, at the deepest.
    pub fn base_mut(&mut self) -> &mut Expr {
        if self.whole().is_none() {
            return self;
        }
        match &mut self.kind {
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _) => whole.base_mut(),
            _ => unreachable!("only those have a whole"),
        }
    }

    /// Whether two expressions are the same code, wherever they stand.
    pub fn is_same(&self, other: &Self) -> bool {
        use ExprKind::*;
        let all = |left: &[Expr], right: &[Expr]| {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left.is_same(right))
        };
        self.ty == other.ty
            && match (&self.kind, &other.kind) {
                (Literal(a), Literal(b)) => a == b,
                (Local(a), Local(b)) => a == b,
                (Global(a), Global(b)) => a == b,
                (Field(a, i), Field(b, j)) => i == j && a.is_same(b),
                (Swizzle(a, i), Swizzle(b, j)) => i == j && a.is_same(b),
                (Index(a, i), Index(b, j)) => a.is_same(b) && i.is_same(j),
                (Unary(f, a), Unary(g, b)) => f == g && a.is_same(b),
                (Binary(f, a, i), Binary(g, b, j)) => f == g && a.is_same(b) && i.is_same(j),
                (Conditional(a, i, x), Conditional(b, j, y)) => a.is_same(b) && i.is_same(j) && x.is_same(y),
                (Convert(a), Convert(b)) => a.is_same(b),
                (Construct(a), Construct(b)) => all(a, b),
                (Call(f, a), Call(g, b)) => f == g && all(a, b),
                (Builtin(f, a), Builtin(g, b)) => f == g && all(a, b),
                _ => false,
            }
    }
}
