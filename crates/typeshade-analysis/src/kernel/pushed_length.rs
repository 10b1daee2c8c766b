//! Whether the caller of a kernel function learns how many elements it pushed.

use rustc_hash::FxHashSet;
use typeshade_ir::{
    BinaryOp, Block, Builtin, Child, Definitions, Expr, ExprKind, Function, FunctionId, LocalId, Root, Stmt, StmtKind,
    Type,
};

/// Whether `function` returns or stores the length that `array` has after the last push. The length may be converted,
/// or be a part of a larger value. What is computed from it does not count, since the caller may not get it back.
pub fn tells_length(module: &dyn Definitions, function: &Function, array: LocalId) -> bool {
    let mut flow = Flow::new(module, function);
    flow.arrays.insert(array);
    flow.block(&function.body);
    flow.is_returned || flow.is_stored
}

/// Follows the length through one function, in the order of its text.
struct Flow<'a> {
    module: &'a dyn Definitions,
    function: &'a Function,
    /// The parameters that are the array.
    arrays: FxHashSet<LocalId>,
    /// The variables that hold the length.
    holders: FxHashSet<Root>,
    is_returned: bool,
    is_stored: bool,
}

impl<'a> Flow<'a> {
    fn new(module: &'a dyn Definitions, function: &'a Function) -> Self {
        let (arrays, holders) = Default::default();
        Self { module, function, arrays, holders, is_returned: false, is_stored: false }
    }

    fn block(&mut self, block: &Block) {
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn child(&mut self, child: Child<&Expr, &Block>) {
        match child {
            Child::Expr(expr) => _ = self.holds(expr),
            Child::Block(block) => self.block(block),
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, init: Some(init) } => {
                if self.holds(init) {
                    self.holders.insert(Root::Local(*local));
                }
            }
            StmtKind::Assign { target, op, value } => self.assign(target, *op, value),
            StmtKind::Return(Some(value)) => self.is_returned |= self.holds(value),
            _ => stmt.children(|child| self.child(child)),
        }
    }

    fn assign(&mut self, target: &Expr, op: Option<BinaryOp>, value: &Expr) {
        let holds = self.holds(value);
        match target.root() {
            // The caller knows what the element held before.
            Some(Root::Local(local)) if self.function[local].ty.is_runtime_array() => {
                self.is_stored |= holds && matches!(op, None | Some(BinaryOp::Add));
            }
            Some(root) if holds && op.is_none() => _ = self.holders.insert(root),
            Some(root) if target.whole().is_none() => _ = self.holders.remove(&root),
            _ => {}
        }
    }

    fn is_array(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(local) if self.arrays.contains(&local))
    }

    /// Whether the value of `expr` holds the length.
    fn holds(&mut self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Local(local) => self.holders.contains(&Root::Local(*local)),
            ExprKind::Global(global) => self.holders.contains(&Root::Global(*global)),
            ExprKind::Builtin(Builtin::ArrayLength, arguments) => self.is_array(&arguments[0]),
            ExprKind::Builtin(Builtin::ArrayPush, arguments) if self.is_array(&arguments[0]) => {
                self.holders.clear();
                (self.is_returned, self.is_stored) = (false, false);
                false
            }
            ExprKind::Convert(value) => self.holds(value) && expr.ty != Type::BOOL,
            ExprKind::Construct(parts) => parts.iter().any(|part| self.holds(part)),
            ExprKind::Conditional(_, then, otherwise) => self.holds(then) && self.holds(otherwise),
            ExprKind::Block(block, value) => {
                self.block(block);
                self.holds(value)
            }
            ExprKind::Call(callee, arguments) => self.call(*callee, arguments),
            _ => {
                expr.children(|child| self.child(child));
                false
            }
        }
    }

    fn call(&mut self, callee: FunctionId, arguments: &[Expr]) -> bool {
        let callee = &self.module[callee];
        let mut inner = Self::new(self.module, callee);
        for (param, argument) in callee.params.iter().zip(arguments) {
            if self.is_array(argument) {
                inner.arrays.insert(param.local);
            } else if self.holds(argument) {
                inner.holders.insert(Root::Local(param.local));
            }
        }
        if !inner.arrays.is_empty() || !inner.holders.is_empty() {
            inner.block(&callee.body);
        }
        self.is_stored |= inner.is_stored;
        inner.is_returned
    }
}
