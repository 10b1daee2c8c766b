//! Built-in functions, casts and constructors.

use std::f64::consts::LOG10_E;

use typeshade_diagnostics::Span;
use typeshade_ir::{self as ir, BinaryOp, Builtin, BuiltinClass, CopyDepth, Expr, ExprKind, Literal, Scalar, Type};
use typeshade_syntax::ast::{self, ExprId};

use super::context::{Lowerer, builtin, construct, copy, located};
use super::expr::with_scalar;
use crate::Ty;
use crate::body::Callee;

const HASH_WEIGHTS: [f64; 3] = [12.9898, 78.233, 37.719];
const HASH_SCALE: f64 = 43_758.545_312_3;

impl Lowerer<'_> {
    pub fn builtin_call(&mut self, callee: &Callee, function: ExprId, args: &[ExprId], ty: &Ty, origin: Span) -> Expr {
        let item = self.frame.item;
        let member = match &item[item.bare(function)].kind {
            ast::ExprKind::Member { object, name, .. } => Some((*object, name)),
            _ => None,
        };
        if let (Callee::Console, Some((_, method))) = (callee, member) {
            return self.console(method, args, origin);
        }
        let is_member = matches!(callee, Callee::Builtin(it) if it.class() == BuiltinClass::Member);
        let object = member.filter(|_| is_member).map(|(object, _)| object);
        let mut args: Vec<Expr> = object.iter().chain(args).map(|&arg| self.value(arg)).collect();
        let ty = self.ty(ty);
        match callee {
            _ if args.iter().any(|arg| arg.ty == Type::Invalid) => self.invalid(origin),
            &Callee::Builtin(function) => written_out(function, args, ty, origin),
            Callee::Construct => constructor(args, ty, origin),
            Callee::StructuredClone if args.len() == 1 => copy(CopyDepth::Deep, args.remove(0), origin),
            _ => self.invalid(origin),
        }
    }

    fn console(&mut self, method: &ast::Name, args: &[ExprId], origin: Span) -> Expr {
        let item = self.frame.item;
        let mut console = ir::Console { method: method.text.clone(), labels: Vec::new(), values: Vec::new() };
        for &arg in args {
            if let ast::ExprKind::String(label) = &item[item.bare(arg)].kind {
                console.labels.push(Some(label.clone()));
            } else if let Ty::Absent(state) = self.frame.body.ty(arg) {
                console.labels.push(Some(state.to_string().into()));
            } else {
                console.labels.push(None);
                console.values.push(self.value(arg));
            }
        }
        Expr::new(ExprKind::Console(Box::new(console)), Type::Void, origin)
    }
}

/// A cast, or the constructor of a vector, a matrix or an array.
fn constructor(mut args: Vec<Expr>, ty: Type, origin: Span) -> Expr {
    match (&ty, args.as_slice()) {
        (&Type::Scalar(scalar), []) => Expr::literal(Literal::of(scalar, 0.0), origin),
        (Type::Scalar(_), [_]) => located(args.remove(0).convert(ty), origin),
        (Type::Vector(..), [Expr { ty: Type::Vector(..), .. }])
        | (Type::Matrix { .. }, [Expr { ty: Type::Matrix { .. }, .. }])
            if args[0].ty != ty =>
        {
            located(args.remove(0).convert(ty), origin)
        }
        (Type::Matrix { .. }, [Expr { ty: Type::Matrix { .. }, .. }]) => args.remove(0),
        (&(Type::Vector(scalar, _) | Type::Matrix { scalar, .. }), _) => {
            construct(args.into_iter().map(|part| with_scalar(part, scalar)).collect(), ty, origin)
        }
        _ => construct(args, ty, origin),
    }
}

/// The call, in terms of the built-ins that the core IR has.
fn written_out(function: Builtin, mut args: Vec<Expr>, ty: Type, origin: Span) -> Expr {
    let number = |value| Expr::literal(Literal::of(Scalar::F32, value), origin);
    let call = |function, args| builtin(function, args, ty.clone(), origin);
    let splat = |value: Expr| if value.ty == ty { value } else { construct(vec![value], ty.clone(), origin) };
    match (function, args.len()) {
        (Builtin::Log10, _) => call(Builtin::Log, args).binary(BinaryOp::Multiply, number(LOG10_E)),
        (Builtin::Random, 1) => {
            let mut seed = args.remove(0);
            if let Type::Vector(_, size) = seed.ty {
                let weights = HASH_WEIGHTS.into_iter().take(size.into()).map(number).collect();
                let weights = construct(weights, seed.ty.clone(), origin);
                seed = call(Builtin::Dot, vec![seed, weights]);
            }
            call(Builtin::Fract, vec![call(Builtin::Sin, vec![seed]).binary(BinaryOp::Multiply, number(HASH_SCALE))])
        }
        (Builtin::Atan, 2) => call(Builtin::Atan2, args),
        (Builtin::Min | Builtin::Max, _) => call(function, args.into_iter().map(splat).collect()),
        _ => call(function, args),
    }
}
