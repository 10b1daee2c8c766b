//! Runs the inner sums of four neighbouring cells side by side. JavaScript rounds each `f32` addition in two more steps,
//! and a processor would wait for those. Each sum keeps its order.

use std::sync::Arc;

use typeshade_analysis::Analysis;
use typeshade_ir::build::{Operand, each_block, literal, looping, rewrite, stmt, update};
use typeshade_ir::{
    BinaryOp, Block, Expr, ExprKind, Function, Literal, Local, LocalId, LocalKind, Loop, Module, Node, Root, Stmt,
    StmtKind, Type,
};

use super::plain_loops::{Rising, changed_by, declared_in, is_small, reads_none};

const CELLS: u32 = 4;

/// Changes the kernel functions in `module`.
pub fn kernels(analysis: &Analysis, module: &mut Module) {
    for (id, kernel) in analysis.kernels.iter().filter(|(_, kernel)| kernel.pushed.is_empty()) {
        let adds = |it: &Local| matches!(it.ty, Type::Collection(_));
        if analysis.module[*id].locals.iter().any(adds) {
            continue;
        }
        let mut function = analysis.module[*id].clone();
        let mut body = std::mem::take(&mut function.body);
        each_block(&mut body, &mut |block| {
            for next in block {
                let is_in_order =
                    |it: &Loop| kernel.folds_in(it).is_empty() && kernel.float_scatters_at(it.header).next().is_none();
                if let StmtKind::Loop(looped) = &next.kind
                    && !Node::Stmt(next)
                        .any(|it| matches!(it, Node::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) if !is_in_order(it)))
                    && let Some(both) = interleaved(analysis, &mut function, looped)
                {
                    next.kind = StmtKind::Block(both);
                }
            }
        });
        function.body = body;
        module.functions.insert(*id, Arc::new(function));
    }
}

/// A loop over groups of cells, and then `outer` for the rest.
fn interleaved(analysis: &Analysis, function: &mut Function, outer: &Loop) -> Option<Block> {
    let Rising { counter, bound } = Rising::of(&analysis.module, &analysis.effects, function, outer)?;
    let position = outer.body.iter().position(Stmt::holds_loop)?;
    let (early, after) = outer.body.split_at(position + 1);
    let StmtKind::Loop(inner) = &early[position].kind else { return None };
    can_run_early(analysis, counter, early, inner, after).then_some(())?;

    let (cell, scalar) = (function.read(counter, outer.header), bound.ty.scalar()?);
    let number = |value: u32| literal(Literal::of(scalar, value.into()));
    let own: Vec<LocalId> = [&early[..position], &inner.body, after].into_iter().flat_map(declared_in).collect();
    let mut parts = [early[..position].to_vec(), inner.body.clone(), after.to_vec()];
    for offset in 1..CELLS {
        let mut copies = [early[..position].to_vec(), inner.body.clone(), after.to_vec()];
        copies[0].insert(0, stmt(StmtKind::Let { local: counter, init: None }));
        for &local in own.iter().chain([&counter]) {
            let copy = function.add_local(
                function[local].name.clone(),
                function[local].ty.clone(),
                function[local].kind,
                outer.header,
            );
            copies.iter_mut().for_each(|block| rename(block, local, copy));
        }
        if let StmtKind::Let { local, init } = &mut copies[0][0].kind {
            (function.locals[local.0 as usize].kind, *init) = (LocalKind::Const, Some((&cell).plus(number(offset))));
        }
        parts.iter_mut().zip(copies).for_each(|(part, copy)| part.extend(copy));
    }
    let [before, body, after] = parts;
    let sums = stmt(StmtKind::Loop(Box::new(Loop { body, ..(**inner).clone() })));
    let has_group = bound.clone().convert(Type::F64).minus(cell.clone().convert(Type::F64));
    let has_group = has_group.op(BinaryOp::GreaterEqual, literal(Literal::F64(CELLS.into())));
    let groups = looping(
        Vec::new(),
        has_group,
        vec![update(cell, BinaryOp::Add, number(CELLS))],
        [before, vec![sums], after].concat(),
    );
    let rest = stmt(StmtKind::Loop(Box::new(Loop { init: Block::new(), ..outer.clone() })));
    Some([outer.init.clone(), vec![groups, rest]].concat())
}

/// Whether `early`, which ends with the loop `inner`, sums floats, and may run before the last cell's `after`.
fn can_run_early(analysis: &Analysis, counter: LocalId, early: &[Stmt], inner: &Loop, after: &[Stmt]) -> bool {
    let effects = &analysis.effects;
    let adds_floats = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Assign { target, .. } if target.ty == Type::F32);
    let jumps = |stmt: &Stmt| stmt.may_leave(&[StmtKind::Break, StmtKind::Continue]);
    let is_plain = inner.body.iter().any(adds_floats)
        && is_small(early)
        && is_small(after)
        && !early.iter().chain(&inner.body).chain(after).any(jumps)
        && !inner.body.iter().chain(after).any(Stmt::holds_loop);
    let own: Vec<Root> = declared_in(early).into_iter().map(Root::Local).collect();
    let mut is_quiet = changed_by(effects, early).iter().all(|root| own.contains(root));
    early
        .iter()
        .for_each(|stmt| effects.specials(Node::Stmt(stmt), &mut |special, _| is_quiet &= !special.is_observable()));
    let stored: Vec<Root> = changed_by(effects, after).into_iter().filter(|root| !own.contains(root)).collect();

    let inner_counters = changed_by(effects, &[&inner.init[..], &inner.update].concat());
    let mut of_cell = [changed_by(effects, &early[..early.len() - 1]), changed_by(effects, &inner.body)].concat();
    let is_shared = !inner_counters.iter().any(|root| of_cell.contains(root));
    of_cell.push(Root::Local(counter));
    let mut header =
        inner.init.iter().chain(&inner.update).map(Node::Stmt).chain(inner.condition.iter().map(Node::Expr));
    is_plain
        && is_quiet
        && is_shared
        && header.all(|node| reads_none(effects, node, &of_cell))
        && early.iter().all(|stmt| reads_none(effects, Node::Stmt(stmt), &stored))
}

fn rename(block: &mut Block, from: LocalId, to: LocalId) {
    rewrite(block, |expr: &mut Expr| {
        if expr.kind == ExprKind::Local(from) {
            expr.kind = ExprKind::Local(to);
        }
    });
    each_block(block, &mut |block| {
        for stmt in block {
            match &mut stmt.kind {
                StmtKind::Let { local, .. } if *local == from => *local = to,
                _ => {}
            }
        }
    });
}
