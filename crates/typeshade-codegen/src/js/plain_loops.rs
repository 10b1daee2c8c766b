//! What the CPU tier needs to know of a loop to run its iterations in another order.

use typeshade_analysis::Effects;
use typeshade_analysis::counted::{self, Step};
use typeshade_analysis::effects::UseKind;
use typeshade_ir::{BinaryOp, Expr, Function, LocalId, Loop, Module, Node, Root, Stmt, StmtKind};

/// The most statements and expressions in a body that is worth repeating.
const SMALL_NODES: usize = 80;

/// The header `counter < bound; counter++`, with a counter and a bound that the body leaves alone.
pub struct Rising<'a> {
    pub counter: LocalId,
    pub bound: &'a Expr,
}

impl<'a> Rising<'a> {
    pub fn of(module: &Module, effects: &Effects, function: &Function, looped: &'a Loop) -> Option<Self> {
        let header = counted::header(module, function, looped).ok()?;
        let changed = changed_by(effects, &looped.body);
        let is_rising = header.comparison == BinaryOp::Less && header.step == Step::Add(1);
        let is_steady = !changed.contains(&Root::Local(header.counter)) && !header.bound.mentions(header.counter);
        (is_rising
            && is_steady
            && reads_none(effects, Node::Expr(header.bound), &changed)
            && !effects.is_observable(header.bound))
        .then_some(Self { counter: header.counter, bound: header.bound })
    }
}

/// What `code` writes or declares.
pub fn changed_by(effects: &Effects, code: &[Stmt]) -> Vec<Root> {
    let mut changed = Vec::new();
    for stmt in code {
        effects.writes(Node::Stmt(stmt), &mut |write| changed.push(write.root));
    }
    changed.extend(declared_in(code).into_iter().map(Root::Local));
    changed
}

pub fn declared_in(code: &[Stmt]) -> Vec<LocalId> {
    let mut declared = Vec::new();
    for stmt in code {
        stmt.walk(&mut |node| {
            if let Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, .. }) = node {
                declared.push(*local);
            }
        });
    }
    declared
}

/// Measuring is no read, so the caller must know that nothing is pushed or added.
pub fn reads_none(effects: &Effects, node: Node<'_>, roots: &[Root]) -> bool {
    let mut reads = false;
    effects.uses(node, &mut |used| reads |= used.kind != UseKind::Measure && roots.contains(&used.root));
    !reads
}

pub fn is_small(code: &[Stmt]) -> bool {
    let mut nodes = 0;
    code.iter().for_each(|stmt| stmt.walk(&mut |_| nodes += 1));
    nodes <= SMALL_NODES
}
