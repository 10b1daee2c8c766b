//! Carries an expression up through the statements before it, to where all invocations still run together.

use typeshade_analysis::effects::EffectLookup;
use typeshade_analysis::uniformity::Divergence;
use typeshade_diagnostics::Span;
use typeshade_ir::{Child, Definitions, Expr, ExprKind, LoopForm, Node, Root, Stmt, StmtKind};

use super::Level;

/// Each variable that is written out can double the size.
const MOST_NODES: usize = 1000;

/// What stands in the way, and why.
type Obstacle = (Span, &'static str);

pub struct Early<'a> {
    module: &'a dyn Definitions,
    effects: &'a dyn EffectLookup,
    /// It gives the operand's value when it is evaluated at the place reached so far.
    value: Expr,
}

impl<'a> Early<'a> {
    pub fn new(module: &'a dyn Definitions, effects: &'a dyn EffectLookup, operand: &Expr) -> Result<Self, Obstacle> {
        let early = Self { module, effects, value: operand.clone() };
        early.check_harmless(operand)?;
        Ok(early)
    }

    /// The statement before which the operand can be computed, and its form there.
    pub fn climb<'s>(mut self, path: &[Level<'s>], divergence: &Divergence) -> Result<(&'s Stmt, Expr), Obstacle> {
        let mut last = Span::default();
        for &(block, position) in path.iter().rev() {
            self.leave(&block[position])?;
            for at in (0..=position).rev() {
                if at < position {
                    self.pass(&block[at])?;
                }
                if divergence.all_reach(&block[at]) {
                    return Ok((&block[at], self.value));
                }
                last = block[at].origin;
            }
        }
        Err((last, "no place above it is reached by all invocations"))
    }

    /// Goes from inside a statement to its start. Any trip of a loop may have come before.
    fn leave(&self, stmt: &Stmt) -> Result<(), Obstacle> {
        if matches!(stmt.kind, StmtKind::Loop(_)) {
            return self.check_unchanged(Node::Stmt(stmt));
        }
        let mut outcome = Ok(());
        stmt.children(|child| {
            if let Child::Expr(expr) = child {
                outcome = outcome.and_then(|()| self.check_unchanged(Node::Expr(expr)));
            }
        });
        outcome
    }

    /// Goes from the end of a statement to its start.
    fn pass(&mut self, stmt: &Stmt) -> Result<(), Obstacle> {
        let (local, given) = match &stmt.kind {
            &StmtKind::Let { local, ref init } => (local, init.clone()),
            StmtKind::Assign { target: target @ Expr { kind: ExprKind::Local(local), .. }, op, value } => {
                let combined = |op| ExprKind::Binary(op, Box::new(target.clone()), Box::new(value.clone()));
                (*local, Some(op.map_or(value.clone(), |op| Expr { kind: combined(op), ..target.clone() })))
            }
            _ => return self.check_unchanged(Node::Stmt(stmt)),
        };
        if !self.value.mentions(local) {
            return self.check_unchanged(Node::Stmt(stmt));
        }
        given.iter().try_for_each(|given| self.check_harmless(given))?;
        let mut nodes = 0;
        self.value.rewrite(&mut |part| {
            if part.kind == ExprKind::Local(local) {
                *part = given.clone().unwrap_or_else(|| Expr::zero(part.ty.clone(), part.origin));
            }
        });
        self.value.walk(&mut |_| nodes += 1);
        if nodes > MOST_NODES {
            Err((stmt.origin, "too much of the branch would have to run above it"))
        } else {
            Ok(())
        }
    }

    /// It will run in invocations that the branch keeps out.
    fn check_harmless(&self, expr: &Expr) -> Result<(), Obstacle> {
        let is_while = |node: Node<'_>| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) if it.form == LoopForm::While);
        let may_not_end = |part: &Expr| {
            let ExprKind::Call(callee, _) = part.kind else { return false };
            let mut reached = self.effects.reachable([callee]).into_iter();
            reached.any(|id| self.module[id].body.iter().any(|stmt| Node::Stmt(stmt).any(is_while)))
        };
        if self.effects.is_observable(expr) || expr.holds_statements() {
            Err((expr.origin, "this has an effect, so it cannot run above the branch"))
        } else if expr.any_part(may_not_end) {
            Err((expr.origin, "this runs a `while` loop, which might not end above the branch"))
        } else {
            Ok(())
        }
    }

    fn check_unchanged(&self, code: Node<'_>) -> Result<(), Obstacle> {
        let mut read: Vec<Root> = Vec::new();
        self.effects.uses(Node::Expr(&self.value), &mut |used| read.push(used.root));
        let mut found = None;
        self.effects.writes(code, &mut |write| found = found.or(read.contains(&write.root).then_some(write.site.via)));
        code.walk(&mut |node| {
            if let Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, origin }) = node {
                found = found.or(read.contains(&Root::Local(*local)).then_some(*origin));
            }
        });
        found.map_or(Ok(()), |at| Err((at, "its operand depends on this, so it cannot be computed above the branch")))
    }
}
