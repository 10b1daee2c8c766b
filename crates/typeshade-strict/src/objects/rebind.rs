//! After `p = other`, a parameter no longer names the caller's object. A local stands in for it from there on.
//!
//! Where paths with and without the assignment meet, the local is a shared copy of the parameter, so the flow analysis
//! refuses a write into it.

use typeshade_ir::{
    Block, Child, Expr, ExprKind, Function, Local, LocalId, LocalKind, Node, Passing, Stmt, StmtKind, Type,
};

use super::Program;

/// What the parameter's name may stand for, as a set of bits. Empty where nothing can be reached.
type Binding = u8;
const CALLERS: Binding = 1;
const OWN: Binding = 2;

/// Splits each object parameter that is assigned whole, and gives those parameters.
pub fn split_params(program: &Program<'_>, function: &mut Function) -> Vec<LocalId> {
    let mut params: Vec<LocalId> = (function.params.iter().enumerate())
        .filter(|(position, param)| param.passing == Passing::Shared && program.is_callers_place(function, *position))
        .map(|(_, param)| param.local)
        .collect();
    if !params.is_empty() {
        let assigned = program.assigned_locals(function);
        params.retain(|param| assigned[param.0 as usize]);
    }
    for &param in &params {
        let own = LocalId(function.locals.len() as u32);
        function.locals.push(Local { kind: LocalKind::Let, ..function[param].clone() });
        let Local { ty, origin, .. } = function[param].clone();
        let mut splitter =
            Splitter { program, param, own, ty, is_trial: false, breaks: 0, continues: 0, syncs: (false, false) };
        splitter.block(&mut function.body, CALLERS);
        function.body.insert(0, Stmt::new(StmtKind::Let { local: own, init: None }, origin));
    }
    params
}

/// The parameter that `local` stands in for.
pub fn stood_in_for(function: &Function, local: LocalId) -> Option<LocalId> {
    let mut params = function.params.iter().map(|param| param.local);
    params
        .find(|&param| param != local && function[param].origin == function[local].origin && !function[local].is_hidden)
}

struct Splitter<'a> {
    program: &'a Program<'a>,
    param: LocalId,
    own: LocalId,
    ty: Type,
    /// Whether this walk only finds out what reaches the head of a loop.
    is_trial: bool,
    breaks: Binding,
    continues: Binding,
    /// Whether a `break`, and a `continue`, go where a path with the assignment may go too.
    syncs: (bool, bool),
}

