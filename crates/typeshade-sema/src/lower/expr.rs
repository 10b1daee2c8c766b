//! Operators, literals and conversions.

use typeshade_diagnostics::Span;
use typeshade_ir::build::Operand;
use typeshade_ir::{self as ir, Block, Builtin, CopyDepth, Expr, ExprKind, Literal, Scalar, Type};
use typeshade_syntax::ast::{self, BinaryOp, ExprId, Property, UnaryOp, Visibility};

use super::context::{Lowerer, after, boolean, builtin, choose, construct, copy, has_effects, integer};
use super::{Claim, global_id};
use crate::body::Meaning;
use crate::{StructTy, Ty, decl};

impl<'db> Lowerer<'db> {
    /// The value of `expr` as its user takes it: narrowed and converted.
    pub fn value(&mut self, expr: ExprId) -> Expr {
        self.typed(expr).0
    }

    /// As [`Self::value`], with its type.
    pub fn typed(&mut self, expr: ExprId) -> (Expr, &'db Ty) {
        let body = self.frame.body;
        let declared = body.ty(expr);
        let wanted = body.converted.get(&expr).unwrap_or_else(|| match body.narrowed_ty(expr) {
            Ty::Absent(_) => declared,
            narrowed => narrowed,
        });
        let value = self.raw(expr);
        (if std::ptr::eq(declared, wanted) { value } else { self.convert(value, declared, wanted) }, wanted)
    }

    /// The value of `expr` before narrowing and conversion.
    pub fn raw(&mut self, expr: ExprId) -> Expr {
        let (item, body) = (self.frame.item, self.frame.body);
        let (ty, origin) = (body.ty(expr), self.origin(expr));
        match body.meaning(expr) {
            // The call stays in sight of the checks on the call graph, even if its result has no type.
            Meaning::Call(callee) => return self.call_expr(expr, callee),
            _ if ty.is_error() => return self.invalid(origin),
            &Meaning::Number(value) if !self.measures_at_run_time(expr) => {
                let scalar = ty.scalar().unwrap_or(Scalar::U32);
                return Expr::literal(Literal::of(scalar, value), origin);
            }
            &Meaning::Local(local) => return self.read_variable(local, origin),
            &Meaning::Global(def) => {
                self.uses.globals.insert(def);
                return Expr::new(ExprKind::Global(global_id(def)), self.ty(ty), origin);
            }
            Meaning::Object(targets) => return self.object(expr, targets),
            _ => {}
        }
        match &item[expr].kind {
            // It has no value until it is converted to an optional.
            _ if matches!(ty, Ty::Absent(_)) => Expr::zero(Type::Void, origin),
            &ast::ExprKind::Bool(value) => boolean(value, origin),
            &(ast::ExprKind::Paren(inner)
            | ast::ExprKind::NonNull(inner)
            | ast::ExprKind::Claim { value: inner, .. }) => {
                let (value, inner_ty) = self.typed(inner);
                self.convert(value, inner_ty, ty)
            }
            ast::ExprKind::Member { .. } | ast::ExprKind::Index { .. } => self.access(expr),
            &ast::ExprKind::Unary { op, operand } => {
                let operand = self.value(operand);
                let op = match op {
                    UnaryOp::Plus => return operand,
                    UnaryOp::Negate => ir::UnaryOp::Negate,
                    UnaryOp::Not => ir::UnaryOp::Not,
                    UnaryOp::Complement => ir::UnaryOp::Complement,
                };
                Expr::new(ExprKind::Unary(op, Box::new(operand)), self.ty(ty), origin)
            }
            &ast::ExprKind::Binary { op: BinaryOp::Coalesce, left, right } => self.coalesce(left, right, ty, origin),
            &ast::ExprKind::Binary { op, left, right } => {
                let may_be_absent = |side| matches!(body.ty(side), Ty::Optional(..) | Ty::Absent(_));
                let result = self.ty(ty);
                if is_equality(op) && (may_be_absent(left) || may_be_absent(right)) {
                    return self.compare_optionals(op, left, right, result, origin);
                }
                operation(op, self.value(left), self.value(right), result, origin)
            }
            &ast::ExprKind::Conditional { condition, then, otherwise } => {
                let condition = self.value(condition);
                choose(condition, self.value_as(then, ty), self.value_as(otherwise, ty), origin)
            }
            &ast::ExprKind::Step { op, target } => {
                self.step_value(op, target, item[expr].range.start < item[target].range.start, origin)
            }
            ast::ExprKind::List(elements) => {
                construct(elements.iter().map(|&element| self.value(element)).collect(), self.ty(ty), origin)
            }
            &ast::ExprKind::SpreadList(source) => copy(CopyDepth::Shallow, self.value(source), origin),
            _ => self.invalid(origin),
        }
    }

