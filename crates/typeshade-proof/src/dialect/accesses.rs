//! Lists what the body of a candidate loop does to the variables outside it.

use smallvec::{SmallVec, smallvec};
use typeshade_diagnostics::Span;
use typeshade_ir::{
    Block, Builtin, BuiltinClass, Child, Expr, ExprKind, FunctionId, GlobalId, GlobalKind, LocalId, Loop, Root, Stmt,
    StmtKind,
};

use crate::context::Context;
use typeshade_analysis::accumulation::Combine;
use typeshade_analysis::effects::{Site, Special, UseKind, place_uses_of};
use typeshade_analysis::kernel::combining;

#[derive(Clone, Copy, Debug)]
pub struct Access<'a> {
    pub variable: LocalId,
    pub kind: UseKind,
    pub place: &'a Expr,
    /// The index of an element or the coordinate of a texel. `None` when the whole variable is used.
    pub index: Option<&'a Expr>,
    pub means: Means<'a>,
    /// What a message points at: the place, or the built-in's call.
    pub at: Span,
    pub is_in_inner_loop: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Means<'a> {
    Value,
    /// A write by this statement. When it combines, its read of the target is no access of its own.
    Assignment(&'a Stmt, Option<Combine>),
    /// A reference argument.
    Call,
    Builtin(Builtin),
}

impl<'a> Access<'a> {
    pub fn combine(&self) -> Option<Combine> {
        if let Means::Assignment(_, combine) = self.means { combine } else { None }
    }

    /// A scatter has fewer spellings than a reduction: `a[k] = a[k] + e` is none.
    pub fn scatter_combine(&self) -> Option<Combine> {
        let is_compound = matches!(self.statement()?.kind, StmtKind::Assign { op: Some(_), .. });
        self.combine().filter(|combine| is_compound || matches!(combine, Combine::Min | Combine::Max))
    }

    pub fn statement(&self) -> Option<&'a Stmt> {
        if let Means::Assignment(stmt, _) = self.means { Some(stmt) } else { None }
    }

    /// The whole assignment, if it is one.
    pub fn extent(&self) -> Span {
        self.statement().map_or(self.at, |stmt| stmt.origin)
    }

    pub fn is_write(&self) -> bool {
        self.kind == UseKind::Write
    }

    pub fn is_push(&self) -> bool {
        matches!(self.means, Means::Builtin(Builtin::ArrayPush))
    }

    /// Whether the place is an element, and not a part of one.
    pub fn is_whole_element(&self) -> bool {
        self.place.whole().is_some_and(|whole| whole.whole().is_none())
    }
}

#[derive(Default)]
pub struct Body<'a> {
    /// In evaluation order.
    pub accesses: Vec<Access<'a>>,
    /// For each local, whether the loop declares it.
    pub is_inner: SmallVec<[bool; 32]>,
    pub inner_loops: Vec<&'a Loop>,
    /// The first `return`, or `break` of this loop.
    pub exit: Option<&'a Stmt>,
    pub has_continue: bool,
    pub written_globals: Vec<(GlobalId, Site)>,
    pub sync: Option<(Sync, Site)>,
}

/// What makes an iteration depend on other invocations, or on their order.
#[derive(Clone, Copy, Debug)]
pub enum Sync {
    Builtin(Builtin),
    Workgroup(GlobalId),
    Console,
}

impl<'a> Body<'a> {
    pub fn of(context: &Context<'a>, looped: &'a Loop) -> Self {
        Self::among(context, context.function.locals.len(), looped)
    }

    /// For a loop that may use more `locals` than the function of `context` has.
    pub fn among(context: &Context<'a>, locals: usize, looped: &'a Loop) -> Self {
        let is_inner = smallvec![false; locals];
        let body = Self { is_inner, accesses: Vec::with_capacity(16), ..Self::default() };
        let mut walker = Walker { context, body, loop_depth: 0, switch_depth: 0 };
        for stmt in &looped.init {
            if let StmtKind::Let { local, .. } = stmt.kind {
                walker.body.is_inner[local.0 as usize] = true;
            }
        }
        walker.block(&looped.body);
        walker.body
    }

