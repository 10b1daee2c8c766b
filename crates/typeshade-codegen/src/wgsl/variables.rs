//! What WGSL cannot assign: a parameter, a `let`, and several components at once.

use std::sync::Arc;

use smol_str::format_smolstr;
use typeshade_ir::build;
use typeshade_ir::{
    Block, Expr, ExprKind, Function, LocalId, LocalKind, Module, Node, Passing, Root, Scalar, Stmt, StmtKind, Type,
};

use crate::tree;

/// Afterwards a local that is assigned, or whose address is taken, is a `Let` or a reference parameter.
pub fn make_writable(module: &mut Module) {
    let changed: Vec<Vec<LocalId>> =
        module.functions.values().map(|function| needing_memory(module, function)).collect();
    for (function, locals) in module.functions.values_mut().zip(changed).filter(|(_, locals)| !locals.is_empty()) {
        let function = Arc::make_mut(function);
        let mut copies = Block::new();
        for local in locals {
            let declared = function[local].clone();
            if let Some(position) = function.params.iter().position(|param| param.local == local) {
                if function.params[position].passing != Passing::Value {
                    continue;
                }
                let name = format_smolstr!("{}_in", declared.name.trim_end_matches('_'));
                let argument = function.add_local(name, declared.ty, LocalKind::Param, declared.origin);
                function.params[position].local = argument;
                let init = Some(function.read(argument, declared.origin));
                copies.push(Stmt::new(StmtKind::Let { local, init }, declared.origin));
            }
            function.locals[local.0 as usize].kind = LocalKind::Let;
        }
        function.body.splice(..0, copies);
    }
}

fn needing_memory(module: &Module, function: &Function) -> Vec<LocalId> {
    let mut locals = Vec::new();
    let mut add = |root: Option<Root>| match root {
        Some(Root::Local(local)) if function[local].kind != LocalKind::Let => locals.push(local),
        _ => {}
    };
    function.walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Assign { target, .. }, .. }) => add(target.root()),
        Node::Stmt(Stmt { kind: StmtKind::Let { local, init: None }, .. }) => add(Some(Root::Local(*local))),
        Node::Expr(Expr { kind: ExprKind::Call(callee, arguments), .. }) => {
            let passed = module[*callee].params.iter().zip(arguments);
            passed.filter(|(param, _)| param.passing != Passing::Value).for_each(|(_, argument)| add(argument.root()));
        }
        _ => {}
    });
    locals.sort();
    locals.dedup();
    locals
}

/// Turns `v.xy = value` into one assignment for each component. Run it after [`crate::legalize::order`].
pub fn split_swizzle_stores(module: &mut Module) {
    tree::each_body(module, |function, body| {
        tree::expand(body, &mut |mut stmt, out| {
            let StmtKind::Assign { target, .. } = &mut stmt.kind else { return out.push(stmt) };
            merge_swizzles(target);
            let (ExprKind::Swizzle(..), Type::Vector(..)) = (&target.kind, &target.ty) else { return out.push(stmt) };
            // The first store must not move the place of the next.
            for index in target.place_operands() {
                if !matches!(index.kind, ExprKind::Literal(_) | ExprKind::Local(_)) {
                    *index = build::hold(function, "index", LocalKind::Const, index.take(), out);
                }
            }
            tree::spell_out_update(&mut stmt);
            let StmtKind::Assign { target: Expr { kind: ExprKind::Swizzle(vector, swizzle), .. }, value, .. } =
                stmt.kind
            else {
                return;
            };
            let value = build::hold(function, swizzle.to_string(), LocalKind::Const, value, out);
            for (from, &to) in (0..).zip(swizzle.lanes()) {
                out.push(
                    build::assign(build::swizzle(*vector.clone(), [to]), build::swizzle(value.clone(), [from]))
                        .located(stmt.origin),
                );
            }
        });
    });
}

/// Leaves a swizzle only as the last step of a place: `v.zyx.xy` is `v.zy`, and `v.zy[i]` is `v[vec2u(2, 1)[i]]`.
fn merge_swizzles(place: &mut Expr) {
    let (ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _)) = &mut place.kind else { return };
    merge_swizzles(whole);
    let ExprKind::Swizzle(vector, inner) = &mut whole.kind else { return };
    let (vector, inner) = (vector.take(), *inner);
    *place = match &mut place.kind {
        ExprKind::Index(_, index) => {
            let lanes: Vec<Expr> =
                inner.lanes().iter().map(|&lane| build::word(lane.into()).located(index.origin)).collect();
            let ty = Type::Vector(Scalar::U32, lanes.len() as u8);
            vector.at(build::construct(ty, lanes).located(index.origin).at(index.take()))
        }
        ExprKind::Swizzle(_, outer) => {
            build::swizzle(vector, outer.lanes().iter().map(|&at| inner.lanes()[usize::from(at)]))
        }
        _ => return,
    };
}
