//! The part of an iteration that must run ahead: what it adds to its scans, how much it appends, and where it scatters.

use rustc_hash::FxHashSet;
use typeshade_analysis::effects::{EffectLookup, UseKind};
use typeshade_analysis::schedule::element_of;
use typeshade_diagnostics::Span;
use typeshade_ir::build::{each_block, hold, rewrite};
use typeshade_ir::{Block, Builtin, Child, Expr, ExprKind, LocalId, LocalKind, Node, OrderedSet, Stmt, StmtKind};

use super::parallel::Roles;
use super::slice::Slicer;
use super::variables::other_read;
use super::{Fault, Scheduler};
use crate::code;

impl Scheduler<'_> {
    /// It is empty when the loop needs none.
    pub(super) fn trial(&mut self, body: &Block, roles: &Roles) -> Result<Block, Fault> {
        let staged = roles.scatters.iter().filter(|scatter| !scatter.is_direct()).map(|scatter| scatter.array);
        let scanned = roles.scans.iter().map(|scan| scan.variable);
        let targets: OrderedSet<LocalId> = scanned.clone().chain(roles.appends.iter().copied()).chain(staged).collect();
        if targets.is_empty() {
            return Ok(Block::new());
        }
        let effects = self.effects;
        let is_needed = |stmt: &Stmt| !code::written(effects, std::slice::from_ref(stmt)).is_disjoint(&targets);
        let Some(last) = body.iter().rposition(is_needed) else { return Ok(Block::new()) };
        let mut code = body[..=last].to_vec();
        without_values(effects, &mut code, roles);
        let slicer = Slicer {
            effects,
            function: &self.function,
            is_needed: &is_needed,
            keeps_jumps: true,
            wanted: OrderedSet::default(),
        };
        let mut trial = slicer.slice(&code);

        let target =
            targets.iter().copied().find(|it| code::written(effects, &trial).contains(it)).unwrap_or(targets[0]);
        if let Some((source, read)) = scanned.clone().find_map(|it| Some((it, other_read(effects, &trial, it)?))) {
            return Err(Fault::Unforeseen { target, source, read });
        }
        let reads = code::uses(effects, &trial).into_iter().filter(|used| used.kind == UseKind::Read);
        let reads: FxHashSet<Span> = reads.filter_map(|used| Some(used.place?.origin)).collect();
        let mut written = OrderedSet::default();
        if let Some((source, read)) = self.read_after_write(body, &reads, &(&roles.written - &targets), &mut written) {
            return Err(Fault::Unforeseen { target, source, read });
        }
        self.spare_elements(&mut trial);
        match (&code::written_outside(effects, &trial) - &targets)
            .into_iter()
            .find(|it| !roles.variables().any(|own| own == *it))
        {
            Some(source) => Err(Fault::Unforeseen { target, source, read: body[last].origin }),
            None => Ok(trial),
        }
    }

    /// One of `reads` that may see what the same iteration has written to one of `arrays`.
    fn read_after_write(
        &self,
        block: &[Stmt],
        reads: &FxHashSet<Span>,
        arrays: &OrderedSet<LocalId>,
        written: &mut OrderedSet<LocalId>,
    ) -> Option<(LocalId, Span)> {
        let mut found = None;
        for stmt in block {
            if code::as_loop(stmt).is_some() {
                written.extend(code::written(self.effects, std::slice::from_ref(stmt)));
            }
            let mut visit = |child: Child<Node<'_>, &Block>| match child {
                Child::Block(inner) => found = found.or(self.read_after_write(inner, reads, arrays, written)),
                Child::Expr(node) => {
                    for used in code::uses_of(self.effects, node) {
                        let Some((array, place)) = used.root.local().filter(|it| arrays.contains(it)).zip(used.place)
                        else {
                            continue;
                        };
                        if used.kind == UseKind::Write {
                            written.insert(array);
                        } else if used.kind == UseKind::Read
                            && written.contains(&array)
                            && reads.contains(&place.origin)
                        {
                            found = found.or(Some((array, place.origin)));
                        }
                    }
                }
            };
            match code::is_simple(stmt) {
                true => visit(Child::Expr(Node::Stmt(stmt))),
                false => stmt.children(|child| match child {
                    Child::Expr(expr) => visit(Child::Expr(Node::Expr(expr))),
                    Child::Block(inner) => visit(Child::Block(inner)),
                }),
            }
        }
        found
    }

    /// A call that writes an element gets a copy of it instead.
    fn spare_elements(&mut self, trial: &mut Block) {
        let (effects, function) = (self.effects, &mut self.function);
        each_block(trial, &mut |block| {
            for mut stmt in std::mem::take(block) {
                let is_loop = matches!(stmt.kind, StmtKind::Loop(_));
                stmt.children_mut(|child| {
                    let Child::Expr(Expr { kind: ExprKind::Call(id, arguments), .. }) = child else { return };
                    for (argument, param) in arguments.iter_mut().zip(&effects[*id].params) {
                        if param.is_written && element_of(argument).is_some() && !is_loop {
                            *argument = hold(function, "spare", LocalKind::Let, argument.take(), block);
                        }
                    }
                });
                block.push(stmt);
            }
        });
    }
}

/// Leaves out what is pushed and what is stored, which the trial has no use for.
fn without_values(effects: &dyn EffectLookup, code: &mut Block, roles: &Roles) {
    let zero = |value: &mut Expr| *value = Expr::zero(value.ty.clone(), value.origin);
    rewrite(code, |expr| {
        if let ExprKind::Builtin(Builtin::ArrayPush | Builtin::SetAdd | Builtin::MapSet, arguments) = &mut expr.kind {
            arguments[1..].iter_mut().for_each(zero);
        }
    });
    each_block(code, &mut |block| {
        for stmt in block {
            if let StmtKind::Assign { target, value, .. } = &mut stmt.kind
                && !effects.may_write(value)
                && roles.scatters.iter().any(|it| it.combine.is_none() && it.index_of(target).is_some())
            {
                zero(value);
            }
        }
    });
}
