//! Writes that cannot stay as they are: scatters become atomics, and a write that may lie past the end of its array
//! gets a guard, since a driver may otherwise move it to the last element.

use typeshade_analysis::kernel::{Combine, combining};
use typeshade_ir::{Block, Builtin, Expr, ExprKind, Function, LocalId, LocalKind, Node, Root, Stmt, StmtKind};

use super::Binder;
use crate::plan::code::{Operand, builtin, each_block, evaluate, when};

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
        let written = match &stmt.kind {
            StmtKind::Assign { target, .. } => element_of(target).map(|(array, _)| array),
            _ => None,
        };
        let container = written.and_then(|array| self.containers.get(&array));
        let Some(container) = container.filter(|it| it.is_scattered || self.guards_writes) else {
            return out.push(stmt);
        };
        let scatter = combining(&stmt).filter(|_| container.is_scattered).map(|it| (it.combine, it.operand.clone()));
        let StmtKind::Assign { target, value, .. } = &mut stmt.kind else { return };
        let mut evaluate_early = |name: &str, expr: &mut Expr| {
            if !matches!(expr.kind, ExprKind::Literal(_)) {
                let local = function.add_local(name, expr.ty.clone(), LocalKind::Const, origin);
                let init = std::mem::replace(expr, function.read(local, expr.origin));
                out.push(Stmt::new(StmtKind::Let { local, init: Some(init) }, origin));
            }
        };
        // What the statement does beside writing must happen even when the write is dropped.
        let mut operand = scatter.as_ref().map(|(_, operand)| operand.clone());
        let value = operand.as_mut().unwrap_or(value);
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
        let capacity = container.capacity.clone().expect("a guarded array has its capacity");
        let is_inside = index.clone().to_u32().below(capacity);
        if let Some(((combine, _), operand)) = scatter.zip(operand) {
            let place = container.elements.clone().expect("the array is bound").element(index);
            stmt = Stmt { origin, ..evaluate(builtin(atomic(combine), operand.ty.clone(), [place, operand])) };
        }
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

fn atomic(combine: Combine) -> Builtin {
    match combine {
        Combine::Add => Builtin::AtomicAdd,
        Combine::And => Builtin::AtomicAnd,
        Combine::Or => Builtin::AtomicOr,
        Combine::Xor => Builtin::AtomicXor,
        Combine::Min => Builtin::AtomicMin,
        Combine::Max => Builtin::AtomicMax,
        Combine::Multiply => unreachable!("a scatter by `*` has no GPU form"),
    }
}
