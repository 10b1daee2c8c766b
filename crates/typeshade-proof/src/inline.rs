//! Writes in place the calls that the scheduler must see into: those that loop over an array of the kernel function,
//! or that touch one which it writes.

use typeshade_ir::{Expr, Function, FunctionId, Stmt};
use typeshade_strict::inline;

use crate::code;
use crate::context::{Context, Resource};

/// `None` when there is no such call.
pub fn array_calls(context: &Context<'_>) -> Option<Function> {
    if context.body.callees.is_empty() {
        return None;
    }
    let written = context.written_resources();
    let must_be_seen = |id: FunctionId, arguments: &[Expr]| {
        let resources = || arguments.iter().filter(|argument| Resource::of(&argument.ty).is_some());
        let is_written = |argument: &Expr| written.iter().any(|&it| code::is_rooted_at(argument, it));
        resources().next().is_some()
            && (resources().any(is_written) || context.module[id].is_kernel() || has_loop(context, id))
    };
    inline::calls(context.module, context.effects, context.function, &must_be_seen)
}

/// Whether a call of `id` may run a loop.
pub fn has_loop(context: &Context<'_>, id: FunctionId) -> bool {
    context.effects.reachable([id]).into_iter().any(|id| context.module[id].body.iter().any(Stmt::holds_loop))
}
