//! Which code may pause.

use rustc_hash::FxHashMap;
use typeshade_ir::{BuiltinClass, ExprKind, FunctionId, GlobalId, Root, Stmt, StmtKind};

/// The most words that an invocation logs in one pass.
pub const LOG_CAPACITY: u32 = 16;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// The most words that it stores, or `u32::MAX`.
    pub stores: u32,
    /// Whether it reaches a barrier or an atomic.
    pub waits: bool,
}

impl Cost {
    pub const fn pauses(self) -> bool {
        self.waits || self.stores > LOG_CAPACITY
    }

    const fn then(self, next: Self) -> Self {
        Self { stores: self.stores.saturating_add(next.stores), waits: self.waits || next.waits }
    }

    fn or(self, other: Self) -> Self {
        Self { stores: self.stores.max(other.stores), waits: self.waits || other.waits }
    }
}

pub struct Costs<'a> {
    pub written: &'a [GlobalId],
    pub functions: FxHashMap<FunctionId, Cost>,
}

impl Costs<'_> {
    pub fn block(&self, block: &[Stmt]) -> Cost {
        block.iter().map(|stmt| self.stmt(stmt)).fold(Cost::default(), Cost::then)
    }

    /// An effect is always the whole expression of a declaration or of an `Evaluate`.
    pub fn stmt(&self, stmt: &Stmt) -> Cost {
        match &stmt.kind {
            StmtKind::Assign { target, .. } => {
                let is_stored = matches!(target.root(), Some(Root::Global(it)) if self.written.contains(&it));
                Cost { stores: is_stored.into(), waits: false }
            }
            StmtKind::Let { init: Some(expr), .. } | StmtKind::Evaluate(expr) => match &expr.kind {
                ExprKind::Call(callee, _) => self.functions[callee],
                ExprKind::Builtin(builtin, _) => {
                    Cost { stores: 0, waits: matches!(builtin.class(), BuiltinClass::Atomic | BuiltinClass::Barrier) }
                }
                _ => Cost::default(),
            },
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { then, otherwise, .. } => self.block(then).or(self.block(otherwise)),
            StmtKind::Switch { cases, .. } => {
                cases.iter().map(|it| self.block(&it.body)).fold(Cost::default(), Cost::or)
            }
            StmtKind::Loop(looped) => {
                let round = self.block(&looped.body).then(self.block(&looped.update));
                self.block(&looped.init).then(Cost { stores: round.stores.saturating_mul(u32::MAX), ..round })
            }
            _ => Cost::default(),
        }
    }
}
