//! Gives the elements of a grown array their meaning in JavaScript, where an index is not known to be inside it: a read
//! outside fails the call, and a write at the length appends. Such a function runs only on the CPU.

use std::sync::Arc;

use typeshade_analysis::effects::{EffectLookup, Effects};
use typeshade_analysis::kernel::{Kernels, unproved_elements};
use typeshade_analysis::survey::Survey;
use typeshade_ir::build::{Operand, builtin, each_block, either, evaluate, hold, rewrite, stmt};
use typeshade_ir::{Block, Builtin, Expr, ExprKind, Function, LocalId, LocalKind, Module, Stmt, StmtKind, Type};

/// It comes after the proof, which judges the loops as they are written.
pub fn check_indexes(module: &mut Module, effects: &mut Effects, kernels: &Kernels) {
    for &id in kernels.keys() {
        let Some(array) = module[id].grown_array() else { continue };
        if unproved_elements(&*module, &**effects, &module[id], effects.body(id)).is_empty() {
            continue;
        }
        let mut function = module[id].clone();
        let mut body = std::mem::take(&mut function.body);
        each_block(&mut body, &mut |block| block.iter_mut().for_each(|it| append_at_end(&mut function, array, it)));
        rewrite(&mut body, |expr| {
            if let ExprKind::Index(whole, index) = &mut expr.kind
                && whole.kind == ExprKind::Local(array)
            {
                let arguments = [Expr::clone(whole), index.take()];
                **index = builtin(Builtin::ArrayReach, arguments[1].ty.clone(), arguments).located(expr.origin);
            }
        });
        function.body = body;
        let (own, facts) = effects.of_function(&*module, &function, Survey::of(&function));
        effects.replace(id, own, facts);
        module.functions.insert(id, Arc::new(function));
    }
}

/// It stays one statement, since the facts of a kernel function count them.
fn append_at_end(function: &mut Function, array: LocalId, store: &mut Stmt) {
    let StmtKind::Assign { target: Expr { kind: ExprKind::Index(whole, index), .. }, op: None, value } =
        &mut store.kind
    else {
        return;
    };
    if whole.kind != ExprKind::Local(array) {
        return;
    }
    let mut block = Block::new();
    **index = hold(function, "at", LocalKind::Const, index.take(), &mut block);
    *value = hold(function, "value", LocalKind::Const, value.take(), &mut block);
    let length = builtin(Builtin::ArrayLength, Type::U32, [Expr::clone(whole)]);
    let is_at_end = Expr::clone(index).convert(Type::U32).equals(length);
    let push = evaluate(builtin(Builtin::ArrayPush, Type::Void, [Expr::clone(whole), value.clone()]));
    block.push(either(is_at_end, [push], [store.clone()]));
    *store = stmt(StmtKind::Block(block)).located(store.origin);
}
