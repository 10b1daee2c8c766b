//! What keeps a function that grows its result on the CPU, whatever its loops.

use typeshade_analysis::kernel::unproved_elements;
use typeshade_analysis::schedule::{Schedule, Step};
use typeshade_ir::{Builtin, Expr, ExprKind, Node};

use crate::context::Context;
use crate::dialect::gpu_form::Missing;

/// An index outside the array must fail the call or append, and a GPU can do neither.
pub fn unproved_index(context: &Context<'_>) -> Option<Missing> {
    let name = context.name(context.function.grown_array()?);
    let element = *unproved_elements(context.module, context.effects, context.function, context.body).first()?;
    Some(Missing {
        reason: format!("this index may be outside `{name}`, which only the CPU can test"),
        at: element.origin,
        help: "index it only with the counter of a loop from 0 up to its length",
    })
}

/// The host makes room between the passes of a parallel loop. It cannot stop one invocation that runs alone.
pub fn lone_push(schedule: &Schedule) -> Option<Missing> {
    let array = schedule.function.grown_array()?;
    let runs_alone = |step: &&Step| !matches!(step, Step::Parallel(it) if it.in_order.is_none());
    let mut found = None;
    for node in schedule.all_steps().into_iter().filter(runs_alone).flat_map(Step::nodes) {
        node.walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::ArrayPush, arguments), origin, .. })
                if arguments[0].kind == ExprKind::Local(array) =>
            {
                found.get_or_insert(*origin);
            }
            _ => {}
        });
    }
    Some(Missing {
        reason: format!("this pushes to `{}` outside a parallel loop", schedule.function[array].name),
        at: found?,
        help: "take the array as a parameter, with the room that it needs",
    })
}