impl Splitter<'_> {
    fn block(&mut self, block: &mut Block, mut binding: Binding) -> Binding {
        for mut stmt in std::mem::take(block) {
            binding = self.stmt(&mut stmt, binding, block);
            block.push(stmt);
        }
        binding
    }

    /// `before` holds the statements above `stmt`.
    fn stmt(&mut self, stmt: &mut Stmt, mut binding: Binding, before: &mut Block) -> Binding {
        let origin = stmt.origin;
        let is_branching = matches!(stmt.kind, StmtKind::Switch { .. } | StmtKind::Loop(_));
        let assigns = is_branching && self.assigns(Node::Stmt(stmt));
        match &mut stmt.kind {
            StmtKind::Assign { target, value, .. } if target.kind == ExprKind::Local(self.param) => {
                binding = self.expr(value, binding, before);
                self.rename(target, OWN);
                if binding == 0 { 0 } else { OWN }
            }
            StmtKind::Block(block) => self.block(block, binding),
            StmtKind::If { condition, then, otherwise } => {
                binding = self.expr(condition, binding, before);
                let ends = [self.block(then, binding), self.block(otherwise, binding)];
                if (ends[0] | ends[1]) & OWN != 0 {
                    self.sync(ends[0], then, origin);
                    self.sync(ends[1], otherwise, origin);
                }
                ends[0] | ends[1]
            }
            StmtKind::Switch { selector, cases } => {
                binding = self.expr(selector, binding, before);
                let has_default = cases.iter().any(|case| case.labels.is_empty());
                let mut after = if has_default { 0 } else { binding };
                self.sync(if assigns { after } else { 0 }, before, origin);
                let outer = (std::mem::take(&mut self.breaks), std::mem::replace(&mut self.syncs.0, assigns));
                for case in cases {
                    let end = self.block(&mut case.body, binding);
                    self.sync(if assigns { end } else { 0 }, &mut case.body, origin);
                    after |= end;
                }
                after |= self.breaks;
                (self.breaks, self.syncs.0) = outer;
                after
            }
            StmtKind::Loop(looped) => {
                binding = self.block(&mut looped.init, binding);
                let outer = (self.breaks, self.continues, std::mem::replace(&mut self.syncs, (assigns, assigns)));
                if assigns {
                    self.sync(binding, before, origin);
                    if looped.condition.as_ref().is_some_and(|condition| self.assigns(Node::Expr(condition))) {
                        binding |= OWN;
                    }
                }
                if assigns && !self.is_trial {
                    self.is_trial = true;
                    binding |= self.trip(looped, binding, assigns);
                    self.is_trial = false;
                }
                binding |= self.trip(looped, binding, assigns);
                let after = self.breaks | if looped.condition.is_some() { binding } else { 0 };
                (self.breaks, self.continues, self.syncs) = outer;
                after
            }
            StmtKind::Break => {
                self.breaks |= binding;
                self.sync(if self.syncs.0 { binding } else { 0 }, before, origin);
                0
            }
            StmtKind::Continue => {
                self.continues |= binding;
                self.sync(if self.syncs.1 { binding } else { 0 }, before, origin);
                0
            }
            _ => {
                if self.assigns(Node::Stmt(stmt)) {
                    self.sync(binding, before, origin);
                    binding |= OWN;
                }
                stmt.children_mut(|child| {
                    if let Child::Expr(expr) = child {
                        self.rename(expr, binding);
                    }
                });
                if matches!(stmt.kind, StmtKind::Return(_)) { 0 } else { binding }
            }
        }
    }

    /// What reaches the head of the loop again.
    fn trip(&mut self, looped: &mut typeshade_ir::Loop, head: Binding, assigns: bool) -> Binding {
        (self.breaks, self.continues) = (0, 0);
        if let Some(condition) = &mut looped.condition {
            self.rename(condition, head);
        }
        let end = self.block(&mut looped.body, head);
        self.sync(if assigns { end } else { 0 }, &mut looped.body, looped.header);
        self.block(&mut looped.update, end | self.continues)
    }

    /// An assignment inside an expression, as by a closure, counts as one that may happen before all of it.
    fn expr(&mut self, expr: &mut Expr, mut binding: Binding, before: &mut Block) -> Binding {
        if self.assigns(Node::Expr(expr)) {
            self.sync(binding, before, expr.origin);
            binding |= OWN;
        }
        self.rename(expr, binding);
        binding
    }

    fn assigns(&self, node: Node<'_>) -> bool {
        let mut assigns = false;
        node.walk(&mut |node| {
            self.program.writes_at(node, &mut |write| {
                assigns |= write.is_whole && write.place.kind == ExprKind::Local(self.param);
            });
        });
        assigns
    }

    fn rename(&self, expr: &mut Expr, binding: Binding) {
        if binding != CALLERS && !self.is_trial {
            expr.rewrite(&mut |part| {
                if part.kind == ExprKind::Local(self.param) {
                    part.kind = ExprKind::Local(self.own);
                }
            });
        }
    }

    /// Ends `block` by giving the local the caller's object, if the name still stands for nothing else.
    fn sync(&self, binding: Binding, block: &mut Block, origin: typeshade_diagnostics::Span) {
        if binding == CALLERS && !self.is_trial {
            let read = |local: LocalId| Expr::new(ExprKind::Local(local), self.ty.clone(), origin);
            let kind = StmtKind::Assign { target: read(self.own), op: None, value: read(self.param) };
            block.push(Stmt::new(kind, origin));
        }
    }
}
