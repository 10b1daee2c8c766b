//! Writes that cannot stay as they are: scatters become atomics, and a write that may lie past the end of its array
//! gets a guard, since a driver may otherwise move it to the last element.

use typeshade_analysis::kernel::combining;
use typeshade_ir::{Block, Expr, ExprKind, Function, LocalId, LocalKind, Node, Root, Stmt, StmtKind};

use super::Binder;
use crate::plan::code::{Operand, each_block, evaluate, when};

impl Binder {
    pub(super) fn protect_writes(&self, function: &mut Function) {
        let mut body = std::mem::take(&mut function.body);
        each_block(&mut body, &mut |block| {
            for stmt in std::mem::take(block) {
                self.protect(stmt, function, block);
            }
        });
        function.body = body;
    }

    fn protect(&self, mut stmt: Stmt, function: &mut Function, out: &mut Block) {
        let origin = stmt.origin;
        let written = if let StmtKind::Assign { target, .. } = &stmt.kind { element_of(target) } else { None };
        let Some((container, index)) = written.and_then(|(array, index)| Some((self.containers.get(&array)?, index)))
        else {
            return out.push(stmt);
        };
        if let Some((scatter, combined)) = container.scatter.as_ref().zip(combining(&stmt)) {
            let call = scatter.callee.call([index.to_u32(), combined.operand.clone()]);
            return out.push(Stmt { origin, ..evaluate(call) });
        }
        let (StmtKind::Assign { target, value, .. }, true) = (&mut stmt.kind, self.guards_writes) else {
            return out.push(stmt);
        };
        let mut evaluate_early = |name: &str, expr: &mut Expr| {
            if !matches!(expr.kind, ExprKind::Literal(_)) {
                let local = function.add_local(name, expr.ty.clone(), LocalKind::Const, origin);
                let init = std::mem::replace(expr, function.read(local, expr.origin));
                out.push(Stmt::new(StmtKind::Let { local, init: Some(init) }, origin));
            }
        };
        // What the statement does beside writing must happen even when the write is dropped.
        let has_effects = may_have_effects(target) || may_have_effects(value);
        each_index(target, &mut |index| {
            if has_effects || !matches!(index.kind, ExprKind::Local(_)) {
                evaluate_early("at", index);
            }
        });
        if has_effects {
            evaluate_early("value", value);
        }
        let (_, index) = element_of(target).expect("the target is still an element");
        let is_inside = index.to_u32().below(container.capacity.as_ref().expect("a guarded array has its capacity"));
        out.push(Stmt { origin, ..when(is_inside, [stmt]) });
    }
}

/// The array and the index, if `place` lies in an element of an unsized array that is a local.
pub fn element_of(place: &Expr) -> Option<(LocalId, &Expr)> {
    std::iter::successors(Some(place), |part| part.whole()).find_map(|part| match &part.kind {
        ExprKind::Index(array, index) if array.ty.is_runtime_array() => match array.root()? {
            Root::Local(array) => Some((array, &**index)),
            Root::Global(_) => None,
        },
        _ => None,
    })
}

/// In the order of evaluation.
fn each_index(place: &mut Expr, visit: &mut impl FnMut(&mut Expr)) {
    match &mut place.kind {
        ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => each_index(whole, visit),
        ExprKind::Index(whole, index) => {
            each_index(whole, visit);
            visit(index);
        }
        _ => {}
    }
}

pub fn may_have_effects(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |node| found |= matches!(node, Node::Stmt(_) | Node::Expr(Expr { kind: ExprKind::Call(..), .. })));
    found
}
