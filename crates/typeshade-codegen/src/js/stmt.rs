//! Functions and statements.

use smol_str::SmolStr;
use typeshade_ir::{Case, Expr, ExprKind, Function, FunctionId, LocalId, LocalKind, Loop, Passing, Stmt, StmtKind};

use super::Printer;
use super::number::Number;
use super::place::is_boxed;
use super::text::{Js, join, unblocked};

/// What is known of the function that is being written.
#[derive(Default)]
pub struct Scope {
    pub function: Option<FunctionId>,
    names: Vec<SmolStr>,
    is_written: Vec<bool>,
    /// The parameters that are the caller's places, and those of them that have a `value`.
    pub references: Vec<LocalId>,
    pub boxed: Vec<LocalId>,
    /// Whether a reference may change through another name.
    has_aliases: bool,
    /// The locals whose object is, or may be, another variable's too.
    borrowed: Vec<LocalId>,
    /// `None` where any array may be a pushed one.
    pushed: Option<Vec<LocalId>>,
    /// The arrays whose sums the running loop folds by the tree.
    pub scattered: Vec<LocalId>,
}

impl Scope {
    pub fn is_steady(&self, local: LocalId) -> bool {
        !(self.is_written[local.0 as usize] || (self.has_aliases && self.references.contains(&local)))
    }

    pub fn may_be_pushed(&self, array: LocalId) -> bool {
        self.pushed.as_ref().is_none_or(|pushed| pushed.contains(&array))
    }
}

impl<'a> Printer<'a> {
    pub(super) fn function(&mut self, id: FunctionId) {
        let (function, kernels) = (&self.module[id], &self.analysis.kernels);
        let kernel = kernels.get(&id);
        let params = || function.params.iter();
        let nothing_pushes = kernels.values().all(|kernel| kernel.pushed.is_empty());
        self.scope = Scope {
            function: Some(id),
            names: self.names.locals(function),
            is_written: self.effects.written_locals(function),
            references: params().filter(|it| it.passing != Passing::Value).map(|it| it.local).collect(),
            boxed: params().filter(|it| is_boxed(function, it)).map(|it| it.local).collect(),
            has_aliases: !function.is_kernel() && self.effects[id].writes(),
            borrowed: params().map(|it| it.local).collect(),
            pushed: kernel.map(|kernel| kernel.pushed.clone()).or_else(|| nothing_pushes.then(Vec::new)),
            scattered: Vec::new(),
        };
        self.out.gap();
        let parameters = join(params().map(|param| self.local(param.local)));
        let mark = self.out.start(function.extent);
        self.out.open(format_args!("function {}({parameters})", self.names.function(id)));
        for param in params().filter(|param| param.passing == Passing::Value) {
            let ty = &function[param.local].ty;
            if ty.is_object() && self.is_written(param.local) {
                let copy = self.copy(self.local(param.local), ty);
                self.emit(format!("{} = {copy};", self.local(param.local)));
            }
        }
        self.block(&function.body);
        self.out.close();
        self.out.end(mark);
    }