    pub fn value_as(&mut self, expr: ExprId, wanted: &Ty) -> Expr {
        let (value, ty) = self.typed(expr);
        self.convert(value, ty, wanted)
    }

    /// Applies the implicit conversions, and takes the value out of an optional that is known to hold one.
    pub fn convert(&mut self, value: Expr, from: &Ty, to: &Ty) -> Expr {
        match (from, to) {
            _ if from == to || value.kind == ExprKind::Invalid => value,
            (Ty::Error, _) | (_, Ty::Error | Ty::Void) => value,
            (Ty::Optional(..) | Ty::Absent(_), _) | (_, Ty::Optional(..)) => self.convert_optional(value, from, to),
            (Ty::Struct(derived), Ty::Struct(base)) => self.base_view(value, derived, base),
            _ if from.scalar().is_some() && to.scalar().is_some() => value.convert(self.ty(to)),
            _ => value,
        }
    }

    fn base_view(&mut self, value: Expr, derived: &StructTy, base: &StructTy) -> Expr {
        let origin = value.origin;
        self.uses.claims.push(Claim::BaseView { at: origin, derived: derived.clone(), base: base.clone() });
        let mut before = Block::new();
        let source = self.repeatable("derived", value, &mut before);
        let own = decl::fields(self.db, derived);
        let fields = (decl::fields(self.db, base).iter())
            .map(|field| match own.iter().position(|it| it.name == field.name) {
                Some(position) => source.clone().field(position as u32),
                None => self.invalid(origin),
            })
            .collect();
        after(before, construct(fields, self.ty(&Ty::Struct(base.clone())), origin))
    }

    /// An object literal, of a struct or a record.
    fn object(&mut self, expr: ExprId, targets: &[Option<u32>]) -> Expr {
        let (ty, origin) = (self.frame.body.ty(expr), self.origin(expr));
        let ast::ExprKind::Object(properties) = &self.frame.item[expr].kind else { return self.invalid(origin) };
        let lowered = self.ty(ty);
        let mut parts: Vec<Expr> = match &lowered {
            Type::Struct(strukt) => strukt.fields.iter().map(|field| Expr::zero(field.ty.clone(), origin)).collect(),
            Type::Array(array) if let ir::Length::Fixed(length) = array.length => {
                vec![Expr::zero(array.element.clone(), origin); length as usize]
            }
            _ => return self.invalid(origin),
        };
        // Each property becomes the statements that must run before it, and the parts that it sets.
        let mut written: Vec<(Block, Vec<(u32, Expr)>)> = Vec::new();
        for (property, &target) in properties.iter().zip(targets) {
            let mut before = Block::new();
            let values = match *property {
                Property::Named { value, .. } | Property::Computed { value, .. } => {
                    vec![(target.unwrap_or(u32::MAX), self.value(value))]
                }
                Property::Spread(source) => self.spread(source, ty, &mut before),
            };
            written.push((before, values));
        }
        let values = || written.iter().flat_map(|(_, values)| values);
        let is_reordered = !values().is_sorted_by(|(a, _), (b, _)| a < b);
        let must_hold = (is_reordered && values().any(|(_, value)| has_effects(value)))
            || written.iter().any(|(before, _)| !before.is_empty());
        let mut before = Block::new();
        for (stmts, values) in written {
            before.extend(stmts);
            for (target, mut value) in values {
                if must_hold {
                    let name = match &lowered {
                        Type::Struct(strukt) => strukt.fields.get(target as usize).map(|field| &*field.name),
                        _ => None,
                    };
                    value = self.snapshot(name.unwrap_or("value"), value, &mut before);
                }
                if let Some(part) = parts.get_mut(target as usize) {
                    *part = value;
                }
            }
        }
        after(before, construct(parts, lowered, origin))
    }

