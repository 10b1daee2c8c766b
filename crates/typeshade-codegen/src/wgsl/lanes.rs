//! Stores whole vectors into variables that are indexed at run time.
//!
//! NVIDIA's driver keeps such a variable in memory, and may move a load of one of its vectors past a later store to a
//! lane of that vector. It keeps the order when both take the whole vector.

use rustc_hash::FxHashSet;
use typeshade_ir::build;
use typeshade_ir::{Expr, ExprKind, GlobalId, GlobalKind, LocalKind, Module, Node, Root, StmtKind, Type};

use crate::tree;

/// `a[i].y = x` becomes `var lanes = a[i]; lanes.y = x; a[i] = lanes`. Run it after [`crate::legalize::order`].
pub fn store_whole_vectors(module: &mut Module) {
    let indexed = indexed_types(module);
    if indexed.is_empty() {
        return;
    }
    // Other invocations may write the other lanes of shared memory.
    let is_private = |id: &GlobalId| matches!(module[*id].kind, GlobalKind::Private(_));
    let privates: FxHashSet<GlobalId> = module.globals.keys().copied().filter(is_private).collect();
    let is_at_risk = |vector: &Expr| {
        let is_own = match vector.root() {
            Some(Root::Local(_)) => true,
            Some(Root::Global(id)) => privates.contains(&id),
            None => false,
        };
        let variable = std::iter::successors(Some(vector), |part| part.whole()).last().unwrap_or(vector);
        is_own && variable.ty.contains(&|ty| indexed.contains(ty))
    };
    tree::each_body(module, |function, body| {
        tree::expand(body, &mut |mut stmt, out| {
            let origin = stmt.origin;
            let StmtKind::Assign { target, value, .. } = &mut stmt.kind else { return out.push(stmt) };
            let Some(vector) = vector_of(target).filter(|vector| is_at_risk(vector)) else { return out.push(stmt) };
            // The call may change the other lanes.
            if matches!(value.kind, ExprKind::Call(..)) {
                *value = build::hold(function, "lane", LocalKind::Const, value.take(), out);
            }
            let place = vector.take();
            let lanes = build::hold(function, "lanes", LocalKind::Let, place.clone(), out);
            *vector = lanes.clone();
            out.push(stmt);
            out.push(build::assign(place, lanes).located(origin));
        });
    });
}

/// The arrays and matrices that have an index which is no literal.
fn indexed_types(module: &Module) -> FxHashSet<Type> {
    let mut types = FxHashSet::default();
    for function in module.functions.values() {
        function.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Index(whole, index), .. }) = node
                && !matches!(index.kind, ExprKind::Literal(_))
                && !matches!(whole.ty, Type::Vector(..))
                && !whole.ty.is_runtime_array()
            {
                types.insert(whole.ty.clone());
            }
        });
    }
    types
}

/// The vector in memory, if `place` is one or some of its lanes.
fn vector_of(place: &mut Expr) -> Option<&mut Expr> {
    let (ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _)) = &mut place.kind else { return None };
    match (&whole.kind, &whole.ty) {
        (ExprKind::Swizzle(..), _) => vector_of(whole),
        (_, Type::Vector(..)) => Some(whole),
        _ => None,
    }
}