    pub(super) fn current(&self) -> &'a Function {
        &self.module[self.scope.function.expect("only a function has locals")]
    }

    pub(super) fn local(&self, local: LocalId) -> Js {
        Js::word(&self.scope.names[local.0 as usize])
    }

    /// What folds the values that a loop gives to this variable.
    pub(super) fn tree_of(&self, local: LocalId) -> Js {
        Js::word(format_args!("{}$tree", self.local(local)))
    }

    fn is_written(&self, local: LocalId) -> bool {
        self.scope.is_written[local.0 as usize]
    }

    pub(super) fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            let mark = self.out.start(stmt.origin);
            self.stmt(stmt);
            self.out.end(mark);
        }
    }

    /// `head { … }`, where `head` may have several lines.
    pub(super) fn open(&mut self, head: String) {
        self.emit(format!("{head} {{"));
        self.out.indent();
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let code = match &stmt.kind {
            StmtKind::Let { local, init } => self.declaration(*local, init.as_ref()),
            StmtKind::Assign { .. } | StmtKind::Evaluate(_) => unblocked(self.effect(stmt)),
            StmtKind::Block(block) => {
                self.out.open("");
                self.block(block);
                return self.out.close();
            }
            StmtKind::If { condition, then, otherwise } => return self.branch(condition, then, otherwise),
            StmtKind::Switch { selector, cases } => return self.switch(selector, cases),
            StmtKind::Loop(looped) => return self.any_loop(looped),
            StmtKind::Break => "break".to_owned(),
            StmtKind::Continue => "continue".to_owned(),
            StmtKind::Return(None) | StmtKind::Invalid => "return".to_owned(),
            StmtKind::Return(Some(value)) => match value.kind {
                ExprKind::Local(local) if !self.scope.borrowed.contains(&local) => {
                    format!("return {}", self.local(local))
                }
                _ => format!("return {}", self.owned(value)),
            },
            StmtKind::Discard => "throw $.DISCARD".to_owned(),
        };
        self.emit(code + ";");
    }

    fn declaration(&mut self, local: LocalId, init: Option<&Expr>) -> String {
        let declared = &self.current()[local];
        let value = match init {
            Some(init) if !self.is_written(local) && self.is_steady(init) => {
                self.scope.borrowed.push(local);
                self.value(init)
            }
            Some(init) => self.owned(init),
            None => self.zero(&declared.ty),
        };
        let is_constant = !self.is_written(local) || (declared.ty.is_object() && declared.kind == LocalKind::Const);
        format!("{} {} = {value}", if is_constant { "const" } else { "let" }, self.local(local))
    }

    /// A statement as an expression.
    fn effect(&mut self, stmt: &Stmt) -> String {
        match &stmt.kind {
            StmtKind::Assign { target, op, value } => self.assignment(stmt, target, *op, value),
            StmtKind::Evaluate(expr) => self.value(expr).to_string(),
            _ => format!("(() => {})()", self.braced(|this| this.stmt(stmt))),
        }
    }

    fn branch(&mut self, condition: &Expr, then: &[Stmt], mut otherwise: &[Stmt]) {
        let head = format!("if ({})", self.value(condition));
        self.open(head);
        self.block(then);
        while let [Stmt { kind: StmtKind::If { condition, then, otherwise: rest }, .. }] = otherwise {
            self.out.dedent();
            let head = format!("}} else if ({})", self.value(condition));
            self.open(head);
            self.block(then);
            otherwise = rest;
        }
        if !otherwise.is_empty() {
            self.out.reopen("else");
            self.block(otherwise);
        }
        self.out.close();
    }

    fn switch(&mut self, selector: &Expr, cases: &[Case]) {
        let head = format!("switch ({})", self.value(selector));
        self.open(head);
        for Case { labels, body } in cases {
            let labels: Vec<String> = labels.iter().map(|&it| format!("case {}:", Number::literal(it).js)).collect();
            self.open(if labels.is_empty() { "default:".to_owned() } else { labels.join("\n") });
            self.block(body);
            if !body
                .last()
                .is_some_and(|it| matches!(it.kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue))
            {
                self.out.line("break;");
            }
            self.out.close();
        }
        self.out.close();
    }

    pub(super) fn looped(&mut self, looped: &Loop) {
        match looped.init.as_slice() {
            [] => self.repeat("", None, looped, Vec::new()),
            [Stmt { kind: StmtKind::Let { local, init }, .. }] => {
                let init = self.declaration(*local, init.as_ref());
                self.repeat(&init, None, looped, Vec::new());
            }
            init => {
                self.out.open("");
                self.block(init);
                self.repeat("", None, looped, Vec::new());
                self.out.close();
            }
        }
    }

    /// The loop, with `init` in place of its own. `limit` and `updates` come before its own.
    pub(super) fn repeat(&mut self, init: &str, limit: Option<Js>, looped: &Loop, mut updates: Vec<String>) {
        let own = looped.condition.as_ref().map_or(Js::word(true), |condition| self.value(condition));
        let condition = limit.into_iter().fold(own, |own, limit| limit.infix("&&", &own));
        if looped.update.iter().any(|stmt| matches!(stmt.kind, StmtKind::Let { .. })) {
            updates.push(format!("(() => {})()", self.braced(|this| this.block(&looped.update))));
        } else {
            updates.extend(looped.update.iter().map(|stmt| self.effect(stmt)));
        }
        self.open(match init.is_empty() && updates.is_empty() {
            true => format!("while ({condition})"),
            false => format!("for ({init}; {condition}; {})", join(updates)),
        });
        self.block(&looped.body);
        self.out.close();
    }
}
