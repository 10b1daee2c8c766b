//! `f64` as pairs of `f32`.
//!
//! A double becomes `vec2(hi, lo)`, a vector of them a struct of two planes, and a matrix an array of its columns,
//! all with the layout that [`typeshade_ir::layout`] gives the original. Each operation becomes a call of a helper.

mod arithmetic;
mod exact;
mod shapes;

use std::cell::Cell;
use std::sync::Arc;

use typeshade_diagnostics::Span;
use typeshade_ir::build;
use typeshade_ir::{
    Builtin, BuiltinClass, Child, Dimension, Expr, ExprKind, Function, Global, GlobalId, GlobalKind, Literal, LocalId,
    LocalKind, Module, Node, Scalar, Slot, Stmt, StmtKind, TextureClass, TextureType, Type,
};

use self::shapes::{Operation, Shapes};
use crate::helpers::{Helpers, Term};
use crate::{Fp64Flavor, tree};

/// The global that [`lower`] adds for `_fp64`.
pub const GUARD: GlobalId = GlobalId(0xd0_0b1e);

pub const GUARD_TYPE: Type = Type::Texture(TextureType {
    dimension: Dimension::D2,
    is_array: false,
    is_multisampled: false,
    class: TextureClass::Sampled(Scalar::F32),
});

const PAIR: Type = Type::Vector(Scalar::F32, 2);

/// Run it after [`super::constants`] and [`super::order`]. `_fp64` takes `slot`, if it is needed.
pub fn lower(module: &mut Module, flavor: Fp64Flavor, slot: Slot) {
    let (helpers, shapes) = (Helpers::default(), Shapes::default());
    let pairs =
        Pairs { helpers: &helpers, shapes: &shapes, flavor, guard: Cell::new(None), is_guarded: Cell::new(false) };
    for global in module.globals.values_mut().filter(|global| shapes.holds_doubles(&global.ty)).map(Arc::make_mut) {
        global.ty = shapes.lowered(&global.ty);
        if let GlobalKind::Constant(init) | GlobalKind::Private(Some(init)) = &mut global.kind {
            pairs.expr(init);
        }
    }
    let mut needs_texture = false;
    for function in module.functions.values_mut() {
        let is_double = |node: Node<'_>| matches!(node, Node::Expr(expr) if shapes.holds_doubles(&expr.ty));
        let declares = function.locals.iter().any(|local| shapes.holds_doubles(&local.ty));
        if declares || tree::any_node(function, is_double) {
            needs_texture |= pairs.function(Arc::make_mut(function));
        }
    }
    if needs_texture {
        let global = Global::generated("_fp64", GUARD_TYPE, GlobalKind::Handle(slot));
        module.globals.insert(GUARD, Arc::new(global));
    }
    helpers.add_to(module);
}

/// Writes the helpers.
struct Pairs<'h> {
    helpers: &'h Helpers,
    shapes: &'h Shapes,
    flavor: Fp64Flavor,
    /// In the function being written: a `u32` of 0 that no driver can know to be so.
    guard: Cell<Option<Term<'h>>>,
    is_guarded: Cell<bool>,
}

impl<'h> Pairs<'h> {
    /// Tells whether it loads the guard.
    fn function(&self, function: &mut Function) -> bool {
        let (helpers, nowhere) = (self.helpers, Span::default());
        let guard = ExprKind::Local(LocalId(function.locals.len() as u32));
        self.guard.set(Some(helpers.term(Expr::new(guard, Type::U32, nowhere))));
        function.result = self.shapes.lowered(&function.result);
        function.locals.iter_mut().for_each(|local| local.ty = self.shapes.lowered(&local.ty));
        function.body.iter_mut().for_each(|stmt| self.stmt(stmt));
        if !self.is_guarded.take() {
            return false;
        }
        let load = helpers.call("f64_guard", &[], |_| {
            let texture = helpers.term(Expr::new(ExprKind::Global(GUARD), GUARD_TYPE, nowhere));
            let zero = helpers.number(Scalar::I32, 0.0);
            let at = helpers.construct(Type::Vector(Scalar::I32, 2), &[zero]);
            let texel = helpers.builtin(Builtin::TextureLoad, &[texture, at, zero], Type::Vector(Scalar::F32, 4));
            texel.swizzle([0]).bitcast(Type::U32) >> 31
        });
        let mut top = Vec::new();
        build::hold(function, "guard", LocalKind::Const, load.expr(), &mut top);
        function.body.splice(..0, top);
        true
    }

