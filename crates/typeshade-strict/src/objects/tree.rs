//! Questions about types and expressions, and walks, that the steps of the object pass share.

use smallvec::SmallVec;
pub use typeshade_analysis::identity::{is_object, optional_payload};
use typeshade_diagnostics::Span;
use typeshade_ir::build;
use typeshade_ir::{Block, Expr, ExprKind, Function, FunctionId, Length, LocalId, Node, Root, Stmt, StmtKind, Type};

use super::Program;

pub fn is_handle(ty: &Type) -> bool {
    matches!(ty, Type::Texture(_) | Type::Sampler { .. })
}

/// Whether a local variable can hold it.
pub fn is_copyable(ty: &Type) -> bool {
    !ty.contains(&|part| match part {
        Type::Array(array) => !matches!(array.length, Length::Fixed(_)),
        Type::Atomic(_) | Type::Collection(_) => true,
        _ => is_handle(part),
    })
}

/// An expression and what it is a part of, from the outside in.
pub fn spine(expr: &Expr) -> impl Iterator<Item = &Expr> {
    std::iter::successors(Some(expr), |expr| expr.whole())
}

/// What the fields, indexes and swizzles of `expr` start from.
pub fn base(expr: &Expr) -> &Expr {
    spine(expr).last().unwrap_or(expr)
}

pub fn whole_mut(expr: &mut Expr) -> Option<&mut Expr> {
    match &mut expr.kind {
        ExprKind::Field(whole, _) | ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => Some(whole),
        _ => None,
    }
}

pub fn root_local(place: &Expr) -> Option<LocalId> {
    match place.root()? {
        Root::Local(local) => Some(local),
        Root::Global(_) => None,
    }
}

/// The fields that lead from the base to `expr`, if nothing else does.
pub fn field_path(expr: &Expr) -> Option<SmallVec<[u32; 2]>> {
    match &expr.kind {
        ExprKind::Field(whole, field) => field_path(whole).map(|mut fields| {
            fields.push(*field);
            fields
        }),
        ExprKind::Index(..) | ExprKind::Swizzle(..) => None,
        _ => Some(SmallVec::new()),
    }
}

pub fn declare(local: LocalId, init: Expr) -> Stmt {
    let origin = init.origin;
    Stmt::new(StmtKind::Let { local, init: Some(init) }, origin)
}

/// Makes `expr` run `prelude` first.
pub fn prepend(prelude: Block, expr: &mut Expr) {
    if !prelude.is_empty() {
        let value = expr.take();
        let (ty, origin) = (value.ty.clone(), value.origin);
        *expr = Expr::new(ExprKind::Block(prelude, Box::new(value)), ty, origin);
    }
}

pub fn drop_real_copies(function: &mut Function) {
    build::rewrite(&mut function.body, |expr| {
        if let ExprKind::Copy(_, inner) = &mut expr.kind {
            *expr = inner.take();
        }
    });
}

/// An assignment, or an argument that the callee writes.
#[derive(Clone, Copy)]
pub struct Write<'a> {
    pub place: &'a Expr,
    pub at: Span,
    /// The callee, and the position of its parameter.
    pub by: Option<(FunctionId, usize)>,
    /// Whether `place` itself may be assigned, and not only a part of it.
    pub is_whole: bool,
}

impl Program<'_> {
    pub(super) fn each_write<'f>(&self, function: &'f Function, visit: &mut impl FnMut(Write<'f>)) {
        function.walk(&mut |node| self.writes_at(node, visit));
    }

    /// The writes of this very node.
    pub(super) fn writes_at<'f>(&self, node: Node<'f>, visit: &mut impl FnMut(Write<'f>)) {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::Assign { target, .. }, origin }) => {
                visit(Write { place: target, at: *origin, by: None, is_whole: true });
            }
            Node::Expr(Expr { kind: ExprKind::Call(id, arguments), origin, .. }) => {
                let Some(effects) = self.effects().get(*id) else { return };
                for (position, (place, param)) in arguments.iter().zip(&effects.params).enumerate() {
                    if param.is_written && !is_handle(&place.ty) {
                        let is_whole = self.callee(*id).call.assigned_params.contains(&position);
                        visit(Write { place, at: *origin, by: Some((*id, position)), is_whole });
                    }
                }
            }
            _ => {}
        }
    }

    /// For each local, whether something other than its declaration assigns it whole.
    pub(super) fn assigned_locals(&self, function: &Function) -> Vec<bool> {
        let mut assigned = vec![false; function.locals.len()];
        self.each_write(function, &mut |write| {
            if let ExprKind::Local(local) = write.place.kind {
                assigned[local.0 as usize] |= write.is_whole;
            }
        });
        assigned
    }
}