    pub fn is_inner(&self, local: LocalId) -> bool {
        self.is_inner[local.0 as usize]
    }

    pub fn uses(&self, variable: LocalId) -> impl Iterator<Item = &Access<'a>> + Clone {
        self.accesses.iter().filter(move |access| access.variable == variable)
    }

    pub fn writes(&self, variable: LocalId) -> impl Iterator<Item = &Access<'a>> + Clone {
        self.uses(variable).filter(|access| access.is_write())
    }

    pub fn reads(&self, variable: LocalId) -> impl Iterator<Item = &Access<'a>> + Clone {
        self.uses(variable).filter(|access| access.kind == UseKind::Read)
    }

    pub fn is_written(&self, variable: LocalId) -> bool {
        self.writes(variable).next().is_some()
    }
}

/// The index that `place` applies to its variable.
pub fn outer_index(place: &Expr) -> Option<&Expr> {
    std::iter::successors(Some(place), |part| part.whole()).find_map(|part| match &part.kind {
        ExprKind::Index(whole, index) if whole.whole().is_none() => Some(&**index),
        _ => None,
    })
}

struct Walker<'c, 'a> {
    context: &'c Context<'a>,
    body: Body<'a>,
    loop_depth: u32,
    switch_depth: u32,
}

impl<'a> Walker<'_, 'a> {
    fn block(&mut self, block: &'a Block) {
        block.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn child(&mut self, child: Child<&'a Expr, &'a Block>) {
        match child {
            Child::Expr(expr) => self.expr(expr),
            Child::Block(block) => self.block(block),
        }
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Assign { target, op, value } => return self.assignment(stmt, target, op.is_some(), value),
            StmtKind::Let { local, .. } => self.body.is_inner[local.0 as usize] = true,
            StmtKind::Loop(looped) => {
                self.body.inner_loops.push(looped);
                self.loop_depth += 1;
            }
            StmtKind::Switch { .. } => self.switch_depth += 1,
            StmtKind::Break if self.loop_depth + self.switch_depth > 0 => {}
            StmtKind::Break | StmtKind::Return(_) | StmtKind::Discard => _ = self.body.exit.get_or_insert(stmt),
            StmtKind::Continue => self.body.has_continue |= self.loop_depth == 0,
            _ => {}
        }
        stmt.children(|child| self.child(child));
        match stmt.kind {
            StmtKind::Loop(_) => self.loop_depth -= 1,
            StmtKind::Switch { .. } => self.switch_depth -= 1,
            _ => {}
        }
    }

    fn assignment(&mut self, stmt: &'a Stmt, target: &'a Expr, is_compound: bool, value: &'a Expr) {
        self.indexes(target);
        // In `a[k] = e + a[k]` the index is evaluated twice, and must be the same both times.
        let names_one_place = |operand: &Expr| {
            let effects = self.context.effects;
            let mut first = None;
            if is_compound || target.whole().is_none() {
                return true;
            }
            value.children(|child| _ = first.get_or_insert(child));
            let is_read_first = matches!(first, Some(Child::Expr(first)) if first.is_same(target));
            !effects.may_write(target) && (is_read_first || !effects.may_write(operand))
        };
        let combined = combining(stmt).filter(|it| names_one_place(it.operand));
        if is_compound && combined.is_none() {
            self.record(UseKind::Read, target, outer_index(target), Means::Value, target.origin);
        }
        self.expr(combined.map_or(value, |it| it.operand));
        let means = Means::Assignment(stmt, combined.map(|it| it.combine));
        self.record(UseKind::Write, target, outer_index(target), means, target.origin);
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Literal(_) => {}
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Swizzle(..) => {
                self.indexes(expr);
                self.record(UseKind::Read, expr, outer_index(expr), Means::Value, expr.origin);
            }
            ExprKind::Call(callee, arguments) => self.call(*callee, arguments, expr.origin),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, expr.origin),
            kind => {
                if matches!(kind, ExprKind::Console(_)) {
                    self.special(Special::Console, Site { at: expr.origin, via: expr.origin });
                }
                expr.children(|child| self.child(child));
            }
        }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a [Expr], call: Span) {
        self.special(Special::Builtin(builtin), Site { at: call, via: call });
        let kinds = if builtin == Builtin::TextureLoad { &[UseKind::Read] } else { place_uses_of(builtin) };
        let Some((place, rest)) = arguments.split_first().filter(|_| !kinds.is_empty()) else {
            return arguments.iter().for_each(|argument| self.expr(argument));
        };
        self.indexes(place);
        rest.iter().for_each(|argument| self.expr(argument));
        let is_texel = matches!(builtin, Builtin::TextureLoad | Builtin::TextureStore);
        let index = if is_texel { rest.first() } else { outer_index(place) };
        kinds.iter().for_each(|kind| self.record(*kind, place, index, Means::Builtin(builtin), call));
    }

    fn call(&mut self, id: FunctionId, arguments: &'a [Expr], call: Span) {
        let callee = &self.context.effects[id];
        for (argument, param) in arguments.iter().zip(&callee.params) {
            if !param.is_reference {
                self.expr(argument);
                continue;
            }
            self.indexes(argument);
            // An argument that the callee ignores must still be there for the call.
            let is_unused = !param.is_read && !param.is_written && !param.is_measured;
            let is_part = argument.whole().is_some();
            let uses = [
                (UseKind::Measure, param.is_measured || (is_unused && !is_part)),
                (UseKind::Read, param.is_read || (is_unused && is_part)),
                (UseKind::Write, param.is_written),
            ];
            for (kind, _) in uses.into_iter().filter(|(_, applies)| *applies) {
                // What a closure captures has no text of its own in the call.
                let at = if call.contains(argument.origin) && is_part { argument.origin } else { call };
                self.record(kind, argument, outer_index(argument), Means::Call, at);
            }
        }
        for global in &callee.globals {
            self.global(global.id, global.is_written, Site { at: global.site.at, via: call });
        }
        for (special, site) in &callee.specials {
            self.special(*special, Site { at: site.at, via: call });
        }
    }

    /// What finding a place evaluates.
    fn indexes(&mut self, place: &'a Expr) {
        match &place.kind {
            ExprKind::Local(_) | ExprKind::Global(_) => {}
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => self.indexes(whole),
            ExprKind::Index(whole, index) => {
                self.indexes(whole);
                self.expr(index);
            }
            _ => self.expr(place),
        }
    }

    fn record(&mut self, kind: UseKind, place: &'a Expr, index: Option<&'a Expr>, means: Means<'a>, at: Span) {
        match place.root() {
            Some(Root::Local(variable)) if !self.body.is_inner(variable) => {
                let is_in_inner_loop = self.loop_depth > 0;
                self.body.accesses.push(Access { variable, kind, place, index, means, at, is_in_inner_loop });
            }
            Some(Root::Global(id)) => self.global(id, kind == UseKind::Write, Site { at, via: at }),
            _ => {}
        }
    }

    fn global(&mut self, id: GlobalId, is_written: bool, site: Site) {
        if self.context.module.global(id).is_some_and(|global| global.kind == GlobalKind::Workgroup) {
            self.body.sync.get_or_insert((Sync::Workgroup(id), site));
        } else if is_written {
            self.body.written_globals.push((id, site));
        }
    }

    fn special(&mut self, special: Special, site: Site) {
        let sync = match special {
            Special::Console => Sync::Console,
            Special::Builtin(builtin) if matches!(builtin.class(), BuiltinClass::Barrier | BuiltinClass::Subgroup) => {
                Sync::Builtin(builtin)
            }
            _ => return,
        };
        self.body.sync.get_or_insert((sync, site));
    }
}
