//! Which two parameters of a kernel function may be one array, as in `double(xs, xs)`.
//!
//! A call reads a copy of each array that it does not write. That gives the answer in order as long as no element is
//! read through one parameter after it was written through the other.

use rustc_hash::FxHashMap;
use typeshade_ir::{Function, LocalId, Node, Root, Stmt, StmtKind, Type};

use super::{Kernel, Reads};
use crate::effects::{EffectLookup, UseKind};

/// When something happens: in which top-level statement, and after how many uses of variables.
#[derive(Clone, Copy)]
struct Moment {
    statement: usize,
    uses: usize,
}

/// Each pair of a written array and an array that is only read, which may be the same.
pub fn in_place_pairs(effects: &dyn EffectLookup, function: &Function, kernel: &Kernel) -> Vec<(LocalId, LocalId)> {
    let (mut last_reads, mut first_writes) = (FxHashMap::default(), FxHashMap::default());
    let mut uses = 0;
    for (statement, stmt) in function.body.iter().enumerate() {
        effects.uses(Node::Stmt(stmt), &mut |used| {
            uses += 1;
            match used.kind {
                UseKind::Read => _ = last_reads.insert(used.root, Moment { statement, uses }),
                UseKind::Write => _ = first_writes.entry(used.root).or_insert(Moment { statement, uses }),
                UseKind::Measure => {}
            }
        });
    }
    let is_safe = |output: LocalId, input: LocalId| {
        let (Some(write), Some(read)) = (first_writes.get(&Root::Local(output)), last_reads.get(&Root::Local(input)))
        else {
            return true;
        };
        let is_apart = || is_elementwise(effects, function, kernel, write.statement, (output, input));
        read.uses < write.uses && (read.statement < write.statement || is_apart())
    };
    let arrays = function.params.iter().map(|param| param.local).filter(|&it| holds_numbers(&function[it].ty));
    let (outputs, inputs): (Vec<LocalId>, Vec<LocalId>) = arrays.partition(|it| kernel.written.contains(it));
    let mut pairs = Vec::new();
    for &output in outputs.iter().filter(|it| !kernel.pushed.contains(it)) {
        let alike = inputs.iter().filter(|&&input| function[input].ty == function[output].ty);
        pairs.extend(alike.filter(|&&input| is_safe(output, input)).map(|&input| (output, input)));
    }
    pairs
}

/// A name for an object sees later writes to it, so only these elements are read where the text reads them.
fn holds_numbers(ty: &Type) -> bool {
    ty.is_runtime_array() && matches!(ty.element(), Some(Type::Scalar(_) | Type::Vector(..)))
}

/// Whether the statement is a loop that touches both arrays only at its counter, and repeats no write.
fn is_elementwise(
    effects: &dyn EffectLookup,
    function: &Function,
    kernel: &Kernel,
    statement: usize,
    (output, input): (LocalId, LocalId),
) -> bool {
    let Some((looped, proof)) = kernel.dialect.loop_at(statement).and_then(|it| Some((it, it.proof()?))) else {
        return false;
    };
    let code = looped.code(function);
    let mut is_repeated = false;
    for stmt in &code.body {
        stmt.walk(&mut |node| {
            if let Node::Stmt(Stmt { kind: StmtKind::Loop(_), .. }) = node {
                effects.writes(node, &mut |write| is_repeated |= write.root == Root::Local(output));
            }
        });
    }
    // The condition is evaluated again after each write.
    for condition in code.condition.iter().map(Node::Expr) {
        effects.uses(condition, &mut |it| is_repeated |= it.kind == UseKind::Read && it.root == Root::Local(input));
    }
    let write = proof.array(output).and_then(|it| it.write.as_ref());
    !is_repeated
        && write.is_some_and(|write| write.form.is_at_counter() && !write.is_by_call)
        && proof.array(input).is_none_or(|it| it.reads != Reads::Elsewhere)
}
