//! Moves derivatives out of the branches that only some invocations take.
//!
//! A sample stays where it is, and gets the gradients of its coordinates from above the branch. Any other such call
//! moves there whole. Both need operands that can be computed that early.

mod operand;

use rustc_hash::FxHashMap;
use typeshade_analysis::uniformity::{Divergence, Lookups};
use typeshade_diagnostics::Span;
use typeshade_ir::build::{Operand, builtin, each_block, hold, rewrite};
use typeshade_ir::{
    Block, Builtin, Child, Dimension, Entry, Expr, ExprKind, Function, FunctionId, LocalKind, Node, Stmt, TextureClass,
    Type,
};

use self::operand::Early;
use crate::inline;

/// A call that cannot be moved.
pub struct Stuck {
    pub call: Span,
    /// What its operand needs.
    pub because: Span,
    pub reason: &'static str,
}

/// One block around a statement, and the position in it of the statement that leads there.
type Level<'a> = (&'a [Stmt], usize);

/// Where one call gets its derivatives.
struct Move {
    /// The address of the statement that they are computed before.
    before: usize,
    /// The coordinates of a sample, or the whole call, in terms of what is known there.
    operand: Expr,
}

/// Function `id` with the calls at `refused` moved, those in its callees too. `None` if none can be.
pub fn hoist(
    lookups: Lookups<'_, '_>,
    id: FunctionId,
    entry: Option<&Entry>,
    refused: &[Span],
    stuck: &mut Vec<Stuck>,
) -> Option<Function> {
    let Lookups { code, effects, .. } = lookups;
    let is_refused = |node: Node<'_>| matches!(node, Node::Expr(call) if refused.contains(&call.origin));
    let leads_to_one = |callee: FunctionId, _: &[Expr]| {
        let mut reached = effects.reachable([callee]).into_iter();
        reached.any(|id| code[id].body.iter().any(|stmt| Node::Stmt(stmt).any(is_refused)))
    };
    let mut function = inline::calls(code, effects, &code[id], &leads_to_one).unwrap_or_else(|| code[id].clone());
    let divergence = Divergence::of(lookups, id, &function, entry);
    let mut moves = FxHashMap::default();
    each_call(&function.body, &mut Vec::new(), &mut |call, path| {
        if !divergence.is_refused(call) {
            return;
        }
        let operand = if takes_gradients(call) { &arguments(call)[2] } else { call };
        match Early::new(code, effects, operand).and_then(|early| early.climb(path, &divergence)) {
            Ok((before, operand)) => _ = moves.insert(address(call), Move { before: address(before), operand }),
            Err((because, reason)) => stuck.push(Stuck { call: call.origin, because, reason }),
        }
    });
    if moves.is_empty() {
        return None;
    }
    apply(&mut function, moves);
    Some(function)
}

fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

fn arguments(call: &Expr) -> &[Expr] {
    if let ExprKind::Builtin(_, arguments) = &call.kind { arguments } else { &[] }
}

/// Whether `textureSampleGrad` can stand for it.
fn takes_gradients(call: &Expr) -> bool {
    matches!(call.kind, ExprKind::Builtin(Builtin::TextureSample | Builtin::TextureSampleBias, _))
        && matches!(arguments(call)[0].ty, Type::Texture(it) if it.class != TextureClass::Depth && it.dimension != Dimension::D1)
}

/// Visits each built-in call, with the blocks around its statement, outermost first.
fn each_call<'a>(block: &'a [Stmt], path: &mut Vec<Level<'a>>, visit: &mut impl FnMut(&'a Expr, &[Level<'a>])) {
    for (position, stmt) in block.iter().enumerate() {
        path.push((block, position));
        stmt.children(|child| match child {
            Child::Block(inner) => each_call(inner, path, visit),
            Child::Expr(expr) => expr.walk(&mut |node| {
                if let Node::Expr(call @ Expr { kind: ExprKind::Builtin(..), .. }) = node {
                    visit(call, path);
                }
            }),
        });
        path.pop();
    }
}

/// The addresses last until a block gets its new statements, which comes last.
fn apply(function: &mut Function, mut moves: FxHashMap<usize, Move>) {
    let mut body = std::mem::take(&mut function.body);
    let mut early: FxHashMap<usize, Block> = FxHashMap::default();
    rewrite(&mut body, |call| {
        let Some(Move { before, operand }) = moves.remove(&address(call)) else { return };
        let out = early.entry(before).or_default();
        if takes_gradients(call) {
            let at = hold(function, "at", LocalKind::Const, operand, out);
            let gradients = [("ddx", Builtin::Dpdx), ("ddy", Builtin::Dpdy)].map(|(name, derivative)| {
                let gradient = builtin(derivative, at.ty.clone(), [at.clone()]).located(call.origin);
                hold(function, name, LocalKind::Const, gradient, out)
            });
            sample_with(function, call, gradients);
        } else {
            *call = hold(function, "early", LocalKind::Const, operand, out);
        }
    });
    each_block(&mut body, &mut |block| {
        let inserted: Vec<Option<Block>> = block.iter().map(|stmt| early.remove(&address(stmt))).collect();
        if inserted.iter().any(Option::is_some) {
            let pairs = inserted.into_iter().zip(std::mem::take(block));
            block.extend(pairs.flat_map(|(before, stmt)| before.into_iter().flatten().chain([stmt])));
        }
    });
    function.body = body;
}

/// A bias of 1 is a level further, which is gradients twice as long.
fn sample_with(function: &mut Function, call: &mut Expr, gradients: [Expr; 2]) {
    let ExprKind::Builtin(sample, arguments) = &mut call.kind else { return };
    let mut stmts = Block::new();
    if *sample == Builtin::TextureSampleBias {
        // The bias is needed twice, and the other arguments are evaluated before it.
        for argument in &mut arguments[2..] {
            *argument = hold(function, "argument", LocalKind::Const, argument.take(), &mut stmts);
        }
        let scale = builtin(Builtin::Exp2, Type::F32, arguments.pop());
        arguments.extend(gradients.map(|gradient| gradient.times(&scale)));
    } else {
        arguments.extend(gradients);
    }
    *sample = Builtin::TextureSampleGrad;
    if !stmts.is_empty() {
        let (ty, origin) = (call.ty.clone(), call.origin);
        *call = Expr::new(ExprKind::Block(stmts, Box::new(call.take())), ty, origin);
    }
}