    fn stmt(&self, stmt: &mut Stmt) {
        if matches!(&stmt.kind, StmtKind::Assign { target, .. } if target.ty.scalar() == Some(Scalar::F64)) {
            tree::spell_out_update(stmt);
        }
        stmt.children_mut(|child| match child {
            Child::Expr(expr) => self.expr(expr),
            Child::Block(block) => block.iter_mut().for_each(|stmt| self.stmt(stmt)),
        });
    }

    fn expr(&self, expr: &mut Expr) {
        if let Some(literal) = self.literal(expr) {
            *expr = literal;
            return;
        }
        let mut types = Vec::new();
        expr.children_mut(|child| {
            if let Child::Expr(operand) = child {
                types.push(operand.ty.clone());
                self.expr(operand);
            }
        });
        let is_double = |ty: &Type| ty.scalar() == Some(Scalar::F64);
        let operation = match &expr.kind {
            _ if !is_double(&expr.ty) && !types.iter().any(is_double) => None,
            ExprKind::Unary(..) => Some(Operation::Negate),
            &ExprKind::Binary(op, ..) => Some(Operation::Binary(op)),
            &ExprKind::Builtin(builtin, _) if builtin.class() == BuiltinClass::Math => {
                (builtin != Builtin::Bitcast).then_some(Operation::Builtin(builtin))
            }
            ExprKind::Convert(_) => Some(Operation::Convert),
            ExprKind::Construct(parts) if !parts.is_empty() && is_double(&expr.ty) => Some(Operation::Construct),
            &ExprKind::Swizzle(_, swizzle) => Some(Operation::Swizzle(swizzle)),
            ExprKind::Index(..) if matches!(types[0], Type::Vector(..)) => Some(Operation::Index),
            _ => None,
        };
        let Some(operation) = operation else {
            expr.ty = self.shapes.lowered(&expr.ty);
            return;
        };
        let (mut operands, mut types) = (Vec::new(), types.into_iter());
        expr.children_mut(|child| {
            if let (Child::Expr(operand), Some(ty)) = (child, types.next()) {
                operands.push((self.helpers.term(operand.take()), ty));
            }
        });
        *expr = self.operation(operation, &operands, &expr.ty).located(expr.origin);
    }

    /// A double, or a vector or a matrix of them, that is made of literals. It must stay a constant expression.
    fn literal(&self, expr: &Expr) -> Option<Expr> {
        fn gather(expr: &Expr, numbers: &mut Vec<f64>) -> Option<()> {
            match &expr.kind {
                &ExprKind::Literal(Literal::F64(number)) => numbers.push(number),
                ExprKind::Construct(parts) => {
                    let end = numbers.len() + shapes::count(&expr.ty);
                    parts.iter().try_for_each(|part| gather(part, numbers))?;
                    numbers.resize(end, if parts.is_empty() { 0.0 } else { *numbers.last()? });
                }
                _ => return None,
            }
            Some(())
        }
        expr.ty.scalar().filter(|scalar| *scalar == Scalar::F64)?;
        let mut numbers = Vec::new();
        gather(expr, &mut numbers)?;
        let words: Vec<_> = numbers.into_iter().map(|number| self.words_of(number)).collect();
        Some(self.join(&expr.ty, &words).located(expr.origin))
    }

    fn words_of(&self, number: f64) -> [Term<'h>; 2] {
        let high = f64::from(number as f32);
        [high, number - high].map(|word| self.helpers.number(Scalar::F32, word))
    }

    fn constant(&self, number: f64) -> Term<'h> {
        self.helpers.construct(PAIR, &self.words_of(number))
    }

    /// As [`Helpers::call`], for a helper that needs the guard. The float flavour passes it last.
    fn guarded_call(
        &self,
        name: &str,
        args: &[(&str, Term<'h>)],
        body: impl FnOnce(&[Term<'h>]) -> Term<'h>,
    ) -> Term<'h> {
        let Some(guard) = self.guard.get().filter(|_| self.flavor == Fp64Flavor::Float) else {
            return self.helpers.call(name, args, body);
        };
        self.is_guarded.set(true);
        self.helpers.call(name, &[args, &[("guard", guard)]].concat(), |params| {
            self.guard.set(params.last().copied());
            let result = body(&params[..args.len()]);
            self.guard.set(Some(guard));
            result
        })
    }
}
