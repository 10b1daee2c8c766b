//! Small questions about a list of statements, and small changes to one.

use typeshade_analysis::effects::{EffectLookup, Use, UseKind};
use typeshade_ir::build::{each_block, rewrite};
use typeshade_ir::{Block, Expr, ExprKind, LocalId, Loop, Node, OrderedSet, Root, Stmt, StmtKind};

/// Every use of a variable, in evaluation order.
pub fn uses<'a>(effects: &dyn EffectLookup, code: &'a [Stmt]) -> Vec<Use<'a>> {
    let mut uses = Vec::new();
    code.iter().for_each(|stmt| effects.uses(Node::Stmt(stmt), &mut |used| uses.push(used)));
    uses
}

pub fn uses_of<'a>(effects: &dyn EffectLookup, node: Node<'a>) -> Vec<Use<'a>> {
    let mut uses = Vec::new();
    effects.uses(node, &mut |used| uses.push(used));
    uses
}

/// The locals that `code` reads, writes or measures.
pub fn used(effects: &dyn EffectLookup, code: &[Stmt]) -> OrderedSet<LocalId> {
    uses(effects, code).into_iter().filter_map(|used| used.root.local()).collect()
}

/// The locals that it writes, apart from declaring them.
pub fn written(effects: &dyn EffectLookup, code: &[Stmt]) -> OrderedSet<LocalId> {
    let writes = uses(effects, code).into_iter().filter(|used| used.kind == UseKind::Write);
    writes.filter_map(|write| write.root.local()).collect()
}

/// Those of them that it does not declare.
pub fn written_outside(effects: &dyn EffectLookup, code: &[Stmt]) -> OrderedSet<LocalId> {
    &written(effects, code) - &declared(code)
}

pub fn declared(code: &[Stmt]) -> OrderedSet<LocalId> {
    let mut declared = OrderedSet::default();
    each_stmt(code, &mut |stmt| {
        if let StmtKind::Let { local, .. } = stmt.kind {
            declared.insert(local);
        }
    });
    declared
}

/// The locals that may differ from one run of `code` to the next.
pub fn varying(effects: &dyn EffectLookup, code: &[Stmt]) -> OrderedSet<LocalId> {
    &written(effects, code) | &declared(code)
}

/// Whether `expr` has no effect, and reads none of `varying`. Only a push changes a length.
pub fn is_steady(effects: &dyn EffectLookup, expr: &Expr, varying: &OrderedSet<LocalId>) -> bool {
    let changes =
        |used: &Use<'_>| used.kind != UseKind::Measure && used.root.local().is_some_and(|it| varying.contains(&it));
    !effects.is_observable(expr) && !expr.holds_statements() && !uses_of(effects, Node::Expr(expr)).iter().any(changes)
}

/// Visits the statements at every depth, parents first.
pub fn each_stmt<'a>(code: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in code {
        stmt.walk(&mut |node| {
            if let Node::Stmt(inner) = node {
                visit(inner);
            }
        });
    }
}

/// Whether a statement holds no other.
pub const fn is_simple(stmt: &Stmt) -> bool {
    !matches!(stmt.kind, StmtKind::Block(_) | StmtKind::If { .. } | StmtKind::Switch { .. } | StmtKind::Loop(_))
}

pub fn as_loop(stmt: &Stmt) -> Option<&Loop> {
    if let StmtKind::Loop(looped) = &stmt.kind { Some(looped) } else { None }
}

/// Whether the body of a loop may leave that loop by a `break`.
pub fn breaks(body: &[Stmt]) -> bool {
    body.iter().any(|stmt| stmt.may_leave(&[StmtKind::Break]))
}

pub fn continues(body: &[Stmt]) -> bool {
    body.iter().any(|stmt| stmt.may_leave(&[StmtKind::Continue]))
}

/// Puts `value` wherever `code` names `local`.
pub fn replace(code: &mut Block, local: LocalId, value: &Expr) {
    rewrite(code, |expr| replace_here(expr, local, value));
}

pub fn replace_in(expr: &mut Expr, local: LocalId, value: &Expr) {
    expr.rewrite(&mut |part| replace_here(part, local, value));
}

fn replace_here(expr: &mut Expr, local: LocalId, value: &Expr) {
    if expr.kind == ExprKind::Local(local) {
        *expr = value.clone().located(expr.origin);
    }
}

/// Puts the statements of each bare block in its place. Every local has an id of its own, so no name changes.
pub fn open_blocks(code: &mut Block) {
    each_block(code, &mut |block| {
        for stmt in std::mem::take(block) {
            match stmt.kind {
                StmtKind::Block(inner) => block.extend(inner),
                _ => block.push(stmt),
            }
        }
    });
}

pub fn is_rooted_at(place: &Expr, local: LocalId) -> bool {
    place.root() == Some(Root::Local(local))
}

/// The operands of a chain of `&&`.
pub fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Binary(typeshade_ir::BinaryOp::And, left, right) => [conjuncts(left), conjuncts(right)].concat(),
        _ => vec![condition],
    }
}
