//! Writes in place the calls that the scheduler must see into: those that loop over an array of the kernel function,
//! or that touch one which it writes.

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_ir::build::{each_block, hold, rewrite};
use typeshade_ir::{
    Block, Expr, ExprKind, Function, FunctionId, LocalId, LocalKind, Node, Passing, Stmt, StmtKind, Type,
};
use typeshade_strict::order::sequence_function;

use crate::context::{Context, Resource};
use crate::{code, jumps};

/// Helpers that each call the one before twice would grow without bound.
const MOST_NODES: usize = 50_000;

/// `None` when there is no such call.
pub fn array_calls(context: &Context<'_>) -> Option<Function> {
    if context.body.callees.is_empty() {
        return None;
    }
    let mut function = context.function.clone();
    let mut body = std::mem::take(&mut function.body);
    let mut inliner = Inliner { context, written: context.written_resources(), function, nodes: 0 };
    inliner.block(&mut body);
    let mut function = Some(inliner.function).filter(|_| inliner.nodes > 0)?;
    function.body = body;
    sequence_function(context.module, context.effects, &FxHashSet::default(), &mut function);
    Some(function)
}

/// Whether a call of `id` may run a loop.
pub fn has_loop(context: &Context<'_>, id: FunctionId) -> bool {
    context.effects.reachable([id]).into_iter().any(|id| context.module[id].body.iter().any(Stmt::holds_loop))
}

struct Inliner<'a> {
    context: &'a Context<'a>,
    written: Vec<LocalId>,
    function: Function,
    nodes: usize,
}

impl Inliner<'_> {
    fn block(&mut self, block: &mut Block) {
        rewrite(block, |expr| {
            if let ExprKind::Call(id, arguments) = &mut expr.kind
                && self.nodes < MOST_NODES
                && self.must_be_seen(*id, arguments)
            {
                let (statements, value) = self.call(*id, std::mem::take(arguments));
                expr.kind = ExprKind::Block(statements, Box::new(value));
            }
        });
    }

    fn must_be_seen(&self, id: FunctionId, arguments: &[Expr]) -> bool {
        let resources = || arguments.iter().filter(|argument| Resource::of(&argument.ty).is_some());
        let is_written = |argument: &Expr| self.written.iter().any(|&it| code::is_rooted_at(argument, it));
        resources().next().is_some()
            && (resources().any(is_written) || self.context.module[id].is_kernel() || has_loop(self.context, id))
    }

    /// The statements and the value of one call.
    fn call(&mut self, id: FunctionId, arguments: Vec<Expr>) -> (Block, Expr) {
        let callee = &self.context.module[id];
        let offset = self.function.locals.len() as u32;
        let moved = |local: LocalId| LocalId(local.0 + offset);
        self.function.locals.extend_from_slice(&callee.locals);
        let (mut statements, mut places) = (Block::new(), FxHashMap::default());
        for (param, mut argument) in callee.params.iter().zip(arguments) {
            let is_handle = matches!(argument.ty, Type::Texture(_) | Type::Sampler { .. });
            if (param.passing != Passing::Value || is_handle) && argument.root().is_some() {
                for index in argument.place_operands().into_iter().filter(|it| !matches!(it.kind, ExprKind::Literal(_)))
                {
                    *index = hold(&mut self.function, "at", LocalKind::Const, index.take(), &mut statements);
                }
                places.insert(param.local, argument);
                continue;
            }
            let is_written = self.context.effects.body(id).write_counts.of(param.local) > 0;
            let local = moved(param.local);
            self.function.locals[local.0 as usize].kind = if is_written { LocalKind::Let } else { LocalKind::Const };
            let origin = argument.origin;
            statements.push(Stmt::new(StmtKind::Let { local, init: Some(argument) }, origin));
        }

        let mut body = callee.body.clone();
        body.iter().for_each(|stmt| Node::Stmt(stmt).walk(&mut |_| self.nodes += 1));
        self.nodes += 1;
        rewrite(&mut body, |expr| {
            if let ExprKind::Local(local) = expr.kind {
                expr.kind = places.get(&local).map_or(ExprKind::Local(moved(local)), |place| place.kind.clone());
            }
        });
        each_block(&mut body, &mut |block| {
            for stmt in block {
                if let StmtKind::Let { local, .. } = &mut stmt.kind {
                    *local = moved(*local);
                }
            }
        });
        self.block(&mut body);
        let value = jumps::value_of(&mut self.function, &mut body, callee);
        ([statements, body].concat(), value.unwrap_or_else(|| Expr::zero(Type::Void, callee.origin)))
    }
}