    /// What `...source` gives to a literal of type `target`.
    fn spread(&mut self, source: ExprId, target: &Ty, before: &mut Block) -> Vec<(u32, Expr)> {
        let (value, ty) = self.typed(source);
        let value = self.repeatable("source", value, before);
        match (ty, target) {
            (Ty::Struct(from), Ty::Struct(to)) => {
                let targets = decl::fields(self.db, to);
                (decl::fields(self.db, from).iter().enumerate())
                    .filter(|(_, field)| field.visibility == Visibility::Public)
                    .filter_map(|(position, field)| {
                        let target = targets.iter().position(|it| it.name == field.name)?;
                        let part = self.convert(value.clone().field(position as u32), &field.ty, &targets[target].ty);
                        Some((target as u32, part))
                    })
                    .collect()
            }
            (Ty::Record(record), _) if ty == target => {
                (0..record.length).map(|key| (key, value.clone().at(integer(key as i32, value.origin)))).collect()
            }
            _ => vec![(u32::MAX, self.invalid(value.origin))],
        }
    }
}

const fn is_equality(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::LooseEqual | BinaryOp::LooseNotEqual)
}

/// `left op right`, for any operator but `??`.
pub(super) fn operation(op: BinaryOp, left: Expr, right: Expr, ty: Type, origin: Span) -> Expr {
    match core_operator(op) {
        Some(op) => Expr::new(ExprKind::Binary(op, Box::new(left), Box::new(right_operand(op, right))), ty, origin),
        None if op == BinaryOp::LogicalShift => {
            let bits = if matches!(left.ty, Type::Scalar(_)) { left.to_u32() } else { with_scalar(left, Scalar::U32) };
            let unsigned = bits.ty.clone();
            operation(BinaryOp::ShiftRight, bits, right, unsigned, origin).convert(ty)
        }
        None => builtin(Builtin::Pow, vec![left, right], ty, origin),
    }
}

/// Makes a shift amount unsigned.
pub(super) fn right_operand(op: ir::BinaryOp, operand: Expr) -> Expr {
    match (op, &operand.kind) {
        (ir::BinaryOp::ShiftLeft | ir::BinaryOp::ShiftRight, &ExprKind::Literal(Literal::I32(amount @ 0..))) => {
            Expr::literal(Literal::U32(amount.cast_unsigned()), operand.origin)
        }
        (ir::BinaryOp::ShiftLeft | ir::BinaryOp::ShiftRight, _) => with_scalar(operand, Scalar::U32),
        _ => operand,
    }
}

/// A scalar or a vector, converted to another element type.
pub(super) fn with_scalar(value: Expr, scalar: Scalar) -> Expr {
    match value.ty {
        Type::Scalar(_) => value.convert(Type::Scalar(scalar)),
        Type::Vector(_, size) => value.convert(Type::Vector(scalar, size)),
        _ => value,
    }
}

/// `None` for `**`, `>>>` and `??`.
pub(super) const fn core_operator(op: BinaryOp) -> Option<ir::BinaryOp> {
    Some(match op {
        BinaryOp::Add => ir::BinaryOp::Add,
        BinaryOp::Subtract => ir::BinaryOp::Subtract,
        BinaryOp::Multiply => ir::BinaryOp::Multiply,
        BinaryOp::Divide => ir::BinaryOp::Divide,
        BinaryOp::Remainder => ir::BinaryOp::Remainder,
        BinaryOp::BitAnd => ir::BinaryOp::BitAnd,
        BinaryOp::BitOr => ir::BinaryOp::BitOr,
        BinaryOp::BitXor => ir::BinaryOp::BitXor,
        BinaryOp::ShiftLeft => ir::BinaryOp::ShiftLeft,
        BinaryOp::ShiftRight => ir::BinaryOp::ShiftRight,
        BinaryOp::Less => ir::BinaryOp::Less,
        BinaryOp::LessEqual => ir::BinaryOp::LessEqual,
        BinaryOp::Greater => ir::BinaryOp::Greater,
        BinaryOp::GreaterEqual => ir::BinaryOp::GreaterEqual,
        BinaryOp::Equal | BinaryOp::LooseEqual => ir::BinaryOp::Equal,
        BinaryOp::NotEqual | BinaryOp::LooseNotEqual => ir::BinaryOp::NotEqual,
        BinaryOp::And => ir::BinaryOp::And,
        BinaryOp::Or => ir::BinaryOp::Or,
        BinaryOp::Power | BinaryOp::LogicalShift | BinaryOp::Coalesce => return None,
    })
}
