//! Writes calls in place.

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_analysis::effects::EffectLookup;
use typeshade_ir::build::{each_block, hold, rewrite};
use typeshade_ir::{
    Block, Definitions, Expr, ExprKind, Function, FunctionId, LocalId, LocalKind, Node, Passing, Stmt, StmtKind, Type,
};

use crate::jumps;
use crate::order::sequence_function;

/// Helpers that each call the one before twice would grow without bound.
const MOST_NODES: usize = 50_000;

/// Whether the call of a function with these arguments is to be written in place.
pub type Choice<'a> = &'a dyn Fn(FunctionId, &[Expr]) -> bool;

/// A strict function with the chosen calls written in place, at any depth. `None` when it has no such call.
pub fn calls(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    function: &Function,
    is_chosen: Choice<'_>,
) -> Option<Function> {
    let mut function = function.clone();
    let mut body = std::mem::take(&mut function.body);
    let mut inliner = Inliner { module, effects, is_chosen, function, nodes: 0 };
    inliner.block(&mut body);
    let mut function = Some(inliner.function).filter(|_| inliner.nodes > 0)?;
    function.body = body;
    sequence_function(module, effects, &FxHashSet::default(), &mut function);
    Some(function)
}

struct Inliner<'a> {
    module: &'a dyn Definitions,
    effects: &'a dyn EffectLookup,
    is_chosen: Choice<'a>,
    function: Function,
    nodes: usize,
}

impl Inliner<'_> {
    fn block(&mut self, block: &mut Block) {
        rewrite(block, |expr| {
            if let ExprKind::Call(id, arguments) = &mut expr.kind
                && self.nodes < MOST_NODES
                && (self.is_chosen)(*id, arguments)
            {
                let (statements, value) = self.call(*id, std::mem::take(arguments));
                expr.kind = ExprKind::Block(statements, Box::new(value));
            }
        });
    }

    /// The statements and the value of one call.
    fn call(&mut self, id: FunctionId, arguments: Vec<Expr>) -> (Block, Expr) {
        let callee = &self.module[id];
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
            let is_written = self.effects.body(id).write_counts.of(param.local) > 0;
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
