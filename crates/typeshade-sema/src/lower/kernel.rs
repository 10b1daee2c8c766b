//! The top level of a kernel function, where a method of an array parameter must be a loop of its own.

use typeshade_diagnostics::Span;
use typeshade_ir::{self as ir, BinaryOp, Block, Child, Expr, ExprKind, LoopForm, Node, Root, Stmt, StmtKind};
use typeshade_syntax::ast::{self, FunctionBody};

use super::context::{Lowerer, has_effects};
use super::function::Source;
use super::stmt::mentions;

impl<'db> Lowerer<'db> {
    pub fn kernel_body(&mut self, source: Source<'db>, function: &mut ir::Function) {
        let item = self.frame.item;
        let params = function.params.iter().map(|param| param.local);
        self.kernel_arrays = params.filter(|local| self.locals[local.0 as usize].ty.is_runtime_array()).collect();
        let mut stmts = Block::new();
        let mut assignments: Vec<Span> = Vec::new();
        match source.syntax.body {
            FunctionBody::Block(block) if let ast::StmtKind::Block(list) = &item[block].kind => {
                for &stmt in list {
                    use ast::StmtKind::{Expr, Let, Return};
                    self.is_top_level = matches!(item[stmt].kind, Let { .. } | Expr(_) | Return(_));
                    let first = stmts.len();
                    self.statement(stmt, &mut stmts);
                    if matches!(item[stmt].kind, Expr(it) if is_assignment(item, it)) {
                        assignments.extend(stmts[first..].iter().map(|it| it.origin));
                    }
                }
                self.fall_off(source, &mut stmts);
            }
            _ => {
                self.is_top_level = true;
                self.function_body(source, &mut stmts);
            }
        }
        let mut hoisted = Block::with_capacity(stmts.len());
        stmts.into_iter().for_each(|stmt| self.hoist_stmt(stmt, &mut hoisted));
        // A call that stands alone here keeps the function from a GPU, but not one that an assignment makes.
        for stmt in &mut hoisted {
            if matches!(stmt.kind, StmtKind::Evaluate(_)) && assignments.contains(&stmt.origin) {
                stmt.kind = StmtKind::Block(vec![stmt.clone()]);
            }
        }
        function.body = if self.candidates.is_empty() { hoisted } else { self.delay_results(hoisted) };
    }

