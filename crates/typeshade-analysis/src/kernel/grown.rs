//! Which elements of a grown array are certain to exist.

use typeshade_ir::{BinaryOp, Builtin, Definitions, Expr, ExprKind, Function, Node, Stmt, StmtKind};

use crate::counted::{Step, counted};
use crate::effects::{BodyFacts, EffectLookup};

/// The uses of `out[k]` where `k` is anything but the counter of a loop from 0, by 1, while below `out.length`.
pub fn unproved_elements<'a>(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    function: &'a Function,
    facts: &BodyFacts,
) -> Vec<&'a Expr> {
    let Some(array) = function.grown_array().map(ExprKind::Local) else { return Vec::new() };
    let is_length = |bound: &Expr| {
        let bound = if let ExprKind::Convert(inner) = &bound.kind { inner } else { bound };
        matches!(&bound.kind, ExprKind::Builtin(Builtin::ArrayLength, of) if of[0].kind == array)
    };
    let (mut counters, mut unproved) = (Vec::new(), Vec::new());
    function.walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Loop(looped), .. }) => {
            if let Ok(header) = counted(module, effects, function, &facts.write_counts, looped)
                && matches!(header.start.kind, ExprKind::Literal(start) if start.as_integer() == Some(0))
                && (header.comparison, header.step) == (BinaryOp::Less, Step::Add(1))
                && is_length(header.bound)
            {
                counters.push(ExprKind::Local(header.counter));
            }
        }
        Node::Expr(element @ Expr { kind: ExprKind::Index(whole, index), .. }) if whole.kind == array => {
            unproved.extend((!counters.contains(&index.kind)).then_some(element));
        }
        _ => {}
    });
    unproved
}
