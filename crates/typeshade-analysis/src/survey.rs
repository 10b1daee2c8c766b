//! What one walk over a function finds out for all passes, so that each can skip the functions that it has no work in.

use smallvec::SmallVec;
use typeshade_diagnostics::Span;
use typeshade_ir::{
    BinaryOp, Builtin, Child, Expr, ExprKind, Function, FunctionId, LoopForm, Node, Passing, Root, Scalar, Stmt,
    StmtKind, Type, UnaryOp,
};

use crate::identity::is_object;
use crate::operations::{Special, UseKind, place_uses_of};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey {
    /// The functions that the body calls, each with its first call.
    pub calls: SmallVec<[(FunctionId, Span); 2]>,
    pub traits: Traits,
}

/// Of the function's own body, leaving aside what it calls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    /// Its blocks, branches and loops. It nests no deeper than that.
    pub compounds: usize,
    /// The most parts that a constructor has.
    pub longest_list: usize,
    pub has_bare_declaration: bool,
    /// A `for` with a header of its own, or a `while`.
    pub has_written_loop: bool,
    pub has_block_expression: bool,
    pub has_special: bool,
    pub has_push: bool,
    pub has_copy: bool,
    /// It assigns an object or a part of a temporary, or indexes by a call.
    pub may_replace_object: bool,
    /// An object is a value in it, and not only what a field, an element or a length is taken from.
    pub holds_object: bool,
    /// A built-in that writes is part of a larger statement.
    pub has_nested_write: bool,
    /// It assigns to a global or to a reference parameter, other than into a part of an `InOut` one.
    pub assigns_outside: bool,
    /// It subtracts or negates a float, or has a negative one as more than an argument.
    pub has_negative_float: bool,
    pub reads_float_global: bool,
    pub has_unsigned_difference: bool,
}

impl Survey {
    pub fn of(function: &Function) -> Self {
        let mut surveyor = Surveyor { function, calls: SmallVec::new(), traits: Traits::default() };
        function.body.iter().for_each(|stmt| surveyor.stmt(stmt));
        Self { calls: surveyor.calls, traits: surveyor.traits }
    }

    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.calls.iter().map(|&(callee, _)| callee)
    }
}

impl Traits {
    /// Visits every statement of `function`, parents first. It enters expressions only if one holds statements.
    pub fn each_stmt<'a>(self, function: &'a Function, visit: &mut impl FnMut(&'a Stmt)) {
        fn enter<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
            for stmt in block {
                visit(stmt);
                stmt.children(|child| {
                    if let Child::Block(block) = child {
                        enter(block, visit);
                    }
                });
            }
        }
        if !self.has_block_expression {
            return enter(&function.body, visit);
        }
        function.walk(&mut |node| {
            if let Node::Stmt(stmt) = node {
                visit(stmt);
            }
        });
    }
}

/// What an expression is to the node above it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    /// A part or the length is taken from it.
    Whole,
    Statement,
    /// Of a function that is no arithmetic.
    Argument,
    Other,
}

struct Surveyor<'a> {
    function: &'a Function,
    calls: SmallVec<[(FunctionId, Span); 2]>,
    traits: Traits,
}

impl Surveyor<'_> {
    fn child(&mut self, child: Child<&Expr, &Vec<Stmt>>) {
        match child {
            Child::Expr(expr) => self.expr(expr, Position::Other),
            Child::Block(block) => block.iter().for_each(|stmt| self.stmt(stmt)),
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let traits = &mut self.traits;
        match &stmt.kind {
            StmtKind::Evaluate(expr) => return self.expr(expr, Position::Statement),
            StmtKind::Let { init: None, .. } => traits.has_bare_declaration = true,
            StmtKind::Discard => traits.has_special = true,
            StmtKind::Assign { target, op, .. } => {
                traits.has_negative_float |= *op == Some(BinaryOp::Subtract);
                traits.has_unsigned_difference |= *op == Some(BinaryOp::Subtract) && target.ty == Type::U32;
                self.assignment(target);
            }
            StmtKind::Loop(looped) => {
                traits.compounds += 1;
                traits.has_written_loop |= matches!(looped.form, LoopForm::For | LoopForm::While);
            }
            StmtKind::Block(_) | StmtKind::If { .. } | StmtKind::Switch { .. } => traits.compounds += 1,
            _ => {}
        }
        stmt.children(|child| self.child(child));
    }

    fn assignment(&mut self, target: &Expr) {
        let root = target.root();
        self.traits.may_replace_object |= root.is_none() || is_object(&target.ty);
        self.traits.assigns_outside |= match root {
            Some(Root::Local(local)) => self.function.params.iter().any(|param| {
                let is_part_of_inout = param.passing == Passing::InOut && target.whole().is_some();
                param.local == local && param.passing != Passing::Value && !is_part_of_inout
            }),
            _ => true,
        };
    }

    fn expr(&mut self, expr: &Expr, position: Position) {
        let traits = &mut self.traits;
        let mut is_float = false;
        match expr.ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => {
                is_float = scalar == Scalar::F32;
                traits.has_special |= scalar == Scalar::F64;
            }
            _ => traits.holds_object |= position != Position::Whole && is_object(&expr.ty),
        }
        match &expr.kind {
            ExprKind::Local(_) | ExprKind::Invalid => return,
            ExprKind::Literal(literal) => {
                traits.has_negative_float |= is_float && position != Position::Argument && literal.as_f64() < 0.0;
                return;
            }
            ExprKind::Global(_) => return traits.reads_float_global |= is_float,
            ExprKind::Field(whole, _) => return self.expr(whole, Position::Whole),
            ExprKind::Index(whole, index) => {
                traits.may_replace_object |= matches!(index.kind, ExprKind::Call(..));
                self.expr(whole, Position::Whole);
                return self.expr(index, Position::Other);
            }
            ExprKind::Builtin(builtin, arguments) => {
                traits.has_special |= Special::of(Node::Expr(expr)).is_some();
                return self.builtin(*builtin, arguments, position);
            }
            ExprKind::Binary(BinaryOp::Subtract, ..) | ExprKind::Unary(UnaryOp::Negate, _) => {
                traits.has_negative_float |= is_float;
                traits.has_unsigned_difference |= expr.ty == Type::U32;
            }
            ExprKind::Call(callee, _) if self.calls.iter().all(|(seen, _)| seen != callee) => {
                self.calls.push((*callee, expr.origin));
            }
            ExprKind::Construct(parts) => traits.longest_list = traits.longest_list.max(parts.len()),
            ExprKind::Console(_) => traits.has_special = true,
            ExprKind::Copy(..) => traits.has_copy = true,
            ExprKind::Block(..) => {
                traits.compounds += 1;
                traits.has_block_expression = true;
            }
            _ => {}
        }
        expr.children(|child| self.child(child));
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], position: Position) {
        let uses = place_uses_of(builtin);
        self.traits.has_push |= builtin == Builtin::ArrayPush;
        self.traits.has_nested_write |= position != Position::Statement && uses.contains(&UseKind::Write);
        let rest = if builtin == Builtin::Fma { Position::Other } else { Position::Argument };
        for (number, argument) in arguments.iter().enumerate() {
            self.expr(argument, if number == 0 && !uses.is_empty() { Position::Whole } else { rest });
        }
    }
}