    fn is_candidate(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, StmtKind::Loop(looped) if self.candidates.contains(&looped.header))
    }

    fn hoist_stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        let is_candidate = self.is_candidate(&stmt);
        match &mut stmt.kind {
            // Any other method's loop is a part of a value statement, and is not for the proof to judge.
            StmtKind::Loop(looped) if matches!(looped.form, LoopForm::Method(_)) && !is_candidate => {
                let origin = stmt.origin;
                stmt = Stmt::new(StmtKind::Block(vec![stmt]), origin);
            }
            _ if self.candidates.is_empty() => {}
            StmtKind::Let { init: Some(value), .. } | StmtKind::Return(Some(value)) | StmtKind::Evaluate(value) => {
                self.hoist(value, out);
            }
            // The target's indexes and its old value are read first, so only loops that change nothing may pass them.
            StmtKind::Assign { target, value, op }
                if (op.is_none() && target.whole().is_none())
                    || (!has_effects(target) && self.can_run_early(value)) =>
            {
                self.hoist(value, out);
            }
            _ => {}
        }
        out.push(stmt);
    }

    fn holds_candidate(&self, expr: &Expr) -> bool {
        let mut found = false;
        expr.walk(&mut |node| found |= matches!(node, Node::Stmt(stmt) if self.is_candidate(stmt)));
        found
    }

    /// Moves the candidate loops of `expr` into `out`, with whatever must run before them.
    fn hoist(&mut self, expr: &mut Expr, out: &mut Block) {
        if !self.holds_candidate(expr) {
            return;
        }
        if let ExprKind::Block(stmts, value) = &mut expr.kind {
            std::mem::take(stmts).into_iter().for_each(|stmt| self.hoist_stmt(stmt, out));
            *expr = value.take();
            return self.hoist(expr, out);
        }
        let unconditional = match expr.kind {
            ExprKind::Conditional(..) | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => 1,
            _ => usize::MAX,
        };
        let mut operands = Vec::new();
        expr.children_mut(|child| {
            if let Child::Expr(operand) = child {
                operands.push(operand);
            }
        });
        for position in 0..operands.len() {
            let (earlier, [operand, ..]) = operands.split_at_mut(position) else { continue };
            if !self.holds_candidate(operand) {
                continue;
            }
            let changes_nothing = self.can_run_early(operand);
            if position >= unconditional && !(changes_nothing && only_loops_have_effects(operand)) {
                continue;
            }
            for earlier in earlier.iter_mut().take(unconditional) {
                let is_reference = earlier.ty.is_object() && earlier.root().is_some();
                if (has_effects(earlier) || !changes_nothing) && !is_reference {
                    **earlier = self.snapshot("operand", earlier.take(), out);
                }
            }
            self.hoist(operand, out);
        }
    }

    /// Whether the statements inside `expr` assign only what they declare.
    fn can_run_early(&self, expr: &Expr) -> bool {
        let (mut declared, mut is_contained) = (Vec::new(), true);
        expr.walk(&mut |node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, .. }) => declared.push(Root::Local(*local)),
            Node::Stmt(Stmt { kind: StmtKind::Assign { target, .. }, .. }) => {
                let is_part_of_object = target.whole().is_some_and(|whole| whole.ty.is_object());
                is_contained &= !is_part_of_object && target.root().is_some_and(|root| declared.contains(&root));
            }
            Node::Expr(Expr { kind: ExprKind::Console(_), .. }) => is_contained = false,
            _ => {}
        });
        is_contained
    }

    /// Moves each `const total = accumulator` down to its first use. Between two loops it would read a reduced
    /// variable, which the author did not write and which a GPU cannot do.
    fn delay_results(&self, stmts: Block) -> Block {
        let mut out = Block::with_capacity(stmts.len());
        let mut delayed: Vec<(ir::LocalId, Stmt)> = Vec::new();
        for stmt in stmts {
            out.extend(delayed.extract_if(.., |(local, _)| mentions(&stmt, *local)).map(|(_, stmt)| stmt));
            match &stmt.kind {
                StmtKind::Let { local, init: Some(init) } if reads_only(init, &self.accumulators) => {
                    delayed.push((*local, stmt));
                }
                _ => out.push(stmt),
            }
        }
        out
    }
}

fn is_assignment(item: &ast::Item, expr: ast::ExprId) -> bool {
    match &item[item.unparenthesized(expr)].kind {
        ast::ExprKind::Sequence(parts) => parts.iter().all(|&part| is_assignment(item, part)),
        kind => matches!(kind, ast::ExprKind::Assign { .. } | ast::ExprKind::Step { .. }),
    }
}

/// Whether nothing in `expr` has an effect, leaving aside the bodies of its loops.
fn only_loops_have_effects(expr: &Expr) -> bool {
    let is_quiet = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Let { init, .. } => init.iter().all(only_loops_have_effects),
        kind => matches!(kind, StmtKind::Loop(_)),
    };
    let mut holds = !matches!(expr.kind, ExprKind::Call(..));
    expr.children(|child| {
        holds &= match child {
            Child::Expr(part) => only_loops_have_effects(part),
            Child::Block(stmts) => stmts.iter().all(is_quiet),
        };
    });
    holds
}

/// Whether `expr` is computed from some of `locals` and from no other variable.
fn reads_only(expr: &Expr, locals: &[Root]) -> bool {
    let (mut reads_one, mut reads_other) = (false, has_effects(expr));
    expr.walk(&mut |node| {
        if let Node::Expr(part @ Expr { kind: ExprKind::Local(_) | ExprKind::Global(_), .. }) = node {
            let is_listed = part.root().is_some_and(|root| locals.contains(&root));
            *(if is_listed { &mut reads_one } else { &mut reads_other }) = true;
        }
    });
    reads_one && !reads_other
}
