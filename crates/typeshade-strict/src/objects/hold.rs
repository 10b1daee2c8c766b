//! Gives a declaration to each object that an expression keeps hold of, so that one rule, that of second names,
//! covers them all: a call that returns a place, an operand that waits while a later one writes, and a fresh object
//! that is written into.

use smallvec::SmallVec;
use typeshade_diagnostics::Diagnostic;
use typeshade_ir::{Block, Child, Expr, ExprKind, Function, LocalKind, Passing, Stmt, StmtKind};

use super::tree::{self, is_object};
use super::{Program, optionals};
use typeshade_analysis::effects::{UseKind, place_uses_of};

pub fn spell_out(program: &mut Program<'_>, function: &mut Function, diagnostics: &mut Vec<Diagnostic>) {
    let mut body = std::mem::take(&mut function.body);
    Holder { program, function, diagnostics, writes: 0, replacements: 0 }.block(&mut body);
    function.body = body;
}

/// A method that takes a `prelude` appends to it the statements that must run just before the expression.
struct Holder<'a, 'p> {
    program: &'a mut Program<'p>,
    function: &'a mut Function,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// How many writes have been passed, and how many of them may replace an object.
    writes: u32,
    replacements: u32,
}

impl Holder<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        let mut position = 0;
        while position < block.len() {
            let mut prelude = Block::new();
            self.stmt(&mut block[position], &mut prelude);
            let added = prelude.len();
            if added > 0 {
                block.splice(position..position, prelude);
            }
            position += added + 1;
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt, prelude: &mut Block) {
        match &mut stmt.kind {
            StmtKind::Let { local, init: Some(init) } if self.function[*local].kind == LocalKind::Place => {
                self.writable_place(init, prelude);
            }
            StmtKind::Let { init: Some(value), .. } | StmtKind::Return(Some(value)) if is_object(&value.ty) => {
                self.place(value, prelude);
            }
            StmtKind::Let { init: Some(value), .. } | StmtKind::Return(Some(value)) | StmtKind::Evaluate(value) => {
                self.expr(value, prelude);
            }
            StmtKind::Assign { target, value, .. } => {
                self.writable_place(target, prelude);
                let replacements = self.replacements;
                self.nested(value);
                if self.replacements != replacements && self.program.has_references {
                    self.hold_container(target, prelude);
                }
                self.writes += 1;
                self.replacements += u32::from(is_object(&target.ty));
            }
            _ => stmt.children_mut(|child| self.child(child)),
        }
    }

    fn child(&mut self, child: Child<&mut Expr, &mut Block>) {
        match child {
            Child::Expr(expr) => self.nested(expr),
            Child::Block(block) => self.block(block),
        }
    }

    fn nested(&mut self, expr: &mut Expr) {
        let mut prelude = Block::new();
        self.expr(expr, &mut prelude);
        tree::prepend(prelude, expr);
    }

    fn expr(&mut self, expr: &mut Expr, prelude: &mut Block) {
        match &mut expr.kind {
            ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::Global(_) => {}
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => self.expr(whole, prelude),
            ExprKind::Index(whole, _) if is_object(&whole.ty) => self.place(expr, prelude),
            ExprKind::Call(..) => self.call(expr, prelude, false),
            ExprKind::Builtin(builtin, arguments) if !place_uses_of(*builtin).is_empty() => {
                if let Some((place, rest)) = arguments.split_first_mut() {
                    self.place(place, prelude);
                    rest.iter_mut().for_each(|argument| self.nested(argument));
                }
                self.writes += u32::from(place_uses_of(*builtin).contains(&UseKind::Write));
            }
            ExprKind::Block(..) => {
                let (writes, replacements) = (self.writes, self.replacements);
                expr.children_mut(|child| self.child(child));
                if self.writes != writes
                    && !self.program.effects().may_write(expr)
                    && !declares_name(self.function, expr)
                {
                    (self.writes, self.replacements) = (writes, replacements);
                }
            }
            _ => expr.children_mut(|child| self.child(child)),
        }
    }

    /// Makes `expr` a place, if it stands for one.
    fn place(&mut self, expr: &mut Expr, prelude: &mut Block) {
        match &mut expr.kind {
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => self.place(whole, prelude),
            ExprKind::Index(whole, index) => {
                self.place(whole, prelude);
                let writes = self.writes;
                self.nested(index);
                if self.writes != writes {
                    let kind = if self.program.has_references && is_object(&whole.ty) {
                        LocalKind::Const
                    } else {
                        LocalKind::Place
                    };
                    self.hold(whole, "held", kind, prelude);
                    self.hold(index, "index", LocalKind::Const, prelude);
                }
            }
            ExprKind::Call(..) => self.call(expr, prelude, true),
            ExprKind::Block(block, value) if self.stands_for_place(value) => {
                self.block(block);
                prelude.append(block);
                *expr = value.take();
                self.place(expr, prelude);
            }
            _ => self.expr(expr, prelude),
        }
    }

    fn stands_for_place(&self, expr: &Expr) -> bool {
        match &tree::base(expr).kind {
            ExprKind::Local(_) | ExprKind::Global(_) => true,
            ExprKind::Call(id, _) => self.program.made.callee(*id).is_some_and(|it| it.call.returned_place.is_some()),
            ExprKind::Block(_, value) => self.stands_for_place(value),
            _ => false,
        }
    }

    /// Makes `expr` a place, with a temporary if it is part of a fresh object.
    fn writable_place(&mut self, expr: &mut Expr, prelude: &mut Block) {
        self.place(expr, prelude);
        let mut base = expr;
        while base.whole().is_some() {
            let Some(whole) = tree::whole_mut(base) else { return };
            base = whole;
        }
        if base.root().is_none() && base.kind != ExprKind::Invalid {
            self.hold(base, "temporary", LocalKind::Let, prelude);
        }
    }

    /// Holds the object that an assignment writes into.
    fn hold_container(&mut self, target: &mut Expr, prelude: &mut Block) {
        match tree::whole_mut(target) {
            Some(whole) if is_object(&whole.ty) => self.hold(whole, "held", LocalKind::Const, prelude),
            Some(whole) => self.hold_container(whole, prelude),
            None => {}
        }
    }

    /// Moves `expr` into a declaration.
    fn hold(&mut self, expr: &mut Expr, name: &str, kind: LocalKind, prelude: &mut Block) {
        if matches!(expr.kind, ExprKind::Literal(_) | ExprKind::Invalid) {
            return;
        }
        let kind = if expr.root().is_none() && kind == LocalKind::Place { LocalKind::Let } else { kind };
        let local = self.function.add_local(name, expr.ty.clone(), kind, expr.origin);
        let read = self.function.read(local, expr.origin);
        prelude.push(tree::declare(local, std::mem::replace(expr, read)));
    }

    /// With `wants_place`, a call that returns a place becomes a statement, and `expr` that place.
    fn call(&mut self, expr: &mut Expr, prelude: &mut Block, wants_place: bool) {
        let ExprKind::Call(id, arguments) = &mut expr.kind else { return };
        if self.program.made.callee(*id).is_none() {
            return arguments.iter_mut().for_each(|argument| self.nested(argument));
        }
        if self.program.has_references {
            optionals::unwrap_arguments(self.program, id, arguments, self.diagnostics);
        }
        let (id, writes) = (*id, self.writes);
        let returned = self.program.callee(id).call.returned_place.clone().filter(|_| wants_place);
        self.arguments(id, arguments, returned.as_ref().map(|(position, _)| *position), prelude);
        let effects = &self.program.effects()[id];
        let is_needed = self.writes != writes || effects.writes() || !effects.specials.is_empty();
        self.writes += u32::from(effects.writes());
        self.replacements += u32::from(self.program.callee(id).call.replaces);
        if let Some((position, fields)) = returned
            && let Some(argument) = arguments.get(position)
        {
            let mut place = fields.into_iter().fold(argument.clone(), Expr::field);
            place.origin = expr.origin;
            let call = std::mem::replace(expr, place);
            if is_needed {
                prelude.push(Stmt::new(StmtKind::Evaluate(call), expr.origin));
            }
        }
    }

    /// Leaves a place in every argument that needs one, and no write beside such an argument.
    fn arguments(
        &mut self,
        id: typeshade_ir::FunctionId,
        arguments: &mut [Expr],
        kept: Option<usize>,
        prelude: &mut Block,
    ) {
        let lowered = self.program.callee(id).heading.clone();
        let is_place = |this: &Self, position: usize| this.program.is_callers_place(&lowered, position);
        if !(0..arguments.len()).any(|position| is_place(self, position)) {
            return arguments.iter_mut().for_each(|argument| self.nested(argument));
        }
        let mut preludes: SmallVec<[Block; 4]> = SmallVec::new();
        let mut last_writer = None;
        for (position, argument) in arguments.iter_mut().enumerate() {
            let (mut own, writes) = (Block::new(), self.writes);
            if is_place(self, position) {
                self.place(argument, &mut own)
            } else {
                self.expr(argument, &mut own)
            }
            if self.writes != writes {
                last_writer = Some(position);
            }
            preludes.push(own);
        }
        for (position, (argument, mut own)) in arguments.iter_mut().zip(preludes).enumerate() {
            prelude.append(&mut own);
            let Some(param) = lowered.params.get(position) else { continue };
            let is_reference = self.program.effects()[id].params[position].is_reference;
            let is_found = argument.root().is_some();
            let waits = last_writer.is_some_and(|last| position < last || (position == last && !is_found));
            if !(waits || kept == Some(position) || (is_reference && !is_found)) {
                continue;
            }
            let is_name = self.program.has_references && matches!(param.passing, Passing::Shared | Passing::Receiver);
            let kind = if is_place(self, position) && !is_name { LocalKind::Place } else { LocalKind::Const };
            let name = if param.passing == Passing::Receiver { "receiver" } else { &lowered[param.local].name };
            self.hold(argument, name, kind, prelude);
        }
    }
}

/// Whether a write to a local of this block expression may reach something outside it.
fn declares_name(function: &Function, expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |node| {
        if let typeshade_ir::Node::Stmt(Stmt { kind: StmtKind::Let { local, init: Some(init) }, .. }) = node {
            found |= init.root().is_some() && (function[*local].kind == LocalKind::Place || is_object(&init.ty));
        }
    });
    found
}
