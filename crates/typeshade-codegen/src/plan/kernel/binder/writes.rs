//! Turns the writes of each scatter into calls.

use typeshade_analysis::accumulation::Accumulation;
use typeshade_ir::build::{Operand, each_block, evaluate};
use typeshade_ir::{Expr, Function, Stmt, StmtKind};

use super::Binder;

impl Binder {
    pub(super) fn scatter_writes(&self, function: &mut Function) {
        if self.scatters.is_empty() {
            return;
        }
        each_block(&mut function.body, &mut |block| {
            for stmt in block {
                if let Some(call) = self.scatter_call(stmt) {
                    *stmt = Stmt { origin: stmt.origin, ..evaluate(call) };
                }
            }
        });
    }

    fn scatter_call(&self, stmt: &Stmt) -> Option<Expr> {
        self.scatters.iter().find_map(|(scatter, callee)| {
            let (index, operand) = match (scatter.combine, &stmt.kind) {
                (None, StmtKind::Assign { target, value, .. }) => (scatter.index_of(target)?, value.clone()),
                (None, _) => return None,
                (Some(_), _) => {
                    let accumulation = Accumulation::of(stmt)?;
                    (scatter.index_of(accumulation.target)?, accumulation.operand())
                }
            };
            Some(callee.call([index.to_u32(), operand]))
        })
    }
}
