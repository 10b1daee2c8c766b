//! Statements.

use typeshade_ir::{BinaryOp, Case, Expr, ExprKind, Function, Loop, Stmt, StmtKind, Type};

use super::Printer;
use super::expr::literal;

impl Printer<'_> {
    pub(super) fn block(&mut self, function: &Function, block: &[Stmt]) {
        for stmt in block {
            let mark = self.out.start(stmt.origin);
            self.stmt(function, stmt);
            self.out.end(mark);
        }
    }

    fn braced(&mut self, function: &Function, head: &str, block: &[Stmt]) {
        self.out.open(head);
        self.block(function, block);
        self.out.close();
    }

    fn stmt(&mut self, function: &Function, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Block(block) => self.braced(function, "", block),
            StmtKind::If { condition, then, otherwise } => {
                let head = format!("if ({})", self.text(condition));
                self.out.open(head);
                self.block(function, then);
                let mut rest = otherwise;
                while let [Stmt { kind: StmtKind::If { condition, then, otherwise }, .. }] = &rest[..] {
                    let head = format!("else if ({})", self.text(condition));
                    self.out.reopen(head);
                    self.block(function, then);
                    rest = otherwise;
                }
                if !rest.is_empty() {
                    self.out.reopen("else");
                    self.block(function, rest);
                }
                self.out.close();
            }
            StmtKind::Switch { selector, cases } => self.switch(function, selector, cases),
            StmtKind::Loop(looped) => self.repeat(function, looped),
            _ => {
                let text = self.simple(function, stmt);
                self.out.line(format_args!("{text};"));
            }
        }
    }

    /// A statement that holds no other, without its semicolon.
    fn simple(&mut self, function: &Function, stmt: &Stmt) -> String {
        match &stmt.kind {
            StmtKind::Let { local, init } => {
                let ty = &function[*local].ty;
                let value = if let Some(init) = init { self.text(init) } else { self.zero(ty) };
                format!("{} {} = {value}", self.ty(ty), self.locals[local.0 as usize])
            }
            StmtKind::Assign { target, op, value } => self.assignment(target, *op, value),
            StmtKind::Evaluate(expr) => self.text(expr),
            StmtKind::Return(Some(value)) => format!("return {}", self.text(value)),
            StmtKind::Return(None) => "return".to_owned(),
            StmtKind::Break => "break".to_owned(),
            StmtKind::Continue => "continue".to_owned(),
            StmtKind::Discard => "discard".to_owned(),
            _ => unreachable!("the statement holds others, or has an error"),
        }
    }

    fn assignment(&mut self, target: &Expr, op: Option<BinaryOp>, value: &Expr) -> String {
        if let Some(store) = self.store(target, value) {
            return store;
        }
        let place = self.text(target);
        let Some(op) = op else { return format!("{place} = {}", self.text(value)) };
        let is_one = matches!(value.kind, ExprKind::Literal(it) if it.as_integer() == Some(1));
        match op {
            BinaryOp::Add | BinaryOp::Subtract if is_one && matches!(target.ty, Type::Scalar(_)) => {
                format!("{place}{0}{0}", op.symbol())
            }
            _ if self.is_native(op, target, value) => format!("{place} {}= {}", op.symbol(), self.text(value)),
            _ => format!("{place} = {}", self.binary(op, target, value, &target.ty).text),
        }
    }

    fn switch(&mut self, function: &Function, selector: &Expr, cases: &[Case]) {
        let selector = self.text(selector);
        if cases.is_empty() {
            return self.out.line(format_args!("{selector};"));
        }
        self.out.open(format_args!("switch ({selector})"));
        for Case { labels, body } in cases {
            let labels: Vec<String> = labels.iter().map(|&label| format!("case {}:", literal(label))).collect();
            self.out.open(if labels.is_empty() { "default:".to_owned() } else { labels.join(" ") });
            self.block(function, body);
            let last = body.last().map(|stmt| &stmt.kind);
            if !matches!(last, Some(StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue)) {
                self.out.line("break;");
            }
            self.out.close();
        }
        self.out.close();
    }

    /// The update is a list of assignments and calls.
    fn repeat(&mut self, function: &Function, looped: &Loop) {
        let (before, init) = match &looped.init[..] {
            [only @ Stmt { kind: StmtKind::Let { .. } | StmtKind::Assign { .. }, .. }] => {
                (&[][..], self.simple(function, only))
            }
            all => (all, String::new()),
        };
        if !before.is_empty() {
            self.out.open("");
            self.block(function, before);
        }
        let condition = looped.condition.as_ref().map_or_else(|| "true".to_owned(), |it| self.text(it));
        let update: Vec<String> = looped.update.iter().map(|stmt| self.simple(function, stmt)).collect();
        let head = match init.is_empty() && update.is_empty() {
            true => format!("while ({condition})"),
            false => format!("for ({init}; {condition}; {})", update.join(", ")),
        };
        self.braced(function, &head, &looped.body);
        if !before.is_empty() {
            self.out.close();
        }
    }
}
