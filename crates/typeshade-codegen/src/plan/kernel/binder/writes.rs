//! Turns the writes of a scatter into calls of its atomics.

use typeshade_analysis::kernel::combining;
use typeshade_ir::build::{Operand, each_block, evaluate};
use typeshade_ir::{Expr, ExprKind, Function, LocalId, Root, Stmt};

use super::Binder;

impl Binder {
    pub(super) fn scatter_writes(&self, function: &mut Function) {
        each_block(&mut function.body, &mut |block| {
            for stmt in block {
                if let Some(call) = self.scatter_call(stmt) {
                    *stmt = Stmt { origin: stmt.origin, ..evaluate(call) };
                }
            }
        });
    }

    fn scatter_call(&self, stmt: &Stmt) -> Option<Expr> {
        let combined = combining(stmt)?;
        let (array, index) = element_of(combined.target)?;
        let scatter = self.containers.get(&array)?.scatter.as_ref()?;
        Some(scatter.callee.call([index.to_u32(), combined.operand.clone()]))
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
