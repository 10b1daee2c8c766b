//! Assignments, to places, through setters and to tuples of those.

use typeshade_diagnostics::Span;
use typeshade_ir::{Block, Expr, ExprKind, Literal, Stmt, StmtKind, Type};
use typeshade_syntax::ast::{self, BinaryOp, ExprId};

use super::call::Argument;
use super::context::after;
use super::context::{Lowerer, assign, evaluate, integer, not};
use super::expr::{core_operator, operation, right_operand};
use super::key::{Callable, Code};
use super::types::PRESENT;
use crate::body::{Accessor, Meaning};
use crate::{Ty, decl, lower};
use typeshade_ir::LocalKind;

/// What stands left of an `=`.
#[derive(Clone)]
enum Target<'db> {
    Place(Expr, &'db Ty),
    Accessor { halves: &'db Accessor, receiver: Option<Expr>, origin: Span },
}

impl<'db> Lowerer<'db> {
    pub fn assignment(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId, origin: Span, out: &mut Block) {
        let bare = self.frame.item.bare(target);
        if *self.frame.body.meaning(bare) == Meaning::Ignored {
            return self.effect(value, origin, out);
        }
        if let ast::ExprKind::List(targets) = &self.frame.item[bare].kind {
            return self.assign_tuple(targets, value, origin, out);
        }
        let Some(target) = self.target(bare) else { return out.push(self.invalid_stmt(origin)) };
        match op {
            None => {
                let (value, ty) = self.typed(value);
                self.store(target, value, ty, origin, out);
            }
            Some(BinaryOp::Coalesce) => {
                let target = self.found_once(target, out);
                let (current, ty) = self.load(&target);
                if let Ty::Optional(..) = ty {
                    let (value, ty) = self.typed(value);
                    let mut then = Block::new();
                    self.store(target, value, ty, origin, &mut then);
                    let condition = not(current.field(PRESENT));
                    out.push(Stmt::new(StmtKind::If { condition, then, otherwise: Block::new() }, origin));
                }
            }
            Some(op) => {
                let value = self.value(value);
                self.update(target, op, value, origin, out);
            }
        }
    }

    /// `++` or `--`
    pub fn step(&mut self, op: BinaryOp, target: ExprId, origin: Span, out: &mut Block) {
        let target = self.frame.item.bare(target);
        match (self.frame.body.ty(target).payload(), self.target(target)) {
            (&Ty::Scalar(scalar), Some(target)) => {
                self.update(target, op, Expr::literal(Literal::of(scalar, 1.0), origin), origin, out);
            }
            _ => out.push(self.invalid_stmt(origin)),
        }
    }

    /// `++n` or `n++`, whose value is used.
    pub fn step_value(&mut self, op: BinaryOp, target: ExprId, is_prefix: bool, origin: Span) -> Expr {
        let (target, mut stmts) = (self.frame.item.bare(target), Block::new());
        let (&Ty::Scalar(scalar), Some(target)) = (self.frame.body.ty(target), self.target(target)) else {
            return self.invalid(origin);
        };
        let (target, one) = (self.found_once(target, &mut stmts), Expr::literal(Literal::of(scalar, 1.0), origin));
        let current = self.load(&target).0;
        let (ty, old) = (current.ty.clone(), self.temporary("old", LocalKind::Const, current, &mut stmts));
        let new = operation(op, old.clone(), one.clone(), ty, origin);
        match target {
            Target::Place(..) => self.update(target, op, one, origin, &mut stmts),
            Target::Accessor { .. } => self.store(target, new.clone(), &Ty::Scalar(scalar), origin, &mut stmts),
        }
        after(stmts, if is_prefix { new } else { old })
    }

    fn target(&mut self, expr: ExprId) -> Option<Target<'db>> {
        let body = self.frame.body;
        if let Meaning::Accessor(halves) = body.meaning(expr) {
            let ast::ExprKind::Member { object, .. } = self.frame.item[expr].kind else { return None };
            let receiver = (!halves.is_static).then(|| self.value(object));
            return Some(Target::Accessor { halves, receiver, origin: self.origin(expr) });
        }
        let place = self.raw(expr);
        // The object pass decides whether a part of a call's result is a place.
        let start = std::iter::successors(Some(&place), |part| part.whole()).last()?;
        let is_part = place.whole().is_some() && start.kind != ExprKind::Invalid;
        (is_part || place.root().is_some()).then(|| Target::Place(place, body.ty(expr)))
    }

    /// Makes a target that can be read and then written.
    fn found_once(&mut self, target: Target<'db>, out: &mut Block) -> Target<'db> {
        match target {
            Target::Place(place, ty) => Target::Place(self.pinned("target", place, out), ty),
            Target::Accessor { halves, receiver, origin } => {
                Target::Accessor { halves, receiver: receiver.map(|it| self.pinned("receiver", it, out)), origin }
            }
        }
    }

    fn load(&mut self, target: &Target<'db>) -> (Expr, &'db Ty) {
        match target {
            Target::Place(place, ty) => (place.clone(), ty),
            Target::Accessor { halves, receiver, origin } => {
                let ty = halves.get.as_ref().map_or(&Ty::Error, |getter| lower::result_type(self.db, getter));
                (self.call_getter(halves.get.as_ref(), receiver.clone(), *origin), ty)
            }
        }
    }

    fn store(&mut self, target: Target<'db>, value: Expr, ty: &Ty, origin: Span, out: &mut Block) {
        match target {
            Target::Place(place, wanted) => {
                let value = self.convert(value, ty, wanted);
                out.push(assign(place, None, value, origin));
            }
            Target::Accessor { halves, receiver, .. } => {
                let Some((setter, [param])) =
                    halves.set.as_ref().map(|setter| (setter, &*decl::signature(self.db, setter).params))
                else {
                    return out.push(self.invalid_stmt(origin));
                };
                let value = vec![Argument::Value(self.convert(value, ty, &param.ty))];
                let setter = Callable::new(setter.clone(), Code::Declared);
                evaluate(self.call(setter, receiver, value, Type::Void, origin), origin, out);
            }
        }
    }

    /// `target op= value`
    fn update(&mut self, target: Target<'db>, op: BinaryOp, value: Expr, origin: Span, out: &mut Block) {
        let short_circuits = matches!(op, BinaryOp::And | BinaryOp::Or);
        match (target, core_operator(op)) {
            (Target::Place(place, ty), Some(op)) if !short_circuits && !matches!(ty, Ty::Optional(..)) => {
                out.push(assign(place, Some(op), right_operand(op, value), origin));
            }
            (target, _) => {
                let target = self.found_once(target, out);
                let (current, ty) = self.load(&target);
                let current = self.convert(current, ty, ty.payload());
                let result = current.ty.clone();
                self.store(target, operation(op, current, value, result, origin), ty.payload(), origin, out);
            }
        }
    }

    /// `[a, b] = source`
    fn assign_tuple(&mut self, targets: &[ExprId], source: ExprId, origin: Span, out: &mut Block) {
        let item = self.frame.item;
        let name = |position: usize| match targets.get(position).map(|&target| &item[item.bare(target)].kind) {
            Some(ast::ExprKind::Name(name)) => format!("next_{name}"),
            _ => "next".to_owned(),
        };
        let mut values: Vec<(Expr, &Ty)> = Vec::new();
        if let ast::ExprKind::List(elements) = &item[item.bare(source)].kind {
            for (position, &element) in elements.iter().enumerate() {
                let (value, ty) = self.typed(element);
                let is_absent = matches!(ty, Ty::Absent(_));
                values.push((if is_absent { value } else { self.snapshot(&name(position), value, out) }, ty));
            }
        } else {
            let (source, Ty::Array(array)) = self.typed(source) else { return out.push(self.invalid_stmt(origin)) };
            let source_root = source.root();
            let source = self.repeatable("tuple", source, out);
            for (position, &target) in targets.iter().enumerate() {
                let mut element = source.clone().at(integer(position as i32, source.origin));
                // A target may be a part of the source.
                if source_root.is_some() && item[target].kind != ast::ExprKind::Hole {
                    element = self.snapshot(&name(position), element, out);
                }
                values.push((element, &array.element));
            }
        }
        if values.len() < targets.len() {
            return out.push(self.invalid_stmt(origin));
        }
        for (&target, (value, ty)) in targets.iter().zip(values) {
            let target = item.bare(target);
            if item[target].kind == ast::ExprKind::Hole || *self.frame.body.meaning(target) == Meaning::Ignored {
                continue;
            }
            match self.target(target) {
                Some(target) => self.store(target, value, ty, origin, out),
                None => out.push(self.invalid_stmt(origin)),
            }
        }
    }
}
